ritedap::model! {
    lts m {
        action open;
        state shut, ajar;
        start -> shut -[open]-> ajar;
        start -> ajar;
    }
}

fn main() {}
