const LOW: u32 = 1;
const MID: u32 = 2;
const HIGH: u32 = 3;
pub struct S {
    h: sut::MinMaxHeap<u32>,
    o: Vec<u32>,
}
impl Default for S {
    fn default() -> Self {
        S { h: sut::MinMaxHeap::new(), o: vec![] }
    }
}
impl S {
    fn note(&mut self, v: u32) {
        self.o.push(v);
        self.o.sort();
    }
    fn push(&mut self, v: u32) {
        self.h.push(v);
        self.note(v);
    }
    fn least(&mut self) -> Option<u32> {
        (!self.o.is_empty()).then(|| self.o.remove(0))
    }
}
#[ritedap::tests(deheap)]
impl S {
    fn push_low(&mut self) {
        self.push(LOW)
    }
    fn push_mid(&mut self) {
        self.push(MID)
    }
    fn push_high(&mut self) {
        self.push(HIGH)
    }
    fn pop_min(&mut self) {
        assert_eq!(self.h.pop_min(), self.least())
    }
    fn pop_max(&mut self) {
        assert_eq!(self.h.pop_max(), self.o.pop())
    }
    fn push_pop_min(&mut self) {
        self.note(MID);
        assert_eq!(Some(self.h.push_pop_min(MID)), self.least())
    }
    fn push_pop_max(&mut self) {
        self.note(MID);
        let got = if on("push_pop_max") {
            Some(self.h.push_pop_max(MID))
        } else {
            self.h.push(MID);
            self.h.pop_max()
        };
        assert_eq!(got, self.o.pop())
    }
    fn replace_min(&mut self) {
        assert_eq!(self.h.replace_min(MID), self.least());
        self.note(MID);
    }
    fn replace_max(&mut self) {
        let got = if on("replace_max") {
            self.h.replace_max(MID)
        } else {
            let max = self.h.pop_max();
            self.h.push(MID);
            max
        };
        assert_eq!(got, self.o.pop());
        self.note(MID);
    }
    fn extend_two(&mut self) {
        self.h.extend([HIGH, LOW]);
        self.note(HIGH);
        self.note(LOW);
    }
    fn shrink_to_fit(&mut self) {
        self.h.shrink_to_fit()
    }
    fn drain_asc(&mut self) {
        assert!(self.h.drain_asc().eq(self.o.drain(..)))
    }
    fn clear(&mut self) {
        self.h.clear();
        self.o.clear();
    }
    fn invariant(&mut self) {
        assert_eq!(
            (self.h.len(), self.h.peek_min(), self.h.peek_max()),
            (self.o.len(), self.o.first(), self.o.last())
        )
    }
}
