//! Choosing models and options, `eval`, and a bad day.

use std::process::Stdio;

use serde_json::json;

use crate::scratch::{Ran, Scratch};

const LAMP: &str = include_str!("cases/lamp.rs");

fn lamp() -> Scratch {
    Scratch::new(&[("lamp.rs", LAMP), ("loan.rs", include_str!("cases/loan.rs"))])
}

#[test]
fn options_come_from_the_attribute_and_flags_override_them() {
    let user = lamp();
    user.ritedap("plan lamp.rs").expect(2, &["`--name bench_run`, `--name field_run`"]);
    user.ritedap("plan lamp.rs --name field")
        .expect(2, &["no `#[ritedap::tests]` of `lamp` is named `field`"]);
    let plan = user.ritedap("plan lamp.rs loan.rs --name field_run --json").json();
    assert_eq!(
        (&plan["options"]["budget"], &plan["options_from"]),
        (&json!("1"), &json!("the attribute at lamp.rs:19"))
    );
    let plan = user.ritedap("plan lamp.rs --name field_run --budget all --json").json();
    assert_eq!(
        (&plan["options"]["order"], plan["scenarios"].as_array().unwrap().len()),
        (&json!("total_risk"), 2)
    );
    user.ritedap("plan lamp.rs --name field_run --require actions").expect(1, &["leaves out: action blink"]);
    user.ritedap("plan loan.rs --order riskiest").expect(2, &["in `--order`: unknown order `riskiest`"]);
    user.ritedap("plan loan.rs --avoid pay_out,refuse").expect(2, &["no scenario is left"]);

    user.edit("lamp.rs", "budget = 1", "budget = some");
    user.ritedap("plan lamp.rs --name field_run").expect(2, &["lamp.rs:19:", "budget = some"]);
}

#[test]
fn several_models_need_a_choice() {
    let user = lamp();
    user.ritedap("plan lamp.rs loan.rs")
        .expect(2, &["--model NAME", "`lamp` (lamp.rs:2), `loan` (loan.rs:2)"]);
    user.ritedap("plan lamp.rs loan.rs --model lone").expect(2, &["no model goes by `lone`"]);
    user.ritedap("plan src/lib.rs").expect(2, &["no `model!`"]);
    assert_eq!(
        user.ritedap("plan lamp.rs loan.rs --model loan --json").json()["options_from"],
        "the defaults"
    );
}

#[test]
fn nothing_that_was_asked_for_is_passed_over() {
    let user = lamp();
    user.write("a.dot", "digraph { a -> b }");
    user.ritedap("plan loan.rs a.dot").expect(2, &["both a `model!` and a diagram"]);
    user.ritedap("import a.dot --bound 3").expect(2, &["`--bound` applies only"]);
    user.ritedap("export loan.rs --to dot --avoid refuse").expect(2, &["`--avoid` does not apply"]);
    user.ritedap("eval loan.rs --faults refuse --budget 1").expect(2, &["`--budget` does not apply"]);
    user.ritedap("report loan.rs -o lamp.rs").expect(2, &["names Rust source"]);
    user.ritedap("report loan.rs -o - --order total-risk").expect(0, &["<!DOCTYPE html>", "total_risk"]);
    for (arguments, status, message) in [
        ("lon, budget = 1", 1, "did you mean `loan`?"),
        ("budget = 1", 2, "name the model first"),
        ("mortgage", 0, "note: the tests of `mortgage` (steps.rs:1) are for a model in another file"),
    ] {
        user.write("steps.rs", &format!("#[ritedap::tests({arguments})] impl Steps {{}}"));
        user.ritedap("plan loan.rs steps.rs").expect(status, &[message]);
    }
}

#[test]
fn explain_says_what_was_dropped_and_why() {
    let plan = lamp().ritedap("plan loan.rs --select similarity(2) --explain --json").json();
    let kept = plan["scenarios"]
        .as_array()
        .unwrap()
        .iter()
        .find(|scenario| scenario["steps"][1] == "refuse")
        .unwrap();
    assert_eq!((&plan["dropped"][0]["like"], &plan["dropped"][0]["similarity"]), (&kept["id"], &json!(1.0)));
}

#[test]
fn eval_scores_every_order() {
    let user = lamp();
    let table = user.ritedap("eval lamp.rs --name field_run --faults blink --json").json();
    assert_eq!(table["total_risk"], json!({"apdp": 0.25, "scenarios": 2.0, "cost": 4.0}));
    assert_eq!(
        (&table["random"]["apdp"], &table["optimal"]["apdp"], table.as_object().unwrap().len()),
        (&json!(0.5), &json!(0.75), 7)
    );
    user.ritedap("eval lamp.rs --name field_run --faults glow,blink").expect(0, &["optimal", "0.6389"]);
    user.ritedap("eval lamp.rs --name field_run --faults press").expect(2, &["`press` has no damage"]);
    user.ritedap("eval lamp.rs --name field_run --faults glwo").expect(2, &["did you mean `glow`?"]);
}

#[test]
fn a_file_as_people_save_it_gives_the_same_plan() {
    let (user, call) = (lamp(), "plan lamp.rs --name bench_run --json");
    let clean = user.ritedap(call).stdout();
    let windows = format!("\u{feff}{}", LAMP.replace('\n', "\r\n"));
    for bytes in [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        std::fs::write(user.path("lamp.rs"), bytes).unwrap();
        assert_eq!(user.ritedap(call).stdout(), clean);
    }
}

#[test]
fn a_bad_file_is_a_clear_error() {
    let user = lamp();
    user.ritedap("plan missing.rs").expect(2, &["cannot read missing.rs"]);
    user.ritedap("plan src").expect(2, &["cannot read src"]);
    std::fs::write(user.path("latin.rs"), b"//\n// caf\xe9\n").unwrap();
    user.ritedap("plan latin.rs").expect(1, &["latin.rs is not UTF-8", "latin.rs:2:7"]);
    user.write("cut.rs", &LAMP[..100]);
    user.ritedap("plan cut.rs").expect(1, &["this is not Rust", "cut.rs:"]);
    user.edit(
        "loan.rs",
        "if has_income",
        &format!("if {}has_income{}", "(".repeat(100_000), ")".repeat(100_000)),
    );
    user.ritedap("plan loan.rs").expect(1, &["nested deeper than the limit of 128", "loan.rs:7:"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let user = lamp();
    for call in ["plan loan.rs", "plan loan.rs --json", "skeleton loan.rs", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Ran::from(user.ritedap_command(call).stdout(writer).output().unwrap()).expect(0, &[]).err,
            ""
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_clear_error() {
    let (user, full) = (lamp(), std::fs::File::create("/dev/full").unwrap());
    Ran::from(user.ritedap_command("plan loan.rs").stdout(Stdio::from(full)).output().unwrap())
        .expect(2, &["No space left on device"]);
}
