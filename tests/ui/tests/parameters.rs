#![allow(unused_variables)]

include!("../shop.rs");

#[ritedap::tests(shop)]
impl Steps {
    fn start(self, #[fixture] pool: u8) -> Self { self }
    fn pay(&self, itmes: u16, gift: shop::Gift, (a, b): (u8, u8)) {}
    fn ship(self, #[fixture] pool: u8) {}
    fn end(&self, payment: shop::Payment) {}
}

fn main() {}
