/// The first value of the second container.
const EDGE: u32 = 1 << 16;
#[derive(Default)]
pub struct S {
    b: sut::RoaringBitmap,
    o: std::collections::BTreeSet<u32>,
}
impl S {
    fn add(&mut self, v: u32) {
        assert_eq!(self.b.insert(v), self.o.insert(v))
    }
    fn fill(&mut self, r: std::ops::Range<u32>) {
        assert_eq!(self.b.insert_range(r.clone()), r.filter(|v| self.o.insert(*v)).count() as u64)
    }
    fn cut(&mut self, r: std::ops::Range<u32>) {
        assert_eq!(self.b.remove_range(r.clone()), r.filter(|v| self.o.remove(v)).count() as u64)
    }
    fn smallest(&mut self, n: u64) {
        self.b.remove_smallest(n);
        for _ in 0..n {
            self.o.pop_first();
        }
    }
    fn biggest(&mut self, n: u64) {
        self.b.remove_biggest(n);
        for _ in 0..n {
            self.o.pop_last();
        }
    }
}
#[ritedap::tests(bitmap)]
impl S {
    fn insert_0(&mut self) {
        self.add(0)
    }
    fn insert_4(&mut self) {
        self.add(4)
    }
    fn insert_far(&mut self) {
        self.add(EDGE + 5)
    }
    fn insert_range_0_3(&mut self) {
        self.fill(0..3)
    }
    fn insert_range_2_7(&mut self) {
        self.fill(2..7)
    }
    fn insert_range_across(&mut self) {
        self.fill(EDGE - 2..EDGE + 2)
    }
    fn remove_2(&mut self) {
        assert_eq!(self.b.remove(2), self.o.remove(&2))
    }
    fn remove_range_1_4(&mut self) {
        self.cut(1..4)
    }
    fn remove_range_high(&mut self) {
        self.cut(EDGE..EDGE + 8)
    }
    fn remove_smallest_1(&mut self) {
        self.smallest(1)
    }
    fn remove_smallest_3(&mut self) {
        self.smallest(3)
    }
    fn remove_biggest_1(&mut self) {
        self.biggest(1)
    }
    fn remove_biggest_3(&mut self) {
        self.biggest(3)
    }
    fn union_evens(&mut self) {
        self.b |= sut::RoaringBitmap::from([2, 4, 6]);
        self.o.extend([2, 4, 6]);
    }
    fn intersect_low(&mut self) {
        let mut low = sut::RoaringBitmap::new();
        low.insert_range(0..6);
        self.b &= low;
        self.o.retain(|v| *v < 6);
    }
    fn optimize(&mut self) {
        self.b.optimize();
    }
    fn clear(&mut self) {
        self.b.clear();
        self.o.clear();
    }
    fn invariant(&mut self) {
        assert_eq!(self.b.len(), self.o.len() as u64);
        assert!(self.b.iter().eq(self.o.iter().copied()));
        assert_eq!((self.b.min(), self.b.max()), (self.o.first().copied(), self.o.last().copied()));
    }
}
