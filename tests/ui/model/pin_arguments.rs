ritedap::model! {
    lts m {
        type Who = { ann, ben };
        action pay(who: Who, amount: 1..=5, size: { 0, 4096 }, fast: bool), close;
        state s;
        var flags: [bool; 2];
        start -> s -[pay | close]-> s;
        scenario count: pay(ann), close(1);
        scenario named: pay(anne, _, _, _), pay(_, _, _, 1);
        scenario numbers: pay(_, -6, _, _), pay(_, _, 1, _);
        scenario inputs(flags[2] = true, flags[0] = true, flags[0] = false): close;
    }
}

fn main() {}
