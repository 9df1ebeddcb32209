#[derive(Default)]
pub struct S {
    a: sut::Arena<u32>,
    live: Vec<(sut::Index, u32)>,
    dead: Vec<sut::Index>,
    next: u32,
}
impl S {
    fn fresh(&mut self) -> u32 {
        self.next += 1;
        self.next
    }
    fn free(&self) -> Vec<u32> {
        (0..4).filter(|s| self.live.iter().all(|e| e.0.slot() != *s)).collect()
    }
    fn place(&mut self, slot: u32) {
        let v = self.fresh();
        let (k, old) = self.a.insert_at_slot(slot, v);
        assert_eq!((k.slot(), old), (slot, None));
        self.live.push((k, v));
    }
    fn take(&mut self, i: usize) {
        let (k, v) = self.live.remove(i);
        assert_eq!(self.a.remove(k), Some(v));
        self.dead.push(k);
    }
}
#[ritedap::tests(slots)]
impl S {
    fn insert(&mut self) {
        let v = self.fresh();
        let k = self.a.insert(v);
        self.live.push((k, v));
    }
    fn insert_at_lowest_free(&mut self) {
        self.place(self.free()[0])
    }
    fn insert_at_highest_free(&mut self) {
        self.place(*self.free().last().unwrap())
    }
    fn overwrite_slot(&mut self) {
        let (v, (k, was)) = (self.fresh(), self.live[0]);
        let (new, old) = self.a.insert_at_slot(k.slot(), v);
        assert_eq!(old, Some(was));
        self.live[0] = (new, v);
        self.dead.push(k);
    }
    fn remove_oldest(&mut self) {
        self.take(0)
    }
    fn remove_newest(&mut self) {
        self.take(self.live.len() - 1)
    }
    fn remove_by_slot(&mut self) {
        let (k, v) = self.live.remove(self.live.len() / 2);
        assert_eq!(self.a.remove_by_slot(k.slot()), Some((k, v)));
        self.dead.push(k);
    }
    fn remove_stale(&mut self) {
        assert_eq!(self.a.remove(*self.dead.last().unwrap()), None)
    }
    fn invalidate(&mut self) {
        let k = self.live[0].0;
        self.live[0].0 = self.a.invalidate(k).unwrap();
        self.dead.push(k);
    }
    fn update(&mut self) {
        self.a[self.live[0].0] += 1000;
        self.live[0].1 += 1000;
    }
    fn retain_newest(&mut self) {
        let k = self.live.last().unwrap().0;
        self.a.retain(|x, _| x == k);
        self.dead.extend(self.live.drain(..self.live.len() - 1).map(|e| e.0));
    }
    fn drain(&mut self) {
        self.live.sort_by_key(|e| e.0.slot());
        assert_eq!(self.a.drain().collect::<Vec<_>>(), self.live);
        self.dead.extend(self.live.drain(..).map(|e| e.0));
    }
    fn clear(&mut self) {
        self.a.clear();
        self.live.clear();
        self.dead.clear();
    }
    fn invariant(&mut self) {
        assert_eq!((self.a.len(), self.a.iter().count()), (self.live.len(), self.live.len()));
        assert!(self.live.iter().all(|(k, v)| self.a.get(*k) == Some(v)));
        assert!(self.dead.iter().all(|k| !self.a.contains(*k)));
    }
}
