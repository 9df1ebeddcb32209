//! The cheapest extra arcs with which required edges form circuits: a minimum-cost flow with no capacities.
//!
//! The primal-dual method (Ahuja, Magnanti and Orlin, *Network Flows*). Each phase is one run of Dijkstra's
//! algorithm on reduced costs, and then pushes flow along the arcs that cost nothing.

use super::HELP;
use super::arcs::{ArcId, arcs_from};
use crate::Error;
use crate::graph::{EdgeId, Graph, ROOT, Search, VertexId, Weight};
use crate::limits::Meter;

/// The flow adds and subtracts costs, so each is one number. Scaled by this, a cost outweighs all tie-breaks.
const COST_SCALE: i128 = 1 << 32;

/// An arc, or the undoing of flow on one.
#[derive(Clone, Copy)]
struct Residual {
    arc: ArcId,
    to: VertexId,
    cost: i128,
    undoes: bool,
}

struct Network {
    residuals: Vec<Vec<Residual>>,
    /// For each arc.
    flow: Vec<u32>,
    /// How much more often each node is entered than left.
    surplus: Vec<i64>,
    potential: Vec<i128>,
}

/// How often to take each arc.
pub(super) fn balance(graph: &Graph, required: &[EdgeId], meter: &Meter) -> Result<Vec<u32>, Error> {
    let mut network = Network::new(graph);
    for &edge in required {
        network.surplus[graph.edges[edge].from] -= 1;
        network.surplus[graph.edges[edge].to] += 1;
    }
    let mut search = Search::new(graph.len());
    while network.surplus.iter().any(|&surplus| surplus > 0) {
        network.reprice(&mut search);
        while network.push(meter)? {}
    }
    for &edge in required {
        network.flow[ArcId::of_edge(edge)] += 1;
    }
    Ok(network.flow)
}

impl Network {
    fn new(graph: &Graph) -> Self {
        let mut residuals = vec![Vec::new(); graph.len()];
        for arc in graph.node_ids().flat_map(|node| arcs_from(graph, node)) {
            let from = arc.source(graph);
            let to = arc.target(graph);
            let mut cost = 0;
            if let Some(edge) = arc.edge(graph) {
                cost = i128::from(graph.edges[edge].cost.0) * COST_SCALE;
                // To break ties: at equal cost, fewer tours and fewer steps.
                cost += if from == ROOT { 3 } else { 2 };
            }
            residuals[from].push(Residual { arc, to, cost, undoes: false });
            residuals[to].push(Residual { arc, to: from, cost: -cost, undoes: true });
        }
        let nodes = graph.len();
        Self {
            residuals,
            flow: vec![0; graph.edges.len() + nodes],
            surplus: vec![0; nodes],
            potential: vec![0; nodes],
        }
    }

    #[inline(always)]
    fn reduced_cost(&self, from: VertexId, residual: &Residual) -> Option<u128> {
        if residual.undoes && self.flow[residual.arc] == 0 {
            return None;
        }
        Some((residual.cost + self.potential[from] - self.potential[residual.to]) as u128)
    }

    /// Makes the shortest way from a surplus to each node cost nothing. Restarts connect all nodes.
    fn reprice(&mut self, search: &mut Search<ArcId>) {
        search.clear();
        for node in VertexId::all(self.surplus.len()) {
            if self.surplus[node] > 0 {
                search.offer(node, Weight::ZERO, None);
            }
        }
        while let Some((node, distance)) = search.settle() {
            for residual in &self.residuals[node] {
                if let Some(cost) = self.reduced_cost(node, residual) {
                    search.offer(
                        residual.to,
                        Weight { cost: distance.cost + cost, ..distance },
                        Some(residual.arc),
                    );
                }
            }
        }
        for (potential, distance) in self.potential.iter_mut().zip(&search.distance) {
            *potential += distance.cost as i128;
        }
    }

    /// Moves surplus along free arcs by depth-first search, and says whether any moved.
    fn push(&mut self, meter: &Meter) -> Result<bool, Error> {
        meter.spend(4 * self.flow.len(), "finding tours", HELP)?;
        let nodes = self.surplus.len();
        // For each node, how many of its residuals have led nowhere.
        let mut tried = vec![0; nodes];
        let mut is_seen = vec![false; nodes];
        let mut moved = false;
        for source in VertexId::all(nodes) {
            let mut trail = vec![source];
            while self.surplus[source] > 0
                && let Some(&node) = trail.last()
            {
                is_seen[node] = true;
                if self.surplus[node] < 0 {
                    let before_sink = &trail[..trail.len() - 1];
                    let route =
                        Vec::from_iter(before_sink.iter().map(|&node| self.residuals[node][tried[node]]));
                    meter.spend(4 * route.len(), "finding tours", HELP)?;
                    self.augment(source, node, &route);
                    for node in trail.drain(..) {
                        is_seen[node] = false;
                    }
                    trail.push(source);
                    moved = true;
                    continue;
                }
                let Some(next) = self.residuals[node].get(tried[node]) else {
                    trail.pop();
                    continue;
                };
                if !is_seen[next.to] && self.reduced_cost(node, next) == Some(0) {
                    trail.push(next.to);
                } else {
                    tried[node] += 1;
                }
            }
        }
        Ok(moved)
    }

    /// Sends as much along a route as its ends and the flow that it undoes allow.
    fn augment(&mut self, source: VertexId, sink: VertexId, route: &[Residual]) {
        let mut amount = self.surplus[source].min(-self.surplus[sink]);
        for residual in route {
            if residual.undoes {
                amount = amount.min(i64::from(self.flow[residual.arc]));
            }
        }
        for residual in route {
            let flow = &mut self.flow[residual.arc];
            *flow = if residual.undoes { *flow - amount as u32 } else { *flow + amount as u32 };
        }
        self.surplus[source] -= amount;
        self.surplus[sink] += amount;
    }
}
