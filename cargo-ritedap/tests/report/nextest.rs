//! Real runs of nextest on a scratch crate with planted bugs, and the reports that they give.

use crate::desk::{Desk, SHOP, Scenario, assert_has};

const CONFIG: &str = r#"
store.dir = "store"

[profile.ci]
fail-fast = false
junit.path = "junit.xml"

[profile.impatient]
inherits = "ci"
slow-timeout = { period = "2s", terminate-after = 1 }

[profile.lenient]
inherits = "ci"
slow-timeout = { period = "2s", terminate-after = 1, on-timeout = "pass" }
junit.store-success-output = true

[profile.quiet]
inherits = "ci"
junit.store-failure-output = false

[profile.strict]
inherits = "ci"
flaky-result = "fail"
"#;

/// Runs the shop's tests, and leaves their results on the desk as `junit`.
fn nextest(desk: &Desk, bug: &str, profile: &str, flags: &str, junit: &str) {
    desk.write(".config/nextest.toml", CONFIG);
    let ran = desk
        .cargo(&format!("SHOP_BUG={bug} SHOP_LOG=log nextest run --test shop --profile {profile} {flags}"));
    let moved = std::fs::rename(desk.path(&format!("store/{profile}/junit.xml")), desk.path(junit));
    assert!(moved.is_ok(), "{}", ran.err);
}

fn report(bug: &str, profile: &str, flags: &str) -> (Desk, String) {
    let desk = Desk::new(SHOP);
    nextest(&desk, bug, profile, flags, "junit.xml");
    let markdown = desk.markdown("--junit junit.xml");
    (desk, markdown)
}

/// Each scenario that packs has a row that says `words` and then that step. Returns how many there are.
#[track_caller]
fn assert_stops_at_pack(desk: &Desk, report: &str, words: &str) -> usize {
    let row = |Scenario { name, steps, .. }: Scenario| {
        let position = steps.iter().position(|step| step == "pack")? + 1;
        Some(format!("| {name} | {words} step {position} of {}: pack |", steps.len()))
    };
    let rows = Vec::from_iter(desk.scenarios("").into_iter().filter_map(row));
    assert!(!rows.is_empty());
    rows.iter().for_each(|row| assert_has(report, &[row]));
    rows.len()
}

/// `pack` fails, so `ship`, which comes only after it, never runs.
const PACK_FAILS: [&str; 3] =
    ["| passed | 81% | 1010 of 1250 |", "| failing | 16% | 200 of 1250 |", "| untested | 3% | 40 of 1250 |"];

#[test]
#[ignore = "needs cargo-nextest"]
fn a_planted_bug_shows_its_step_and_the_risk_that_is_left() {
    let (desk, report) = report("panic", "ci", "");
    let (failed, planned) = (assert_stops_at_pack(&desk, &report, "failed at"), desk.scenarios("").len());
    let headline = format!("{failed} of {planned} scenarios failed: 19% of the risk is failing or untested");
    assert_has(&report, &PACK_FAILS);
    assert_has(
        &report,
        &[&headline, r"| the box is \<empty\> |", "| pack | 200 | failing |", "| ship | 40 | untested |"],
    );
    assert_has(
        &report,
        &["| PAY-1 | passed |", "| STOCK-1 | failing |", "| SHIP-1 | untested |", "Measured: "],
    );
    assert_has(
        &desk.html("--junit junit.xml"),
        &[&format!("<h1>{headline}</h1>"), "the box is &lt;empty&gt;"],
    );
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_broken_invariant_fails_the_step_before_it() {
    let (desk, report) = report("invariant", "ci", "");
    assert_stops_at_pack(&desk, &report, "failed in invariant after");
    assert_has(&report, &PACK_FAILS);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_failed_start_tests_nothing() {
    let (_, report) = report("start", "ci", "");
    assert_has(
        &report,
        &["scenarios failed: 100% of", "failed in start before step 1", "| untested | 100% |"],
    );
}

#[test]
#[ignore = "needs cargo-nextest"]
fn aborts_and_timeouts_show_the_step_that_had_begun() {
    for (bug, profile, cause) in [
        ("abort", "ci", "test abort"),
        ("hang", "impatient", "test timeout"),
        ("hang", "lenient", "without reaching"),
    ] {
        let (desk, report) = report(bug, profile, "--test-threads 8");
        assert_stops_at_pack(&desk, &report, "failed at");
        assert_has(&report, &PACK_FAILS);
        assert_has(&report, &[cause]);
    }
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_pass_on_a_retry_is_no_clean_pass() {
    for profile in ["ci", "strict"] {
        let (desk, report) = report("flaky", profile, "--retries 1");
        assert_stops_at_pack(&desk, &report, "flaky at");
        assert_has(&report, &["passed only on a retry: 16% of", "| failing | 16% | 200 of 1250 |"]);
    }
}

#[test]
#[ignore = "needs cargo-nextest"]
fn without_output_any_step_may_have_failed() {
    let (_, report) = report("panic", "quiet", "");
    assert_has(&report, &["failed at an unknown step", "| ship | 40 | failing |", "store-failure-output"]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn partitions_run_each_scenario_once_and_give_one_report() {
    for kind in ["slice", "count", "hash"] {
        let desk = Desk::new(SHOP);
        for part in 1..=3 {
            let flags = format!("--partition {kind}:{part}/3 --no-tests pass");
            nextest(&desk, "", "ci", &flags, &format!("{part}.xml"));
        }
        let mut ran = Vec::from_iter(desk.read("log").lines().map(str::to_owned));
        let mut planned = Vec::from_iter(desk.scenarios("").into_iter().map(|scenario| scenario.id));
        ran.sort();
        planned.sort();
        assert_eq!(ran, planned);

        let whole = format!("{0} of {0} scenarios passed: 0% of the risk", planned.len());
        assert_has(
            &desk.markdown("--junit 1.xml 2.xml --junit 3.xml"),
            &[&whole, "| passed | 100% | 1250 of 1250 |"],
        );
        if kind != "hash" {
            assert_has(&desk.markdown("--junit 1.xml 2.xml"), &["scenarios never ran: "]);
        }
    }
}
