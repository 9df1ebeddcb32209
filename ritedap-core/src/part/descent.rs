//! Chooses inputs and arguments by changing one at a time for as long as that brings an aim nearer.
//!
//! A wide range is probed one step up and down. Where that helps, the value jumps by as much as the slope promises,
//! which solves a linear comparison at once, and by half of that if it overshoots.

use ritedap_machine::Domain;
use ritedap_machine::hash::Rng;

const MOST_PASSES: usize = 4;
const MOST_JUMPS: usize = 12;

/// Up to so many values, each is tried.
const FEW: u64 = 8;

/// How far an aim is: first in exits of the control flow, and then in what a condition there is off by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    pub exits: u32,
    pub gap: u64,
}

impl Score {
    pub const MET: Self = Self { exits: 0, gap: 0 };
    /// No way leads there.
    pub const NEVER: Self = Self { exits: u32::MAX - 1, gap: 0 };

    /// That of values which are themselves not allowed.
    pub fn illegal(gap: u64) -> Self {
        Self { exits: u32::MAX, gap }
    }

    pub fn is_hopeful(self) -> bool {
        self < Self::NEVER
    }
}

pub(super) struct Descent<'d> {
    pub values: Vec<i64>,
    /// The domain of each value that may change.
    pub domains: Vec<Option<&'d Domain>>,
    /// Values that were used lately, and so may name the element of an array that matters.
    pub hints: &'d [i64],
    pub rng: Rng,
    /// The position that is changed first.
    pub first: usize,
}

impl Descent<'_> {
    /// Leaves the best values that it finds in `values`, and returns their score.
    pub fn run(&mut self, score: &mut dyn FnMut(&[i64]) -> Score) -> Score {
        let mut best = score(&self.values);
        for _ in 0..MOST_PASSES {
            let before = best;
            for turn in 0..self.values.len() {
                let position = (self.first + turn) % self.values.len();
                let Some(domain) = self.domains[position] else { continue };
                if best == Score::MET {
                    return best;
                }
                let at_first = best;
                if domain.is_wide() {
                    self.follow_slope(position, domain, &mut best, score);
                }
                if best == at_first {
                    for value in self.candidates(position, domain) {
                        self.try_value(position, value, &mut best, score);
                    }
                }
            }
            if best == before {
                break;
            }
        }
        best
    }

    fn candidates(&mut self, position: usize, domain: &Domain) -> Vec<i64> {
        let last = domain.last_position();
        let mut candidates = Vec::new();
        if last < FEW {
            candidates.extend(domain.values());
        } else if domain.is_wide() {
            candidates.extend([domain.low, domain.high]);
            // It may be an index.
            if last < 1000 {
                candidates.extend(self.values.iter().take(FEW as usize).chain(self.hints));
            }
        } else {
            candidates.extend(self.values.iter().take(FEW as usize).chain(self.hints));
        }
        if last >= FEW {
            candidates.push(domain.value_at(self.rng.next_u64() % last.saturating_add(1)));
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|&value| value != self.values[position] && domain.contains(value));
        candidates
    }

    fn follow_slope(
        &mut self,
        position: usize,
        domain: &Domain,
        best: &mut Score,
        score: &mut dyn FnMut(&[i64]) -> Score,
    ) {
        let mut direction = 1i128;
        let mut has_turned = false;
        for _ in 0..MOST_JUMPS {
            let moved = |from: i64, by: i128| {
                (i128::from(from) + by).clamp(domain.low.into(), domain.high.into()) as i64
            };
            let before = *best;
            if !self.try_value(position, moved(self.values[position], direction), best, score) {
                if has_turned {
                    return;
                }
                (direction, has_turned) = (-direction, true);
                continue;
            }
            has_turned = false;
            let slope = if before.exits == best.exits { before.gap - best.gap } else { 1 };
            let from = self.values[position];
            let mut jump = moved(from, direction * i128::from(best.gap / slope)).abs_diff(from);
            while jump > 0
                && !self.try_value(position, moved(from, direction * i128::from(jump)), best, score)
            {
                jump /= 2;
            }
        }
    }

    /// Keeps a value if it is better, and says whether it is.
    fn try_value(
        &mut self,
        position: usize,
        value: i64,
        best: &mut Score,
        score: &mut dyn FnMut(&[i64]) -> Score,
    ) -> bool {
        if *best == Score::MET || value == self.values[position] {
            return false;
        }
        let kept = std::mem::replace(&mut self.values[position], value);
        let own = score(&self.values);
        let is_better = own < *best;
        if is_better {
            *best = own;
        } else {
            self.values[position] = kept;
        }
        is_better
    }
}
