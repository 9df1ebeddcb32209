//! What a model asks of the Rust code that runs it: the enums that it exports, and the methods that it needs.
//! The macros enforce this, and `cargo ritedap skeleton` prints it.

mod enums;
pub mod spelling;
mod stubs;

pub use enums::{Enum, enums};
pub use stubs::stubs;

use std::collections::BTreeMap;

use crate::draft::Kind;

use crate::model::{ActionId, NodeId, NodeKind, Transition};
use crate::{Model, Set};

/// A method that the runner calls by a name of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hook {
    /// Builds the value, anew for each scenario.
    Start,
    /// Returns what the system answered.
    Output,
    /// Runs after `start`, and after every action and its effects.
    Invariant,
    /// Runs when the scenario has reached its end.
    End,
    /// Runs last, also after a failure.
    Teardown,
}

impl Hook {
    /// Every hook, with its name.
    pub const ALL: [(Self, &str); 5] = [
        (Self::Start, "start"),
        (Self::Output, "output"),
        (Self::Invariant, "invariant"),
        (Self::End, "end"),
        (Self::Teardown, "teardown"),
    ];

    /// The hook with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|(_, own)| *own == name).map(|(hook, _)| hook)
    }
}

/// When a method runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Moment {
    /// As the action runs.
    Action(ActionId),
    /// As a scenario arrives at the decision or state.
    Node(NodeId),
    /// At one of the runner's own moments.
    Hook(Hook),
}

impl Moment {
    /// Whether the moment comes with taking this transition, in an activity.
    pub fn comes_with(self, transition: &Transition) -> bool {
        match self {
            Self::Hook(_) => false,
            Self::Action(action) => transition.action == Some(action),
            Self::Node(node) => transition.from == node,
        }
    }
}

/// How often a method can be told the outcome of a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prospect {
    /// In no scenario.
    Never,
    /// In some, so that the parameter is an `Option`.
    Sometimes,
    /// In all.
    Always,
}

/// Every method that an impl may have, by name.
pub fn moments(model: &Model) -> BTreeMap<&str, Moment> {
    let hooks = Hook::ALL.map(|(hook, name)| (name, Moment::Hook(hook)));
    let actions = model
        .actions
        .iter()
        .enumerate()
        .map(|(id, action)| (&*action.name, Moment::Action(ActionId::new(id))));
    let nodes =
        model.node_ids().filter(|&id| matches!(model[id].kind, NodeKind::Decision | NodeKind::State { .. }));
    hooks.into_iter().chain(actions).chain(nodes.map(|id| (&*model[id].name, Moment::Node(id)))).collect()
}

/// The methods that an impl must have.
pub fn required_moments(model: &Model) -> impl Iterator<Item = Moment> + use<> {
    let has_outputs = model.transitions.iter().any(|transition| transition.output.is_some());
    (0..model.actions.len())
        .map(|id| Moment::Action(ActionId::new(id)))
        .chain(has_outputs.then_some(Moment::Hook(Hook::Output)))
}

/// For each action, a state in which it has two targets at once, so that its method must be told which.
pub fn open_choices(model: &Model) -> Vec<Option<NodeId>> {
    let (graph, mut open) = (&model.explored.graph, vec![None; model.actions.len()]);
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
pub fn prospect(model: &Model, moment: Moment, decision: NodeId) -> Prospect {
    let graph = &model.explored.graph;
    if moment == Moment::Node(decision) {
        return Prospect::Always;
    }
    let starts = graph.edges.iter().filter(|edge| match edge.transition {
        Some(id) => moment.comes_with(&model[id]),
        None => moment == Moment::Hook(Hook::Start),
    });
    let (mut found, mut next) = (Set::from_iter(starts.map(|edge| edge.to as usize)), 0);
    let (mut takes, mut skips) = (false, false);
    while let Some(&node) = found.get_index(next).filter(|_| !(takes && skips)) {
        next += 1;
        skips |= graph.nodes[node].can_stop;
        for edge in &graph.edges[graph.exits(node)] {
            match edge.transition.map(|id| &model[id]) {
                Some(transition) if transition.from == decision => takes = true,
                Some(transition) if moment.comes_with(transition) => skips = true,
                _ => _ = found.insert(edge.to as usize),
            }
        }
    }
    match (takes, skips) {
        (false, _) => Prospect::Never,
        (true, true) => Prospect::Sometimes,
        (true, false) => Prospect::Always,
    }
}
