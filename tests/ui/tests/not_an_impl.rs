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
