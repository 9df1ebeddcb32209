ritedap::model! {
    lts m {
        action invariant;
        state idle;
        var step: bool = false;
        var next_state: bool = false;
        const model = 1;
        const true = 1;
        start -> idle -[invariant]-> idle;
    }
}

fn main() {}
