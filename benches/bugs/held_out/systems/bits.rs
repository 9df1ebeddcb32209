#[derive(Default)]
pub struct S {
    b: sut::BitVec,
    spare: sut::BitVec,
    o: Vec<bool>,
    o_spare: Vec<bool>,
}
impl S {
    fn push(&mut self, bit: bool) {
        self.b.push(bit);
        self.o.push(bit);
    }
}
#[ritedap::tests(bits)]
impl S {
    fn push_one(&mut self) {
        self.push(true)
    }
    fn push_zero(&mut self) {
        self.push(false)
    }
    fn pop(&mut self) {
        assert_eq!(self.b.pop(), self.o.pop())
    }
    fn grow_ones(&mut self) {
        self.b.grow(20, true);
        self.o.extend([true; 20]);
    }
    fn flip_last(&mut self) {
        let i = self.o.len() - 1;
        self.o[i] ^= true;
        self.b.set(i, self.o[i]);
    }
    fn set_all(&mut self) {
        self.b.set_all();
        self.o.fill(true);
    }
    fn negate(&mut self) {
        self.b.negate();
        self.o.iter_mut().for_each(|b| *b ^= true);
    }
    fn clear(&mut self) {
        self.b.clear();
        self.o.fill(false);
    }
    fn xor_pattern(&mut self) {
        self.b.xor(&sut::BitVec::from_fn(self.o.len(), |i| i % 3 == 0));
        self.o.iter_mut().step_by(3).for_each(|b| *b ^= true);
    }
    fn truncate_half(&mut self) {
        let n = self.o.len() / 2;
        self.b.truncate(n);
        self.o.truncate(n);
    }
    fn split_off_half(&mut self) {
        let n = self.o.len() / 2;
        self.o_spare = self.o.split_off(n);
        if on("split") {
            self.spare = self.b.split_off(n);
        } else {
            self.spare = self.b.iter().skip(n).collect();
            self.b.truncate(n);
        }
    }
    fn append_spare(&mut self) {
        self.b.append(&mut self.spare);
        self.o.append(&mut self.o_spare);
    }
    fn shrink_to_fit(&mut self) {
        self.b.shrink_to_fit()
    }
    fn invariant(&mut self) {
        for (b, o) in [(&self.b, &self.o), (&self.spare, &self.o_spare)] {
            assert_eq!(&b.iter().collect::<Vec<_>>(), o);
            assert_eq!((b.len(), b.all(), b.any()), (o.len(), !o.contains(&false), o.contains(&true)));
        }
    }
}
