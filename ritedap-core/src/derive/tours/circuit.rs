//! Turns balanced arcs into walks, by Hierholzer's algorithm.

use super::HELP;
use super::arcs::arcs_from;
use crate::Error;
use crate::graph::{Graph, Path};
use crate::limits::Meter;
use crate::machine::hash::Rng;

/// Walks that take each arc so many `times`: one for each restart, and one for each part that no restart joins.
pub(super) fn walks(graph: &Graph, times: &[u32], rng: &mut Rng, meter: &Meter) -> Result<Vec<Path>, Error> {
    let length = times.iter().fold(0, |length: usize, &times| length.saturating_add(times as usize));
    meter.spend(length.saturating_mul(16), "finding tours", HELP)?;

    // For each node, the arcs out of it that are still to be taken, in random order.
    let mut unused = Vec::with_capacity(graph.len());
    for node in graph.node_ids() {
        let mut arcs = Vec::new();
        for arc in arcs_from(graph, node) {
            arcs.extend(std::iter::repeat_n(arc, times[arc.index()] as usize));
        }
        arcs.sort_by_cached_key(|_| rng.next_u64());
        unused.push(arcs);
    }

    let mut walks = Vec::new();
    for mut node in graph.node_ids() {
        let mut trail = Vec::new();
        let mut circuit = Vec::new();
        loop {
            if let Some(arc) = unused[node].pop() {
                trail.push(arc);
                node = arc.target(graph);
            } else if let Some(arc) = trail.pop() {
                circuit.push(arc.edge(graph));
                node = arc.source(graph);
            } else {
                break;
            }
        }
        circuit.reverse();
        // A restart is no edge, and ends a walk.
        for walk in circuit.split(Option::is_none) {
            if !walk.is_empty() {
                walks.push(walk.iter().flatten().copied().collect());
            }
        }
    }
    Ok(walks)
}
