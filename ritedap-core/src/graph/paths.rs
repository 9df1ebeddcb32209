//! Dijkstra's algorithm, with what petgraph's lacks: several sources, the paths themselves, and a restart
//! that costs only what the last search touched.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::{Edge, EdgeId, Graph, Path, ROOT, VertexId};

/// A search whose caller supplies the edges: it takes each [`Search::settle`]d node, and offers its neighbours.
/// `E` is the caller's id of an edge.
pub(crate) struct Search<E> {
    pub distance: Vec<Weight>,
    /// The edge by which each node was reached; `None` for a source.
    pub via: Vec<Option<E>>,
    touched: Vec<VertexId>,
    queue: BinaryHeap<Queued>,
}

impl<E: Copy> Search<E> {
    pub fn new(nodes: usize) -> Self {
        Self {
            distance: vec![Weight::INFINITE; nodes],
            via: vec![None; nodes],
            touched: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    pub fn clear(&mut self) {
        for node in self.touched.drain(..) {
            self.distance[node] = Weight::INFINITE;
        }
        self.queue.clear();
    }

    #[inline(always)]
    pub fn offer(&mut self, node: VertexId, distance: Weight, via: Option<E>) {
        let known = &mut self.distance[node];
        if distance.is_below(known) {
            if known.is_infinite() {
                self.touched.push(node);
            }
            *known = distance;
            self.via[node] = via;
            self.queue.push(Queued { distance, node });
        }
    }

    /// The nearest node that has not been settled, and its distance.
    pub fn settle(&mut self) -> Option<(VertexId, Weight)> {
        loop {
            let Queued { distance, node } = self.queue.pop()?;
            let is_stale = self.distance[node].is_below(&distance);
            if !is_stale {
                return Some((node, distance));
            }
        }
    }
}

/// The weight of an edge or a path. Weights compare field by field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Weight {
    /// Counts what a search avoids at any cost.
    pub penalty: u32,
    pub cost: u128,
    pub edges: u32,
}

impl Weight {
    pub const ZERO: Self = Self { penalty: 0, cost: 0, edges: 0 };
    /// The distance of a node that has not been reached.
    const INFINITE: Self = Self { penalty: u32::MAX, ..Self::ZERO };

    #[inline(always)]
    fn is_infinite(&self) -> bool {
        self.penalty == u32::MAX
    }

    /// `<`, written out because a derived one is several calls in an unoptimised build.
    #[inline(always)]
    pub fn is_below(&self, other: &Self) -> bool {
        if self.penalty != other.penalty {
            self.penalty < other.penalty
        } else if self.cost != other.cost {
            self.cost < other.cost
        } else {
            self.edges < other.edges
        }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self {
            penalty: self.penalty + other.penalty,
            cost: self.cost + other.cost,
            edges: self.edges + other.edges,
        }
    }
}

impl Ord for Weight {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_below(other) {
            Ordering::Less
        } else if other.is_below(self) {
            Ordering::Greater
        } else {
            Ordering::Equal
        }
    }
}

impl PartialOrd for Weight {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// An entry of the queue. The nearest is the greatest, and of equally near ones the first node.
#[derive(PartialEq, Eq)]
struct Queued {
    distance: Weight,
    node: VertexId,
}

impl Ord for Queued {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        match other.distance.cmp(&self.distance) {
            Ordering::Equal => other.node.cmp(&self.node),
            unequal => unequal,
        }
    }
}

impl PartialOrd for Queued {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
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
    via: Vec<Option<EdgeId>>,
    distance: Vec<Weight>,
}

impl<'g> Paths<'g> {
    pub fn new(graph: &'g Graph, direction: Direction, weight: impl Fn(&Edge) -> Weight) -> Self {
        let mut search = Search::new(graph.len());
        if direction == Direction::FromRoot {
            search.offer(ROOT, Weight::ZERO, None);
            while let Some((node, distance)) = search.settle() {
                for id in graph.exits(node) {
                    let edge = &graph.edges[id];
                    search.offer(edge.to, distance.plus(weight(edge)), Some(id));
                }
            }
        } else {
            let entries = graph.entries();
            for node in graph.node_ids() {
                if graph.nodes[node].can_stop {
                    search.offer(node, Weight::ZERO, None);
                }
            }
            while let Some((node, distance)) = search.settle() {
                for &id in entries.of(node.index()) {
                    let edge = &graph.edges[id];
                    search.offer(edge.from, distance.plus(weight(edge)), Some(id));
                }
            }
        }
        Self { graph, direction, via: search.via, distance: search.distance }
    }

    /// The weight of the node's path, if it has one.
    #[inline(always)]
    pub fn distance(&self, node: VertexId) -> Option<Weight> {
        let distance = self.distance[node];
        if distance.is_infinite() { None } else { Some(distance) }
    }

    /// The path that ends at `node`, or that starts there, in this graph's own edges.
    pub fn path(&self, mut node: VertexId) -> Path {
        let mut path = Path::new();
        while let Some(id) = self.via[node] {
            path.push(id);
            node = match self.direction {
                Direction::FromRoot => self.graph.edges[id].from,
                Direction::ToStop => self.graph.edges[id].to,
            };
        }
        if self.direction == Direction::FromRoot {
            path.reverse();
        }
        path
    }
}

impl Edge {
    /// Its cost, and a count of one: of two paths that cost the same, the shorter is lighter.
    #[inline(always)]
    pub fn weight(&self) -> Weight {
        Weight { penalty: 0, cost: u128::from(self.cost.0), edges: 1 }
    }
}
