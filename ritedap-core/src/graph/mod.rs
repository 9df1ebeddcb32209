//! The graph that both kinds of model lower to, and that every later stage works on.

mod paths;

pub(crate) use paths::{Direction, Paths, Search, Weight};

use std::hash::Hash;
use std::ops::Range;

use petgraph::graph::{DiGraph, NodeIndex};

use crate::model::{RiskId, TransitionId};
use crate::{Cost, Limits, Set};

ritedap_machine::ids! {
    /// A position in a table of goals. Edges are marked with these.
    pub(crate) GoalId;
    /// A node of a [`Graph`]. A `NodeId` is a node of the model.
    pub(crate) VertexId;
    /// An edge of a [`Graph`].
    pub(crate) EdgeId;
    /// One goal on one edge.
    MarkId;
}

/// The node before every scenario. Its edges choose the inputs and carry the cost of setting up.
pub(crate) const ROOT: VertexId = VertexId::new(0);

/// A scenario is a path from [`ROOT`] to a node where it may stop.
///
/// Nodes are numbered as they are found, and each one's edges lie side by side.
#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The goals of all edges, with each edge's side by side.
    marks: Vec<GoalId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// The node of the explored graph that this is a copy of.
    pub state: VertexId,
    pub can_stop: bool,
    first_edge: EdgeId,
    end_edge: EdgeId,
}

/// One transition of the model, taken from one state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: VertexId,
    pub to: VertexId,
    /// The edge of the explored graph that this is a copy of.
    pub origin: EdgeId,
    /// `None` out of the root.
    pub transition: Option<TransitionId>,
    /// `None` if no action runs.
    pub risk_id: Option<RiskId>,
    pub cost: Cost,
    first_mark: MarkId,
    end_mark: MarkId,
}

/// A path, as edges of the explored graph unless its holder says otherwise.
pub(crate) type Path = Vec<EdgeId>;

/// A product grew past the limits.
pub(crate) struct TooLarge;

impl Edge {
    pub fn new(
        to: VertexId,
        origin: EdgeId,
        transition: Option<TransitionId>,
        risk_id: Option<RiskId>,
        cost: Cost,
    ) -> Self {
        let no_marks = MarkId::new(0);
        Self { from: ROOT, to, origin, transition, risk_id, cost, first_mark: no_marks, end_mark: no_marks }
    }
}

/// Consecutive edges, such as those out of one node.
#[derive(Clone)]
pub(crate) struct EdgeRange {
    start: usize,
    end: usize,
}

impl EdgeRange {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    /// For slicing a table that has an entry for each edge.
    pub fn indices(&self) -> Range<usize> {
        self.start..self.end
    }
}

impl Iterator for EdgeRange {
    type Item = EdgeId;

