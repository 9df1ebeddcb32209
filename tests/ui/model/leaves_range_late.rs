ritedap::model! {
    lts m {
        action add, take;
        state tray;
        var up: 0..=50 = 0;
        var down: -1..=0 = 0;
        start -> tray;
        tray -[add => up += 1]-> tray -[take => down -= 1]-> tray;
    }
}

fn main() {}
