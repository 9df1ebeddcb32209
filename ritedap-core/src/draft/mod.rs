//! A model as it was written, before any check. The parser, the importers and users' code all build one.

mod data;
mod enums;
mod expr;
mod print;
mod size;

pub use data::{Argument, Domain, Property, PropertyKind};
pub use enums::{Enum, enums};
pub use expr::{Aggregate, Effect, Expr, ExprKind, Guard};
pub use ritedap_machine::{Kind, Operator};

use std::fmt;

use crate::{Cost, Span};

/// An unchecked model. [`Draft::check`] makes a [`Model`](crate::Model) of it, and `Display` writes it in
/// the model language.
///
/// ```
/// # use ritedap_core::{draft::Draft, Options};
/// let mut draft = Draft::activity("backup");
/// draft.action("dump").risk(0.2, 500);
/// draft.action("alert");
/// draft.decision("checksum");
/// draft.flow(["start", "dump", "checksum"]);
/// draft.edge("checksum", "end").label("good");
/// draft.edge("checksum", "alert").label("bad");
/// draft.edge("alert", "end");
///
/// let model = draft.check()?;
/// assert_eq!(model.plan(&Options::default())?.scenarios().len(), 2);
/// # Ok::<(), ritedap_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draft {
    /// The model's name.
    pub name: Name,
    /// Which kind of model it is.
    pub kind: Kind,
    /// Its doc comment, and the cost of setting up a scenario.
    pub attributes: Attributes,
    /// Everything that has a name.
    pub declarations: Vec<Declaration>,
    /// The edges.
    pub edges: Vec<Edge>,
    /// Each `always` and `assume`.
    pub properties: Vec<Property>,
    /// The words of statements that did not parse. Checks hold back what these might explain.
    pub(crate) unparsed_names: Vec<String>,
    /// The decisions and outcomes in those statements. They keep their enums whole while a model is being typed.
    pub(crate) unparsed_outcomes: Vec<UnparsedOutcome>,
    /// What the parser found wrong.
    pub(crate) syntax_errors: Vec<crate::Diagnostic>,
}

/// `decision -[outcome` in a statement that did not parse.
#[derive(Clone, Debug)]
pub(crate) struct UnparsedOutcome {
    pub decision: String,
    pub outcome: Name,
}

/// A name or a number as it was written, with its span.
#[derive(Clone, Debug, Default)]
pub struct Name {
    /// The spelling.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

/// A named part of a model.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// Its name.
    pub name: Name,
    /// What it is.
    pub what: Declared,
    /// Its arguments, if it is an action.
    pub arguments: Vec<Argument>,
    /// Its attributes.
    pub attributes: Attributes,
}

/// What a [`Declaration`] declares.
#[derive(Clone, Debug)]
pub enum Declared {
    /// Something a test does.
    Action,
    /// A branch.
    Decision,
    /// A state of an LTS.
    State,
    /// The start of concurrent branches.
    Fork,
    /// The end of concurrent branches.
    Join,
    /// A node that runs the named activity or action.
    Call(Name),
    /// A nested activity.
    Activity(Box<Draft>),
    /// A variable and its first value. With none, it is an input.
    Variable(Domain, Option<Expr>),
    /// A name for some values.
    Type(Domain),
    /// An integer constant.
    Constant(Expr),
    /// A scenario that passes these in order.
    Pin(Pin),
}

/// An edge from each of its sources to one target.
#[derive(Clone, Debug, Default)]
pub struct Edge {
    /// The sources. `_` is every state that has no transition of its own with this label.
    pub from: Vec<Name>,
    /// The target. `_` is the source.
    pub to: Name,
    /// The outcome of a decision, or the action of a transition.
    pub label: Option<Name>,
    /// When it can be taken.
    pub guard: Guard,
    /// What it does to variables, from left to right.
    pub effects: Vec<Effect>,
    /// Its attributes.
    pub attributes: Attributes,
}

/// A doc comment and attributes. Numbers are kept as written, so that they stay exact.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    /// The doc comment.
    pub doc: Option<String>,
    /// The probability of a fault. With none, the damage is the risk.
    pub p: Option<Name>,
    /// The loss from a fault.
    pub damage: Option<Name>,
    /// The time to run, with its unit.
    pub cost: Option<Name>,
    /// Requirements.
    pub covers: Vec<Name>,
    /// What the system must answer.
    pub output: Option<Name>,
    /// Where `#[observed]` stands, if the system makes this choice and not the test.
    pub observed: Option<Span>,
}

