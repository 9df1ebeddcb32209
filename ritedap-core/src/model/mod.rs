//! A checked model. Everything in it is sorted by name, so nothing depends on the order of statements.

mod condition;
mod risk;
mod scope;
mod target;

pub(crate) use condition::{Condition, Logic, Test};
pub use risk::CoveredRisk;
pub use ritedap_machine::{ActionId, Domain, NodeId, TransitionId, Type, VariableId};
pub(crate) use scope::ArgumentScopes;
pub(crate) use target::{Target, Targets};

use std::ops::Index;

use ritedap_machine::{Effect, Term};

use crate::draft::{Kind, Waypoint};
use crate::{Cost, Limits, Risk, Span};

/// A model whose names, types and shape are sound. Index it with the ids of its parts.
///
/// Errors of behaviour show once it is [explored](Model::explore), which planning does first.
///
/// ```
/// # use ritedap_core::{Model, Options};
/// let model: Model = "lts door {
///     action open, close;
///     state shut, ajar;
///     start -> shut -[open]-> ajar -[close]-> shut;
/// }".parse()?;
///
/// let plan = model.plan(&Options::default())?;
/// assert!(plan.scenarios()[0].steps().eq(["open", "close"]));
/// # Ok::<(), ritedap_core::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Model {
    /// The model's name.
    pub name: String,
    /// Which kind of model it is.
    pub kind: Kind,
    /// Its doc comment.
    pub doc: Option<String>,
    /// The cost of setting up each scenario.
    pub setup: Cost,
    /// The actions.
    pub actions: Vec<Action>,
    /// The nodes, sorted by activity, or the states.
    pub nodes: Vec<Node>,
    /// The transitions, sorted by source and then by label.
    pub transitions: Vec<Transition>,
    /// The variables. An array has one for each element.
    pub variables: Vec<Variable>,
    /// How many cells follow the variables, for arguments.
    pub(crate) argument_cells: usize,
    pub(crate) always: Vec<Property>,
    pub(crate) assumptions: Vec<Property>,
    /// Each `array[index]` that is written, by the number that its term has.
    pub(crate) indices: Vec<Indexing>,
    /// The constants.
    pub constants: Vec<(String, i64)>,
    /// Every requirement that something covers.
    pub requirements: Vec<String>,
    /// The model itself, and then the activities nested in it.
    pub activities: Vec<Activity>,
    pub(crate) pins: Vec<Pin>,
    /// The risk of each action, and then of each transition that has its own.
    pub risks: Vec<Risk>,
    pub(crate) limits: Limits,
    pub(crate) span: Span,
}

/// Something a test does.
#[derive(Debug)]
#[non_exhaustive]
pub struct Action {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// The probability of a fault times its damage.
    pub risk: Risk,
    /// The loss from a fault.
    pub damage: Risk,
    /// The time to run it.
    pub cost: Cost,
    /// The requirements that running it covers.
    pub covers: Vec<RequirementId>,
    /// Whether the system picks among its open transitions. That is only so in an LTS.
    pub is_observed: bool,
    /// What is chosen anew at each of its steps, in the order written.
    pub arguments: Vec<Argument>,
}

/// An argument of an action.
#[derive(Debug)]
#[non_exhaustive]
pub struct Argument {
    /// Its name.
    pub name: String,
    /// Its values.
    pub domain: Domain,
    /// If they are named: the name of their enum, as the model spells it.
    pub enum_name: Option<String>,
    /// Its cell, if a guard or an effect reads it.
    pub(crate) cell: Option<usize>,
}

