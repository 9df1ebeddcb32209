//! The passes of shrinking, and their order. Each says whether it found a better scenario.

use super::repair::{Move, NEAREST, Repair};
use super::{Judge, Shrinker};

/// Passes that try every two moves do so up to this many. In longer scenarios they try neighbours only.
const SHORT: usize = 12;

/// A scenario of fewer steps is left once no single edit shortens it.
const WORTH_MUTATING: usize = 5;

/// Replacing moves and mutating stop after so many steps of the system in all.
const PATIENCE: u64 = 30_000;

impl<J: Judge> Shrinker<'_, J> {
    pub(super) async fn run_passes(&mut self) {
        self.keep_the_last_moves().await;
        loop {
            let is_better = self.drop_stretches().await
                || self.merge_amounts().await
                || self.lower_values().await
                || self.take_shortcuts().await
                || self.drop_pairs().await
                || self.drop_and_replace().await
                || self.mutate().await;
            if !is_better {
                break;
            }
            if self.routes.is_full() {
                self.clear_routes();
            }
        }
        // Mutating keeps any change that still fails, also one to larger values.
        while self.lower_values().await {}
    }

    fn has_patience(&self) -> bool {
        self.judge.allowance().steps < PATIENCE && !self.is_spent()
    }

    /// The last few moves, by the shortest way to the state before them. Most faults need no more.
    async fn keep_the_last_moves(&mut self) {
        let moves = self.moves();
        let start = self.routes.start(self.best.inputs.clone()).end;
        let mut kept = 1;
        while kept < moves.len() && !self.is_spent() {
            let last = &moves[moves.len() - kept..];
            if self.try_shorter(last, Repair::Bridge).await {
                return;
            }
            let state = self.routes.source(last[0].edge);
            if let Some(way) = self.routes.shortest(start, NEAREST, |_, vertex| vertex == state)
                && self.try_shorter(&[&self.moves_of(&way), last].concat(), Repair::Skip).await
            {
                return;
            }
            kept += kept.div_ceil(2);
        }
    }

    /// Drops halves, then quarters, and so on down to single moves.
    async fn drop_stretches(&mut self) -> bool {
        let mut is_better = false;
        let mut length = self.moves().len().div_ceil(2);
        while length > 0 {
            let mut first = 0;
            while first < self.moves().len() && !self.is_spent() {
                let mut moves = self.moves();
                moves.drain(first..moves.len().min(first + length));
                if self.try_shorter(&moves, Repair::Skip).await
                    || self.try_shorter(&moves, Repair::Fit).await
                    || self.try_shorter(&moves, Repair::Bridge).await
                {
                    is_better = true;
                } else {
                    first += length;
                }
            }
            length = if length == 3 { 2 } else { length / 2 };
        }
        is_better
    }

    /// Replaces a stretch with the shortest way between its ends.
    async fn take_shortcuts(&mut self) -> bool {
        let moves = self.moves();
        for first in 0..moves.len() {
            for end in (first + 2..moves.len().min(first + SHORT)).rev() {
                if self.is_spent() {
                    return false;
                }
                let (from, to) = (self.routes.source(moves[first].edge), self.routes.source(moves[end].edge));
                if let Some(way) = self.routes.shortest(from, NEAREST, |_, vertex| vertex == to)
                    && self
                        .try_shorter(
                            &[&moves[..first], &self.moves_of(&way), &moves[end..]].concat(),
                            Repair::Skip,
                        )
                        .await
                {
                    return true;
                }
            }
        }
        false
    }

    /// Drops two moves that undo each other, such as a push and its pop.
    async fn drop_pairs(&mut self) -> bool {
        let moves = self.moves();
        for first in 0..moves.len() {
            for second in near(first, moves.len()).filter(|&second| second > first) {
                let mut proposal = moves.clone();
                proposal.remove(second);
                proposal.remove(first);
                if self.try_shorter(&proposal, Repair::Skip).await
                    || self.try_shorter(&proposal, Repair::Fit).await
                {
                    return true;
                }
            }
        }
        false
    }

    /// Drops one move and replaces another with anything that is open there, which may do the work of both.
    async fn drop_and_replace(&mut self) -> bool {
        let moves = self.moves();
        let inputs = self.best.inputs.clone();
        for dropped in 0..moves.len() {
            let mut shorter = moves.clone();
            shorter.remove(dropped);
            for replaced in near(dropped, shorter.len()) {
                if !self.has_patience() {
                    return false;
                }
                let mut before = self.repair(&inputs, &shorter[..replaced], Repair::Skip);
                self.routes.pass_control_flow(&mut before);
                for &edge in self.routes.samples(before.end).iter() {
                    if !self.has_patience() {
                        return false;
                    }
                    let mut proposal = shorter.clone();
                    proposal[replaced] = self.move_of(edge);
                    if self.try_shorter(&proposal, Repair::Skip).await {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Changes the scenario at random for as long as it still fails, until it can lose a step again.
    async fn mutate(&mut self) -> bool {
        let steps = self.steps;
        if steps < WORTH_MUTATING {
            return false;
        }
        let inputs = self.best.inputs.clone();
        for _ in 0..40 * steps * steps {
            if !self.has_patience() {
                break;
            }
            let mut moves = self.moves();
            for _ in 0..=self.rng.below(2) {
                self.mutate_once(&inputs, &mut moves);
            }
            if self.try_moves(&inputs, &moves, Repair::Skip, 0).await {
                self.drop_stretches().await;
                if self.steps < steps {
                    return true;
                }
            }
        }
        false
    }

    /// Moves one move elsewhere, or replaces it with one that is open there.
    fn mutate_once(&mut self, inputs: &[i64], moves: &mut Vec<Move>) {
        let removed = moves.remove(self.rng.below(moves.len()));
        let position = self.rng.below(moves.len() + 1);
        let mut before = self.repair(inputs, &moves[..position], Repair::Skip);
        self.routes.pass_control_flow(&mut before);
        let open = self.routes.samples(before.end);
        let is_kept = open.is_empty() || self.rng.below(3) == 0;
        let mut inserted = removed;
        if !is_kept {
            let edge = open[self.rng.below(open.len())];
            inserted = self.move_of(edge);
        }
        moves.insert(position, inserted);
    }
}

/// The positions that a pass pairs with `position`, in a scenario of `length` moves.
pub(super) fn near(position: usize, length: usize) -> std::ops::Range<usize> {
    if length <= SHORT { 0..length } else { position.saturating_sub(2)..length.min(position + 3) }
}
