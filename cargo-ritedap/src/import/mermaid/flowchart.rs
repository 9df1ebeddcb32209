//! A flowchart: boxes are actions, diamonds are decisions, and subgraphs only matter at the end of an arrow.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use merman_model::families::flowchart::{
    FlowEdge, FlowEdgeMarker, FlowEdgeVisibility, FlowNode, FlowSubgraph, FlowchartModel,
};
use petgraph::graph::NodeIndex;
use ritedap_core::draft::Kind;

use super::Spans;
use crate::Failure;
use crate::import::graph::{Graph, Role};
use crate::import::label::Label;
use crate::import::limits::limit_depth;
use crate::import::markup;

/// Where arrows arrive at a node or a subgraph, and where they leave it. For a node, both are the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Ports {
    entry: NodeIndex,
    exit: NodeIndex,
}

struct Builder<'c> {
    chart: &'c FlowchartModel,
    spans: &'c Spans,
    subgraphs: IndexMap<&'c str, &'c FlowSubgraph>,
    /// The ids that an arrow leaves.
    sources: HashSet<&'c str>,
    /// The ids at either end of an arrow.
    linked: HashSet<&'c str>,
    /// What has been added to the graph, by id.
    ports: HashMap<&'c str, Ports>,
    graph: Graph,
}

pub(super) fn graph(chart: &FlowchartModel, spans: &Spans, is_exported: bool) -> Result<Graph, Failure> {
    let mut builder = Builder::new(chart, spans, is_exported);
    builder.add_nodes()?;
    builder.add_subgraphs();
    builder.add_arrows()?;
    builder.connect_subgraphs()?;
    let mut graph = builder.graph;
    if !is_exported {
        correct_roles(&mut graph);
    }
    graph.mark_terminals();
    Ok(graph)
}

impl<'c> Builder<'c> {
    fn new(chart: &'c FlowchartModel, spans: &'c Spans, is_exported: bool) -> Self {
        let mut graph = Graph::new(Kind::Activity);
        graph.is_exported = is_exported;
        let mut sources = HashSet::new();
        let mut linked = HashSet::new();
        for (from, to) in chart.edges.iter().filter(|edge| is_visible(edge)).flat_map(directions) {
            sources.insert(from);
            linked.extend([from, to]);
        }
        let subgraphs = chart.subgraphs.iter().map(|subgraph| (subgraph.id.as_str(), subgraph)).collect();
        Self { chart, spans, subgraphs, sources, linked, ports: HashMap::new(), graph }
    }

    fn add_nodes(&mut self) -> Result<(), Failure> {
        let notes = self.notes()?;
        let is_exported = self.graph.is_exported;
        for node in &self.chart.nodes {
            let id = node.id.as_str();
            if self.subgraphs.contains_key(id) {
                continue;
            }
            let text =
                self.chart.node_label_source(node).filter(|text| !text.trim().is_empty()).unwrap_or(id);
            let label =
                Label::new(&shown(text, node.label_type.as_deref(), is_exported), self.spans.node(id));
            let role = role(node, is_exported);
            if notes.contains(id) || (role.is_none() && !self.linked.contains(id)) {
                self.graph.remark(format!("A note, which is no step: {}", label.words));
            } else {
                let index = self.graph.node(id, label, role.unwrap_or(Role::Plain));
                self.ports.insert(id, Ports { entry: index, exit: index });
            }
        }
        Ok(())
    }

