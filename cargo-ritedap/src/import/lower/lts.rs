//! A graph whose edges are actions, as an LTS.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use ritedap_core::draft::{Attributes, Draft, Edge, Name};
use ritedap_core::text::some_of;

use super::attributes;
use crate::import::graph::{Graph, Role};
use crate::import::label::Label;
use crate::import::names::shorten;

pub(super) fn lower(graph: &mut Graph, start: NodeIndex, draft: &mut Draft) {
    let start = take_marks(graph, start);
    let mut labels = HashMap::new();
    let actions = actions(graph);
    if !graph.is_exported {
        mark_observed(graph, &actions);
    }
    for edges in actions {
        declare_action(graph, &edges, &mut labels, draft);
    }

    let mut states = Vec::new();
    for node in graph.flow.node_weights() {
        let name = graph.names.name(&node.label, "state", graph.is_exported);
        *draft.state(name.clone()) =
            Attributes { covers: node.covers.clone(), ..attributes(&node.label, &name) };
        states.push(name);
    }
    draft.declarations.append(&mut graph.variables);

    draft.edge("start", states[start.index()].clone());
    let mut edges = Vec::from_iter(graph.flow.edge_references());
    edges.sort_by_key(|edge| (edge.source() != start, edge.source()));
    for edge in edges {
        let TransitionLabel { action: label, attributes: own } =
            labels.remove(&edge.id()).unwrap_or_default();
        let old = edge.weight().clone();
        let output = old.output.map(|output| Name::at(output, label.span));
        draft.edges.push(Edge {
            from: vec![states[edge.source().index()].clone()],
            to: states[edge.target().index()].clone(),
            attributes: Attributes { doc: old.description.or(own.doc), covers: old.covers, output, ..own },
            label: Some(label),
            guard: old.guard,
            effects: old.effects,
        });
    }
    for (node, name) in graph.flow.node_weights().zip(states) {
        if matches!(node.role, Role::Final | Role::End) {
            draft.edge(name, "end");
        }
    }
}

/// Where a Mealy machine has several outputs for one state and input, the system chooses among them.
fn mark_observed(graph: &mut Graph, actions: &[Vec<EdgeIndex>]) {
    let mut observed = Vec::new();
    let mut scripted = Vec::new();
    for edges in actions {
        let mut last_outputs = HashMap::new();
        let mut has_choice = false;
        let mut has_two_outputs = false;
        for edge in edges.iter().map(|edge| &graph.flow.raw_edges()[edge.index()]) {
            let Some(output) = &edge.weight.output else { continue };
            if let Some(other) = last_outputs.insert(edge.source(), output) {
                has_choice = true;
                has_two_outputs |= other != output;
            }
        }
        let label = &mut graph.flow[edges[0]].label;
        label.is_observed = has_two_outputs;
        let name = format!("`{}`", shorten(&label.words));
        if has_two_outputs {
            observed.push(name);
        } else if has_choice {
            scripted.push(name);
        }
    }
    if !observed.is_empty() {
        graph.remark(format!(
            "An input with several outputs in one state is `#[observed]`, so the system may give any of them: {}.",
            some_of(observed, 5)
        ));
    }
    if !scripted.is_empty() {
        graph.remark(format!(
            "An input with one output and several targets cannot be `#[observed]`, since no answer tells them apart, so the test must choose: {}.",
            some_of(scripted, 5)
        ));
    }
}

/// A transition's action, and the attributes that it does not share with the action's other transitions.
#[derive(Default)]
struct TransitionLabel {
    action: Name,
    attributes: Attributes,
}

/// Declares the action of `edges`, and adds the label of each. What they all agree on is said once, at the action.
fn declare_action(
    graph: &mut Graph,
    edges: &[EdgeIndex],
    labels: &mut HashMap<EdgeIndex, TransitionLabel>,
    draft: &mut Draft,
) {
    let first = &graph.flow[edges[0]].label;
    let name = graph.names.name(first, "action", graph.is_exported);
    let risk = |label: &Label| label.risk.as_ref().map(Name::to_string);
    let has_one_doc = edges.iter().all(|&edge| graph.flow[edge].label.doc == first.doc);
    let has_one_risk = edges.iter().all(|&edge| risk(&graph.flow[edge].label) == risk(first));

    let mut shared = attributes(first, &name);
    if !has_one_doc {
        shared.doc = None;
    }
    if !has_one_risk {
        shared.damage = None;
    }
    for &edge in edges {
        let label = &graph.flow[edge].label;
        let mut own = attributes(label, &name);
        shared.observed = shared.observed.or(own.observed.take());
        if has_one_doc {
            own.doc = None;
        }
        if has_one_risk {
            own.damage = None;
        }
        labels.insert(edge, TransitionLabel { action: Name::at(&name.text, label.span), attributes: own });
    }
    *draft.action(name) = shared;
}

