// Two scenarios, and the bugs that `SHOP_BUG` plants in them. Its risks add up to 60.

use std::process::Command;
use std::time::Duration;

ritedap::model! {
    pub activity till {
        #[risk(50)] action pay;
        #[risk(10)] action ship;
        action leave;
        decision wish;
        start -> wish;
        wish -[buy]-> pay -> ship -> end;
        wish -[browse]-> leave -> end;
    }
}

#[derive(Default)]
struct Till;

fn has(bug: &str) -> bool {
    std::env::var("SHOP_BUG").is_ok_and(|planted| planted == bug)
}

#[ritedap::tests(till, name = smoke, walk = off)]
impl Till {
    fn pay(&mut self) {
        if has("cancel") {
            std::fs::write("paying", "").unwrap();
            std::thread::sleep(Duration::MAX);
        }
        if has("second") {
            assert_ne!(std::env::var("NEXTEST_STRESS_CURRENT").unwrap(), "1");
        }
        if has("edit") {
            std::fs::write("src/lib.rs", "// edited").unwrap();
        }
        assert!(!has("pay"), "no luck");
    }

    fn ship(&mut self) {
        if has("leak") {
            Command::new("sleep").arg("2").spawn().unwrap();
        }
        if has("kill") {
            Command::new("kill").args(["-KILL", &std::process::id().to_string()]).status().unwrap();
        }
    }

    fn leave(&mut self) {
        while has("cancel") && !std::fs::exists("paying").unwrap() {
            std::thread::sleep(Duration::from_millis(10));
        }
        assert!(!has("cancel") && !has("leave"), "the door is stuck");
    }
}
