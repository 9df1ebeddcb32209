//! Spaces and plans against the naive interpreter.

use std::collections::BTreeSet;

use ritedap_core::{Goal, Model, Plan, Scenario, Space};

use crate::interpreter::{Interpreter, Run, goals};
use crate::{few, for_models, generate, options};

fn input(scenario: &Scenario<'_>) -> Option<bool> {
    scenario.inputs().next().map(|(_, value)| value == 1)
}

fn stories<'a>(scenarios: impl IntoIterator<Item = &'a Scenario<'a>>) -> Vec<(Option<bool>, Vec<String>)> {
    sorted(scenarios.into_iter().map(|scenario| (input(scenario), scenario.story().collect())))
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

/// Every finished run within the bounds of the loops that write variables, and of the others.
fn all_runs(interpreter: &Interpreter, bounds: [u32; 2]) -> Vec<Run> {
    let (mut open, mut runs) = (interpreter.starts(), Vec::new());
    while let Some(run) = open.pop() {
        if run.most_repeats[0] <= bounds[0] && run.most_repeats[1] <= bounds[1] {
            open.extend(interpreter.next(&run));
            runs.extend(interpreter.can_stop(&run).then_some(run));
        }
    }
    runs
}

fn raised(plan: &Plan<'_>) -> Option<u32> {
    plan.settings()
        .iter()
        .find_map(|(_, value)| value.split_once("raised to ")?.1.split([' ', ')']).next()?.parse().ok())
}

/// The run of a scenario, which must be legal and finished.
pub fn legal_run(interpreter: &Interpreter, scenario: &Scenario<'_>) -> Run {
    let run = interpreter.replay(input(scenario), scenario.story()).expect("the scenario is a legal run");
    assert!(interpreter.can_stop(&run), "the scenario stops where it may not");
    run
}

/// The words for those of `goals` that the interpreter knows.
fn described(model: &Model, goals: impl IntoIterator<Item = Goal>) -> BTreeSet<String> {
    let is_known = |goal: &Goal| {
        !matches!(goal, Goal::Assignment(..) | Goal::GuardSlip(..) | Goal::Target(_) | Goal::Pair(..))
    };
    goals.into_iter().filter(is_known).map(|goal| goal.describe(model)).collect()
}

/// Replays each scenario, and checks that it is legal and adds just the goals that the plan says.
pub fn replay(
    plan: &Plan<'_>,
    interpreter: &Interpreter,
    goals_of: impl Fn(&Run) -> BTreeSet<String>,
) -> Vec<BTreeSet<String>> {
    let mut covered = BTreeSet::new();
    let met = plan.scenarios().iter().map(|planned| {
        let met = goals_of(&legal_run(interpreter, &planned.scenario));
        assert_eq!(described(plan.model(), planned.adds.clone()), &met - &covered);
        covered.extend(met.clone());
        met
    });
    met.collect()
}

fn effects_shown<'m>(model: &'m Model, scenarios: Vec<Scenario<'m>>) -> usize {
    let Ok(plan) = Space::of(&model.explore().unwrap(), scenarios).plan(&options("")) else { return 0 };
    plan.coverage().iter().find(|each| each.kind == "effects").map_or(0, |effects| effects.covered)
}

#[test]
fn boundary_interior_is_every_bounded_run_and_the_plan_meets_all_their_goals() {
    for_models(160, generate::activity, |model, text| {
        let repeats = if text.len() % 3 == 0 { 1 } else { 2 };
        let options = options(&format!("repeats = {repeats}"));
        let Some(listed) = few(model, &options, 150) else { return false };
        let (interpreter, plan) = (Interpreter::new(text), model.plan(&options).unwrap());
        let bound = raised(&plan).unwrap_or(repeats);
        let runs = all_runs(&interpreter, [bound, repeats]);
        assert_eq!(stories(&listed), sorted(runs.iter().map(|run| (run.input, run.story.clone()))));
        assert_eq!(plan.space(), runs.len() as u64);

        let sightings = interpreter.sightings();
        let all_goals =
            |runs: &[Run]| BTreeSet::from_iter(runs.iter().flat_map(|run| goals(run, &sightings)));
        let met = replay(&plan, &interpreter, |run| goals(run, &sightings));
        let met = BTreeSet::from_iter(met.into_iter().flatten());
        assert_eq!(met, all_goals(&runs));
        assert!(plan.scenarios().iter().all(|planned| !planned.adds.is_empty()));

        // Only what a second repeat would meet is left, and it is named.
        let mut ruled_out = BTreeSet::new();
        if repeats < 2 {
            ruled_out = &all_goals(&all_runs(&interpreter, [bound.max(2), 2])) - &met;
        }
        assert_eq!(BTreeSet::from_iter(plan.uncovered().map(|goal| goal.describe(model))), ruled_out);

        if bound > repeats {
            let is_own = |goal: &&String| !goal.starts_with("loop") && !goal.starts_with("order");
            let lower_runs = all_runs(&interpreter, [bound - 1, repeats]);
            let lower = all_goals(&lower_runs);
            let mut shorter = listed.clone();
            shorter.retain(|each| {
                lower_runs.iter().any(|run| run.input == input(each) && each.story().eq(run.story.clone()))
            });
            assert!(
                met.iter().filter(is_own).any(|goal| !lower.contains(goal))
                    || effects_shown(model, shorter) < effects_shown(model, listed),
                "a lower bound would do"
            );
        }
        true
    });
}

