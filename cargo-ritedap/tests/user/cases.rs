//! Kinds of fault that users of other model-based testing tools have met, each as a small model.

use serde_json::{Value, json};

use crate::scratch::{Scratch, assert_has};

const CASE: &str = "tests/case.rs";

fn case(text: &str) -> Scratch {
    Scratch::new(&[(CASE, text)])
}

fn plan(case: &Scratch, flags: &str) -> Value {
    case.ritedap(&format!("plan {CASE} --json {flags}")).json()
}

fn scenarios(plan: &Value) -> &[Value] {
    plan["scenarios"].as_array().unwrap()
}

/// The size of the space, and each scenario's steps and cost.
fn outline(plan: &Value) -> String {
    let scenarios =
        scenarios(plan).iter().map(|scenario| format!("{} {}", scenario["steps"], scenario["cost"]));
    format!("{}: {}", plan["space"], Vec::from_iter(scenarios).join(" ")).replace('"', "")
}

fn covers_all(plan: &Value) -> bool {
    plan["uncovered"]["actions"] == json!([]) && plan["uncovered"]["transitions"] == json!([])
}

/// The command line and the macro both refuse the model, each with one error.
#[track_caller]
fn assert_refused(case: &Scratch, parts: &[&str]) {
    let ran = case.ritedap(&format!("plan {CASE} --json")).expect(1, parts);
    assert!(ran.out.is_empty() && ran.err.matches("error: ").count() == 1, "{}", ran.err);
    case.cargo("test --test case").expect(101, parts).expect(101, &["due to 1 previous error"]);
}

#[test]
fn a_one_way_branch_does_not_trap_the_walk() {
    let case = case(include_str!("cases/parcel.rs"));
    let plan = plan(&case, "");
    assert_eq!(outline(&plan), "2: [send_by_sea,track_vessel] 2 [send_by_air,track_flight] 2");
    assert!(covers_all(&plan) && plan["scenarios"][0]["risk"] == 9 && plan["scenarios"][1]["risk"] == 0);
    case.edit(CASE, "start -> desk;", "start -> desk; in_air -> end;");
    assert_refused(&case, &["`at_sea` has no way on to `end`"]);
}

#[test]
fn a_state_upstream_of_the_start_is_an_error() {
    let case = case(include_str!("cases/ticket.rs"));
    assert_refused(&case, &["`draft` is unreachable"]);
    case.edit(CASE, "start -> queued", "start -> draft");
    assert_eq!(outline(&plan(&case, "")), "1: [submit,resolve] 2");
    assert!(covers_all(&plan(&case, "")));
}

#[test]
fn transitions_with_one_action_and_target_stay_apart() {
    let case = case(include_str!("cases/intercom.rs"));
    let tour = plan(&case, "--derive transitions");
    assert_eq!(outline(&tour), "1: [lift,connect,hang_up,lift,hang_up] 5");
    let hang_up = |from| json!({"from": from, "label": "hang_up", "to": "idle"});
    assert_eq!(tour["scenarios"][0]["path"][2], hang_up("talking"));
    assert_eq!(tour["scenarios"][0]["path"][4], hang_up("ringing"));

    let plan = plan(&case, "--derive until_revisit --order total_coverage --budget 1");
    assert_eq!(outline(&plan), "2: [lift,connect,hang_up] 3");
    assert_eq!(
        (&plan["uncovered"]["actions"], &plan["uncovered"]["transitions"]),
        (&json!([]), &json!([hang_up("ringing")]))
    );
}

