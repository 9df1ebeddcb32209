//! The methods that a model needs, as source to paste.

use ritedap_machine::{Hook, MethodKind};

use super::{Availability, availability, open_choices};
use crate::model::{ActionId, NodeId, NodeKind};
use crate::spelling::{doc_comment, identifier, type_name};
use crate::{Explored, Set};

/// Methods with `todo!()` for a body. `path` is how the impl names the model.
pub fn stubs(
    explored: &Explored<'_>,
    path: &str,
    methods: impl IntoIterator<Item = MethodKind>,
) -> Vec<String> {
    let model = explored.model;
    let open = open_choices(explored);
    let mut decisions = vec![Set::default(); model.actions.len()];
    for transition in &model.transitions {
        if let (Some(action), NodeKind::Decision) = (transition.action, model[transition.to].kind) {
            decisions[action.index()].insert(transition.to);
        }
    }
    let stub = |kind| {
        let (doc, signature) = match kind {
            MethodKind::Action(id) => {
                let outcomes =
                    decisions[id.index()].iter().map(|&decision| outcome(explored, path, id, decision));
                let choice = open[id.index()].map(|_| format!(", _next_state: {path}::State"));
                let parameters = String::from_iter(outcomes.chain(choice));
                (model[id].doc.as_deref(), format!("{}(&mut self{parameters})", identifier(&model[id].name)))
            }
            MethodKind::Hook(Hook::Output) => {
                (Some("What the system answered to the last step."), "output(&mut self) -> String".to_owned())
            }
            MethodKind::Hook(Hook::Start) => {
                (Some("A fresh system for each scenario."), "start() -> Self".to_owned())
            }
            _ => return None,
        };
        let doc = doc.map_or_else(Vec::new, doc_comment).into_iter().map(|line| line + "\n");
        Some(format!("{}fn {signature} {{\n    todo!()\n}}", String::from_iter(doc)))
    };
    methods.into_iter().filter_map(stub).collect()
}

/// The parameter that tells an action the outcome of a decision.
fn outcome(explored: &Explored<'_>, path: &str, action: ActionId, decision: NodeId) -> String {
    let model = explored.model;
    let (name, ty) = (&model[decision].name, type_name(&model[decision].name));
    match availability(explored, MethodKind::Action(action), decision) {
        Availability::Always => format!(", _{name}: {path}::{ty}"),
        _ => format!(", _{name}: Option<{path}::{ty}>"),
    }
}
