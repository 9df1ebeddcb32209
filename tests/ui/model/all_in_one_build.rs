ritedap::model! {
    activity m {
        #[risk(p = 2, damage = 5)]
        action pack, ship, spare, lost;
        decision d;
        const K = 1;
        start -> pakc -> d;
        d -[yes]-> ship -> end;
        d -[no if K]-> end;
        lost -> ship;
    }
}

// Neither these uses nor the attribute add an error of their own.
struct Steps(m::D, [u8; m::K as usize]);

#[ritedap::tests(m)]
impl Steps {
    fn pack(&mut self, _d: m::D) {}
}

fn main() {}