/// A scenario that is written out: `scenario name(tier = gold): add, ship;`
#[derive(Clone, Debug, Default)]
pub struct Pin {
    /// The inputs that it fixes, each with its value.
    pub inputs: Vec<(Name, Expr)>,
    /// The single elements of input arrays that it fixes: `flags[0] = true`. They override `inputs`.
    pub elements: Vec<Effect>,
    /// What it passes, in order.
    pub waypoints: Vec<Waypoint>,
}

/// Something that a scenario can pass: `ship`, `payment.declined`, `listen.send` or `insert -> printed`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Waypoint {
    /// An action or a node.
    pub name: Name,
    /// An outcome of that decision, or an action from that state.
    pub label: Option<Name>,
    /// The arguments of that step, or none for any. `None` stands for `_`.
    pub arguments: Vec<Option<Expr>>,
    /// The guard and effects of the transition that is meant: `deposit[if n < 2 => n += 1]`. Its output may stand
    /// before them: `get["hit"]`.
    pub rule: Option<String>,
    /// The target of the transition that is meant.
    pub target: Option<Name>,
    /// In a pin, the calls that it is inside of, from the outermost: `read in first.inner`.
    pub calls: Vec<Name>,
}

impl Draft {
    /// An empty model.
    pub fn new(kind: Kind, name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            kind,
            attributes: Attributes::default(),
            declarations: Vec::new(),
            edges: Vec::new(),
            properties: Vec::new(),
            unparsed_names: Vec::new(),
            unparsed_outcomes: Vec::new(),
            syntax_errors: Vec::new(),
        }
    }

    /// An empty activity diagram.
    pub fn activity(name: impl Into<Name>) -> Self {
        Self::new(Kind::Activity, name)
    }

    /// An empty labelled transition system.
    pub fn lts(name: impl Into<Name>) -> Self {
        Self::new(Kind::Lts, name)
    }

    /// Declares anything, and returns its attributes.
    pub fn declare(&mut self, name: impl Into<Name>, what: Declared) -> &mut Attributes {
        self.declarations.push(Declaration {
            name: name.into(),
            what,
            arguments: Vec::new(),
            attributes: Attributes::default(),
        });
        &mut self.declarations.last_mut().expect("just pushed").attributes
    }

    /// Declares an action.
    pub fn action(&mut self, name: impl Into<Name>) -> &mut Attributes {
        self.declare(name, Declared::Action)
    }

    /// Declares an action with arguments.
    pub fn action_with(
        &mut self,
        name: impl Into<Name>,
        arguments: impl IntoIterator<Item = (impl Into<Name>, Domain)>,
    ) -> &mut Attributes {
        self.action(name);
        let declaration = self.declarations.last_mut().expect("just pushed");
        for (name, domain) in arguments {
            declaration.arguments.push(Argument { name: name.into(), domain });
        }
        &mut declaration.attributes
    }

    /// Adds a condition that must hold in every state.
    pub fn always(&mut self, condition: Expr) {
        self.properties.push(Property {
            kind: PropertyKind::Always,
            condition,
            attributes: Attributes::default(),
        });
    }

    /// Adds a condition that the inputs of every scenario meet.
    pub fn assume(&mut self, condition: Expr) {
        self.properties.push(Property {
            kind: PropertyKind::Assume,
            condition,
            attributes: Attributes::default(),
        });
    }

    /// Declares a decision.
    pub fn decision(&mut self, name: impl Into<Name>) -> &mut Attributes {
        self.declare(name, Declared::Decision)
    }

    /// Declares a state.
    pub fn state(&mut self, name: impl Into<Name>) -> &mut Attributes {
        self.declare(name, Declared::State)
    }

    /// Adds an edge.
    pub fn edge(&mut self, from: impl Into<Name>, to: impl Into<Name>) -> &mut Edge {
        self.edges.push(Edge { from: vec![from.into()], to: to.into(), ..Edge::default() });
        self.edges.last_mut().expect("just pushed")
    }

    /// Adds an edge from each node to the next.
    pub fn flow(&mut self, nodes: impl IntoIterator<Item: Into<Name>>) {
        for pair in Vec::from_iter(nodes.into_iter().map(Into::into)).windows(2) {
            self.edge(pair[0].clone(), pair[1].clone());
        }
    }

    /// This draft, and then the activities nested in it at any depth, by name.
    pub fn scopes(&self) -> Vec<&Self> {
        let mut scopes = vec![self];
        let mut next = 0;
        while let Some(&scope) = scopes.get(next) {
            for declaration in &scope.declarations {
                if let Declared::Activity(inner) = &declaration.what {
                    scopes.push(inner);
                }
            }
            next += 1;
        }
        scopes[1..].sort_by_key(|scope| &scope.name.text);
        scopes
    }
}

