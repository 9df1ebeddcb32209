ritedap::model! {
    lts shop {
        action pay(amount: 1..=300, fast: bool);
        state open;
        var stock: [0..=300; 2] = 0;
        start -> open -[pay]-> open;
    }
}

#[derive(Default)]
struct Narrow;

#[ritedap::tests(shop, name = narrow)]
impl Narrow {
    fn pay(&self, _amount: u8, _fast: bool, _stock: [u8; 2]) {}
}

#[derive(Default)]
struct Other;

#[ritedap::tests(shop, name = other)]
impl Other {
    fn pay(&self, _amount: u16, _fast: u8, _stock: [u16; 3]) {}
}

fn main() {}
