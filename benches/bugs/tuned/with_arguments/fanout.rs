ritedap::model! {
    pub lts fanout {
        action send, recv(at: 0..=1), clone_rx, drop_rx, deactivate, activate, clone_idle, drop_idle, close;
        state open, closed;
        var rx: 0..=2 = 1;
        var idle: 0..=2 = 0;
        var q: [0..=2; 2] = 0;
        start -> open;
        open -[send if rx > 0 && q[0].max(q[1]) < 2 => q[0] += 1, q[1] += rx - 1]-> open;
        open -[send else]-> open;
        closed -[send]-> closed;
        open | closed -[recv if at < rx && q[at] > 0 => q[at] -= 1]-> _;
        open | closed -[recv if at < rx && q[at] == 0]-> _;
        open | closed -[clone_rx if rx == 1 => rx += 1]-> _;
        open | closed -[drop_rx if rx > 0 && rx + idle > 1 => rx -= 1, q[0] = q[1], q[1] = 0]-> _;
        open | closed -[drop_rx if rx == 1 && idle == 0 => rx = 0, q[0] = 0]-> closed;
        open | closed -[deactivate if rx > 0 && idle < 2 => rx -= 1, idle += 1, q[0] = q[1], q[1] = 0]-> _;
        open | closed -[activate if idle > 0 && rx < 2 => idle -= 1, rx += 1]-> _;
        open | closed -[clone_idle if idle == 1 => idle += 1]-> _;
        open | closed -[drop_idle if idle > 0 && rx + idle > 1 => idle -= 1]-> _;
        open | closed -[close]-> closed;
    }
}

impl WithArguments {
    fn recv(&mut self, at: usize) {
        self.0.recv(at)
    }
}
