//! Guards and effects, as written.

use std::fmt;

use super::{Name, Operator};
use crate::Span;

/// An expression in a guard, an effect, a range or a constant.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// Its operator, or its only token.
    pub span: Span,
}

/// The forms of an [`Expr`].
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A literal.
    Integer(i64),
    /// A variable, an argument, a constant, a named value, `true` or `false`.
    Name(String),
    /// `!x`
    Not(Box<Expr>),
    /// `-x`
    Negate(Box<Expr>),
    /// `x + y`, `x.min(y)` and so on.
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `balance[who]`
    Element(Name, Box<Expr>),
    /// `balance.sum()` and so on.
    Aggregate(Aggregate, Name),
    /// `if condition { a } else { b }`
    If(Box<Expr>, Box<Expr>, Box<Expr>),
}

/// A method that makes one value of a whole array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    /// The sum of its integers.
    Sum,
    /// How many of its flags are set.
    Count,
    /// Whether any of its flags is set.
    Any,
    /// Whether all of its flags are set.
    All,
}

impl Aggregate {
    /// Every such method.
    pub const ALL: [Self; 4] = [Self::Sum, Self::Count, Self::Any, Self::All];

    /// How it is written.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Count => "count",
            Self::Any => "any",
            Self::All => "all",
        }
    }
}

/// When an edge can be taken.
#[derive(Clone, Debug, Default)]
pub enum Guard {
    /// At any time.
    #[default]
    Always,
    /// While the condition holds.
    If(Expr),
    /// When no other outcome of the decision, or transition of that state and action, can.
    Else(Span),
}

/// An assignment: `n = 0`, or `n += 1`.
#[derive(Clone, Debug)]
pub struct Effect {
    /// What is assigned.
    pub variable: Name,
    /// The element, if the variable is an array. With none, every element is assigned.
    pub index: Option<Expr>,
    /// The operator before the `=`.
    pub operator: Option<Operator>,
    /// The right-hand side.
    pub value: Expr,
}

impl Expr {
    /// `self operator right`.
    #[must_use]
    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self { span: self.span, kind: ExprKind::Binary(operator, Box::new(self), Box::new(right)) }
    }

    /// Writes the expression, in parentheses if it binds less tightly than `context`.
    fn write(&self, f: &mut fmt::Formatter<'_>, context: u8) -> fmt::Result {
        let own = match &self.kind {
            ExprKind::Binary(operator, ..) => operator.precedence(),
            ExprKind::Not(_) | ExprKind::Negate(_) | ExprKind::Integer(..0) => Operator::UNARY_PRECEDENCE,
            _ => u8::MAX,
        };
        if own < context {
            return write!(f, "({self})");
        }
        match &self.kind {
            ExprKind::Integer(value) => write!(f, "{value}"),
            ExprKind::Name(name) => f.write_str(name),
            ExprKind::Element(array, index) => write!(f, "{array}[{index}]"),
            ExprKind::Aggregate(method, array) => write!(f, "{array}.{}()", method.name()),
            ExprKind::If(condition, then, otherwise) => {
                write!(f, "if {condition} {{ {then} }} else ")?;
                match otherwise.kind {
                    ExprKind::If(..) => write!(f, "{otherwise}"),
                    _ => write!(f, "{{ {otherwise} }}"),
                }
            }
            ExprKind::Not(inner) => {
                f.write_str("!")?;
                inner.write(f, own)
            }
            ExprKind::Negate(inner) => {
                f.write_str("-")?;
                inner.write(f, own)
            }
            ExprKind::Binary(operator, left, right) if operator.is_method() => {
                left.write(f, own)?;
                write!(f, ".{}({right})", operator.symbol())
            }
            ExprKind::Binary(operator, left, right) => {
                // Operators group from the left, but comparisons do not group at all.
                let left_context = if operator.compares() { own + 1 } else { own };
                left.write(f, left_context)?;
                write!(f, " {} ", operator.symbol())?;
                right.write(f, own + 1)
            }
        }
    }
}

impl Effect {
    /// What stands left of the `=`.
    pub(crate) fn destination(&self) -> Expr {
        let variable = self.variable.clone();
        match &self.index {
            Some(index) => {
                Expr { span: variable.span, kind: ExprKind::Element(variable, Box::new(index.clone())) }
            }
            None => variable.into(),
        }
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Self { kind: ExprKind::Integer(value), span: Span::default() }
    }
}

impl From<Name> for Expr {
    fn from(name: Name) -> Self {
        Self { kind: ExprKind::Name(name.text), span: name.span }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}= {}", self.destination(), self.operator.map_or("", Operator::symbol), self.value)
    }
}
