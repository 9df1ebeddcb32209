ritedap::model! {
    pub lts minmax {
        action push(priority: 0..=100), pop_min, pop_max, remove(at: 0..=MAX - 1), remove_absent;
        action change(at: 0..=MAX - 1, by: -50..=50), negate_all, clear;
        state s;
        const MAX = 7;
        var len: 0..=MAX = 0;
        start -> s;
        s -[push if len < MAX => len += 1]-> s;
        s -[pop_min | pop_max if len > 0 => len -= 1]-> s;
        s -[pop_min | pop_max else]-> s;
        s -[remove if at < len => len -= 1]-> s;
        s -[remove_absent]-> s;
        s -[change if at < len]-> s;
        s -[negate_all if len > 0]-> s;
        s -[negate_all else]-> s;
        s -[clear => len = 0]-> s;
    }
}

impl WithArguments {
    fn push(&mut self, priority: i32) {
        self.0.put(priority)
    }
    fn remove(&mut self, at: usize) {
        self.0.take(at)
    }
    fn change(&mut self, at: usize, by: i32) {
        self.0.shift(at, by)
    }
}
