include!("../shop.rs");

#[ritedap::tests(shop, ordr = total_risk, order = total, budget = 200%, rank = true, rank = false)]
#[ritedap::tests(shop, derive = until_revisit)]
#[ritedap::tests(shop, max_steps = 5)]
#[ritedap::tests(shop, through = [items, payment.ship])]
#[ritedap::tests(shop, avoid = [pay])]
#[ritedap::tests(shop, budget = 0)]
#[ritedap::tests(shop, budget = 500ms)]
#[ritedap::tests(shop, select = similarity(0%))]
#[ritedap::tests(shop, budget = 1, require = [transitions])]
impl Steps {
    fn pay(&self) {}
    fn ship(&self) {}
}

fn main() {}
