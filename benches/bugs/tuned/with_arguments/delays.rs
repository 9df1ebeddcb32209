ritedap::model! {
    pub lts delays {
        type Entry = { a, b };
        action insert(entry: Entry, seconds: 0..=2), reset(entry: Entry, seconds: 0..=2), remove(entry: Entry);
        action tick, poll, clear;
        state s;
        const GONE = -1;
        var due: [GONE..=2; Entry] = GONE;
        start -> s;
        s -[insert if due[entry] == GONE => due[entry] = seconds]-> s;
        s -[reset if due[entry] != GONE => due[entry] = seconds]-> s;
        s -[remove if due[entry] != GONE => due[entry] = GONE]-> s;
        s -[tick => due[a] = (due[a] - 1).max(due[a].min(0)), due[b] = (due[b] - 1).max(due[b].min(0))]-> s;
        s -[poll if due[a] == 0 && due[b] == 0 => due[a] = GONE, due[b] = GONE]-> s;
        s -[poll if due[a] == 0 && due[b] != 0 => due[a] = GONE]-> s;
        s -[poll if due[a] != 0 && due[b] == 0 => due[b] = GONE]-> s;
        s -[poll if due[a] == GONE && due[b] == GONE]-> s;
        s -[poll else]-> s;
        s -[clear => due[a] = GONE, due[b] = GONE]-> s;
    }
}

impl WithArguments {
    fn insert(&mut self, entry: delays::Entry, seconds: u64) {
        self.0.insert(entry as usize, seconds)
    }
    fn reset(&mut self, entry: delays::Entry, seconds: u64) {
        self.0.reset(entry as usize, seconds)
    }
    fn remove(&mut self, entry: delays::Entry) {
        self.0.remove(entry as usize)
    }
}
