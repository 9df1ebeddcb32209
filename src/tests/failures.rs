//! What runs, and what is said, when a method fails.

use super::{Fake, Subject};

const SHOP: &str = "activity shop {
    action charge, ship;
    decision payment;
    var tries: 0..=20 = 0;
    var vip: bool;
    start -> charge -> payment;
    payment -[declined if tries < 20 => tries += 1]-> charge;
    payment -[approved]-> ship -> end;
}";

const TWICE: &str = "(vip = true): charge, payment.declined, charge, payment.approved, ship";

/// Runs a scenario in which each of `failing` panics when it is called at that step. Returns the calls and the text.
fn run(pin: &str, failing: &[(&str, usize)]) -> (String, String) {
    let shop = Subject::new(SHOP).unwrap();
    let scenario = shop.scenario(shop.program.parse_trace(pin).unwrap());
    let mut calls = Vec::new();
    let mut step = 0;
    let mut system = Fake::new(|method, invocation| {
        step = invocation.map_or(step, |invocation| invocation.step().position);
        calls.push(match invocation {
            Some(invocation) if method == "teardown" => format!("teardown({})", invocation.variable(0)),
            _ => method.to_owned(),
        });
        assert!(!failing.contains(&(method, step)), "{method} broke");
    });
    let outcome = shop.run(&scenario, &mut system);
    let text = if outcome.failures.is_empty() { String::new() } else { scenario.failure_text(&outcome) };
    (calls.join(" "), text)
}

#[test]
fn a_scenario_that_passes_ends_and_tears_down() {
    let calls = "start invariant charge payment invariant charge invariant payment ship invariant end teardown(1) drop";
    assert_eq!(run(TWICE, &[]), (calls.to_owned(), String::new()));
}

#[test]
fn a_failing_step_skips_the_rest_but_not_teardown() {
    let (calls, text) = run(TWICE, &[("charge", 2)]);
    assert_eq!(calls, "start invariant charge payment invariant charge teardown(1) drop");
    let expected = "\
scenario abc123 of `shop` with vip = true failed at step 2 of 3: charge

  passed    1. charge
               payment.declined  => tries = 1
  FAILED    2. charge
  not run   3. ship

charge broke";
    assert_eq!(text, expected);
}

#[test]
fn teardown_sees_the_values_that_the_failing_call_saw() {
    let (calls, text) = run(TWICE, &[("payment", 1)]);
    assert_eq!(calls, "start invariant charge payment teardown(0) drop");
    assert!(text.contains("failed in `payment` after step 1 of 3: charge\n"), "{text}");
    assert!(text.contains("  FAILED       [payment]\n") && !text.contains("declined"), "{text}");
}

#[test]
fn a_failing_start_leaves_nothing_to_tear_down() {
    let (calls, text) = run(TWICE, &[("start", 0)]);
    assert_eq!(calls, "start");
    assert!(text.contains("failed in `start` before step 1"), "{text}");
}

#[test]
fn later_failures_never_hide_the_first() {
    let (_, text) = run(TWICE, &[("ship", 3), ("teardown", 3), ("drop", 3)]);
    let end = "ship broke\n`teardown` then failed too: teardown broke\n`drop` then failed too: drop broke";
    assert!(text.contains("failed at step 3 of 3: ship") && text.ends_with(end), "{text}");
}

#[test]
fn teardown_and_drop_can_fail_alone() {
    for method in ["teardown", "drop"] {
        let (_, text) = run(TWICE, &[(method, 3)]);
        assert!(text.contains(&format!("failed in `{method}` after step 3 of 3: ship")), "{text}");
        assert!(!text.contains("FAILED") && text.matches("passed").count() == 3, "{text}");
    }
}

#[test]
fn only_ten_steps_after_the_failure_are_listed() {
    let pin =
        format!("(vip = false): {}charge, payment.approved, ship", "charge, payment.declined, ".repeat(15));
    let (_, text) = run(&pin, &[("charge", 1)]);
    assert!(text.matches("not run").count() == 10 && text.contains("  and 6 more\n"), "{text}");
}
