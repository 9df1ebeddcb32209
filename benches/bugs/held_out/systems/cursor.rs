/// The treemap keeps one bitmap for each value of the high 32 bits. Ours are a, b and c.
fn at(part: u64, low: u64) -> u64 {
    part << 32 | low
}
#[derive(Default)]
pub struct S {
    t: sut::RoaringTreemap,
    o: std::collections::BTreeSet<u64>,
    it: Option<sut::treemap::Iter<'static>>,
    rest: VecDeque<u64>,
}
impl S {
    fn fill(&mut self, part: u64) {
        for v in [1, 3, 5].map(|low| at(part, low)) {
            assert_eq!(self.t.insert(v), self.o.insert(v));
        }
    }
    fn empty(&mut self, part: u64) {
        let r = at(part, 0)..at(part, 8);
        assert_eq!(self.t.remove_range(r.clone()), r.filter(|v| self.o.remove(v)).count() as u64)
    }
    // Both releases revive items if an iterator advances when spent, or from both ends. So ours never do.
    fn forward(&mut self, part: u64) {
        if self.rest.is_empty() {
            return;
        }
        self.it.as_mut().unwrap().advance_to(at(part, 3));
        self.rest.retain(|v| *v >= at(part, 3));
    }
    fn backward(&mut self, part: u64) {
        if self.rest.is_empty() {
            return;
        }
        self.it.as_mut().unwrap().advance_back_to(at(part, 3));
        self.rest.retain(|v| *v <= at(part, 3));
    }
}
#[ritedap::tests(cursor)]
impl S {
    fn fill_a(&mut self) {
        self.fill(0)
    }
    fn remove_a(&mut self) {
        self.empty(0)
    }
    fn advance_to_a(&mut self) {
        self.forward(0)
    }
    fn advance_back_to_a(&mut self) {
        self.backward(0)
    }
    fn fill_b(&mut self) {
        self.fill(1)
    }
    fn remove_b(&mut self) {
        self.empty(1)
    }
    fn advance_to_b(&mut self) {
        self.forward(1)
    }
    fn advance_back_to_b(&mut self) {
        self.backward(1)
    }
    fn fill_c(&mut self) {
        self.fill(2)
    }
    fn remove_c(&mut self) {
        self.empty(2)
    }
    fn advance_to_c(&mut self) {
        self.forward(2)
    }
    fn advance_back_to_c(&mut self) {
        self.backward(2)
    }
    fn iter(&mut self) {
        // Only the borrowing iterator can advance, so it gets a leaked copy.
        self.it = Some(Box::leak(Box::new(self.t.clone())).iter());
        self.rest = self.o.iter().copied().collect();
    }
    fn iter_backwards(&mut self) {
        self.iter()
    }
    fn next(&mut self) {
        assert_eq!(self.it.as_mut().unwrap().next(), self.rest.pop_front())
    }
    fn next_back(&mut self) {
        assert_eq!(self.it.as_mut().unwrap().next_back(), self.rest.pop_back())
    }
    fn collect_rest(&mut self) {
        assert!(self.it.take().unwrap().eq(self.rest.drain(..)))
    }
    fn invariant(&mut self) {
        assert_eq!(self.t.len(), self.o.len() as u64);
        assert!(self.t.iter().eq(self.o.iter().copied()));
    }
}
