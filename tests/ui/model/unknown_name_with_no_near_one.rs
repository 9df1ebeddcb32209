ritedap::model! {
    activity m {
        action pack, ship;
        start -> pack -> deliver;
        ship -> end;
    }
}

fn main() {}
