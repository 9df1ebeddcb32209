ritedap::model! {
    pub lts fixedmap {
        action insert_new, replace(at: 0..=3), remove(at: 0..=3), remove_absent, truncate(to: 0..=CAP), clear;
        state s;
        const CAP = 4;
        var len: 0..=CAP = 0;
        start -> s;
        s -[insert_new if len < CAP => len += 1]-> s;
        s -[insert_new else]-> s;
        s -[replace if at < len]-> s;
        s -[remove if at < len => len -= 1]-> s;
        s -[remove_absent]-> s;
        s -[truncate if to < len => len = to]-> s;
        s -[truncate else]-> s;
        s -[clear => len = 0]-> s;
    }
}

impl WithArguments {
    fn replace(&mut self, at: usize) {
        self.0.set(at)
    }
    fn remove(&mut self, at: usize) {
        self.0.take(at)
    }
    fn truncate(&mut self, to: usize) {
        self.0.cut(to)
    }
}
