//! Buying from the shop.

use shop::{Card, PRICE, Shop, ShopError};

ritedap::model! {
    /// Buying one basket.
    pub activity checkout {
        action fill_basket, show_error;
        #[risk(p = 0.3, damage = 200)]
        action redeem;
        #[risk(p = 0.2, damage = 5000)] #[cost(3s)] #[covers("PAY-1")]
        action charge_card;
        #[risk(p = 0.05, damage = 800)]
        action ship;
        #[risk(p = 0.1, damage = 3000)] #[cost(3s)] #[covers("PAY-2")]
        action refund;
        decision coupon, payment, retry, delivery;
        var attempts: 0..=3 = 0;

        start -> fill_basket -> coupon;
        coupon -[none]-> charge_card;
        coupon -[valid]-> redeem -> charge_card -> payment;
        payment -[approved]-> ship -> delivery;
        payment -[declined => attempts += 1]-> show_error -> retry;
        retry -[again if attempts < 3]-> charge_card;
        retry -[give_up]-> end;
        delivery -[kept]-> end;
        delivery -[returned]-> refund -> end;
    }
}

struct Shopper {
    shop: Shop,
    card: Card,
    /// What the basket should cost.
    due: u32,
}

#[ritedap::tests(checkout, snapshot, require = [actions, transitions, requirements])]
impl Shopper {
    fn start() -> Self {
        Self { shop: Shop::new(10), card: Card::default(), due: 0 }
    }

    fn fill_basket(&mut self) -> Result<(), ShopError> {
        self.due = 3 * PRICE;
        self.shop.add(3)
    }

    fn redeem(&mut self) {
        self.due -= self.due / 4;
        self.shop.redeem(25);
    }

    // `payment` is the way that this scenario goes next, so the step can pick its test data.
    fn charge_card(&mut self, payment: checkout::Payment) {
        let (balance, result, left) = match payment {
            checkout::Payment::Approved => (self.due, Ok(()), 0),
            checkout::Payment::Declined => (self.due - 1, Err(ShopError::Declined), self.due - 1),
        };
        self.card.balance = balance;
        assert_eq!(self.shop.charge(&mut self.card), result);
        assert_eq!(self.card.balance, left);
    }

    fn show_error(&mut self, attempts: u8) {
        assert_eq!(self.shop.is_locked(), attempts == 3);
        assert_eq!(self.shop.ship(), Err(ShopError::OutOfTurn));
    }

    fn ship(&mut self) -> Result<(), ShopError> {
        assert_eq!(self.shop.stock(), 7);
        self.shop.ship()
    }

    fn refund(&mut self) -> Result<(), ShopError> {
        self.shop.refund(&mut self.card)?;
        assert_eq!((self.card.balance, self.shop.stock()), (self.due, 10));
        Ok(())
    }

    fn invariant(&self, attempts: u8) {
        assert_eq!(self.shop.failures(), attempts);
    }
}
