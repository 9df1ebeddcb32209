//! Which arguments the edges of an activity see: those of the action that ran last.

use super::{ActionId, ActivityId, Argument, Model, NodeId, NodeKind};
use crate::Set;

/// For each node of an activity, what is known of the last action when a token leaves it.
#[derive(Default)]
pub(crate) struct ArgumentScopes {
    /// The nodes that a token can have left last, with no action since. An action has none.
    sources: Vec<Vec<NodeId>>,
    /// The arguments that all last actions have, each as one such action and its position there. `None` where no
    /// token comes, which is an error of its own.
    visible: Vec<Option<Vec<(ActionId, usize)>>>,
}

impl ArgumentScopes {
    pub fn of(model: &Model) -> Self {
        let sources = sources(model);
        let mut followers = vec![Vec::new(); model.nodes.len()];
        let mut visible = vec![None; model.nodes.len()];
        let mut pending = Vec::new();
        for node in model.node_ids() {
            for &source in &sources[node] {
                followers[source].push(node);
            }
            if let NodeKind::Action(action) = model[node].kind {
                visible[node] =
                    Some(Vec::from_iter((0..model[action].arguments.len()).map(|at| (action, at))));
                pending.push(node);
            } else if is_first(model, node) {
                visible[node] = Some(Vec::new());
                pending.push(node);
            }
        }

        // A node's list only gets shorter, so each is visited a few times at most.
        while let Some(node) = pending.pop() {
            let offered = visible[node].clone().unwrap_or_default();
            for &follower in &followers[node] {
                let Some(kept) = &mut visible[follower] else {
                    visible[follower] = Some(offered.clone());
                    pending.push(follower);
                    continue;
                };
                let count_before = kept.len();
                kept.retain(|&own| offered.iter().any(|&other| are_alike(model, own, other)));
                if kept.len() < count_before {
                    pending.push(follower);
                }
            }
        }
        Self { sources, visible }
    }

    /// The arguments that the edges out of `node` see, or `None` if no token comes there.
    pub fn visible<'m>(&self, model: &'m Model, node: NodeId) -> Option<Vec<&'m Argument>> {
        let visible = self.visible[node].as_ref()?;
        Some(visible.iter().map(|&(action, position)| &model[action].arguments[position]).collect())
    }

    /// The actions that can be the last one when a token leaves one of `nodes`. `None` stands for `start`.
    pub fn last_actions(
        &self,
        model: &Model,
        nodes: impl IntoIterator<Item = NodeId>,
    ) -> Set<Option<ActionId>> {
        let mut found = Set::from_iter(nodes);
        let mut actions = Set::default();
        let mut next = 0;
        while let Some(&node) = found.get_index(next) {
            next += 1;
            if let NodeKind::Action(action) = model[node].kind {
                actions.insert(Some(action));
            } else if is_first(model, node) {
                actions.insert(None);
            }
            found.extend(&self.sources[node]);
        }
        actions
    }
}

fn is_first(model: &Model, node: NodeId) -> bool {
    model[node].kind == NodeKind::Start && model[node].activity == ActivityId::MODEL
}

fn are_alike(model: &Model, one: (ActionId, usize), other: (ActionId, usize)) -> bool {
    let one = &model[one.0].arguments[one.1];
    let other = &model[other.0].arguments[other.1];
    one.name == other.name && one.domain == other.domain
}

/// [`ArgumentScopes::sources`]. A call is entered at its callee's `start`, and left from its `end`.
fn sources(model: &Model) -> Vec<Vec<NodeId>> {
    let mut sources = vec![Vec::new(); model.nodes.len()];
    for transition in &model.transitions {
        match model[transition.to].kind {
            NodeKind::Action(_) | NodeKind::Start | NodeKind::State { .. } => {}
            NodeKind::Call(callee) => sources[model[callee].start].push(transition.from),
            _ => sources[transition.to].push(transition.from),
        }
    }
    let mut ends = vec![None; model.activities.len()];
    for node in model.node_ids().filter(|&node| model[node].kind == NodeKind::End) {
        ends[model[node].activity] = Some(node);
    }
    for node in model.node_ids() {
        if let NodeKind::Call(callee) = model[node].kind {
            sources[node].extend(ends[callee]);
        }
    }
    sources
}
