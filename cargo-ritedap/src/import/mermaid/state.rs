//! A state diagram, with its composite states flattened.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use indexmap::IndexMap;
use merman_model::families::state::{StateDocument, StateDocumentId, StateStatement, StateStatementState};
use merman_model::text::decode_mermaid_entity_placeholders;
use petgraph::graph::NodeIndex;
use ritedap_core::Span;
use ritedap_core::draft::Kind;
use ritedap_core::limits::MAX_DEPTH;
use ritedap_core::text::some_of;

use super::Spans;
use crate::Failure;
use crate::import::graph::{Graph, Role};
use crate::import::label::Label;
use crate::import::limits::limit_depth;
use crate::import::markup;

#[derive(Default)]
struct State {
    span: Span,
    descriptions: Vec<String>,
    kind: StateKind,
    parent: Option<usize>,
    children: Vec<usize>,
    /// The states that its transitions lead to, and those that they come from.
    next: Vec<usize>,
    before: Vec<usize>,
    /// Whether a transition out of it has a label.
    has_event: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum StateKind {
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

struct Chart<'p> {
    spans: &'p Spans,
    states: IndexMap<String, State>,
    transitions: Vec<Transition>,
}

pub(super) fn graph(document: &StateDocument, spans: &Spans, is_exported: bool) -> Result<Graph, Failure> {
    let mut chart = Chart { spans, states: IndexMap::new(), transitions: Vec::new() };
    if let Some(root) = document.root() {
        chart.read(document, root, None, 0)?;
    }
    chart.nest()?;
    // Only an activity has concurrency.
    let has_fork = chart.states.values().any(|state| matches!(state.kind, StateKind::Fork | StateKind::Join));
    let mut graph = Graph::new(if has_fork { Kind::Activity } else { Kind::Lts });
    graph.is_exported = is_exported;
    if has_fork {
        graph.remark("The diagram forks, so it is read as an activity: each state is an action.");
    }
    let has_rule =
        |Transition { label, .. }: &Transition| label.words.contains('[') || label.words.contains(" / ");
    if !is_exported && chart.transitions.iter().any(has_rule) {
        graph.remark("A `[guard]` or `/ effect` in a label is only part of its action's name: declare variables to enforce it.");
    }
    let leaves = (0..chart.states.len()).filter(|&state| chart.is_node(state));
    let nodes = HashMap::<_, _>::from_iter(leaves.map(|state| (state, chart.node(state, &mut graph))));
    let mut entries = HashMap::new();
    for Transition { from, to, label } in &chart.transitions {
        if !chart.is_node(*from) && !chart.is_group(*from) {
            continue;
        }
        let to = match entries.entry(*to) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(nodes[&chart.entry(*to, label.span)?]),
        };
        if has_fork && chart.is_group(*from) && chart.sources(*from, label).len() > 1 {
            let message = "in a diagram that forks, a transition cannot interrupt a composite state";
            return Err(Failure::model(label.span, message, "draw it from the inner states"));
        }
        for from in chart.sources(*from, label) {
            graph.edge(nodes[&from], to, label.clone())?;
        }
    }
    Ok(graph)
}

impl Chart<'_> {
    fn read(
        &mut self,
        document: &StateDocument,
        block: StateDocumentId,
        parent: Option<usize>,
        depth: usize,
    ) -> Result<(), Failure> {
        let span = parent.map_or(self.spans.header, |parent| self.states[parent].span);
        limit_depth(depth, span)?;
        for statement in document.get(block).unwrap_or_default() {
            match statement {
                StateStatement::State(state) if state.ty == "divider" => {
                    let message = "this state has concurrent regions, and a model is in one state at a time";
                    let help = "draw each region as a diagram of its own, or use `<<fork>>` and `<<join>>`";
                    return Err(Failure::model(span, message, help));
                }
                StateStatement::State(state) if state.note.is_some() => {}
                StateStatement::State(state) => {
                    let index = self.mention(state, parent, true);
                    if let Some(inner) = state.doc {
                        self.read(document, inner, Some(index), depth + 1)?;
                    }
                }
                StateStatement::Relation(relation) => {
                    let from = self.mention(&relation.state1, parent, true);
                    let to = self.mention(&relation.state2, parent, false);
                    let text = relation.description.as_deref().unwrap_or_default();
                    let span = self.spans.edge(&relation.state1.id, &relation.state2.id);
                    self.transitions.push(Transition { from, to, label: label(text, span) });
                    if !text.trim().is_empty() {
                        self.states[from].has_event = true;
                    }
                    self.states[from].next.push(to);
                    self.states[to].before.push(from);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// As in Mermaid, a state belongs to the last composite state that mentions it.
    fn mention(&mut self, written: &StateStatementState, parent: Option<usize>, is_source: bool) -> usize {
        let is_dot = written.id == "[*]" || written.start.is_some();
        let id = if is_dot { format!("[*] {parent:?} {is_source}") } else { written.id.clone() };
        let around = parent.map_or(self.spans.header, |parent| self.states[parent].span);
        let entry = self.states.entry(id);
        let index = entry.index();
        let span = if is_dot { around } else { self.spans.node(&written.id) };
        let state = entry.or_insert_with(|| State { span, ..State::default() });
        state.parent = parent.filter(|&parent| parent != index).or(state.parent);
        state.descriptions.extend(written.description.iter().chain(&written.descriptions).cloned());
        state.kind = match written.ty.as_str() {
            _ if is_dot && is_source => StateKind::Initial,
            _ if is_dot => StateKind::Final,
            "choice" => StateKind::Choice,
            "fork" => StateKind::Fork,
            "join" => StateKind::Join,
            _ => state.kind,
        };
        index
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
        let described = label(&state.descriptions.join("\n"), state.span);
        if described.is_empty() { Label::new(self.id(index), state.span) } else { described }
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

/// What a text shows. The parser leaves its entities as placeholders.
fn label(text: &str, span: Span) -> Label {
    Label::new(&markup::plain(&decode_mermaid_entity_placeholders(&text.replace("\\n", "\n"))), span)
}
