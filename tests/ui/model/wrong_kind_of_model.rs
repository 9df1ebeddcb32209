ritedap::model! {
    lts m {
        action open;
        state shut;
        decision lock;
        start -> shut -[open]-> lock;
    }
}

fn main() {}
