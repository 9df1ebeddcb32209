//! The orders over a list of scenarios, exactly as they are defined. Ties go to the earlier in the list.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::value::Value;
use crate::graph::{Graph, Path};
use crate::limits::Meter;
use crate::{Cost, Error, Risk, Space};

fn score(graph: &Graph, scenario: &Path, scores: &[Risk]) -> Risk {
    graph.risk_ids(scenario).map(|risk_id| scores[risk_id.index()]).sum()
}

/// TRSP and TACP.
pub(super) fn ranked<'s>(
    graph: &Graph,
    list: &'s [Path],
    scores: &[Risk],
) -> impl Iterator<Item = Path> + use<'s> {
    let mut paths =
        Vec::from_iter(list.iter().map(|scenario| (Reverse(score(graph, scenario, scores)), scenario)));
    paths.sort_by_key(|(score, _)| *score);
    paths.into_iter().map(|(_, path)| path.clone())
}

/// ARSP and AACP.
pub(super) fn additional<'s>(space: &'s Space<'_>, list: &'s [Path], scores: Vec<Risk>) -> super::Prefix<'s> {
    let graph = space.explored.graph();
    let adds = |scores: &Vec<Risk>, scenario: &Path| {
        let score = score(graph, scenario, scores);
        if score > Risk::ZERO { Some(score) } else { None }
    };
    let cover = |scores: &mut Vec<Risk>, scenario: &Path| {
        for action in graph.risk_ids(scenario) {
            scores[action] = Risk::ZERO;
        }
    };
    Box::new(greedy(Meter::new(&space.model.limits), list, scores, adds, cover))
}

/// What `risk_per_cost` compares. Ratios are the bits of floats that are not negative, which sort as the floats do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    meets_goal: bool,
    value_per_cost: u64,
    transitions_per_cost: u64,
    goals_per_cost: u64,
    goals: usize,
}

/// Of the scenarios that meet a new goal, the most new value for the cost, then the most new transitions, and then
/// the most new goals. It skips those that would take the total cost past `room`.
pub(super) fn risk_per_cost<'s>(
    space: &'s Space<'_>,
    list: &'s [Path],
    value: Value<'s>,
    room: Cost,
) -> super::Prefix<'s> {
    let graph = space.explored.graph();
    let adds = |(value, room): &(Value<'_>, Cost), scenario: &Path| {
        let gain = value.gain(scenario);
        let cost = graph.cost(scenario);
        if (gain.value == 0 && gain.goals == 0) || cost > *room {
            return None;
        }
        let cost = cost.0 as f64;
        Some(Merit {
            meets_goal: gain.goals > 0,
            value_per_cost: (gain.value as f64 / cost.max(1.0)).to_bits(),
            transitions_per_cost: (gain.transitions as f64 / cost.max(value.least_cost)).to_bits(),
            goals_per_cost: (gain.goals as f64 / cost.max(value.least_cost)).to_bits(),
            goals: gain.goals,
        })
    };
    let cover = |(value, room): &mut (Value<'_>, Cost), scenario: &Path| {
        value.cover(scenario);
        room.0 -= graph.cost(scenario).0;
    };
    Box::new(greedy(Meter::new(&space.model.limits), list, (value, room), adds, cover))
}

/// Takes the scenario that adds most until none adds anything. What a scenario adds can only fall, so an
/// old figure is an upper bound, and few need to be looked at again (Minoux's lazy greedy).
fn greedy<S, K: Ord>(
    meter: Meter,
    list: &[Path],
    mut state: S,
    adds: impl Fn(&S, &Path) -> Option<K>,
    cover: impl Fn(&mut S, &Path),
) -> impl Iterator<Item = Result<Path, Error>> {
    let first = list
        .iter()
        .enumerate()
        .filter_map(|(index, scenario)| Some((adds(&state, scenario)?, Reverse(index))));
    let mut queue = BinaryHeap::from_iter(first);
    std::iter::from_fn(move || {
        loop {
            let (bound, Reverse(index)) = queue.pop()?;
            let scenario = &list[index];
            if let Err(error) =
                meter.spend(scenario.len() / 4, "ordering", "use `order = total_risk`, or a `budget`")
            {
                return Some(Err(error));
            }
            match adds(&state, scenario) {
                Some(now) if now == bound => {
                    cover(&mut state, scenario);
                    return Some(Ok(scenario.clone()));
                }
                Some(now) => queue.push((now, Reverse(index))),
                None => {}
            }
        }
    })
}
