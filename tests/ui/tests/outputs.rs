ritedap::model! {
    lts queue {
        action push, pop;
        state open;
        start -> open;
        #[output("ok")] open -[push]-> open;
        #[output("ok")] open -[pop]-> open;
    }
}

#[derive(Default)]
struct Steps;

#[ritedap::tests(queue)]
impl Steps {
    fn push(&self) -> &str { "ok" }
    fn pop(&self) {}
}

type Nothing = Result<(), String>;

#[derive(Default)]
struct Aliased;

#[ritedap::tests(queue, name = aliased)]
impl Aliased {
    fn push(&self) -> &str { "ok" }
    fn pop(&self) -> Nothing { Ok(()) }
}

#[derive(Default)]
struct NoText;

#[ritedap::tests(queue, name = no_text)]
impl NoText {
    fn push(&self) -> Vec<u8> { Vec::new() }
    fn pop(&self) {}
    fn output(&self) -> &str { "ok" }
}

fn main() {}
