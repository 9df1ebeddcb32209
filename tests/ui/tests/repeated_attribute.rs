include!("../shop.rs");

#[ritedap::tests(shop)]
#[ritedap::tests(shop, budget = 1)]
impl Steps {
    fn pay(&self) {}
    fn ship(&self) {}
    fn gift(&self, _gift: shop::Gift) {}
}

fn main() {}
