//! The ways from one vertex that take the fewest steps and the least luck, by Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use ritedap_machine::Kind;

use super::Odds;
use crate::routes::{EdgeId, Routes, VertexId};

/// From how many vertices a search tries every edge. Past that, it keeps to the scenario's own.
const MOST_EXPANDED: usize = 2000;
const MOST_EXPANDED_WITH_ARGUMENTS: usize = 30;

/// What a miss is taken to cost, in edges.
const MISS: f64 = 6.0;

/// The weight of an edge off the scenario of an activity, where the branches taken are part of what it tests.
const DETOUR: f64 = 8.0;

/// The edges of a scenario, by their source.
pub(super) type OwnEdges = HashMap<VertexId, Vec<EdgeId>>;

pub(super) struct Ways {
    pub from: VertexId,
    /// The vertices that were reached, the nearest first.
    pub nearest: Vec<VertexId>,
    best: HashMap<VertexId, (u64, Option<EdgeId>)>,
}

impl Ways {
    /// Searches until it reaches `goal`, and takes no edge that is `shut`.
    pub fn new(
        routes: &mut Routes,
        odds: &Odds,
        own: &OwnEdges,
        shut: &[EdgeId],
        from: VertexId,
        goal: Option<VertexId>,
    ) -> Self {
        let most = if routes.has_arguments { MOST_EXPANDED_WITH_ARGUMENTS } else { MOST_EXPANDED };
        let detour = if routes.program.kind == Kind::Activity { DETOUR } else { 1.0 };
        let mut ways = Self { from, nearest: Vec::new(), best: HashMap::from([(from, (0, None))]) };
        let mut queue = BinaryHeap::from([Reverse((0, from))]);
        while let Some(Reverse((distance, vertex))) = queue.pop() {
            if ways.best[&vertex].0 < distance {
                continue;
            }
            ways.nearest.push(vertex);
            if Some(vertex) == goal {
                break;
            }
            let mut edges = Vec::from_iter(own.get(&vertex).into_iter().flatten().map(|&edge| (edge, 1.0)));
            if ways.nearest.len() <= most && !routes.is_overfull() {
                edges.extend(routes.samples(vertex).iter().map(|&edge| (edge, detour)));
            }
            for (edge, length) in edges {
                if shut.contains(&edge) {
                    continue;
                }
                let misses = 1.0 / odds.of(routes, &[edge]) - 1.0;
                let (target, distance) = (routes.target(edge), distance + (length + MISS * misses) as u64);
                if ways.best.get(&target).is_none_or(|&(best, _)| distance < best) {
                    ways.best.insert(target, (distance, Some(edge)));
                    queue.push(Reverse((distance, target)));
                }
            }
        }
        ways
    }

    /// The way to a vertex, from its last edge to its first.
    pub fn back_from(&self, routes: &Routes, mut vertex: VertexId) -> Option<Vec<EdgeId>> {
        let mut edges = Vec::new();
        while let Some(edge) = self.best.get(&vertex)?.1 {
            edges.push(edge);
            vertex = routes.source(edge);
        }
        Some(edges)
    }
}
