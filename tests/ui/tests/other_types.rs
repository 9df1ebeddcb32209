ritedap::model! {
    lts bell {
        action ring;
        state idle;
        var loud: bool;
        start -> idle;
        #[output("ding")] idle -[ring]-> idle;
    }
}

#[derive(Default)]
struct Steps;

#[ritedap::tests(bell)]
impl Steps {
    fn ring(&self, _loud: u8, _step: ritedap::Step) {}
    fn output(&self) {}
}

fn main() {}
