//! The generator that looks ahead. Steps of the model are cheap and steps of the system are dear, so before each
//! step it draws continuations on the model alone, and takes the first edge of the one with the most novelty.

use super::draw::{Continuation, Drawer, Generator};
use super::novelty::History;
use crate::routes::{EdgeId, VertexId};

/// How many edges are looked at for each step: many at first, and few once steps are seen to be cheap.
const WIDE: u64 = 800;
const NARROW: u64 = 48;
const WIDE_UNTIL: usize = 600;

/// A call of the step function costs about as much as looking at so many cached edges.
const MISS_COST: u64 = 4;

/// How many labelled edges a continuation has, at first and later.
const DEPTH: usize = 12;
const NARROW_DEPTH: usize = 4;

/// What a continuation is charged beyond its steps, so that a long one that pays beats a short one, and what it is
/// charged for starting a new scenario.
const BASE_COST: f32 = 8.0;
const RESTART_COST: f32 = 2.0;

impl Drawer<'_> {
    /// Goes on until a new scenario promises more, or else stops as soon as it may after so many steps.
    pub fn follow_novelty(&mut self, steps: usize) {
        loop {
            let exits = self.routes.exits(self.route.end);
            let longest = if self.routes.can_stop(self.route.end) { steps } else { 4 * steps };
            if exits.count == 0 || self.route.steps >= longest || self.is_halted() {
                return;
            }
            let may_restart = self.route.steps > 0 && self.routes.can_stop(self.route.end);
            if exits.count > 1 || may_restart || self.routes.edges[exits.first].is_offer {
                self.look_ahead(may_restart);
                if self.ahead.restart.is_some() {
                    return;
                }
            }
            let edge = if self.ahead.edges.is_empty() {
                self.draw_edge(EdgeId::new(exits.first))
            } else {
                Some(self.ahead.edges.remove(0))
            };
            if !edge.is_some_and(|edge| self.take(edge)) {
                self.ahead.edges.clear();
                if self.take_weighted(|_| 1.0).is_none() {
                    return;
                }
            }
        }
    }

    fn is_wide(&self) -> bool {
        self.drawn[Generator::Novelty as usize] + self.route.steps < WIDE_UNTIL
    }

    /// Draws short continuations on the model alone, and leaves the one with the most novelty in `ahead`.
    fn look_ahead(&mut self, may_restart: bool) {
        let budget = if self.is_wide() { WIDE } else { NARROW };
        let misses = self.routes.misses;
        let mut best = std::mem::take(&mut self.ahead);
        let mut work = self.roll_out(&mut best, self.route.end, self.history);
        let mut next = Continuation::default();
        let mut fresh = None;
        while work + MISS_COST * (self.routes.misses - misses) < budget {
            next.edges.clear();
            next.restart = None;
            if may_restart && self.rng.below(4) == 0 {
                let start = fresh.get_or_insert_with(|| {
                    let inputs = self.random_inputs();
                    self.routes.start(inputs)
                });
                next.restart = Some(start.inputs.clone());
                work += self.roll_out(&mut next, start.end, History::default());
            } else {
                // Half of them vary the end of the best one.
                if best.restart.is_none() && !best.edges.is_empty() && self.rng.below(2) == 0 {
                    next.edges.extend_from_slice(&best.edges[..self.rng.below(best.edges.len())]);
                }
                work += self.roll_out(&mut next, self.route.end, self.history);
            }
            if next.score > best.score {
                std::mem::swap(&mut next, &mut best);
            }
        }
        self.ahead = best;
    }

    /// Lengthens a continuation at random, and scores it. Returns the work that this took.
    fn roll_out(&mut self, continuation: &mut Continuation, mut at: VertexId, mut history: History) -> u64 {
        let mut cost = BASE_COST + if continuation.restart.is_some() { RESTART_COST } else { 0.0 };
        let mut novelty = 0.0;
        let (mut length, mut labelled) = (0, 0);
        continuation.score = -1.0;
        let depth = if self.is_wide() { DEPTH } else { NARROW_DEPTH };
        let used = self.picker.used.len();
        while labelled < depth {
            if length == continuation.edges.len() {
                let Some(edge) = self.draw_any_edge(at) else { break };
                continuation.edges.push(edge);
            }
            let id = continuation.edges[length];
            at = self.routes.target(id);
            if self.routes.is_known_trap(at) {
                continuation.edges.truncate(length);
                break;
            }
            length += 1;
            self.routes.tell(&mut self.picker, id);
            let edge = &self.routes.edges[id];
            if edge.is_step {
                cost += 1.0;
            }
            if edge.label.is_some() {
                labelled += 1;
            }
            novelty += self.weights[edge.transition] * self.novelty.take(&self.routes, &mut history, id);
            if novelty / cost > continuation.score {
                continuation.score = novelty / cost;
            }
        }
        self.novelty.roll_back();
        self.picker.used.truncate(used);
        length as u64 + 1
    }
}
