ritedap::model! {
    activity m {
        acton a;
        action b c;
        var n: 0 to 3 = 0;
        const K: u8 = 3;
        decision d;
        start -> a => b;
        d -[x if n = 1]-> c;
        d -[y if 0 < n < K]-> $(end);
        d -[z if n.abs() > 99999999999999999999]-> end;
    }
}

fn main() {}
