//! Where a walk has been, and the shortest way that it knows to each place.

use ritedap_machine::hash::Rng;

use crate::routes::{EdgeId, Routes, VertexId};

/// How many vertices compete for being the rarest.
const CANDIDATES: usize = 12;

#[derive(Default)]
pub(super) struct Visits {
    /// By vertex.
    visits: Vec<Option<Visit>>,
    visited: Vec<VertexId>,
}

#[derive(Clone, Copy)]
struct Visit {
    times: u32,
    /// The last edge of the shortest known way, and that way's length. A scenario's first vertex has none.
    via: Option<EdgeId>,
    distance: u32,
}

impl Visits {
    /// Notes that a scenario has come to `vertex`, by an edge and from that edge's source, or by starting.
    pub fn add(&mut self, vertex: VertexId, via: Option<(EdgeId, VertexId)>) {
        if self.visits.len() <= vertex.index() {
            self.visits.resize(vertex.index() + 1, None);
        }
        let distance = via.map_or(0, |(_, source)| self.of(source).distance + 1);
        let via = via.map(|(edge, _)| edge);
        let visit = self.visits[vertex].get_or_insert_with(|| {
            self.visited.push(vertex);
            Visit { times: 0, via, distance }
        });
        visit.times = visit.times.saturating_add(1);
        if distance < visit.distance {
            visit.via = via;
            visit.distance = distance;
        }
    }

    fn of(&self, vertex: VertexId) -> Visit {
        self.visits[vertex].expect("it was visited")
    }

    /// The first vertex and the edges of the way to a vertex that was seldom visited.
    pub fn way_to_a_rare_one(&self, routes: &Routes, rng: &mut Rng) -> Option<(VertexId, Vec<EdgeId>)> {
        let candidates =
            (0..CANDIDATES.min(self.visited.len())).map(|_| self.visited[rng.below(self.visited.len())]);
        let mut vertex = candidates.min_by_key(|&vertex| self.of(vertex).times)?;
        let mut edges = Vec::new();
        while let Some(edge) = self.of(vertex).via {
            edges.push(edge);
            vertex = routes.source(edge);
        }
        edges.reverse();
        Some((vertex, edges))
    }
}
