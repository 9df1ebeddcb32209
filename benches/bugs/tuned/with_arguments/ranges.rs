ritedap::model! {
    pub lts ranges {
        action put(from: 0..=2, to: 1..=3, value: 1..=2), cut(from: 0..=2, to: 1..=3);
        state s;
        const EMPTY = 0;
        var cells: [0..=2; 3] = EMPTY;
        start -> s;
        s -[put if from < to =>
            cells[from] = value, cells[to - 1] = value, cells[1] = if to - from == 3 { value } else { cells[1] }]-> s;
        s -[cut if from < to =>
            cells[from] = EMPTY, cells[to - 1] = EMPTY, cells[1] = if to - from == 3 { EMPTY } else { cells[1] }]-> s;
    }
}

impl WithArguments {
    fn put(&mut self, from: usize, to: usize, value: usize) {
        self.0.set(from..to, Some(['x', 'y'][value - 1]))
    }
    fn cut(&mut self, from: usize, to: usize) {
        self.0.set(from..to, None)
    }
}
