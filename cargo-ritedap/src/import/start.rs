//! Where a diagram starts: as the user says, or the file, or else at the one node that nothing leads to.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use ritedap_core::draft::Kind;
use ritedap_core::text::{one_line, some_of, suggest};
use ritedap_core::{Diagnostic, Error, ErrorKind};

use super::graph::{Graph, Node, Role};
use super::names::shorten;
use crate::Failure;
use crate::files::Choice;

pub(super) fn find_start(graph: &Graph, choice: &Choice) -> Result<NodeIndex, Failure> {
    let (candidates, message) = match (&choice.start, graph.start) {
        (Some(wanted), _) => (named(graph, wanted)?, format!("several nodes go by `{wanted}`")),
        (None, Some(dot)) if has_rivals(graph, dot) => (
            BTreeSet::from_iter(graph.flow.neighbors(dot)).into_iter().collect(),
            "the diagram has several initial states".to_owned(),
        ),
        (None, Some(start)) => return Ok(start),
        (None, None) => (entries(graph), "the diagram does not say where it starts".to_owned()),
    };
    if let [start] = candidates[..] {
        return Ok(start);
    }
    if choice.start.is_none() {
        let is_called_start = |&node: &NodeIndex| graph.flow[node].label.words.eq_ignore_ascii_case("start");
        let called_start = Vec::from_iter(candidates.iter().copied().filter(is_called_start));
        if let [start] = called_start[..] {
            return Ok(start);
        }
    }
    let flags = candidates.iter().map(|&node| {
        let Node { id, label, .. } = &graph.flow[node];
        let text = label.doc.as_ref().filter(|text| *text != id).map(|text| format!(" ({text})"));
        let id = if id.contains(char::is_whitespace) { format!("{id:?}") } else { id.clone() };
        one_line(&format!("`--start {id}`{}", text.unwrap_or_default()))
    });
    let span = candidates.first().map(|&node| graph.flow[node].label.span).unwrap_or_default();
    let help = format!("choose one: {}", some_of(flags, 20));
    Err(Error::new(ErrorKind::Options, [Diagnostic::new(span, message, help)]).into())
}

/// Whether the dot at the start of an LTS points at several states, with no action to choose between them.
fn has_rivals(graph: &Graph, dot: NodeIndex) -> bool {
    let exits = || graph.flow.edges(dot);
    graph.kind == Kind::Lts
        && graph.flow[dot].role == Role::Junction
        && exits().count() > 1
        && exits().all(|edge| edge.weight().label.is_empty())
}

/// The nodes with this id, or else with this label, or else with this name.
fn named(graph: &Graph, wanted: &str) -> Result<Vec<NodeIndex>, Failure> {
    let tests: [fn(&Node, &str) -> bool; 3] = [
        |node, wanted| node.id == wanted,
        |node, wanted| node.label.doc.as_deref() == Some(wanted),
        |node, wanted| shorten(&node.label.words) == shorten(wanted),
    ];
    let nodes = || graph.flow.node_indices();
    let found =
        tests.iter().map(|test| Vec::from_iter(nodes().filter(|&node| test(&graph.flow[node], wanted))));
    found.into_iter().find(|nodes| !nodes.is_empty()).ok_or_else(|| {
        let ids = graph.flow.node_weights().map(|node| node.id.as_str()).filter(|id| !id.is_empty());
        Failure::call(format!("in `--start`: no node goes by `{wanted}`"), suggest(wanted, ids))
    })
}

/// The nodes of each part that no other part leads to. A node without edges is no candidate.
fn entries(graph: &Graph) -> Vec<NodeIndex> {
    let mut entries = Vec::new();
    for mut part in kosaraju_scc(&graph.flow) {
        part.sort();
        let mut before =
            part.iter().flat_map(|&node| graph.flow.neighbors_directed(node, petgraph::Incoming));
        if graph.has_exit(part[0]) && before.all(|node| part.binary_search(&node).is_ok()) {
            entries.extend(part);
        }
    }
    entries.sort();
    entries
}
