//! A flowchart: boxes are actions, diamonds are decisions, and subgraphs only matter at the end of an arrow.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use merman_model::families::flowchart::{
    FlowEdge, FlowEdgeMarker, FlowEdgeVisibility, FlowNode, FlowchartModel,
};
use petgraph::graph::NodeIndex;
use ritedap_core::draft::Kind;

use super::Spans;
use crate::Failure;
use crate::import::graph::{Graph, Role};
use crate::import::label::Label;
use crate::import::limits::limit_depth;
use crate::import::markup;

pub(super) fn graph(chart: &FlowchartModel, spans: &Spans, is_exported: bool) -> Result<Graph, Failure> {
    let mut graph = Graph::new(Kind::Activity);
    graph.is_exported = is_exported;
    let visible = chart.edges.iter().filter(|edge| edge.visibility == FlowEdgeVisibility::Visible);
    let (lines, arrows): (Vec<_>, Vec<_>) = visible.partition(|edge| directions(edge).next().is_none());
    let ends = || arrows.iter().flat_map(|edge| directions(edge));
    let linked = HashSet::<_>::from_iter(ends().flat_map(<[_; 2]>::from));
    let sources = HashSet::<_>::from_iter(ends().map(|(from, _)| from));
    let notes = notes(&lines, &linked, spans)?;
    let groups = IndexMap::<_, _>::from_iter(chart.subgraphs.iter().map(|group| (group.id.as_str(), group)));

    let mut nodes = HashMap::new();
    for node in chart.nodes.iter().filter(|node| !groups.contains_key(node.id.as_str())) {
        let text = chart.node_label_source(node).filter(|text| !text.trim().is_empty()).unwrap_or(&node.id);
        let label = Label::new(&shown(text, node.label_type.as_deref(), is_exported), spans.node(&node.id));
        let role = role(node, is_exported);
        if notes.contains(node.id.as_str()) || (role.is_none() && !linked.contains(node.id.as_str())) {
            graph.remark(format!("A note, which is no step: {}", label.words));
        } else {
            let index = graph.node(&node.id, label, role.unwrap_or(Role::Plain));
            nodes.insert(node.id.as_str(), (index, index));
        }
    }
    // An arrow to a subgraph ends at one junction, and an arrow from it leaves another.
    let groups_linked = Vec::from_iter(groups.values().filter(|group| linked.contains(group.id.as_str())));
    // An arrow from a subgraph also leaves those inside it, after their last nodes.
    let mut left = IndexSet::<_>::from_iter(groups.keys().copied().filter(|id| sources.contains(id)));
    let mut next = 0;
    while let Some(&id) = left.get_index(next) {
        left.extend(groups[id].nodes.iter().map(String::as_str).filter(|id| groups.contains_key(id)));
        next += 1;
    }
    for group in &groups_linked {
        let title = Label::new(&group.title, spans.node(&group.id));
        let exit = Label::made_up(format!("after {}", title.words), title.span);
        let role = if group.nodes.is_empty() { Role::Plain } else { Role::Junction };
        let entry = graph.node(&group.id, title, role);
        let has_exit = role == Role::Junction && left.contains(group.id.as_str());
        nodes.insert(&group.id, (entry, if has_exit { graph.node("", exit, role) } else { entry }));
    }
    for (index, edge) in
        chart.edges.iter().enumerate().filter(|(_, edge)| edge.visibility == FlowEdgeVisibility::Visible)
    {
        let text = shown(
            chart.edge_label_source(index, edge).unwrap_or_default(),
            edge.label_type.as_deref(),
            is_exported,
        );
        for (from, to) in directions(edge) {
            if let Some((&(_, from), &(to, _))) = nodes.get(from).zip(nodes.get(to)) {
                graph.edge(from, to, Label::new(&text, spans.edge(&edge.from, &edge.to)))?;
            }
        }
    }
    let mut wires = Vec::new();
    for group in groups_linked.into_iter().filter(|group| !group.nodes.is_empty()) {
        // A subgraph inside it counts as a node if it has arrows of its own, and as its members if not.
        let (mut members, mut level) = (IndexSet::new(), vec![*group]);
        for depth in 0.. {
            limit_depth(depth, spans.node(&group.id))?;
            let ids = Vec::from_iter(level.drain(..).flat_map(|group| &group.nodes).map(String::as_str));
            members.extend(ids.iter().filter_map(|id| nodes.get(id)));
            level.extend(ids.iter().filter(|id| !nodes.contains_key(*id)).filter_map(|id| groups.get(id)));
            if level.is_empty() {
                break;
            }
        }
        wires.extend(open(&mut graph, nodes[group.id.as_str()], &members)?);
    }
    for (from, to) in wires {
        graph.edge(from, to, Label::none(graph.flow[to].label.span))?;
    }
    for node in graph.flow.node_indices().filter(|_| !is_exported) {
        match (graph.flow[node].role, graph.flow.edges(node).count()) {
            // One bar is drawn for both.
            (Role::Fork, ..=1) => graph.flow[node].role = Role::Join,
            (Role::End, 1..) => graph.flow[node].role = Role::Plain,
            _ => {}
        }
    }
    graph.mark_terminals();
    Ok(graph)
}

