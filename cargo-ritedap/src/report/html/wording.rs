//! Imported labels as they were typed: `C++`, where the model says `c_2` and has the label as its doc comment.

use std::collections::BTreeMap;

use ritedap_core::Model;
use ritedap_core::model::{ActionId, NodeId, NodeKind, TransitionId};
use unicode_width::UnicodeWidthStr;

use super::label::MAX_COLUMNS;
use crate::import::is_made_from;
use crate::report::failed::FailedAttempt;

/// What the page calls the parts of a model.
pub(super) struct Wording<'m> {
    model: &'m Model,
    /// By name, unless the outcomes of two decisions have one name and different labels.
    labels: BTreeMap<&'m str, &'m str>,
}

impl<'m> Wording<'m> {
    pub fn of(model: &'m Model) -> Self {
        let actions = model.actions.iter().map(|action| (&action.name, &action.doc));
        let nodes = model.nodes.iter().map(|node| (&node.name, &node.doc));
        let outcomes = model.transitions.iter().filter(|transition| transition.action.is_none());
        let outcomes = outcomes.filter_map(|transition| Some((transition.label.as_ref()?, &transition.doc)));
        let mut labels = BTreeMap::new();
        for (name, doc) in actions.chain(nodes).chain(outcomes) {
            let Some(label) = typed_label(name, doc) else { continue };
            let known = labels.entry(name.as_str()).or_insert(label);
            if *known != label {
                *known = name;
            }
        }
        Self { model, labels }
    }

    pub fn action(&self, id: ActionId) -> &'m str {
        self.name(&self.model[id].name)
    }

    pub fn node(&self, id: NodeId) -> &'m str {
        self.name(&self.model[id].name)
    }

    /// A transition's outcome, or in an LTS its action.
    pub fn transition(&self, id: TransitionId) -> Option<&'m str> {
        let transition = &self.model[id];
        let name = transition.label.as_ref()?;
        let is_outcome = self.model[transition.from].kind == NodeKind::Decision;
        let fallback = if is_outcome { name } else { self.name(name) };
        Some(typed_label(name, &transition.doc).unwrap_or(fallback))
    }

    /// A text with labels in place of its names.
    pub fn names(&self, text: &str) -> String {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let mut worded = String::new();
        for piece in text.split_inclusive(|c| !is_in_name(c)) {
            let word = piece.trim_end_matches(|c| !is_in_name(c));
            worded += self.labels.get(word).unwrap_or(&word);
            worded += &piece[word.len()..];
        }
        worded
    }

    /// The same for a phrase whose first word is no name, such as `action c_2`.
    pub fn phrase(&self, text: &str) -> String {
        match text.split_once(' ') {
            Some((first, rest)) => format!("{first} {}", self.names(rest)),
            None => text.to_owned(),
        }
    }

    /// The same for the place of a failure, such as `at step 2 of 3: c_2`.
    pub fn place(&self, attempt: &FailedAttempt) -> String {
        let text = attempt.to_string();
        match text.split_once(": ") {
            Some((step, name)) => format!("{step}: {}", self.names(name)),
            None => text,
        }
    }

    fn name(&self, name: &'m str) -> &'m str {
        self.labels.get(name).unwrap_or(&name)
    }
}

/// A doc comment that the name was made from. One that is a sentence, or too long for a picture, stays a comment.
fn typed_label<'d>(name: &str, doc: &'d Option<String>) -> Option<&'d str> {
    let doc = doc.as_deref()?;
    let is_short = doc.width() <= MAX_COLUMNS && !doc.contains(char::is_control) && !doc.ends_with('.');
    (is_short && !doc.is_empty() && is_made_from(name, doc)).then_some(doc)
}
