//! Where a walk has been, and the shortest way that it knows to each place.

use ritedap_machine::hash::Rng;

use crate::routes::{EdgeId, Routes, VertexId};

/// How many classes compete for being the rarest.
const CANDIDATES: usize = 12;

#[derive(Default)]
pub(super) struct Visits {
    /// By vertex.
    ways: Vec<Option<Way>>,
    /// By the class of a vertex.
    visits: Vec<Option<Visit>>,
    visited: Vec<usize>,
}

/// The shortest known way to a vertex.
#[derive(Clone, Copy)]
struct Way {
    /// Its last edge. A scenario's first vertex has none.
    via: Option<EdgeId>,
    length: u32,
}

#[derive(Clone, Copy)]
struct Visit {
    times: u32,
    /// The vertex of the class that has the shortest way.
    nearest: VertexId,
}

impl Visits {
    /// Notes that a scenario has come to `vertex`, by an edge or by starting.
    pub fn add(&mut self, routes: &Routes, vertex: VertexId, via: Option<EdgeId>) {
        let length = via.map_or(0, |edge| self.way(routes.source(edge)).length + 1);
        let way = slot(&mut self.ways, vertex.index());
        if way.is_none_or(|way| length < way.length) {
            *way = Some(Way { via, length });
        }

        let class = routes.class(vertex);
        let mut visit = slot(&mut self.visits, class).unwrap_or_else(|| {
            self.visited.push(class);
            Visit { times: 0, nearest: vertex }
        });
        visit.times = visit.times.saturating_add(1);
        if length < self.way(visit.nearest).length {
            visit.nearest = vertex;
        }
        self.visits[class] = Some(visit);
    }

    fn way(&self, vertex: VertexId) -> Way {
        self.ways[vertex].expect("it was visited")
    }

    /// The first vertex and the edges of the way to a class that was seldom visited.
    pub fn way_to_a_rare_one(&self, routes: &Routes, rng: &mut Rng) -> Option<(VertexId, Vec<EdgeId>)> {
        let candidates = (0..CANDIDATES.min(self.visited.len()))
            .filter_map(|_| self.visits[self.visited[rng.below(self.visited.len())]]);
        let mut vertex = candidates.min_by_key(|visit| visit.times)?.nearest;
        let mut edges = Vec::new();
        while let Some(edge) = self.way(vertex).via {
            edges.push(edge);
            vertex = routes.source(edge);
        }
        edges.reverse();
        Some((vertex, edges))
    }
}

/// An entry of a table that grows as needed.
fn slot<T: Clone>(table: &mut Vec<Option<T>>, index: usize) -> &mut Option<T> {
    if table.len() <= index {
        table.resize(index + 1, None);
    }
    &mut table[index]
}
