//! From a draft to a model. Each pass reports what it finds and carries on with its best guess, so that one
//! run shows every error, and none twice.

mod arguments;
mod arrays;
mod attributes;
mod edges;
mod flow;
mod forks;
mod names;
mod resolve;
mod rules;
mod terms;
mod types;
mod variables;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::draft::{Attributes, Declaration, Declared, Draft, Kind, Name};
use crate::limits::{MAX_ERRORS, too_many_parts};
use crate::model::{Action, ActivityId, NodeId, Pin, Targets, Type, VariableId};
use crate::{Cost, Diagnostic, Error, ErrorKind, Limits, Model, Set, Span};
use arguments::Arguments;
use attributes::{Allowed, RiskAndDamage};
use types::TypeState;

struct Checker<'d> {
    /// The model, and then its nested activities.
    scopes: Vec<&'d Draft>,
    declared: BTreeMap<&'d str, Scoped<'d>>,
    used: Set<&'d str>,
    /// Names that a reported error may explain, so that they get no other.
    unparsed_names: Set<&'d str>,
    /// Whether every edge leads where it was meant to, so that what is reachable can be judged.
    is_connected: bool,
    /// The value of each constant that has been looked at: `None` while it is worked out, or if it has an error.
    constants: BTreeMap<&'d str, Option<i64>>,
    types: BTreeMap<&'d str, TypeState>,
    /// The type of each array's index, by its first element.
    index_types: BTreeMap<VariableId, Type>,
    /// The span and text of each of the model's indices.
    indexings: Set<(Span, String)>,
    /// How many named and listed values the variables and arguments have so far.
    total_values: usize,
    arguments: Arguments<'d>,
    /// Nodes that stand in for unknown names.
    unresolved_nodes: Vec<NodeId>,
    model: Model,
    errors: Vec<Diagnostic>,
    /// Whether the model still means what the user meant, so that its behaviour can be judged.
    can_run: bool,
}

/// A declaration, and the activity that it belongs to.
#[derive(Clone, Copy)]
struct Scoped<'d> {
    declaration: &'d Declaration,
    scope: ActivityId,
}

impl Draft {
    /// Checks names, types and shape, within the default [`Limits`]. It does not run the model.
    ///
    /// # Errors
    /// With every such error of the model, or the limit that it passes.
    pub fn check(&self) -> Result<Model, Error> {
        self.check_within(Limits::DEFAULT)
    }

    /// [`Draft::check`] within other limits. They hold for exploring and planning the model too.
    ///
    /// # Errors
    /// With every such error of the model, or the limit that it passes.
    pub fn check_within(&self, limits: Limits) -> Result<Model, Error> {
        check(self, limits)?.into_result()
    }
}

/// Parses and checks the contents of a `model!`.
#[cfg(feature = "syntax")]
impl std::str::FromStr for Model {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        crate::syntax::Parser::default().draft(text)?.check()
    }
}

/// What the checker made of a draft.
pub(crate) struct Checked {
    /// Its best guess, if there are errors.
    pub model: Model,
    pub errors: Vec<Diagnostic>,
    /// Whether the guess still means what the user meant, so that its behaviour can be judged.
    pub can_run: bool,
}

impl Checked {
    pub fn into_result(mut self) -> Result<Model, Error> {
        if self.errors.is_empty() {
            return Ok(self.model);
        }
        self.errors.truncate(MAX_ERRORS);
        Err(Error::new(ErrorKind::Model, self.errors).or_at(self.model.span))
    }
}

pub(crate) fn check(draft: &Draft, limits: Limits) -> Result<Checked, Error> {
    if draft.parts() > limits.parts {
        return Err(Error::new(ErrorKind::Limit, [too_many_parts(draft.name.span, limits.parts)]));
    }
    let mut checker = Checker::new(draft, limits);
    checker.names();
    checker.declarations();
    checker.name_arguments();
    checker.variables();
    checker.declare_arguments();
    checker.edges();
    checker.properties();
    checker.flow();
    checker.pins();
    checker.unused();
    Ok(Checked { model: checker.model, errors: checker.errors, can_run: checker.can_run })
}

impl<'d> Checker<'d> {
    fn new(draft: &'d Draft, limits: Limits) -> Self {
        Self {
            // An activity in an LTS is one error, whatever it holds.
            scopes: if draft.kind == Kind::Lts { vec![draft] } else { draft.scopes() },
            declared: BTreeMap::new(),
            used: Set::default(),
            unparsed_names: draft.unparsed_names.iter().map(String::as_str).collect(),
            is_connected: true,
            constants: BTreeMap::new(),
            types: BTreeMap::new(),
            index_types: BTreeMap::new(),
            indexings: Set::default(),
            total_values: 0,
            arguments: Arguments::default(),
            unresolved_nodes: Vec::new(),
            errors: draft.syntax_errors.clone(),
            can_run: draft.unparsed_names.is_empty(),
            model: Model {
                name: draft.name.text.clone(),
                kind: draft.kind,
                doc: draft.attributes.doc.clone(),
                setup: Cost::ZERO,
                actions: Vec::new(),
                nodes: Vec::new(),
                transitions: Vec::new(),
                variables: Vec::new(),
                argument_cells: 0,
                always: Vec::new(),
                assumptions: Vec::new(),
                indices: Vec::new(),
                constants: Vec::new(),
                requirements: Vec::new(),
                activities: Vec::new(),
                pins: Vec::new(),
                risks: Vec::new(),
                limits,
                span: draft.name.span,
            },
        }
    }

