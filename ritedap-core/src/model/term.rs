//! Guards and effects with their names resolved, and their evaluation.

use crate::draft::Operator;

/// An integer expression. `false` is 0 and `true` is 1.
#[derive(Clone, Debug)]
pub(crate) enum Term {
    Constant(i64),
    Variable(usize),
    Binary(Operator, Box<Term>, Box<Term>),
}

/// The `&&`, `||` and `!` of a guard. Its leaves are positions in a list of [`Test`]s.
#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Test(usize),
    Not(Box<Condition>),
    /// Either side decides the whole by having this value: `true` for `||`, and `false` for `&&`.
    Either(bool, Box<Condition>, Box<Condition>),
}

/// One comparison or flag in a guard.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub term: Term,
    /// Whether it compares integers, and so has a limit to be near to.
    pub has_limit: bool,
    pub text: String,
}

impl Term {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// The value, or `None` on overflow or division by zero.
    pub fn eval(&self, values: &[i64]) -> Option<i64> {
        let (operator, left, right) = match self {
            Self::Constant(value) => return Some(*value),
            Self::Variable(index) => return Some(values[*index]),
            Self::Binary(operator, left, right) => (operator, left.eval(values)?, right),
        };
        if matches!((operator, left), (Operator::And, 0) | (Operator::Or, 1)) {
            return Some(left);
        }
        let right = right.eval(values)?;
        match operator {
            Operator::And | Operator::Or => Some(right),
            Operator::Equal => Some((left == right).into()),
            Operator::Unequal => Some((left != right).into()),
            Operator::AtMost => Some((left <= right).into()),
            Operator::AtLeast => Some((left >= right).into()),
            Operator::Less => Some((left < right).into()),
            Operator::Greater => Some((left > right).into()),
            Operator::BitOr => Some(left | right),
            Operator::BitXor => Some(left ^ right),
            Operator::BitAnd => Some(left & right),
            Operator::ShiftLeft => left.checked_mul(2i64.checked_pow(right.try_into().ok()?)?),
            Operator::ShiftRight => left.checked_shr(right.try_into().ok()?),
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide => left.checked_div(right),
            Operator::Remainder => left.checked_rem(right),
            Operator::Min => Some(left.min(right)),
            Operator::Max => Some(left.max(right)),
        }
    }

    pub fn reads(&self, variable: usize) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::Variable(index) => *index == variable,
            Self::Binary(_, left, right) => left.reads(variable) || right.reads(variable),
        }
    }
}

impl Condition {
    pub fn eval(&self, tests: &[Test], values: &[i64]) -> Option<bool> {
        match self {
            Self::Test(index) => tests[*index].term.eval(values).map(|value| value != 0),
            Self::Not(inner) => inner.eval(tests, values).map(|holds| !holds),
            Self::Either(decides, left, right) => match left.eval(tests, values)? {
                holds if holds == *decides => Some(holds),
                _ => right.eval(tests, values),
            },
        }
    }

    /// Adds the tests that decide the condition alone: with the other result, it would turn.
    pub fn decisive(&self, tests: &[Test], values: &[i64], found: &mut Vec<usize>) {
        match self {
            Self::Test(index) => found.push(*index),
            Self::Not(inner) => inner.decisive(tests, values, found),
            Self::Either(decides, left, right) => {
                for (side, other) in [(left, right), (right, left)] {
                    if other.eval(tests, values) != Some(*decides) {
                        side.decisive(tests, values, found);
                    }
                }
            }
        }
    }
}

impl Test {
    /// How far the values are from the test's limit, and, for an equality, on which side.
    pub fn margin(&self, values: &[i64]) -> Option<(u64, i8)> {
        let (true, Term::Binary(operator, left, right)) = (self.has_limit, &self.term) else {
            return Some((0, 0));
        };
        let (left, right) = (left.eval(values)?, right.eval(values)?);
        let two_sided = matches!(operator, Operator::Equal | Operator::Unequal);
        Some((left.abs_diff(right), if two_sided { left.cmp(&right) as i8 } else { 0 }))
    }
}
