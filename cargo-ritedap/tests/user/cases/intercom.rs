ritedap::model! {
    pub lts intercom {
        action lift, connect, hang_up;
        state idle, ringing, talking;
        start -> idle;
        idle -> end;
        idle -[lift]-> ringing;
        ringing -[connect]-> talking;
        ringing | talking -[hang_up]-> idle;
    }
}
