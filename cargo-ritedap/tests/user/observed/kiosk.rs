// A ticket machine prints or, at its own choice, refunds. `KIOSK` says how it behaves.
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

ritedap::model! {
    lts kiosk {
        state idle, printed;
        #[observed] action insert;
        action take;
        start -> idle;
        #[output("ticket")] idle -[insert]-> printed;
        #[output("refund")] idle -[insert]-> idle;
        #[output("thanks")] printed -[take]-> idle;
        scenario refunded: insert -> idle;
    }
}

static COINS: AtomicUsize = AtomicUsize::new(0);

struct Machine {
    said: &'static str,
}

#[ritedap::tests(kiosk, name = usual)]
#[ritedap::tests(kiosk, name = strict, require = [transitions])]
#[ritedap::tests(kiosk, name = counted, tries = 500)]
#[ritedap::tests(kiosk, name = timed, tries = 1s)]
impl Machine {
    fn start() -> Self {
        println!("switched on");
        Self { said: "" }
    }

    fn insert(&mut self) {
        let is_third = COINS.fetch_add(1, SeqCst) % 3 == 2;
        self.said = match std::env::var("KIOSK").as_deref() {
            Ok("never_refunds") => "ticket",
            Ok("jams") if self.said == "refund" => "jam",
            _ if is_third => "refund",
            _ => "ticket",
        };
    }

    fn take(&mut self) {
        self.said = "thanks";
    }

    fn output(&self) -> &'static str {
        self.said
    }
}
