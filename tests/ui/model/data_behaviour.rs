ritedap::model! {
    lts slots {
        action put(at: 0..=4);
        state on;
        var full: [bool; 4] = false;
        start -> on -[put if !full[at] => full[at] = true]-> on;
    }
}

ritedap::model! {
    lts square {
        action grow(by: u32);
        state on;
        var area: 0..=9 = 0;
        start -> on -[grow => area = (by * by * by).min(9)]-> on;
    }
}

ritedap::model! {
    activity job {
        action print;
        var copies: u32;
        var spoilt: u32;
        assume copies > 9;
        assume copies + spoilt < 5;
        start -> print -> end;
    }
}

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

ritedap::model! {
    lts purse {
        action add(cents: 1..=60_000);
        state open;
        var total: 0..=100_000 = 0;
        start -> open -[add if total < 100_000 => total += cents]-> open;
    }
}

ritedap::model! {
    activity fee {
        action charge(cents: u32), thank;
        decision size;
        start -> charge -> size;
        size -[small if cents < 5000]-> end;
        size -[large if cents > 5000]-> thank -> end;
    }
}

fn main() {}
