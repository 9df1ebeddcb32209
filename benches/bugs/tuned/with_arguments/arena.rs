ritedap::model! {
    pub lts arena {
        action insert, remove(at: 0..=2), remove_stale, update, retain(from: 0..=3, to: 0..=3), clear, reserve;
        state s;
        var live: 0..=3 = 0;
        var stale: bool = false;
        start -> s;
        s -[insert if live < 3 => live += 1]-> s;
        s -[remove if at < live => live -= 1, stale = true]-> s;
        s -[remove_stale if stale]-> s;
        s -[update if live > 0]-> s;
        s -[retain if from <= to && to <= live => stale = stale || to - from < live, live = to - from]-> s;
        s -[clear if live > 0 => live = 0, stale = true]-> s;
        s -[clear else]-> s;
        s -[reserve]-> s;
    }
}

impl WithArguments {
    fn remove(&mut self, at: usize) {
        self.0.take(at)
    }
    fn retain(&mut self, from: usize, to: usize) {
        let kept = self.0.live[from..to].to_vec();
        self.0.keep(|index| kept.iter().any(|entry| entry.0 == index))
    }
}
