ritedap::model! {
    activity m {
        action pack, ship;
        start -> pack -> shp -> end;
    }
}

fn main() {}