    #[inline(always)]
    fn next(&mut self) -> Option<EdgeId> {
        if self.is_empty() {
            return None;
        }
        self.start += 1;
        Some(EdgeId::new(self.start - 1))
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn node_ids(&self) -> impl DoubleEndedIterator<Item = VertexId> + use<> {
        VertexId::all(self.len())
    }

    pub fn edge_ids(&self) -> EdgeRange {
        EdgeRange { start: 0, end: self.edges.len() }
    }

    /// Adds the next node. The edges that follow leave it.
    pub fn add_node(&mut self, state: VertexId, can_stop: bool) {
        let next_edge = EdgeId::new(self.edges.len());
        self.nodes.push(Node { state, can_stop, first_edge: next_edge, end_edge: next_edge });
    }

    /// Adds an edge out of the latest node.
    pub fn add_edge(&mut self, edge: Edge, goals: &[GoalId]) {
        let from = VertexId::new(self.nodes.len() - 1);
        let id = EdgeId::new(self.edges.len());
        self.edges.push(Edge { from, ..edge });
        self.nodes[from].end_edge = EdgeId::new(id.index() + 1);
        self.mark(id, goals);
    }

    /// Sets the goals that taking an edge meets.
    pub fn mark(&mut self, edge: EdgeId, goals: &[GoalId]) {
        let edge = &mut self.edges[edge];
        edge.first_mark = MarkId::new(self.marks.len());
        self.marks.extend_from_slice(goals);
        edge.end_mark = MarkId::new(self.marks.len());
    }

    /// The ids of the edges out of a node.
    #[inline(always)]
    pub fn exits(&self, node: VertexId) -> EdgeRange {
        let node = &self.nodes[node];
        EdgeRange { start: node.first_edge.index(), end: node.end_edge.index() }
    }

    #[inline(always)]
    pub fn first_exit(&self, node: VertexId) -> EdgeId {
        self.nodes[node].first_edge
    }

    /// The edges out of a node.
    #[inline(always)]
    pub fn edges_from(&self, node: VertexId) -> &[Edge] {
        let node = &self.nodes[node];
        &self.edges[node.first_edge.index()..node.end_edge.index()]
    }

    #[inline(always)]
    pub fn goals(&self, edge: &Edge) -> &[GoalId] {
        &self.marks[edge.first_mark.index()..edge.end_mark.index()]
    }

    /// The same graph with other goals: `change` gets each edge and its goals.
    pub fn with_marks(&self, mut change: impl FnMut(&Edge, &mut Vec<GoalId>)) -> Self {
        let mut graph = Self { nodes: self.nodes.clone(), edges: self.edges.clone(), marks: Vec::new() };
        let mut goals = Vec::new();
        for id in self.edge_ids() {
            goals.clear();
            goals.extend_from_slice(self.goals(&self.edges[id]));
            change(&self.edges[id], &mut goals);
            graph.mark(id, &goals);
        }
        graph
    }

    /// Every goal on every edge, repeats and all.
    pub fn marks(&self) -> &[GoalId] {
        &self.marks
    }

    pub fn is_past(&self, limits: &Limits) -> bool {
        self.edges.len() > limits.edges() || self.marks.len() > 8 * limits.edges()
    }

    pub fn cost(&self, path: &[EdgeId]) -> Cost {
        path.iter().map(|&edge| self.edges[edge].cost).sum()
    }

    /// The risk of each step of a path.
    pub fn risk_ids(&self, path: &[EdgeId]) -> impl Iterator<Item = RiskId> {
        path.iter().filter_map(|&edge| self.edges[edge].risk_id)
    }

    /// A path of this graph as a path of the explored one.
    pub fn origins(&self, path: &[EdgeId]) -> Path {
        path.iter().map(|&edge| self.edges[edge].origin).collect()
    }

    /// The product of this graph and an automaton. `step` refuses an edge, or gives the automaton's next state and
    /// may add goals; `can_stop` says where a scenario may stop.
    pub fn product<K: Copy + Eq + Hash>(
        &self,
        limits: &Limits,
        first: K,
        mut step: impl FnMut(K, &Edge, &mut Vec<GoalId>) -> Option<K>,
        can_stop: impl Fn(K, &Node) -> bool,
    ) -> Result<Self, TooLarge> {
        let mut found = Set::from_iter([(ROOT, first)]);
        let mut product = Self::default();
        let mut goals = Vec::new();
        while let Some(&(node, key)) = found.get_index(product.len()) {
            let original = &self.nodes[node];
            product.add_node(original.state, can_stop(key, original));
            for edge in self.edges_from(node) {
                goals.clear();
                goals.extend_from_slice(self.goals(edge));
                if let Some(key) = step(key, edge, &mut goals) {
                    let (index, _) = found.insert_full((edge.to, key));
                    product.add_edge(Edge { to: VertexId::new(index), ..*edge }, &goals);
                }
            }
            if found.len() > limits.states + 1 || product.is_past(limits) {
                return Err(TooLarge);
            }
        }
        Ok(product)
    }

    /// Without the nodes from which no scenario can stop.
    pub fn trimmed(self) -> Self {
        let alive = self.reaching(|node| self.nodes[node].can_stop);
        if !alive.contains(&false) {
            return self;
        }
        let kept = Vec::from_iter(self.node_ids().filter(|&node| node == ROOT || alive[node]));
        let mut new_ids = vec![ROOT; self.len()];
        for (index, &node) in kept.iter().enumerate() {
            new_ids[node] = VertexId::new(index);
        }
        let mut trimmed = Self::default();
        for node in kept {
            trimmed.add_node(self.nodes[node].state, self.nodes[node].can_stop);
            for edge in self.edges_from(node) {
                if alive[edge.to] {
                    trimmed.add_edge(Edge { to: new_ids[edge.to], ..*edge }, self.goals(edge));
                }
            }
        }
        trimmed
    }

    /// For each node, whether it has a path to a target.
    pub fn reaching(&self, is_target: impl Fn(VertexId) -> bool) -> Vec<bool> {
        let entries = self.entries();
        let mut reaches = Vec::from_iter(self.node_ids().map(is_target));
        let mut open = Vec::from_iter(self.node_ids().filter(|&node| reaches[node]));
        while let Some(node) = open.pop() {
            for &edge in entries.of(node.index()) {
                let from = self.edges[edge].from;
                if !reaches[from] {
                    reaches[from] = true;
                    open.push(from);
                }
            }
        }
        reaches
    }

    /// Its shape, for petgraph's algorithms.
    pub fn digraph(&self) -> DiGraph<(), ()> {
        digraph(self.len(), self.edges.iter().map(|edge| (edge.from.index(), edge.to.index())))
    }

    /// The edges into each node.
    pub fn entries(&self) -> Groups<EdgeId> {
        let edges = self.edge_ids().map(|id| (self.edges[id].to.index(), id));
        Groups::new(self.len(), &Vec::from_iter(edges))
    }
}

/// Items in numbered groups, all in one allocation.
#[derive(Debug)]
pub(crate) struct Groups<T> {
    /// Where each group starts in `items`, and then where the last one ends.
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy> Groups<T> {
    /// Groups items by the number beside each, with a counting sort. Items of one group keep their order.
    pub fn new(groups: usize, list: &[(usize, T)]) -> Self {
        let mut starts = vec![0; groups + 1];
        for &(group, _) in list {
            starts[group + 1] += 1;
        }
        for group in 0..groups {
            starts[group + 1] += starts[group];
        }
        let mut next_free = starts.clone();
        let mut items = Vec::from_iter(list.iter().map(|&(_, item)| item));
        for &(group, item) in list {
            items[next_free[group]] = item;
            next_free[group] += 1;
        }
        Self { starts, items }
    }

    #[inline(always)]
    pub fn of(&self, group: usize) -> &[T] {
        &self.items[self.starts[group]..self.starts[group + 1]]
    }
}

/// A petgraph graph, for its algorithms.
pub(crate) fn digraph(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> DiGraph<(), ()> {
    let mut graph = DiGraph::with_capacity(nodes, nodes);
    for _ in 0..nodes {
        graph.add_node(());
    }
    for (from, to) in edges {
        graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
    }
    graph
}

/// The strongly connected components that have an edge, each sorted.
pub(crate) fn cycles(graph: &DiGraph<(), ()>) -> Vec<Vec<usize>> {
    let mut cycles = Vec::new();
    for component in petgraph::algo::kosaraju_scc(graph) {
        if component.len() > 1 || graph.contains_edge(component[0], component[0]) {
            let mut cycle = Vec::from_iter(component.iter().map(|node| node.index()));
            cycle.sort_unstable();
            cycles.push(cycle);
        }
    }
    cycles.sort();
    cycles
}
