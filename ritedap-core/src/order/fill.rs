//! Spends what is left of a time budget once the next scenario of `risk_per_cost` does not fit.

use super::listed;
use super::value::Value;
use crate::derive::Scenarios;
use crate::graph::{Direction, Edge, EdgeId, Graph, Path, Paths};
use crate::{Cost, Error, Map, Set, Space};

impl Space<'_> {
    /// Scenarios that each add something after `taken`, and together cost at most `room`.
    pub(crate) fn fill(&self, taken: &[Path], room: Cost) -> Result<Vec<Path>, Error> {
        let candidates = self.candidates(room);
        listed::risk_per_cost(self, &candidates, Value::new(self, taken)?, room).collect()
    }

    /// The least cost of a scenario that runs an action.
    pub(crate) fn least_cost(&self) -> Option<Cost> {
        self.candidates(Cost::ZERO).iter().map(|path| self.explored.graph().cost(path)).min()
    }

    fn candidates(&self, room: Cost) -> Vec<Path> {
        let graph = self.explored.graph();
        let mut candidates = Set::default();
        match &self.scenarios {
            Scenarios::Paths(dag) => {
                candidates.extend(cheapest_by_transition(&dag.graph));
                candidates.extend(dag.proofs.iter().cloned());
            }
            Scenarios::Listed(paths) => candidates.extend(paths.iter().cloned()),
        }
        // Tours are only one way to walk an LTS, so a part of one, or a shorter one, will do.
        if self.has_tours() {
            let starts =
                Vec::from_iter(candidates.iter().filter_map(|tour| start_that_fits(graph, tour, room)));
            candidates.extend(starts);
            candidates.extend(cheapest_by_transition(self.allowed()));
        }
        candidates.into_iter().filter(|path| graph.risk_ids(path).next().is_some()).collect()
    }
}

/// For each transition, the cheapest scenario that takes it.
fn cheapest_by_transition(graph: &Graph) -> Vec<Path> {
    let from_root = Paths::new(graph, Direction::FromRoot, Edge::weight);
    let to_stop = Paths::new(graph, Direction::ToStop, Edge::weight);
    let mut cheapest = Map::default();
    for id in graph.edge_ids() {
        let edge = &graph.edges[id];
        if let (Some(before), Some(after)) = (from_root.distance(edge.from), to_stop.distance(edge.to)) {
            let weight = before.plus(edge.weight()).plus(after);
            let best = cheapest.entry(edge.transition).or_insert((weight, id));
            if weight.is_below(&best.0) {
                *best = (weight, id);
            }
        }
    }
    let through = |&(_, id): &(_, EdgeId)| {
        let edge = &graph.edges[id];
        graph.origins(&[from_root.path(edge.from), vec![id], to_stop.path(edge.to)].concat())
    };
    cheapest.values().map(through).collect()
}

/// The longest start of a tour that may stop, and costs at most `room`.
fn start_that_fits(graph: &Graph, tour: &[EdgeId], room: Cost) -> Option<Path> {
    let mut cost = Cost::ZERO;
    let mut longest = None;
    for (position, &id) in tour.iter().enumerate() {
        cost += graph.edges[id].cost;
        if cost <= room && graph.nodes[graph.edges[id].to].can_stop {
            longest = Some(position);
        }
    }
    Some(tour[..=longest?].to_vec())
}
