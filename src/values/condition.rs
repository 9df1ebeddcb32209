//! Changes values until a condition holds: it takes the first part that fails, and moves a value that this reads.

use ritedap_machine::hash::Rng;
use ritedap_machine::{Argument, Operator, Term};

use super::picker::between;
use super::{Binding, Limit};

/// How many values are moved for each part of a condition, before it is given up.
const MOVES_PER_PART: usize = 4;

/// A guard or an `assume`, split at each `&&`.
#[derive(Default)]
pub(super) struct Condition {
    parts: Vec<Part>,
}

struct Part {
    term: Term,
    /// The position of each argument that it reads, with the limits that it sets to it.
    reads: Vec<(usize, Vec<Limit>)>,
}

impl Condition {
    /// Adds a term that must hold too.
    pub fn and(mut self, term: &Term, arguments: &[Argument]) -> Self {
        if let Term::Binary(Operator::And, left, right) = term {
            return self.and(left, arguments).and(right, arguments);
        }
        let mut reads = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            if argument.cell.is_some_and(|cell| term.reads(cell)) {
                let mut limits = Vec::new();
                Limit::collect(term, arguments, index, &mut limits);
                reads.push((index, limits));
            }
        }
        self.parts.push(Part { term: term.clone(), reads });
        self
    }

    /// Whether it fails in a state, whatever the arguments are.
    pub fn is_shut(&self, cells: &[i64]) -> bool {
        self.parts.iter().any(|part| part.reads.is_empty() && part.term.eval(cells) == Some(0))
    }

    /// Tries to make it hold, and says whether it does. `pick` gives a new value for the argument at a position.
    pub fn satisfy(
        &self,
        binding: &mut Binding<'_>,
        rng: &mut Rng,
        pick: &dyn Fn(usize, &mut Rng) -> i64,
    ) -> bool {
        let mut moves_left = MOVES_PER_PART * (1 + self.parts.len().min(16));
        while let Some(part) = self.parts.iter().find(|part| !part.holds(binding)) {
            if moves_left == 0 || part.reads.is_empty() {
                return false;
            }
            moves_left -= 1;
            let (index, limits) = &part.reads[rng.below(part.reads.len())];
            if !binding.is_free(*index) {
                continue;
            }
            if limits.is_empty() || !part.cross(&limits[rng.below(limits.len())], *index, binding, rng) {
                binding.set(*index, pick(*index, rng));
            }
        }
        true
    }
}

impl Part {
    /// One that is undefined counts as holding, so that the step function gets to report it.
    fn holds(&self, binding: &Binding<'_>) -> bool {
        self.term.eval(&binding.cells) != Some(0)
    }

    /// Moves an argument across a limit if the part holds there: just across, or any way further.
    fn cross(&self, limit: &Limit, index: usize, binding: &mut Binding<'_>, rng: &mut Rng) -> bool {
        let before = binding.values[index];
        let domain = &binding.arguments[index].domain;
        for value in limit.values(binding) {
            binding.set(index, value);
            if !self.holds(binding) {
                continue;
            }
            if rng.below(3) > 0 {
                let (low, high) = if value < before { (domain.low, value) } else { (value, domain.high) };
                binding.set(index, between(low, high, rng));
                if !self.holds(binding) {
                    binding.set(index, value);
                }
            }
            return true;
        }
        false
    }
}

/// How far a guard is from holding: 0 if it does, and for a comparison how far its sides are apart.
pub(crate) fn gap(guard: &Term, cells: &[i64]) -> u64 {
    if guard.eval(cells) != Some(0) {
        return 0;
    }
    match guard {
        Term::Binary(Operator::And, left, right) => gap(left, cells).saturating_add(gap(right, cells)),
        Term::Binary(Operator::Or, left, right) => gap(left, cells).min(gap(right, cells)),
        Term::Binary(operator, left, right) if operator.compares() => {
            let sides = left.eval(cells).zip(right.eval(cells));
            sides.map_or(1, |(left, right)| left.abs_diff(right).saturating_add(1))
        }
        _ => 1,
    }
}
