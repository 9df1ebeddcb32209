//! RiteDAP's orders on an acyclic graph. A scenario's score is a sum over its edges, so the best is a
//! longest path, found in one pass.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use crate::derive::Dag;
use crate::graph::{Path, ROOT};
use crate::limits::Meter;
use crate::{Error, Risk, Space};

/// Higher is better: the score, and then the cost with its sign turned.
type Worth = (i128, i128);

/// The best way on from each node.
struct Best<'d> {
    dag: &'d Dag,
    scores: Vec<Risk>,
    worth: Vec<Worth>,
    exit: Vec<u32>,
}

impl<'d> Best<'d> {
    fn new(dag: &'d Dag, scores: Vec<Risk>) -> Self {
        let mut best =
            Self { dag, scores, worth: vec![(0, 0); dag.graph.len()], exit: vec![0; dag.graph.len()] };
        for &node in dag.order.iter().rev() {
            let exits = dag.graph.exits(node).map(|exit| (best.through(exit as u32), Reverse(exit as u32)));
            if let Some((worth, Reverse(exit))) = exits.max() {
                (best.worth[node], best.exit[node]) = (worth, exit);
            }
        }
        best
    }

    /// The worth of the best way on that begins with this edge.
    fn through(&self, edge: u32) -> Worth {
        let edge = &self.dag.graph.edges[edge as usize];
        let (score, cost) = self.worth[edge.to as usize];
        (
            score + edge.risk_id.map_or(0, |risk_id| self.scores[risk_id.index()].0 as i128),
            cost - i128::from(edge.cost.0),
        )
    }

    /// What is lost by leaving a node by this edge and not by its best.
    fn loss(&self, edge: u32) -> Worth {
        let (best, this) =
            (self.worth[self.dag.graph.edges[edge as usize].from as usize], self.through(edge));
        (best.0 - this.0, best.1 - this.1)
    }

    fn complete(&self, mut path: Path) -> Path {
        let graph = &self.dag.graph;
        let mut node = path.last().map_or(ROOT, |&edge| graph.edges[edge as usize].to as usize);
        while !graph.nodes[node].can_stop {
            path.push(self.exit[node]);
            node = graph.edges[self.exit[node] as usize].to as usize;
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
        let best = Some(Best::new(dag, scores.clone())).filter(|best| best.worth[ROOT].0 > 0)?;
        let path = best.complete(Path::new());
        path.iter()
            .filter_map(|&edge| dag.graph.edges[edge as usize].risk_id)
            .for_each(|risk_id| scores[risk_id.index()] = Risk::ZERO);
        Some(
            meter
                .spend(dag.graph.edges.len(), "ordering", super::search::HELP)
                .map(|()| dag.graph.origins(&path)),
        )
    })
}

/// TRSP and TACP: all paths from best to worst, by Lawler's partition. Every path but the best is another
/// one with a single later detour, so each costs O(n log n) in its length, whatever the size of the space.
pub(super) struct Ranked<'d> {
    best: Best<'d>,
    has_begun: bool,
    /// The next detour from each path that has been given. Equal ones keep the order of their paths.
    queue: BinaryHeap<(Worth, Reverse<usize>, usize, Rc<Given>)>,
    given: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Given {
    worth: Worth,
    path: Path,
    /// Positions in the path and other edges to take there, the least loss first.
    detours: Vec<(u32, u32)>,
}

impl<'d> Ranked<'d> {
    pub fn new(dag: &'d Dag, scores: Vec<Risk>) -> Self {
        Self { best: Best::new(dag, scores), has_begun: false, queue: BinaryHeap::new(), given: 0 }
    }

    fn enqueue(&mut self, number: usize, detour: usize, from: Rc<Given>) {
        if let Some(&(_, edge)) = from.detours.get(detour) {
            let loss = self.best.loss(edge);
            self.queue.push(((from.worth.0 - loss.0, from.worth.1 - loss.1), Reverse(number), detour, from));
        }
    }
}

impl Iterator for Ranked<'_> {
    type Item = Path;

    fn next(&mut self) -> Option<Path> {
        let (mut worth, mut start) = (self.best.worth[ROOT], Path::new());
        if std::mem::replace(&mut self.has_begun, true) {
            let (next, Reverse(number), detour, from) = self.queue.pop()?;
            let (at, edge) = from.detours[detour];
            (worth, start) = (next, [&from.path[..at as usize], &[edge]].concat());
            self.enqueue(number, detour + 1, from);
        }
        let (graph, fixed) = (&self.best.dag.graph, start.len());
        let path = self.best.complete(start);
        let mut detours = Vec::new();
        for (at, &taken) in path.iter().enumerate().skip(fixed) {
            let exits = graph.exits(graph.edges[taken as usize].from as usize);
            detours.extend(exits.map(|exit| (at as u32, exit as u32)).filter(|&(_, exit)| exit != taken));
        }
        detours.sort_by_cached_key(|&(_, edge)| self.best.loss(edge));
        let origins = graph.origins(&path);
        self.given += 1;
        self.enqueue(self.given, 0, Rc::new(Given { worth, path, detours }));
        Some(origins)
    }
}
