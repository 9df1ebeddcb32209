//! The graph that both kinds of model lower to, and that every later stage works on.

mod paths;

pub(crate) use paths::{Direction, Paths, Search};

use std::hash::Hash;
use std::ops::Range;

use petgraph::graph::DiGraph;

use crate::model::{RiskId, TransitionId};
use crate::{Cost, Limits, Set};

ritedap_machine::ids! {
    /// A position in a table of goals. Edges are marked with these.
    pub(crate) GoalId;
}

/// The node before every scenario. Its edges choose the inputs and carry the cost of setting up.
pub(crate) const ROOT: usize = 0;

/// A scenario is a path from [`ROOT`] to a node where it may stop.
///
/// Nodes are numbered as they are found, and each one's edges lie side by side.
#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    goals: Vec<GoalId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// The node of the explored graph that this is a copy of.
    pub state: u32,
    pub can_stop: bool,
    first_edge: u32,
    end_edge: u32,
}

/// One transition of the model, taken from one state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    /// The edge of the explored graph that this is a copy of.
    pub origin: u32,
    /// `None` out of the root.
    pub transition: Option<TransitionId>,
    /// `None` if no action runs.
    pub risk_id: Option<RiskId>,
    pub cost: Cost,
    first_goal: u32,
    end_goal: u32,
}

/// A path, as edges of the explored graph unless its holder says otherwise.
pub(crate) type Path = Vec<u32>;

/// A product grew past the limits.
pub(crate) struct TooLarge;

