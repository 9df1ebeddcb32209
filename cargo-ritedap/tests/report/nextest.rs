//! Real runs of nextest with planted bugs, and the reports from their records and their JUnit files.

use std::fs;

use crate::desk::assert_has;
use crate::runs::{NOTHING_LEFT, PACK_FAILS, Runs, TILL, assert_lacks};

/// The records and the JUnit file must each tell these parts alone. The run must have stored all its output.
#[track_caller]
fn assert_both_tell(runs: &Runs, parts: &[&str]) -> String {
    runs.report("--results", parts);
    runs.forget();
    runs.report("--junit junit.xml", parts)
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_junit_file_needs_stored_output_or_the_records_of_its_run() {
    let login = TILL.replace("till {", "login {").replace("(till,", "(login,");
    let runs = Runs::new(&[("tests/till.rs", TILL), ("tests/pg.rs", TILL), ("tests/login.rs", &login)]);
    runs.nextest("", "default", "");
    runs.cargo("SHOP_BUG=pay test");
    runs.report("--junit junit.xml", &[&format!("# In 3 models,{NOTHING_LEFT}")]);
    runs.forget();
    runs.run_report("--junit junit.xml").expect(1, &["has no fingerprint", "store-success-output"]);

    runs.nextest("", "stored", "--test pg");
    runs.forget();
    runs.report("tests/till.rs --junit junit.xml", &["2 of 2 scenarios never ran"]);
    runs.report("--junit junit.xml junit.xml tests/pg.rs", &[NOTHING_LEFT]);
    runs.scratch.write("src/lib.rs", "// changed");
    runs.report("tests/pg.rs --junit junit.xml", &["Results from other source code are not counted"]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_failure_shows_its_step_whether_or_not_its_output_is_stored() {
    let runs = Runs::of_shop();
    let ran = runs.nextest("panic", "stored", "");
    assert_lacks(&ran.err, &["{\"Step\""]);
    assert_has(&assert_both_tell(&runs, &PACK_FAILS), &[r"the box is \<empty\>", "as pins"]);
    runs.nextest("panic", "quiet", "");
    runs.report("--junit junit.xml", &PACK_FAILS);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_pass_on_a_retry_is_no_clean_pass() {
    let runs = Runs::of_shop();
    let flaky = ["passed only on a retry: 16% of", "| pack | 200 | failing |", "| flaky at step "];
    runs.nextest("flaky", "stored", "--retries 1");
    assert_both_tell(&runs, &flaky);
    runs.nextest("flaky", "strict", "--retries 1");
    runs.report("--junit junit.xml", &flaky);
    runs.nextest("panic", "stored", "--retries 1");
    assert_lacks(&assert_both_tell(&runs, &PACK_FAILS), &["flaky"]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn aborts_and_timeouts_show_the_step_that_had_begun() {
    let runs = Runs::of_shop();
    for (bug, profile, cause) in [
        ("abort", "stored", "SIGABRT"),
        ("hang", "impatient", "test timeout"),
        ("hang", "lenient", "never ended"),
    ] {
        runs.nextest(bug, profile, "--test-threads 8");
        assert_has(&assert_both_tell(&runs, &PACK_FAILS), &["failed in or after step 3: pack", cause]);
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs cargo-nextest"]
fn a_killed_test_is_failing_a_cancelled_one_is_untested_and_a_leak_blames_no_step() {
    let runs = Runs::new(&[("tests/till.rs", TILL)]);
    runs.nextest("kill", "stored", "");
    assert_both_tell(&runs, &["1 of 2 scenarios failed", "| ship | 10 | failing |", "SIGKILL"]);

    runs.nextest("cancel", "hasty", "--test-threads 2");
    assert_both_tell(&runs, &["1 failed, 1 cancelled", "| pay | 50 | untested |"]);

    runs.nextest("leak", "tight", "");
    assert_both_tell(
        &runs,
        &["1 of 2 scenarios failed", "after its last step", "leaked", "| failing | 0% |"],
    );
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_step_has_passed_if_one_run_of_its_scenario_has() {
    let runs = Runs::new(&[("tests/till.rs", TILL)]);
    runs.nextest("second", "stored", "--stress-count 3");
    assert_both_tell(
        &runs,
        &["1 of 2 scenarios failed", "| pay | 50 | failing |", "| passed | 17% | 10 of 60 |"],
    );
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_failure_of_another_test_is_known_from_the_junit_file() {
    let runs = Runs::new(&[("tests/till.rs", TILL), ("src/lib.rs", "#[test] fn plain() { panic!() }")]);
    runs.nextest("", "stored", "");
    assert_lacks(&assert_both_tell(&runs, &["Outside the plan, 1 test failed: plain"]), &[NOTHING_LEFT]);
    runs.run_report("--junit junit.xml --max-risk 100%").expect(1, &["a test failed"]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn partitions_give_one_report_from_their_folders_or_their_junit_files() {
    let runs = Runs::of_shop();
    for part in 1..=3 {
        runs.nextest("", "stored", &format!("--partition slice:{part}/3"));
        runs.gather(&format!("machines/{part}"));
        fs::rename(runs.scratch.path("junit.xml"), runs.scratch.path(&format!("{part}.xml"))).unwrap();
    }
    for all in [
        "--results machines",
        "--junit 1.xml 2.xml --junit 3.xml",
        "--results machines/1 --junit 2.xml 3.xml",
    ] {
        runs.report(all, &[NOTHING_LEFT, "| passed | 100% | 1250 of 1250 |"]);
    }
    for some in ["--results machines/1 machines/2 machines/1", "--junit 1.xml 2.xml"] {
        assert_lacks(&runs.report(some, &[" never ran"]), &[NOTHING_LEFT]);
    }
}
