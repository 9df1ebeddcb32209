//! Tours that meet every goal at little cost: the directed postman problem, with restarts.
//!
//! Where each goal lies on one edge, a minimum-cost flow gives the least cost, and only `max_steps` adds to
//! it. Where a goal can be met in several places the problem is NP-hard: greedy walks choose the places, the
//! flow connects them anew, and the cheapest result wins.

mod arcs;
mod circuit;
mod cut;
mod flow;
mod shortest_paths;
mod walk;

use crate::goal::Goals;
use crate::graph::{Edge, GoalId, Graph, Path, TooLarge};
use crate::limits::Meter;
use crate::machine::hash::Rng;
use crate::model::TransitionId;
use crate::{Error, Limits, Model, Set};
use shortest_paths::ShortestPaths;

/// Small graphs get several attempts: as many as fit in this many edges.
const EFFORT: usize = 4000;
const MAX_ATTEMPTS: usize = 12;

pub(super) struct Tours {
    pub paths: Vec<Path>,
    /// `max_steps`, if a goal needed it raised.
    pub raised: Option<u32>,
}

pub(super) fn tours(graph: &Graph, goals: usize, max_steps: u32, limits: &Limits) -> Result<Tours, Error> {
    let shortest_paths = ShortestPaths::new(graph, goals, max_steps as usize);
    let meter = Meter::new(limits);
    let mut best: Option<(cut::Rank, Vec<Path>)> = None;
    let mut consider = |walks| -> Result<(), Error> {
        let tours = cut::tighten(&shortest_paths, walks, &meter)?;
        let rank = cut::Rank::of(graph, &tours);
        if best.as_ref().is_none_or(|(best_rank, _)| rank < *best_rank) {
            best = Some((rank, tours));
        }
        Ok(())
    };

    let attempts = (EFFORT / graph.edges.len()).min(MAX_ATTEMPTS) as u64;
    if let Some(required) = shortest_paths.forced_edges() {
        let times = flow::balance(graph, &required, &meter)?;
        for seed in 0..attempts.max(1) {
            consider(circuit::walks(graph, &times, &mut Rng(seed), &meter)?)?;
        }
    } else {
        let heights = walk::heights(graph);
        for seed in 0..attempts.max(2) {
            let mut rng = Rng(seed);
            // Every other walk is careful.
            let heights = if seed % 2 == 0 { Some(&heights[..]) } else { None };
            let walk::Greedy { walks, required } = walk::greedy(&shortest_paths, heights, &mut rng, &meter)?;
            consider(walks)?;
            // On a large graph with few goals, the flow costs much and the walk has found most of the gain.
            if graph.edges.len() <= EFFORT.max(16 * required.len()) {
                let times = flow::balance(graph, &required, &meter)?;
                consider(circuit::walks(graph, &times, &mut rng, &meter)?)?;
            }
        }
    }

    let (_, tours) = best.expect("there is at least one attempt");
    let steps = shortest_paths.max_edges as u32 - 1;
    let raised = if steps > max_steps { Some(steps) } else { None };
    Ok(Tours { paths: tours.iter().map(|tour| graph.origins(tour)).collect(), raised })
}

/// The graph with the last transition beside each state, and a goal for each two that follow each other.
pub(super) fn pairs(
    model: &Model,
    graph: &Graph,
    mut goal: impl FnMut(TransitionId, TransitionId) -> Option<GoalId>,
) -> Result<Graph, Error> {
    let step = |last, edge: &Edge, met: &mut Vec<_>| {
        if let (Some(first), Some(second)) = (last, edge.transition) {
            met.extend(goal(first, second));
        }
        Some(edge.transition)
    };
    graph.product(&model.limits, None, step, |_, node| node.can_stop).map_err(|TooLarge| {
        let message = format!(
            "the pairs of {} transitions are past the limit of {} edges",
            graph.edges.len(),
            model.limits.edges()
        );
        Error::limit(message, "use `derive = transitions`, or narrow the model with `avoid`")
    })
}

/// Adds the goal of each two transitions that can follow each other, and marks no edge.
pub(super) fn add_all_pairs(graph: &Graph, goals: &mut Goals) {
    let entries = Set::from_iter(graph.edges.iter().filter_map(|edge| Some((edge.transition?, edge.to))));
    for (first, node) in entries {
        for second in graph.edges_from(node).iter().filter_map(|edge| edge.transition) {
            goals.pair(first, second);
        }
    }
}

const HELP: &str = "use smaller ranges or fewer inputs, or narrow the model with `avoid`";
