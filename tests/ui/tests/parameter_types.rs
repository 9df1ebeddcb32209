include!("../shop.rs");

#[ritedap::tests(shop)]
impl Steps {
    fn pay(&self, _items: u8, _payment: shop::Gift) {}
    fn ship(&self, _items: f64) {}
    fn gift(&self, _gift: shop::Gift) {}
}

fn main() {}
