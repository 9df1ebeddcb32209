include!("../shop.rs");

struct Shop<T>(T);

#[ritedap::tests(shop)]
impl<T> Shop<T> {
    fn pay(&self) {}
    fn ship(&self) {}
}

fn main() {}
