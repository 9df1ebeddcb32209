//! What the readers refuse before the checker could, because a few lines can stand for a great deal.

use ritedap_core::limits::{MAX_DEPTH, too_deep, too_many_parts};
use ritedap_core::{Limits, Span};

use crate::Failure;

/// The most nodes, and the most edges.
pub(super) const MAX_PARTS: usize = Limits::DEFAULT.parts;

/// The most diagrams in the files of one call. Each is read, to find its title.
const MAX_DIAGRAMS: usize = 1000;

pub(super) fn limit_parts(count: usize, span: Span) -> Result<(), Failure> {
    if count <= MAX_PARTS { Ok(()) } else { Err(too_many_parts(span, MAX_PARTS).into()) }
}

pub(super) fn limit_depth(depth: usize, span: Span) -> Result<(), Failure> {
    if depth <= MAX_DEPTH { Ok(()) } else { Err(too_deep(span).into()) }
}

pub(super) fn limit_diagrams(count: usize) -> Result<(), Failure> {
    if count <= MAX_DIAGRAMS {
        return Ok(());
    }
    let message = format!("the files are past the limit of {MAX_DIAGRAMS} diagrams");
    Err(Failure::call(message, "put the one that you mean in a file of its own"))
}
