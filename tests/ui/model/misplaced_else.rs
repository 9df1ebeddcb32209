ritedap::model! {
    activity m {
        action pack, ship;
        decision d;
        var vip: bool;
        start -> pack -[done else]-> d;
        d -[a if vip]-> ship -> end;
        d -[b else]-> end;
        d -[c else]-> end;
    }
}

fn main() {}
