//! Systems that choose at random, against what they saw themselves.

use std::collections::BTreeSet;

use ritedap_machine::hash::Rng;
use ritedap_machine::{Choice, Hook, Kind, MethodKind, Trace};

use super::walks::steps;
use super::{Fake, Subject, generate};
use crate::planned::{Verdict, run_planned};
use crate::recorder::Recorder;
use crate::shrink::{Shrunk, shrink};
use crate::system::{Invocation, System};
use crate::walk::{Ending, walk};

/// Makes every other decision or action observed. Each transition of an LTS gets an output of its own.
fn observing(text: &str, options: &str) -> Option<Subject> {
    let subject = Subject::with_options(text, options)?;
    let mut program = subject.program.clone();
    for (index, transition) in program.transitions.iter_mut().enumerate() {
        if program.kind == Kind::Lts {
            transition.output = Some(index.to_string());
            transition.is_observed = transition.action?.index() % 2 == 0;
        } else {
            transition.is_observed = transition.label.is_some() && transition.from.index() % 2 == 0;
        }
    }
    Some(Subject { program: Box::leak(Box::new(program)), ..subject })
}

/// Tells a choice, if the call is the one to tell it. `pick` gets the open ones.
fn answer(invocation: &Invocation<'_>, pick: impl FnOnce(&[Choice]) -> Choice) -> Option<Choice> {
    let (replay, call) = (invocation.replay, invocation.call);
    let program = replay.program();
    let teller = match (program.kind, replay.transition_at(call)) {
        (_, Some(transition)) if !transition.is_observed => return None,
        (Kind::Lts, _) => MethodKind::Hook(Hook::Output),
        (Kind::Activity, transition) => MethodKind::Node(transition?.from),
    };
    if call.method != teller {
        return None;
    }
    let chosen = pick(&replay.open_rivals(call.choice?));
    let transition = program.exits[chosen.exit].transition;
    match program.kind {
        Kind::Lts => invocation.compare(program.transitions[transition].output.clone()),
        Kind::Activity => {
            let outcomes = &program.nodes[program.transitions[transition].from].transitions;
            invocation.observe(outcomes.iter().position(|&outcome| outcome == transition)?);
        }
    }
    Some(chosen)
}

/// A right system, which adds each scenario to `traces` once it has checked that the driver ran just that.
fn right_system(seed: u64, traces: &mut Vec<Trace>) -> impl System {
    let mut rng = Rng(seed);
    let (mut calls, mut answers) = (Vec::new(), Vec::new());
    Fake::new(move |method, invocation| {
        let Some(invocation) = invocation else { return };
        calls.push(invocation.call);
        answers.extend(answer(invocation, |open| open[rng.below(open.len())]));
        if method == "teardown" {
            let program = invocation.replay.program();
            let replay = program.replay(invocation.replay.trace().clone()).unwrap();
            assert_eq!(replay.states(), invocation.replay.states());
            // A walk is cut off at its limit.
            assert!(replay.calls().starts_with(&calls[..calls.len() - 1]));
            let choices =
                replay.trace().choices.iter().filter(|&&choice| program.transition(choice).is_observed);
            assert!(Vec::from_iter(choices.copied()).starts_with(&answers));
            traces.push(replay.trace().clone());
            calls.clear();
            answers.clear();
        }
    })
}

#[test]
fn a_right_system_never_fails_and_a_scenario_that_passes_has_taken_its_transitions() {
    let (mut scenarios, mut followed, mut not_reached) = (0, 0, 0);
    for seed in 0..300 {
        let text = generate::either(seed);
        let Some(subject) = observing(&text, "") else { continue };
        for planned in subject.suite.planned {
            let mut traces = Vec::new();
            let mut system = right_system(seed, &mut traces);
            let verdict = pollster::block_on(run_planned(
                &subject.suite,
                subject.program,
                planned,
                steps(100),
                &mut system,
                &mut Recorder::new(Default::default(), None),
            ));
            drop(system);
            let taken = BTreeSet::from_iter(traces.iter().flat_map(|trace| &trace.choices));
            match verdict {
                Verdict::Passed => {
                    assert!(planned.trace().choices.iter().all(|choice| taken.contains(choice)), "{text}")
                }
                Verdict::NotReached(_) => not_reached += 1,
                Verdict::Failed(failed) => panic!("{}\n{text}", failed.0.failure_text(&failed.1)),
            }
            assert!(traces.len() <= 100);
            scenarios += 1;
            followed += usize::from(traces != [planned.trace()]);
        }
    }
    assert!(
        followed > 150 && 100 * not_reached <= followed,
        "{scenarios}, {followed} followed, {not_reached} not reached"
    );
}

