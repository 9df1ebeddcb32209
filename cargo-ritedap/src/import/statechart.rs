//! A state diagram of any format, and how its composite states are flattened.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use indexmap::IndexMap;
use petgraph::graph::NodeIndex;
use ritedap_core::Span;
use ritedap_core::draft::Kind;
use ritedap_core::limits::MAX_DEPTH;
use ritedap_core::text::some_of;

use super::graph::{Graph, Role};
use super::label::Label;
use super::limits::limit_depth;
use crate::Failure;

#[derive(Default)]
pub(super) struct State {
    pub span: Span,
    /// The lines that it shows in place of its id, and those that it shows below that.
    pub titles: Vec<String>,
    pub notes: Vec<String>,
    pub kind: StateKind,
    pub parent: Option<usize>,
    children: Vec<usize>,
    /// The states that its transitions lead to, and those that they come from.
    next: Vec<usize>,
    before: Vec<usize>,
    /// Whether a transition out of it has a label.
    has_event: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum StateKind {
    #[default]
    Simple,
    Initial,
    Final,
    Choice,
    Fork,
    Join,
}

struct Transition {
    from: usize,
    to: usize,
    label: Label,
}

#[derive(Default)]
pub(super) struct Chart {
    /// By id.
    pub states: IndexMap<String, State>,
    transitions: Vec<Transition>,
}

impl StateKind {
    /// The kind that a stereotype stands for: `choice` in `<<choice>>`.
    pub fn named(stereotype: &str) -> Option<Self> {
        Some(match stereotype {
            "choice" => Self::Choice,
            "fork" => Self::Fork,
            "join" => Self::Join,
            "start" => Self::Initial,
            "end" => Self::Final,
            _ => return None,
        })
    }
}

/// The error of a state that is split into regions.
pub(super) fn concurrent_regions(span: Span) -> Failure {
    let message = "this state has concurrent regions, and a model is in one state at a time";
    Failure::model(
        span,
        message,
        "draw each region as a diagram of its own, or use `<<fork>>` and `<<join>>`",
    )
}

impl Chart {
    /// The state with this id. If it is new, it is inside `parent`.
    pub fn state(&mut self, id: &str, parent: Option<usize>, span: Span) -> usize {
        let entry = self.states.entry(id.to_owned());
        let index = entry.index();
        entry.or_insert_with(|| State { span, parent, ..State::default() });
        index
    }

    /// The `[*]` at one end of a transition.
    pub fn dot(&mut self, parent: Option<usize>, is_source: bool, span: Span) -> usize {
        let index = self.state(&format!("[*] {parent:?} {is_source}"), parent, span);
        self.states[index].kind = if is_source { StateKind::Initial } else { StateKind::Final };
        index
    }

    pub fn transition(&mut self, from: usize, to: usize, label: Label) {
        self.states[from].has_event |= !label.is_empty();
        self.states[from].next.push(to);
        self.states[to].before.push(from);
        self.transitions.push(Transition { from, to, label });
    }

    pub fn graph(mut self, is_exported: bool) -> Result<Graph, Failure> {
        self.nest()?;
        // Only an activity has concurrency.
        let has_fork =
            self.states.values().any(|state| matches!(state.kind, StateKind::Fork | StateKind::Join));
        let mut graph = Graph::new(if has_fork { Kind::Activity } else { Kind::Lts });
        graph.is_exported = is_exported;
        if has_fork {
            graph.remark("The diagram forks, so it is read as an activity: each state is an action.");
        }
        let has_rule =
            |Transition { label, .. }: &Transition| label.words.contains('[') || label.words.contains(" / ");
        if !is_exported && self.transitions.iter().any(has_rule) {
            graph.remark("A `[guard]` or `/ effect` in a label is only part of its action's name: declare variables to enforce it.");
        }
        let leaves = (0..self.states.len()).filter(|&state| self.is_node(state));
        let nodes = HashMap::<_, _>::from_iter(leaves.map(|state| (state, self.node(state, &mut graph))));
        let mut entries = HashMap::new();
        for Transition { from, to, label } in &self.transitions {
            if !self.is_node(*from) && !self.is_group(*from) {
                continue;
            }
            let to = match entries.entry(*to) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(nodes[&self.entry(*to, label.span)?]),
            };
            if has_fork && self.is_group(*from) && self.sources(*from, label).len() > 1 {
                let message = "in a diagram that forks, a transition cannot interrupt a composite state";
                return Err(Failure::model(label.span, message, "draw it from the inner states"));
            }
            for from in self.sources(*from, label) {
                graph.edge(nodes[&from], to, label.clone())?;
            }
        }
        Ok(graph)
    }