/// A node of an activity, or a state.
#[derive(Debug)]
#[non_exhaustive]
pub struct Node {
    /// Its name. Those of a nested activity's ends are `pay.start` and `pay.end`.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// What it is.
    pub kind: NodeKind,
    /// The activity that it stands in.
    pub activity: ActivityId,
    /// The requirements that arriving here covers.
    pub covers: Vec<RequirementId>,
    /// Whether it is a decision that the system makes.
    pub is_observed: bool,
    /// The transitions out of it.
    pub exits: Vec<TransitionId>,
    /// The innermost fork around it, and the position of its branch among the fork's exits.
    pub(crate) branch: Option<(NodeId, usize)>,
    pub(crate) span: Span,
}

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// Where an activity begins.
    Start,
    /// Where an activity ends, with all its branches.
    End,
    /// Runs an action.
    Action(ActionId),
    /// A branch.
    Decision,
    /// Starts concurrent branches.
    Fork,
    /// Waits for the branches of this fork.
    Join(Option<NodeId>),
    /// Runs a nested activity.
    Call(ActivityId),
    /// A state of an LTS.
    State {
        /// Whether it is marked with `-> end`.
        is_final: bool,
    },
}

/// An edge of either kind of model.
#[derive(Debug)]
#[non_exhaustive]
pub struct Transition {
    /// Its source.
    pub from: NodeId,
    /// Its target.
    pub to: NodeId,
    /// Its outcome, or in an LTS its action.
    pub label: Option<String>,
    /// What runs as it is taken: its own action in an LTS, and that of its source in an activity.
    pub action: Option<ActionId>,
    /// Its guard and effects as text: `if n < 3 => n += 1`.
    pub rule: Option<String>,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Its own risk, or else its action's.
    pub risk: Risk,
    /// Which of the model's risks that is. Transitions with the same one count once together.
    pub risk_id: Option<RiskId>,
    /// Its own damage, or else its action's.
    pub damage: Risk,
    /// Its own cost, or else its action's.
    pub cost: Cost,
    /// The requirements that taking it covers.
    pub covers: Vec<RequirementId>,
    /// What the system must answer.
    pub output: Option<String>,
    pub(crate) guard: Guard,
    pub(crate) effects: Vec<Assignment>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Guard {
    Always,
    If(Condition),
    Else,
}

#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub effect: Effect,
    pub text: String,
    pub span: Span,
}

/// What follows `always` or `assume`.
#[derive(Debug)]
pub(crate) struct Property {
    pub term: Term,
    pub text: String,
    pub span: Span,
}

/// One `array[index]`, as it is written.
#[derive(Debug)]
pub(crate) struct Indexing {
    pub text: String,
    /// The length of the array.
    pub length: usize,
    /// That of the index.
    pub span: Span,
}

/// A variable, or one element of an array. Its values are integers: `false` is 0, and named values count from 0.
#[derive(Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Its name: `tier`, or `balance[ann]`.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// What its integers stand for.
    pub ty: Type,
    /// Its least value.
    pub low: i64,
    /// Its greatest value.
    pub high: i64,
    /// Its first value. With none, it is an input.
    pub first: Option<i64>,
    /// The array that it is an element of.
    pub array: Option<ritedap_machine::Array>,
    /// If its values are named: the name of their enum, as the model spells it.
    pub enum_name: Option<String>,
    /// As in [`Domain::listed`].
    pub(crate) listed: Vec<i64>,
    pub(crate) span: Span,
}

/// The model itself, or an activity nested in it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Activity {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Its `start`, or the initial state of an LTS.
    pub start: NodeId,
}

#[derive(Debug)]
pub(crate) struct Pin {
    pub name: String,
    pub doc: Option<String>,
    pub inputs: Vec<(VariableId, i64)>,
    pub targets: Vec<Target>,
    pub span: Span,
}

ritedap_machine::ids! {
    /// One of a model's requirements.
    pub RequirementId;
    /// The model itself, or an activity nested in it.
    pub ActivityId;
    /// One of a model's risks: that of an action, or of a transition that has its own.
    pub RiskId;
}

impl ActivityId {
    /// The model itself.
    pub const MODEL: Self = Self::new(0);
}

macro_rules! index_by {
    ($($id:ident => $field:ident: $type:ty,)*) => {$(
        impl Index<$id> for Model {
            type Output = $type;

            #[inline(always)]
            fn index(&self, id: $id) -> &$type {
                &self.$field[id]
            }
        }
    )*};
}

index_by! {
    ActionId => actions: Action,
    NodeId => nodes: Node,
    TransitionId => transitions: Transition,
    VariableId => variables: Variable,
    RequirementId => requirements: String,
    ActivityId => activities: Activity,
    RiskId => risks: Risk,
}

