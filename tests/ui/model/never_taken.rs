ritedap::model! {
    activity m {
        action pack;
        decision d;
        var n: 0..=3 = 0;
        start -> pack -> d;
        d -[a]-> end;
        d -[b if n > 0]-> end;
        d -[c else]-> end;
    }
}

fn main() {}
