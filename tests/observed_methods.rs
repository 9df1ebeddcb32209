//! The methods that report a choice of the system, in each form that they can have.

ritedap::model! {
    activity pay {
        action charge, ship;
        #[observed]
        decision gateway;
        start -> charge -> gateway;
        gateway -[approved]-> ship -> end;
        gateway -[declined]-> end;
    }
}

/// Approves and declines in turn, across scenarios.
fn answer() -> pay::Gateway {
    thread_local!(static APPROVES: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    if APPROVES.replace(!APPROVES.get()) { pay::Gateway::Approved } else { pay::Gateway::Declined }
}

#[derive(Default)]
struct Plain {
    is_paid: bool,
}

#[ritedap::tests(pay, require = [transitions], tries = 2, walk = 50)]
impl Plain {
    fn charge(&mut self) {}

    fn gateway(&mut self) -> pay::Gateway {
        let answer = answer();
        self.is_paid = answer == pay::Gateway::Approved;
        answer
    }

    fn ship(&mut self) {
        assert!(self.is_paid);
    }
}

#[derive(Default)]
struct Fallible;

#[ritedap::tests(pay, name = fallible, require = [transitions], tries = 30s, walk = off)]
impl Fallible {
    fn charge(&mut self) {}

    fn gateway(&mut self, step: &ritedap::Step) -> std::io::Result<pay::Gateway> {
        assert_eq!((step.source, step.target), ("gateway", ""));
        Ok(answer())
    }

    fn ship(&mut self) {}
}

#[derive(Default)]
struct Awaited;

#[ritedap::tests(pay, name = awaited, require = [transitions], walk = off)]
impl Awaited {
    fn charge(&mut self) {}

    async fn gateway(&mut self) -> pay::Gateway {
        std::future::ready(()).await;
        answer()
    }

    fn ship(&mut self) {}
}

ritedap::model! {
    lts kiosk {
        state idle, printed;
        #[observed]
        action insert;
        action take;
        start -> idle;
        #[output("ticket")] idle -[insert]-> printed;
        #[output("refund")] idle -[insert]-> idle;
        #[output("thanks")] printed -[take]-> idle;
    }
}

#[derive(Default)]
struct Kiosk {
    coins: u32,
    said: &'static str,
}

#[ritedap::tests(kiosk, walk = 200)]
impl Kiosk {
    fn insert(&mut self) {
        self.coins += 1;
        self.said = if self.coins.is_multiple_of(3) { "refund" } else { "ticket" };
    }

    fn take(&mut self) {
        self.said = "thanks";
    }

    fn output(&self) -> &'static str {
        self.said
    }
}

ritedap::model! {
    lts cache {
        state warm;
        #[observed]
        action get;
        start -> warm;
        #[output("hit")] warm -[get]-> warm;
        #[output("miss")] warm -[get]-> warm;
        scenario two_misses: get["miss"] -> warm, get["miss"];
    }
}

#[derive(Default)]
struct Cache {
    reads: u32,
}

#[ritedap::tests(cache, require = [transitions], walk = 200)]
impl Cache {
    fn get(&mut self) -> &'static str {
        self.reads += 1;
        if self.reads.is_multiple_of(3) { "hit" } else { "miss" }
    }
}
