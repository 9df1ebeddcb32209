//! Systems with no fault.

use crate::is_lucky;

ritedap::model! {
    activity retry {
        action charge, ship, cancel;
        #[observed] decision gateway;
        decision patience;
        var declines: 0..=3 = 0;
        start -> charge -> gateway;
        gateway -[approved]-> ship -> end;
        gateway -[declined => declines += 1]-> patience;
        patience -[again if declines < 3]-> charge;
        patience -[spent else]-> cancel -> end;
    }
}

#[derive(Default)]
struct Shop {
    is_paid: bool,
    declines: u8,
}

#[ritedap::tests(retry)]
impl Shop {
    fn charge(&mut self, declines: u8) {
        assert_eq!((self.is_paid, self.declines), (false, declines));
        self.is_paid = is_lucky();
        self.declines += u8::from(!self.is_paid);
    }

    fn gateway(&self) -> retry::Gateway {
        if self.is_paid { retry::Gateway::Approved } else { retry::Gateway::Declined }
    }

    fn ship(&self) {
        assert!(self.is_paid);
    }

    fn cancel(&self) {
        assert_eq!((self.is_paid, self.declines), (false, 3));
    }
}

ritedap::model! {
    lts kiosk {
        state idle, printed;
        #[observed] action insert;
        action take;
        start -> idle;
        #[output("ticket")] idle -[insert]-> printed;
        #[output("refund")] idle -[insert]-> idle;
        #[output("busy")] printed -[insert]-> printed;
        #[output("thanks")] printed -[take]-> idle;
        #[output("empty")] idle -[take]-> idle;
    }
}

#[derive(Default)]
struct Kiosk {
    has_ticket: bool,
}

#[ritedap::tests(kiosk)]
impl Kiosk {
    fn insert(&mut self) -> &'static str {
        if self.has_ticket {
            return "busy";
        }
        self.has_ticket = is_lucky();
        if self.has_ticket { "ticket" } else { "refund" }
    }

    fn take(&mut self) -> &'static str {
        if std::mem::take(&mut self.has_ticket) { "thanks" } else { "empty" }
    }
}

ritedap::model! {
    lts bank {
        type Who = { ann, ben };
        #[observed] action deposit(who: Who, amount: 1..=50), withdraw(who: Who, amount: 1..=50);
        var balance: [0..=100; Who] = 0;
        state open;
        start -> open;
        #[output("done")] open -[deposit if balance[who] + amount <= 100 => balance[who] += amount]-> open;
        #[output("done")] open -[withdraw if amount <= balance[who] => balance[who] -= amount]-> open;
        #[output("full")] open -[deposit if balance[who] + amount > 100]-> open;
        #[output("short")] open -[withdraw if amount > balance[who]]-> open;
        #[output("busy")] open -[deposit | withdraw]-> open;
    }
}

#[derive(Default)]
struct Bank {
    balance: [i32; 2],
}

impl Bank {
    fn add(&mut self, who: bank::Who, amount: i32) -> &'static str {
        if !is_lucky() {
            return "busy";
        }
        match self.balance[who as usize] + amount {
            ..0 => "short",
            101.. => "full",
            sum => {
                self.balance[who as usize] = sum;
                "done"
            }
        }
    }
}

#[ritedap::tests(bank)]
impl Bank {
    fn deposit(&mut self, who: bank::Who, amount: i32) -> &'static str {
        self.add(who, amount)
    }

    fn withdraw(&mut self, who: bank::Who, amount: i32) -> &'static str {
        self.add(who, -amount)
    }

    fn invariant(&self, balance: [i32; 2]) {
        assert_eq!(self.balance, balance);
    }
}
