//! Three customers and three idempotency keys. Each key stands for the latest payment that was made with it.

use ledger::{Balance, CustomerId, Error, Ledger, PaymentId};

ritedap::model! {
    /// Deposits, holds, captures and refunds, as the days pass.
    pub lts payments {
        type Who = { ann, ben, cy };
        type Key = { a, b, c };
        type Cents = 0..=50_000;
        type Total = 0..=MAX_TOTAL;
        const MIN_PAYMENT = 50;
        const HOLD_DAYS = 7;
        const KEY_DAYS = 30;
        // The service has no such limits. They keep the model's variables in their ranges.
        const MAX_TOTAL = 500_000;
        const LAST_DAY = 365;

        #[risk(p = 0.02, damage = 1000)]
        action deposit(who: Who, cents: Cents);
        #[risk(p = 0.2, damage = 5000)]
        action authorize(key: Key, who: Who, cents: Cents);
        #[risk(p = 0.1, damage = 5000)]
        action capture(key: Key, cents: Cents), refund(key: Key, cents: Cents);
        #[risk(p = 0.1, damage = 1000)]
        action void(key: Key), wait(days: 1..=30);

        var today: 0..=LAST_DAY = 0;
        var deposited: Total = 0;
        var revenue: Total = 0;
        var available: [Total; Who] = 0;
        var payer: [Who; Key] = ann;
        /// 0 until the key is first used.
        var amount: [Cents; Key] = 0;
        var held: [Cents; Key] = 0;
        var refundable: [Cents; Key] = 0;
        var created: [0..=LAST_DAY; Key] = 0;

        /// No money is made or lost.
        always available.sum() + held.sum() + revenue == deposited;

        state open;
        start -> open;

        #[output("TooSmall")] open -[deposit if cents == 0]-> open;
        #[output("ok")] open -[deposit if cents > 0 && deposited + cents <= MAX_TOTAL
            => available[who] += cents, deposited += cents]-> open;

        #[output("same")] open -[authorize if amount[key] > 0 && today - created[key] < KEY_DAYS
            && who == payer[key] && cents == amount[key]]-> open;
        #[output("KeyReused")] open -[authorize if amount[key] > 0 && today - created[key] < KEY_DAYS
            && (who != payer[key] || cents != amount[key])]-> open;
        #[output("TooSmall")] open -[authorize if (amount[key] == 0 || today - created[key] >= KEY_DAYS)
            && cents < MIN_PAYMENT]-> open;
        #[output("ok")] open -[authorize if (amount[key] == 0 || today - created[key] >= KEY_DAYS)
            && cents >= MIN_PAYMENT && cents <= available[who]
            => available[who] -= cents, payer[key] = who, amount[key] = cents, held[key] = cents,
               refundable[key] = 0, created[key] = today]-> open;
        #[output("TooLarge")] open -[authorize else]-> open;

        #[output("NotFound")] open -[capture | refund | void if amount[key] == 0]-> open;
        #[output("Closed")] open -[capture | void if amount[key] > 0 && held[key] == 0]-> open;
        #[output("ok")] open -[void else => available[payer[key]] += held[key], held[key] = 0]-> open;

        #[output("TooSmall")] open -[capture if held[key] > 0 && cents == 0]-> open;
        #[output("ok")] open -[capture if cents > 0 && cents <= held[key]
            => held[key] -= cents, refundable[key] += cents, revenue += cents]-> open;
        #[output("TooSmall")] open -[refund if amount[key] > 0 && cents == 0]-> open;
        #[output("ok")] open -[refund if cents > 0 && cents <= refundable[key]
            => refundable[key] -= cents, available[payer[key]] += cents, revenue -= cents]-> open;
        #[output("TooLarge")] open -[capture | refund else]-> open;

        open -[wait if today + days <= LAST_DAY => today += days,
            available[payer[a]] += if today - created[a] >= HOLD_DAYS { held[a] } else { 0 },
            available[payer[b]] += if today - created[b] >= HOLD_DAYS { held[b] } else { 0 },
            available[payer[c]] += if today - created[c] >= HOLD_DAYS { held[c] } else { 0 },
            held[a] = if today - created[a] >= HOLD_DAYS { 0 } else { held[a] },
            held[b] = if today - created[b] >= HOLD_DAYS { 0 } else { held[b] },
            held[c] = if today - created[c] >= HOLD_DAYS { 0 } else { held[c] }]-> open;
    }
}

use payments::{Key, Who};

struct Merchant {
    ledger: Ledger,
    ids: [PaymentId; 3],
}

fn answer(result: Result<(), Error>) -> String {
    result.map_or_else(|error| format!("{error:?}"), |()| "ok".to_owned())
}

#[ritedap::tests(payments, snapshot)]
impl Merchant {
    fn start() -> Self {
        Self { ledger: Ledger::default(), ids: [PaymentId(usize::MAX); 3] }
    }

    fn deposit(&mut self, who: Who, cents: u64) -> String {
        answer(self.ledger.deposit(CustomerId(who as u32), cents))
    }

    fn authorize(&mut self, key: Key, who: Who, cents: u64) -> String {
        match self.ledger.authorize(&format!("{key:?}"), CustomerId(who as u32), cents) {
            Ok(id) if id == self.ids[key as usize] => "same".to_owned(),
            result => answer(result.map(|id| self.ids[key as usize] = id)),
        }
    }

    fn capture(&mut self, key: Key, cents: u64) -> String {
        answer(self.ledger.capture(self.ids[key as usize], cents))
    }

    fn refund(&mut self, key: Key, cents: u64) -> String {
        answer(self.ledger.refund(self.ids[key as usize], cents))
    }

    fn void(&mut self, key: Key) -> String {
        answer(self.ledger.void(self.ids[key as usize]))
    }

    fn wait(&mut self, days: u32) {
        for _ in 0..days {
            self.ledger.close_day();
        }
    }

    fn invariant(&self, available: [u64; 3], payer: [Who; 3], held: [u64; 3], revenue: u64) {
        for (who, available) in available.into_iter().enumerate() {
            let held = (0..3).filter(|&key| payer[key] as usize == who).map(|key| held[key]).sum();
            assert_eq!(self.ledger.balance(CustomerId(who as u32)), Balance { available, held });
        }
        assert_eq!(self.ledger.revenue(), revenue);
    }
}
