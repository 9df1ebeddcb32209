//! A gateway that never declines, a label that `PAY_BUG` breaks, and a step that takes far longer than it declares.

ritedap::model! {
    activity pay {
        #[risk(50)]
        action charge, wrap, weigh, label, apologise;
        #[observed] decision gateway;
        decision post;

        start -> charge -> gateway;
        gateway -[approved]-> wrap -> weigh -> post;
        gateway -[declined]-> apologise -> end;
        post -[abroad]-> label -> end;
        post -[home]-> end;
    }
}

struct Till;

#[ritedap::tests(pay)]
impl Till {
    fn start() -> Self {
        Self
    }

    fn charge(&mut self) {}
    fn wrap(&mut self) {}
    fn apologise(&mut self) {}

    fn gateway(&mut self) -> pay::Gateway {
        pay::Gateway::Approved
    }

    fn weigh(&mut self) {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }

    fn label(&mut self) {
        if std::env::var("PAY_BUG").is_ok() {
            panic!("</script><img src=x>\n{}\nthe end", "a long line ".repeat(300));
        }
    }
}