impl Edge {
    pub fn new(
        to: usize,
        origin: usize,
        transition: Option<TransitionId>,
        risk_id: Option<RiskId>,
        cost: Cost,
    ) -> Self {
        Self {
            from: 0,
            to: to as u32,
            origin: origin as u32,
            transition,
            risk_id,
            cost,
            first_goal: 0,
            end_goal: 0,
        }
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Adds the next node. The edges that follow leave it.
    pub fn add_node(&mut self, state: u32, can_stop: bool) {
        let edges = self.edges.len() as u32;
        self.nodes.push(Node { state, can_stop, first_edge: edges, end_edge: edges });
    }

    /// Adds an edge out of the latest node.
    pub fn add_edge(&mut self, edge: Edge, goals: &[GoalId]) {
        let from = self.nodes.len() - 1;
        self.nodes[from].end_edge += 1;
        self.edges.push(Edge { from: from as u32, ..edge });
        self.mark(self.edges.len() - 1, goals);
    }

    /// Sets the goals that taking an edge meets.
    pub fn mark(&mut self, edge: usize, goals: &[GoalId]) {
        let edge = &mut self.edges[edge];
        edge.first_goal = self.goals.len() as u32;
        self.goals.extend_from_slice(goals);
        edge.end_goal = self.goals.len() as u32;
    }

    #[inline(always)]
    pub fn exits(&self, node: usize) -> Range<usize> {
        let node = &self.nodes[node];
        node.first_edge as usize..node.end_edge as usize
    }

    #[inline(always)]
    pub fn goals(&self, edge: &Edge) -> &[GoalId] {
        &self.goals[edge.first_goal as usize..edge.end_goal as usize]
    }

    /// Every goal on every edge, repeats and all.
    pub fn marks(&self) -> &[GoalId] {
        &self.goals
    }

    pub fn is_past(&self, limits: &Limits) -> bool {
        self.edges.len() > limits.edges() || self.goals.len() > 8 * limits.edges()
    }

    pub fn cost(&self, path: &[u32]) -> Cost {
        path.iter().map(|&edge| self.edges[edge as usize].cost).sum()
    }

    /// The risk of each step of a path.
    pub fn risk_ids(&self, path: &[u32]) -> impl Iterator<Item = RiskId> {
        path.iter().filter_map(|&edge| self.edges[edge as usize].risk_id)
    }

    /// A path of this graph as a path of the explored one.
    pub fn origins(&self, path: &[u32]) -> Path {
        path.iter().map(|&edge| self.edges[edge as usize].origin).collect()
    }

    /// This graph in step with an automaton. `step` refuses an edge, or gives the automaton's next state and
    /// may add goals; `can_stop` says where a scenario may stop.
    pub fn product<K: Copy + Eq + Hash>(
        &self,
        limits: &Limits,
        first: K,
        mut step: impl FnMut(K, &Edge, &mut Vec<GoalId>) -> Option<K>,
        can_stop: impl Fn(K, &Node) -> bool,
    ) -> Result<Self, TooLarge> {
        let mut found = Set::from_iter([(ROOT as u32, first)]);
        let (mut product, mut goals) = (Self::default(), Vec::new());
        while let Some(&(node, key)) = found.get_index(product.len()) {
            let original = &self.nodes[node as usize];
            product.add_node(original.state, can_stop(key, original));
            for edge in &self.edges[self.exits(node as usize)] {
                goals.clear();
                goals.extend_from_slice(self.goals(edge));
                if let Some(key) = step(key, edge, &mut goals) {
                    product
                        .add_edge(Edge { to: found.insert_full((edge.to, key)).0 as u32, ..*edge }, &goals);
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
        let kept = Vec::from_iter((0..self.len()).filter(|&node| node == ROOT || alive[node]));
        let mut numbers = vec![0; self.len()];
        for (number, &node) in kept.iter().enumerate() {
            numbers[node] = number as u32;
        }
        let mut trimmed = Self::default();
        for node in kept {
            trimmed.add_node(self.nodes[node].state, self.nodes[node].can_stop);
            for edge in self.edges[self.exits(node)].iter().filter(|edge| alive[edge.to as usize]) {
                trimmed.add_edge(Edge { to: numbers[edge.to as usize], ..*edge }, self.goals(edge));
            }
        }
        trimmed
    }

    /// For each node, whether it has a path to a target.
    pub fn reaching(&self, is_target: impl Fn(usize) -> bool) -> Vec<bool> {
        let entries = self.entries();
        let mut reaches = Vec::from_iter((0..self.len()).map(is_target));
        let mut open = Vec::from_iter((0..self.len()).filter(|&node| reaches[node]));
        while let Some(node) = open.pop() {
            for &edge in entries.of(node) {
                let from = self.edges[edge as usize].from as usize;
                if !std::mem::replace(&mut reaches[from], true) {
                    open.push(from);
                }
            }
        }
        reaches
    }

    /// Its shape, for petgraph's algorithms.
    pub fn digraph(&self) -> DiGraph<(), ()> {
        digraph(self.len(), self.edges.iter().map(|edge| (edge.from as usize, edge.to as usize)))
    }

    /// The edges into each node.
    pub fn entries(&self) -> Groups {
        Groups::new(self.len(), &Vec::from_iter(self.edges.iter().map(|edge| edge.to)))
    }
}

/// The positions of a list, grouped by the number at each.
pub(crate) struct Groups {
    starts: Vec<u32>,
    positions: Vec<u32>,
}

impl Groups {
    pub fn new(groups: usize, list: &[u32]) -> Self {
        let mut starts = vec![0; groups + 2];
        for &group in list {
            starts[group as usize + 2] += 1;
        }
        for group in 2..starts.len() {
            starts[group] += starts[group - 1];
        }
        let mut positions = vec![0; list.len()];
        for (position, &group) in list.iter().enumerate() {
            let next = &mut starts[group as usize + 1];
            positions[*next as usize] = position as u32;
            *next += 1;
        }
        Self { starts, positions }
    }

    #[inline(always)]
    pub fn of(&self, group: usize) -> &[u32] {
        &self.positions[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

/// A petgraph graph, for its algorithms.
pub(crate) fn digraph(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> DiGraph<(), ()> {
    let mut graph = DiGraph::with_capacity(nodes, nodes);
    for _ in 0..nodes {
        graph.add_node(());
    }
    graph.extend_with_edges(edges.into_iter().map(|(from, to)| (from as u32, to as u32)));
    graph
}

/// The strongly connected components that have an edge, each sorted.
pub(crate) fn cycles(graph: &DiGraph<(), ()>) -> Vec<Vec<usize>> {
    let parts = petgraph::algo::kosaraju_scc(graph).into_iter();
    let looping = parts.filter(|part| part.len() > 1 || graph.contains_edge(part[0], part[0]));
    let mut cycles = Vec::from_iter(looping.map(|part| Vec::from_iter(part.iter().map(|node| node.index()))));
    cycles.iter_mut().for_each(|cycle| cycle.sort_unstable());
    cycles.sort();
    cycles
}
