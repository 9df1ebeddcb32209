//! Makes tours of walks: keeps of each walk what no other meets, and cuts it where that wastes least.

use std::cmp::Reverse;

use super::HELP;
use super::shortest_paths::{Leg, ShortestPaths};
use crate::graph::{Graph, Path};
use crate::limits::Meter;
use crate::{Error, Map};

/// Lower is better: the least cost, then the most tours, then the fewest edges.
pub(super) fn rank(graph: &Graph, tours: &[Path]) -> (u128, Reverse<usize>, usize) {
    let cost = tours.iter().flatten().map(|&edge| u128::from(graph.edges[edge as usize].cost.0)).sum();
    (cost, Reverse(tours.len()), tours.iter().map(Vec::len).sum())
}

/// Cutting adds ways in and out, which meet goals too, so a few more rounds win some of the waste back.
const ROUNDS: usize = 4;

pub(super) fn tighten(
    shortest_paths: &ShortestPaths<'_>,
    mut tours: Vec<Path>,
    meter: &Meter,
) -> Result<Vec<Path>, Error> {
    let mut tally = Tally { shortest_paths, times: vec![0; shortest_paths.goals] };
    tours.iter().for_each(|tour| tally.count(tour, 1));
    for _ in 0..ROUNDS {
        let before = rank(shortest_paths.graph, &tours);
        for walk in std::mem::take(&mut tours) {
            tally.count(&walk, -1);
            let (walk, needed) = tally.without_idle_cycles(&walk);
            for tour in cut(shortest_paths, &walk, &needed) {
                meter.spend(16 * tour.len(), "finding tours", HELP)?;
                tally.count(&tour, 1);
                tours.push(tour);
            }
        }
        if rank(shortest_paths.graph, &tours) == before {
            break;
        }
    }
    tours.retain(|tour| {
        tally.count(tour, -1);
        let is_needed =
            tour.iter().flat_map(|&edge| goals(shortest_paths, edge)).any(|goal| tally.times[goal] == 0);
        tally.count(tour, is_needed.into());
        is_needed
    });
    Ok(tours)
}

fn goals<'g>(shortest_paths: &ShortestPaths<'g>, edge: u32) -> impl Iterator<Item = usize> + use<'g> {
    let goals = if shortest_paths.usable[edge as usize] {
        shortest_paths.graph.goals(&shortest_paths.graph.edges[edge as usize])
    } else {
        &[]
    };
    goals.iter().map(|goal| goal.index())
}

/// How often each goal is met.
struct Tally<'r> {
    shortest_paths: &'r ShortestPaths<'r>,
    times: Vec<i32>,
}

impl Tally<'_> {
    fn count(&mut self, walk: &[u32], change: i32) {
        for &edge in walk {
            for goal in goals(self.shortest_paths, edge) {
                self.times[goal] += change;
            }
        }
    }

    /// The walk without its idle cycles, and the positions in it that meet a goal that nothing else does.
    fn without_idle_cycles(&mut self, walk: &[u32]) -> (Path, Vec<usize>) {
        let (mut kept, mut needed) = (Path::new(), Vec::new());
        // The nodes since the last needed edge, and the length of `kept` at each.
        let mut idle = Map::default();
        for &id in walk {
            let edge = &self.shortest_paths.graph.edges[id as usize];
            if goals(self.shortest_paths, id).any(|goal| self.times[goal] == 0) {
                self.count(&[id], 1);
                needed.push(kept.len());
                kept.push(id);
                idle.clear();
                continue;
            }
            idle.entry(edge.from).or_insert(kept.len());
            kept.push(id);
            if let Some((index, _, &length)) = idle.get_full(&edge.to) {
                kept.truncate(length);
                idle.truncate(index + 1);
            }
        }
        needed.iter().for_each(|&at| self.count(&kept[at..=at], -1));
        (kept, needed)
    }
}

/// A way to begin a tour at one of the needed edges.
#[derive(Clone, Copy)]
struct Opening {
    /// Where in the walk the tour would have begun, had its head been part of the walk. Later leaves more room.
    origin: i64,
    /// The rank of the tours before it and of its head, less that of the walk so far.
    rank: (i128, i64, i64),
    first: usize,
    head: Leg,
}

/// The best way to serve the `needed` positions of a walk, in order, with tours that are short enough.
/// A shortest path over the cuts, as in Prins's split for vehicle routing; O(n log n).
fn cut(shortest_paths: &ShortestPaths<'_>, walk: &[u32], needed: &[usize]) -> Vec<Path> {
    let mut costs = vec![0];
    for &edge in walk {
        costs.push(costs[costs.len() - 1] + i128::from(shortest_paths.graph.edges[edge as usize].cost.0));
    }
    // Only openings that no other beats in both respects, so both `origin` and `rank` rise along it.
    let mut openings = Vec::<Opening>::new();
    let mut closings = Vec::with_capacity(needed.len());
    let mut best = (0, 0, 0);
    for (index, &at) in needed.iter().enumerate() {
        for head in shortest_paths.ways().map(|way| shortest_paths.head(walk[at], way)) {
            let origin = at as i64 - head.edges as i64;
            let rank = (best.0 + head.cost - costs[at], best.1 - 1, best.2 - origin);
            let later = openings.partition_point(|other| other.origin < origin);
            if openings.get(later).is_none_or(|other| other.rank > rank) {
                let beaten = openings[..later].partition_point(|other| other.rank < rank);
                let end =
                    later + usize::from(openings.get(later).is_some_and(|other| other.origin == origin));
                openings.splice(beaten..end, [Opening { origin, rank, first: index, head }]);
            }
        }
        let choices = shortest_paths.ways().filter_map(|way| {
            let tail = shortest_paths.tail(walk[at], way)?;
            let end = (at + 1 + tail.edges) as i64;
            let opening = *openings.get(
                openings.partition_point(|opening| end - opening.origin > shortest_paths.max_edges as i64),
            )?;
            let (cost, tours, edges) = opening.rank;
            Some(((cost + costs[at + 1] + tail.cost, tours, edges + end), opening, tail))
        });
        let (rank, opening, tail) =
            choices.min_by_key(|choice| choice.0).expect("a usable edge fits on a tour of its own");
        best = rank;
        closings.push((opening, tail));
    }
    let mut tours = Vec::new();
    while let Some(&(opening, tail)) = closings.last() {
        tours.push(shortest_paths.tour(
            opening.head,
            &walk[needed[opening.first]..=needed[closings.len() - 1]],
            tail,
        ));
        closings.truncate(opening.first);
    }
    tours.reverse();
    tours
}
