//! What a report makes of a real `cargo test`: the headline, the risks, the requirements and the failures.

use crate::desk::assert_has;
use crate::runs::{NOTHING_LEFT, PACK_FAILS, Runs, TILL, assert_lacks};

#[test]
fn a_planted_bug_shows_its_step_and_the_risk_that_is_left() {
    let runs = Runs::of_shop();
    runs.report("--results", &["never ran: 100% of the risk", "No results were found"]);
    runs.cargo("test");
    runs.report("--results --max-risk 0%", &[NOTHING_LEFT, "| passed | 100% | 1250 of 1250 |", "Measured: "]);

    runs.cargo("SHOP_BUG=panic test");
    let report = runs.report("--results", &PACK_FAILS);
    assert_has(&report, &["| STOCK-1 | failing |", "| SHIP-1 | untested |", "| PAY-1 | passed |"]);
    assert_has(
        &report,
        &["failed at step 3 of 4: pack", "| tests/shop.rs:", r"the box is \<empty\> | cargo test "],
    );
    assert_has(&report, &["The shortest failures, as pins:", "fill_basket, charge_card, "]);
    runs.run_report("--results --max-risk 100%").expect(1, &["a test failed"]);

    runs.cargo("SHOP_BUG=invariant test");
    assert_has(&runs.report("--results", &PACK_FAILS), &[r"failed in \`invariant\` after step 3 of 4: pack"]);
    runs.cargo("SHOP_BUG=start test");
    runs.report(
        "--results",
        &["scenarios failed: 100% of", r"failed in \`start\` before step 1", "| untested | 100% |"],
    );
    assert_lacks(&runs.scratch.read("risk.md"), &["as pins"]);
    runs.cargo("SHOP_BUG=abort test -- --test-threads 1");
    runs.report("--results", &["| pack | 200 | failing |", ": pack | it began, and never ended |"]);
}

#[test]
fn only_the_last_run_counts_and_max_risk_holds_it_to_a_limit() {
    let runs = Runs::new(&[("tests/till.rs", TILL)]);
    runs.cargo("SHOP_BUG=leave test");
    runs.report(
        "--results",
        &["# till: 1 of 2 scenarios failed, at a place for which the model declares no risk\n"],
    );
    runs.cargo("test pay");
    runs.report("--results --max-risk 0%", &["# till: 1 of 2 scenarios never ran, with 3 goals untested\n"]);
    runs.cargo("test leave");
    runs.report("--results --max-risk 100%", &["1 of 2 scenarios never ran: 100% of the risk"]);
    runs.run_report("--results --max-risk 99.9%").expect(1, &["(60 of 60), past `--max-risk 99.9%`"]);
    runs.run_report("--max-risk 5%").expect(2, &["needs results"]);
    runs.run_report("--results --max-risk 5").expect(2, &["with its `%`"]);

    // In folders that are named, every run counts.
    runs.gather("machine");
    runs.report("--results machine", &["1 of 2 scenarios failed", "| passed | 100% |"]);
    runs.run_report("--results nowhere").expect(2, &["nowhere is no folder"]);
}

const DECLINED: &str = r#"
ritedap::model! { activity pay {
    #[risk(900)] action charge; #[risk(100)] action ship; action show_error; decision payment;
    start -> charge -> payment;
    #[covers("DECLINE")] payment -[declined]-> show_error;
    show_error -> end;
    payment -[approved]-> ship -> end;
} }
#[derive(Default)] struct Shop;
#[ritedap::tests(pay, name = all, walk = off)]
#[ritedap::tests(pay, name = smoke, budget = 1, walk = off)]
impl Shop {
    fn charge(&self, _payment: pay::Payment) {}
    fn ship(&self) {}
    fn show_error(&self) { assert!(std::env::var("BUG").is_err(), "no error was shown") }
}"#;

#[test]
fn an_outcome_bears_a_part_of_the_risk_of_the_action_before_it() {
    let runs = Runs::new(&[("tests/pay.rs", DECLINED)]);
    runs.cargo("BUG=1 test");
    runs.report("tests/pay.rs --name all --results", &["| DECLINE | failing |"]);

    // `charge` has four goals: itself, its transition and the two outcomes.
    runs.cargo("test smoke");
    let smoke = "1 of 1 scenario passed: 23% of the risk is failing or untested";
    let charge = "| charge | 225 | partly untested: 3 of 4 goals passed |";
    runs.report("tests/pay.rs --name smoke --results", &[smoke, charge, "| DECLINE | untested |"]);
    runs.report("--results --max-risk 22.5%", &["# In 1 model, 23% of the risk", "(225 of 1000 risk)"]);
    runs.run_report("--results --max-risk 22.4%").expect(1, &["(225 of 1000), past"]);

    // The attributes of one impl count the risk once.
    runs.cargo("test");
    runs.report("--results", &[&format!("# In 1 model,{NOTHING_LEFT}\n"), "(0 of 1000 risk)"]);
}

