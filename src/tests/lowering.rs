//! Shrinking with arguments.

use super::arguments::BANK;
use super::shrinks::pin_of;
use super::walks::steps;
use super::{Fake, Subject};
use crate::shrink::{Shrunk, shrink};
use crate::system::System;
use crate::walk::{Ending, walk};

/// A step as the system sees it: its name, its arguments, and the variables before it.
type Seen = (String, Vec<i64>, Vec<i64>);

/// A system that fails once `is_fault` holds for the steps so far.
fn system(is_fault: impl Fn(&[Seen]) -> bool) -> impl System {
    let mut seen = Vec::new();
    Fake::new(move |method, invocation| {
        let Some(invocation) = invocation else { return };
        let (replay, call) = (invocation.replay, invocation.call);
        if method == "start" {
            seen.clear();
        } else if call.step > seen.len() {
            let arguments = replay.arguments(call.choice.unwrap()).to_vec();
            seen.push((method.to_owned(), arguments, replay.states()[call.state].values().to_vec()));
            if is_fault(&seen) {
                std::panic::resume_unwind(Box::new("the fault"));
            }
        }
    })
}

/// What a scenario shrinks to. That pin fails too.
fn shrunk(text: &str, scenario: &str, is_fault: impl Fn(&[Seen]) -> bool) -> String {
    let subject = Subject::unplanned(text, "", scenario);
    let mut system = system(is_fault);
    let pin = pin_of(&subject, scenario, &mut system).unwrap();
    let pin = pin.trim_matches([':', ' ', ';']);
    let again = subject.scenario(subject.program.parse_trace(pin).unwrap());
    assert!(!subject.run(&again, &mut system).failures.is_empty());
    pin.to_owned()
}

fn last<'s>(seen: &'s [Seen], action: &str) -> Option<&'s Seen> {
    seen.last().filter(|step| step.0 == action)
}

#[test]
fn an_argument_is_lowered_to_the_edge_of_the_fault() {
    let cases = [
        ("1..=200", 193, 121..=i64::MAX, 121),
        ("u32", 4_000_000_000, 70_000..=i64::MAX, 70_000),
        ("i64", i64::MAX, 1 << 40..=i64::MAX, 1i64 << 40),
        ("i64", i64::MIN, i64::MIN..=-12_345, -12_345),
        ("-90..=-10", -80, i64::MIN..=0, -10),
        ("{ 0, 1, 512, 4096 }", 4096, 2..=i64::MAX, 512),
    ];
    for (domain, first, faulty, least) in cases {
        let text = format!("lts m {{ action weigh(grams: {domain}); state s; start -> s -[weigh]-> s; }}");
        let pin = shrunk(&text, &format!("weigh({first})"), |seen| faulty.contains(&seen[0].1[0]));
        assert_eq!(pin, format!("weigh({least})"));
    }
}

#[test]
fn equal_and_neighbouring_values_are_lowered_together() {
    let text = "lts m { action put(key: u32, value: u32), get(id: u32); state s; start -> s -[put]-> s -[get]-> s; }";
    for (offset, least) in [(0, "put(0, 0), get(0)"), (1, "put(0, 0), get(1)")] {
        let is_fault = |seen: &[Seen]| {
            let follows = |get: &Seen| seen.iter().any(|put| put.0 == "put" && put.1[0] + offset == get.1[0]);
            last(seen, "get").is_some_and(follows)
        };
        let scenario = format!("put(7, 9), put(3000000, 55), get(4), get({})", 3_000_000 + offset);
        assert_eq!(shrunk(text, &scenario, is_fault), least);
    }
}

fn pays_all(seen: &[Seen]) -> bool {
    last(seen, "pay").is_some_and(|(_, pay, balance)| pay[2] == balance[pay[0] as usize] && pay[2] > 5)
}

#[test]
fn amounts_are_merged_or_follow_their_limit_and_names_become_the_first() {
    let scenario = "deposit(ed, 700), audit, deposit(ed, 45), deposit(cy, 3), pay(ed, ann, 745)";
    assert_eq!(shrunk(BANK, scenario, pays_all), "deposit(ann, 6), pay(ann, ben, 6)");

    let is_rich = |seen: &[Seen]| last(seen, "audit").is_some_and(|(.., balance)| balance[1] >= 1000);
    let scenario = "deposit(ben, 400), deposit(ben, 400), deposit(ben, 400), audit";
    assert_eq!(shrunk(BANK, scenario, is_rich), "deposit(ben, 1000), audit");

    let after_two =
        |seen: &[Seen]| pays_all(seen) && seen.iter().filter(|step| step.0 == "deposit").count() > 1;
    let scenario = "deposit(ann, 700), deposit(ann, 45), pay(ann, ben, 745)";
    assert_eq!(shrunk(BANK, scenario, after_two).matches("pay(ann, ben, 6)").count(), 1);
}

#[test]
fn inputs_are_lowered_within_assume_and_their_lists() {
    let text = "lts m { action go; state s; var n: 0..=999; var size: { 3, 64, 512 }; assume n >= size / 2; start -> s -[go]-> s; }";
    let pin = shrunk(text, "(n = 900, size = 512): go", |seen| seen[0].2[1] > 3);
    assert_eq!(pin, "(n = 32, size = 64): go");
}

#[test]
fn a_walked_failure_shrinks_to_the_least_and_shows_its_arguments() {
    let bank = Subject::unplanned(BANK, "", "audit");
    for seed in 0..8 {
        let mut system = system(pays_all);
        let walked = pollster::block_on(walk(&bank.suite, bank.program, &mut system, steps(2000), seed));
        let Ending::Failure { scenario, outcome, .. } = walked.ending else { panic!("not found") };
        let result = pollster::block_on(shrink(&bank.suite, &mut system, &scenario, &outcome, steps(20_000)));
        let Shrunk::To { scenario, outcome, .. } = result else { panic!("not shrunk") };
        assert_eq!(scenario.summary(), "a walked scenario of `bank`: deposit(ann, 6), pay(ann, ben, 6)");
        let line = "FAILED    2. pay(ann, ben, 6) (open -> open)  => balance[ann] = 0, balance[ben] = 6";
        assert!(scenario.shortest_text(&outcome).contains(line));
        assert!(scenario.failure_text(&outcome).contains("at step 2 of 2: pay(ann, ben, 6)"));
    }
}
