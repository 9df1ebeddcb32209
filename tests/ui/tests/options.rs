include!("../shop.rs");

#[ritedap::tests(shop, ordr = total_risk, order = total, budget = 200%, rank = true, rank = false)]
#[ritedap::tests(shop, derive = until_revisit, name = a)]
#[ritedap::tests(shop, max_steps = 5, name = b)]
#[ritedap::tests(shop, through = [items, payment.ship], name = c)]
#[ritedap::tests(shop, avoid = [pay], name = d)]
#[ritedap::tests(shop, budget = 0, name = e)]
#[ritedap::tests(shop, budget = 500ms, name = f)]
#[ritedap::tests(shop, select = similarity(0%), name = g)]
#[ritedap::tests(shop, budget = 1, require = [transitions], name = h)]
impl Steps {
    fn pay(&self) {}
    fn ship(&self) {}
    fn gift(&self, _gift: shop::Gift) {}
}

fn main() {}
