//! The methods that a model needs, as source to paste.

use super::spelling::{doc_comment, identifier, type_name};
use super::{Hook, Moment, Prospect, open_choices, prospect};
use crate::model::{ActionId, NodeId, NodeKind};
use crate::{Model, Set};

/// Methods with `todo!()` for a body. `path` is how the impl names the model.
pub fn stubs(model: &Model, path: &str, moments: impl IntoIterator<Item = Moment>) -> Vec<String> {
    let open = open_choices(model);
    let mut decisions = vec![Set::default(); model.actions.len()];
    for transition in &model.transitions {
        if let (Some(action), NodeKind::Decision) = (transition.action, model[transition.to].kind) {
            decisions[action.index()].insert(transition.to);
        }
    }
    let stub = |moment| {
        let (doc, signature) = match moment {
            Moment::Action(id) => {
                let outcomes =
                    decisions[id.index()].iter().map(|&decision| outcome(model, path, id, decision));
                let choice = open[id.index()].map(|_| format!(", _next_state: {path}::State"));
                let parameters = String::from_iter(outcomes.chain(choice));
                (model[id].doc.as_deref(), format!("{}(&mut self{parameters})", identifier(&model[id].name)))
            }
            Moment::Hook(Hook::Output) => {
                (Some("What the system answered to the last step."), "output(&mut self) -> String".to_owned())
            }
            Moment::Hook(Hook::Start) => {
                (Some("A fresh system for each scenario."), "start() -> Self".to_owned())
            }
            _ => return None,
        };
        let doc = doc.map_or_else(Vec::new, doc_comment).into_iter().map(|line| line + "\n");
        Some(format!("{}fn {signature} {{\n    todo!()\n}}", String::from_iter(doc)))
    };
    moments.into_iter().filter_map(stub).collect()
}

/// The parameter that tells an action the outcome of a decision.
fn outcome(model: &Model, path: &str, action: ActionId, decision: NodeId) -> String {
    let (name, ty) = (&model[decision].name, type_name(&model[decision].name));
    match prospect(model, Moment::Action(action), decision) {
        Prospect::Always => format!(", _{name}: {path}::{ty}"),
        _ => format!(", _{name}: Option<{path}::{ty}>"),
    }
}
