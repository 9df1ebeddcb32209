ritedap::model! {
    activity m {
        action pack, ship;
        start -> pack -> ship -> end;
        pack -> end;
    }
}

fn main() {}
