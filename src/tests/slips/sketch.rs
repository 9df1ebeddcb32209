//! A small model as plain data, with its text and a naive interpreter. It shares nothing with the planner or the
//! machine.

use std::fmt;

/// A model of either kind. Nodes and edges are named by their positions.
#[derive(Clone)]
pub struct Sketch {
    pub is_lts: bool,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub first_node: usize,
    /// The greatest value of the counter, whose least is 0.
    pub top: i64,
    pub has_input: bool,
}

/// The greatest value of the input, whose least is 0.
pub const INPUT_TOP: i64 = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    State {
        is_final: bool,
    },
    Action,
    Decision,
    /// It has two branches. Each starts with an action, and holds no other fork.
    Fork,
    Join,
    End,
}

#[derive(Clone)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// The action in an LTS, and the outcome at a decision.
    pub label: Option<String>,
    pub guard: Guard,
    pub effects: Vec<Effect>,
    pub output: Option<&'static str>,
}

#[derive(Clone, PartialEq)]
pub enum Guard {
    Always,
    If(Condition),
    Else,
}

#[derive(Clone, PartialEq)]
pub enum Condition {
    Compare(Number, Relation, i64),
    FlagIs(bool),
    And(Box<Condition>, Box<Condition>),
    Or(Box<Condition>, Box<Condition>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Counter,
    Input,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Less,
    Equal,
    Greater,
}

#[derive(Clone, Copy)]
pub enum Effect {
    Increment,
    Decrement,
    IncrementUpTo(i64),
    DecrementDownToZero,
    Reset,
    SetFlag(bool),
    ToggleFlag,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Values {
    pub counter: i64,
    pub flag: bool,
    pub input: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct State {
    pub node: usize,
    /// Where the second branch of a fork stands.
    pub second_node: Option<usize>,
    pub values: Values,
}

impl Sketch {
    pub fn start(&self, input: i64) -> State {
        State { node: self.first_node, second_node: None, values: Values { counter: 0, flag: false, input } }
    }

    /// One for each value of the input.
    pub fn starts(&self) -> Vec<State> {
        let last = if self.has_input { INPUT_TOP } else { 0 };
        (0..=last).map(|input| self.start(input)).collect()
    }

    /// The edges that can be taken next. A decision goes before the other branch's action.
    pub fn enabled(&self, state: State) -> Vec<usize> {
        let mut nodes = vec![state.node];
        nodes.extend(state.second_node);
        if let Some(&decision) = nodes.iter().find(|&&node| self.nodes[node] == Node::Decision) {
            nodes = vec![decision];
        }
        nodes.retain(|&node| self.nodes[node] != Node::Join);
        let mut enabled = Vec::new();
        for (position, edge) in self.edges.iter().enumerate() {
            if nodes.contains(&edge.from) && self.is_open(edge, state.values) {
                enabled.push(position);
            }
        }
        enabled
    }

    pub fn is_open(&self, edge: &Edge, values: Values) -> bool {
        match &edge.guard {
            Guard::Always => true,
            Guard::If(condition) => condition.holds(values),
            Guard::Else => !self.edges.iter().any(|other| {
                self.are_rivals(edge, other) && other.guard != Guard::Else && self.is_open(other, values)
            }),
        }
    }

    /// Whether both are outcomes of one decision, or transitions of one state and action.
    pub fn are_rivals(&self, one: &Edge, other: &Edge) -> bool {
        one.from == other.from && (!self.is_lts || one.label == other.label)
    }

    /// The state after an edge, and after any join or fork that follows it.
    pub fn take(&self, mut state: State, edge: usize) -> State {
        let edge = &self.edges[edge];
        for effect in &edge.effects {
            effect.apply(&mut state.values);
        }
        if state.node == edge.from {
            state.node = edge.to;
        } else {
            state.second_node = Some(edge.to);
        }
        if state.second_node == Some(state.node) {
            state.node = self.successors(state.node)[0];
            state.second_node = None;
        }
        if self.nodes[state.node] == Node::Fork {
            let branches = self.successors(state.node);
            state.node = branches[0];
            state.second_node = Some(branches[1]);
        }
        state
    }

    fn successors(&self, node: usize) -> Vec<usize> {
        self.edges.iter().filter(|edge| edge.from == node).map(|edge| edge.to).collect()
    }

    /// The enabled edge that leaves the node with this name by this label. An LTS never has two.
    pub fn edge_named(&self, state: State, source: &str, label: Option<&str>) -> Option<usize> {
        self.enabled(state).into_iter().find(|&position| {
            let edge = &self.edges[position];
            edge.label.as_deref() == label && self.name(edge.from) == source
        })
    }

    pub fn name(&self, node: usize) -> String {
        match self.nodes[node] {
            Node::State { .. } => format!("s{node}"),
            Node::Action => format!("a{node}"),
            Node::Decision => format!("d{node}"),
            Node::Fork => format!("f{node}"),
            Node::Join => format!("j{node}"),
            Node::End => "end".to_owned(),
        }
    }

    pub fn edge_text(&self, edge: &Edge) -> String {
        let mut parts = Vec::from_iter(edge.label.clone());
        match &edge.guard {
            Guard::Always => {}
            Guard::If(condition) => parts.push(format!("if {condition}")),
            Guard::Else => parts.push("else".to_owned()),
        }
        if !edge.effects.is_empty() {
            let effects = Vec::from_iter(edge.effects.iter().map(Effect::to_string));
            parts.push(format!("=> {}", effects.join(", ")));
        }
        let arrow = if parts.is_empty() { "->".to_owned() } else { format!("-[{}]->", parts.join(" ")) };
        let output = edge.output.map(|output| format!("#[output({output:?})] ")).unwrap_or_default();
        format!("{output}{} {arrow} {};", self.name(edge.from), self.name(edge.to))
    }
}

impl Condition {
    pub fn holds(&self, values: Values) -> bool {
        match self {
            Self::Compare(number, relation, limit) => {
                let value = match number {
                    Number::Counter => values.counter,
                    Number::Input => values.input,
                };
                match relation {
                    Relation::Less => value < *limit,
                    Relation::Equal => value == *limit,
                    Relation::Greater => value > *limit,
                }
            }
            Self::FlagIs(value) => values.flag == *value,
            Self::And(left, right) => left.holds(values) && right.holds(values),
            Self::Or(left, right) => left.holds(values) || right.holds(values),
        }
    }
}

impl Effect {
    fn apply(self, values: &mut Values) {
        match self {
            Self::Increment => values.counter += 1,
            Self::Decrement => values.counter -= 1,
            Self::IncrementUpTo(top) => values.counter = (values.counter + 1).min(top),
            Self::DecrementDownToZero => values.counter = (values.counter - 1).max(0),
            Self::Reset => values.counter = 0,
            Self::SetFlag(value) => values.flag = value,
            Self::ToggleFlag => values.flag = !values.flag,
        }
    }
}

impl fmt::Display for Sketch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} sketch {{", if self.is_lts { "lts" } else { "activity" })?;
        writeln!(f, "    var n: 0..={} = 0; var flag: bool = false;", self.top)?;
        if self.has_input {
            writeln!(f, "    var mode: 0..={INPUT_TOP};")?;
        }
        let mut declarations = Vec::new();
        if self.is_lts {
            for label in self.edges.iter().filter_map(|edge| edge.label.as_ref()) {
                declarations.push(format!("action {label};"));
            }
            declarations.sort();
            declarations.dedup();
        }
        for (position, node) in self.nodes.iter().enumerate() {
            let name = self.name(position);
            declarations.push(match node {
                Node::State { is_final: false } => format!("state {name};"),
                Node::State { is_final: true } => format!("state {name}; {name} -> end;"),
                Node::Action => format!("action {name};"),
                Node::Decision => format!("decision {name};"),
                Node::Fork => format!("fork {name};"),
                Node::Join => format!("join {name};"),
                Node::End => continue,
            });
        }
        writeln!(f, "    {}", declarations.join(" "))?;
        writeln!(f, "    start -> {};", self.name(self.first_node))?;
        for edge in &self.edges {
            writeln!(f, "    {}", self.edge_text(edge))?;
        }
        write!(f, "}}")
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nested = |condition: &Self| match condition {
            Self::And(..) | Self::Or(..) => format!("({condition})"),
            Self::Compare(..) | Self::FlagIs(_) => condition.to_string(),
        };
        match self {
            Self::Compare(number, relation, limit) => {
                let name = match number {
                    Number::Counter => "n",
                    Number::Input => "mode",
                };
                let sign = match relation {
                    Relation::Less => "<",
                    Relation::Equal => "==",
                    Relation::Greater => ">",
                };
                write!(f, "{name} {sign} {limit}")
            }
            Self::FlagIs(true) => write!(f, "flag"),
            Self::FlagIs(false) => write!(f, "!flag"),
            Self::And(left, right) => write!(f, "{} && {}", nested(left), nested(right)),
            Self::Or(left, right) => write!(f, "{} || {}", nested(left), nested(right)),
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Increment => write!(f, "n += 1"),
            Self::Decrement => write!(f, "n -= 1"),
            Self::IncrementUpTo(top) => write!(f, "n = (n + 1).min({top})"),
            Self::DecrementDownToZero => write!(f, "n = (n - 1).max(0)"),
            Self::Reset => write!(f, "n = 0"),
            Self::SetFlag(value) => write!(f, "flag = {value}"),
            Self::ToggleFlag => write!(f, "flag = !flag"),
        }
    }
}
