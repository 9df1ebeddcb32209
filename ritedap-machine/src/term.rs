//! The expressions of guards and effects, and their evaluation.

use std::cmp::Ordering;
use std::ops::Range;

use crate::{Domain, VariableId};

/// An integer expression. `false` is 0 and `true` is 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// A number.
    Constant(i64),
    /// The value of a variable.
    Variable(VariableId),
    /// The value of the argument in this [cell](crate::State::cells).
    Argument(usize),
    /// `balance[who]`
    Element(Element),
    /// The sum of an array's elements.
    Sum(Array),
    /// `if condition { a } else { b }`
    If(Box<Term>, Box<Term>, Box<Term>),
    /// An operator and its two operands.
    Binary(Operator, Box<Term>, Box<Term>),
}

/// Variables that lie side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// Its first element.
    pub first: VariableId,
    /// How many it has.
    pub length: usize,
}

/// One element of an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    /// The array.
    pub array: Array,
    /// The position in it.
    pub index: Box<Term>,
    /// Its number among the model's indices, by which an error finds its token.
    pub number: usize,
}

impl Array {
    /// The positions of its elements among the variables.
    #[inline(always)]
    pub fn cells(self) -> Range<usize> {
        self.first.index()..self.first.index() + self.length
    }
}

impl Element {
    /// Its position among the variables, or `None` if the index is undefined or out of bounds.
    pub fn cell(&self, values: &[i64]) -> Option<usize> {
        let index = self.index.eval(values)?;
        if index < 0 || index >= self.array.length as i64 {
            return None;
        }
        Some(self.array.first.index() + index as usize)
    }

    /// The element to blame, and its index, if [`Element::cell`] is undefined because one is out of bounds.
    pub fn out_of_bounds(&self, values: &[i64]) -> Option<(&Self, i64)> {
        match self.index.eval(values) {
            None => self.index.out_of_bounds(values),
            Some(index) if self.cell(values).is_none() => Some((self, index)),
            Some(_) => None,
        }
    }
}

macro_rules! operators {
    ($($name:ident $symbol:literal $precedence:literal,)*) => {
        /// A binary operator, with the meaning and precedence that it has in Rust.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operator {
            $(#[doc = concat!("`", $symbol, "`")] $name,)*
        }

        impl Operator {
            /// Every operator, each before those whose symbol starts its own.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// How it is written.
            pub fn symbol(self) -> &'static str {
                match self { $(Self::$name => $symbol),* }
            }

            /// How tightly it binds. Higher is tighter.
            pub fn precedence(self) -> u8 {
                match self { $(Self::$name => $precedence),* }
            }
        }
    };
}

operators! {
    Or "||" 1, And "&&" 2, ShiftLeft "<<" 7, ShiftRight ">>" 7,
    Equal "==" 3, Unequal "!=" 3, AtMost "<=" 3, AtLeast ">=" 3, Less "<" 3, Greater ">" 3,
    BitOr "|" 4, BitXor "^" 5, BitAnd "&" 6,
    Add "+" 8, Subtract "-" 8, Multiply "*" 9, Divide "/" 9, Remainder "%" 9,
    Min "min" 11, Max "max" 11,
}

impl Operator {
    /// The precedence of `!x` and `-x`.
    pub const UNARY_PRECEDENCE: u8 = 10;

    /// Whether it is one of the six comparisons.
    pub fn compares(self) -> bool {
        self.precedence() == Self::Equal.precedence()
    }

    /// Whether a comparison holds for operands in this order.
    pub fn holds_for(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::AtMost => order.is_le(),
            Self::AtLeast => order.is_ge(),
            Self::Less => order.is_lt(),
            Self::Greater => order.is_gt(),
            _ => order.is_ne(),
        }
    }

    /// Whether it is written as `a.min(b)`.
    pub fn is_method(self) -> bool {
        self.precedence() > Self::UNARY_PRECEDENCE
    }
}

