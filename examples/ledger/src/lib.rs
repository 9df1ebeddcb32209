//! Prepaid accounts, and the payments that one merchant takes from them.
//!
//! A payment starts as a hold. The merchant captures it in one or more parts, and may refund what it has captured.
//! Whatever is still held goes back to the customer when the payment is voided or expires.

use std::collections::HashMap;

/// An amount of money.
pub type Cents = u64;

/// A hold is released when it is this many days old.
pub const HOLD_DAYS: u32 = 7;
/// An idempotency key is forgotten when it is this many days old.
pub const KEY_DAYS: u32 = 30;
/// Card networks take no smaller payment.
pub const MIN_PAYMENT: Cents = 50;

/// A customer. The account opens with the first deposit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CustomerId(pub u32);

/// A payment, as [`Ledger::authorize`] returns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PaymentId(pub usize);

/// Why a request was refused. A refused request changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The amount is zero, or a payment is below [`MIN_PAYMENT`].
    TooSmall,
    /// The amount is more than is available, held or refundable.
    TooLarge,
    /// The key belongs to a different request.
    KeyReused,
    /// There is no such payment.
    NotFound,
    /// The payment holds nothing any more.
    Closed,
}

/// What a customer has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Balance {
    /// Free to spend.
    pub available: Cents,
    /// Set aside for open payments.
    pub held: Cents,
}

#[derive(Debug)]
struct Payment {
    customer: CustomerId,
    amount: Cents,
    captured: Cents,
    refunded: Cents,
    created: u32,
    is_released: bool,
}

impl Payment {
    fn held(&self) -> Cents {
        if self.is_released { 0 } else { self.amount - self.captured }
    }

    fn release(&mut self, balance: &mut Balance) {
        balance.held -= self.held();
        balance.available += self.held();
        self.is_released = true;
    }
}

/// All accounts and payments.
#[derive(Debug, Default)]
pub struct Ledger {
    today: u32,
    balances: HashMap<CustomerId, Balance>,
    payments: Vec<Payment>,
    /// Payments are in order of age, and those before this index have expired.
    first_unexpired: usize,
    keys: HashMap<String, PaymentId>,
    revenue: Cents,
}

impl Ledger {
    /// Adds money to an account.
    pub fn deposit(&mut self, customer: CustomerId, amount: Cents) -> Result<(), Error> {
        if amount == 0 {
            return Err(Error::TooSmall);
        }
        self.balances.entry(customer).or_default().available += amount;
        Ok(())
    }

    /// Holds money for a new payment. The same request with the same key returns the first one's payment.
    pub fn authorize(&mut self, key: &str, customer: CustomerId, amount: Cents) -> Result<PaymentId, Error> {
        if let Some(&id) = self.keys.get(key) {
            let first = &self.payments[id.0];
            let is_retry = first.customer == customer && first.amount == amount;
            return if is_retry { Ok(id) } else { Err(Error::KeyReused) };
        }
        if amount < MIN_PAYMENT {
            return Err(Error::TooSmall);
        }
        let balance = self.balances.entry(customer).or_default();
        if amount > balance.available {
            return Err(Error::TooLarge);
        }
        balance.available -= amount;
        balance.held += amount;

        let id = PaymentId(self.payments.len());
        let created = self.today;
        self.payments.push(Payment {
            customer,
            amount,
            captured: 0,
            refunded: 0,
            created,
            is_released: false,
        });
        self.keys.insert(key.to_owned(), id);
        Ok(id)
    }

    /// Moves part of a hold to the merchant. The rest stays held.
    pub fn capture(&mut self, id: PaymentId, amount: Cents) -> Result<(), Error> {
        let (payment, balance) = self.find(id)?;
        if payment.held() == 0 {
            return Err(Error::Closed);
        }
        check_amount(amount, payment.held())?;
        payment.captured += amount;
        balance.held -= amount;
        self.revenue += amount;
        Ok(())
    }

    /// Gives back what a payment still holds.
    pub fn void(&mut self, id: PaymentId) -> Result<(), Error> {
        let (payment, balance) = self.find(id)?;
        if payment.held() == 0 {
            return Err(Error::Closed);
        }
        payment.release(balance);
        Ok(())
    }

    /// Gives back part of what was captured, at any time.
    pub fn refund(&mut self, id: PaymentId, amount: Cents) -> Result<(), Error> {
        let (payment, balance) = self.find(id)?;
        check_amount(amount, payment.captured - payment.refunded)?;
        payment.refunded += amount;
        balance.available += amount;
        self.revenue -= amount;
        Ok(())
    }

    /// The nightly job: it releases old holds, and forgets old keys.
    pub fn close_day(&mut self) {
        self.today += 1;
        let unexpired = &mut self.payments[self.first_unexpired..];
        let due = unexpired.partition_point(|payment| payment.created + HOLD_DAYS <= self.today);
        for payment in &mut unexpired[..due] {
            payment.release(self.balances.entry(payment.customer).or_default());
        }
        self.first_unexpired += due;
        self.keys.retain(|_, id| self.today - self.payments[id.0].created < KEY_DAYS);
    }

    /// What a customer has. An unknown one has nothing.
    pub fn balance(&self, customer: CustomerId) -> Balance {
        self.balances.get(&customer).copied().unwrap_or_default()
    }

    /// What the merchant has captured and not refunded.
    pub fn revenue(&self) -> Cents {
        self.revenue
    }

    fn find(&mut self, id: PaymentId) -> Result<(&mut Payment, &mut Balance), Error> {
        let payment = self.payments.get_mut(id.0).ok_or(Error::NotFound)?;
        let balance = self.balances.entry(payment.customer).or_default();
        Ok((payment, balance))
    }
}

fn check_amount(amount: Cents, limit: Cents) -> Result<(), Error> {
    if amount == 0 {
        Err(Error::TooSmall)
    } else if amount > limit {
        Err(Error::TooLarge)
    } else {
        Ok(())
    }
}
