//! A model as lists that are easy to edit, and its text.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, PartialEq)]
pub struct Sketch {
    pub kind: Kind,
    pub has_outputs: bool,
    pub actions: Vec<Action>,
    /// States, decisions, forks and joins.
    pub nodes: Vec<Node>,
    pub ranges: Vec<Range>,
    /// The declarations of variables.
    pub variables: Vec<String>,
    pub edges: Vec<Edge>,
    /// The waypoints of each pin.
    pub pins: Vec<Vec<String>>,
    names: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Activity,
    Lts,
}

#[derive(Clone, PartialEq)]
pub struct Action {
    pub name: String,
    pub arguments: String,
    pub risk: u32,
    pub seconds: u32,
}

#[derive(Clone, PartialEq)]
pub struct Node {
    pub keyword: &'static str,
    pub name: String,
}

/// A constant that is the top of a counter, an input or an argument.
#[derive(Clone, PartialEq)]
pub struct Range {
    pub name: String,
    pub top: u32,
}

#[derive(Clone, Default, PartialEq)]
pub struct Edge {
    pub from: String,
    /// The outcome or the action, if it has one.
    pub label: String,
    /// The guard and the effects.
    pub rule: String,
    pub to: String,
    pub output: Option<u8>,
    /// How many branches, loops and forks it lies in.
    pub depth: usize,
}

pub fn any_risk(rng: &mut Rng) -> u32 {
    [0, 1, 2, 5, 10, 30, 100, 500][rng.usize(..8)]
}

pub fn any_seconds(rng: &mut Rng) -> u32 {
    [1, 1, 1, 2, 3, 5, 10, 30][rng.usize(..8)]
}

impl Sketch {
    pub fn empty(kind: Kind) -> Self {
        Self {
            kind,
            has_outputs: false,
            actions: Vec::new(),
            nodes: Vec::new(),
            ranges: Vec::new(),
            variables: Vec::new(),
            edges: Vec::new(),
            pins: Vec::new(),
            names: 0,
        }
    }

    pub fn parts(&self) -> usize {
        self.actions.len() + self.nodes.len() + self.variables.len() + self.edges.len()
    }

    /// It starts with any letter, so that a new name may sort anywhere.
    pub fn new_name(&mut self, rng: &mut Rng) -> String {
        self.names += 1;
        format!("{}_{}", rng.lowercase(), self.names)
    }

    pub fn new_action(&mut self, rng: &mut Rng) -> String {
        let name = self.new_name(rng);
        let (risk, seconds) = (any_risk(rng), any_seconds(rng));
        self.actions.push(Action { name: name.clone(), arguments: String::new(), risk, seconds });
        name
    }

    pub fn new_node(&mut self, keyword: &'static str, rng: &mut Rng) -> String {
        let name = self.new_name(rng);
        self.nodes.push(Node { keyword, name: name.clone() });
        name
    }

    pub fn new_range(&mut self, top: u32) -> String {
        let name = format!("TOP_{}", self.ranges.len());
        self.ranges.push(Range { name: name.clone(), top });
        name
    }

    pub fn any_node(&self, keyword: &str, rng: &mut Rng) -> Option<String> {
        let nodes = Vec::from_iter(self.nodes.iter().filter(|node| node.keyword == keyword));
        Some(rng.choice(nodes)?.name.clone())
    }

    pub fn any_action(&self, rng: &mut Rng) -> String {
        self.actions[rng.usize(..self.actions.len())].name.clone()
    }

    /// The index of an edge for which this holds.
    pub fn any_edge(&self, rng: &mut Rng, holds: impl Fn(&Edge) -> bool) -> Option<usize> {
        rng.choice(Vec::from_iter((0..self.edges.len()).filter(|&index| holds(&self.edges[index]))))
    }
}

impl fmt::Display for Sketch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} edited {{", if self.kind == Kind::Lts { "lts" } else { "activity" })?;
        for Action { name, arguments, risk, seconds } in &self.actions {
            writeln!(f, "#[risk({risk})] #[cost({seconds}s)] action {name}{arguments};")?;
        }
        for Node { keyword, name } in &self.nodes {
            writeln!(f, "{keyword} {name};")?;
        }
        for Range { name, top } in &self.ranges {
            writeln!(f, "const {name} = {top};")?;
        }
        for variable in &self.variables {
            writeln!(f, "var {variable};")?;
        }
        for Edge { from, label, rule, to, output, .. } in &self.edges {
            if let Some(output) = output {
                write!(f, "#[output(\"o{output}\")] ")?;
            }
            if label.is_empty() {
                writeln!(f, "{from} -> {to};")?;
            } else {
                writeln!(f, "{from} -[{label} {rule}]-> {to};")?;
            }
        }
        for (index, waypoints) in self.pins.iter().enumerate() {
            writeln!(f, "scenario case_{index}: {};", waypoints.join(", "))?;
        }
        write!(f, "}}")
    }
}
