ritedap::model! {
    lts m {
        action open;
        state shut;
        start -> shut;
        shut -[open]-> shut;
        shut -[open]-> shut;
    }
}

fn main() {}
