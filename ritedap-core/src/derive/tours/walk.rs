//! A greedy walk: always on to the nearest edge that meets a new goal.

use super::{HELP, Roads, arc_ends, arcs};
use crate::Error;
use crate::graph::{Path, ROOT, Search};
use crate::hash::Dice;
use crate::limits::Meter;

/// The walks, one for each restart and of any length, and the edges on them that met new goals.
pub(super) fn greedy(
    roads: &Roads<'_>,
    dice: &mut Dice,
    meter: &Meter,
) -> Result<(Vec<Path>, Vec<u32>), Error> {
    let graph = roads.graph;
    let mut is_open = Vec::from_iter(roads.places().into_iter().map(|places| places > 0));
    let mut left = is_open.iter().filter(|&&open| open).count();
    let (mut search, mut here) = (Search::new(graph.len()), ROOT);
    let (mut walks, mut required) = (vec![Path::new()], Vec::new());
    while left > 0 {
        search.clear();
        search.offer(here, 0, Search::SOURCE);
        let (mut target, mut looked) = (None, 0);
        while target.is_none() {
            let (node, distance) = search.settle().expect("a restart leads to every usable edge");
            for arc in arcs(graph, node) {
                looked += 1;
                let Some(edge) = graph.edges.get(arc) else {
                    search.offer(ROOT, distance, arc as u32);
                    continue;
                };
                search.offer(edge.to as usize, distance + edge.weight(), arc as u32);
                if roads.usable[arc] && graph.goals(edge).iter().any(|goal| is_open[goal.0 as usize]) {
                    // What stays here goes first, which saves coming back for it.
                    target = target.max(Some((edge.to == edge.from, dice.roll(), arc)));
                }
            }
        }
        meter.spend(2 * looked, "finding tours", HELP)?;

        let mut route = Vec::from_iter(target.map(|(.., arc)| arc));
        required.push(route[0] as u32);
        here = arc_ends(graph, route[0]).1;
        for goal in graph.goals(&graph.edges[route[0]]) {
            left -= usize::from(std::mem::take(&mut is_open[goal.0 as usize]));
        }
        while let via = search.via[arc_ends(graph, route[route.len() - 1]).0]
            && via != Search::SOURCE
        {
            route.push(via as usize);
        }
        for arc in route.into_iter().rev() {
            match walks.last_mut().filter(|_| arc < graph.edges.len()) {
                Some(walk) => walk.push(arc as u32),
                None => walks.push(Path::new()),
            }
        }
    }
    Ok((walks, required))
}
