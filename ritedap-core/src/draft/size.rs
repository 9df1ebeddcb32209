//! How large a draft gets once it is spelled out. A few lines can stand for a great deal.

use super::{Attributes, Declared, Draft, Edge};

/// So much text counts as one part.
const BYTES_PER_PART: usize = 128;

impl Draft {
    /// What [`Limits::parts`](crate::Limits::parts) bounds. A `_` counts as every state.
    pub(crate) fn parts(&self) -> usize {
        let states = self.declarations.iter().filter(|each| matches!(each.what, Declared::State)).count();
        let mut parts = 0usize;
        for scope in self.scopes() {
            for declaration in &scope.declarations {
                parts = parts.saturating_add(declaration.attributes.parts());
            }
            for property in &scope.properties {
                parts = parts.saturating_add(1 + property.condition.to_string().len() / BYTES_PER_PART);
            }
            for edge in &scope.edges {
                parts = parts.saturating_add(edge.parts(states));
            }
        }
        parts
    }
}

impl Edge {
    /// Its parts in a model with so many states.
    pub(crate) fn parts(&self, states: usize) -> usize {
        let sources: usize = self.from.iter().map(|from| if from.text == "_" { states } else { 1 }).sum();
        let rule_bytes = self.rule().map_or(0, |rule| rule.len());
        sources.saturating_mul(self.attributes.parts() + rule_bytes / BYTES_PER_PART)
    }
}

impl Attributes {
    /// The parts of whatever has these attributes.
    pub(crate) fn parts(&self) -> usize {
        let texts = self.covers.iter().chain(&self.output).map(|name| &name.text).chain(&self.doc);
        1 + self.covers.len() + texts.map(String::len).sum::<usize>() / BYTES_PER_PART
    }
}