#[test]
fn an_err_fails_the_test_from_every_method() {
    let text = include_str!("cases/backup.rs");
    let case = case(text);
    let failing =
        scenarios(&plan(&case, "")).iter().find(|scenario| scenario["steps"][1] == "discard").unwrap()["id"]
            .clone();
    let rerun = format!("cargo test {}", failing.as_str().unwrap());
    let parts = [
        "1 passed; 1 failed",
        "passed    1. dump",
        "FAILED    2. discard",
        "volume is read-only",
        "tests/case.rs:20:",
        &rerun,
    ];
    assert!(!case.cargo("test --test case").expect(101, &parts).out.contains("RAN-42"));

    let sound = text.replace(r#"Err("volume is read-only".into())"#, "Ok(())");
    let methods = [
        "invariant(&self) -> Done",
        "checksum(&mut self) -> Done",
        "end(&mut self) -> Done",
        "teardown(self) -> Done",
        "start() -> Result<Self, String>",
    ];
    let broken = methods.map(|method| {
        sound.replace("impl Job {", &format!(r#"impl Job {{ fn {method} {{ Err("nope".into()) }}"#))
    });
    let modules = [&sound]
        .into_iter()
        .chain(&broken)
        .enumerate()
        .map(|(index, text)| format!("mod m{index} {{ {text} }}\n"));
    case.write(CASE, &String::from_iter(modules));
    case.cargo("test --test case m0::").expect(0, &["2 passed"]);
    for index in 1..=methods.len() {
        case.cargo(&format!("test --test case m{index}::")).expect(101, &["0 passed; 2 failed", "nope"]);
    }
}

#[test]
fn each_attribute_has_a_snapshot_of_its_own() {
    let case = Scratch::new(&[("tests/lamp.rs", include_str!("cases/lamp.rs"))]);
    case.cargo("INSTA_UPDATE=always test --test lamp").expect(0, &[]);
    let files = case.files("tests/snapshots");
    assert_eq!(files, ["lamp__bench_run__plan.snap", "lamp__field_run__plan.snap"]);
    assert_has(&case.read(&format!("tests/snapshots/{}", files[0])), &["actions: all", "- glow", "- blink"]);
    assert_has(
        &case.read(&format!("tests/snapshots/{}", files[1])),
        &["budget = 1", "- glow", "uncovered\n  action blink"],
    );
    for flags in [""; 20].into_iter().chain(["-- --test-threads=1"]) {
        case.cargo(&format!("RITEDAP_WALK=20 INSTA_UPDATE=no test --test lamp {flags}"))
            .expect(0, &["6 passed; 0 failed; 1 ignored", "not covered: action blink"]);
    }
    case.cargo("INSTA_UPDATE=no test --test lamp field_run").expect(0, &["2 passed"]);
}

#[test]
fn an_end_method_that_no_scenario_reaches_shows_on_every_run() {
    let text = "
        ritedap::model! { lts m { action go; state a, b; start -> a -[go]-> b -[go]-> a; b -> end; } }
        #[derive(Default)]
        struct Steps;
        #[ritedap::tests(m, name = tours)]
        #[ritedap::tests(m, name = paths, derive = until_revisit)]
        impl Steps { fn go(&self) {} fn end(&self) {} }";
    let parts = ["paths::uncovered ... ignored, not covered: method end", "4 passed; 0 failed; 1 ignored"];
    case(text).cargo("test --test case").expect(0, &parts);
}

#[test]
fn an_impossible_transition_is_an_error_and_no_endless_walk() {
    let case = case(include_str!("cases/kiosk.rs"));
    assert_refused(&case, &["tests/case.rs:8:", "`home -[open_panel]-> servicing` can never be taken"]);
    case.edit(CASE, "bool = false", "bool");
    let plan = plan(&case, "");
    let opening = Vec::from_iter(
        scenarios(&plan).iter().filter(|scenario| scenario["steps"].to_string().contains("open_panel")),
    );
    assert!(covers_all(&plan) && opening.len() == 1 && opening[0]["inputs"] == json!({"key_turned": true}));
    assert_eq!(opening[0]["steps"].as_array().unwrap().last().unwrap(), "open_panel");
}

#[test]
fn a_target_of_the_wrong_kind_is_refused() {
    let case = case(include_str!("cases/loan.rs"));
    for target in ["has_income", "review.pay_out"] {
        assert_eq!(case.ritedap(&format!("plan {CASE} --through {target}")).expect(2, &[target]).out, "");
    }
    assert_eq!(plan(&case, "--order total_risk")["space"], "3");
    let plan = plan(&case, "--order total_risk --through review.denied");
    assert_eq!(outline(&plan), "2: [apply,refuse] 2 [apply,refuse] 2");
    assert!(["id", "inputs"].iter().all(|key| plan["scenarios"][0][key] != plan["scenarios"][1][key]));
    assert_eq!(plan["uncovered"]["actions"], json!(["pay_out"]));
}

#[test]
fn a_counter_with_no_bound_is_an_error_with_its_path() {
    let text = include_str!("cases/tray.rs");
    let case = case(text);
    assert_refused(
        &case,
        &[
            "tests/case.rs:8:",
            "`sheets` leaves its range",
            "path: add_sheet, add_sheet, add_sheet, add_sheet\n",
        ],
    );
    let bounded = |most: &str| {
        case.write(CASE, &text.replace("add_sheet =>", "add_sheet if sheets < 3 =>").replace('3', most))
    };
    bounded("3");
    assert_eq!(outline(&plan(&case, "")), "1: [add_sheet,add_sheet,add_sheet,staple] 4");
    bounded("60");
    assert_eq!(outline(&plan(&case, "")), format!("1: [{}staple] 61", "add_sheet,".repeat(60)));
    assert!(covers_all(&plan(&case, "")));
    bounded("2000000000");
    assert_refused(&case, &["too large to explore whole, and no scenario was found that ends", "`sheets`"]);
}

#[test]
fn a_step_sees_the_values_that_its_guard_saw() {
    let case = case(include_str!("cases/coupon.rs"));
    for flags in ["", "--derive transition_pairs"] {
        assert_eq!(outline(&plan(&case, flags)), "1: [redeem,pay] 2");
    }
    case.cargo("test --test case").expect(0, &["2 passed; 0 failed; 0 ignored"]);
}

#[test]
fn a_dead_end_ends_the_scenario() {
    let text = include_str!("cases/voucher.rs");
    for case in [text, &text.replace("lapsed -> end;", "")].map(case) {
        assert_eq!(outline(&plan(&case, "--derive transitions")), "1: [issue,spend,spend,expire] 4");
        assert!(covers_all(&plan(&case, "")));
        let pairs = outline(&plan(&case, "--derive transition_pairs"));
        assert!(pairs.starts_with("2: "), "{pairs}");
        assert!(
            pairs.contains("[issue,spend,spend,expire] 4") && pairs.contains("[issue,expire] 2"),
            "{pairs}"
        );
    }
}

#[test]
fn async_teardown_runs_after_a_panic() {
    let case = case(include_str!("cases/lease.rs"));
    assert_eq!(outline(&plan(&case, "")), "2: [acquire,renew] 2 [acquire,lose,renew] 3");
    case.manifest(
        "2024",
        "[dev-dependencies]\nritedap.path = RITEDAP\ntokio = { version = '1', features = ['macros', 'rt'] }",
    );
    let parts =
        ["1 passed; 1 failed", "failed at step 2 of 3: lose", "panicked at tests/case.rs:19:", "socket gone"];
    let ran = case.cargo("test --test case -- --test-threads=1 --nocapture").expect(101, &parts);
    let markers = Vec::from_iter(ran.out.split_whitespace().filter(|word| word.starts_with('@'))).join(" ");
    assert_eq!(markers, "@start @acquire @renew @end @teardown @drop @start @acquire @teardown @drop");
}
