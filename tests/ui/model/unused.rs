ritedap::model! {
    activity m {
        action pack, ship;
        activity spare { start -> pack -> end; }
        start -> pack -> end;
    }
}

fn main() {}
