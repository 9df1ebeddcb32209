//! Errors of a model that only a walk meets.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use ritedap_machine::Program;

use super::shrinks::pin_of;
use super::walks::{record, steps};
use super::{Fake, Subject};
use crate::model_error;
use crate::shrink::shorten;
use crate::test::{Test, run};
use crate::walk::Ending;

/// The report of a walk, which its rerun command gives too.
fn report(text: &str, pin: &str) -> String {
    let subject = Subject::unplanned(text, "", pin);
    let (first, ..) = record(&subject, steps(5000), 0);
    let (again, ..) = record(&subject, steps(first.steps + 1), 0);
    let [first, again] = [first, again].map(|walked| {
        let Ending::ModelError(error) = walked.ending else { panic!("no error in\n{text}") };
        let error = pollster::block_on(shorten(&subject.suite, subject.program, error));
        model_error::text(subject.program, &error, "COMMAND")
    });
    assert_eq!(first, again);
    first
}

#[track_caller]
fn check(text: &str, pin: &str, parts: &[&str]) {
    let report = report(text, pin);
    assert!(parts.iter().all(|part| report.contains(part)), "{report}");
}

#[test]
fn a_broken_always_is_blamed_on_the_model_with_a_short_pin() {
    let text = "lts bank {
        type Who = { ann, ben };
        action deposit(who: Who, amount: 1..=500), audit;
        state open;
        var balance: [0..=1000; Who] = 0;
        always balance.sum() <= 1200;
        start -> open -[audit]-> open -[deposit if balance[who] + amount <= 1000 => balance[who] += amount]-> open;
    }";
    let expected = "\
the model `bank` has an error. The system under test is not the cause.

  `always balance.sum() <= 1200` does not hold
  when balance[ann] = 710, balance[ben] = 491
  help: guard the step that breaks it, or weaken it

rerun it with: COMMAND
this pin leads to it:

scenario model_error: deposit(ann, 417), deposit(ann, 293), deposit(ben, 491);";
    assert_eq!(report(text, "audit"), expected);
}

#[test]
fn each_error_of_a_step_is_named() {
    let lts = |edge: &str| {
        format!(
            "lts m {{ action put(n: 0..=900), idle; state s; var x: 0..=800 = 0; var a: [bool; 700] = false;
            start -> s -[idle if x < 801 || a[0] => x = 0]-> s; {edge}; }}"
        )
    };
    check(
        &lts("s -[put => x = n]-> s"),
        "idle",
        &["`x` leaves its range 0..=800", "makes it 801", ": put(801);"],
    );
    check(&lts("s -[put => a[n] = true]-> s"), "idle", &["the index 700 is out of bounds", ": put(700);"]);
    check(&lts("s -[put if 5 / (900 - n) >= 0]-> s"), "idle", &["divides by zero", "model_error: put(900);"]);
    let later = "action try_it; s -[put if n <= 800 => x = n]-> s -[try_it if 5 / (800 - x) >= 0]-> s";
    check(&lts(later), "idle", &["`s -[try_it if", "x = 800", ": put(800);"]);
}

#[test]
fn a_first_state_can_break_an_always() {
    let text = "lts m { action go; state s; var n: 0..=999; always n < 600; start -> s -[go]-> s; }";
    check(text, "(n = 0): go", &["`always n < 600`", "when n = 600", "before the first step"]);
}

#[test]
fn an_activity_that_is_stuck_is_an_error() {
    let text = "activity m {
        action weigh(grams: 0..=9999), post;
        decision size;
        start -> weigh -> size -[small if grams < 500]-> post -> end;
        size -[large if grams > 500]-> end;
    }";
    check(text, "weigh(0), size.small, post", &["stuck at `size`", ": weigh(500);"]);
}

#[test]
fn shrinking_keeps_away_from_errors_of_the_model() {
    let text = "lts m { action put(n: 0..=99); state s; var x: 0..=99 = 50; always x >= 7; start -> s -[put => x = n]-> s; }";
    let mut system = Fake::new(|method, _| assert_ne!(method, "put"));
    assert_eq!(pin_of(&Subject::unplanned(text, "", ""), "put(80)", &mut system).unwrap(), ": put(7);");
}

#[test]
fn the_walk_test_fails_with_the_report() {
    static PROGRAM: OnceLock<&Program> = OnceLock::new();
    let text = "lts m { action put(n: u8); state s; var x: 0..=9 = 0; start -> s -[put => x = n]-> s; }";
    let mut subject = Subject::unplanned(text, "", "put(0)");
    PROGRAM.set(subject.program).unwrap();
    subject.suite.program = || PROGRAM.get().unwrap();
    let test = || pollster::block_on(run(&subject.suite, Test::Walk, &mut Fake::new(|_, _| {})));
    let panic = catch_unwind(AssertUnwindSafe(test)).unwrap_err();
    let report = panic.downcast_ref::<String>().unwrap();
    assert!(report.contains("RITEDAP_WALK=1 cargo test tests::walk") && report.ends_with(": put(10);"));
}
