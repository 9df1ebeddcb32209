//! Makes tours of walks: keeps of each walk what no other meets, and cuts it where that wastes least.

use super::HELP;
use super::shortest_paths::{Connection, ShortestPaths};
use crate::graph::{EdgeId, Graph, Path};
use crate::limits::Meter;
use crate::{Error, Map};

/// Cutting adds prefixes and suffixes, which meet goals too, so a few more rounds win some of the waste back.
const ROUNDS: usize = 4;

pub(super) fn tighten(
    shortest_paths: &ShortestPaths<'_>,
    mut tours: Vec<Path>,
    meter: &Meter,
) -> Result<Vec<Path>, Error> {
    let mut tally = Tally { shortest_paths, times: vec![0; shortest_paths.goal_count] };
    for tour in &tours {
        tally.add(tour);
    }
    for _ in 0..ROUNDS {
        let before = Rank::of(shortest_paths.graph, &tours);
        for walk in std::mem::take(&mut tours) {
            tally.remove(&walk);
            let (walk, needed) = tally.without_idle_cycles(&walk);
            for tour in cut(shortest_paths, &walk, &needed) {
                meter.spend(16 * tour.len(), "finding tours", HELP)?;
                tally.add(&tour);
                tours.push(tour);
            }
        }
        if Rank::of(shortest_paths.graph, &tours) == before {
            break;
        }
    }
    tours.retain(|tour| {
        tally.remove(tour);
        let is_needed = tour.iter().any(|&edge| tally.has_unmet_goal(edge));
        if is_needed {
            tally.add(tour);
        }
        is_needed
    });
    Ok(tours)
}

/// Of some tours. Lower is better: the least cost, then the fewest tours, then the fewest edges.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    cost: i128,
    tours: i64,
    edges: i64,
}

impl Rank {
    pub fn of(graph: &Graph, tours: &[Path]) -> Self {
        let mut rank = Self::default();
        for tour in tours {
            rank.tours += 1;
            for &edge in tour {
                rank.cost += i128::from(graph.edges[edge].cost.0);
                rank.edges += 1;
            }
        }
        rank
    }
}

/// How often each goal is met.
struct Tally<'t> {
    shortest_paths: &'t ShortestPaths<'t>,
    times: Vec<u32>,
}

impl Tally<'_> {
    fn add(&mut self, walk: &[EdgeId]) {
        for &edge in walk {
            for &goal in self.shortest_paths.goals(edge) {
                self.times[goal] += 1;
            }
        }
    }

    fn remove(&mut self, walk: &[EdgeId]) {
        for &edge in walk {
            for &goal in self.shortest_paths.goals(edge) {
                self.times[goal] -= 1;
            }
        }
    }

    fn has_unmet_goal(&self, edge: EdgeId) -> bool {
        self.shortest_paths.goals(edge).iter().any(|&goal| self.times[goal] == 0)
    }

    /// The walk without its idle cycles, and the positions in it that meet a goal that nothing else does.
    fn without_idle_cycles(&mut self, walk: &[EdgeId]) -> (Path, Vec<usize>) {
        let mut kept = Path::new();
        let mut needed = Vec::new();
        // The nodes since the last needed edge, and the length of `kept` at each.
        let mut idle = Map::default();
        for &id in walk {
            if self.has_unmet_goal(id) {
                self.add(&[id]);
                needed.push(kept.len());
                kept.push(id);
                idle.clear();
                continue;
            }
            let edge = &self.shortest_paths.graph.edges[id];
            idle.entry(edge.from).or_insert(kept.len());
            kept.push(id);
            if let Some((index, _, &length)) = idle.get_full(&edge.to) {
                kept.truncate(length);
                idle.truncate(index + 1);
            }
        }
        for &position in &needed {
            self.remove(&[kept[position]]);
        }
        (kept, needed)
    }
}

/// A way to begin a tour at one of the needed edges.
#[derive(Clone, Copy)]
struct Opening {
    /// Where in the walk the tour would have begun, had its prefix been part of the walk. Later leaves more room.
    start: i64,
    /// The rank of the tours before it and of its prefix, less that of the walk so far.
    rank: Rank,
    /// How many needed edges come before it.
    needed_before: usize,
    prefix: Connection,
}

/// A way to end a tour at one of the needed edges.
#[derive(Clone, Copy)]
struct Closing {
    /// The rank of this tour and those before it.
    rank: Rank,
    opening: Opening,
    suffix: Connection,
}

/// The best way to serve the `needed` positions of a walk, in order, with tours that are short enough.
/// A shortest path over the cuts, as in Prins's split for vehicle routing; O(n log n).
fn cut(shortest_paths: &ShortestPaths<'_>, walk: &[EdgeId], needed: &[usize]) -> Vec<Path> {
    let mut cost_before = vec![0];
    for (position, &edge) in walk.iter().enumerate() {
        cost_before.push(cost_before[position] + i128::from(shortest_paths.graph.edges[edge].cost.0));
    }
    let max_edges = shortest_paths.max_edges as i64;
    let mut openings = Vec::new();
    // The best for each needed edge.
    let mut closings = Vec::with_capacity(needed.len());
    let mut so_far = Rank::default();
    for (needed_before, &position) in needed.iter().enumerate() {
        for &metric in shortest_paths.metrics {
            let prefix = shortest_paths.prefix(walk[position], metric);
            let start = position as i64 - prefix.edges as i64;
            let rank = Rank {
                cost: so_far.cost + prefix.cost - cost_before[position],
                tours: so_far.tours + 1,
                edges: so_far.edges - start,
            };
            add_opening(&mut openings, Opening { start, rank, needed_before, prefix });
        }
        let mut best: Option<Closing> = None;
        for &metric in shortest_paths.metrics {
            let Some(suffix) = shortest_paths.suffix(walk[position], metric) else { continue };
            let end = (position + 1 + suffix.edges) as i64;
            let too_early = openings.partition_point(|opening| end - opening.start > max_edges);
            let Some(&opening) = openings.get(too_early) else { continue };
            let mut rank = opening.rank;
            rank.cost += cost_before[position + 1] + suffix.cost;
            rank.edges += end;
            if best.is_none_or(|best| rank < best.rank) {
                best = Some(Closing { rank, opening, suffix });
            }
        }
        let closing = best.expect("a usable edge fits on a tour of its own");
        so_far = closing.rank;
        closings.push(closing);
    }

    let mut tours = Vec::new();
    while let Some(&Closing { opening, suffix, .. }) = closings.last() {
        let body = &walk[needed[opening.needed_before]..=needed[closings.len() - 1]];
        tours.push(shortest_paths.tour(opening.prefix, body, suffix));
        closings.truncate(opening.needed_before);
    }
    tours.reverse();
    tours
}

/// Keeps only the openings that no other beats in both respects, so both `start` and `rank` rise along the list.
fn add_opening(openings: &mut Vec<Opening>, new: Opening) {
    let earlier = openings.partition_point(|other| other.start < new.start);
    let first_kept = match openings.get(earlier) {
        Some(next) if next.rank <= new.rank => return,
        Some(next) if next.start == new.start => earlier + 1,
        _ => earlier,
    };
    let first_beaten = openings[..earlier].partition_point(|other| other.rank < new.rank);
    openings.splice(first_beaten..first_kept, [new]);
}