impl Model {
    /// The id of the action with this name.
    pub fn action(&self, name: &str) -> Option<ActionId> {
        self.actions.binary_search_by_key(&name, |action| &action.name).ok().map(ActionId::new)
    }

    /// The id of the variable with this name, or of the first element of such an array.
    pub fn variable(&self, name: &str) -> Option<VariableId> {
        let position = self.variables.partition_point(|variable| variable.declared_name() < name);
        (self.variables.get(position)?.declared_name() == name).then_some(VariableId::new(position))
    }

    /// All elements of the array that a variable is in, or else the variable alone.
    pub fn elements(&self, variable: VariableId) -> impl Iterator<Item = VariableId> + use<> {
        let alone = ritedap_machine::Array { first: variable, length: 1 };
        self[variable].array.unwrap_or(alone).cells().map(VariableId::new)
    }

    /// Whether it has an `always` or an `assume`.
    pub fn has_properties(&self) -> bool {
        !self.always.is_empty() || !self.assumptions.is_empty()
    }

    /// The ids of all nodes.
    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        NodeId::all(self.nodes.len())
    }

    /// The ids of all transitions.
    pub fn transition_ids(&self) -> impl Iterator<Item = TransitionId> + use<> {
        TransitionId::all(self.transitions.len())
    }

    /// The variables that have no first value.
    pub fn inputs(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|variable| variable.first.is_none())
    }

    /// The ids of one activity's nodes.
    pub fn nodes_of(&self, activity: ActivityId) -> impl Iterator<Item = NodeId> + use<> {
        let first = self.nodes.partition_point(|node| node.activity < activity);
        let end = self.nodes.partition_point(|node| node.activity <= activity);
        (first..end).map(NodeId::new)
    }

    /// The doc comment of everything that has one, by name.
    pub fn titles(&self) -> std::collections::BTreeMap<&str, &str> {
        let docs = (self.activities.iter().map(|each| (&each.name, &each.doc)))
            .chain(self.actions.iter().map(|each| (&each.name, &each.doc)))
            .chain(self.nodes.iter().map(|each| (&each.name, &each.doc)))
            .chain(self.variables.iter().map(|each| (&each.name, &each.doc)))
            .chain(self.pins.iter().map(|each| (&each.name, &each.doc)));
        docs.filter_map(|(name, doc)| Some((name.as_str(), doc.as_deref()?))).collect()
    }

    /// Whether any state is marked as final.
    pub fn has_final_states(&self) -> bool {
        self.nodes.iter().any(|node| node.kind == NodeKind::State { is_final: true })
    }

    /// Whether the system chooses among a transition and its rivals, and not the test.
    pub fn is_observed(&self, id: TransitionId) -> bool {
        let transition = &self[id];
        self[transition.from].is_observed || transition.action.is_some_and(|action| self[action].is_observed)
    }

    /// Whether a transition is observed, and has a rival that the system might take in its place.
    pub fn is_choice_of_system(&self, id: TransitionId) -> bool {
        self.is_observed(id) && self.rivals(id).any(|rival| rival != id)
    }

    /// Whether the system makes any choice.
    pub fn has_observed(&self) -> bool {
        self.transition_ids().any(|id| self.is_observed(id))
    }

    /// Whether a transition has a risk of its own, and so scores in place of its action.
    pub fn has_own_risk(&self, id: TransitionId) -> bool {
        self[id].risk_id.is_some_and(|risk_id| risk_id.index() >= self.actions.len())
    }

    /// A transition and its rivals: the outcomes of one decision, or the transitions of one state and action.
    pub(crate) fn rivals(&self, id: TransitionId) -> impl Iterator<Item = TransitionId> {
        let own = &self[id];
        let is_fork = self[own.from].kind == NodeKind::Fork;
        let exits = self[own.from].exits.iter().copied();
        exits.filter(move |&exit| if is_fork { exit == id } else { self[exit].action == own.action })
    }

    /// The rivals of an observed action's transition that its output does not tell it from. An `else` is never open
    /// together with another, so it has none and is none.
    pub(crate) fn lookalikes(&self, id: TransitionId) -> Vec<TransitionId> {
        let is_else = |id: TransitionId| matches!(self[id].guard, Guard::Else);
        if self.kind != Kind::Lts || !self.is_observed(id) || is_else(id) {
            return Vec::new();
        }
        let looks_alike = |&rival: &TransitionId| {
            rival != id && !is_else(rival) && !self[id].differs_in_output(&self[rival])
        };
        self.rivals(id).filter(looks_alike).collect()
    }

    /// What taking a transition is to a reader: its action, or `decision.outcome`. Plain control flow is nothing.
    pub(crate) fn word(&self, id: TransitionId) -> Option<String> {
        let transition = &self[id];
        if let Some(action) = transition.action {
            return Some(self[action].name.clone());
        }
        let outcome = transition.label.as_ref()?;
        Some(format!("{}.{outcome}", self[transition.from].name))
    }

    /// A transition as a model writes it. Its rule is shown only where it takes that to tell it from another.
    pub fn arrow(&self, id: TransitionId) -> String {
        self.arrow_with(id, "")
    }

    /// [`Model::arrow`] with `arguments` after its label.
    pub(crate) fn arrow_with(&self, id: TransitionId, arguments: &str) -> String {
        let transition = &self[id];
        let from = &self[transition.from].name;
        let to = &self[transition.to].name;
        let rule = if self.has_twin(id) { self.distinct_rule(id) } else { None };
        let label = transition.label.as_ref().map(|label| format!("{label}{arguments}"));
        let inside = crate::text::join(label.iter().chain(&rule), " ");
        if inside.is_empty() { format!("{from} -> {to}") } else { format!("{from} -[{inside}]-> {to}") }
    }

    /// What tells a transition from its twins: its rule, and its output too where one of them has the same rule.
    pub(crate) fn distinct_rule(&self, id: TransitionId) -> Option<String> {
        let own = &self[id];
        let needs_output = self.is_observed(id)
            && self.nearest_twins(id).any(|twin| twin.rule == own.rule && twin.differs_in_output(own));
        if needs_output { own.rule_with_output() } else { own.rule.clone() }
    }

    fn has_twin(&self, id: TransitionId) -> bool {
        self.nearest_twins(id).next().is_some()
    }

    /// Transitions are sorted, so a twin lies right before or right after.
    fn nearest_twins(&self, id: TransitionId) -> impl Iterator<Item = &Transition> {
        let before = self.transitions[..id.index()].last();
        let after = self.transitions.get(id.index() + 1);
        before.into_iter().chain(after).filter(move |other| other.is_twin_of(&self[id]))
    }
}

