//! The enums that a model exports.

use std::collections::BTreeMap;

use super::{Declared, Draft, Kind, Name, UnparsedOutcome};

/// An enum that a model exports.
#[derive(Debug)]
#[non_exhaustive]
pub struct Enum {
    /// The decision, variable or type; `action_argument`; or `state`.
    pub name: Name,
    /// Its doc comment.
    pub doc: Option<String>,
    /// The outcomes, values or states, with their doc comments.
    pub variants: Vec<(Name, Option<String>)>,
}

/// The enums of a model, also of one with errors, so that the code which names them gets no errors of its own.
pub fn enums(draft: &Draft) -> Vec<Enum> {
    let scopes = draft.scopes();
    let mut outcomes = outcomes_by_source(&scopes);
    let mut enums = Vec::new();
    let mut states = Vec::new();
    for declaration in scopes.iter().flat_map(|scope| &scope.declarations) {
        let name = declaration.name.clone();
        let doc = declaration.attributes.doc.clone();
        let variants = match &declaration.what {
            Declared::Decision => sorted(outcomes.remove(name.text.as_str()).unwrap_or_default()),
            Declared::Variable(domain, _) | Declared::Type(domain) => match domain.values() {
                Some(values) => undocumented(values),
                None => continue,
            },
            Declared::Action => {
                for argument in &declaration.arguments {
                    if let Some(values) = argument.domain.values() {
                        enums.push(Enum {
                            name: argument.enum_name(&name),
                            doc: None,
                            variants: undocumented(values),
                        });
                    }
                }
                continue;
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

/// A name and its doc comment, as in [`Enum::variants`].
type Variant = (Name, Option<String>);

/// The labels of the edges out of each node, also in statements that did not parse.
fn outcomes_by_source<'d>(scopes: &[&'d Draft]) -> BTreeMap<&'d str, Vec<Variant>> {
    let mut outcomes = BTreeMap::<&str, Vec<Variant>>::new();
    for edge in scopes.iter().flat_map(|scope| &scope.edges) {
        let Some(label) = &edge.label else { continue };
        for from in &edge.from {
            outcomes.entry(&from.text).or_default().push((label.clone(), edge.attributes.doc.clone()));
        }
    }
    for UnparsedOutcome { decision, outcome } in scopes.iter().flat_map(|scope| &scope.unparsed_outcomes) {
        outcomes.entry(decision).or_default().push((outcome.clone(), None));
    }
    outcomes
}

fn undocumented(values: &[Name]) -> Vec<Variant> {
    values.iter().map(|value| (value.clone(), None)).collect()
}

fn sorted(mut variants: Vec<Variant>) -> Vec<Variant> {
    variants.sort_by(|(a, _), (b, _)| a.text.cmp(&b.text));
    variants
}
