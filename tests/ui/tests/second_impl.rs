ritedap::model! {
    lts door { action knock; state shut; start -> shut -[knock]-> shut; }
}

#[derive(Default)]
struct Steps;

#[ritedap::tests(door)]
impl Steps {
    fn knock(&self) {}
}

#[allow(dead_code)]
impl Steps {
    fn start() -> Self { Self }
    fn invariant(&self) {}
    async fn end(&mut self) {}
    fn teardown(self) {}
}

fn main() {}
