//! Which records count: those of this test binary, module, plan and source code, wherever they were written.

use std::fs;

use crate::runs::{NOTHING_LEFT, Runs, TILL, assert_lacks};

const STALE: [&str; 2] = ["never ran: 100% of the risk", "Results from other source code are not counted"];

#[test]
fn modules_of_one_name_and_other_binaries_have_their_own_results() {
    let login = TILL.replace("till {", "login {").replace("(till,", "(login,");
    let runs = Runs::new(&[("tests/till.rs", TILL), ("tests/pg.rs", TILL), ("tests/login.rs", &login)]);
    runs.cargo("test");
    runs.report("--results", &[&format!("# In 3 models,{NOTHING_LEFT}")]);
    runs.report("tests/till.rs --results", &["2 of 2 scenarios passed: 0%"]);
    runs.cargo("test --test pg");
    runs.report("tests/till.rs --results", &["2 of 2 scenarios never ran: 100%"]);
    runs.report("--results tests/pg.rs", &["2 of 2 scenarios passed: 0%"]);
    runs.cargo("SHOP_BUG=pay test --test pg");
    runs.report(
        "tests/till.rs --results",
        &["never ran: 100%", "Outside the plan, 1 test failed: pg::smoke::"],
    );
}

#[test]
fn results_count_until_the_sources_change_and_again_once_they_change_back() {
    let runs = Runs::new(&[
        (
            "tests/lamp.rs",
            "ritedap::model! { lts lamp {\n/// One\n/// line.\n#[risk(5)] action press; state off, on;
                start -> off; #[output(\"lit\")] off -[press]-> on; } }
            #[derive(Default)] struct Lamp;
            #[ritedap::tests(lamp, walk = off)]
            impl Lamp { fn press(&self) -> &'static str { \"lit\" } }",
        ),
        ("src/lib.rs", "// old\n"),
        ("bulb/Cargo.toml", "[package]\nname = 'bulb'\nedition = '2024'"),
        ("bulb/src/lib.rs", "// old\n"),
    ]);
    let scratch = &runs.scratch;
    scratch
        .manifest("2024", "[dependencies]\nbulb.path = 'bulb'\n[dev-dependencies]\nritedap.path = RITEDAP");
    runs.cargo("test");
    for (file, old, new) in [
        ("tests/lamp.rs", "output(\"lit\")", "output(\"dim\")"),
        ("src/lib.rs", "old", "new"),
        ("bulb/src/lib.rs", "old", "new"),
    ] {
        scratch.edit(file, old, new);
        runs.report("--results", &STALE);
        scratch.edit(file, new, old);
        runs.report("--results", &[NOTHING_LEFT]);
    }

    // A checkout on Windows, of results from elsewhere and of its own.
    for file in ["tests/lamp.rs", "src/lib.rs", "Cargo.toml"] {
        scratch.edit(file, "\n", "\r\n");
    }
    runs.report("--results", &[NOTHING_LEFT]);
    runs.cargo("test");
    runs.report("--results", &[NOTHING_LEFT]);
}

#[test]
fn results_of_another_plan_do_not_count() {
    let runs = Runs::new(&[("tests/till.rs", TILL)]);
    runs.cargo("SHOP_BUG=leave test");
    let stale = "Results from another version of the plan, with 1 failure, are not counted";
    runs.report("tests/till.rs --budget 1 --results", &["never ran: 100%", stale]);
}

#[test]
fn an_edit_during_a_run_is_not_taken_for_tested() {
    let runs = Runs::new(&[("tests/a.rs", TILL), ("tests/b.rs", TILL)]);
    runs.cargo("SHOP_BUG=edit test");
    runs.report("tests/b.rs --results", &STALE);
}

#[test]
fn unit_tests_programs_members_and_a_model_of_another_crate_are_found() {
    let (model, tests) = TILL.split_once("#[derive(Default)]").unwrap();
    let imports = "use std::process::Command; use std::time::Duration;";
    let tests = format!("{imports} #[derive(Default)] {}", tests.replace("(till,", "(models::till,"));
    let ritedap = format!("ritedap.path = {:?}", crate::desk::scratch::workspace());
    let package =
        |name: &str| format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{ritedap}\n");
    let runs = Runs::new(&[
        ("src/lib.rs", "#[cfg(test)] mod checks;"),
        ("src/checks.rs", TILL),
        ("src/main.rs", "#[cfg(test)] mod checks; fn main() {}"),
        ("models/Cargo.toml", &package("models")),
        ("models/src/lib.rs", model),
        ("member/Cargo.toml", &(package("member") + "models.path = '../models'")),
        ("member/src/lib.rs", ""),
        ("member/tests/remote.rs", &tests),
    ]);
    runs.scratch.edit("Cargo.toml", "[workspace]", "[workspace]\nmembers = ['member', 'models']");
    runs.cargo("test --workspace --tests");
    runs.report("--results --max-risk 0%", &[&format!("# In 2 models,{NOTHING_LEFT}")]);
    runs.cargo("SHOP_BUG=pay test --workspace --test remote");
    runs.report("--results", &["# 1 of 2 models failed"]);
    runs.report("models/src/lib.rs member/tests/remote.rs --results", &["1 of 2 scenarios failed"]);
    runs.report("src/checks.rs --results", &["2 of 2 scenarios never ran"]);
}

#[test]
fn a_target_folder_that_only_a_flag_names_is_given_to_results() {
    let runs = Runs::new(&[("tests/till.rs", TILL)]);
    let target = "../../report-target";
    runs.scratch.cargo(&format!("test --target-dir {target}")).expect(0, &[]);
    let report = |flags: &str| {
        let mut command = runs.scratch.ritedap_command(&format!("report -o risk.md {flags}"));
        crate::desk::scratch::Ran::from(command.env_remove("CARGO_TARGET_DIR").output().unwrap())
    };
    report("--results").expect(0, &["No results were found"]);
    report(&format!("--results {target}")).expect(0, &[NOTHING_LEFT]);
}

#[test]
fn a_record_that_cannot_be_written_fails_no_test() {
    let runs = Runs::new(&[("tests/till.rs", TILL)]);
    let built = runs.cargo("test --test till --no-run").err;
    // A file in its place stops even a user who may write everywhere.
    fs::write(runs.results(), "").unwrap();
    runs.cargo("test").expect(0, &["2 passed"]);
    runs.report("--results", &["No results were found"]);

    // A binary that was copied to where there is no target folder, and no source.
    let binary = built.rsplit_once('(').unwrap().1.trim_end().trim_end_matches(')');
    let elsewhere = tempfile::tempdir().unwrap();
    let copy = elsewhere.path().join("till");
    fs::hard_link(runs.scratch.path(binary), &copy)
        .or_else(|_| fs::copy(runs.scratch.path(binary), &copy).map(drop))
        .unwrap();
    fs::remove_file(runs.scratch.path("Cargo.toml")).unwrap();
    assert!(std::process::Command::new(copy).output().unwrap().status.success());
}

#[test]
fn records_that_cannot_be_read_get_one_note_if_they_would_have_counted() {
    let runs = Runs::new(&[("tests/till.rs", TILL)]);
    runs.cargo("test");
    runs.cargo("test");
    let records = runs.records();
    fs::write(&records[0], "").unwrap();
    runs.report("--results", &["1 of 2 scenarios never ran", "leaves out 1 record, ", "killed at once"]);
    runs.run_report("--results --max-risk 100%").expect(1, &["their risk is not known"]);

    // The run before does not take their place.
    fs::write(&records[1], "{\"Began\": 2}\n").unwrap();
    let report = runs.report("--results", &["2 of 2 scenarios never ran", "leaves out 2 records, such as "]);
    assert_eq!(report.matches("**Note:**").count(), 1, "{report}");

    runs.cargo("test");
    assert_lacks(&runs.report("--results --max-risk 0%", &[NOTHING_LEFT]), &["Note:"]);
}

#[test]
fn a_cargo_test_within_a_test_of_nextest_is_a_run_of_its_own() {
    let runs = Runs::new(&[("tests/till.rs", TILL)]);
    let inherited = "NEXTEST=1 NEXTEST_RUN_ID=outer NEXTEST_TEST_NAME=outer";
    runs.cargo(&format!("{inherited} SHOP_BUG=pay test"));
    assert_lacks(&runs.cargo(&format!("{inherited} test")).err, &["ritedap-record {"]);
    runs.report("--results", &[NOTHING_LEFT]);
}
