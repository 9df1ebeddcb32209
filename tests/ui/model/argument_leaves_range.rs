ritedap::model! {
    lts purse {
        action add(cents: 1..=60_000);
        state open;
        var total: 0..=100_000 = 0;
        start -> open -[add if total < 100_000 => total += cents]-> open;
    }
}

fn main() {}
