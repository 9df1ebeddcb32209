//! Dijkstra's algorithm, with what petgraph's lacks: several sources, the paths themselves, and a restart
//! that costs only what the last search touched.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Edge, Graph, Path, ROOT};

/// A search whose caller supplies the edges: it takes each [`Search::settle`]d node, and offers its neighbours.
pub(crate) struct Search {
    pub distance: Vec<u128>,
    /// The edge by which each node was reached; `Search::SOURCE` for a source.
    pub via: Vec<u32>,
    touched: Vec<u32>,
    queue: BinaryHeap<Reverse<(u128, u32)>>,
}

impl Search {
    pub const FAR: u128 = u128::MAX;
    pub const SOURCE: u32 = u32::MAX;

    pub fn new(nodes: usize) -> Self {
        Self {
            distance: vec![Self::FAR; nodes],
            via: vec![Self::SOURCE; nodes],
            touched: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    pub fn clear(&mut self) {
        for node in self.touched.drain(..) {
            self.distance[node as usize] = Self::FAR;
        }
        self.queue.clear();
    }

    #[inline(always)]
    pub fn offer(&mut self, node: usize, distance: u128, via: u32) {
        let known = &mut self.distance[node];
        if distance < *known {
            if *known == Self::FAR {
                self.touched.push(node as u32);
            }
            (*known, self.via[node]) = (distance, via);
            self.queue.push(Reverse((distance, node as u32)));
        }
    }

    /// The nearest node that has not been settled, and its distance.
    pub fn settle(&mut self) -> Option<(usize, u128)> {
        loop {
            let Reverse((distance, node)) = self.queue.pop()?;
            if distance == self.distance[node as usize] {
                return Some((node as usize, distance));
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    FromRoot,
    ToStop,
}

/// The lightest path from the root to every node, or from every node to one where a scenario may stop.
pub(crate) struct Paths<'g> {
    graph: &'g Graph,
    direction: Direction,
    via: Vec<u32>,
    pub distance: Vec<u128>,
}

impl<'g> Paths<'g> {
    pub fn new(graph: &'g Graph, direction: Direction, weight: impl Fn(&Edge) -> u128) -> Self {
        let mut search = Search::new(graph.len());
        if direction == Direction::FromRoot {
            search.offer(ROOT, 0, Search::SOURCE);
            while let Some((node, distance)) = search.settle() {
                for id in graph.exits(node) {
                    let edge = &graph.edges[id];
                    search.offer(edge.to as usize, distance + weight(edge), id as u32);
                }
            }
        } else {
            let entries = graph.entries();
            (0..graph.len())
                .filter(|&node| graph.nodes[node].can_stop)
                .for_each(|node| search.offer(node, 0, Search::SOURCE));
            while let Some((node, distance)) = search.settle() {
                for &id in entries.of(node) {
                    let edge = &graph.edges[id as usize];
                    search.offer(edge.from as usize, distance + weight(edge), id);
                }
            }
        }
        Self { graph, direction, via: search.via, distance: search.distance }
    }

    /// The path that ends at `node`, or that starts there, in this graph's own edges.
    pub fn path(&self, mut node: usize) -> Path {
        let mut path = Path::new();
        while self.via[node] != Search::SOURCE {
            path.push(self.via[node]);
            let edge = &self.graph.edges[self.via[node] as usize];
            node = if self.direction == Direction::FromRoot { edge.from } else { edge.to } as usize;
        }
        if self.direction == Direction::FromRoot {
            path.reverse();
        }
        path
    }
}

impl Edge {
    /// Its cost, and below that a count of one: of two paths that cost the same, the shorter is lighter.
    #[inline(always)]
    pub fn weight(&self) -> u128 {
        (u128::from(self.cost.0) << 32) + 1
    }
}
