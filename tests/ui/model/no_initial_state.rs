ritedap::model! {
    lts m {
        action open;
        state shut;
        shut -[open]-> shut;
    }
}

fn main() {}
