//! Breadth-first search, within a bound.

use std::collections::HashMap;

use super::{EdgeId, Routes, VertexId};

/// With arguments, each vertex leads to dozens of new ones. A search then ends once it has seen so many.
const MOST_SEEN_WITH_ARGUMENTS: usize = 150;

/// What a search has seen.
pub(super) struct Search {
    pub seen: Vec<VertexId>,
    /// The edges that were seen into each vertex. The first is the one by which it was found.
    pub entries: HashMap<VertexId, Vec<EdgeId>>,
    pub found: Option<VertexId>,
    /// Whether it ended with vertices left to look at.
    pub is_cut_short: bool,
}

impl Search {
    pub fn from(vertex: VertexId) -> Self {
        Self {
            seen: vec![vertex],
            entries: HashMap::from([(vertex, Vec::new())]),
            found: None,
            is_cut_short: false,
        }
    }

    /// Follows the edges out of a vertex. The vertices that are new come last in `seen`.
    pub fn expand(&mut self, routes: &mut Routes, vertex: VertexId) {
        if routes.is_known_trap(vertex) {
            return;
        }
        for &edge in routes.samples(vertex).iter() {
            let to = routes.target(edge);
            let entries = self.entries.entry(to).or_insert_with(|| {
                self.seen.push(to);
                Vec::new()
            });
            entries.push(edge);
        }
    }
}

impl Routes {
    /// The fewest edges from a vertex to one that `is_goal`, if that is among the nearest `most` vertices.
    pub fn shortest(
        &mut self,
        from: VertexId,
        most: usize,
        is_goal: impl FnMut(&mut Self, VertexId) -> bool,
    ) -> Option<Vec<EdgeId>> {
        let search = self.breadth_first(from, most, is_goal);
        let mut vertex = search.found?;
        let mut edges = Vec::new();
        while vertex != from {
            let edge = search.entries[&vertex][0];
            edges.push(edge);
            vertex = self.edges[edge].from;
        }
        edges.reverse();
        Some(edges)
    }

    pub(super) fn breadth_first(
        &mut self,
        from: VertexId,
        most: usize,
        mut is_goal: impl FnMut(&mut Self, VertexId) -> bool,
    ) -> Search {
        let mut search = Search::from(from);
        let mut next = 0;
        while next < search.seen.len().min(most) {
            let vertex = search.seen[next];
            next += 1;
            if is_goal(self, vertex) {
                search.found = Some(vertex);
                break;
            }
            if self.is_overfull() || (self.has_arguments && search.seen.len() >= MOST_SEEN_WITH_ARGUMENTS) {
                search.is_cut_short = true;
            } else {
                search.expand(self, vertex);
            }
        }
        search.is_cut_short |= next < search.seen.len();
        search
    }
}
