ritedap::model! {
    pub lts lagging {
        action send, recv(at: 0..=1), subscribe, resubscribe, drop_rx, drop_tx;
        state open, closed;
        const LAGGED = 3;
        var rx: 0..=2 = 1;
        var q: [0..=LAGGED; 2] = 0;
        start -> open;
        open -[send if rx > 0 => q[0] = (q[0] + 1).min(LAGGED), q[1] = (q[1] + rx - 1).min(LAGGED)]-> open;
        open -[send else]-> open;
        open | closed -[recv if q[at] == LAGGED => q[at] -= 1]-> _;
        open | closed -[recv if q[at] > 0 && q[at] < LAGGED => q[at] -= 1]-> _;
        open | closed -[recv if at < rx && q[at] == 0]-> _;
        open -[subscribe if rx < 2 => rx += 1]-> open;
        open | closed -[resubscribe if rx == 1 => rx += 1]-> _;
        open | closed -[drop_rx if rx > 0 => rx -= 1, q[0] = q[1], q[1] = 0]-> _;
        open -[drop_tx]-> closed;
    }
}

impl WithArguments {
    fn recv(&mut self, at: usize) {
        self.0.recv(at)
    }
}
