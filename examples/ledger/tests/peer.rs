//! The test of `ledger.rs` with proptest-state-machine: the same customers, keys, ranges and checks.

use ledger::{Balance, CustomerId, Error, Ledger, PaymentId};
use proptest::prelude::*;
use proptest_state_machine::{ReferenceStateMachine, StateMachineTest, prop_state_machine};

const MIN_PAYMENT: u64 = 50;
const HOLD_DAYS: u32 = 7;
const KEY_DAYS: u32 = 30;

#[derive(Clone, Copy, Debug)]
enum Action {
    Deposit { who: usize, cents: u64 },
    Authorize { key: usize, who: usize, cents: u64 },
    Capture { key: usize, cents: u64 },
    Refund { key: usize, cents: u64 },
    Void { key: usize },
    Wait { days: u32 },
}

#[derive(Clone, Copy, Debug, Default)]
struct Payment {
    payer: usize,
    amount: u64,
    held: u64,
    refundable: u64,
    age: u32,
}

#[derive(Clone, Debug, Default)]
struct Model {
    available: [u64; 3],
    /// The latest payment of each key.
    payments: [Option<Payment>; 3],
    revenue: u64,
    /// What the last action must answer.
    answer: Option<Result<Success, Error>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Success {
    Done,
    SamePayment,
}

fn ensure(condition: bool, error: Error) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(error) }
}

impl Model {
    fn step(&mut self, action: Action) -> Result<Success, Error> {
        match action {
            Action::Deposit { who, cents } => {
                ensure(cents > 0, Error::TooSmall)?;
                self.available[who] += cents;
            }
            Action::Authorize { key, who, cents } => {
                if let Some(first) = self.payments[key].filter(|first| first.age < KEY_DAYS) {
                    ensure((first.payer, first.amount) == (who, cents), Error::KeyReused)?;
                    return Ok(Success::SamePayment);
                }
                ensure(cents >= MIN_PAYMENT, Error::TooSmall)?;
                ensure(cents <= self.available[who], Error::TooLarge)?;
                self.available[who] -= cents;
                self.payments[key] =
                    Some(Payment { payer: who, amount: cents, held: cents, refundable: 0, age: 0 });
            }
            Action::Capture { key, cents } => {
                let payment = self.payments[key].as_mut().ok_or(Error::NotFound)?;
                ensure(payment.held > 0, Error::Closed)?;
                ensure(cents > 0, Error::TooSmall)?;
                ensure(cents <= payment.held, Error::TooLarge)?;
                payment.held -= cents;
                payment.refundable += cents;
                self.revenue += cents;
            }
            Action::Refund { key, cents } => {
                let payment = self.payments[key].as_mut().ok_or(Error::NotFound)?;
                ensure(cents > 0, Error::TooSmall)?;
                ensure(cents <= payment.refundable, Error::TooLarge)?;
                payment.refundable -= cents;
                self.available[payment.payer] += cents;
                self.revenue -= cents;
            }
            Action::Void { key } => {
                let payment = self.payments[key].as_mut().ok_or(Error::NotFound)?;
                ensure(payment.held > 0, Error::Closed)?;
                self.available[payment.payer] += std::mem::take(&mut payment.held);
            }
            Action::Wait { days } => {
                for payment in self.payments.iter_mut().flatten() {
                    payment.age += days;
                    if payment.age >= HOLD_DAYS {
                        self.available[payment.payer] += std::mem::take(&mut payment.held);
                    }
                }
            }
        }
        Ok(Success::Done)
    }
}

/// Any amount, one within the limit, or one at an edge. Uniform amounts alone would almost never meet a limit.
fn cents(limit: u64) -> impl Strategy<Value = u64> {
    let edges = vec![0, 1, MIN_PAYMENT - 1, MIN_PAYMENT, limit, limit + 1];
    prop_oneof![1 => 0..=50_000u64, 2 => 0..=limit, 3 => prop::sample::select(edges)]
        .prop_map(|n| n.min(50_000))
}

impl ReferenceStateMachine for Model {
    type State = Self;
    type Transition = Action;

    fn init_state() -> BoxedStrategy<Self> {
        Just(Self::default()).boxed()
    }

    fn transitions(model: &Self) -> BoxedStrategy<Action> {
        let (available, payments) = (model.available, model.payments.map(Option::unwrap_or_default));
        let for_key_and_customer = move |(key, who): (usize, usize)| {
            let Payment { payer, amount, held, refundable, .. } = payments[key];
            prop_oneof![
                2 => cents(50_000).prop_map(move |cents| Action::Deposit { who, cents }),
                3 => cents(available[who]).prop_map(move |cents| Action::Authorize { key, who, cents }),
                1 => prop_oneof![Just(payer), Just(who)].prop_map(move |who| Action::Authorize { key, who, cents: amount }),
                3 => cents(held).prop_map(move |cents| Action::Capture { key, cents }),
                3 => cents(refundable).prop_map(move |cents| Action::Refund { key, cents }),
                1 => Just(Action::Void { key }),
                2 => prop_oneof![1..=HOLD_DAYS, 1..=KEY_DAYS].prop_map(|days| Action::Wait { days }),
            ]
        };
        (0..3usize, 0..3usize).prop_flat_map(for_key_and_customer).boxed()
    }

    fn apply(mut model: Self, action: &Action) -> Self {
        model.answer = Some(model.step(*action));
        model
    }
}

struct Merchant {
    ledger: Ledger,
    ids: [PaymentId; 3],
}

impl Merchant {
    fn step(&mut self, action: Action) -> Result<Success, Error> {
        match action {
            Action::Deposit { who, cents } => self.ledger.deposit(CustomerId(who as u32), cents)?,
            Action::Authorize { key, who, cents } => {
                let id = self.ledger.authorize(&key.to_string(), CustomerId(who as u32), cents)?;
                if std::mem::replace(&mut self.ids[key], id) == id {
                    return Ok(Success::SamePayment);
                }
            }
            Action::Capture { key, cents } => self.ledger.capture(self.ids[key], cents)?,
            Action::Refund { key, cents } => self.ledger.refund(self.ids[key], cents)?,
            Action::Void { key } => self.ledger.void(self.ids[key])?,
            Action::Wait { days } => (0..days).for_each(|_| self.ledger.close_day()),
        }
        Ok(Success::Done)
    }
}

impl StateMachineTest for Merchant {
    type SystemUnderTest = Self;
    type Reference = Model;

    fn init_test(_: &Model) -> Self {
        Self { ledger: Ledger::default(), ids: [PaymentId(usize::MAX); 3] }
    }

    fn apply(mut merchant: Self, model: &Model, action: Action) -> Self {
        assert_eq!(Some(merchant.step(action)), model.answer);
        merchant
    }

    fn check_invariants(merchant: &Self, model: &Model) {
        for (who, available) in model.available.into_iter().enumerate() {
            let held =
                model.payments.iter().flatten().filter(|each| each.payer == who).map(|each| each.held).sum();
            assert_eq!(merchant.ledger.balance(CustomerId(who as u32)), Balance { available, held });
        }
        assert_eq!(merchant.ledger.revenue(), model.revenue);
    }
}

prop_state_machine! {
    // The length has no default. With the default 256 cases, this is about the 20,000 steps of ritedap's walk.
    #[test]
    fn agrees_with_model(sequential 1..160 => Merchant);
}
