ritedap::model! {
    pub lts event {
        action listen, notify_one, notify_all, poll(at: 0..=2), cancel(at: 0..=2);
        state s;
        var n: 0..=3 = 0;
        var told: 0..=3 = 0;
        start -> s;
        s -[listen if n < 3 => n += 1]-> s;
        s -[notify_one if n > 0 && told == 0 => told = 1]-> s;
        s -[notify_one else]-> s;
        s -[notify_all => told = n]-> s;
        s -[poll if at < told => n -= 1, told -= 1]-> s;
        s -[poll if at >= told && at < n]-> s;
        s -[cancel if at < told => n -= 1, told = (told - 1).max(1).min(n)]-> s;
        s -[cancel if at >= told && at < n => n -= 1]-> s;
    }
}

impl WithArguments {
    fn poll(&mut self, at: usize) {
        self.0.poll(at)
    }
    fn cancel(&mut self, at: usize) {
        self.0.cancel(at)
    }
}
