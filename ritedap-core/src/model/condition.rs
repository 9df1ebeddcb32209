//! A guard's condition, taken apart into the comparisons and flags that goals are about.

use std::cmp::Ordering;

use ritedap_machine::{Operator, Term};

/// What follows an `if`.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    /// The whole of it.
    pub term: Term,
    pub logic: Logic,
    pub tests: Vec<Test>,
}

/// The `&&`, `||` and `!` of a condition. Its leaves are positions in [`Condition::tests`].
#[derive(Clone, Debug)]
pub(crate) enum Logic {
    Test(usize),
    Not(Box<Logic>),
    And(Box<Logic>, Box<Logic>),
    Or(Box<Logic>, Box<Logic>),
}

/// One comparison or flag in a condition.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub term: Term,
    /// Whether it compares integers, and so has a limit to be near to.
    pub has_limit: bool,
    pub text: String,
}

/// How far some values are from a test's limit.
pub(crate) struct Margin {
    /// 0 for the nearest values that give the test this result.
    pub distance: u64,
    /// For `==` and `!=`, how the left operand compares to the right. `Equal` for all other tests.
    pub side: Ordering,
}

impl Condition {
    /// Adds the tests that decide the condition alone: with the other result, its result would change.
    pub fn decisive(&self, values: &[i64], found: &mut Vec<usize>) {
        self.decisive_in(&self.logic, values, found);
    }

    fn decisive_in(&self, logic: &Logic, values: &[i64], found: &mut Vec<usize>) {
        match logic {
            Logic::Test(index) => found.push(*index),
            Logic::Not(inner) => self.decisive_in(inner, values, found),
            Logic::And(left, right) | Logic::Or(left, right) => {
                // One side decides nothing where the other is true in an `||`, or false in an `&&`.
                let overriding = matches!(logic, Logic::Or(..));
                for (side, other) in [(left, right), (right, left)] {
                    if self.holds(other, values) != Some(overriding) {
                        self.decisive_in(side, values, found);
                    }
                }
            }
        }
    }

    /// Whether a part of the condition holds, or `None` if it is undefined.
    fn holds(&self, logic: &Logic, values: &[i64]) -> Option<bool> {
        Some(match logic {
            Logic::Test(index) => self.tests[*index].term.eval(values)? != 0,
            Logic::Not(inner) => !self.holds(inner, values)?,
            Logic::And(left, right) => self.holds(left, values)? && self.holds(right, values)?,
            Logic::Or(left, right) => self.holds(left, values)? || self.holds(right, values)?,
        })
    }
}

impl Test {
    /// `None` if an operand is undefined.
    pub fn margin(&self, values: &[i64]) -> Option<Margin> {
        let (operator, left, right) = match &self.term {
            Term::Binary(operator, left, right) if self.has_limit => (operator, left, right),
            _ => return Some(Margin { distance: 0, side: Ordering::Equal }),
        };
        let left = left.eval(values)?;
        let right = right.eval(values)?;
        let has_two_sides = matches!(operator, Operator::Equal | Operator::Unequal);
        let side = if has_two_sides { left.cmp(&right) } else { Ordering::Equal };
        // Where equal operands would give the other result, the nearest values are one apart.
        let least = operator.holds_for(left.cmp(&right)) != operator.holds_for(Ordering::Equal);
        Some(Margin { distance: left.abs_diff(right) - u64::from(least), side })
    }
}
