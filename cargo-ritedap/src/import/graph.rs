//! What every reader makes of its format: nodes and edges in the file's own words.

use indexmap::IndexSet;
use petgraph::graph::{DiGraph, NodeIndex};
use ritedap_core::Diagnostic;
use ritedap_core::draft::{Declaration, Effect, Guard, Kind, Name};

use super::label::Label;
use super::limits::limit_parts;
use super::names::Names;
use crate::Failure;

/// A diagram of any format.
pub(super) struct Graph {
    pub kind: Kind,
    pub flow: DiGraph<Node, Edge>,
    /// Where the file says that it starts.
    pub start: Option<NodeIndex>,
    /// Whether `export` wrote it, so that its labels start with names.
    pub is_exported: bool,
    /// Whether it says that it leaves out variables or properties of its model.
    pub hides_data: bool,
    /// Variables and constants, whose names are taken from `names`.
    pub variables: Vec<Declaration>,
    pub names: Names,
    pub remarks: IndexSet<String>,
    pub errors: Vec<Diagnostic>,
}

/// One of the diagrams in the files. Its errors matter only if it is the one that is meant.
pub(super) struct Diagram {
    pub title: Name,
    pub graph: Result<Graph, Failure>,
}

#[derive(Clone)]
pub(super) struct Node {
    /// What the file refers to it by.
    pub id: String,
    pub label: Label,
    pub role: Role,
    pub covers: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// An action of an activity, or a state.
    Plain,
    /// A final state.
    Final,
    Decision,
    Fork,
    Join,
    /// A point that edges only pass through, such as the dot at the start. With several ways out, it is a choice.
    Junction,
    End,
}

#[derive(Clone, Default)]
pub(super) struct Edge {
    pub label: Label,
    pub output: Option<String>,
    /// What the file says of this edge, apart from its label.
    pub description: Option<String>,
    pub covers: Vec<Name>,
    pub guard: Guard,
    pub effects: Vec<Effect>,
}

impl Graph {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            flow: DiGraph::new(),
            start: None,
            is_exported: false,
            hides_data: false,
            variables: Vec::new(),
            names: Names::default(),
            remarks: IndexSet::new(),
            errors: Vec::new(),
        }
    }

    pub fn node(&mut self, id: &str, label: Label, role: Role) -> NodeIndex {
        self.flow.add_node(Node { id: id.to_owned(), label, role, covers: Vec::new() })
    }

    pub fn edge(&mut self, from: NodeIndex, to: NodeIndex, edge: impl Into<Edge>) -> Result<(), Failure> {
        let edge = edge.into();
        limit_parts(self.flow.edge_count() + 1, edge.label.span)?;
        self.flow.add_edge(from, to, edge);
        Ok(())
    }

    /// States how the model differs from the original, or what was assumed about that.
    pub fn remark(&mut self, remark: impl AsRef<str>) {
        self.remarks.insert(ritedap_core::text::one_line(remark.as_ref()));
    }

    pub fn has_exit(&self, node: NodeIndex) -> bool {
        self.flow.neighbors(node).next().is_some()
    }

    pub fn has_entry(&self, node: NodeIndex) -> bool {
        self.flow.neighbors_directed(node, petgraph::Incoming).next().is_some()
    }

    /// A flowchart has no syntax for its start and its end, so they are the nodes that say so.
    pub fn mark_terminals(&mut self) {
        let mut starts = Vec::new();
        for node in self.flow.node_indices() {
            let Node { label, role, .. } = &self.flow[node];
            if *role != Role::Plain {
                continue;
            }
            // In an exported picture the labels are names, so only the exact ones count.
            let words = if self.is_exported { label.words.clone() } else { label.words.to_lowercase() };
            let says_start = words == "start" || (words == "begin" && !self.is_exported);
            let says_end = words == "end" || (words == "stop" && !self.is_exported);
            if says_start && self.has_exit(node) {
                starts.push(node);
            } else if says_end && !self.has_exit(node) {
                self.flow[node].role = Role::End;
            }
        }
        // Further down, "Start" is something to do.
        starts.retain(|&node| !self.has_entry(node));
        for &start in &starts {
            self.flow[start].role = Role::Junction;
        }
        if let [start] = starts[..] {
            self.start.get_or_insert(start);
        }
    }
}

impl From<Label> for Edge {
    fn from(label: Label) -> Self {
        Self { label, ..Self::default() }
    }
}
