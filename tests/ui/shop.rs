// The model that most cases of `#[tests]` share.

ritedap::model! {
    activity shop {
        action pay, ship;
        decision payment, gift;
        var items: 0..=300 = 1;
        start -> pay -> payment;
        payment -[declined]-> end;
        payment -[approved]-> gift;
        gift -[yes]-> ship -> end;
        gift -[no]-> ship;
    }
}

#[derive(Default)]
struct Steps;
