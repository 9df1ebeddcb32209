//! A search a few edges deep for what meets the most. It tries only the best few edges at each node.

use super::{Effect, Prover};
use crate::explore::StateGraph;
use crate::goal::Track;
use crate::graph::{EdgeId, Graph, Path, VertexId};

/// Of a node with more edges, a random stretch of this many is looked at.
const MOST_EXITS: usize = 32;

/// What something new is worth, and a track, where a goal is worth 1.
const NOVELTY: f32 = 0.1;
const PROMISE: f32 = 0.3;

/// Each usual step divides the worth of what follows by one plus this.
const DISCOUNT: f32 = 0.25;

/// How many edges are followed up at each depth. The more goals there are, the narrower the search.
pub(super) fn widths(goals: usize) -> &'static [usize] {
    match goals {
        0..=4000 => &[3, 2, 1],
        4001..=40_000 => &[2, 1],
        _ => &[1],
    }
}

/// The pairs of transitions are counted by hash, in a table of this size.
const PAIR_SLOTS: usize = 1 << 16;

/// Breaks ties towards what has not run: a transition in a new state, or after a new one. That is no goal, but it is
/// where faults are that no slip stands for.
pub(super) struct Novelty {
    is_edge_taken: Vec<bool>,
    is_pair_taken: Vec<bool>,
    /// For each edge, a number for its transition with its arguments.
    kinds: Vec<usize>,
}

impl Novelty {
    pub fn new(graph: &Graph, states: &StateGraph) -> Self {
        let mut kinds = Vec::with_capacity(graph.edges.len());
        for edge in &graph.edges {
            let arguments = states.details[edge.origin].arguments.index() % PAIR_SLOTS;
            kinds.push(edge.transition.map_or(0, |transition| transition.index() + 1) + arguments * 37);
        }
        Self { is_edge_taken: vec![false; graph.edges.len()], is_pair_taken: vec![false; PAIR_SLOTS], kinds }
    }

    fn pair(&self, last: Option<EdgeId>, edge: EdgeId) -> usize {
        (last.map_or(0, |last| self.kinds[last]) * 251 + self.kinds[edge]) % PAIR_SLOTS
    }

    pub fn add(&mut self, last: Option<EdgeId>, edge: EdgeId) {
        self.is_edge_taken[edge] = true;
        let pair = self.pair(last, edge);
        self.is_pair_taken[pair] = true;
    }

    fn of(&self, last: Option<EdgeId>, edge: EdgeId) -> f32 {
        let of_edge = if self.is_edge_taken[edge] { 0.0 } else { 1.0 };
        let of_pair = if self.is_pair_taken[self.pair(last, edge)] { 0.0 } else { 1.0 };
        of_edge + of_pair
    }
}

/// The best edges from some point on.
#[derive(Default)]
struct Line {
    value: f32,
    /// From last to first, each with whether it meets a goal.
    edges: Vec<(EdgeId, bool)>,
}

struct Candidate {
    edge: EdgeId,
    effect: Effect,
    /// What it meets, and what its tracks may.
    gain: f32,
    promise: f32,
    /// What all of that is multiplied by, for the edge's cost.
    discount: f32,
}

/// Where a look ahead stands.
struct Point<'t> {
    node: VertexId,
    last: Option<EdgeId>,
    tracks: &'t [Track],
    depth: usize,
}

impl Prover<'_> {
    /// The edges up to the next goal on the best line, if one is near and cheap.
    pub(super) fn look_ahead(&mut self) -> Option<Path> {
        let tracks = self.tracks.clone();
        let line = self.best_line(&Point {
            node: self.here(),
            last: self.tour.last().copied(),
            tracks: &tracks,
            depth: 0,
        });
        let mut edges = Path::new();
        for &(edge, meets_a_goal) in line.edges.iter().rev() {
            edges.push(edge);
            if meets_a_goal {
                let is_cheap = self.graph.cost(&edges[..edges.len() - 1]).0 as f32
                    <= 2.0 * self.unit * edges.len() as f32;
                return is_cheap.then_some(edges);
            }
        }
        None
    }

    fn best_line(&mut self, point: &Point<'_>) -> Line {
        let mut candidates = self.candidates(point);
        let width = self.widths.get(point.depth).copied();
        let mut best = Line::default();
        for _ in 0..width.unwrap_or(1).min(candidates.len()) {
            let Candidate { edge, effect, gain, promise, discount } =
                candidates.swap_remove(most_promising(&candidates));
            let mut line = Line { value: promise, edges: Vec::new() };
            if width.is_some() {
                for &goal in &effect.met {
                    self.open[goal] = false;
                }
                let node = self.graph.edges[edge].to;
                line = self.best_line(&Point {
                    node,
                    last: Some(edge),
                    tracks: &effect.tracks,
                    depth: point.depth + 1,
                });
                for &goal in &effect.met {
                    self.open[goal] = true;
                }
            }
            line.value = discount * (gain + line.value);
            line.edges.push((edge, !effect.met.is_empty()));
            if line.value > best.value {
                best = line;
            }
        }
        best
    }

    fn candidates(&mut self, point: &Point<'_>) -> Vec<Candidate> {
        let exits = self.graph.exits(point.node).indices();
        let skipped = if exits.len() > MOST_EXITS { self.rng.below(exits.len()) } else { 0 };
        let mut candidates = Vec::new();
        for offset in 0..exits.len().min(MOST_EXITS) {
            let id = EdgeId::new(exits.start + (skipped + offset) % exits.len());
            let edge = &self.graph.edges[id];
            if !self.fits(self.tour.len() + point.depth + 1, edge.to, self.max_edges) {
                continue;
            }
            let effect = self.effect(point.tracks, id);
            // A little noise makes each attempt another.
            let mut gain = NOVELTY * (self.novelty.of(point.last, id) + self.rng.below(100) as f32 / 400.0);
            for &goal in &effect.met {
                gain += self.worth[goal];
            }
            let mut promise = 0.0;
            for track in &effect.tracks {
                if track.has_hope() {
                    promise += PROMISE * self.worth[track.goal];
                }
            }
            let discount = 1.0 / (1.0 + DISCOUNT * edge.cost.0 as f32 / self.unit);
            candidates.push(Candidate { edge: id, effect, gain, promise, discount });
        }
        candidates
    }
}

fn most_promising(candidates: &[Candidate]) -> usize {
    let (mut best, mut most) = (0, -1.0);
    for (index, candidate) in candidates.iter().enumerate() {
        let value = candidate.discount * (candidate.gain + candidate.promise);
        if value > most {
            (best, most) = (index, value);
        }
    }
    best
}
