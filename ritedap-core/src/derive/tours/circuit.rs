//! Turns balanced arcs into walks, by Hierholzer's algorithm.

use super::{HELP, arc_ends, arcs};
use crate::Error;
use crate::graph::{Graph, Path};
use crate::limits::Meter;
use crate::machine::hash::Rng;

/// Walks that take each arc so many `times`: one for each restart, and one for each part that no restart joins.
pub(super) fn walks(graph: &Graph, times: &[u32], rng: &mut Rng, meter: &Meter) -> Result<Vec<Path>, Error> {
    let length = times.iter().fold(0, |length: usize, &times| length.saturating_add(times as usize));
    meter.spend(length.saturating_mul(16), "finding tours", HELP)?;
    let mut unused = Vec::from_iter((0..graph.len()).map(|node| {
        let mut out =
            Vec::from_iter(arcs(graph, node).flat_map(|arc| std::iter::repeat_n(arc, times[arc] as usize)));
        out.sort_by_cached_key(|_| rng.next_u64());
        out
    }));
    let mut walks = Vec::new();
    for first in 0..graph.len() {
        let (mut trail, mut circuit, mut node) = (Vec::new(), Vec::new(), first);
        loop {
            if let Some(arc) = unused[node].pop() {
                trail.push(arc);
                node = arc_ends(graph, arc).1;
            } else if let Some(arc) = trail.pop() {
                circuit.push(arc as u32);
                node = arc_ends(graph, arc).0;
            } else {
                break;
            }
        }
        circuit.reverse();
        walks.extend(
            circuit
                .split(|&arc| arc as usize >= graph.edges.len())
                .filter(|walk| !walk.is_empty())
                .map(Path::from),
        );
    }
    Ok(walks)
}
