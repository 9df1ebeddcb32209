//! What a model asks of the impl that runs it: the methods that it needs, and what they can be told.
//! The macros enforce this, and `cargo ritedap skeleton` prints it.

mod stubs;

pub use stubs::stubs;

use std::collections::BTreeMap;

use ritedap_machine::{Hook, MethodKind};

use crate::draft::Kind;
use crate::model::{ActionId, NodeId, NodeKind};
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
    let hooks = Hook::ALL.map(|hook| (hook.name(), MethodKind::Hook(hook)));
    let actions = model
        .actions
        .iter()
        .enumerate()
        .map(|(id, action)| (&*action.name, MethodKind::Action(ActionId::new(id))));
    let nodes =
        model.node_ids().filter(|&id| matches!(model[id].kind, NodeKind::Decision | NodeKind::State { .. }));
    hooks.into_iter().chain(actions).chain(nodes.map(|id| (&*model[id].name, MethodKind::Node(id)))).collect()
}

/// The methods that an impl must have.
pub fn required_methods(model: &Model) -> impl Iterator<Item = MethodKind> + use<> {
    let has_outputs = model.transitions.iter().any(|transition| transition.output.is_some());
    (0..model.actions.len())
        .map(|id| MethodKind::Action(ActionId::new(id)))
        .chain(has_outputs.then_some(MethodKind::Hook(Hook::Output)))
}

/// For each action, a state in which it has two targets at once, so that its method must be told which.
pub fn open_choices(explored: &Explored<'_>) -> Vec<Option<NodeId>> {
    let model = explored.model;
    let (graph, mut open) = (explored.graph(), vec![None; model.actions.len()]);
    for pair in graph.edges.windows(2).filter(|pair| model.kind == Kind::Lts && pair[0].from == pair[1].from)
    {
        if let Some((first, second)) =
            pair[0].transition.zip(pair[1].transition).map(|(a, b)| (&model[a], &model[b]))
            && let Some(action) =
                first.action.filter(|_| first.action == second.action && first.to != second.to)
        {
            open[action.index()].get_or_insert(first.from);
        }
    }
    open
}

/// Whether, after `moment`, scenarios take `decision` before they end or come to that moment again.
pub fn availability(explored: &Explored<'_>, kind: MethodKind, decision: NodeId) -> Availability {
    let (program, graph) = (explored.program(), explored.graph());
    if kind == MethodKind::Node(decision) {
        return Availability::Always;
    }
    let starts = graph.edges.iter().filter(|edge| match edge.transition {
        Some(id) => kind.comes_with(&program.transitions[id]),
        None => kind == MethodKind::Hook(Hook::Start),
    });
    let (mut found, mut next) = (Set::from_iter(starts.map(|edge| edge.to as usize)), 0);
    let (mut takes, mut skips) = (false, false);
    while let Some(&node) = found.get_index(next).filter(|_| !(takes && skips)) {
        next += 1;
        skips |= graph.nodes[node].can_stop;
        for edge in &graph.edges[graph.exits(node)] {
            match edge.transition.map(|id| &program.transitions[id]) {
                Some(transition) if transition.from == decision => takes = true,
                Some(transition) if kind.comes_with(transition) => skips = true,
                _ => _ = found.insert(edge.to as usize),
            }
        }
    }
    match (takes, skips) {
        (false, _) => Availability::Never,
        (true, true) => Availability::Sometimes,
        (true, false) => Availability::Always,
    }
}