    /// The nodes that hang on a plain line, and have no arrow.
    fn notes(&self) -> Result<HashSet<&'c str>, Failure> {
        let mut notes = HashSet::new();
        for line in &self.chart.edges {
            if !is_visible(line) || directions(line).next().is_some() {
                continue;
            }
            let from = line.from.as_str();
            let to = line.to.as_str();
            if self.linked.contains(from) == self.linked.contains(to) {
                let message = format!("the line between `{from}` and `{to}` has no direction");
                let help = "make it an arrow, `-->`, or invisible, `~~~`";
                return Err(Failure::model(self.spans.edge(from, to), message, help));
            }
            notes.insert(if self.linked.contains(from) { to } else { from });
        }
        Ok(notes)
    }

    /// The subgraphs that have an arrow of their own.
    fn linked_subgraphs(&self) -> Vec<&'c FlowSubgraph> {
        self.subgraphs
            .values()
            .copied()
            .filter(|subgraph| self.linked.contains(subgraph.id.as_str()))
            .collect()
    }

    /// The subgraphs that an arrow leaves. One from a subgraph also leaves those inside it, after their last nodes.
    fn exited_subgraphs(&self) -> IndexSet<&'c str> {
        let mut exited: IndexSet<_> =
            self.subgraphs.keys().copied().filter(|id| self.sources.contains(id)).collect();
        let mut next = 0;
        while let Some(&id) = exited.get_index(next) {
            let members = self.subgraphs[id].nodes.iter().map(String::as_str);
            exited.extend(members.filter(|id| self.subgraphs.contains_key(id)));
            next += 1;
        }
        exited
    }

    /// An arrow to a subgraph ends at one junction, and an arrow from it leaves another.
    fn add_subgraphs(&mut self) {
        let exited = self.exited_subgraphs();
        for subgraph in self.linked_subgraphs() {
            let id = subgraph.id.as_str();
            let title = Label::new(&subgraph.title, self.spans.node(id));
            let exit_label = Label::made_up(format!("after {}", title.words), title.span);
            let role = if subgraph.nodes.is_empty() { Role::Plain } else { Role::Junction };
            let entry = self.graph.node(id, title, role);
            let has_exit = role == Role::Junction && exited.contains(id);
            let exit = if has_exit { self.graph.node("", exit_label, role) } else { entry };
            self.ports.insert(id, Ports { entry, exit });
        }
    }

    fn add_arrows(&mut self) -> Result<(), Failure> {
        for (index, edge) in self.chart.edges.iter().enumerate() {
            if !is_visible(edge) {
                continue;
            }
            let html = self.chart.edge_label_source(index, edge).unwrap_or_default();
            let text = shown(html, edge.label_type.as_deref(), self.graph.is_exported);
            for (from, to) in directions(edge) {
                if let Some(from) = self.ports.get(from)
                    && let Some(to) = self.ports.get(to)
                {
                    let label = Label::new(&text, self.spans.edge(&edge.from, &edge.to));
                    self.graph.edge(from.exit, to.entry, label)?;
                }
            }
        }
        Ok(())
    }

    /// Connects the junctions of each subgraph to its members.
    fn connect_subgraphs(&mut self) -> Result<(), Failure> {
        // No edge is added until all are known, because it would change which members are first and last.
        let mut edges = Vec::new();
        for subgraph in self.linked_subgraphs() {
            if !subgraph.nodes.is_empty() {
                let members = self.members(subgraph)?;
                edges.extend(inner_edges(&mut self.graph, self.ports[subgraph.id.as_str()], &members)?);
            }
        }
        for (from, to) in edges {
            self.graph.edge(from, to, Label::none(self.graph.flow[to].label.span))?;
        }
        Ok(())
    }

    /// A subgraph inside `subgraph` counts as one member if it has arrows of its own, and as its members if not.
    fn members(&self, subgraph: &'c FlowSubgraph) -> Result<IndexSet<Ports>, Failure> {
        let mut members = IndexSet::new();
        let mut level = vec![subgraph];
        let mut depth = 0;
        while !level.is_empty() {
            limit_depth(depth, self.spans.node(&subgraph.id))?;
            let mut next_level = Vec::new();
            for id in level.iter().flat_map(|subgraph| &subgraph.nodes) {
                if let Some(&ports) = self.ports.get(id.as_str()) {
                    members.insert(ports);
                } else if let Some(&inner) = self.subgraphs.get(id.as_str()) {
                    next_level.push(inner);
                }
            }
            level = next_level;
            depth += 1;
        }
        Ok(members)
    }
}

/// Corrects the roles that a shape alone does not settle.
fn correct_roles(graph: &mut Graph) {
    for node in graph.flow.node_indices() {
        let exits = graph.flow.edges(node).count();
        match graph.flow[node].role {
            // One bar is drawn for both.
            Role::Fork if exits <= 1 => graph.flow[node].role = Role::Join,
            Role::End if exits > 0 => graph.flow[node].role = Role::Plain,
            _ => {}
        }
    }
}

fn is_visible(edge: &FlowEdge) -> bool {
    edge.visibility == FlowEdgeVisibility::Visible
}

/// The ways that an edge can be taken: none for a plain line, and two if it has a head at each end.
fn directions(edge: &FlowEdge) -> impl Iterator<Item = (&str, &str)> {
    let from = edge.from.as_str();
    let to = edge.to.as_str();
    let ways = [(&edge.end_marker, (from, to)), (&edge.start_marker, (to, from))];
    ways.into_iter().filter(|(head, _)| **head != FlowEdgeMarker::None).map(|(_, ends)| ends)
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
/// to no member.
fn inner_edges(
    graph: &mut Graph,
    subgraph: Ports,
    members: &IndexSet<Ports>,
) -> Result<Vec<(NodeIndex, NodeIndex)>, Failure> {
    let Ports { entry, exit } = subgraph;
    let inside: HashSet<_> = members.iter().flat_map(|member| [member.entry, member.exit]).collect();
    let is_outer = |node, direction| {
        graph.flow.neighbors_directed(node, direction).all(|next| next == node || !inside.contains(&next))
    };
    let mut firsts = Vec::new();
    let mut lasts = Vec::new();
    for member in members {
        if is_outer(member.entry, petgraph::Incoming) {
            firsts.push((entry, member.entry));
        }
        if entry != exit && is_outer(member.exit, petgraph::Outgoing) {
            lasts.push((member.exit, exit));
        }
    }
    let id = graph.flow[entry].id.clone();
    let span = graph.flow[entry].label.span;
    if firsts.is_empty() || (entry != exit && lasts.is_empty()) {
        let message = format!("subgraph `{id}` has an arrow of its own, but no first or no last node");
        return Err(Failure::model(span, message, "draw the arrow to or from a node inside it"));
    }
    graph.remark(
        "An arrow to a subgraph leads to any one of its first nodes, and an arrow from it leaves each of its last.",
    );
    Ok([firsts, lasts].concat())
}
