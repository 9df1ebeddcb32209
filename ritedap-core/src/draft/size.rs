//! How large a draft gets once it is spelled out. A few lines can stand for a great deal.

use super::{Attributes, Declared, Draft, Edge};

/// So much text counts as one part.
const BYTES: usize = 128;

impl Draft {
    /// What [`Limits::parts`](crate::Limits::parts) bounds. A `_` counts as every state.
    pub(crate) fn parts(&self) -> usize {
        let states = self.declarations.iter().filter(|each| matches!(each.what, Declared::State)).count();
        let edge = |edge: &Edge| {
            let sources: usize = edge.from.iter().map(|from| if from.text == "_" { states } else { 1 }).sum();
            sources.saturating_mul(edge.attributes.parts() + edge.rule().map_or(0, |rule| rule.len() / BYTES))
        };
        let parts = self.scopes().into_iter().flat_map(|scope| {
            scope.declarations.iter().map(|each| each.attributes.parts()).chain(scope.edges.iter().map(edge))
        });
        parts.fold(0, usize::saturating_add)
    }
}

impl Attributes {
    /// The parts of whatever has these notes.
    pub(crate) fn parts(&self) -> usize {
        let texts = self.covers.iter().chain(&self.output).map(|name| &name.text).chain(&self.doc);
        1 + self.covers.len() + texts.map(String::len).sum::<usize>() / BYTES
    }
}
