//! The expressions of guards and effects, and their evaluation.

use crate::VariableId;

/// An integer expression. `false` is 0 and `true` is 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// A number.
    Constant(i64),
    /// The value of a variable.
    Variable(VariableId),
    /// An operator and its two operands.
    Binary(Operator, Box<Term>, Box<Term>),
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

    /// The value, or `None` on overflow or division by zero.
    pub fn eval(&self, values: &[i64]) -> Option<i64> {
        let (operator, left, right) = match self {
            Self::Constant(value) => return Some(*value),
            Self::Variable(variable) => return Some(values[variable.index()]),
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

    /// Whether the variable occurs in it.
    pub fn reads(&self, variable: VariableId) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::Variable(own) => *own == variable,
            Self::Binary(_, left, right) => left.reads(variable) || right.reads(variable),
        }
    }
}
