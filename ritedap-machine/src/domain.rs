//! The values that a variable or an argument can have.

use std::sync::Arc;

/// The values of a variable or an argument. All are integers: `false` is 0, and named values count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain {
    /// What its integers stand for.
    pub ty: Type,
    /// Its least value.
    pub low: i64,
    /// Its greatest value.
    pub high: i64,
    /// Its values in ascending order, if they were listed, as in `{ 0, 1, 4096 }`. Empty for any other domain.
    pub listed: Vec<i64>,
}

/// What the integers of a [`Domain`] stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// `false` or `true`.
    Bool,
    /// An integer.
    Integer,
    /// One of these names.
    Values(Arc<[String]>),
}

impl Domain {
    /// A range of more values than this is [wide](Domain::is_wide).
    const NARROW: u64 = 8;

    /// Whether it has this value.
    #[inline(always)]
    pub fn contains(&self, value: i64) -> bool {
        value >= self.low
            && value <= self.high
            && (self.listed.is_empty() || self.listed.binary_search(&value).is_ok())
    }

    /// The position of its greatest value, which is one less than the number of its values.
    pub fn last_position(&self) -> u64 {
        if self.listed.is_empty() { self.high.abs_diff(self.low) } else { self.listed.len() as u64 - 1 }
    }

    /// Its value at a position from 0 to [`Domain::last_position`].
    pub fn value_at(&self, position: u64) -> i64 {
        if self.listed.is_empty() {
            self.low.wrapping_add_unsigned(position)
        } else {
            self.listed[position as usize]
        }
    }

    /// The position of one of its values.
    pub fn position(&self, value: i64) -> u64 {
        if self.listed.is_empty() {
            value.abs_diff(self.low)
        } else {
            self.listed.partition_point(|&other| other < value) as u64
        }
    }

    /// Every value, in ascending order.
    pub fn values(&self) -> impl Iterator<Item = i64> {
        (0..=self.last_position()).map(|position| self.value_at(position))
    }

    /// Whether it is a range of more than eight integers, of which a plan takes only some.
    pub fn is_wide(&self) -> bool {
        self.ty == Type::Integer && self.listed.is_empty() && self.last_position() >= Self::NARROW
    }

    /// The value that [`Type::show`] writes as `text`, if it is one of these.
    pub fn parse(&self, text: &str) -> Option<i64> {
        self.ty.parse(text.trim()).filter(|&value| self.contains(value))
    }
}

/// `0..=3`, `{ 0, 1, 4096 }`, `{ red, green }` or `bool`.
impl std::fmt::Display for Domain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.ty {
            Type::Bool => f.write_str("bool"),
            Type::Integer if self.listed.is_empty() => write!(f, "{}..={}", self.low, self.high),
            _ => {
                write!(f, "{{ {} }}", Vec::from_iter(self.values().map(|each| self.ty.show(each))).join(", "))
            }
        }
    }
}

impl Type {
    /// A value of this type, as a model writes it.
    pub fn show(&self, value: i64) -> String {
        match self {
            Self::Bool => (value != 0).to_string(),
            Self::Integer => value.to_string(),
            Self::Values(names) => names[value as usize].clone(),
        }
    }

    /// The value that [`Type::show`] writes as `text`.
    pub fn parse(&self, text: &str) -> Option<i64> {
        match self {
            Self::Bool => text.parse::<bool>().ok().map(i64::from),
            Self::Integer => text.parse().ok(),
            Self::Values(names) => names.iter().position(|name| name == text).map(|index| index as i64),
        }
    }
}
