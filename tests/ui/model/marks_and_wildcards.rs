ritedap::model! {
    lts m {
        action open;
        state shut, ajar;
        start -[open]-> shut;
        shut -> ajar;
        shut | ajar -[open]-> ajar;
        _ -[open]-> _;
    }
}

fn main() {}
