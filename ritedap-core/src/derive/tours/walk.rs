//! A greedy walk: always on to the nearest edge that meets a new goal.
//!
//! The nearest may lie past a point of no return. A careful walk puts those off, and restarts only if it must.

use std::cmp::Reverse;

use super::arcs::{ArcId, restart_from};
use super::{HELP, ShortestPaths};
use crate::Error;
use crate::graph::{EdgeId, Graph, Path, ROOT, Search, VertexId, Weight};
use crate::limits::Meter;
use crate::machine::hash::Rng;

pub(super) struct Greedy {
    /// One for each restart, of any length.
    pub walks: Vec<Path>,
    /// The edges on them that met new goals.
    pub required: Vec<EdgeId>,
}

/// Given [`heights`], the walk is careful.
pub(super) fn greedy(
    shortest_paths: &ShortestPaths<'_>,
    heights: Option<&[u32]>,
    rng: &mut Rng,
    meter: &Meter,
) -> Result<Greedy, Error> {
    let graph = shortest_paths.graph;
    let is_open = Vec::from_iter(shortest_paths.edges_per_goal().into_iter().map(|count| count > 0));
    let mut open_goals = is_open.iter().filter(|&&open| open).count();
    let mut walker = Walker { shortest_paths, heights, is_open, search: Search::new(graph.len()), rng };
    let mut here = ROOT;
    let mut walks = Vec::new();
    let mut walk = Path::new();
    let mut required = Vec::new();
    while open_goals > 0 {
        let target = walker.next_target(here, meter)?;
        for arc in walker.route_through(target) {
            match arc.edge(graph) {
                Some(edge) => walk.push(edge),
                None => walks.push(std::mem::take(&mut walk)),
            }
        }
        for &goal in shortest_paths.goals(target) {
            if walker.is_open[goal] {
                walker.is_open[goal] = false;
                open_goals -= 1;
            }
        }
        required.push(target);
        here = graph.edges[target].to;
    }
    walks.push(walk);
    Ok(Greedy { walks, required })
}

/// For each node, the most points of no return that a path from it can pass.
pub(super) fn heights(graph: &Graph) -> Vec<u32> {
    let mut heights = vec![0; graph.len()];
    // Components come after all that they lead to, and a component's own nodes are still at 0.
    for component in petgraph::algo::kosaraju_scc(&graph.digraph()) {
        let mut below = 0;
        for node in &component {
            for edge in graph.edges_from(VertexId::new(node.index())) {
                below = below.max(heights[edge.to]);
            }
        }
        for node in &component {
            heights[node.index()] = below + 1;
        }
    }
    heights
}

struct Walker<'w> {
    shortest_paths: &'w ShortestPaths<'w>,
    heights: Option<&'w [u32]>,
    /// For each goal, whether it is still to be met.
    is_open: Vec<bool>,
    search: Search<ArcId>,
    rng: &'w mut Rng,
}

/// An edge that meets an open goal. The greatest is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    height: u32,
    distance: Reverse<Weight>,
    /// What stays in its node goes first, which saves coming back for it.
    is_self_loop: bool,
    tie_break: u64,
    edge: EdgeId,
}

impl Walker<'_> {
    #[inline(always)]
    fn height(&self, node: VertexId) -> u32 {
        match self.heights {
            Some(heights) => heights[node.index()],
            None => 0,
        }
    }

    /// Searches from `here` for the best [`Candidate`].
    fn next_target(&mut self, here: VertexId, meter: &Meter) -> Result<EdgeId, Error> {
        let graph = self.shortest_paths.graph;
        let restart_weight =
            if self.heights.is_some() { Weight { penalty: 1, ..Weight::ZERO } } else { Weight::ZERO };
        let mut best: Option<Candidate> = None;
        let mut arcs_seen = 0;
        self.search.clear();
        self.search.offer(here, Weight::ZERO, None);
        while let Some((node, distance)) = self.search.settle() {
            if let Some(best) = &best {
                let has_restarted = node == ROOT && here != ROOT;
                if best.height >= self.height(here) || has_restarted {
                    break;
                }
                if best.height >= self.height(node) {
                    continue;
                }
            }
            for id in graph.exits(node) {
                arcs_seen += 1;
                let edge = &graph.edges[id];
                self.search.offer(edge.to, distance.plus(edge.weight()), Some(ArcId::of_edge(id)));
                if self.shortest_paths.goals(id).iter().any(|&goal| self.is_open[goal]) {
                    best = best.max(Some(Candidate {
                        height: self.height(edge.to),
                        distance: Reverse(distance),
                        is_self_loop: edge.to == edge.from,
                        tie_break: self.rng.next_u64(),
                        edge: id,
                    }));
                }
            }
            if let Some(restart) = restart_from(graph, node) {
                arcs_seen += 1;
                if best.is_none() {
                    self.search.offer(ROOT, distance.plus(restart_weight), Some(restart));
                }
            }
        }
        meter.spend(2 * arcs_seen, "finding tours", HELP)?;
        Ok(best.expect("restarts connect all nodes").edge)
    }

    /// The arcs by which the last search came to `target`, and then that edge.
    fn route_through(&self, target: EdgeId) -> Vec<ArcId> {
        let mut route = Vec::new();
        let mut previous = Some(ArcId::of_edge(target));
        while let Some(arc) = previous {
            route.push(arc);
            previous = self.search.via[arc.source(self.shortest_paths.graph)];
        }
        route.reverse();
        route
    }
}
