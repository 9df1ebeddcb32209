//! The sizes past which a model is explored only in part, or work is refused.

use std::cell::Cell;

use crate::{Diagnostic, Error, Span};

/// How deep guards, activities, forks and loops may nest.
pub const MAX_DEPTH: usize = 128;

/// How many named values a variable may have.
pub(crate) const MAX_VALUES: usize = 1000;

/// How many arguments an action may have.
pub(crate) const MAX_ARGUMENTS: usize = 16;

/// How many elements an array may have.
pub(crate) const MAX_LENGTH: usize = 1000;

/// How many variables a model may have, with each element of an array as one.
pub(crate) const MAX_VARIABLES: usize = 10_000;

/// How many named and listed values all variables, elements and arguments may have together. A program holds each.
pub(crate) const MAX_TOTAL_VALUES: usize = 250_000;

/// Past this many errors, the rest go unreported.
pub(crate) const MAX_ERRORS: usize = 100;

/// The error for what is nested deeper than [`MAX_DEPTH`].
pub fn too_deep(span: Span) -> Diagnostic {
    let message = format!("this is nested deeper than the limit of {MAX_DEPTH}");
    Diagnostic::new(span, message, "split it up, or flatten it")
}

/// The error for a model that has more parts than `limit`.
pub fn too_many_parts(span: Span, limit: usize) -> Diagnostic {
    let message =
        format!("the model is past the limit of {limit} declarations, transitions and requirements");
    Diagnostic::new(span, message, "split it into several models")
}

/// The sizes past which checking and planning see only a part of a model, or stop with an error.
///
/// ```
/// # use ritedap_core::{Limits, draft::Draft};
/// let draft: Draft = "lts dial { action turn; state on; var level: 0..=99; start -> on -[turn]-> on; }".parse()?;
///
/// let mut limits = Limits::DEFAULT;
/// limits.whole = 50;
/// assert!(!draft.check_within(limits)?.explore()?.is_whole());
/// # Ok::<(), ritedap_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Declarations and transitions, with `|` and `_` spelled out. Each requirement on one counts too, and so do
    /// each 128 bytes of its doc comment, output, guard and effects.
    pub parts: usize,
    /// States up to which a model is explored whole. Of a larger one, the part that its goals need is explored.
    pub whole: usize,
    /// States of the explored graph, and of each graph that is derived from it.
    pub states: usize,
    /// Scenarios that are listed in order to select among them or to order them.
    pub listed: usize,
    /// Scenarios in one plan.
    pub planned: usize,
    /// Elementary steps of searching, for one plan.
    pub work: u64,
}

impl Limits {
    /// The limits of the library and the command line.
    pub const DEFAULT: Self = Self {
        parts: 250_000,
        whole: 1_000_000,
        states: 1_000_000,
        listed: 1 << 20,
        planned: 1 << 20,
        work: 400_000_000,
    };

    /// The limits inside a macro, which runs unoptimised on every build.
    pub const MACRO: Self = Self {
        parts: 20_000,
        whole: 50_000,
        states: 50_000,
        listed: 1 << 15,
        planned: 4096,
        work: 40_000_000,
    };

    /// Edges of one graph.
    pub(crate) fn edges(&self) -> usize {
        self.states.saturating_mul(4)
    }

    /// Edges of all listed scenarios together.
    pub(crate) fn listed_edges(&self) -> usize {
        self.listed.saturating_mul(64)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Counts work where its amount cannot be known beforehand. It counts steps, not time, so that a model
/// which plans on one machine plans on all.
#[derive(Debug)]
pub(crate) struct Meter {
    limit: u64,
    spent: Cell<u64>,
}

impl Meter {
    pub fn new(limits: &Limits) -> Self {
        Self { limit: limits.work, spent: Cell::new(0) }
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Spends `steps` on `task`, and fails with `help` once the limit is passed.
    pub fn spend(&self, steps: usize, task: &str, help: &str) -> Result<(), Error> {
        self.spent.set(self.spent.get().saturating_add(steps as u64));
        if self.spent.get() > self.limit {
            return Err(Error::limit(
                format!("{task} takes more than the limit of {} steps", self.limit),
                help,
            ));
        }
        Ok(())
    }
}