/// Removes the dots and the unlabelled arrows that only mark states as initial or final, and returns the initial
/// state. Where such an arrow has a label, it is a transition and its dot is a state.
fn take_marks(graph: &mut Graph, mut start: NodeIndex) -> NodeIndex {
    let flow = &graph.flow;
    let mut removed_dot = None;
    if let Some(dot) = graph.start
        && flow[dot].role == Role::Junction
        && !graph.has_entry(dot)
    {
        let exits = Vec::from_iter(flow.edges(dot));
        let is_unlabelled = exits.iter().all(|edge| edge.weight().label.is_empty());
        if is_unlabelled && dot != start {
            // The user has chosen another start.
            removed_dot = Some(dot);
        } else if is_unlabelled
            && let [edge] = exits[..]
            && flow[edge.target()].role != Role::End
        {
            removed_dot = Some(dot);
            start = edge.target();
        }
    }
    let is_mark = |edge: EdgeIndex, to: NodeIndex| flow[to].role == Role::End && flow[edge].label.is_empty();
    let is_kept = |node: NodeIndex| match flow[node].role {
        Role::End if node != start => {
            flow.edges_directed(node, petgraph::Incoming).any(|edge| !is_mark(edge.id(), node))
        }
        _ => Some(node) != removed_dot,
    };
    let position = flow.node_indices().take(start.index()).filter(|&node| is_kept(node)).count();
    graph.flow = flow.filter_map(
        |index, node| {
            if !is_kept(index) {
                return None;
            }
            let mut node = node.clone();
            if flow.edges(index).any(|edge| is_mark(edge.id(), edge.target())) {
                node.role = Role::Final;
            }
            Some(node)
        },
        |index, edge| (!is_mark(index, flow.raw_edges()[index.index()].target())).then(|| edge.clone()),
    );
    NodeIndex::new(position)
}

/// What the edges of one action have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ActionKey {
    words: String,
    wording: Option<String>,
    /// Only for an edge without a label.
    target: Option<NodeIndex>,
}

/// The edges of each action. One without a label is called after its target.
fn actions(graph: &mut Graph) -> Vec<Vec<EdgeIndex>> {
    let mut actions = IndexMap::<_, Vec<_>>::new();
    let mut copies = HashMap::<_, usize>::new();
    let mut repeated = IndexSet::new();
    for index in graph.flow.edge_indices() {
        let raw = &graph.flow.raw_edges()[index.index()];
        let from = raw.source();
        let to = raw.target();
        let edge = &raw.weight;
        let action = ActionKey {
            words: edge.label.words.clone(),
            wording: if graph.is_exported { None } else { edge.label.doc.clone() },
            target: edge.label.is_empty().then_some(to),
        };
        // A model cannot hold one transition twice, so a copy gets an action of its own.
        let rule =
            Edge { guard: edge.guard.clone(), effects: edge.effects.clone(), ..Edge::default() }.rule();
        let transition = (from, to, action.clone(), rule, edge.output.clone());
        let copy = copies.entry(transition).and_modify(|copy| *copy += 1).or_default();
        if edge.label.is_empty() {
            graph.flow[index].label.words = format!("to {}", shorten(&graph.flow[to].label.words));
        }
        if *copy > 0 {
            repeated.insert(format!("`{}`", shorten(&graph.flow[index].label.words)));
        }
        actions.entry((action, *copy)).or_default().push(index);
    }
    if !repeated.is_empty() {
        let names = some_of(repeated, 5);
        graph.remark(format!(
            "Where two states are joined twice by one label, the second has a numbered action: {names}."
        ));
    }
    actions.into_values().collect()
}
