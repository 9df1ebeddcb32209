//! Systems that break on the third unlucky answer in a row. The step after it shows that.

#[derive(Default)]
struct Streak(u32);

impl Streak {
    fn step(&self) {
        assert!(self.0 < 3, "the seeded fault");
    }

    fn is_lucky(&mut self) -> bool {
        let is_lucky = crate::is_lucky();
        self.0 = if is_lucky { 0 } else { self.0 + 1 };
        is_lucky
    }
}

ritedap::model! {
    activity counted {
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
struct Counted(Streak);

#[ritedap::tests(counted)]
impl Counted {
    fn charge(&self) {
        self.0.step();
    }

    fn gateway(&mut self) -> counted::Gateway {
        if self.0.is_lucky() { counted::Gateway::Approved } else { counted::Gateway::Declined }
    }

    fn ship(&self) {
        self.0.step();
    }

    fn cancel(&self) {
        self.0.step();
    }
}

ritedap::model! {
    activity looping {
        action charge, ship;
        #[observed] decision gateway;
        start -> charge -> gateway;
        gateway -[approved]-> ship -> end;
        gateway -[declined]-> charge;
    }
}

#[derive(Default)]
struct Looping(Streak);

#[ritedap::tests(looping)]
impl Looping {
    fn charge(&self) {
        self.0.step();
    }

    fn gateway(&mut self) -> looping::Gateway {
        if self.0.is_lucky() { looping::Gateway::Approved } else { looping::Gateway::Declined }
    }

    fn ship(&self) {
        self.0.step();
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
        #[output("thanks")] printed -[take]-> idle;
    }
}

#[derive(Default)]
struct Kiosk(Streak);

#[ritedap::tests(kiosk)]
impl Kiosk {
    fn insert(&mut self) -> &'static str {
        self.0.step();
        if self.0.is_lucky() { "ticket" } else { "refund" }
    }

    fn take(&self) -> &'static str {
        self.0.step();
        "thanks"
    }
}
