include!("../shop.rs");

#[ritedap::tests(shop)]
impl Steps {
    fn pay(&self) {}
    fn shipp(&self) {}
    fn invarient(&self) {}
    fn helper(&self) {}
    fn output(&self) {}
}

fn main() {}
