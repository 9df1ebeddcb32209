//! A graph whose nodes are actions, as an activity. Diagrams are looser than models, so the graph is first given
//! the nodes that it only implies.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder, EdgeRef, Walker};
use ritedap_core::draft::{Declared, Draft, Name};
use ritedap_core::text::some_of;

use super::attributes;
use crate::import::graph::{Edge, Graph, Node, Role};
use crate::import::label::Label;
use crate::import::names::{Names, shorten};

pub(super) fn lower(graph: &mut Graph, first: NodeIndex, draft: &mut Draft) {
    let span = graph.flow[first].label.span;
    let start = graph.node("", Label::none(span), Role::Plain);
    graph.flow.add_edge(start, first, Label::none(span).into());
    end_loose_nodes(graph);
    add_decisions(graph);
    bypass_junctions(graph);
    fill_idle_loops(graph, start);

    // In the order of a walk, so that edges print as chains. What it misses is an error, and comes last.
    let mut walk = Dfs::new(&graph.flow, start);
    let mut order = Vec::from_iter((&mut walk).iter(&graph.flow));
    order.extend(graph.flow.node_indices().filter(|node| !walk.discovered[node.index()]));
    let names = declare_nodes(graph, &order, start, draft);
    for from in order {
        add_exits(graph, from, &names, draft);
    }
}

/// Declares the nodes, kind by kind, and returns the name of each by its index.
fn declare_nodes(graph: &mut Graph, order: &[NodeIndex], start: NodeIndex, draft: &mut Draft) -> Vec<Name> {
    let mut names = Vec::from_iter(graph.flow.node_weights().map(|node| Name::at("end", node.label.span)));
    names[start.index()].text = "start".to_owned();
    for (role, what) in [
        (Role::Plain, Declared::Action),
        (Role::Decision, Declared::Decision),
        (Role::Fork, Declared::Fork),
        (Role::Join, Declared::Join),
    ] {
        for &node in order.iter().filter(|&&node| node != start && graph.flow[node].role == role) {
            let label = &graph.flow[node].label;
            let name = graph.names.name(label, what.keyword(), graph.is_exported);
            *draft.declare(name.clone(), what.clone()) = attributes(label, &name);
            names[node.index()] = name;
        }
    }
    names
}

/// Adds the edges out of one node, in the order in which the file has them.
fn add_exits(graph: &Graph, from: NodeIndex, names: &[Name], draft: &mut Draft) {
    let mut outcomes = Names::default();
    for exit in Vec::from_iter(graph.flow.edges(from)).into_iter().rev() {
        let mut label = exit.weight().label.clone();
        let to = &names[exit.target().index()];
        let edge = draft.edge(names[from.index()].clone(), Name::at(&to.text, label.span));
        if graph.flow[from].role == Role::Decision {
            if label.is_empty() {
                label.words = format!("to_{to}");
            }
            let outcome = outcomes.name(&label, "outcome", graph.is_exported);
            if label.doc.as_ref().is_some_and(|doc| doc.eq_ignore_ascii_case(&outcome.text)) {
                label.doc = None;
            }
            edge.label(outcome);
        }
        edge.attributes.doc = label.doc;
    }
}

/// A step with no way out is a last step.
fn end_loose_nodes(graph: &mut Graph) {
    for node in graph.flow.node_indices() {
        if matches!(graph.flow[node].role, Role::Plain | Role::Join) && !graph.has_exit(node) {
            let label = Label::none(graph.flow[node].label.span);
            let end = graph.node("", label.clone(), Role::End);
            graph.flow.add_edge(node, end, label.into());
        }
    }
}

/// Several arrows out of a step are a choice.
fn add_decisions(graph: &mut Graph) {
    let mut sources = Vec::from_iter(graph.flow.node_indices());
    let mut unlabelled = Vec::new();
    for node in graph.flow.node_indices() {
        let exits = graph.flow.edges(node).count();
        let label = graph.flow[node].label.clone();
        match graph.flow[node].role {
            Role::Junction if exits != 1 => graph.flow[node].role = Role::Decision,
            Role::Plain | Role::Join if exits > 1 => {
                let name = shorten(&label.words);
                if graph.flow.edges(node).all(|edge| edge.weight().label.is_empty()) {
                    unlabelled.push(format!("`{name}`"));
                }
                let label = Label::made_up(format!("after_{name}"), label.span);
                sources[node.index()] = graph.node("", label, Role::Decision);
            }
            _ => {}
        }
    }
    rewire(graph, |from, to, edge| Some((sources[from.index()], to, edge)));
    for (node, source) in graph.flow.node_indices().zip(sources).filter(|(node, source)| node != source) {
        graph.flow.add_edge(node, source, Label::none(graph.flow[node].label.span).into());
    }
    if !unlabelled.is_empty() {
        let names = some_of(unlabelled, 5);
        graph.remark(format!(
            "Several unlabelled arrows out of one step are read as a choice, not as a fork: {names}."
        ));
    }
}

