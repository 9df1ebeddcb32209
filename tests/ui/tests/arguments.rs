ritedap::model! {
    activity shop {
        type Who = { ann, ben };
        action pay(who: Who, amount: 1..=300, colour: { red, green }, change: -1..=1, only: { 7 }), ship;
        decision size, late;
        var flags: [bool; 3];
        var stock: [0..=300; Who] = 0;
        start -> pay -> size;
        size -[large if amount > 100]-> ship -> late;
        size -[small else]-> late;
        late -[done]-> end;
    }
}

#[derive(Default)]
struct Blind;

// One error for the array, and none for an argument with one value or one that a decision takes.
#[ritedap::tests(shop, name = blind)]
impl Blind {
    fn pay(&self, _who: shop::Who, _change: i8) {}
    fn size(&self, _amount: u16) {}
    fn ship(&self) {}
}

#[derive(Default)]
struct Elsewhere;

#[ritedap::tests(shop, name = elsewhere)]
impl Elsewhere {
    fn pay(&self, _amont: u16, _flags: &[bool], _stock: u32) {}
    fn ship(&self, _amount: u16) {}
    fn late(&self, _amount: u16) {}
    fn invariant(&self, _who: shop::Who) {}
}

#[derive(Default)]
struct Missing;

#[ritedap::tests(shop, name = missing)]
impl Missing {
    fn ship(&self) {}
}

#[derive(Default)]
struct Avoiding;

#[ritedap::tests(shop, name = avoiding, avoid = [pay(ann, _, _, _, _)])]
impl Avoiding {
    fn pay(&self, _who: shop::Who, _amount: u16, _colour: shop::PayColour, _change: i8) {}
    fn ship(&self, _flags: [bool; 3]) {}
}

fn main() {}
