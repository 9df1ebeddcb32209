//! Tours that meet every goal at little cost: the directed postman problem, with restarts.
//!
//! Where each goal lies on one edge, a minimum-cost flow gives the least cost, and only `max_steps` adds to
//! it. Where a goal can be met in several places the problem is NP-hard: greedy walks choose the places, the
//! flow connects them anew, and the cheapest result wins.

mod circuit;
mod cut;
mod flow;
mod shortest_paths;
mod walk;

use crate::goal::Goals;
use crate::graph::{Edge, Graph, Path, ROOT, TooLarge};
use crate::limits::Meter;
use crate::machine::hash::Rng;
use crate::{Error, Limits, Model};
use shortest_paths::ShortestPaths;

/// Small graphs get several attempts: as many as fit in this many edges.
const EFFORT: usize = 4000;

/// The tours, and `max_steps` if a goal needed it raised.
pub(super) fn tours(
    graph: &Graph,
    goals: usize,
    max_steps: u32,
    limits: &Limits,
) -> Result<(Vec<Path>, Option<u32>), Error> {
    let shortest_paths = ShortestPaths::new(graph, goals, max_steps as usize);
    let meter = Meter::new(limits);
    let forced = shortest_paths.forced();
    let balanced = forced.as_ref().map(|required| flow::balance(graph, required, &meter)).transpose()?;

    let mut best: Option<(_, Vec<Path>)> = None;
    let heights = balanced.is_none().then(|| walk::heights(graph));
    for seed in 0..(EFFORT / graph.edges.len()).clamp(if balanced.is_some() { 1 } else { 2 }, 12) {
        let mut rng = Rng(seed as u64);
        let mut candidates = Vec::new();
        if let Some(times) = &balanced {
            candidates.push(circuit::walks(graph, times, &mut rng, &meter)?);
        } else {
            let (walks, required) = walk::greedy(
                &shortest_paths,
                heights.as_deref().filter(|_| seed % 2 == 0),
                &mut rng,
                &meter,
            )?;
            candidates.push(walks);
            // On a large graph with few goals, the flow costs much and the walk has found most of the gain.
            if graph.edges.len() <= EFFORT.max(16 * required.len()) {
                candidates.push(circuit::walks(
                    graph,
                    &flow::balance(graph, &required, &meter)?,
                    &mut rng,
                    &meter,
                )?);
            }
        }
        for walks in candidates {
            let tours = cut::tighten(&shortest_paths, walks, &meter)?;
            let rank = cut::rank(graph, &tours);
            if best.as_ref().is_none_or(|(best, _)| rank < *best) {
                best = Some((rank, tours));
            }
        }
    }
    let tours = best.into_iter().flat_map(|(_, tours)| tours).map(|tour| graph.origins(&tour));
    Ok((tours.collect(), Some(shortest_paths.max_edges as u32 - 1).filter(|&steps| steps > max_steps)))
}

/// The graph with the last transition beside each state, and a goal for each two that follow each other.
pub(super) fn pairs(model: &Model, graph: &Graph, goals: &mut Goals) -> Result<Graph, Error> {
    let step = |last, edge: &Edge, met: &mut Vec<_>| {
        met.extend(Option::zip(last, edge.transition).map(|(first, second)| goals.pair(first, second)));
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

const HELP: &str = "use smaller ranges or fewer inputs, or narrow the model with `avoid`";

/// Arcs are a graph's edges, and then one for each node: the restart from there.
fn arc_ends(graph: &Graph, arc: usize) -> (usize, usize) {
    match graph.edges.get(arc) {
        Some(edge) => (edge.from as usize, edge.to as usize),
        None => (arc - graph.edges.len(), ROOT),
    }
}

/// The arcs out of a node.
fn arcs(graph: &Graph, node: usize) -> impl Iterator<Item = usize> + use<> {
    graph.exits(node).chain(graph.nodes[node].can_stop.then_some(graph.edges.len() + node))
}
