ritedap::model! {
    pub lts coupon {
        action redeem, pay;
        state basket, paid;
        var used: 0..=1 = 0;
        start -> basket;
        paid -> end;
        basket -[redeem if used == 0 => used += 1]-> basket;
        basket -[pay if used == 1]-> paid;
    }
}

#[derive(Default)]
struct Till { log: Vec<String> }

#[ritedap::tests(coupon)]
impl Till {
    fn redeem(&mut self, used: u8) { self.log.push(format!("redeem {used}")); }
    fn pay(&mut self, used: u8) { self.log.push(format!("pay {used}")); }
    fn invariant(&mut self, used: u8) {
        self.log.push(format!("check {used}"));
    }
    fn end(&mut self) { assert_eq!(self.log, ["check 0", "redeem 0", "check 1", "pay 1", "check 1"]); }
}
