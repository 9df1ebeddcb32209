//! Narrows a region by working down a term: what the term must be says what its operands must be, and so on to the
//! cells. Only values with which the term is undefined or unwanted are removed, though not all of those.
//! Each function returns `None` if no values are left.

use ritedap_machine::{Array, Element, Operator, Term};

use super::interval::{Interval, deciding_value};
use super::region::Region;

impl Region<'_> {
    /// Narrows to where the term holds.
    pub fn require(&mut self, term: &Term) -> Option<()> {
        self.exclude(term, 0)
    }

    /// Narrows to where the term has another value than this.
    fn exclude(&mut self, term: &Term, value: i128) -> Option<()> {
        // A long chain of `&&` or `||` would otherwise be evaluated again at each link.
        if let Term::Binary(operator @ (Operator::And | Operator::Or), left, right) = term
            && value == deciding_value(*operator)
        {
            self.exclude(left, value)?;
            return self.exclude(right, value);
        }
        let wanted = self.eval(term)?.without(value)?;
        self.narrow(term, wanted)
    }

    /// Narrows to where the term has a value in `wanted`.
    fn narrow(&mut self, term: &Term, wanted: Interval) -> Option<()> {
        match term {
            Term::Constant(value) => wanted.contains(*value as i128).then_some(()),
            Term::Variable(variable) => self.restrict(variable.index(), wanted),
            Term::Argument(cell) => self.restrict(*cell, wanted),
            Term::Element(element) => self.narrow_element(element, wanted),
            Term::Sum(array) => self.narrow_sum(*array, wanted),
            Term::If(condition, then, otherwise) => {
                let truth = self.eval(condition)?;
                if truth.is_only(0) || !self.may_be(then, wanted) {
                    self.narrow(condition, Interval::FALSE)?;
                    self.narrow(otherwise, wanted)?;
                } else if !truth.contains(0) || !self.may_be(otherwise, wanted) {
                    self.require(condition)?;
                    self.narrow(then, wanted)?;
                }
                Some(())
            }
            Term::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let deciding = deciding_value(*operator);
                let decided = Interval::new(deciding, deciding);
                if wanted.contains(deciding) && !self.may_be(right, wanted) {
                    self.narrow(left, decided)?;
                } else if !wanted.contains(deciding) || !self.may_be(left, decided) {
                    self.exclude(left, deciding)?;
                    self.narrow(right, wanted)?;
                }
                Some(())
            }
            Term::Binary(operator, left, right) => self.narrow_operands(*operator, left, right, wanted),
        }
    }

    fn may_be(&self, term: &Term, wanted: Interval) -> bool {
        self.eval(term).is_some_and(|values| values.intersect(wanted).is_some())
    }

    fn narrow_element(&mut self, element: &Element, wanted: Interval) -> Option<()> {
        let mut indices = None;
        for cell in Self::cells_at(element.array, self.eval(&element.index)?)? {
            if self.intervals[cell].intersect(wanted).is_some() {
                let index = cell - element.array.first.index();
                indices = Interval::hull(indices, Some(Interval::only(index as i64)));
            }
        }
        let indices = indices?;
        if indices.is_single() {
            self.restrict(element.array.first.index() + indices.low as usize, wanted)?;
        }
        self.narrow(&element.index, indices)
    }

    fn narrow_sum(&mut self, array: Array, wanted: Interval) -> Option<()> {
        let mut sum = Interval::only(0);
        for cell in array.cells() {
            sum = sum.plus(self.intervals[cell]);
        }
        let wanted = sum.intersect(wanted)?;
        for cell in array.cells() {
            let own = self.intervals[cell];
            let others = Interval::new(sum.low - own.low, sum.high - own.high);
            self.restrict(cell, wanted.minus(others))?;
        }
        Some(())
    }

    fn narrow_operands(
        &mut self,
        operator: Operator,
        left: &Term,
        right: &Term,
        wanted: Interval,
    ) -> Option<()> {
        let (a, b) = (self.eval(left)?, self.eval(right)?);
        let wanted = a.apply(operator, b)?.intersect(wanted)?;
        let relation = if wanted == Interval::TRUE || !operator.compares() {
            operator
        } else if wanted == Interval::FALSE {
            opposite(operator)
        } else {
            return Some(());
        };
        let (for_left, for_right) = match relation {
            Operator::Equal => (b, a),
            Operator::Unequal if b.is_single() => (a.without(b.low)?, b),
            Operator::Unequal if a.is_single() => (a, b.without(a.low)?),
            Operator::AtMost => (Interval::at_most(b.high), Interval::at_least(a.low)),
            Operator::AtLeast => (Interval::at_least(b.low), Interval::at_most(a.high)),
            Operator::Less => (Interval::at_most(b.high - 1), Interval::at_least(a.low + 1)),
            Operator::Greater => (Interval::at_least(b.low + 1), Interval::at_most(a.high - 1)),
            Operator::Add => (wanted.minus(b), wanted.minus(a)),
            Operator::Subtract => (wanted.plus(b), a.minus(wanted)),
            Operator::Multiply => (factor(wanted, b)?, factor(wanted, a)?),
            Operator::Divide => (dividend(wanted, b), b),
            Operator::Remainder if b.is_single() => (with_remainder(a, b.low.abs(), wanted), b),
            Operator::BitXor => (wanted.apply(operator, b)?, wanted.apply(operator, a)?),
            Operator::Min => (Interval::at_least(wanted.low), Interval::at_least(wanted.low)),
            Operator::Max => (Interval::at_most(wanted.high), Interval::at_most(wanted.high)),
            _ => return Some(()),
        };
        self.narrow(left, a.intersect(for_left)?)?;
        self.narrow(right, b.intersect(for_right)?)
    }
}

/// The comparison that holds where this one does not.
fn opposite(comparison: Operator) -> Operator {
    match comparison {
        Operator::Equal => Operator::Unequal,
        Operator::AtMost => Operator::Greater,
        Operator::AtLeast => Operator::Less,
        Operator::Less => Operator::AtLeast,
        Operator::Greater => Operator::AtMost,
        _ => Operator::Equal,
    }
}

/// The numbers that give `product` with the `other` factor.
fn factor(product: Interval, other: Interval) -> Option<Interval> {
    if product.contains(0) && other.contains(0) {
        return Some(Interval::ALL);
    }
    product.apply(Operator::Divide, other)
}

/// The numbers that give `quotient` with this `divisor`.
fn dividend(quotient: Interval, divisor: Interval) -> Interval {
    let Some(product) = quotient.apply(Operator::Multiply, divisor) else { return Interval::ALL };
    let largest_remainder = divisor.low.abs().max(divisor.high.abs()) - 1;
    product.plus(Interval::new(-largest_remainder, largest_remainder))
}

/// `dividend` without the values at its ends that leave another remainder than `wanted`.
fn with_remainder(dividend: Interval, divisor: i128, wanted: Interval) -> Interval {
    let Interval { mut low, mut high } = dividend;
    if low >= 0 {
        if !wanted.contains(low % divisor) {
            low += (wanted.low - low).rem_euclid(divisor);
        }
        if !wanted.contains(high % divisor) {
            high -= (high - wanted.high).rem_euclid(divisor);
        }
    }
    Interval::new(low, high)
}