#[test]
fn the_walk_follows_a_right_system_and_runs_no_avoided_action() {
    let mut walks = 0;
    for seed in 0..150 {
        let text = generate::either(seed);
        let Some(free) = Subject::new(&text) else { continue };
        let avoided = free.model.actions.len() - 1;
        let options = format!("avoid = {}", free.model.actions[avoided].name);
        let Some(subject) = observing(&text, &options).filter(|subject| subject.program.has_observed())
        else {
            continue;
        };
        let mut traces = Vec::new();
        let mut system = right_system(seed, &mut traces);
        let walked = pollster::block_on(walk(&subject.suite, subject.program, &mut system, steps(200), seed));
        drop(system);
        assert!(matches!(walked.ending, Ending::Steps), "{text}");
        let mut actions = traces
            .iter()
            .flat_map(|trace| &trace.choices)
            .filter_map(|&choice| subject.program.transition(choice).action);
        assert!(actions.all(|action| action.index() != avoided), "{text}");
        walks += 1;
    }
    assert!(walks > 40, "only {walks} walks");
}

const KIOSK: &str = "lts kiosk {
    action insert, look, take;
    state idle, printed;
    start -> idle -[insert]-> printed -[take]-> idle -[insert]-> idle;
    _ -[look]-> _;
}";

#[test]
fn a_failure_behind_three_unlucky_answers_shrinks_to_those() {
    let kiosk = observing(KIOSK, "").unwrap();
    for seed in 0..20 {
        let (mut rng, mut refunds) = (Rng(seed), 0);
        let mut system = Fake::new(|method, invocation| {
            let Some(invocation) = invocation else { return };
            if method == "start" {
                refunds = 0;
            }
            if let Some(chosen) = answer(invocation, |open| open[rng.below(open.len())]) {
                let transition = kiosk.program.transition(chosen);
                if transition.label.as_deref() == Some("insert") {
                    refunds = if transition.from == transition.to { refunds + 1 } else { 0 };
                }
            }
            assert!(method != "invariant" || refunds < 3);
        });
        let walked = pollster::block_on(walk(&kiosk.suite, kiosk.program, &mut system, steps(2000), seed));
        let Ending::Failure { scenario, outcome, .. } = walked.ending else { panic!("not found") };
        let shrunk =
            pollster::block_on(shrink(&kiosk.suite, &mut system, &scenario, &outcome, steps(20_000)));
        let Shrunk::To { scenario, outcome, .. } = shrunk else { panic!("not shrunk") };
        assert!(
            scenario.pin(&outcome).ends_with(": insert -> idle, insert -> idle, insert -> idle;"),
            "{}",
            scenario.pin(&outcome)
        );
    }
}

#[test]
fn steps_behind_a_choice_that_never_comes_still_run() {
    let text = "activity race {
        action send(delay: { 5, 6 }), log;
        #[observed] decision first;
        decision more;
        start -> send -> first;
        first -[late]-> log -> more -[again]-> send;
        more -[done]-> end;
        first -[acked if delay == 5]-> end;
    }";
    let race = Subject::unplanned(
        text,
        "",
        "send(5), first.late, log, more.again, send(6), first.late, log, more.done",
    );
    let mut delays = BTreeSet::new();
    let mut system = Fake::new(|method, invocation| {
        let Some(invocation) = invocation else { return };
        if method == "send" {
            delays.insert(invocation.argument("delay"));
        }
        answer(invocation, |open| open[0]);
    });
    let mut recorder = Recorder::new(Default::default(), None);
    let run = run_planned(
        &race.suite,
        race.program,
        &race.suite.planned[0],
        steps(100),
        &mut system,
        &mut recorder,
    );
    let Verdict::NotReached(not_reached) = pollster::block_on(run) else { panic!("it was reached") };
    assert_eq!(not_reached.text(), "in 100 runs, the system never chose `first.late` after step 1, send(5)");
    assert!(!not_reached.lacks_a_transition);
    assert_eq!(delays, BTreeSet::from([5, 6]));
}
