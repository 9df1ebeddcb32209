//! Leaves out the elements that are marked as blocked, as GraphWalker's command line does.

use std::collections::HashSet;

use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Walker};
use ritedap_core::text::some_of;

use super::ranges::Rule;
use crate::Failure;
use crate::import::graph::Graph;

/// The blocked vertices, and the edges that are blocked or touch one.
#[derive(Default)]
pub(super) struct Blocked {
    pub nodes: HashSet<NodeIndex>,
    pub edges: HashSet<EdgeIndex>,
    /// Those that the file marks, as it calls them.
    pub names: Vec<String>,
}

impl Blocked {
    /// Removes them, and all that only they lead to. `rules` has one for each edge. Returns where `start` is then.
    pub fn remove(
        &self,
        graph: &mut Graph,
        rules: &mut Vec<Rule>,
        start: NodeIndex,
    ) -> Result<NodeIndex, Failure> {
        let flow = &graph.flow;
        if self.nodes.contains(&start) {
            return Err(Failure::model(
                flow[start].label.span,
                "the start is blocked",
                "choose another with `--start`",
            ));
        }
        let open = EdgeFiltered::from_fn(flow, |edge| !self.edges.contains(&edge.id()));
        let still_reached = HashSet::<_>::from_iter(Dfs::new(&open, start).iter(&open));
        let reached = HashSet::<_>::from_iter(Dfs::new(flow, start).iter(flow));
        let is_gone =
            |node| !still_reached.contains(&node) && (reached.contains(&node) || self.nodes.contains(&node));
        let behind = flow.node_indices().filter(|&node| is_gone(node) && !self.nodes.contains(&node));
        let behind = some_of(behind.map(|node| format!("`{}`", flow[node].label.words)), 10);

        let is_kept = Vec::from_iter(
            flow.edge_references().map(|edge| !self.edges.contains(&edge.id()) && !is_gone(edge.source())),
        );
        *rules =
            rules.drain(..).zip(&is_kept).filter(|(_, is_kept)| **is_kept).map(|(rule, _)| rule).collect();
        let start =
            NodeIndex::new(flow.node_indices().take(start.index()).filter(|&node| !is_gone(node)).count());
        graph.flow = flow.filter_map(
            |index, node| (!is_gone(index)).then(|| node.clone()),
            |index, edge| is_kept[index.index()].then(|| edge.clone()),
        );

        let names = some_of(self.names.iter().map(|name| format!("`{name}`")), 10);
        graph.remark(format!("Blocked in GraphWalker, and left out: {names}."));
        if !behind.is_empty() {
            graph.remark(format!("Only blocked elements lead to these, which are left out too: {behind}."));
        }
        Ok(start)
    }
}