impl Term {
    /// `left operator right`.
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// The value, or `None` on overflow, division by zero or an index out of bounds.
    pub fn eval(&self, values: &[i64]) -> Option<i64> {
        let (operator, left, right) = match self {
            Self::Constant(value) => return Some(*value),
            Self::Variable(variable) => return Some(values[variable.index()]),
            Self::Argument(cell) => return Some(values[*cell]),
            Self::Element(element) => return Some(values[element.cell(values)?]),
            Self::Sum(array) => return sum(&values[array.cells()]),
            Self::If(condition, then, otherwise) => {
                return if condition.eval(values)? != 0 { then.eval(values) } else { otherwise.eval(values) };
            }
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

    /// The element to blame, and its index, if the term is undefined because one is out of bounds.
    pub fn out_of_bounds(&self, values: &[i64]) -> Option<(&Element, i64)> {
        match self {
            Self::Element(element) => element.out_of_bounds(values),
            Self::If(condition, then, otherwise) => match condition.eval(values) {
                None => condition.out_of_bounds(values),
                Some(0) => otherwise.out_of_bounds(values),
                Some(_) => then.out_of_bounds(values),
            },
            Self::Binary(_, left, _) if left.eval(values).is_none() => left.out_of_bounds(values),
            Self::Binary(_, _, right) => right.out_of_bounds(values),
            _ => None,
        }
    }

    /// Calls `visit` with the term, and then with each term inside it.
    pub fn visit<'t>(&'t self, visit: &mut dyn FnMut(&'t Self)) {
        visit(self);
        match self {
            Self::Constant(_) | Self::Variable(_) | Self::Argument(_) | Self::Sum(_) => {}
            Self::Element(element) => element.index.visit(visit),
            Self::If(condition, then, otherwise) => {
                condition.visit(visit);
                then.visit(visit);
                otherwise.visit(visit);
            }
            Self::Binary(_, left, right) => {
                left.visit(visit);
                right.visit(visit);
            }
        }
    }

    /// Calls `visit` with the cells that it may read: those of each variable, argument and array in it.
    pub fn cells_read(&self, visit: &mut dyn FnMut(Range<usize>)) {
        self.visit(&mut |term| match term {
            Self::Variable(variable) => visit(variable.index()..variable.index() + 1),
            Self::Argument(cell) => visit(*cell..*cell + 1),
            Self::Element(Element { array, .. }) | Self::Sum(array) => visit(array.cells()),
            Self::Constant(_) | Self::If(..) | Self::Binary(..) => {}
        });
    }

    /// Whether it may read a cell.
    pub fn reads(&self, cell: usize) -> bool {
        let mut reads = false;
        self.cells_read(&mut |cells| reads |= cells.contains(&cell));
        reads
    }

    /// The values of `domain` on both sides of a comparison's limit, as `cell` varies and the other `values` stay.
    /// For `==` and `!=`, that is below it, on it and above it. It finds one limit, by bisection.
    pub fn limit_values(&self, values: &mut [i64], cell: usize, domain: &Domain) -> Vec<i64> {
        let Self::Binary(operator, left, right) = self else { return Vec::new() };
        let kept = values[cell];
        let mut order_at = |value: i64| {
            values[cell] = value;
            Some(left.eval(values)?.cmp(&right.eval(values)?))
        };
        let (mut low, mut high) = (domain.low, domain.high);
        let (at_low, at_high) = (order_at(low), order_at(high));
        let mut found = Vec::new();
        if operator.compares() && at_low != at_high {
            let towards_low = at_low != Some(Ordering::Equal);
            while high.abs_diff(low) > 1 {
                let middle = low.midpoint(high);
                let order = order_at(middle);
                let is_before = if towards_low { order == at_low } else { order != at_high };
                if is_before { low = middle } else { high = middle }
            }
            // The limit is at `low` or `high`, or between them. These are the values around it.
            let around = [low.checked_sub(1), Some(low), Some(high), high.checked_add(1)];
            let around = Vec::from_iter(around.into_iter().flatten().filter(|&value| domain.contains(value)));
            for pair in around.windows(2) {
                let mut result_at = |value| order_at(value).map(|order| operator.holds_for(order));
                if result_at(pair[0]) != result_at(pair[1]) {
                    found.extend(pair);
                }
            }
            found.dedup();
        }
        values[cell] = kept;
        found
    }
}

fn sum(values: &[i64]) -> Option<i64> {
    let mut sum = 0i64;
    for &value in values {
        sum = sum.checked_add(value)?;
    }
    Some(sum)
}
