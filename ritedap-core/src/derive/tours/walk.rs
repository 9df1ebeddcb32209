//! A greedy walk: always on to the nearest edge that meets a new goal.
//!
//! The nearest may lie past a point of no return. A careful walk puts those off, and restarts only if it must.

use std::cmp::Reverse;

use super::{HELP, ShortestPaths, arc_ends, arcs};
use crate::Error;
use crate::graph::{Graph, Path, ROOT, Search};
use crate::limits::Meter;
use crate::machine::hash::Rng;

/// Further than any path.
const LAST_RESORT: u128 = 1 << 120;

/// For each node, the most points of no return that a path from it can pass.
pub(super) fn heights(graph: &Graph) -> Vec<u32> {
    let mut heights = vec![0; graph.len()];
    // Components come after all that they lead to, and a component's own nodes are still at 0.
    for part in petgraph::algo::kosaraju_scc(&graph.digraph()) {
        let below = part
            .iter()
            .flat_map(|node| &graph.edges[graph.exits(node.index())])
            .map(|edge| heights[edge.to as usize])
            .max();
        part.iter().for_each(|node| heights[node.index()] = below.unwrap_or(0) + 1);
    }
    heights
}

/// Given `heights`, the walk is careful. Returns the walks, one for each restart and of any length, and the
/// edges on them that met new goals.
pub(super) fn greedy(
    shortest_paths: &ShortestPaths<'_>,
    heights: Option<&[u32]>,
    rng: &mut Rng,
    meter: &Meter,
) -> Result<(Vec<Path>, Vec<u32>), Error> {
    let graph = shortest_paths.graph;
    let mut is_open = Vec::from_iter(shortest_paths.places().into_iter().map(|places| places > 0));
    let mut left = is_open.iter().filter(|&&open| open).count();
    let (mut search, mut here) = (Search::new(graph.len()), ROOT);
    let (mut walks, mut required) = (vec![Path::new()], Vec::new());
    while left > 0 {
        search.clear();
        search.offer(here, 0, Search::SOURCE);
        let height = |node: usize| heights.map_or(0, |heights| heights[node]);
        let (mut target, mut looked) = (None::<(u32, _, _, _, usize)>, 0);
        while let Some((node, distance)) = search.settle() {
            match target {
                Some((best, ..)) if best >= height(here) || (node == ROOT && here != ROOT) => break,
                Some((best, ..)) if best >= height(node) => continue,
                _ => {}
            }
            for arc in arcs(graph, node) {
                looked += 1;
                let Some(edge) = graph.edges.get(arc) else {
                    if target.is_none() {
                        search.offer(
                            ROOT,
                            distance + if heights.is_some() { LAST_RESORT } else { 0 },
                            arc as u32,
                        );
                    }
                    continue;
                };
                search.offer(edge.to as usize, distance + edge.weight(), arc as u32);
                if shortest_paths.usable[arc] && graph.goals(edge).iter().any(|goal| is_open[goal.index()]) {
                    // What stays here goes first, which saves coming back for it.
                    let rank = (
                        height(edge.to as usize),
                        Reverse(distance),
                        edge.to == edge.from,
                        rng.next_u64(),
                        arc,
                    );
                    target = target.max(Some(rank));
                }
            }
        }
        meter.spend(2 * looked, "finding tours", HELP)?;

        let mut route = Vec::from_iter(target.map(|(.., arc)| arc));
        required.push(route[0] as u32);
        here = arc_ends(graph, route[0]).1;
        for goal in graph.goals(&graph.edges[route[0]]) {
            left -= usize::from(std::mem::take(&mut is_open[goal.index()]));
        }
        while let via = search.via[arc_ends(graph, route[route.len() - 1]).0]
            && via != Search::SOURCE
        {
            route.push(via as usize);
        }
        for arc in route.into_iter().rev() {
            match walks.last_mut().filter(|_| arc < graph.edges.len()) {
                Some(walk) => walk.push(arc as u32),
                None => walks.push(Path::new()),
            }
        }
    }
    Ok((walks, required))
}
