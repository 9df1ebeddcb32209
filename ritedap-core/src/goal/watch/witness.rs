//! Whether any path meets a watched goal: a search on pairs of a node and a track.
//!
//! It is breadth first while it is small, which gives short paths. After that it is depth first, since a slip that
//! hides for long usually shows on any long path.

use ritedap_machine::hash::Rng;

use super::{Fate, Track, Watches};
use crate::Set;
use crate::graph::{EdgeId, GoalId, Graph, Path, ROOT, VertexId};

const BREADTH_FIRST_UP_TO: usize = 600;

/// The work of one search.
const MOST_WORK: u64 = 1_500_000;

/// Keeping a pair costs about as much as so many steps of a track.
const PAIR_COST: u64 = 3;

pub(crate) enum Witness {
    /// Edges of the searched graph, up to the one that meets the goal.
    Found(Path),
    Impossible,
    /// The search was given up.
    Unknown,
}

pub(super) type Pair = (VertexId, Option<Track>);

impl Watches {
    /// Looks for a path from the root of `graph`, unless the work so far is past `last_work`.
    pub fn witness(&mut self, graph: &Graph, goal: GoalId, last_work: u64) -> Witness {
        self.search(graph, goal, (ROOT, None), last_work).0
    }

    /// Also returns the pairs that it came to.
    pub(super) fn search(
        &mut self,
        graph: &Graph,
        goal: GoalId,
        first: Pair,
        last_work: u64,
    ) -> (Witness, Set<Pair>) {
        let last_work = last_work.min(self.work() + MOST_WORK);
        let mut pairs = Set::from_iter([first]);
        let mut via: Vec<Option<(usize, EdgeId)>> = vec![None];
        let mut queue = std::collections::VecDeque::from([0]);
        let mut rng = Rng(0);
        while let Some(index) =
            if pairs.len() < BREADTH_FIRST_UP_TO { queue.pop_front() } else { queue.pop_back() }
        {
            if self.work() >= last_work {
                return (Witness::Unknown, pairs);
            }
            let (node, track) = pairs[index];
            let known = queue.len();
            for id in graph.exits(node) {
                let edge = &graph.edges[id];
                let fate = match track {
                    Some(track) => self.advance(track, edge.origin),
                    None if edge.transition.is_some_and(|taken| self.can_start(goal, taken)) => {
                        self.start(goal, edge.origin)
                    }
                    None => Fate::Untracked,
                };
                let next = match fate {
                    Fate::Met => return (Witness::Found(path_to(&via, index, id)), pairs),
                    Fate::Tracked(track) if !track.has_hope() => continue,
                    Fate::Tracked(track) => Some(track),
                    Fate::Untracked => None,
                };
                self.own_work += PAIR_COST;
                if pairs.insert((edge.to, next)) {
                    queue.push_back(via.len());
                    via.push(Some((index, id)));
                }
            }
            if pairs.len() >= BREADTH_FIRST_UP_TO && queue.len() > known {
                queue.swap(known + rng.below(queue.len() - known), queue.len() - 1);
            }
        }
        (Witness::Impossible, pairs)
    }
}

fn path_to(via: &[Option<(usize, EdgeId)>], mut index: usize, last: EdgeId) -> Path {
    let mut path = vec![last];
    while let Some((before, edge)) = via[index] {
        path.push(edge);
        index = before;
    }
    path.reverse();
    path
}
