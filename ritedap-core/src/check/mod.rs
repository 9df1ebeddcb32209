//! From a draft to a model. Each pass reports what it finds and carries on with its best guess, so that one
//! run shows every fault, and none twice.

mod edges;
mod flow;
mod forks;
mod names;
mod notes;
mod resolve;
mod terms;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::draft::{Declaration, Declared, Draft, Kind};
use crate::explore::explore;
use crate::limits::{MAX_FAULTS, too_many_parts};
use crate::model::{Action, ActivityId, Outline, Pin, Stops};
use crate::{Cost, Diagnostic, Error, ErrorKind, Limits, Model, Place, Set};
use notes::Takes;

struct Checker<'d> {
    /// The model, and then its nested activities.
    scopes: Vec<&'d Draft>,
    declared: BTreeMap<&'d str, (&'d Declaration, ActivityId)>,
    used: Set<&'d str>,
    /// Names that a reported fault may explain, so that they get no other.
    garbled: Set<&'d str>,
    /// Whether every edge leads where it was meant to, so that what is reachable can be judged.
    is_connected: bool,
    /// The value of each constant that has been looked at: `None` while it is worked out, or if it is faulty.
    constants: BTreeMap<&'d str, Option<i64>>,
    /// Nodes that stand in for unknown names.
    phantoms: Vec<crate::model::NodeId>,
    outline: Outline,
    faults: Vec<Diagnostic>,
    /// Whether the outline still means what the user meant, so that its behaviour can be judged.
    runs: bool,
}

impl Draft {
    /// Checks the model, within the default [`Limits`].
    ///
    /// # Errors
    /// With every fault of the model, or the limit that it passes.
    pub fn check(&self) -> Result<Model, Error> {
        self.check_within(Limits::DEFAULT)
    }

    /// Checks the model. The limits hold for its plans too.
    ///
    /// # Errors
    /// With every fault of the model, or the limit that it passes.
    pub fn check_within(&self, limits: Limits) -> Result<Model, Error> {
        if self.parts() > limits.parts {
            return Err(Error::new(ErrorKind::Limit, [too_many_parts(self.name.place, limits.parts)]));
        }
        let mut checker = Checker::new(self);
        checker.names();
        checker.declarations();
        checker.variables();
        checker.edges();
        checker.flow();
        checker.pins();
        checker.unused();

        let Checker { outline, mut faults, runs, .. } = checker;
        if runs {
            match explore(&outline, &limits) {
                Ok(explored) => {
                    let model = Model { outline, explored, limits };
                    faults.extend(
                        crate::derive::check_pins(&model).map_err(|error| error.or_at(self.name.place))?,
                    );
                    if faults.is_empty() {
                        return Ok(model);
                    }
                }
                Err(error) if faults.is_empty() => return Err(error.or_at(self.name.place)),
                Err(error) => faults.extend_from_slice(error.diagnostics()),
            }
        }
        faults.truncate(MAX_FAULTS);
        Err(Error::new(ErrorKind::Model, faults).or_at(self.name.place))
    }
}

impl<'d> Checker<'d> {
    fn new(draft: &'d Draft) -> Self {
        Self {
            // An activity in an LTS is one fault, whatever it holds.
            scopes: if draft.kind == Kind::Lts { vec![draft] } else { draft.scopes() },
            declared: BTreeMap::new(),
            used: Set::default(),
            garbled: draft.garbled.iter().map(String::as_str).collect(),
            is_connected: true,
            constants: BTreeMap::new(),
            phantoms: Vec::new(),
            faults: draft.syntax_errors.clone(),
            runs: draft.garbled.is_empty(),
            outline: Outline {
                name: draft.name.text.clone(),
                kind: draft.kind,
                doc: draft.notes.doc.clone(),
                setup: Cost::ZERO,
                actions: Vec::new(),
                nodes: Vec::new(),
                transitions: Vec::new(),
                variables: Vec::new(),
                constants: Vec::new(),
                requirements: Vec::new(),
                activities: Vec::new(),
                pins: Vec::new(),
                risks: Vec::new(),
                place: draft.name.place,
            },
        }
    }

    /// Reports a fault that leaves the model's behaviour as it was meant.
    fn flaw(&mut self, place: Place, message: impl Into<String>, help: impl Into<String>) {
        self.faults.push(Diagnostic::new(place, message, help));
    }

    /// Reports a fault after which behaviour is no longer worth judging.
    fn fault(&mut self, place: Place, message: impl Into<String>, help: impl Into<String>) {
        self.runs = false;
        self.flaw(place, message, help);
    }

    /// Every declaration, by name.
    fn all(&self) -> Vec<(&'d Declaration, ActivityId)> {
        self.declared.values().copied().collect()
    }

    /// Reads the attributes of the model and of all that it declares.
    fn declarations(&mut self) {
        self.requirements();
        let model = self.scopes[0];
        self.outline.setup = self.read(&model.notes, "a model", Takes::COST).cost.unwrap_or_default();
        for (Declaration { name, what, notes }, _) in self.all() {
            match what {
                Declared::Action => {
                    let read = self.read(notes, "an action", Takes::ACTION);
                    let (risk, damage) = read.risk.unwrap_or_default();
                    let (name, doc, cost) =
                        (name.text.clone(), notes.doc.clone(), read.cost.unwrap_or(Cost::SECOND));
                    self.outline.actions.push(Action { name, doc, risk, damage, cost, covers: read.covers });
                    self.outline.risks.push(risk);
                }
                Declared::State => {}
                Declared::Activity(inner) => {
                    drop(self.read(&inner.notes, "a nested activity", Takes::NOTHING))
                }
                other => drop(self.read(notes, &format!("a `{}`", other.keyword()), Takes::NOTHING)),
            }
        }
    }

    fn pins(&mut self) {
        let (known, mut pins) = (OnceCell::new(), Vec::new());
        for (Declaration { name, what, notes }, _) in self.all() {
            let Declared::Pin(waypoints) = what else { continue };
            let mut stops = Vec::new();
            for waypoint in
                waypoints.iter().filter(|waypoint| !self.garbled.contains(waypoint.name.text.as_str()))
            {
                if self.faults.len() >= MAX_FAULTS {
                    break;
                }
                match known.get_or_init(|| Stops::of(&self.outline)).find(waypoint) {
                    Ok(stop) => stops.push((stop, waypoint.name.place)),
                    Err(fault) => self.faults.push(fault),
                }
            }
            pins.push(Pin { name: name.text.clone(), doc: notes.doc.clone(), stops, place: name.place });
        }
        self.outline.pins = pins;
    }

    fn unused(&mut self) {
        for (Declaration { name, what, .. }, _) in self.all() {
            if self.used.contains(name.text.as_str()) || self.garbled.contains(name.text.as_str()) {
                continue;
            }
            match what {
                Declared::Action if self.phantoms.is_empty() => {
                    self.flaw(
                        name.place,
                        format!("action `{name}` is never used"),
                        "use it in an edge, or remove it",
                    );
                }
                Declared::Activity(_) => {
                    let help = format!("add a node that runs it, `call some_name: {name};`, or remove it");
                    self.flaw(name.place, format!("activity `{name}` is never called"), help);
                }
                _ => {}
            }
        }
        if self.faults.is_empty() && self.outline.actions.is_empty() {
            let message = format!("`{}` has no action, so it would test nothing", self.outline.name);
            self.fault(self.outline.place, message, "declare one with `action name;`, and use it in an edge");
        }
    }
}
