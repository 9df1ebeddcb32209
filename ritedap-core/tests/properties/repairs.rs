//! The repair of a scenario that an edit made illegal, against every scenario of about its length.

use ritedap_core::machine::Trace;
use ritedap_core::{Explored, Scenario};

use crate::kept::{Case, Setup, if_still_legal, with_id};

/// The scenarios with these inputs and at most `length` transitions, unless they are too many.
fn all_up_to<'m>(length: usize, inputs: &[i64], explored: &Explored<'m>) -> Option<Vec<Scenario<'m>>> {
    let program = explored.program();
    let mut open = vec![(program.start(inputs), Trace::new(inputs.to_vec()))];
    let mut traces = Vec::new();
    for _ in 0..3000 {
        let Some((state, trace)) = open.pop() else {
            return Some(traces.into_iter().map(|trace| explored.scenario_of(trace).unwrap()).collect());
        };
        if trace.choices.len() < length {
            for choice in program.enabled(&state).unwrap() {
                let mut longer = trace.clone();
                longer.push(choice, &[]);
                open.push((program.apply(&state, choice, &[]).unwrap(), longer));
            }
        }
        if program.can_stop(&state) {
            traces.push(trace);
        }
    }
    None
}

/// A step of an LTS is the same step wherever it leads, so its target is left out.
fn steps(scenario: &Scenario<'_>) -> Vec<String> {
    scenario.story().map(|line| line.split("]->").next().unwrap().to_owned()).collect()
}

/// How many of the old steps the scenario passes in order: the length of a longest common subsequence.
fn passed(old: &[String], scenario: &Scenario<'_>) -> usize {
    let mut longest = vec![0; old.len() + 1];
    for step in steps(scenario) {
        let before = longest.clone();
        for (index, old_step) in old.iter().enumerate() {
            longest[index + 1] =
                if *old_step == step { before[index] + 1 } else { longest[index].max(before[index + 1]) };
        }
    }
    longest[old.len()]
}

#[test]
fn a_repair_is_a_cheapest_scenario_of_those_that_pass_most_old_steps() {
    let mut repairs = 0;
    Setup { seeds: 30, parts: 8..=15, ..Setup::with("") }.for_edits(|Case { before, kept, .. }| {
        for old in before.scenarios().iter().filter(|old| old.pin.is_none()) {
            let Some(new) = with_id(kept, &old.short_id) else { continue };
            if if_still_legal(&old.scenario, kept.explored()).is_some() {
                continue;
            }
            let length = old.transitions().count().max(new.transitions().count()) + 2;
            let Some(all) = all_up_to(length, &new.scenario.trace().inputs, kept.explored()) else {
                continue;
            };
            let steps = steps(&old.scenario);
            let merit =
                |scenario: &Scenario<'_>| (passed(&steps, scenario), std::cmp::Reverse(scenario.cost()));
            let own = merit(&new.scenario);
            for other in &all {
                assert!(merit(other) <= own, "{steps:?} became {:?}, but {other:?} is better", new.scenario);
            }
            repairs += 1;
        }
    });
    assert!(repairs >= 50, "only {repairs} repairs were checked");
}
