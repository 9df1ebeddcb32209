ritedap::model! {
    lts m {
        action submit, resolve;
        state idea, draft, queued, solved;
        start -> queued;
        idea -[submit]-> draft -[submit]-> queued -[resolve]-> solved;
    }
}

fn main() {}
