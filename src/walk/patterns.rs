//! The generators that keep to a pattern: a random subset of the actions, or a short cycle.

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
        while self.route.steps < length {
            if self.take_weighted(|label| label.map_or(1.0, |label| weights[label])).is_none() {
                return;
            }
        }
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
        let mut next = 0;
        for _ in 0..repeats * cycle.len() {
            // The next of the cycle that is open, or else anything, which is how an activity gets round its loop.
            let mut is_taken = false;
            for _ in 0..cycle.len() {
                let label = cycle[next % cycle.len()];
                next += 1;
                is_taken = self.take_weighted(|own| if own == Some(label) { 1.0 } else { 0.0 }).is_some();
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

    /// Takes so many random edges.
    fn wander(&mut self, edges: usize) {
        for _ in 0..edges {
            self.take_weighted(|_| 1.0);
        }
    }

    /// The labels of one to three edges from here. Those that change the state and come back to it are preferred,
    /// because they can go on for ever and do something each time.
    fn draw_cycle(&mut self) -> Vec<usize> {
        let mut labels = Vec::new();
        for _ in 0..if self.rng.below(3) == 0 { 1 } else { 30 } {
            labels.clear();
            let length = 1 + self.rng.below(3);
            let mut at = self.route.end;
            let mut has_left = false;
            while labels.len() < length {
                let exits = self.routes.exits(at);
                if exits.count == 0 {
                    break;
                }
                let edge = EdgeId::new(exits.first + self.rng.below(exits.count));
                labels.extend(self.routes.edges[edge].label);
                at = self.routes.target(edge);
                has_left |= at != self.route.end;
            }
            if has_left && at == self.route.end {
                break;
            }
        }
        labels
    }
}
