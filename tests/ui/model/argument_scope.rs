ritedap::model! {
    lts m {
        action pay(amount: 1..=5), close;
        state s;
        var total: 0..=9 = 0;
        var most: 0..=amount = 0;
        always total >= amount;
        assume amount > 1;
        start -> s;
        s -[pay | close if amount > 1]-> s;
        s -[pay => amount = 1]-> s;
        s -[pay => total = amont]-> s;
        s -[pay(amount) => total = 0]-> s;
    }
}

fn main() {}