impl Transition {
    /// Whether both have an output, and not the same.
    pub(crate) fn differs_in_output(&self, other: &Self) -> bool {
        self.output.is_some() && other.output.is_some() && self.output != other.output
    }

    /// Its output and rule, as a waypoint names them.
    pub(crate) fn rule_with_output(&self) -> Option<String> {
        Waypoint::rule_text(self.output.as_deref(), self.rule.as_deref())
    }

    /// Whether only their rules or outputs tell the two apart.
    pub(crate) fn is_twin_of(&self, other: &Self) -> bool {
        self.to == other.to && self.from == other.from && self.label == other.label
    }
}

impl Argument {
    /// Its name with one of its values: `from = ann`.
    pub fn setting(&self, value: i64) -> String {
        format!("{} = {}", self.name, self.domain.ty.show(value))
    }
}

impl Variable {
    /// Its name, or that of its array.
    pub fn declared_name(&self) -> &str {
        self.name.split('[').next().unwrap_or_default()
    }

    /// Its values.
    pub fn domain(&self) -> Domain {
        Domain { ty: self.ty.clone(), low: self.low, high: self.high, listed: self.listed.clone() }
    }

    /// One of its values, as a model writes it.
    pub fn show(&self, value: i64) -> String {
        self.ty.show(value)
    }

    /// Its name with one of its values: `tier = gold`.
    pub fn setting(&self, value: i64) -> String {
        format!("{} = {}", self.name, self.show(value))
    }
}
