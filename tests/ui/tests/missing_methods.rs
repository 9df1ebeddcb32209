include!("../shop.rs");

#[ritedap::tests(shop)]
impl Steps {
    #[cfg(any())]
    fn ship(&self) {}
}

fn main() {}
