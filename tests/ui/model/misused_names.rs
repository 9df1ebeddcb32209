ritedap::model! {
    activity shop {
        action pay, ship;
        decision payment, gift;
        activity deliver { start -> ship -> end; }
        Start -> pay -> payment;
        payment -[approved]-> gift;
        payment -[declined]-> stop;
        gift -[yes if payment]-> deliver -> End;
        scenario s: declined;
    }
}

fn main() {}