    /// Reports an error that leaves the model's behaviour as it was meant.
    fn minor_error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.errors.push(Diagnostic::new(span, message, help));
    }

    /// Reports an error after which behaviour is no longer worth judging.
    fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.can_run = false;
        self.minor_error(span, message, help);
    }

    /// Every declaration, sorted by name.
    fn sorted_declarations(&self) -> Vec<&'d Declaration> {
        self.declared.values().map(|scoped| scoped.declaration).collect()
    }

    /// Whether a statement that did not parse, or an earlier error, may explain what is wrong with `name`.
    fn is_unparsed(&self, name: &str) -> bool {
        self.unparsed_names.contains(name)
    }

    /// Reads the attributes of the model and of all that it declares.
    fn declarations(&mut self) {
        self.requirements();
        let draft = self.scopes[0];
        self.model.setup =
            self.check_attributes(&draft.attributes, "a model", Allowed::COST).cost.unwrap_or_default();
        for Declaration { name, what, attributes, .. } in self.sorted_declarations() {
            match what {
                Declared::Action => self.action(name, attributes),
                // A state's attributes are read when it becomes a node.
                Declared::State => {}
                Declared::Decision => {
                    self.check_attributes(attributes, "a `decision`", Allowed::DECISION);
                }
                Declared::Activity(inner) => {
                    self.check_attributes(&inner.attributes, "a nested activity", Allowed::NOTHING);
                }
                other => {
                    self.check_attributes(attributes, &format!("a `{}`", other.keyword()), Allowed::NOTHING);
                }
            }
        }
    }

    fn action(&mut self, name: &Name, attributes: &Attributes) {
        let is_lts = self.model.kind == Kind::Lts;
        let allowed = if is_lts { Allowed::LTS_ACTION } else { Allowed::ACTION };
        let checked = self.check_attributes(attributes, "an action", allowed);
        let RiskAndDamage { risk, damage } = checked.risk.unwrap_or_default();
        self.model.actions.push(Action {
            name: name.text.clone(),
            doc: attributes.doc.clone(),
            risk,
            damage,
            cost: checked.cost.unwrap_or(Cost::SECOND),
            covers: checked.covers,
            is_observed: is_lts && attributes.observed.is_some(),
            arguments: Vec::new(),
        });
        self.model.risks.push(risk);
    }

    fn pins(&mut self) {
        // Built on first use, because most models have no pin.
        let known = OnceCell::new();
        let mut pins = Vec::new();
        for Declaration { name, what, attributes, .. } in self.sorted_declarations() {
            let Declared::Pin(pin) = what else { continue };
            let mut targets = Vec::new();
            for waypoint in &pin.waypoints {
                let has_unknown_types = !waypoint.arguments.is_empty() && !self.arguments.are_sound();
                if self.is_unparsed(&waypoint.name.text) || has_unknown_types {
                    continue;
                }
                if self.errors.len() >= MAX_ERRORS {
                    break;
                }
                match known.get_or_init(|| Targets::of(&self.model)).find(waypoint) {
                    Ok(target) => targets.push(target),
                    Err(error) => self.errors.push(error),
                }
            }
            let doc = attributes.doc.clone();
            pins.push((
                pin,
                Pin { name: name.text.clone(), doc, inputs: Vec::new(), targets, span: name.span },
            ));
        }
        for (written, pin) in pins {
            let inputs = self.pinned_inputs(written);
            self.model.pins.push(Pin { inputs, ..pin });
        }
    }

    fn unused(&mut self) {
        for Declaration { name, what, .. } in self.sorted_declarations() {
            if self.used.contains(name.text.as_str()) || self.is_unparsed(&name.text) {
                continue;
            }
            match what {
                Declared::Action if self.unresolved_nodes.is_empty() => {
                    self.minor_error(
                        name.span,
                        format!("action `{name}` is never used"),
                        "use it in an edge, or remove it",
                    );
                }
                Declared::Activity(_) => {
                    let help = format!("add a node that runs it, `call some_name: {name};`, or remove it");
                    self.minor_error(name.span, format!("activity `{name}` is never called"), help);
                }
                _ => {}
            }
        }
        if self.errors.is_empty() && self.model.actions.is_empty() {
            let message = format!("`{}` has no action, so it would test nothing", self.model.name);
            self.error(self.model.span, message, "declare one with `action name;`, and use it in an edge");
        }
    }
}
