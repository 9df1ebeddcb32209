//! The generators that keep to a pattern: a random subset of the actions and their values, or a short cycle.

use super::draw::Drawer;
use crate::routes::EdgeId;

/// The most steps that keep to one subset.
const LONGEST_SUBSET: usize = 200;

impl Drawer<'_> {
    pub fn follow_subset(&mut self) {
        // Those outside the subset stay possible, so that no scenario is stuck without them.
        let choices = [1e-4, 1e-4, 1.0, 4.0];
        let weights =
            Vec::from_iter((0..self.routes.labels()).map(|_| choices[self.rng.below(choices.len())]));
        let length = 1 + self.rng.below(LONGEST_SUBSET);
        if self.routes.has_arguments && self.rng.below(4) > 0 {
            self.picker.subset = Some(self.rng.next_u64());
        }
        while self.route.steps < length {
            if self.take_weighted(|label| label.map_or(1.0, |label| weights[label])).is_none() {
                break;
            }
        }
        self.picker.subset = None;
    }

    pub fn follow_cycles(&mut self) {
        let lead = self.rng.below(6);
        self.wander(lead);
        let cycle = self.draw_cycle();
        // Buffers and counters tend to wrap at a power of two.
        let repeats = match self.rng.below(16) {
            0 => 260,
            1 | 2 => 70,
            3..10 => 40,
            _ => 3 + self.rng.below(16),
        };
        // Some faults need the same key again and again, and others many keys.
        let draws_anew = self.routes.has_arguments && self.rng.below(2) == 0;
        let mut next = 0;
        for _ in 0..repeats * cycle.len() {
            // The next of the cycle that is open, or else anything, which is how an activity gets round its loop.
            let mut is_taken = false;
            for _ in 0..cycle.len() {
                is_taken = self.take_again(cycle[next % cycle.len()], draws_anew);
                next += 1;
                if is_taken {
                    break;
                }
            }
            if !is_taken && self.take_weighted(|_| 1.0).is_none() {
                return;
            }
        }
        self.wander(8);
    }

    /// Takes an edge with the label and the narrow arguments of an earlier one, and if it can with the wide ones too.
    fn take_again(&mut self, earlier: EdgeId, draws_anew: bool) -> bool {
        let label = self.routes.edges[earlier].label;
        let values = self.routes.arguments(earlier).to_vec();
        let edge_for = |drawer: &mut Self, exit: EdgeId| {
            if values.is_empty() {
                return Some(exit);
            }
            let Self { routes, picker, rng, .. } = drawer;
            if !draws_anew && let Some(same) = routes.any_with_arguments(exit, &values, rng) {
                return Some(same);
            }
            routes.draw_wide(exit, &values, picker, rng)
        };
        self.take_weighted_by(|own| if own == label { 1.0 } else { 0.0 }, edge_for).is_some()
    }

    /// Takes so many random edges.
    fn wander(&mut self, edges: usize) {
        for _ in 0..edges {
            self.take_weighted(|_| 1.0);
        }
    }

    /// One to three labelled edges from here. Those that change the state and come back to it are preferred,
    /// because they can go on for ever and do something each time.
    fn draw_cycle(&mut self) -> Vec<EdgeId> {
        let mut cycle = Vec::new();
        let used = self.picker.used.len();
        for _ in 0..if self.rng.below(3) == 0 { 1 } else { 30 } {
            cycle.clear();
            let length = 1 + self.rng.below(3);
            let mut at = self.route.end;
            let mut has_left = false;
            while cycle.len() < length {
                let Some(edge) = self.draw_any_edge(at) else { break };
                if self.routes.edges[edge].label.is_some() {
                    cycle.push(edge);
                }
                self.routes.tell(&mut self.picker, edge);
                at = self.routes.target(edge);
                has_left |= at != self.route.end;
            }
            self.picker.used.truncate(used);
            if has_left && at == self.route.end {
                break;
            }
        }
        cycle
    }
}