#[test]
fn a_requirement_has_passed_only_with_all_that_carries_it() {
    let model = TILL.replace("action leave;", "#[covers(\"BOTH\")] action leave;");
    let runs =
        Runs::new(&[("tests/till.rs", &model.replace("action ship;", "#[covers(\"BOTH\")] action ship;"))]);
    for (line, standing) in [
        ("test pay", "untested"),
        ("test leave", "untested"),
        ("SHOP_BUG=leave test", "failing"),
        ("test", "passed"),
    ] {
        runs.cargo(line);
        runs.report("--results", &[&format!("| BOTH | {standing} |")]);
    }
}

#[test]
fn the_total_tells_of_models_with_no_risks_and_never_reads_zero_too_soon() {
    let plain = TILL.replace("#[risk(50)]", "").replace("#[risk(10)]", "");
    let plain = plain.replace("till {", "plain {").replace("(till,", "(plain,");
    let runs = Runs::new(&[("tests/till.rs", TILL), ("tests/plain.rs", &plain)]);
    runs.report("", &["cover 100% of the risk, and 100% of the transitions of 1 model with no risks"]);

    runs.cargo("test --test till");
    let unrun = "# In 2 models, what is failing or untested has no declared risk. \
                 In 1 model with no risks, 100% of the transitions are failing or untested\n";
    runs.report("--results", &[unrun]);
    runs.run_report("--results --max-risk 50%").expect(1, &["100% of the transitions"]);

    for line in ["test pay", "SHOP_BUG=leave test --no-fail-fast"] {
        runs.cargo(line);
        let report = runs.report("--results", &["| some, with no declared risk |"]);
        assert_lacks(&report, &[NOTHING_LEFT, " 0% of the transitions", "| 0% ("]);
    }
    runs.report(
        "--results",
        &["# 2 of 2 models failed: ", "# plain: 1 of 2 scenarios failed: 33% of the transitions"],
    );
}

#[test]
fn the_terminal_names_only_a_few_models_with_failures_first() {
    let module = |number: usize| format!("mod m{number} {{ {TILL} }}\n");
    let runs = Runs::new(&[("tests/tills.rs", &String::from_iter((0..9).map(module)))]);
    runs.cargo("SHOP_BUG=pay test m8");
    let err = runs.run_report("--results").expect(0, &["And 4 more", "1 of 9 models failed: 100%"]).err;
    assert_has(err.lines().next().unwrap(), &["m8::smoke", "failed"]);
    assert_eq!(err.lines().count(), 7, "{err}");
    runs.cargo("test");
    assert_eq!(runs.run_report("--results").err, format!("In 9 models,{NOTHING_LEFT}\n"));
}

