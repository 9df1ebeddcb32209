//! A space as the paths of an acyclic graph. Each question about it is one pass over the graph.

use fixedbitset::FixedBitSet;
use num_bigint::BigUint;
use petgraph::graph::NodeIndex;
use petgraph::visit::{DfsPostOrder, Walker};

use crate::goal::{Goals, Races};
use crate::graph::{Edge, GoalId, Graph, Path, ROOT};
use crate::limits::Meter;
use crate::{Error, Explored, Map};

/// Every path from the root ends at a node with no way out, and is a scenario.
#[derive(Debug)]
pub(crate) struct Dag {
    pub graph: Graph,
    /// The nodes, each before all that it leads to: the reverse postorder of a search that takes exits in turn.
    pub order: Vec<usize>,
    /// The number of paths from each node.
    pub counts: Vec<BigUint>,
    /// The orders of concurrent actions that some path has, each with a flag that leads to it.
    pub races: Map<GoalId, usize>,
}

impl Dag {
    pub fn new(explored: &Explored<'_>, graph: Graph, races: &Races) -> Result<Self, Error> {
        // Ties in a search follow this order, so it is one that is defined, and not whichever `toposort` gives.
        let shape = graph.digraph();
        let finished = DfsPostOrder::new(&shape, NodeIndex::new(ROOT)).iter(&shape);
        let mut order = Vec::from_iter(finished.map(NodeIndex::index));
        order.reverse();

        let (meter, mut counts) = (Meter::new(&explored.model.limits), vec![BigUint::ZERO; graph.len()]);
        for &node in order.iter().rev() {
            let onward: BigUint =
                graph.edges[graph.exits(node)].iter().map(|edge| &counts[edge.to as usize]).sum();
            meter.spend(
                onward.bits() as usize / 8,
                "counting the scenarios",
                "lower `repeats`, or split the model",
            )?;
            counts[node] = onward + u8::from(graph.nodes[node].can_stop);
        }
        let mut dag = Self { graph, order, counts, races: Map::default() };
        let mut won = Map::default();
        if !races.no_flags().is_empty() {
            dag.spread(races.no_flags(), &meter, |edge, flags| {
                if let Some(racer) = races.at(explored.states(), edge) {
                    won.extend(racer.won(flags).map(|(flag, goal)| (goal, flag)));
                    racer.pass(flags);
                }
            })?;
        }
        dag.races = won;
        Ok(dag)
    }

    /// Shows `cross` each edge with the union of what all paths to it carry, for it to read and change.
    pub fn spread(
        &self,
        nothing: FixedBitSet,
        meter: &Meter,
        mut cross: impl FnMut(&Edge, &mut FixedBitSet),
    ) -> Result<(), Error> {
        let work = self.graph.edges.len().saturating_mul(nothing.len() / 32);
        meter.spend(work, "finding which actions can follow which", "lower `repeats`, or split the model")?;
        let mut carried = vec![None::<FixedBitSet>; self.graph.len()];
        carried[ROOT] = Some(nothing);
        for &node in &self.order {
            let Some(here) = carried[node].take() else { continue };
            for edge in &self.graph.edges[self.graph.exits(node)] {
                let mut set = here.clone();
                cross(edge, &mut set);
                match &mut carried[edge.to as usize] {
                    Some(there) => there.union_with(&set),
                    there => *there = Some(set),
                }
            }
        }
        Ok(())
    }

    /// The goals that some path meets.
    pub fn possible(&self, goals: &Goals) -> FixedBitSet {
        let mut possible = goals.set(self.graph.marks());
        possible.extend(self.races.keys().map(|goal| goal.index()));
        possible
    }

    /// The path at this position among all, in the order of a depth-first listing.
    pub fn path_at(&self, mut position: BigUint) -> Path {
        let (mut path, mut node) = (Path::new(), ROOT);
        while !self.graph.nodes[node].can_stop {
            for edge in &self.graph.edges[self.graph.exits(node)] {
                node = edge.to as usize;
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
            let targets = self.graph.edges[self.graph.exits(node)].iter().map(|edge| edge.to as usize);
            totals[node] = targets.map(|to| &totals[to] + &self.counts[to]).sum();
        }
        usize::try_from(&totals[ROOT] / &self.counts[ROOT]).map_or(usize::MAX, |mean| mean + 1)
    }
}
