include!("../shop.rs");

struct Bare;

#[ritedap::tests(shop)]
impl Bare {
    fn pay(&self) {}
    fn ship(&self) {}
    fn gift(&self, _gift: shop::Gift) {}
}

fn main() {}
