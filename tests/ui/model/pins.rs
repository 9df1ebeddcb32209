ritedap::model! {
    activity m {
        action pack, ship;
        decision d;
        var n: bool = false;
        start -> pack -> d;
        d -[yes]-> ship -> end;
        d -[no]-> end;
        scenario backwards: pack, ship, d.no, ship;
        scenario typos: d.yse, pack.yes, n;
    }
}

fn main() {}