/// The ways that an edge can be taken: none for a plain line, and two if it has a head at each end.
fn directions(edge: &FlowEdge) -> impl Iterator<Item = (&str, &str)> {
    let (from, to) = (edge.from.as_str(), edge.to.as_str());
    let ways = [(&edge.end_marker, (from, to)), (&edge.start_marker, (to, from))];
    ways.into_iter().filter(|(head, _)| **head != FlowEdgeMarker::None).map(|(_, ends)| ends)
}

/// The nodes that hang on a plain line, and have no arrow.
fn notes<'c>(
    lines: &[&'c FlowEdge],
    linked: &HashSet<&str>,
    spans: &Spans,
) -> Result<HashSet<&'c str>, Failure> {
    let notes =
        lines.iter().map(|line| match [&line.from, &line.to].map(|id| linked.contains(id.as_str())) {
            [true, false] => Ok(line.to.as_str()),
            [false, true] => Ok(line.from.as_str()),
            _ => Err(Failure::model(
                spans.edge(&line.from, &line.to),
                format!("the line between `{}` and `{}` has no direction", line.from, line.to),
                "make it an arrow, `-->`, or invisible, `~~~`",
            )),
        });
    notes.collect()
}

/// The role of a node's shape. A comment has none.
fn role(node: &FlowNode, is_exported: bool) -> Option<Role> {
    Some(match node.layout_shape.as_deref().or(node.shape.as_deref()).unwrap_or_default() {
        "diamond" | "diam" | "decision" | "question" => Role::Decision,
        "fork" | "join" => Role::Fork,
        "trapezoid" if is_exported => Role::Fork,
        "inv_trapezoid" if is_exported => Role::Join,
        "start" | "sm-circ" | "small-circle" | "junction" | "f-circ" | "filled-circle" => Role::Junction,
        "stop" | "fr-circ" | "framed-circle" => Role::End,
        "comment" | "brace" | "brace-l" | "brace-r" | "braces" | "text" => return None,
        _ => Role::Plain,
    })
}

/// What a text shows. The parser has made HTML of it.
fn shown(html: &str, label_type: Option<&str>, is_exported: bool) -> String {
    let text = markup::plain(html);
    match label_type {
        _ if is_exported => text,
        Some("markdown") => text.replace("**", ""),
        _ => text.replace("\\n", "\n"),
    }
}

/// The edges from a subgraph's entry to each member that no member leads to, and to its exit from each that leads
/// to no member. Each of the three is a pair of the nodes at which it is entered and left.
fn open(
    graph: &mut Graph,
    (entry, exit): (NodeIndex, NodeIndex),
    members: &IndexSet<(NodeIndex, NodeIndex)>,
) -> Result<Vec<(NodeIndex, NodeIndex)>, Failure> {
    let inside = HashSet::<_>::from_iter(members.iter().flat_map(|&(entry, exit)| [entry, exit]));
    let is_outer = |node, direction| {
        graph.flow.neighbors_directed(node, direction).all(|next| next == node || !inside.contains(&next))
    };
    let firsts = members.iter().filter(|(first, _)| is_outer(*first, petgraph::Incoming));
    let firsts = Vec::from_iter(firsts.map(|&(first, _)| (entry, first)));
    let lasts = members.iter().filter(|(_, last)| entry != exit && is_outer(*last, petgraph::Outgoing));
    let lasts = Vec::from_iter(lasts.map(|&(_, last)| (last, exit)));
    let (id, span) = (graph.flow[entry].id.clone(), graph.flow[entry].label.span);
    if firsts.is_empty() || (entry != exit && lasts.is_empty()) {
        let message = format!("subgraph `{id}` has an arrow of its own, but no first or no last node");
        return Err(Failure::model(span, message, "draw the arrow to or from a node inside it"));
    }
    graph.remark(
        "An arrow to a subgraph leads to any one of its first nodes, and an arrow from it leaves each of its last.",
    );
    Ok([firsts, lasts].concat())
}
