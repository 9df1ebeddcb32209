use sut::Cached;
pub struct S {
    c: sut::SizedCache<u32, u32>,
    /// The least recently used entry comes first.
    o: Vec<(u32, u32)>,
    gone: u32,
    next: u32,
    hits: u64,
    misses: u64,
}
impl Default for S {
    fn default() -> Self {
        S { c: sut::SizedCache::with_size(3), o: vec![], gone: 0, next: 0, hits: 0, misses: 0 }
    }
}
impl S {
    fn fresh(&mut self) -> u32 {
        self.next += 1;
        self.next
    }
    fn admit(&mut self, k: u32) {
        self.o.push((k, k));
        if self.o.len() > 3 {
            self.gone = self.o.remove(0).0;
        }
    }
    /// In these releases, setting a present key does not count as a use.
    fn set(&mut self, i: usize) {
        let v = self.fresh();
        assert_eq!(self.c.cache_set(self.o[i].0, v), Some(self.o[i].1));
        self.o[i].1 = v;
    }
    fn hit(&mut self, i: usize) -> (u32, u32) {
        let e = self.o.remove(i);
        self.o.push(e);
        self.hits += 1;
        e
    }
    fn take(&mut self, i: usize) {
        let (k, v) = self.o.remove(i);
        assert_eq!(self.c.cache_remove(&k), Some(v));
        self.gone = k;
    }
}
#[ritedap::tests(sized)]
impl S {
    fn set_new(&mut self) {
        let k = self.fresh();
        assert_eq!(self.c.cache_set(k, k), None);
        self.admit(k);
    }
    fn set_oldest(&mut self) {
        self.set(0)
    }
    fn set_newest(&mut self) {
        self.set(self.o.len() - 1)
    }
    fn get_oldest(&mut self) {
        let (k, v) = self.hit(0);
        assert_eq!(self.c.cache_get(&k), Some(&v))
    }
    fn get_newest(&mut self) {
        let (k, v) = self.hit(self.o.len() - 1);
        assert_eq!(self.c.cache_get(&k), Some(&v))
    }
    fn get_gone(&mut self) {
        self.misses += 1;
        assert_eq!(self.c.cache_get(&self.gone), None)
    }
    fn get_mut_oldest(&mut self) {
        let (k, _) = self.hit(0);
        *self.c.cache_get_mut(&k).unwrap() += 1000;
        self.o.last_mut().unwrap().1 += 1000;
    }
    fn get_or_set_new(&mut self) {
        let k = self.fresh();
        self.misses += 1;
        assert_eq!(*self.c.cache_get_or_set_with(k, || k), k);
        self.admit(k);
    }
    fn get_or_set_oldest(&mut self) {
        let (k, v) = self.hit(0);
        assert_eq!(*self.c.cache_get_or_set_with(k, || 0), v)
    }
    fn remove_oldest(&mut self) {
        self.take(0)
    }
    fn remove_newest(&mut self) {
        self.take(self.o.len() - 1)
    }
    fn remove_gone(&mut self) {
        assert_eq!(self.c.cache_remove(&self.gone), None)
    }
    fn clear(&mut self) {
        self.c.cache_clear();
        if let Some(e) = self.o.drain(..).next() {
            self.gone = e.0;
        }
    }
    fn reset_metrics(&mut self) {
        self.c.cache_reset_metrics();
        (self.hits, self.misses) = (0, 0);
    }
    fn invariant(&mut self) {
        assert!(
            self.c.key_order().copied().zip(self.c.value_order().copied()).eq(self.o.iter().rev().copied())
        );
        assert_eq!(
            (self.c.cache_size(), self.c.cache_hits(), self.c.cache_misses()),
            (self.o.len(), Some(self.hits), Some(self.misses))
        );
    }
}
