//! RiteDAP's orders on an acyclic graph. A scenario's score is a sum over its edges, so the best is a
//! longest path, found in one pass.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use crate::derive::Dag;
use crate::graph::{EdgeId, Path, ROOT};
use crate::limits::Meter;
use crate::{Error, Risk, Space};

/// Higher is better: the highest score, and then the least cost.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Worth {
    score: i128,
    negated_cost: i128,
}

impl Worth {
    fn minus(self, other: Self) -> Self {
        Self { score: self.score - other.score, negated_cost: self.negated_cost - other.negated_cost }
    }
}

/// The best suffix from each node.
struct Best<'d> {
    dag: &'d Dag,
    scores: Vec<Risk>,
    worth: Vec<Worth>,
    /// Its first edge. `None` where scenarios end.
    exit: Vec<Option<EdgeId>>,
}

impl<'d> Best<'d> {
    fn new(dag: &'d Dag, scores: Vec<Risk>) -> Self {
        let nodes = dag.graph.len();
        let mut best = Self { dag, scores, worth: vec![Worth::default(); nodes], exit: vec![None; nodes] };
        for &node in dag.order.iter().rev() {
            for exit in dag.graph.exits(node) {
                let worth = best.through(exit);
                if best.exit[node].is_none() || worth > best.worth[node] {
                    best.worth[node] = worth;
                    best.exit[node] = Some(exit);
                }
            }
        }
        best
    }

    /// The worth of the best suffix that begins with this edge.
    fn through(&self, edge: EdgeId) -> Worth {
        let edge = &self.dag.graph.edges[edge];
        let mut worth = self.worth[edge.to];
        if let Some(action) = edge.risk_id {
            worth.score += self.scores[action].0 as i128;
        }
        worth.negated_cost -= i128::from(edge.cost.0);
        worth
    }

    /// What is lost by leaving a node by this edge and not by its best.
    fn loss(&self, edge: EdgeId) -> Worth {
        self.worth[self.dag.graph.edges[edge].from].minus(self.through(edge))
    }

    /// A prefix, and then its best suffix.
    fn complete(&self, mut path: Path) -> Path {
        let graph = &self.dag.graph;
        let mut node = path.last().map_or(ROOT, |&edge| graph.edges[edge].to);
        while !graph.nodes[node].can_stop
            && let Some(exit) = self.exit[node]
        {
            path.push(exit);
            node = graph.edges[exit].to;
        }
        path
    }
}

/// ARSP and AACP: the best path, again and again, with the actions that have run scoring nothing.
pub(super) fn additional<'d>(
    space: &Space<'_>,
    dag: &'d Dag,
    mut scores: Vec<Risk>,
) -> impl Iterator<Item = Result<Path, Error>> + use<'d> {
    let meter = Meter::new(&space.model.limits);
    std::iter::from_fn(move || {
        let best = Best::new(dag, scores.clone());
        if best.worth[ROOT].score == 0 {
            return None;
        }
        let path = best.complete(Path::new());
        for action in dag.graph.risk_ids(&path) {
            scores[action] = Risk::ZERO;
        }
        if let Err(error) = meter.spend(dag.graph.edges.len(), "ordering", super::search::HELP) {
            return Some(Err(error));
        }
        Some(Ok(dag.graph.origins(&path)))
    })
}

/// TRSP and TACP: all paths from best to worst, by Lawler's partition. Every path but the best is another
/// one with a single later detour, so each costs O(n log n) in its length, whatever the size of the space.
pub(super) struct Ranked<'d> {
    best: Best<'d>,
    /// The next detour from each path that has been yielded.
    queue: BinaryHeap<Candidate>,
    yielded: usize,
}

/// A path that has been yielded, but for one detour. The greatest comes next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    worth: Worth,
    /// The position of `parent` in the order, which breaks ties.
    parent_number: Reverse<usize>,
    /// A position in the parent's detours.
    detour: usize,
    parent: Rc<Yielded>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Yielded {
    worth: Worth,
    path: Path,
    /// The least loss first.
    detours: Vec<Detour>,
}

/// Another edge to take at a position in a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Detour {
    position: u32,
    edge: EdgeId,
}

impl<'d> Ranked<'d> {
    pub fn new(dag: &'d Dag, scores: Vec<Risk>) -> Self {
        Self { best: Best::new(dag, scores), queue: BinaryHeap::new(), yielded: 0 }
    }

    fn enqueue(&mut self, parent_number: Reverse<usize>, detour: usize, parent: Rc<Yielded>) {
        if let Some(&Detour { edge, .. }) = parent.detours.get(detour) {
            let worth = parent.worth.minus(self.best.loss(edge));
            self.queue.push(Candidate { worth, parent_number, detour, parent });
        }
    }

    /// The detours from a path after its first `fixed` edges, the least loss first.
    fn detours(&self, path: &[EdgeId], fixed: usize) -> Vec<Detour> {
        let graph = &self.best.dag.graph;
        let mut detours = Vec::new();
        for (position, &taken) in path.iter().enumerate().skip(fixed) {
            for edge in graph.exits(graph.edges[taken].from) {
                if edge != taken {
                    detours.push(Detour { position: position as u32, edge });
                }
            }
        }
        detours.sort_by_cached_key(|detour| self.best.loss(detour.edge));
        detours
    }
}

impl Iterator for Ranked<'_> {
    type Item = Path;

    fn next(&mut self) -> Option<Path> {
        let mut worth = self.best.worth[ROOT];
        let mut prefix = Path::new();
        if self.yielded > 0 {
            let next = self.queue.pop()?;
            let detour = next.parent.detours[next.detour];
            worth = next.worth;
            prefix.extend_from_slice(&next.parent.path[..detour.position as usize]);
            prefix.push(detour.edge);
            self.enqueue(next.parent_number, next.detour + 1, next.parent);
        }
        let fixed = prefix.len();
        let path = self.best.complete(prefix);
        let detours = self.detours(&path, fixed);
        let origins = self.best.dag.graph.origins(&path);
        self.yielded += 1;
        self.enqueue(Reverse(self.yielded), 0, Rc::new(Yielded { worth, path, detours }));
        Some(origins)
    }
}