#[test]
fn a_failure_of_the_walk_is_shown_shrunk() {
    let runs = Runs::new(&[(
        "tests/pump.rs",
        "ritedap::model! { lts pump { #[risk(30)] action push; #[risk(10)] action look; state on;
            start -> on -[push]-> on -[look]-> on; } }
        #[derive(Default)] struct Pump(u32);
        #[ritedap::tests(pump)]
        impl Pump { fn push(&mut self) { self.0 += 1; assert!(self.0 < 4, \"it bursts\"); } fn look(&self) {} }",
    )]);
    runs.cargo("test");
    let headline = "passed, but the walk test failed: 75% of the risk is failing or untested";
    runs.report(
        "--results",
        &[headline, "it bursts", "RITEDAP_SEED=", ": push, push, push, push;", "Walk: failed"],
    );
    runs.run_report("--results --max-risk 100%").expect(1, &["a test failed"]);
    runs.cargo("test -- --skip walk");
    runs.report("--results", &["The walk test has no result.", "Walk: never ran"]);
}

#[test]
fn a_failed_snapshot_test_is_blamed_on_no_place() {
    let runs = Runs::new(&[("tests/till.rs", &TILL.replace("walk = off", "walk = off, snapshot"))]);
    runs.scratch.manifest("2024", "[dev-dependencies]\nritedap.path = RITEDAP\ninsta = '1'");
    runs.cargo("test");
    runs.report(
        "--results",
        &["# till: 2 of 2 scenarios passed, but the snapshot test failed\n", "cargo insta review"],
    );
}

#[test]
fn the_choices_of_the_system_are_shown() {
    let runs = Runs::new(&[(
        "tests/pay.rs",
        "ritedap::model! { activity pay {
            action charge; #[risk(30)] action ship; #[risk(10)] action refuse; #[observed] decision bank;
            start -> charge -> bank; bank -[approved]-> ship -> end; bank -[declined]-> refuse -> end;
        } }
        #[derive(Default)] struct Shop;
        #[ritedap::tests(pay, walk = off, tries = 3)]
        impl Shop {
            fn charge(&self) {}
            fn bank(&mut self) -> pay::Bank { pay::Bank::Approved }
            fn ship(&self) { assert!(std::env::var(\"BUG\").is_err(), \"lost\") }
            fn refuse(&self) {}
        }",
    )]);
    runs.cargo("test");
    let report =
        runs.report("--results", &["1 of 2 scenarios was not reached: 25% of", "| refuse | 10 | untested |"]);
    assert_has(report.split("## ").find(|part| part.starts_with("Not reached")).unwrap(), &["declined"]);

    // The scenario that aims for `refuse` fails off its plan, and the blame goes to the step that it took.
    runs.cargo("BUG=1 test refuse");
    runs.report("--results", &["| ship | 30 | failing |", "| refuse | 10 | untested |"]);
    let record = std::fs::read_to_string(&runs.records()[0]).unwrap();
    let failure = ritedap_record::Record::read(&record).unwrap().failure.unwrap();
    assert_has(&failure.steps.concat(), &["approved"]);
}

#[test]
fn a_cost_is_far_off_only_beside_the_others() {
    let runs = Runs::new(&[(
        "tests/line.rs",
        "ritedap::model! { activity line {
            #[cost(1s)] action a, b, slow; #[cost(2s)] action c; #[cost(1min)] action quick;
            start -> a -> b -> c -> slow -> quick -> end;
        } }
        fn take(millis: u64) { std::thread::sleep(std::time::Duration::from_millis(millis)) }
        #[derive(Default)] struct Line;
        #[ritedap::tests(line, walk = off)]
        impl Line {
            fn a(&self) { take(40) } fn b(&self) { take(40) } fn c(&self) { take(80) }
            fn slow(&self) { take(600) } fn quick(&self) { take(40) }
        }",
    )]);
    runs.cargo("test");
    let report =
        runs.report("--results", &["- slow is declared as 1s and takes ", "- quick is declared as 1min"]);
    assert_eq!(report.matches(" is declared as ").count(), 2, "{report}");
}

#[test]
fn a_test_that_fails_judges_no_cost_and_a_failure_in_start_has_no_pin() {
    let runs = Runs::new(&[(
        "tests/line.rs",
        "ritedap::model! { activity line { #[cost(1s)] action a, b, c; start -> a -> b -> c -> end; } }
        #[derive(Default)] struct Late;
        #[ritedap::tests(line, name = late, walk = off, shrink = off)]
        impl Late {
            fn a(&self) {} fn b(&self) {}
            fn c(&self) { std::thread::sleep(std::time::Duration::from_millis(50)); panic!() }
        }
        struct Early;
        #[ritedap::tests(line, name = early, walk = off)]
        impl Early { fn start() -> Self { panic!() } fn a(&self) {} fn b(&self) {} fn c(&self) {} }",
    )]);
    runs.cargo("test");
    let report = runs.report("--results", &["before step 1", ": a, b, c;"]);
    assert!(!report.contains(" is declared as ") && !report.contains(": ;"), "{report}");
}

#[test]
fn a_transition_with_its_own_risk_fails_alone() {
    let runs = Runs::new(&[(
        "tests/line.rs",
        "ritedap::model! { lts line {
            #[risk(1)] action go; state w, x, y, z;
            start -> w -[go]-> x; #[risk(1)] x -[go]-> y; #[risk(9998)] y -[go]-> z;
        } }
        #[derive(Default)] struct Line(u32);
        #[ritedap::tests(line, walk = off)]
        impl Line { fn go(&mut self) { self.0 += 1; assert!(self.0 < 2); } }",
    )]);
    runs.cargo("test");
    runs.report("--results", &[r"| failing | \<1% | 1 of 10000 |", r"| untested | \>99% | 9998"]);
}

#[test]
fn a_failure_is_shown_with_its_arguments() {
    let runs = Runs::new(&[(
        "tests/bank.rs",
        "ritedap::model! { lts bank {
            action pay(who: { ann, ben }, amount: 1..=50_000); state open;
            start -> open -[pay]-> open; scenario small: pay(ann, 5);
        } }
        #[derive(Default)] struct Bank;
        #[ritedap::tests(bank, walk = off)]
        impl Bank { fn pay(&self, _who: bank::PayWho, _amount: u16) { panic!() } }",
    )]);
    runs.cargo("test pin_small");
    runs.report("--results", &["at step 1 of 1: pay(ann, 5)", "pay(who"]);
    runs.gather("records");
    runs.scratch.ritedap("report tests/bank.rs -o risk.html --results records").stdout();
    assert_has(
        &runs.scratch.read("risk.html"),
        &["at step 1 of 1: pay(ann, 5)", r#"data-arguments="(ann, 5)""#],
    );
}
