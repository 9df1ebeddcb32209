//! The enums that a model exports.

use std::collections::BTreeMap;

use super::{Declared, Domain, Draft, Kind, Name};

/// An enum that a model exports.
#[derive(Debug)]
#[non_exhaustive]
pub struct Enum {
    /// The decision or variable, or `state`.
    pub name: Name,
    /// Its doc comment.
    pub doc: Option<String>,
    /// The outcomes, values or states, with their doc comments.
    pub variants: Vec<(Name, Option<String>)>,
}

/// The enums of a model, also of a faulty one, so that the code which names them shows no echoes.
pub fn enums(draft: &Draft) -> Vec<Enum> {
    let sorted = |mut variants: Vec<(Name, Option<String>)>| {
        variants.sort_by(|a, b| a.0.text.cmp(&b.0.text));
        variants
    };
    let (mut enums, mut states) = (Vec::new(), Vec::new());
    let mut outcomes = BTreeMap::<&str, Vec<_>>::new();
    for edge in draft.scopes().into_iter().flat_map(|scope| &scope.edges) {
        for from in &edge.from {
            outcomes
                .entry(&from.text)
                .or_default()
                .extend(edge.label.clone().map(|label| (label, edge.attributes.doc.clone())));
        }
    }
    for (decision, outcome) in draft.scopes().into_iter().flat_map(|scope| &scope.unparsed_outcomes) {
        outcomes.entry(decision).or_default().push((outcome.clone(), None));
    }
    for declaration in draft.scopes().into_iter().flat_map(|scope| &scope.declarations) {
        let (name, doc) = (declaration.name.clone(), declaration.attributes.doc.clone());
        let variants = match &declaration.what {
            Declared::Decision => sorted(outcomes.remove(name.text.as_str()).unwrap_or_default()),
            Declared::Variable(Domain::Values(values), _) => {
                values.iter().map(|value| (value.clone(), None)).collect()
            }
            Declared::State => {
                states.push((name, doc));
                continue;
            }
            _ => continue,
        };
        enums.push(Enum { name, doc, variants });
    }
    if draft.kind == Kind::Lts {
        enums.push(Enum { name: Name::at("state", draft.name.span), doc: None, variants: sorted(states) });
    }
    enums.sort_by(|a, b| a.name.text.cmp(&b.name.text));
    enums
}
