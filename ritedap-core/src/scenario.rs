//! One path through a model, with its inputs.

use std::fmt;
use std::sync::{Arc, OnceLock};

use ritedap_machine::{Program, Replay, ScenarioId, Trace};

use crate::draft::Kind;
use crate::model::{RiskId, TransitionId, Variable};
use crate::{Cost, Map, Model, Risk};

/// One path through a model, with its inputs: a [`Trace`] that knows its model. It becomes one test.
#[derive(Clone)]
pub struct Scenario<'m> {
    pub(crate) model: &'m Model,
    program: Arc<Program>,
    trace: Trace,
    id: OnceLock<ScenarioId>,
}

impl<'m> Scenario<'m> {
    /// The model must allow the trace.
    pub(crate) fn new(model: &'m Model, program: Arc<Program>, trace: Trace) -> Self {
        Self { model, program, trace, id: OnceLock::new() }
    }

    pub(crate) fn with_id(self, id: ScenarioId) -> Self {
        Self { id: id.into(), ..self }
    }

    /// The model that it is a path through.
    pub fn model(&self) -> &'m Model {
        self.model
    }

    /// Its inputs and choices.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// Its trace with every state on it, which also prints it as a pin.
    pub fn replay(&self) -> Replay<'_> {
        self.program.replay(self.trace.clone()).expect("the model allows a scenario")
    }

    /// Its id.
    pub fn id(&self) -> ScenarioId {
        *self.id.get_or_init(|| self.replay().id())
    }

    /// The sum of the risks of its steps. Every run of an action counts.
    pub fn risk(&self) -> Risk {
        self.risk_ids().map(|id| self.model[id]).sum()
    }

    /// The time to set it up and run it.
    pub fn cost(&self) -> Cost {
        self.model.setup + self.transitions().map(|id| self.model[id].cost).sum()
    }

    /// The actions that it runs.
    pub fn steps(&self) -> impl Iterator<Item = &'m str> {
        let model = self.model;
        self.transitions().filter_map(move |id| Some(model[model[id].action?].name.as_str()))
    }

    /// The transitions that it takes.
    pub fn transitions(&self) -> impl DoubleEndedIterator<Item = TransitionId> + ExactSizeIterator {
        let exits = &self.program.exits;
        self.trace.choices.iter().map(move |choice| exits[choice.exit].transition)
    }

    /// The transitions that it takes, each with the values of its action's arguments.
    pub fn transitions_with_arguments(&self) -> impl Iterator<Item = (TransitionId, &[i64])> {
        let exits = &self.program.exits;
        self.trace
            .moves(&self.program)
            .map(move |(choice, arguments)| (exits[choice.exit].transition, arguments))
    }

    /// The inputs, and the value of each.
    pub fn inputs(&self) -> impl Iterator<Item = (&'m Variable, i64)> {
        self.model.inputs().zip(self.trace.inputs.iter().copied())
    }

    /// Its steps and outcomes as a reader follows them: `charge_card(500)`, `payment.declined`. In an LTS, its transitions.
    pub fn story(&self) -> impl Iterator<Item = String> {
        let model = self.model;
        self.transitions_with_arguments().filter_map(move |(id, values)| {
            let arguments =
                model[id].action.map(|action| self.program.actions[action].arguments_text(values));
            let arguments = arguments.unwrap_or_default();
            match model.kind {
                Kind::Lts => Some(model.arrow_with(id, &arguments)),
                Kind::Activity => Some(model.word(id)? + &arguments),
            }
        })
    }

    /// The similarity paper's function: identical transitions divided by the mean length, from 0 to 1.
    /// A transition that both take twice counts twice.
    pub fn similarity(&self, other: &Self) -> f64 {
        let mut unmatched = Map::<TransitionId, usize>::default();
        for id in self.transitions() {
            *unmatched.entry(id).or_default() += 1;
        }
        let mut identical = 0;
        for id in other.transitions() {
            if let Some(left @ 1..) = unmatched.get_mut(&id) {
                *left -= 1;
                identical += 1;
            }
        }
        2.0 * f64::from(identical) / (self.len() + other.len()) as f64
    }

    /// How many transitions it takes.
    pub(crate) fn len(&self) -> usize {
        self.trace.choices.len()
    }

    pub(crate) fn risk_ids(&self) -> impl Iterator<Item = RiskId> {
        self.transitions().filter_map(|id| self.model[id].risk_id)
    }
}

impl PartialEq for Scenario<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.model, other.model) && self.trace == other.trace
    }
}

impl Eq for Scenario<'_> {}

impl fmt::Debug for Scenario<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.story()).finish()
    }
}