impl Declared {
    /// The word that opens the statement.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Action => "action",
            Self::Decision => "decision",
            Self::State => "state",
            Self::Fork => "fork",
            Self::Join => "join",
            Self::Call(_) => "call",
            Self::Activity(_) => "activity",
            Self::Variable(..) => "var",
            Self::Type(_) => "type",
            Self::Constant(_) => "const",
            Self::Pin(_) => "scenario",
        }
    }
}

impl Edge {
    /// Sets the outcome or action.
    pub fn label(&mut self, label: impl Into<Name>) -> &mut Self {
        self.label = Some(label.into());
        self
    }

    /// Sets the condition under which the edge can be taken.
    pub fn guard(&mut self, condition: Expr) -> &mut Self {
        self.guard = Guard::If(condition);
        self
    }

    /// Adds an assignment.
    pub fn assign(&mut self, variable: impl Into<Name>, value: Expr) -> &mut Self {
        self.effects.push(Effect { variable: variable.into(), index: None, operator: None, value });
        self
    }

    /// The token that stands for the edge in messages.
    pub(crate) fn span(&self) -> Span {
        self.label.as_ref().unwrap_or(&self.to).span
    }
}

impl Attributes {
    /// Sets the doc comment.
    pub fn doc(&mut self, text: impl Into<String>) -> &mut Self {
        self.doc = Some(text.into());
        self
    }

    /// Sets the risk to `p` times `damage`. Each is read as the decimal that it prints as.
    pub fn risk(&mut self, p: impl fmt::Display, damage: impl fmt::Display) -> &mut Self {
        self.p = Some(p.to_string().into());
        self.damage = Some(damage.to_string().into());
        self
    }

    /// Sets the time to run.
    pub fn cost(&mut self, cost: impl Into<Cost>) -> &mut Self {
        self.cost = Some(cost.into().to_string().into());
        self
    }

    /// Adds a requirement.
    pub fn covers(&mut self, requirement: impl Into<Name>) -> &mut Self {
        self.covers.push(requirement.into());
        self
    }

    /// Sets what the system must answer.
    pub fn output(&mut self, output: impl Into<Name>) -> &mut Self {
        self.output = Some(output.into());
        self
    }

    /// Leaves the choice to the system: that of a decision, or among the transitions of an action of an LTS.
    pub fn observed(&mut self) -> &mut Self {
        self.observed = Some(Span::default());
        self
    }
}

impl Name {
    /// `text` at `span`.
    pub fn at(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span }
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Name {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::at(text, Span::default())
    }
}

/// Reads `ship`, `payment.declined` or `pay(ann, _, 5)`.
impl From<&str> for Waypoint {
    fn from(text: &str) -> Self {
        let (text, arguments) = match text.strip_suffix(')').and_then(|text| text.split_once('(')) {
            Some((text, arguments)) => (text, arguments.split(',').map(plain_argument).collect()),
            None => (text, Vec::new()),
        };
        match text.split_once('.') {
            Some((name, label)) => {
                Self { name: name.into(), label: Some(label.into()), arguments, ..Self::default() }
            }
            None => Self { name: text.into(), arguments, ..Self::default() },
        }
    }
}

/// A number, a name, or `None` for `_`.
fn plain_argument(text: &str) -> Option<Expr> {
    let text = text.trim();
    if text == "_" {
        return None;
    }
    match text.replace('_', "").parse::<i64>() {
        Ok(number) if !text.starts_with('_') => Some(number.into()),
        _ => Some(Name::from(text).into()),
    }
}
