ritedap::model! {
    lts m {
        action add;
        state s;
        var sheets: 0..=2000000000 = 0;
        start -> s -[add if sheets < 2000000000 => sheets += 1]-> s;
    }
}

fn main() {}
