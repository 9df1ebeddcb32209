//! The arcs on which tours form circuits: a graph's edges, and a restart from each node back to the root.

use crate::graph::{EdgeId, Graph, ROOT, VertexId};

ritedap_machine::ids! {
    /// The edges come first, and then one restart for each node.
    pub(super) ArcId;
}

impl ArcId {
    #[inline(always)]
    pub fn of_edge(edge: EdgeId) -> Self {
        Self::new(edge.index())
    }

    /// `None` for a restart.
    #[inline(always)]
    pub fn edge(self, graph: &Graph) -> Option<EdgeId> {
        if self.index() < graph.edges.len() { Some(EdgeId::new(self.index())) } else { None }
    }

    #[inline(always)]
    pub fn source(self, graph: &Graph) -> VertexId {
        match self.edge(graph) {
            Some(edge) => graph.edges[edge].from,
            None => VertexId::new(self.index() - graph.edges.len()),
        }
    }

    #[inline(always)]
    pub fn target(self, graph: &Graph) -> VertexId {
        match self.edge(graph) {
            Some(edge) => graph.edges[edge].to,
            None => ROOT,
        }
    }
}

/// The restart from a node, if a tour may stop there.
#[inline(always)]
pub(super) fn restart_from(graph: &Graph, node: VertexId) -> Option<ArcId> {
    if graph.nodes[node].can_stop { Some(ArcId::new(graph.edges.len() + node.index())) } else { None }
}

/// The arcs out of a node.
pub(super) fn arcs_from(graph: &Graph, node: VertexId) -> impl Iterator<Item = ArcId> + use<> {
    graph.exits(node).map(ArcId::of_edge).chain(restart_from(graph, node))
}
