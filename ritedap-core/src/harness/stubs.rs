//! The methods that a model needs, as source to paste.

use ritedap_machine::{Hook, MethodKind};

use super::{
    Availability, Blind, Choices, Parameters, Signatures, actions_with_output, availability, observed_before,
};
use crate::model::{Argument, NodeId, NodeKind, Type, VariableId};
use crate::spelling::{INTEGER_TYPES, doc_comment, identifier, type_name};
use crate::{Explored, Model};

/// The `wanted` methods with `todo!()` for a body, for an impl that has the `present` ones. They take what no
/// method would see otherwise, and a decision that needs it gets a method too. `path` is how the impl names the model.
pub fn stubs(
    choices: &Choices<'_>,
    path: &str,
    present: &Signatures,
    wanted: impl IntoIterator<Item = MethodKind>,
) -> Vec<String> {
    let model = choices.explored.model;
    let mut kinds = Vec::from_iter(wanted);
    let mut signatures = present.clone();
    signatures.extend(usual_signatures(choices, &kinds));
    while show_blind_choices(choices, &mut kinds, &mut signatures) {}

    let has_output = actions_with_output(model);
    let mut stubs = Vec::new();
    for kind in kinds {
        let mut parameters = parameters(choices.explored, path, kind, &signatures[&kind]);
        if kind != MethodKind::Hook(Hook::Start) {
            parameters.insert(0, "&mut self".to_owned());
        }
        let outcome;
        let (doc, result) = match kind {
            MethodKind::Action(id) => {
                (model[id].doc.as_deref(), if has_output[id] { " -> String" } else { "" })
            }
            MethodKind::Node(id) if model[id].is_observed => {
                outcome = format!(" -> {}", decision_type(model, path, id));
                (model[id].doc.as_deref(), outcome.as_str())
            }
            MethodKind::Node(id) => (model[id].doc.as_deref(), ""),
            MethodKind::Hook(Hook::Start) => (Some("A fresh system for each scenario."), " -> Self"),
            MethodKind::Hook(Hook::Output) => (
                Some("What the system answered to the last step. Or let each action return its answer."),
                " -> String",
            ),
            MethodKind::Hook(_) => (None, ""),
        };
        let name = identifier(choices.explored.program().method_name(kind));
        let mut lines = doc_comment(doc.unwrap_or_default());
        lines.push(format!("fn {name}({}){result} {{\n    todo!()\n}}", parameters.join(", ")));
        stubs.push(lines.join("\n"));
    }
    stubs
}

/// An action takes its arguments, the decisions that come right after it, and its target where it has two.
fn usual_signatures(choices: &Choices<'_>, kinds: &[MethodKind]) -> Signatures {
    let model = choices.explored.model;
    let two_targets = choices.two_targets();
    let mut signatures = Signatures::from_iter(kinds.iter().map(|&kind| (kind, Parameters::default())));
    for (kind, takes) in &mut signatures {
        if let MethodKind::Action(action) = *kind {
            takes.arguments.extend(model[action].arguments.iter().map(|argument| argument.name.clone()));
        }
    }
    for transition in &model.transitions {
        let Some(action) = transition.action else { continue };
        let Some(takes) = signatures.get_mut(&MethodKind::Action(action)) else { continue };
        takes.next_state = two_targets[action].is_some();
        if model[transition.to].kind == NodeKind::Decision
            && !takes.decisions.contains(&transition.to)
            && observed_before(choices.explored, MethodKind::Action(action), transition.to).is_none()
        {
            takes.decisions.push(transition.to);
        }
    }
    signatures
}

/// Lets the stubs, which are `kinds`, see the choices that are blind. Says whether that changed any.
fn show_blind_choices(
    choices: &Choices<'_>,
    kinds: &mut Vec<MethodKind>,
    signatures: &mut Signatures,
) -> bool {
    let mut has_changed = false;
    let is_before_choice =
        |kind| kind == MethodKind::Hook(Hook::Output) && choices.explored.model.has_observed();
    for blind in choices.blind(signatures) {
        let mut kind = blind.method(choices.explored.model);
        match (blind, kind) {
            // Any method can take an input, except an `output` that tells a choice of the system.
            (Blind::Input(_), _) if !kinds.contains(&kind) => kind = kinds.first().copied().unwrap_or(kind),
            (_, MethodKind::Node(_)) if !signatures.contains_key(&kind) => kinds.push(kind),
            _ => {}
        }
        if !kinds.contains(&kind) || is_before_choice(kind) {
            continue;
        }
        let takes = signatures.entry(kind).or_default();
        match (blind, kind) {
            (Blind::Input(input), _) if takes.variables.contains(&input) => continue,
            (Blind::Input(input), _) => takes.variables.extend(choices.explored.model.elements(input)),
            (_, MethodKind::Node(decision)) => takes.decisions.push(decision),
            _ => takes.step = true,
        }
        has_changed = true;
    }
    has_changed
}

fn parameters(explored: &Explored<'_>, path: &str, kind: MethodKind, takes: &Parameters) -> Vec<String> {
    let model = explored.model;
    let mut parameters = Vec::new();
    if let MethodKind::Action(action) = kind {
        for argument in &model[action].arguments {
            parameters.push(format!("_{}: {}", argument.name, argument_type(path, argument)));
        }
    }
    for &variable in &takes.variables {
        // An array is one parameter.
        if model[variable].array.is_none_or(|array| array.first == variable) {
            let name = model[variable].declared_name();
            parameters.push(format!("_{name}: {}", variable_type(model, path, variable)));
        }
    }
    for &decision in &takes.decisions {
        let (name, ty) = (&model[decision].name, decision_type(model, path, decision));
        parameters.push(match availability(explored, kind, decision) {
            Availability::Always => format!("_{name}: {ty}"),
            _ => format!("_{name}: Option<{ty}>"),
        });
    }
    if takes.next_state {
        parameters.push(format!("_next_state: {path}::State"));
    }
    if takes.step {
        parameters.push("_step: &ritedap::Step".to_owned());
    }
    parameters
}

/// The type of a parameter for a variable, or for the array that it is an element of.
pub fn variable_type(model: &Model, path: &str, variable: VariableId) -> String {
    let variable = &model[variable];
    let element = match (&variable.enum_name, &variable.ty) {
        (Some(name), _) => format!("{path}::{}", type_name(name)),
        (None, Type::Bool) => "bool".to_owned(),
        (None, _) => "i64".to_owned(),
    };
    match variable.array {
        Some(array) => format!("[{element}; {}]", array.length),
        None => element,
    }
}

/// The narrowest type of a parameter for an argument.
pub(super) fn argument_type(path: &str, argument: &Argument) -> String {
    let domain = &argument.domain;
    if let Some(name) = &argument.enum_name {
        return format!("{path}::{}", type_name(name));
    }
    if domain.ty == Type::Bool {
        return "bool".to_owned();
    }
    let fitting = INTEGER_TYPES.into_iter().find(|&(_, low, high)| low <= domain.low && domain.high <= high);
    fitting.map_or("i64", |(name, ..)| name).to_owned()
}

pub(super) fn decision_type(model: &Model, path: &str, decision: NodeId) -> String {
    format!("{path}::{}", type_name(&model[decision].name))
}