    fn nest(&mut self) -> Result<(), Failure> {
        for index in 0..self.states.len() {
            // This also refuses states that hold each other.
            let depth = self.lineage(index).take(MAX_DEPTH + 2).count() - 1;
            limit_depth(depth, self.states[index].span)?;
            if let Some(parent) = self.states[index].parent {
                self.states[parent].children.push(index);
            }
        }
        Ok(())
    }

    /// A state, and those around it.
    fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.states[state].parent)
    }

    fn is_group(&self, state: usize) -> bool {
        !self.states[state].children.is_empty()
    }

    /// Whether the state is left after flattening. An inner `[*]` with one plain arrow only points at a state.
    fn is_node(&self, index: usize) -> bool {
        let State { kind, parent, next, .. } = &self.states[index];
        let only_points = *kind == StateKind::Initial
            && parent.is_some()
            && next.len() == 1
            && !self.states[index].has_event;
        !self.is_group(index) && !only_points
    }

    fn node(&self, index: usize, graph: &mut Graph) -> NodeIndex {
        let State { kind, parent, span, .. } = self.states[index];
        let made_up = |word: &str| {
            let around = parent.map(|parent| self.label(parent).words).unwrap_or_default();
            Label::made_up(format!("{around} {word}"), span)
        };
        let is_activity = graph.kind == Kind::Activity;
        let (label, role) = match kind {
            StateKind::Initial => (made_up("initial"), Role::Junction),
            StateKind::Final if parent.is_none() => (made_up("finished"), Role::End),
            StateKind::Final => (made_up("finished"), Role::Junction),
            StateKind::Choice if is_activity => (self.label(index), Role::Decision),
            StateKind::Fork => (self.label(index), Role::Fork),
            StateKind::Join => (self.label(index), Role::Join),
            StateKind::Simple | StateKind::Choice => (self.label(index), Role::Plain),
        };
        let is_dot = matches!(kind, StateKind::Initial | StateKind::Final);
        let node = graph.node(if is_dot { "" } else { self.id(index) }, label, role);
        if kind == StateKind::Initial && parent.is_none() {
            graph.start = Some(node);
        }
        node
    }

    fn id(&self, state: usize) -> &str {
        self.states.get_index(state).map_or("", |(id, _)| id)
    }

    fn label(&self, index: usize) -> Label {
        let state = &self.states[index];
        let mut label = Label::new(&state.titles.join("\n"), state.span);
        if label.is_empty() {
            label = Label::new(self.id(index), state.span);
        }
        if !state.notes.is_empty() {
            label.doc = Some(format!("{}\n{}", label.words, state.notes.join("\n")));
        }
        label
    }

    /// The state that a transition to `target` arrives in: a composite state is entered at its `[*]`, or else at
    /// the one state inside it that nothing inside it leads to.
    fn entry(&self, target: usize, span: Span) -> Result<usize, Failure> {
        let mut state = target;
        for _ in 0..=2 * MAX_DEPTH {
            if self.is_node(state) {
                return Ok(state);
            }
            let State { children, next, .. } = &self.states[state];
            let initial =
                children.iter().copied().find(|&child| self.states[child].kind == StateKind::Initial);
            let is_inside = |&other: &usize| self.lineage(other).skip(1).any(|around| around == state);
            let firsts =
                || children.iter().copied().filter(|&child| !self.states[child].before.iter().any(is_inside));
            if children.is_empty() {
                state = next[0];
            } else if let Some(initial) = initial {
                state = initial;
            } else if let [first] = Vec::from_iter(firsts())[..] {
                state = first;
            } else {
                break;
            }
        }
        let inner =
            self.states[state].children.iter().filter(|&&child| self.states[child].kind != StateKind::Final);
        let arrows = some_of(inner.map(|&child| format!("`[*] --> {}`", self.id(child))), 10);
        let message = format!("the diagram does not say where `{}` is entered", self.id(target));
        Err(Failure::model(
            span,
            message,
            format!("give it one arrow from `[*]` to a state inside it: {arrows}"),
        ))
    }

    /// The states that a transition from `source` leaves. One without a label waits for a composite state to
    /// finish, if that can; any other leaves every state inside it.
    fn sources(&self, source: usize, label: &Label) -> Vec<usize> {
        let children = &self.states[source].children;
        if label.is_empty()
            && let Some(&last) = children.iter().find(|&&child| self.states[child].kind == StateKind::Final)
        {
            return vec![last];
        }
        let mut open = vec![source];
        let mut leaves = Vec::new();
        while let Some(state) = open.pop() {
            open.extend(self.states[state].children.iter().rev());
            let is_passing =
                state != source && matches!(self.states[state].kind, StateKind::Initial | StateKind::Choice);
            if self.is_node(state) && !is_passing {
                leaves.push(state);
            }
        }
        leaves
    }
}
