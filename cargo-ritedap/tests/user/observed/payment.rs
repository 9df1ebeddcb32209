// A gateway that approves, declines or flags a charge. `GATEWAY` says how it behaves.
use std::sync::Mutex;

use payment::Gateway;

ritedap::model! {
    activity payment {
        action charge, ship, explain, call_police;
        #[observed] decision gateway;
        var declines: 0..=2 = 0;
        start -> charge -> gateway;
        gateway -[approved]-> ship -> end;
        gateway -[declined if declines < 2 => declines += 1]-> charge;
        gateway -[flagged]-> explain -> call_police -> end;
    }
}

static RNG: Mutex<fastrand::Rng> = Mutex::new(fastrand::Rng::with_seed(7));

fn is(behaviour: &str) -> bool {
    std::env::var("GATEWAY").as_deref() == Ok(behaviour)
}

#[derive(Default)]
struct Shop {
    declines: u8,
}

#[ritedap::tests(payment, name = usual)]
#[ritedap::tests(payment, name = avoiding, avoid = [gateway.flagged, call_police])]
impl Shop {
    async fn charge(&self) {}

    async fn gateway(&mut self) -> Result<Gateway, String> {
        let answer = match RNG.lock().unwrap().u8(..3) {
            _ if is("always_flags") => Gateway::Flagged,
            _ if is("always_declines") => Gateway::Declined,
            0 => Gateway::Flagged,
            1 if self.declines < 2 => Gateway::Declined,
            _ => Gateway::Approved,
        };
        self.declines += u8::from(answer == Gateway::Declined);
        Ok(answer)
    }

    fn ship(&self) {
        assert!(!is("ships_twice") || self.declines == 0, "shipped once for each charge");
    }

    fn explain(&self) {
        println!("explained");
    }

    fn call_police(&self) {
        println!("called the police");
    }
}
