//! Tours against the naive interpreter, and against the least cost by brute force.

use std::collections::{BTreeMap, BTreeSet};

use ritedap_core::model::{NodeId, NodeKind};
use ritedap_core::{Goal, Model};

use crate::derivation::replay;
use crate::interpreter::{Interpreter, Run, Sightings, basic_goals, goals};
use crate::{for_models, generate, options};

/// Runs that end with each two steps in a row from each state. `None` if some input allows no step at all.
fn explore(interpreter: &Interpreter) -> Option<Vec<Run>> {
    let (mut open, mut seen, mut runs) = (interpreter.starts(), BTreeSet::new(), Vec::new());
    if open.iter().any(|start| interpreter.next(start).is_empty()) {
        return None;
    }
    while let Some(run) = open.pop() {
        if seen.insert((run.state(), run.story.last().cloned())) {
            open.extend(interpreter.next(&run));
        }
        runs.extend((!run.story.is_empty()).then_some(run));
    }
    Some(runs)
}

#[test]
fn tours_meet_every_goal_and_each_of_the_least_meets_one_alone() {
    for_models(300, generate::lts, |model, text| {
        let interpreter = Interpreter::new(text);
        let Some(runs) = explore(&interpreter) else { return false };
        let sightings = interpreter.sightings();

        for (derive, max_steps) in [
            ("transitions", 50),
            ("transitions", 3),
            ("conformance", 50),
            ("conformance", 3),
            ("transition_pairs", 6),
        ] {
            let plan = model.plan(&options(&format!("derive = {derive}, max_steps = {max_steps}"))).unwrap();
            let is_least = derive == "transitions";
            let goals_of =
                |run: &Run| if is_least { basic_goals(run, &sightings) } else { goals(run, &sightings) };
            let met = replay(&plan, &interpreter, goals_of);
            assert_eq!(
                BTreeSet::from_iter(met.iter().flatten().cloned()),
                runs.iter().flat_map(goals_of).collect()
            );
            if is_least {
                assert!(plan.uncovered().all(|goal| matches!(goal, Goal::Assignment(..))));
                let is_alone = |goal: &String| met.iter().filter(|other| other.contains(goal)).count() == 1;
                assert!(met.iter().all(|own| own.iter().any(is_alone)), "a tour is redundant");
            } else {
                assert_eq!(plan.uncovered().count(), 0);
                assert!(
                    plan.scenarios().iter().all(|planned| !planned.adds.is_empty()),
                    "a tour adds nothing"
                );
            }

            let stories =
                Vec::from_iter(plan.scenarios().iter().map(|planned| Vec::from_iter(planned.story())));
            if derive == "transition_pairs" {
                let pairs = BTreeSet::from_iter(stories.iter().flat_map(|story| story.windows(2)));
                assert!(runs.iter().flat_map(|run| run.story.windows(2)).all(|pair| pairs.contains(pair)));
            }
            let is_raised = plan.settings().iter().any(|(_, value)| value.contains("raised"));
            assert!(stories.iter().all(|story| !story.is_empty() && (story.len() <= max_steps || is_raised)));
        }
        true
    });
}

/// Dijkstra over the current state, or none between tours, and the set of transitions taken.
fn least_cost(model: &Model) -> f64 {
    let may_stop =
        |node: NodeId| !model.has_final_states() || model[node].kind == NodeKind::State { is_final: true };
    let (mut queue, mut done) = (BTreeSet::from([(0, None::<NodeId>, 0u32)]), BTreeMap::new());
    while let Some((cost, node, taken)) = queue.pop_first() {
        if node.is_none() && taken.count_ones() as usize == model.transitions.len() {
            return cost as f64;
        }
        if done.insert((node, taken), cost).is_some() {
            continue;
        }
        let Some(node) = node else {
            queue.insert((cost + model.setup.seconds() as u64, Some(model.activities[0].start), taken));
            continue;
        };
        queue.extend(may_stop(node).then_some((cost, None, taken)));
        queue.extend(model[node].exits.iter().map(|&id| {
            (cost + model[id].cost.seconds() as u64, Some(model[id].to), taken | 1 << id.index())
        }));
    }
    unreachable!("a sound model has tours")
}

#[test]
fn without_variables_tours_cost_the_least() {
    for_models(
        300,
        |seed| generate::lts(2 * seed),
        |model, _| {
            assert_eq!(
                model.plan(&options("derive = transitions")).unwrap().cost().seconds(),
                least_cost(model)
            );
            true
        },
    );
}

/// Breadth-first search over the current state and the goals met so far.
fn least_steps(interpreter: &Interpreter, sightings: &Sightings, all: usize) -> usize {
    let (mut layer, mut seen) = (interpreter.starts(), BTreeSet::new());
    for steps in 1.. {
        let mut next = Vec::from_iter(layer.iter().flat_map(|run| interpreter.next(run)));
        if next.iter().any(|run| interpreter.can_stop(run) && basic_goals(run, sightings).len() == all) {
            return steps;
        }
        for run in next.clone().iter().filter(|run| interpreter.can_stop(run)) {
            for mut again in interpreter.starts() {
                again.goals.extend(run.goals.clone());
                again.sightings.extend(run.sightings.clone());
                next.push(again);
            }
        }
        layer = next
            .into_iter()
            .filter(|run| seen.insert((run.state(), run.story.is_empty(), basic_goals(run, sightings))))
            .collect();
    }
    unreachable!()
}

#[test]
fn with_variables_tours_are_near_the_least() {
    let (mut found, mut least) = (0, 0);
    let unit_costs = |seed| {
        ["2s", "3s", "7s"].iter().fold(generate::lts(2 * seed + 1), |text, cost| {
            text.replace(cost, if *cost == "3s" { "0s" } else { "1s" })
        })
    };
    for_models(150, unit_costs, |model, text| {
        let interpreter = Interpreter::new(text);
        let Some(runs) = explore(&interpreter).filter(|_| model.transitions.len() <= 5) else {
            return false;
        };
        let sightings = interpreter.sightings();
        let all = BTreeSet::from_iter(runs.iter().flat_map(|run| basic_goals(run, &sightings)));
        found += model.plan(&options("derive = transitions")).unwrap().cost().seconds() as usize;
        least += least_steps(&interpreter, &sightings, all.len());
        true
    });
    assert!(least <= found && found * 100 <= least * 102, "{found} steps against {least}");
}
