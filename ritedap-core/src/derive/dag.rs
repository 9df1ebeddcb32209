//! A space as the paths of an acyclic graph. Each question about it is one pass over the graph.

use fixedbitset::FixedBitSet;
use num_bigint::BigUint;
use petgraph::graph::NodeIndex;
use petgraph::visit::{DfsPostOrder, Walker};

use super::rows::Rows;
use crate::goal::{FlagId, Goals, Races};
use crate::graph::{Edge, EdgeId, GoalId, Graph, Path, ROOT, VertexId};
use crate::limits::Meter;
use crate::{Error, Explored, Map};

/// Every path from the root ends at a node with no way out, and is a scenario.
#[derive(Debug)]
pub(crate) struct Dag {
    pub graph: Graph,
    /// The nodes, each before all that it leads to: the reverse postorder of a search that takes exits in turn.
    pub order: Vec<VertexId>,
    /// The number of paths from each node.
    pub counts: Vec<BigUint>,
    /// The orders of concurrent actions that some path has, each with a flag that leads to it.
    pub races: Map<GoalId, FlagId>,
    /// Scenarios that between them meet the watched goals.
    pub proofs: Vec<Path>,
    /// The starts to take first.
    pub rows: Option<Rows>,
}

impl Dag {
    pub fn new(explored: &Explored<'_>, graph: Graph, races: &Races) -> Result<Self, Error> {
        // Ties in a search follow this order, so it is one that is defined, and not whichever `toposort` gives.
        let shape = graph.digraph();
        let finished = DfsPostOrder::new(&shape, NodeIndex::new(ROOT.index())).iter(&shape);
        let mut order = Vec::from_iter(finished.map(|node| VertexId::new(node.index())));
        order.reverse();

        let meter = Meter::new(&explored.model.limits);
        let mut counts = vec![BigUint::ZERO; graph.len()];
        for &node in order.iter().rev() {
            let onward: BigUint = graph.edges_from(node).iter().map(|edge| &counts[edge.to]).sum();
            meter.spend(
                onward.bits() as usize / 8,
                "counting the scenarios",
                "lower `repeats`, or split the model",
            )?;
            counts[node] = if graph.nodes[node].can_stop { onward + 1u8 } else { onward };
        }
        let mut dag = Self { graph, order, counts, races: Map::default(), proofs: Vec::new(), rows: None };
        let mut met = Map::default();
        if !races.no_flags().is_empty() {
            dag.propagate(races.no_flags(), &meter, |edge, flags| {
                let Some(rules) = races.at(explored.states(), edge) else { return };
                for rival in &rules.rivals {
                    if flags.contains(rival.flag.index()) {
                        met.insert(rival.goal, rival.flag);
                    }
                }
                rules.apply(flags);
            })?;
        }
        dag.races = met;
        Ok(dag)
    }

    /// A forward data-flow pass: calls `visit` with each edge and the union of the sets that all paths to it
    /// carry. `visit` may change the set that goes on.
    pub fn propagate(
        &self,
        empty: FixedBitSet,
        meter: &Meter,
        mut visit: impl FnMut(&Edge, &mut FixedBitSet),
    ) -> Result<(), Error> {
        let work = self.graph.edges.len().saturating_mul(empty.len() / 32);
        meter.spend(work, "finding which actions can follow which", "lower `repeats`, or split the model")?;
        let mut carried = vec![None::<FixedBitSet>; self.graph.len()];
        carried[ROOT] = Some(empty);
        for &node in &self.order {
            let Some(here) = carried[node].take() else { continue };
            for edge in self.graph.edges_from(node) {
                let mut set = here.clone();
                visit(edge, &mut set);
                match &mut carried[edge.to] {
                    Some(there) => there.union_with(&set),
                    there => *there = Some(set),
                }
            }
        }
        Ok(())
    }

    /// The goals that some path meets.
    pub fn possible(&self, explored: &Explored<'_>, goals: &Goals) -> FixedBitSet {
        let mut possible = goals.set(self.graph.marks());
        possible.extend(self.races.keys().map(|goal| goal.index()));
        for proof in &self.proofs {
            goals.met(explored.states(), proof, |goal| possible.insert(goal.index()));
        }
        possible
    }

    /// Whether it has this path of the explored graph.
    pub fn contains(&self, path: &[EdgeId]) -> bool {
        let step = |node, &origin: &EdgeId| {
            Some(self.graph.edges_from(node).iter().find(|edge| edge.origin == origin)?.to)
        };
        path.iter().try_fold(ROOT, step).is_some()
    }

    /// The path at this position among all, in the order of a depth-first listing.
    pub fn path_at(&self, mut position: BigUint) -> Path {
        let mut path = Path::new();
        let mut node = ROOT;
        while !self.graph.nodes[node].can_stop {
            for edge in self.graph.edges_from(node) {
                node = edge.to;
                if position < self.counts[node] {
                    path.push(edge.origin);
                    break;
                }
                position -= &self.counts[node];
            }
        }
        path
    }

    /// The mean number of edges on a path, rounded up.
    pub fn mean_length(&self) -> usize {
        let mut totals = vec![BigUint::ZERO; self.graph.len()];
        for &node in self.order.iter().rev() {
            let targets = self.graph.edges_from(node).iter().map(|edge| edge.to);
            totals[node] = targets.map(|to| &totals[to] + &self.counts[to]).sum();
        }
        usize::try_from(&totals[ROOT] / &self.counts[ROOT]).map_or(usize::MAX, |mean| mean + 1)
    }
}
