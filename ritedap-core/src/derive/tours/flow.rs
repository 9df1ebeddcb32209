//! The cheapest extra arcs with which required edges form circuits: a minimum-cost flow with no capacities.
//!
//! The primal-dual method (Ahuja, Magnanti and Orlin, *Network Flows*). Each phase is one run of Dijkstra's
//! algorithm on reduced costs, and then pushes flow along the arcs that cost nothing.

use super::{HELP, arc_ends, arcs};
use crate::Error;
use crate::graph::{Graph, ROOT, Search};
use crate::limits::Meter;

/// An arc, or the undoing of flow on one.
#[derive(Clone, Copy)]
struct Residual {
    arc: usize,
    to: usize,
    cost: i128,
    undoes: bool,
}

struct Network {
    residuals: Vec<Vec<Residual>>,
    flow: Vec<u32>,
    /// How much more often each node is entered than left.
    surplus: Vec<i64>,
    potential: Vec<i128>,
}

/// How often to take each arc.
pub(super) fn balance(graph: &Graph, required: &[u32], meter: &Meter) -> Result<Vec<u32>, Error> {
    let mut network = Network::new(graph);
    for &edge in required {
        let (from, to) = arc_ends(graph, edge as usize);
        network.surplus[from] -= 1;
        network.surplus[to] += 1;
    }
    let mut search = Search::new(graph.len());
    while network.surplus.iter().any(|&surplus| surplus > 0) {
        network.reprice(&mut search);
        while network.push(meter)? {}
    }
    required.iter().for_each(|&edge| network.flow[edge as usize] += 1);
    Ok(network.flow)
}

impl Network {
    fn new(graph: &Graph) -> Self {
        let mut is_initial = vec![false; graph.len()];
        graph.edges[graph.exits(ROOT)].iter().for_each(|edge| is_initial[edge.to as usize] = true);
        let mut residuals = vec![Vec::new(); graph.len()];
        for arc in (0..graph.len()).flat_map(|node| arcs(graph, node)) {
            let (from, to) = arc_ends(graph, arc);
            // Below the cost, a step weighs 2, and a restart is worth 1: at equal cost, fewer steps and more
            // tours. The 1 is moved to the steps into and out of initial states, so no weight is negative.
            let cost = graph.edges.get(arc).map_or(0, |edge| {
                let step = 2 + i128::from(is_initial[to]) - i128::from(is_initial[from]);
                (i128::from(edge.cost.0) << 32) + if from == ROOT { 0 } else { step }
            });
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
    fn reduced_cost(&self, from: usize, residual: &Residual) -> Option<u128> {
        if residual.undoes && self.flow[residual.arc] == 0 {
            return None;
        }
        Some((residual.cost + self.potential[from] - self.potential[residual.to]) as u128)
    }

    /// Makes the shortest way from a surplus to each node cost nothing. Restarts connect all nodes.
    fn reprice(&mut self, search: &mut Search) {
        search.clear();
        (0..self.surplus.len())
            .filter(|&node| self.surplus[node] > 0)
            .for_each(|node| search.offer(node, 0, Search::SOURCE));
        while let Some((node, distance)) = search.settle() {
            for residual in &self.residuals[node] {
                if let Some(cost) = self.reduced_cost(node, residual) {
                    search.offer(residual.to, distance + cost, Search::SOURCE);
                }
            }
        }
        for (potential, distance) in self.potential.iter_mut().zip(&search.distance) {
            *potential += *distance as i128;
        }
    }

    /// Moves surplus along free arcs by depth-first search, and says whether any moved.
    fn push(&mut self, meter: &Meter) -> Result<bool, Error> {
        meter.spend(4 * self.flow.len(), "finding tours", HELP)?;
        let nodes = self.surplus.len();
        let (mut tried, mut is_seen, mut moved) = (vec![0; nodes], vec![false; nodes], false);
        for source in 0..nodes {
            let mut trail = vec![source];
            while let Some(&node) = trail.last().filter(|_| self.surplus[source] > 0) {
                is_seen[node] = true;
                if self.surplus[node] < 0 {
                    let route = Vec::from_iter(
                        trail[..trail.len() - 1].iter().map(|&node| self.residuals[node][tried[node]]),
                    );
                    meter.spend(4 * route.len(), "finding tours", HELP)?;
                    self.augment(source, node, &route);
                    trail.drain(..).for_each(|node| is_seen[node] = false);
                    trail.push(source);
                    moved = true;
                    continue;
                }
                match self.residuals[node].get(tried[node]) {
                    Some(next) if !is_seen[next.to] && self.reduced_cost(node, next) == Some(0) => {
                        trail.push(next.to)
                    }
                    Some(_) => tried[node] += 1,
                    None => drop(trail.pop()),
                }
            }
        }
        Ok(moved)
    }

    fn augment(&mut self, source: usize, sink: usize, route: &[Residual]) {
        let undone = route
            .iter()
            .filter(|residual| residual.undoes)
            .map(|residual| i64::from(self.flow[residual.arc]));
        let amount = undone.fold(self.surplus[source].min(-self.surplus[sink]), i64::min);
        for residual in route {
            let flow = &mut self.flow[residual.arc];
            *flow = if residual.undoes { *flow - amount as u32 } else { *flow + amount as u32 };
        }
        self.surplus[source] -= amount;
        self.surplus[sink] += amount;
    }
}
