ritedap::model! {
    lts m {
        action open;
        state shut, ajar;
        start -> shut -[opne]-> ajar -[shut]-> shut;
    }
}

fn main() {}
