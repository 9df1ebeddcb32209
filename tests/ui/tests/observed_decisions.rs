ritedap::model! {
    activity pay {
        action charge, ship;
        #[observed] decision gateway;
        decision speed;
        start -> charge -> gateway;
        gateway -[approved]-> ship -> speed;
        gateway -[declined]-> end;
        speed -[slow | fast]-> end;
    }
}

#[derive(Default)]
struct Missing;

#[ritedap::tests(pay, name = missing)]
impl Missing {
    fn charge(&self) {}
    fn ship(&self, _speed: pay::Speed) {}
}

#[derive(Default)]
struct Silent;

#[ritedap::tests(pay, name = silent)]
impl Silent {
    fn charge(&self) {}
    fn gateway(&self) {}
    fn ship(&self, _speed: pay::Speed) {}
}

#[derive(Default)]
struct Mistyped;

#[ritedap::tests(pay, name = mistyped)]
impl Mistyped {
    fn charge(&self) {}
    fn gateway(&self) -> bool { true }
    fn ship(&self, _speed: pay::Speed) {}
}

#[derive(Default)]
struct Early;

#[ritedap::tests(pay, name = early)]
impl Early {
    fn start(_speed: Option<pay::Speed>) -> Self { Self }
    fn charge(&self, _gateway: pay::Gateway) {}
    fn gateway(&self, gateway: pay::Gateway, _speed: Option<pay::Speed>) -> pay::Gateway { gateway }
    fn ship(&self, _speed: pay::Speed) {}
}

#[derive(Default)]
struct Off;

#[ritedap::tests(pay, name = off, tries = off)]
impl Off {
}

#[derive(Default)]
struct Zero;

#[ritedap::tests(pay, name = zero, tries = 0)]
impl Zero {
}

fn main() {}
