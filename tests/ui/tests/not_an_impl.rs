include!("../shop.rs");

#[ritedap::tests(shop)]
fn steps() {}

#[ritedap::tests(shop)]
impl Drop for Steps {
    fn drop(&mut self) {}
}

#[ritedap::tests(std::fmt)]
impl Steps {
    fn pay(&self) {}
    fn ship(&self) {}
}

fn main() {}
