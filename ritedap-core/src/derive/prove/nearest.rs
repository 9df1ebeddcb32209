//! The cheapest way to one more goal: Dijkstra's algorithm on pairs of a node and at most one track.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Prover;
use crate::Set;
use crate::goal::{Fate, Track};
use crate::graph::{EdgeId, Path, ROOT, VertexId};

/// A search gives up after so many pairs.
const MOST_PAIRS: usize = 30_000;

/// Keeping a pair costs about as much as so many steps of a track.
const PAIR_COST: u64 = 6;

pub(super) enum Nearest {
    /// Edges that go on from the end of the tour.
    Onward(Path),
    /// The start of a new tour.
    Anew(Path),
    /// No path meets any goal that is left.
    None,
    TooFar,
}

enum Found {
    Path { edges: Path, cost: u64 },
    None,
    TooFar,
}

/// A way to a pair.
#[derive(Clone, Copy)]
struct Way {
    node: VertexId,
    track: Option<Track>,
    /// The way before it and the edge from there.
    via: Option<(usize, EdgeId)>,
    /// The edges of the tour so far.
    length: usize,
    meets_a_goal: bool,
}

impl Prover<'_> {
    pub(super) fn nearest(&mut self) -> Nearest {
        let here = self.here();
        let onward = if here == ROOT { Found::None } else { self.search(false, self.max_edges, u64::MAX) };
        // At equal cost, the tour goes on.
        let ending = self.to_stop.distance(here).filter(|_| here != ROOT).map_or(0, |rest| rest.cost as u64);
        let to_beat = match onward {
            Found::Path { cost, .. } => cost.saturating_sub(ending),
            Found::None | Found::TooFar => u64::MAX,
        };
        match (self.search(true, self.max_edges, to_beat), onward) {
            (Found::Path { edges, .. }, _) => Nearest::Anew(edges),
            (_, Found::Path { edges, .. }) => Nearest::Onward(edges),
            (Found::TooFar, _) => Nearest::TooFar,
            (Found::None, _) => self.beyond_max_steps(),
        }
    }

    /// What is left needs a longer tour, if any meets it. Then all may be that long.
    fn beyond_max_steps(&mut self) -> Nearest {
        match self.search(true, usize::MAX, u64::MAX) {
            Found::Path { edges, .. } => {
                self.max_edges = self.max_edges.max(edges.len() + self.ending(&edges).len());
                Nearest::Anew(edges)
            }
            Found::None => Nearest::None,
            Found::TooFar => Nearest::TooFar,
        }
    }

    /// From the root or from the end of the tour, for a path that costs less than `to_beat`.
    fn search(&mut self, is_anew: bool, max_edges: usize, to_beat: u64) -> Found {
        let (node, length, tracks) =
            if is_anew { (ROOT, 0, Vec::new()) } else { (self.here(), self.tour.len(), self.tracks.clone()) };
        // A goal that has a track starts no other, so until it is back in step it is followed by that track alone.
        let mut can_start = self.open.clone();
        let mut ways = vec![Way { node, track: None, via: None, length, meets_a_goal: false }];
        for &track in tracks.iter().filter(|track| self.open[track.goal]) {
            can_start[track.goal] = false;
            ways.push(Way { track: Some(track), ..ways[0] });
        }
        self.own_work += can_start.len() as u64 / 256;
        let mut queue = BinaryHeap::from_iter((0..ways.len()).map(|index| Reverse((0, length, index))));
        let mut settled = Set::default();
        while let Some(Reverse((cost, _, index))) = queue.pop() {
            let way = ways[index];
            if cost >= to_beat {
                break;
            }
            if way.meets_a_goal {
                let edges = path_of(&ways, index);
                if self.meets_a_goal(&tracks, &edges) {
                    return Found::Path { edges, cost };
                }
                continue;
            }
            if !settled.insert((way.node, way.track)) {
                continue;
            }
            if settled.len() > MOST_PAIRS {
                return Found::TooFar;
            }
            for id in self.graph.exits(way.node) {
                let edge = &self.graph.edges[id];
                if !self.fits(way.length + 1, edge.to, max_edges) {
                    continue;
                }
                let known = ways.len();
                let next = Way {
                    node: edge.to,
                    track: None,
                    via: Some((index, id)),
                    length: way.length + 1,
                    meets_a_goal: false,
                };
                self.add_ways(way.track, next, &can_start, &mut ways);
                self.own_work += PAIR_COST * (ways.len() - known) as u64;
                for index in known..ways.len() {
                    queue.push(Reverse((cost.saturating_add(edge.cost.0), next.length, index)));
                }
            }
        }
        Found::None
    }

    /// Adds `next`, which is one edge on from `track`, once for each track that it has.
    fn add_ways(&mut self, track: Option<Track>, next: Way, can_start: &[bool], ways: &mut Vec<Way>) {
        let Some((_, id)) = next.via else { return };
        let edge = &self.graph.edges[id];
        let mut add = |fate| match fate {
            Fate::Met => ways.push(Way { meets_a_goal: true, ..next }),
            Fate::Tracked(track) if track.has_hope() => ways.push(Way { track: Some(track), ..next }),
            Fate::Tracked(_) | Fate::Untracked => {}
        };
        if let Some(track) = track {
            return add(self.watches.advance(track, edge.origin));
        }
        if self.graph.goals(edge).iter().any(|&goal| self.open[goal]) {
            add(Fate::Met);
        }
        if !self.watches.is_empty() {
            let starts = self.watches.starts(edge.origin);
            self.own_work += starts.len() as u64 / 4;
            for &(goal, fate) in &*starts {
                if can_start[goal.index()] {
                    add(fate);
                }
            }
        }
        ways.push(next);
    }

    /// The search lets a track start on any edge, though an earlier one may have started it. So its paths are checked.
    fn meets_a_goal(&mut self, tracks: &[Track], edges: &[EdgeId]) -> bool {
        let mut tracks = tracks.to_vec();
        for &edge in edges {
            let effect = self.effect(&tracks, edge);
            if !effect.met.is_empty() {
                return true;
            }
            tracks = effect.tracks;
        }
        false
    }
}

fn path_of(ways: &[Way], mut index: usize) -> Path {
    let mut path = Path::new();
    while let Some((before, edge)) = ways[index].via {
        path.push(edge);
        index = before;
    }
    path.reverse();
    path
}
