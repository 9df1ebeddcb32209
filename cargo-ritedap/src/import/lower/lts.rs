//! A graph whose edges are actions, as an LTS.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use ritedap_core::draft::{Attributes, Draft, Edge, Name};

use super::attributes;
use crate::import::graph::{Graph, Role};
use crate::import::label::Label;
use crate::import::names::shorten;

pub(super) fn lower(graph: &mut Graph, start: NodeIndex, draft: &mut Draft) {
    let start = take_marks(graph, start);
    let mut labels = HashMap::new();
    for edges in actions(graph) {
        let first = &graph.flow[edges[0]].label;
        let name = graph.names.name(first, "action", graph.is_exported);
        // What all transitions of an action agree on is said once, at the action.
        let all = || edges.iter().map(|&edge| &graph.flow[edge].label);
        let risk = |label: &Label| label.risk.as_ref().map(Name::to_string);
        let mut shared = attributes(first, &name);
        let has_one_doc = all().all(|label| label.doc == first.doc);
        shared.doc.take_if(|_| !has_one_doc);
        shared.damage.take_if(|_| all().any(|label| risk(label) != risk(first)));
        for (&edge, label) in edges.iter().zip(all()) {
            let mut own = attributes(label, &name);
            own.doc.take_if(|_| has_one_doc);
            own.damage.take_if(|_| shared.damage.is_some());
            labels.insert(edge, (Name::at(&name.text, label.span), own));
        }
        *draft.action(name) = shared;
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
        let ((label, own), old) = (labels.remove(&edge.id()).unwrap_or_default(), edge.weight().clone());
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

/// Removes the dots and the unlabelled arrows that only mark states as initial or final, and returns the initial
/// state. Where such an arrow has a label, it is a transition and its dot is a state.
fn take_marks(graph: &mut Graph, mut start: NodeIndex) -> NodeIndex {
    let flow = &graph.flow;
    let dot = graph.start.filter(|&node| flow[node].role == Role::Junction && !graph.has_entry(node));
    let dot = dot.filter(|&dot| match Vec::from_iter(flow.edges(dot))[..] {
        // The user has chosen another start.
        _ if dot != start => flow.edges(dot).all(|edge| edge.weight().label.is_empty()),
        [edge] if edge.weight().label.is_empty() && flow[edge.target()].role != Role::End => {
            start = edge.target();
            true
        }
        _ => false,
    });
    let is_mark = |edge: EdgeIndex, to: NodeIndex| flow[to].role == Role::End && flow[edge].label.is_empty();
    let is_kept = |node: NodeIndex| match flow[node].role {
        Role::End if node != start => {
            flow.edges_directed(node, petgraph::Incoming).any(|edge| !is_mark(edge.id(), node))
        }
        _ => Some(node) != dot,
    };
    let position = flow.node_indices().take(start.index()).filter(|&node| is_kept(node)).count();
    graph.flow = flow.filter_map(
        |index, node| {
            let mut node = is_kept(index).then(|| node.clone())?;
            if flow.edges(index).any(|edge| is_mark(edge.id(), edge.target())) {
                node.role = Role::Final;
            }
            Some(node)
        },
        |index, edge| (!is_mark(index, flow.raw_edges()[index.index()].target())).then(|| edge.clone()),
    );
    NodeIndex::new(position)
}

/// The edges of each action. One without a label is called after its target.
fn actions(graph: &mut Graph) -> Vec<Vec<EdgeIndex>> {
    let (mut actions, mut copies) = (IndexMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
    let mut repeated = IndexSet::new();
    for index in graph.flow.edge_indices() {
        let raw = &graph.flow.raw_edges()[index.index()];
        let (from, to, edge) = (raw.source(), raw.target(), &raw.weight);
        let wording = edge.label.doc.clone().filter(|_| !graph.is_exported);
        let action = (edge.label.words.clone(), wording, edge.label.is_empty().then_some(to));
        // A model cannot hold one transition twice, so a copy gets an action of its own.
        let rule =
            Edge { guard: edge.guard.clone(), effects: edge.effects.clone(), ..Edge::default() }.rule();
        let copy = copies.entry((from, to, action.clone(), rule)).and_modify(|copy| *copy += 1).or_default();
        if edge.label.is_empty() {
            graph.flow[index].label.words = format!("to {}", shorten(&graph.flow[to].label.words));
        }
        repeated.extend((*copy > 0).then(|| format!("`{}`", shorten(&graph.flow[index].label.words))));
        actions.entry((action, *copy)).or_default().push(index);
    }
    if !repeated.is_empty() {
        let names = ritedap_core::text::some_of(repeated, 5);
        graph.remark(format!(
            "Where two states are joined twice by one label, the second has a numbered action: {names}."
        ));
    }
    actions.into_values().collect()
}
