//! What a walk draws, and when it stops.

use std::time::Duration;

use ritedap_machine::{MethodKind, Trace};

use super::{Fake, Subject, generate};
use crate::settings::Limit;
use crate::walk::{Ending, Walked, walk};

pub(super) fn steps(count: u64) -> Limit {
    Limit { steps: Some(count), time: None }
}

/// The calls of a walk on a system that never fails, and each trace that it began.
pub(super) fn record(subject: &Subject, limit: Limit, seed: u64) -> (Walked, Vec<String>, Vec<Trace>) {
    let (mut calls, mut traces) = (Vec::new(), Vec::new());
    let mut system = Fake::new(|method, invocation| {
        calls.push(method.to_owned());
        traces.extend(invocation.filter(|_| method == "start").map(|start| start.replay.trace().clone()));
    });
    let walked = pollster::block_on(walk(&subject.suite, subject.program, &mut system, limit, seed));
    (walked, calls, traces)
}

#[test]
fn every_walked_scenario_is_legal_and_obeys_avoid_and_through() {
    let mut restricted = 0;
    for seed in 0..120 {
        let text = generate::either(seed);
        let Some(free) = Subject::new(&text) else { continue };
        let action =
            |offset: u64| &free.model.actions[(seed / 2 + offset) as usize % free.model.actions.len()].name;
        let (avoided, demanded) = (action(0), action(1));
        let options = [String::new(), format!("avoid = {avoided}"), format!("through = {demanded}")];
        for (kind, options) in options.iter().enumerate() {
            let Some(subject) = Subject::with_options(&text, options) else { continue };
            restricted += usize::from(kind > 0);
            // Past the first generator's head start, now and then.
            let count = if seed % 8 < 2 { 1500 } else { 100 };
            let (walked, _, traces) = record(&subject, steps(count), seed);
            assert!(matches!(walked.ending, Ending::Steps) && walked.steps == count, "{options}\n{text}");
            for trace in traces {
                let replay = subject.program.replay(trace).unwrap();
                let runs = |name: &str| {
                    let mut actions = replay
                        .calls()
                        .into_iter()
                        .filter(|call| matches!(call.method, MethodKind::Action(_)));
                    actions.any(|call| subject.program.method_name(call.method) == name)
                };
                assert!(replay.is_complete(), "{options}\n{text}");
                assert!(kind != 1 || !runs(avoided), "{options}\n{text}");
                assert!(kind != 2 || runs(demanded), "{options}\n{text}");
            }
        }
    }
    assert!(restricted > 80, "only {restricted} walks were restricted");
}

const TRAY: &str = "lts tray {
    action add, take, look;
    state open;
    var n: 0..=3 = 0;
    start -> open -[add if n < 3 => n += 1]-> open -[take if n > 0 => n -= 1]-> open -[look]-> open;
}";

#[test]
fn a_walk_depends_on_its_seed_and_not_on_its_limit() {
    let tray = Subject::new(TRAY).unwrap();
    let traces = |limit, seed| record(&tray, limit, seed).2;
    let (short, long) = (traces(steps(900), 1), traces(steps(3000), 1));
    assert!(long.starts_with(&short) && long.len() > short.len());
    let timed = traces(Limit { steps: Some(3000), time: Some(Duration::from_millis(5)) }, 1);
    assert!(long.starts_with(&timed));
    assert_ne!(traces(steps(900), 2), short);
}

#[test]
fn the_default_seed_draws_the_same_on_every_platform() {
    let tray = Subject::with_options(TRAY, "derive = transitions").unwrap();
    let (_, calls, _) = record(&tray, steps(12), 0);
    let actions = calls.iter().map(String::as_str).filter(|call| ["add", "take", "look"].contains(call));
    assert_eq!(Vec::from_iter(actions).join(" "), "add look add add look take look look add take take add");
}

#[test]
fn at_its_limit_a_walk_skips_end_and_tears_down() {
    let line = Subject::new("activity line { action a, b; start -> a -> b -> end; }").unwrap();
    let (walked, calls, _) = record(&line, steps(3), 0);
    let whole = "start invariant a invariant b invariant end teardown drop";
    assert_eq!(calls.join(" "), format!("{whole} start invariant a invariant teardown drop"));
    assert_eq!((walked.steps, walked.scenarios), (3, 2));

    let (walked, calls, _) = record(&line, Limit { steps: None, time: Some(Duration::from_nanos(1)) }, 0);
    assert!(matches!(walked.ending, Ending::Time));
    assert_eq!(calls.join(" "), "start invariant a invariant teardown drop");
}

#[test]
fn a_teardown_that_only_minds_being_cut_off_is_no_failure() {
    let line = Subject::new("activity line { action a, b; start -> a -> b -> end; }").unwrap();
    let mut system = Fake::new(|method, invocation| {
        assert!(method != "teardown" || invocation.unwrap().step().position == 2, "unfinished");
    });
    let walked = pollster::block_on(walk(&line.suite, line.program, &mut system, steps(3), 0));
    assert!(matches!(walked.ending, Ending::Steps));
}

#[test]
fn a_walk_leans_towards_risky_actions_and_repeats_cycles() {
    let tray =
        Subject::new(&TRAY.replace("action add, take, look;", "action add, take; #[risk(9)] action look;"));
    let count = |calls: &[String], name: &str| calls.iter().filter(|call| *call == name).count();
    let (_, risky, _) = record(&tray.unwrap(), steps(700), 0);
    let (_, plain, _) = record(&Subject::new(TRAY).unwrap(), steps(700), 0);
    assert!(count(&risky, "look") as f64 > 1.2 * count(&plain, "look") as f64);
    let (_, long, _) = record(&Subject::new(TRAY).unwrap(), steps(6000), 0);
    let actions = long.iter().filter(|call| !["invariant", "open"].contains(&call.as_str()));
    assert!(String::from_iter(actions.map(String::as_str)).contains(&"addtake".repeat(33)));
}

#[test]
fn a_walk_goes_first_for_what_the_plan_has_left() {
    let actions = String::from_iter((0..12).map(|i| format!("action a{i}; d -[to{i}]-> a{i} -> end;")));
    let menu = Subject::with_options(
        &format!("activity menu {{ decision d; start -> d; {actions} }}"),
        "budget = 9",
    );
    let menu = menu.unwrap();
    for seed in 0..10 {
        let (_, _, traces) = record(&menu, steps(3), seed);
        assert!(
            traces.iter().all(|trace| menu.suite.planned.iter().all(|planned| planned.trace() != *trace))
        );
    }
}
