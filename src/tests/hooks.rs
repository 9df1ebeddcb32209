//! The order of calls and their parameters, against a naive reading of docs/tests.md.

use ritedap_machine::hash::Rng;
use ritedap_machine::{Kind, MethodKind, Trace};

use super::{Fake, Subject, generate};
use crate::Model;
use crate::model::{NodeKind, Transition};

/// `n` and `vip`, the variables that the generated models have.
type Values = [i64; 2];

fn after(transition: &Transition, [n, vip]: Values) -> Values {
    match transition.rule.as_deref().and_then(|rule| rule.split_once("=> ")).map(|(_, effect)| effect) {
        Some("n += 1") => [n + 1, vip],
        Some("n = 0") => [0, vip],
        Some("vip = !vip") => [n, 1 - vip],
        Some(other) => panic!("unknown effect {other}"),
        None => [n, vip],
    }
}

fn decisions(model: &Model) -> impl Iterator<Item = crate::model::NodeId> {
    model.node_ids().filter(|&node| model[node].kind == NodeKind::Decision)
}

/// What a method is told of each decision: its next outcome, among the transitions before the method's next run.
fn outcomes(model: &Model, method: &str, ahead: &[&Transition]) -> Vec<Option<String>> {
    let runs = |transition: &Transition| match transition.action {
        Some(action) => model[action].name == method,
        None => transition.label.is_some() && model[transition.from].name == method,
    };
    let until = ahead.iter().position(|transition| runs(transition)).unwrap_or(ahead.len());
    let next = |decision| ahead[..until].iter().find(|transition| transition.from == decision);
    decisions(model).map(|decision| next(decision).and_then(|transition| transition.label.clone())).collect()
}

fn lts_calls(model: &Model, path: &[&Transition], mut values: Values) -> Vec<String> {
    let mut state = model.activities[0].start;
    let mut calls = Vec::new();
    let mut call = |method: &str, step, values: Values, state| {
        calls.push(format!("{method} {step} {values:?} {}", model[state as crate::model::NodeId].name));
    };
    for method in ["start", "invariant", &model[state].name] {
        call(method, 0, values, state);
    }
    for (transition, step) in path.iter().zip(1..) {
        call(transition.label.as_ref().unwrap(), step, values, state);
        (values, state) = (after(transition, values), transition.to);
        if transition.output.is_some() {
            call("output", step, values, state);
        }
        call("invariant", step, values, state);
        call(&model[state].name, step, values, state);
    }
    if model[state].kind == (NodeKind::State { is_final: true }) || !model.has_final_states() {
        call("end", path.len(), values, state);
    }
    call("teardown", path.len(), values, state);
    calls
}

fn activity_calls(model: &Model, path: &[&Transition], mut values: Values) -> Vec<String> {
    let mut calls = vec![format!("start 0 {values:?} {:?}", outcomes(model, "start", path))];
    calls.push(format!("invariant 0 {values:?}"));
    let mut step = 0;
    // Where the `invariant` of the last action stands. Each later effect of that action takes it along.
    let mut invariant = None;
    for (position, transition) in path.iter().enumerate() {
        let ahead = &path[position + 1..];
        if let Some(action) = transition.action {
            step += 1;
            let name = &model[action].name;
            calls.push(format!("{name} {step} {values:?} {:?}", outcomes(model, name, ahead)));
        } else if transition.label.is_some() {
            let name = &model[transition.from].name;
            let mut told = outcomes(model, name, ahead);
            told[decisions(model).position(|decision| decision == transition.from).unwrap()] =
                transition.label.clone();
            calls.push(format!("{name} {step} {values:?} {told:?}"));
        }
        let before = values;
        values = after(transition, values);
        if transition.action.is_none() {
            match invariant {
                Some(earlier) if before != values => calls.remove(earlier),
                _ => continue,
            };
        }
        invariant = Some(calls.len());
        calls.push(format!("invariant {step} {values:?}"));
    }
    if path.last().is_some_and(|last| model[last.to].name == "end") {
        calls.push(format!("end {step} {values:?}"));
    }
    calls.push(format!("teardown {step} {values:?}"));
    calls
}

/// The calls that the driver makes, in the same words.
fn driven(subject: &Subject, trace: Trace) -> Vec<String> {
    let model = &subject.model;
    let mut calls = Vec::new();
    let mut system = Fake::new(|method, invocation| {
        let Some(invocation) = invocation else { return };
        let values =
            if model.variables.is_empty() { [0, 0] } else { [0, 1].map(|index| invocation.variable(index)) };
        let mut line = format!("{method} {} {values:?}", invocation.step().position);
        if model.kind == Kind::Lts {
            line += &format!(" {}", model.nodes[invocation.state()].name);
        } else if method == "start" || !matches!(invocation.call.method, MethodKind::Hook(_)) {
            let told = decisions(model).map(|decision| {
                let outcome = invocation.outcome(decision.index(), &model[decision].exits)?;
                model[outcome].label.clone()
            });
            line += &format!(" {:?}", Vec::from_iter(told));
        }
        calls.push(line);
    });
    assert!(subject.run(&subject.scenario(trace), &mut system).failures.is_empty());
    calls
}

#[test]
fn methods_run_in_the_order_and_with_the_parameters_that_the_manual_gives() {
    let mut checked = 0;
    for seed in 0..200 {
        let text = generate::either(seed).replace(" s1 -[", " #[output(\"ok\")] s1 -[");
        let Some(subject) = Subject::new(&text) else { continue };
        let mut rng = Rng(seed);
        for _ in 0..8 {
            let trace = subject.random_trace(&mut rng);
            let taken = trace.choices.iter().map(|choice| subject.program.exits[choice.exit].transition);
            let path = Vec::from_iter(taken.map(|id| &subject.model[id]));
            let values = [0, trace.inputs.first().copied().unwrap_or(0)];
            let expected = match subject.model.kind {
                Kind::Lts => lts_calls(&subject.model, &path, values),
                Kind::Activity => activity_calls(&subject.model, &path, values),
            };
            assert_eq!(driven(&subject, trace), expected, "on this model:\n{text}");
            checked += 1;
        }
    }
    assert!(checked > 800, "only {checked} scenarios were checked");
}
