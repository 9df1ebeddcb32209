include!("../shop.rs");

#[ritedap::tests(shop)]
impl Steps {
    fn pay(&self) -> Result<u8, ()> { Ok(1) }
    fn ship(&self) {}
    fn invariant(&self) -> bool { false }
    fn gift(&self, _gift: shop::Gift) {}
}

fn main() {}
