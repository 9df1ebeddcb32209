ritedap::model! {
    pub lts kiosk {
        action browse, open_panel;
        state home, servicing;
        var key_turned: bool = false;
        start -> home;
        home -[browse]-> home;
        home -[open_panel if key_turned]-> servicing;
    }
}
