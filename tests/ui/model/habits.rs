ritedap::model! {
    activity shop {
        #[risk(0.2, 500)] #[cost(3 s)] action pay;
        #[risk(p = 20%, damage = 5)] #[cost(3m)] action ship { n: u8 };
        decision d;
        var n: 0..=3 = 0;
        var tier: { basic, gold } = basic;
        d -[a => n += 1 if n < 3]-> pay;
        d -[b => n = min(n + 1, 3)]-> pay;
        d -[c => n == 1]-> pay;
        d -[e if n > 0 and n < 2]-> pay;
        d -[f if tier == Tier::Gold]-> pay;
        d -[g if tier == "gold"]-> pay;
        d -[h, i]-> pay;
        start -> pay -> ship : done;
        ship -> d, pay;
        scenario s: pay -> ship -> end;
    }
}

fn main() {}
