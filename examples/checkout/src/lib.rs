//! A small shop: the system that `tests/checkout.rs` tests. Money is in cents.

/// What one book costs.
pub const PRICE: u32 = 2000;

/// After so many declined charges, the basket is locked.
const MOST_FAILURES: u8 = 3;

/// A customer's card.
#[derive(Debug, Default)]
pub struct Card {
    /// What is on it.
    pub balance: u32,
}

/// Why the shop refused.
#[derive(Debug, PartialEq, Eq)]
pub enum ShopError {
    /// There are not that many books.
    OutOfStock,
    /// The card does not cover the total.
    Declined,
    /// Too many charges were declined.
    Locked,
    /// The order is not at that stage.
    OutOfTurn,
}

#[derive(Debug, PartialEq, Eq)]
enum Stage {
    Open,
    Paid,
    Shipped,
}

/// A shop that sells one book to one customer.
#[derive(Debug)]
pub struct Shop {
    stock: u32,
    basket: u32,
    percent_off: u32,
    till: u32,
    failures: u8,
    stage: Stage,
}

impl Shop {
    /// A shop with so many books.
    pub fn new(stock: u32) -> Self {
        Self { stock, basket: 0, percent_off: 0, till: 0, failures: 0, stage: Stage::Open }
    }

    fn expect(&self, stage: &Stage) -> Result<(), ShopError> {
        if self.stage == *stage { Ok(()) } else { Err(ShopError::OutOfTurn) }
    }

    /// Puts books in the basket.
    pub fn add(&mut self, books: u32) -> Result<(), ShopError> {
        self.expect(&Stage::Open)?;
        self.stock = self.stock.checked_sub(books).ok_or(ShopError::OutOfStock)?;
        self.basket += books;
        Ok(())
    }

    /// Takes a percentage off the total.
    pub fn redeem(&mut self, percent: u32) {
        self.percent_off = percent.min(100);
    }

    /// What the basket costs.
    pub fn total(&self) -> u32 {
        self.basket * PRICE * (100 - self.percent_off) / 100
    }

    /// Takes the total from a card.
    pub fn charge(&mut self, card: &mut Card) -> Result<(), ShopError> {
        self.expect(&Stage::Open)?;
        if self.is_locked() {
            return Err(ShopError::Locked);
        }
        if card.balance < self.total() {
            self.failures += 1;
            return Err(ShopError::Declined);
        }
        card.balance -= self.total();
        self.till += self.total();
        self.stage = Stage::Paid;
        Ok(())
    }

    /// Sends the books that were paid for.
    pub fn ship(&mut self) -> Result<(), ShopError> {
        self.expect(&Stage::Paid)?;
        self.stage = Stage::Shipped;
        Ok(())
    }

    /// Takes the books back, and returns what was paid.
    pub fn refund(&mut self, card: &mut Card) -> Result<(), ShopError> {
        self.expect(&Stage::Shipped)?;
        card.balance += std::mem::take(&mut self.till);
        self.stock += std::mem::take(&mut self.basket);
        self.stage = Stage::Open;
        Ok(())
    }

    /// The books on the shelf.
    pub fn stock(&self) -> u32 {
        self.stock
    }

    /// The charges that were declined.
    pub fn failures(&self) -> u8 {
        self.failures
    }

    /// Whether the shop takes no more charges.
    pub fn is_locked(&self) -> bool {
        self.failures >= MOST_FAILURES
    }
}
