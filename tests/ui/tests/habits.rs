include!("../shop.rs");

#[ritedap::tests(shop, name = first, snapshot = true, budget = 10 min)]
#[ritedap::tests(shop)]
impl Steps {
    fn setup(&mut self) {}
    fn pay(&self) {}
    fn ship(&self, _payment: Option<shop::Payment>) {}
    fn check_gift(&self) {}
}

fn main() {}
