ritedap::model! {
    lts m {
        action add, take, open;
        state tray;
        var sheets: 0..=3 = 0;
        var key: bool = false;
        start -> tray;
        tray -[add => sheets += 1]-> tray;
        tray -[take if sheets == 4]-> tray;
        tray -[open if key]-> tray;
    }
}

fn main() {}
