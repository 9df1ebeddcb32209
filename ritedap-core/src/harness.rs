//! What a model asks of the Rust code that runs it: the enums that it exports, and the methods that it needs.
//! The macros enforce this, and `cargo ritedap skeleton` prints it.

use std::collections::BTreeMap;

use crate::draft::{Declared, Domain, Draft, Kind, Name};
use crate::graph::ROOT;
use crate::model::rust::{doc_comment, identifier, type_name};
use crate::model::{ActionId, NodeId, NodeKind, Transition};
use crate::{Model, Set};

/// A method that the runner calls by a name of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    /// At one of the runner's own moments.
    Hook(Hook),
    /// As the action runs.
    Action(ActionId),
    /// As a scenario arrives at the decision or state.
    Node(NodeId),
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
                .extend(edge.label.clone().map(|label| (label, edge.notes.doc.clone())));
        }
    }
    for declaration in draft.scopes().into_iter().flat_map(|scope| &scope.declarations) {
        let (name, doc) = (declaration.name.clone(), declaration.notes.doc.clone());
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
        enums.push(Enum { name: Name::at("state", draft.name.place), doc: None, variants: sorted(states) });
    }
    enums.sort_by(|a, b| a.name.text.cmp(&b.name.text));
    enums
}

impl Model {
    /// Every method that an impl may have, by name.
    pub fn moments(&self) -> BTreeMap<&str, Moment> {
        let hooks = Hook::ALL.map(|(hook, name)| (name, Moment::Hook(hook)));
        let actions = self
            .actions
            .iter()
            .enumerate()
            .map(|(id, action)| (&*action.name, Moment::Action(ActionId::new(id))));
        let nodes = self
            .node_ids()
            .filter(|&id| matches!(self[id].kind, NodeKind::Decision | NodeKind::State { .. }));
        hooks.into_iter().chain(actions).chain(nodes.map(|id| (&*self[id].name, Moment::Node(id)))).collect()
    }

    /// The methods that an impl must have.
    pub fn required_moments(&self) -> impl Iterator<Item = Moment> + use<> {
        let has_outputs = self.transitions.iter().any(|transition| transition.output.is_some());
        (0..self.actions.len())
            .map(|id| Moment::Action(ActionId::new(id)))
            .chain(has_outputs.then_some(Moment::Hook(Hook::Output)))
    }

    /// For each action, a state in which it has two targets at once, so that its method must be told which.
    pub fn open_choices(&self) -> Vec<Option<NodeId>> {
        let (graph, mut open) = (&self.explored.graph, vec![None; self.actions.len()]);
        for pair in
            graph.edges.windows(2).filter(|pair| self.kind == Kind::Lts && pair[0].from == pair[1].from)
        {
            if let Some((first, second)) =
                pair[0].transition.zip(pair[1].transition).map(|(a, b)| (&self[a], &self[b]))
                && let Some(action) =
                    first.action.filter(|_| first.action == second.action && first.to != second.to)
            {
                open[action.index()].get_or_insert(first.from);
            }
        }
        open
    }

    /// Whether, after `moment`, a scenario can end or come to that moment again before it takes `decision`.
    pub fn may_skip(&self, moment: Moment, decision: NodeId) -> bool {
        let graph = &self.explored.graph;
        let starts = graph.edges.iter().filter(|edge| match edge.transition {
            Some(id) => moment.comes_with(&self[id]) && self[id].from != decision,
            None => moment == Moment::Hook(Hook::Start),
        });
        let (mut found, mut next) = (Set::from_iter(starts.map(|edge| edge.to as usize)), 0);
        while let Some(&node) = found.get_index(next) {
            next += 1;
            if node != ROOT && graph.nodes[node].can_stop {
                return true;
            }
            for edge in &graph.edges[graph.exits(node)] {
                match edge.transition.map(|id| &self[id]) {
                    Some(transition) if transition.from == decision => {}
                    Some(transition) if moment.comes_with(transition) => return true,
                    _ => _ = found.insert(edge.to as usize),
                }
            }
        }
        false
    }

    /// Methods with `todo!()` for a body, ready to paste. `path` is how the impl names the model.
    pub fn stubs(&self, path: &str, moments: impl IntoIterator<Item = Moment>) -> Vec<String> {
        let open = self.open_choices();
        let mut decisions = vec![Set::default(); self.actions.len()];
        for transition in
            self.transitions.iter().filter(|transition| self[transition.to].kind == NodeKind::Decision)
        {
            transition
                .action
                .into_iter()
                .for_each(|action| _ = decisions[action.index()].insert(transition.to));
        }
        let stub = |moment| {
            let (doc, signature) = match moment {
                Moment::Action(id) => {
                    let choice = open[id.index()].map(|_| format!(", _next_state: {path}::State"));
                    let outcomes = decisions[id.index()].iter().map(|&decision| {
                        let (name, ty) =
                            (&self[decision].name, format!("{path}::{}", type_name(&self[decision].name)));
                        format!(
                            ", _{name}: {}",
                            if self.may_skip(moment, decision) { format!("Option<{ty}>") } else { ty }
                        )
                    });
                    (
                        self[id].doc.as_deref(),
                        format!(
                            "{}(&mut self{})",
                            identifier(&self[id].name),
                            String::from_iter(outcomes.chain(choice))
                        ),
                    )
                }
                Moment::Hook(Hook::Output) => (
                    Some("What the system answered to the last step."),
                    "output(&mut self) -> String".to_owned(),
                ),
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
}
