ritedap::model! {
    pub lts waiters {
        action send, try_recv, recv_async, poll(at: 0..=1), cancel(at: 0..=1), drop_sender;
        state open, closed;
        var queued: 0..=3 = 0;
        var waiting: 0..=2 = 0;
        start -> open;
        open -[send if queued < 3 => queued += 1]-> open;
        open | closed -[try_recv | recv_async if queued > 0 => queued -= 1]-> _;
        open | closed -[try_recv else]-> _;
        open -[recv_async if queued == 0 && waiting < 2 => waiting += 1]-> open;
        closed -[recv_async else]-> closed;
        open | closed -[poll if at < waiting && queued > 0 => waiting -= 1, queued -= 1]-> _;
        open -[poll if at < waiting && queued == 0]-> open;
        closed -[poll if at < waiting && queued == 0 => waiting -= 1]-> closed;
        open | closed -[cancel if at < waiting => waiting -= 1]-> _;
        open -[drop_sender]-> closed;
    }
}

impl WithArguments {
    fn poll(&mut self, at: usize) {
        self.0.poll(at)
    }
    fn cancel(&mut self, at: usize) {
        self.0.futs.remove(at);
    }
}
