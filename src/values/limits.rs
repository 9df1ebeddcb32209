//! Where a comparison flips, as one argument varies.

use ritedap_machine::{Argument, Operator, Term};

use super::Binding;

/// A comparison that reads an argument.
pub(crate) struct Limit {
    comparison: Term,
    /// The position of the argument, and its cell.
    index: usize,
    cell: usize,
}

impl Limit {
    /// Adds the limits that a term has for one argument, if that is wide. `min` and `max` have one too.
    pub(super) fn collect(term: &Term, arguments: &[Argument], index: usize, limits: &mut Vec<Self>) {
        let (Some(cell), true) = (arguments[index].cell, arguments[index].domain.is_wide()) else { return };
        term.visit(&mut |inner| {
            let Term::Binary(operator, left, right) = inner else { return };
            if !(operator.compares() || operator.is_method()) || !inner.reads(cell) {
                return;
            }
            let operator = if operator.compares() { *operator } else { Operator::Equal };
            let comparison = Term::Binary(operator, left.clone(), right.clone());
            if limits.iter().all(|known| known.comparison != comparison) {
                limits.push(Self { comparison, index, cell });
            }
        });
    }

    /// Its left side less its right.
    pub fn difference(&self, binding: &Binding<'_>) -> Option<i64> {
        let Term::Binary(_, left, right) = &self.comparison else { return None };
        left.eval(&binding.cells)?.checked_sub(right.eval(&binding.cells)?)
    }

    /// The value at which [`Self::difference`] is `wanted`, if each step of the argument moves it by one. That is so
    /// for sums and remainders. The value may lie outside the argument's range.
    pub fn value_for(&self, binding: &mut Binding<'_>, wanted: i64) -> Option<i64> {
        let value = binding.values[self.index];
        let excess = self.difference(binding)?.checked_sub(wanted)?;
        let mut found = None;
        for candidate in [value.checked_sub(excess), value.checked_add(excess)] {
            let Some(candidate) = candidate else { continue };
            binding.cells[self.cell] = candidate;
            if self.difference(binding) == Some(wanted) {
                found = Some(candidate);
                break;
            }
        }
        binding.cells[self.cell] = value;
        found
    }

    /// The argument's values on both sides of the limit, while the other arguments stay.
    pub fn values(&self, binding: &mut Binding<'_>) -> Vec<i64> {
        let domain = &binding.arguments[self.index].domain;
        // Bisection costs ten times as much, and finds no multiple for `cents % 100 == 0`.
        let Some(limit) = self.value_for(binding, 0) else {
            return self.comparison.limit_values(&mut binding.cells, self.cell, domain);
        };
        let mut values = Vec::with_capacity(3);
        for value in [limit, limit.saturating_sub(1), limit.saturating_add(1)] {
            if domain.contains(value) {
                values.push(value);
            }
        }
        values
    }
}
