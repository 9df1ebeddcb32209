//! The machine against the planner, and against its own text: a trace replays, keeps its id, and parses back.

use std::collections::BTreeSet;

use fastrand::Rng;
use ritedap_core::Model;
use ritedap_core::machine::{Program, Replay, Trace};

use crate::{for_models, generate, options};

fn assert_text_parses_back(replay: &Replay<'_>) {
    let text = replay.text();
    assert_eq!(replay.program().parse_trace(&text).as_ref(), Ok(replay.trace()), "{text}");
}

/// Checks each scenario of a plan, on a program that has been through its serial form.
fn check_plan(model: &Model, settings: &str) {
    let plan = model.plan(&options(settings)).unwrap();
    let program = Program::deserialize(&plan.explored().program().serialize());
    assert_eq!(&program, plan.explored().program());

    let mut ids = BTreeSet::new();
    for planned in plan.scenarios() {
        let replay = program.replay(planned.scenario.trace().clone()).unwrap();
        assert!(replay.is_complete(), "{}", replay.text());
        assert_eq!(replay.id(), planned.id(), "{}", replay.text());
        assert!(ids.insert(replay.id()), "{} shares its id", replay.text());
        assert_text_parses_back(&replay);
    }
}

/// Random inputs and choices, up to a dead end, or to a place to stop after `length` choices.
fn random_walk(program: &Program, rng: &mut Rng, length: usize) -> Trace {
    let inputs = Vec::from_iter(program.inputs().map(|input| rng.i64(input.domain.low..=input.domain.high)));
    let mut state = program.start(&inputs);
    let mut choices = Vec::new();
    while choices.len() < length || !program.can_stop(&state) {
        let Some(choice) = rng.choice(program.enabled(&state).unwrap()) else { break };
        state = program.apply(&state, choice, &[]).unwrap();
        choices.push(choice);
    }
    Trace { inputs, choices, arguments: Vec::new() }
}

fn check_walks(model: &Model) {
    let program = model.program().unwrap();
    let mut rng = Rng::with_seed(1);
    for length in 0..20 {
        let trace = random_walk(&program, &mut rng, length);
        assert_text_parses_back(&program.replay(trace).unwrap());
    }
}

#[test]
fn planned_scenarios_replay_with_their_ids_and_parse_back() {
    for generate in [generate::activity, generate::lts] {
        for_models(80, generate, |model, _| {
            check_plan(model, "");
            true
        });
    }
}

#[test]
fn tours_of_large_state_machines_replay_with_their_ids_and_parse_back() {
    for_models(4, generate::large_lts, |model, _| {
        check_plan(model, "max_steps = 12");
        true
    });
}

#[test]
fn random_walks_replay_and_parse_back() {
    for generate in [generate::activity, generate::lts] {
        for_models(80, generate, |model, _| {
            check_walks(model);
            true
        });
    }
}

#[test]
fn twins_are_told_apart_by_their_rules() {
    let text = "lts m {
        action turn;
        state on, off;
        var n: 0..=2 = 0;
        var tier: { basic, gold };
        start -> on -[turn]-> off -[turn]-> on;
        on -[turn]-> on;
        on -[turn => n = 0]-> on;
        on -[turn if n < 2 => n += 1, tier = gold]-> on;
    }";
    let model: Model = text.parse().unwrap();
    check_plan(&model, "derive = transition_pairs, max_steps = 4");
    check_plan(&model, "derive = until_revisit");
    check_walks(&model);
}

#[test]
fn calls_of_one_action_are_told_apart_by_their_nodes() {
    let text = "activity m {
        action ping;
        call left: ping; call right: ping;
        fork split; join both;
        start -> split -> left -> both -> end;
        split -> right -> both;
        split -> ping -> both;
    }";
    let model: Model = text.parse().unwrap();
    check_plan(&model, "budget = all");
    check_walks(&model);
}

#[test]
fn two_branches_in_one_activity_are_told_apart_by_their_calls() {
    let text = "activity m {
        action x, y;
        activity inner { decision more; start -> x -> more -[yes]-> y -> end; more -[no]-> end; }
        activity outer { call nested: inner; start -> nested -> end; }
        call a: outer; call b: outer; call c: inner;
        fork split; join both;
        start -> split -> a -> both -> end;
        split -> b -> both;
        split -> c -> both;
    }";
    let model: Model = text.parse().unwrap();
    check_plan(&model, "budget = all");
    check_walks(&model);
}
