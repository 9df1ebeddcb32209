//! A bug in the system, and a change of the model, as they reach the user.

use crate::scratch::{Scratch, assert_has, workspace};

const TESTS: &str = "tests/checkout.rs";
const SNAPSHOT: &str = "tests/snapshots/checkout__checkout_tests__plan.snap";

/// A copy of the checkout example.
fn checkout() -> Scratch {
    let shop = Scratch::new(&[]);
    for file in ["src/lib.rs", TESTS, SNAPSHOT] {
        shop.write(file, &std::fs::read_to_string(workspace().join("examples/checkout").join(file)).unwrap());
    }
    shop.edit(TESTS, "use shop::", &format!("use {}::", shop.package));
    shop
}

#[test]
fn a_planted_bug_fails_the_right_scenarios_at_the_right_step() {
    let shop = checkout();
    shop.edit("src/lib.rs", "self.stock += std::mem::take(&mut self.basket);", "");
    let plan = shop.ritedap(&format!("plan {TESTS} --json")).json();
    let line =
        1 + shop.read(TESTS).lines().position(|line| line.contains("self.shop.stock()), (self.due")).unwrap();
    let all = shop.cargo("test --test checkout").expect(101, &[]);
    let mut failures = 0;
    for scenario in plan["scenarios"].as_array().unwrap() {
        let (steps, [id, name]) = (
            scenario["steps"].as_array().unwrap(),
            ["id", "name"].map(|key| scenario[key].as_str().unwrap()),
        );
        let fails = steps.last().unwrap() == "refund";
        assert_has(
            &all.out,
            &[&format!("checkout_tests::{name} ... {}", if fails { "FAILED" } else { "ok" })],
        );
        if fails {
            failures += 1;
            let report =
                format!("scenario {id} of `checkout` failed at step {0} of {0}: refund", steps.len());
            let rerun = all
                .out
                .split_once(&report)
                .unwrap()
                .1
                .lines()
                .find_map(|line| line.strip_prefix("rerun it with: cargo "))
                .unwrap();
            shop.cargo(rerun).expect(
                101,
                &[
                    "0 passed; 1 failed",
                    &report,
                    &format!("panicked at {TESTS}:{line}:"),
                    "passed    1. fill_basket",
                ],
            );
        }
    }
    assert!(failures > 0);
}

#[test]
fn a_changed_risk_changes_only_the_order_in_the_snapshot() {
    let shop = checkout();
    shop.cargo("INSTA_UPDATE=always test --test checkout snapshot").expect(0, &[]);
    let plan = || shop.read(SNAPSHOT).split_once("activity").unwrap().1.to_owned();
    let before = plan();
    shop.edit(
        TESTS,
        "action fill_basket, show_error;",
        "action fill_basket; #[risk(90000)] action show_error;",
    );
    shop.cargo("INSTA_UPDATE=always test --test checkout").expect(0, &[]);
    let after = plan();
    assert_ne!(before, after);
    assert_eq!(before.split("\norder\n").next(), after.split("\norder\n").next());
}

const FRAGILE: &str = r#"
ritedap::model! {
    lts echo {
        action say;
        state quiet, loud;
        var polite: bool;
        start -> quiet;
        #[output("hello")] quiet -[say]-> loud;
        #[output("HELLO")] loud -[say if !polite]-> loud;
        scenario shouting: loud.say;
    }
}

#[derive(Default)]
struct Echo;
impl Drop for Echo { fn drop(&mut self) { assert!(std::env::var("BRITTLE").is_err(), "dropped badly"); } }

#[ritedap::tests(echo, derive = transitions, walk = off)]
impl Echo {
    fn say(&self, state: echo::State, _polite: bool) { insta::assert_debug_snapshot!(state); }
    fn output(&self) -> Result<&str, ()> { Ok("hello") }
    fn teardown(&self) { assert!(std::env::var("BRITTLE").is_err(), "torn badly"); }
}
"#;

#[test]
fn later_failures_never_hide_the_first_and_steps_name_their_snapshots() {
    let echo = Scratch::new(&[("tests/echo.rs", FRAGILE)]);
    echo.manifest("2024", "[dev-dependencies]\nritedap.path = RITEDAP\ninsta = '1'");
    let report = "with polite = false failed in `output` after step 2 of 2: say (loud -> loud)";
    let wrong = [report, "tests/echo.rs:21:", r#"the model says: "HELLO""#, "cargo test pin_shouting"];
    echo.cargo("INSTA_UPDATE=always test --test echo")
        .expect(101, &wrong)
        .expect(101, &["1 passed; 1 failed"]);
    let id =
        echo.ritedap("plan tests/echo.rs --json").json()["scenarios"][1]["id"].as_str().unwrap().to_owned();
    let mut names = [format!("{id}-1"), "pin_shouting-1".to_owned(), "pin_shouting-2".to_owned()]
        .map(|name| format!("echo__say@echo_tests-{name}.snap"));
    names.sort();
    assert_eq!(echo.files("tests/snapshots"), names);

    let later = [
        "`teardown` then failed too: torn badly",
        "`drop` then failed too: dropped badly",
        "failed in `teardown` after step 1 of 1",
    ];
    echo.cargo("INSTA_UPDATE=no BRITTLE=1 test --test echo")
        .expect(101, &wrong)
        .expect(101, &later)
        .expect(101, &["0 passed; 2 failed"]);
}

#[test]
fn an_outcome_that_the_model_does_not_allow_fails_at_the_method_that_reports_it() {
    let source =
        "ritedap::model! { activity pay { action charge; #[observed] decision gateway; var vip: bool;
    start -> charge -> gateway; gateway -[approved]-> end; gateway -[free if vip]-> end; } }
#[derive(Default)] struct Shop;
#[ritedap::tests(pay, walk = off)] impl Shop {
    fn charge(&mut self, _vip: bool) {}
    fn gateway(&mut self) -> pay::Gateway { pay::Gateway::Free }
}";
    let user = Scratch::new(&[("tests/pay.rs", source)]);
    user.cargo("test --test pay").expect(101, &["tests/pay.rs:6:8", r#"the model allows: "approved""#]);
}
