ritedap::model! {
    lts bank {
        type Who = { ann, ben, cy };
        action deposit(who: Who, amount: 1..=50_000);
        state open;
        var balance: [0..=100_000; Who] = 0;
        always balance.sum() <= 120_000;
        start -> open -[deposit if balance[who] + amount <= 100_000 => balance[who] += amount]-> open;
    }
}

fn main() {}
