//! Types, arguments and properties, as written.

use super::{Attributes, Expr, Name};

/// The values that a variable or an argument can take.
#[derive(Clone, Debug)]
pub enum Domain {
    /// `false` and `true`.
    Bool,
    /// The integers from the first to the second, both included.
    Range(Expr, Expr),
    /// Named values.
    Values(Vec<Name>),
    /// Listed integers: `{ 0, 1, 4096 }`.
    Listed(Vec<Expr>),
    /// Those of a `type` of the model, or of an integer type of Rust.
    Named(Name),
    /// An array of these. Its length is a constant, or the name of the type that indexes it.
    Array(Box<Domain>, Expr),
}

/// An argument of an action: `amount: 1..=500`.
#[derive(Clone, Debug)]
pub struct Argument {
    /// Its name.
    pub name: Name,
    /// Its values.
    pub domain: Domain,
}

/// An `always` or an `assume`.
#[derive(Clone, Debug)]
pub struct Property {
    /// Which of the two it is.
    pub kind: PropertyKind,
    /// What holds.
    pub condition: Expr,
    /// Its doc comment.
    pub attributes: Attributes,
}

/// Where a [`Property`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyKind {
    /// In every state that the model can reach.
    Always,
    /// For the inputs of every scenario.
    Assume,
}

impl Domain {
    /// The named values that it spells out, for itself or for its elements.
    pub fn values(&self) -> Option<&[Name]> {
        match self {
            Self::Values(values) => Some(values),
            Self::Array(element, _) => element.values(),
            _ => None,
        }
    }
}

impl Argument {
    /// The name of the enum for the values that it spells out, as a model would write it: `label_colour`.
    pub(crate) fn enum_name(&self, action: &Name) -> Name {
        Name::at(format!("{action}_{}", self.name), self.name.span)
    }
}

impl PropertyKind {
    /// The word that opens the statement.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Always => "always",
            Self::Assume => "assume",
        }
    }
}
