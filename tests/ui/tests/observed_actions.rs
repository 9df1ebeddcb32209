ritedap::model! {
    lts kiosk {
        #[observed] action insert;
        state idle, printed;
        start -> idle;
        #[output("ticket")] idle -[insert]-> printed;
        #[output("refund")] idle -[insert]-> idle;
    }
}

type Done = Result<(), String>;

#[derive(Default)]
struct Target;

#[ritedap::tests(kiosk, name = target)]
impl Target {
    fn insert(&self, _next_state: kiosk::State) -> String { todo!() }
}

#[derive(Default)]
struct Asked;

#[ritedap::tests(kiosk, name = asked)]
impl Asked {
    fn insert(&self) {}
    fn output(&self, _state: kiosk::State) -> String { todo!() }
}

#[derive(Default)]
struct Aliased;

#[ritedap::tests(kiosk, name = aliased)]
impl Aliased {
    fn insert(&self) -> Done { Ok(()) }
    fn output(&self, _state: kiosk::State) -> String { todo!() }
}

#[derive(Default)]
struct Right;

#[ritedap::tests(kiosk, name = right)]
impl Right {
    fn insert(&self) -> String { todo!() }
    fn output(&self, _state: kiosk::State) -> String { todo!() }
}

fn main() {}
