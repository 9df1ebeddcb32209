#![allow(unused_variables)]

ritedap::model! {
    activity shop {
        action pay, ship;
        decision payment, gift;
        var items: 0..=300 = 1;
        start -> pay -> payment;
        payment -[declined]-> end;
        payment -[approved]-> gift;
        gift -[yes]-> ship -> end;
        gift -[no]-> ship;
    }
}

#[derive(Default)]
struct Steps;

#[ritedap::tests(shop)]
impl Steps {
    fn start(self, #[fixture] pool: u8) -> Self { self }
    fn pay(&self, itmes: u16, gift: shop::Gift, (a, b): (u8, u8)) {}
    fn ship(self, #[fixture] pool: u8) {}
    fn end(&self, payment: shop::Payment) {}
}

fn main() {}