#[test]
fn plans_of_spaces_too_large_to_list_are_legal_runs() {
    for_models(
        60,
        |seed| generate::activity(6 * seed),
        |model, text| {
            let (interpreter, plan) = (Interpreter::new(text), model.plan(&options("")).unwrap());
            let sightings = interpreter.sightings();
            replay(&plan, &interpreter, |run| goals(run, &sightings));
            plan.uncovered().count() == 0
        },
    );
}

#[test]
fn until_revisit_is_every_path_up_to_a_dead_end_or_a_revisit() {
    for_models(200, generate::lts, |model, text| {
        let Some(listed) = few(model, &options("derive = until_revisit"), 500) else { return false };
        let interpreter = Interpreter::new(text);
        let (mut open, mut paths) =
            (Vec::from_iter(interpreter.starts().into_iter().map(|run| (run, Vec::new()))), Vec::new());
        while let Some((run, mut seen)) = open.pop() {
            let next = if seen.contains(&run.state()) { Vec::new() } else { interpreter.next(&run) };
            seen.push(run.state());
            paths.extend((next.is_empty() && !run.story.is_empty()).then_some((run.input, run.story)));
            open.extend(next.into_iter().map(|next| (next, seen.clone())));
        }
        assert_eq!(stories(&listed), sorted(paths));
        true
    });
}

fn two_actions<'m>(model: &'m Model, text: &str) -> [&'m str; 2] {
    [text.len(), text.len() / 7].map(|pick| model.actions[pick % model.actions.len()].name.as_str())
}

#[test]
fn avoid_and_through_filter_the_space() {
    for_models(
        80,
        |seed| generate::activity(2 * seed + 1),
        |model, text| {
            let Some(mut expected) = few(model, &options(""), 2000) else { return false };
            let [avoid, through] = two_actions(model, text);
            expected.retain(|scenario| {
                scenario.steps().all(|step| step != avoid) && scenario.steps().any(|step| step == through)
            });
            let found = few(model, &options(&format!("avoid = [{avoid}], through = [{through}]")), 2000);
            assert_eq!(stories(&found.unwrap_or_default()), stories(&expected));
            true
        },
    );
}

#[test]
fn a_pin_is_the_cheapest_scenario_through_its_stops() {
    for_models(
        80,
        |seed| generate::activity(2 * seed + 1),
        |model, text| {
            let Some(all) = few(model, &options(""), 2000) else { return false };
            let stops = two_actions(model, text);
            let passes = |scenario: &&Scenario<'_>| {
                scenario.steps().skip_while(|step| *step != stops[0]).skip(1).any(|step| step == stops[1])
            };
            let pin = model.scenario(stops).ok();
            assert!(pin.iter().all(|pin| passes(&pin)));
            assert_eq!(pin.map(|pin| pin.cost()), all.iter().filter(passes).map(Scenario::cost).min());
            true
        },
    );
}

#[test]
fn the_transitions_of_a_space_are_those_of_its_scenarios() {
    for_models(
        80,
        |seed| generate::activity(2 * seed + 1),
        |model, text| {
            let [avoid, _] = two_actions(model, text);
            let options = options(&format!("avoid = [{avoid}]"));
            let Some(scenarios) = few(model, &options, 2000) else { return false };
            let taken = BTreeSet::from_iter(scenarios.iter().flat_map(Scenario::transitions));
            assert_eq!(model.space(&options).unwrap().transitions(), taken);
            true
        },
    );
}
