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
    // By action, the decisions that come right after it.
    let mut decisions = vec![Set::default(); model.actions.len()];
    for transition in &model.transitions {
        if let Some(action) = transition.action
            && model[transition.to].kind == NodeKind::Decision
        {
            decisions[action.index()].insert(transition.to);
        }
    }
    let mut stubs = Vec::new();
    for kind in methods {
        match kind {
            MethodKind::Action(id) => {
                let mut parameters = "&mut self".to_owned();
                for &decision in &decisions[id.index()] {
                    parameters += &outcome_parameter(explored, path, id, decision);
                }
                if open[id.index()].is_some() {
                    parameters += &format!(", _next_state: {path}::State");
                }
                let signature = format!("{}({parameters})", identifier(&model[id].name));
                stubs.push(stub(model[id].doc.as_deref().unwrap_or_default(), &signature));
            }
            MethodKind::Hook(Hook::Output) => {
                stubs.push(stub("What the system answered to the last step.", "output(&mut self) -> String"));
            }
            MethodKind::Hook(Hook::Start) => {
                stubs.push(stub("A fresh system for each scenario.", "start() -> Self"));
            }
            _ => {}
        }
    }
    stubs
}

/// One method. An empty `doc` gives no comment.
fn stub(doc: &str, signature: &str) -> String {
    let mut lines = doc_comment(doc);
    lines.push(format!("fn {signature} {{\n    todo!()\n}}"));
    lines.join("\n")
}

/// The parameter that tells an action the outcome of a decision.
fn outcome_parameter(explored: &Explored<'_>, path: &str, action: ActionId, decision: NodeId) -> String {
    let model = explored.model;
    let name = &model[decision].name;
    let ty = type_name(name);
    match availability(explored, MethodKind::Action(action), decision) {
        Availability::Always => format!(", _{name}: {path}::{ty}"),
        _ => format!(", _{name}: Option<{path}::{ty}>"),
    }
}
