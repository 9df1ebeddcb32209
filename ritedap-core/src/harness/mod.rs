//! What a model asks of the impl that runs it: the methods that it needs, and what they can be told.
//! The macros enforce this, and `cargo ritedap skeleton` prints it.

mod arguments;
mod choices;
mod look_ahead;
mod observer;
mod stubs;
mod unseen;

pub use arguments::{ArgumentId, MethodArguments};
pub use choices::{Blind, Choices};
pub use look_ahead::observed_before;
pub use observer::{Parameters, Signatures};
pub use stubs::{stubs, variable_type};
pub use unseen::{Unseen, unseen};

use std::collections::BTreeMap;

use ritedap_machine::{Hook, MethodKind, Program};

use crate::draft::Waypoint;
use crate::graph::Edge;
use crate::model::{ActionId, NodeId, NodeKind, Targets, TransitionId};
use crate::{Explored, Model, Set};

/// How often a method can be told the outcome of a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Availability {
    /// In no scenario.
    Never,
    /// In some, so that the parameter is an `Option`.
    Sometimes,
    /// In all.
    Always,
}

/// Every method that an impl may have, by name.
pub fn method_kinds(model: &Model) -> BTreeMap<&str, MethodKind> {
    let mut methods = BTreeMap::new();
    for hook in Hook::ALL {
        methods.insert(hook.name(), MethodKind::Hook(hook));
    }
    for id in ActionId::all(model.actions.len()) {
        methods.insert(model[id].name.as_str(), MethodKind::Action(id));
    }
    for id in model.node_ids() {
        if matches!(model[id].kind, NodeKind::Decision | NodeKind::State { .. }) {
            methods.insert(model[id].name.as_str(), MethodKind::Node(id));
        }
    }
    methods
}

/// The methods that every impl must have. It needs `output` too if an action with an output does not return it.
pub fn required_methods(model: &Model) -> impl Iterator<Item = MethodKind> {
    let decisions = model.node_ids().filter(|&id| model[id].is_observed).map(MethodKind::Node);
    ActionId::all(model.actions.len()).map(MethodKind::Action).chain(decisions)
}

/// For each action, whether a transition of it has an `#[output]`.
pub fn actions_with_output(model: &Model) -> Vec<bool> {
    let mut has_output = vec![false; model.actions.len()];
    for transition in &model.transitions {
        if let Some(action) = transition.action
            && transition.output.is_some()
        {
            has_output[action] = true;
        }
    }
    has_output
}

/// Whether, after a call of the method `kind`, scenarios take `decision` before they end or call it again.
pub fn availability(explored: &Explored<'_>, kind: MethodKind, decision: NodeId) -> Availability {
    let program = explored.program();
    let graph = explored.graph();
    if kind == MethodKind::Node(decision) {
        return Availability::Always;
    }
    // Breadth first from each call, until both a path that takes the decision and one that skips it are seen.
    let mut found = Set::from_iter(edges_with_call(explored, kind).map(|edge| edge.to));
    let mut next = 0;
    let mut takes = false;
    let mut skips = false;
    while next < found.len() && !(takes && skips) {
        let node = found[next];
        next += 1;
        if graph.nodes[node].can_stop {
            skips = true;
        }
        for edge in graph.edges_from(node) {
            match edge.transition.map(|id| &program.transitions[id]) {
                Some(transition) if transition.from == decision => takes = true,
                Some(transition) if kind.comes_with(transition) => skips = true,
                _ => {
                    found.insert(edge.to);
                }
            }
        }
    }
    if !explored.is_whole() {
        // The walk goes beyond the part, so what the control flow allows counts too.
        let (may_take, may_skip) = availability_in_flow(program, kind, decision);
        takes |= may_take;
        skips |= may_skip;
    }
    match (takes, skips) {
        (false, _) => Availability::Never,
        (true, true) => Availability::Sometimes,
        (true, false) => Availability::Always,
    }
}

/// The edges of an activity on which a method is called.
fn edges_with_call<'e>(explored: &'e Explored<'_>, kind: MethodKind) -> impl Iterator<Item = &'e Edge> {
    let program = explored.program();
    explored.graph().edges.iter().filter(move |edge| match edge.transition {
        Some(id) => kind.comes_with(&program.transitions[id]),
        None => kind == MethodKind::Hook(Hook::Start),
    })
}

/// Whether control flow leads from a call to the decision, and whether it leads past it, whatever the guards say.
fn availability_in_flow(program: &Program, kind: MethodKind, decision: NodeId) -> (bool, bool) {
    let calls = program.exits.iter().filter(|exit| kind.comes_with(&program.transitions[exit.transition]));
    let mut found = Set::from_iter(calls.map(|exit| exit.to));
    if kind == MethodKind::Hook(Hook::Start) {
        found.insert(program.first_site);
    }
    let (mut takes, mut skips) = (false, false);
    let mut next = 0;
    while let Some(&id) = found.get_index(next) {
        next += 1;
        let site = &program.sites[id];
        if site.node == decision {
            takes = true;
            continue;
        }
        skips |= program.is_last_site(id);
        found.extend(&site.onward);
        for exit in site.exits.iter().map(|&exit| program.exits[exit]) {
            if kind.comes_with(&program.transitions[exit.transition]) {
                skips = true;
            } else {
                found.insert(exit.to);
            }
        }
    }
    (takes, skips)
}

/// The transitions that pass a waypoint of a plan's `avoid` or `through`. `None` if merely starting passes it.
pub fn transitions_passing(model: &Model, waypoint: &Waypoint) -> Option<Vec<TransitionId>> {
    let target = Targets::of(model).find(waypoint).ok()?;
    if target.is_passed(model, None) {
        return None;
    }
    Some(model.transition_ids().filter(|&id| target.is_passed(model, Some(id))).collect())
}
