//! Shrinking and its pins on seeded faults, against a breadth-first search for the shortest failure.

use ritedap_machine::hash::Rng;
use ritedap_machine::{Hook, MethodKind, Trace};

use super::walks::steps;
use super::{Fake, Subject, generate};
use crate::driver::{Outcome, Scenario};
use crate::model::NodeKind;
use crate::settings::Limit;
use crate::shrink::{Shrunk, shrink};
use crate::system::{Invocation, System};
use crate::walk::{Ending, walk};

const UNLIMITED: Limit = Limit { steps: None, time: None };

/// All that a method can see of a call, so that a pin which gets any of it wrong shows.
fn seen(subject: &Subject, method: &str, invocation: &Invocation<'_>, looks_ahead: bool) -> String {
    let model = &subject.model;
    let step = invocation.step();
    let values = Vec::from_iter((0..model.variables.len()).map(|variable| invocation.variable(variable)));
    let mut text = format!("{method} {values:?} {} {} {}", step.source, step.target, step.rule);
    if looks_ahead && matches!(invocation.call.method, MethodKind::Action(_)) {
        for decision in model.node_ids().filter(|&node| model[node].kind == NodeKind::Decision) {
            text += &format!(" {:?}", invocation.outcome(decision.index(), &model[decision].exits));
        }
    }
    text
}

/// A system that fails once it has seen these calls in order.
struct Fault {
    trigger: Vec<String>,
    looks_ahead: bool,
}

impl Fault {
    /// Up to three calls of some walked scenario.
    fn draw(subject: &Subject, seed: u64) -> Self {
        let mut rng = Rng(seed);
        let looks_ahead = rng.below(2) == 0;
        let mut calls = Vec::new();
        let mut system = Fake::new(|method, invocation| {
            calls.extend(invocation.map(|invocation| seen(subject, method, invocation, looks_ahead)));
        });
        subject.run(&subject.scenario(subject.suite.planned[0].trace()), &mut system);
        let mut positions = Vec::from_iter((0..=rng.below(3)).map(|_| rng.below(calls.len())));
        positions.sort_unstable();
        positions.dedup();
        Self { trigger: positions.into_iter().map(|position| calls[position].clone()).collect(), looks_ahead }
    }

    fn system(&self, subject: &Subject) -> impl System {
        let mut matched = 0;
        Fake::new(move |method, invocation| {
            let Some(invocation) = invocation else { return };
            if invocation.call.method == MethodKind::Hook(Hook::Start) {
                matched = 0;
            }
            if self.trigger.get(matched) == Some(&seen(subject, method, invocation, self.looks_ahead)) {
                matched += 1;
                if matched == self.trigger.len() {
                    // Silent, and with no location.
                    std::panic::resume_unwind(Box::new("the fault"));
                }
            }
        })
    }
}

fn failing_step(scenario: &Scenario, outcome: &Outcome) -> Option<usize> {
    outcome.failures.first().map(|_| scenario.calls[outcome.reached].step)
}

/// The fewest steps to the failure among all scenarios of up to some length, unless they are too many.
fn shortest(subject: &Subject, fault: &Fault, most_choices: usize) -> Option<usize> {
    let program = subject.program;
    let inputs = if program.inputs().count() == 0 { vec![vec![]] } else { vec![vec![0], vec![1]] };
    let mut traces = Vec::from_iter(inputs.into_iter().map(Trace::new));
    let mut least = None;
    for next in 0..1500 {
        let Some(trace) = traces.get(next).cloned() else { return least };
        let scenario = subject.scenario(trace.clone());
        if scenario.replay.is_complete() && !trace.choices.is_empty() {
            let outcome = subject.run(&scenario, &mut fault.system(subject));
            least = least.into_iter().chain(failing_step(&scenario, &outcome)).min();
        }
        if trace.choices.len() < most_choices {
            for choice in program.enabled(scenario.replay.states().last().unwrap()).unwrap() {
                traces.push(Trace {
                    arguments: Vec::new(),
                    inputs: trace.inputs.clone(),
                    choices: [&trace.choices[..], &[choice]].concat(),
                });
            }
        }
    }
    None
}

