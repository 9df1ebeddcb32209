ritedap::model! {
    pub lts ticket {
        action submit, resolve;
        state draft, queued, solved;
        start -> queued;
        draft -[submit]-> queued;
        queued -[resolve]-> solved;
    }
}
