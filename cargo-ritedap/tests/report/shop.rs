//! A shop with a bug that `SHOP_BUG` plants. Its risks add up to 1250.

use std::io::Write;

ritedap::model! {
    /// Buying one basket.
    pub activity checkout {
        action fill_basket;
        #[risk(p = 0.2, damage = 5000)] #[cost(3s)] #[covers("PAY-1")]
        action charge_card;
        #[risk(10)] #[covers("PAY-2")]
        action show_error;
        #[risk(200)] #[cost(2s)] #[covers("STOCK-1")]
        action pack;
        #[risk(p = 0.05, damage = 800)] #[covers("SHIP-1")]
        action ship;
        decision payment, retry;
        var attempts: 0..=3 = 0;

        start -> fill_basket -> charge_card -> payment;
        payment -[approved]-> pack -> ship -> end;
        payment -[declined => attempts += 1]-> show_error -> retry;
        retry -[again if attempts < 3]-> charge_card;
        retry -[give_up]-> end;
    }
}

struct Shopper {
    bug: String,
    is_packed: bool,
}

#[ritedap::tests(checkout, walk = off)]
impl Shopper {
    fn start(step: &ritedap::Step) -> Self {
        if let Ok(log) = std::env::var("SHOP_LOG") {
            let mut log = std::fs::File::options().create(true).append(true).open(log).unwrap();
            log.write_all(format!("{}\n", step.scenario).as_bytes()).unwrap();
        }
        let bug = std::env::var("SHOP_BUG").unwrap_or_default();
        assert_ne!(bug, "start", "the shop is shut");
        Self { bug, is_packed: false }
    }

    fn fill_basket(&mut self) {}
    fn charge_card(&mut self) {}
    fn show_error(&mut self) {}

    fn pack(&mut self) {
        match self.bug.as_str() {
            "panic" => panic!("the box is <empty>"),
            "flaky" => assert_ne!(std::env::var("NEXTEST_ATTEMPT").unwrap(), "1"),
            "abort" => std::process::abort(),
            "hang" => std::thread::sleep(std::time::Duration::MAX),
            _ => {}
        }
        self.is_packed = true;
    }

    fn ship(&mut self) {}

    fn invariant(&self) {
        assert!(!(self.bug == "invariant" && self.is_packed), "the stock is negative");
    }
}