/// Where an edge into a node ends once the junctions are gone, and the first wording on the way there.
#[derive(Clone)]
struct Bypass {
    target: NodeIndex,
    doc: Option<String>,
}

/// Leads each edge into a junction on to where the junction leads, with the wording that it meets on the way.
fn bypass_junctions(graph: &mut Graph) {
    let flow = &mut graph.flow;
    let junctions = subgraph(flow, |role| role == Role::Junction);
    let mut bypasses = Vec::from_iter(flow.node_indices().map(|target| Bypass { target, doc: None }));
    // Each part comes after those that it leads to.
    for part in kosaraju_scc(&junctions) {
        let node = part[0];
        if junctions.neighbors(node).any(|next| part.contains(&next)) {
            for node in part {
                flow[node].role = Role::Decision;
            }
        } else if flow[node].role == Role::Junction
            && let Some(exit) = flow.edges(node).next()
        {
            let Bypass { target, doc } = bypasses[exit.target().index()].clone();
            bypasses[node.index()] = Bypass { target, doc: exit.weight().label.doc.clone().or(doc) };
        }
    }
    rewire(graph, |from, to, mut edge| {
        let is_bypassed = bypasses[from.index()].target != from;
        if is_bypassed {
            return None;
        }
        let Bypass { target, doc } = bypasses[to.index()].clone();
        edge.label.doc = edge.label.doc.or(doc);
        Some((from, target, edge))
    });
}

/// A diagram may go round a loop without a step, as it skips an item or waits. A model needs one there.
fn fill_idle_loops(graph: &mut Graph, start: NodeIndex) {
    let mut parts = vec![0; graph.flow.node_count()];
    let decisions = subgraph(&graph.flow, |role| role == Role::Decision);
    for (index, part) in kosaraju_scc(&decisions).iter().enumerate() {
        for node in part {
            parts[node.index()] = index;
        }
    }
    let mut finished = vec![0; graph.flow.node_count()];
    for (time, node) in DfsPostOrder::new(&graph.flow, start).iter(&graph.flow).enumerate() {
        finished[node.index()] = time + 1;
    }
    let mut steps = BTreeMap::new();
    let mut added = IndexSet::new();
    for index in graph.flow.edge_indices() {
        let raw = &graph.flow.raw_edges()[index.index()];
        let from = raw.source();
        let to = raw.target();
        let goes_back = (1..=finished[to.index()]).contains(&finished[from.index()]);
        if goes_back && parts[from.index()] == parts[to.index()] && graph.flow[from].role == Role::Decision {
            let head = graph.flow[to].label.clone();
            steps.entry((from, to)).or_insert_with(|| {
                let doc = format!("Goes round again, back to: {}", head.words);
                added.insert(format!("`{}`", shorten(&head.words)));
                let label = Label::made_up(format!("back_to_{}", shorten(&head.words)), head.span);
                graph.node("", label.explained(doc), Role::Plain)
            });
        }
    }
    rewire(graph, |from, to, edge| Some((from, steps.get(&(from, to)).copied().unwrap_or(to), edge)));
    for ((_, to), step) in steps {
        graph.flow.add_edge(step, to, Label::none(graph.flow[to].label.span).into());
    }
    if !added.is_empty() {
        let names = some_of(added, 5);
        graph.remark(format!(
            "A loop that can go round without a step has an added action, `back_to_..`: {names}."
        ));
    }
}

/// All nodes, and the edges between those whose role is wanted.
fn subgraph(flow: &DiGraph<Node, Edge>, is_wanted: fn(Role) -> bool) -> DiGraph<(), ()> {
    let keep_edge = |edge, _: &Edge| {
        let (from, to) = flow.edge_endpoints(edge)?;
        if is_wanted(flow[from].role) && is_wanted(flow[to].role) { Some(()) } else { None }
    };
    flow.filter_map(|_, _| Some(()), keep_edge)
}

/// Replaces each edge, and keeps their order.
fn rewire(
    graph: &mut Graph,
    change: impl Fn(NodeIndex, NodeIndex, Edge) -> Option<(NodeIndex, NodeIndex, Edge)>,
) {
    let edges = graph.flow.edge_references();
    let edges =
        Vec::from_iter(edges.filter_map(|edge| change(edge.source(), edge.target(), edge.weight().clone())));
    graph.flow.clear_edges();
    for (from, to, edge) in edges {
        graph.flow.add_edge(from, to, edge);
    }
}