#[test]
fn shrunk_scenarios_are_legal_and_short_and_their_pins_replay_them() {
    let (mut shrunk, mut compared, mut shortest_found) = (0, 0, 0);
    for seed in 0..160 {
        let text = generate::either(seed);
        let Some(subject) = Subject::new(&text) else { continue };
        let fault = Fault::draw(&subject, seed);
        let mut system = fault.system(&subject);
        let walked = pollster::block_on(walk(&subject.suite, subject.program, &mut system, steps(600), seed));
        let Ending::Failure { scenario: first, outcome: first_outcome, .. } = walked.ending else { continue };
        let result =
            pollster::block_on(shrink(&subject.suite, &mut system, &first, &first_outcome, steps(1500)));
        let Shrunk::To { scenario, outcome, .. } = result else { panic!("not shrunk:\n{text}") };
        shrunk += 1;
        assert!(subject.program.replay(scenario.replay.trace().clone()).unwrap().is_complete(), "{text}");
        assert!(failing_step(&scenario, &outcome) <= failing_step(&first, &first_outcome), "{text}");

        for (scenario, outcome) in [(&first, &first_outcome), (&scenario, &outcome)] {
            let pin = scenario.pin(outcome);
            let pinned = Subject::new(&format!("{}{pin} }}", text.strip_suffix('}').unwrap()));
            let pinned = pinned.unwrap_or_else(|| panic!("{pin} does not compile in\n{text}"));
            let again = pinned.scenario(pinned.suite.planned[0].trace());
            let again_outcome = pinned.run(&again, &mut fault.system(&pinned));
            let calls = |scenario: &Scenario, outcome: &Outcome| scenario.calls[..=outcome.reached].to_vec();
            assert!(!again_outcome.failures.is_empty(), "{pin} passes in\n{text}");
            assert_eq!(calls(&again, &again_outcome), calls(scenario, outcome), "{pin} in\n{text}");
        }

        if let Some(least) = shortest(&subject, &fault, scenario.replay.trace().choices.len()) {
            compared += 1;
            shortest_found += usize::from(failing_step(&scenario, &outcome) <= Some(least));
        }
    }
    assert!(shrunk > 100 && compared > 80, "{shrunk} were shrunk, and {compared} compared");
    assert!(100 * shortest_found >= 95 * compared, "{shortest_found} of {compared} are the shortest");
}

/// The pin that a scenario shrinks to.
pub(super) fn pin_of(subject: &Subject, steps: &str, system: &mut dyn System) -> Option<String> {
    let scenario = subject.scenario(subject.program.parse_trace(steps).unwrap());
    let outcome = subject.run(&scenario, system);
    match pollster::block_on(shrink(&subject.suite, system, &scenario, &outcome, UNLIMITED)) {
        Shrunk::To { scenario, outcome, .. } => {
            Some(scenario.pin(&outcome)["scenario failure_abc123".len()..].to_owned())
        }
        _ => None,
    }
}

const SCALE: &str = "lts scale {
    action weigh, tare, shake;
    state on;
    var grams: -50..=200;
    start -> on -[weigh]-> on -[tare]-> on -[shake]-> on;
}";

#[test]
fn inputs_are_lowered_towards_zero() {
    let scale = Subject::new(SCALE).unwrap();
    let mut system = Fake::new(|method, invocation| {
        assert!(method != "weigh" || (-7..=120).contains(&invocation.unwrap().variable(0)));
    });
    assert_eq!(pin_of(&scale, "(grams = 193): tare, weigh", &mut system).unwrap(), "(grams = 121): weigh;");
    assert_eq!(pin_of(&scale, "(grams = -50): weigh", &mut system).unwrap(), "(grams = -8): weigh;");
}

#[test]
fn a_shorter_scenario_that_panics_elsewhere_is_not_taken() {
    let scale = Subject::new(SCALE).unwrap();
    let mut is_tared = false;
    let mut system = Fake::new(|method, _| match method {
        "start" => is_tared = false,
        "tare" => is_tared = true,
        "weigh" if is_tared => panic!("one fault"),
        "weigh" => panic!("another"),
        _ => {}
    });
    assert_eq!(
        pin_of(&scale, "(grams = 0): shake, tare, shake, weigh", &mut system).unwrap(),
        "(grams = 0): tare, weigh;"
    );
}

#[test]
fn shrinking_obeys_avoid() {
    let text = "lts m { action jump, step, go; state a, b, c; start -> a -[step]-> b -[step]-> c -[go]-> c; a -[jump]-> c; }";
    let mut system = Fake::new(|method, _| assert_ne!(method, "go"));
    assert_eq!(pin_of(&Subject::new(text).unwrap(), "step, step, go", &mut system).unwrap(), ": jump, go;");
    let avoiding = Subject::with_options(text, "avoid = jump").unwrap();
    assert_eq!(pin_of(&avoiding, "step, step, go", &mut system).unwrap(), ": step, step, go;");
}

#[test]
fn a_failure_that_does_not_repeat_is_not_shrunk() {
    let mut runs = 0;
    let mut system = Fake::new(|method, _| {
        runs += usize::from(method == "start");
        assert!(method != "weigh" || runs > 1);
    });
    assert_eq!(pin_of(&Subject::new(SCALE).unwrap(), "(grams = 1): tare, weigh", &mut system), None);
}
