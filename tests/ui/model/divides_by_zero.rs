ritedap::model! {
    lts m {
        action split;
        state s;
        var n: 0..=2 = 2;
        start -> s;
        s -[split if 6 / n > 0 => n -= 1]-> s;
    }
}

fn main() {}
