//! A scenario as its inputs and choices: its replay, and its id.

use std::fmt;

use crate::hash::Fnv;
use crate::{Choice, Program, Role, State, StepError, Transition};

/// A scenario as all that it takes to run it again. It belongs to one [`Program`], but to no graph.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trace {
    /// One value for each of [`Program::inputs`].
    pub inputs: Vec<i64>,
    /// Every choice, in order. Plain control flow is a choice too, even where it is the only one.
    pub choices: Vec<Choice>,
    /// The arguments of all its steps, one after the other. [`Trace::moves`] pairs them with the choices.
    pub arguments: Vec<i64>,
}

/// A trace that the model allows, with every state on it.
#[derive(Clone, Debug)]
pub struct Replay<'p> {
    pub(crate) program: &'p Program,
    pub(crate) trace: Trace,
    pub(crate) states: Vec<State>,
    /// Where each choice's arguments start in the trace's, and then where they end. Empty if there are none.
    offsets: Vec<usize>,
}

/// Why a trace cannot be replayed or parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceError {
    /// The inputs are not one value each from their ranges, or break an `assume`.
    Inputs,
    /// The choice or name at this position, from 0, is not open there.
    NotEnabled(usize),
    /// The model itself has an error on the way.
    Model(StepError),
}

/// What names a scenario for good: 64-bit FNV-1a over the model's name, the inputs and every transition taken.
/// It survives changes to risks, costs and other paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScenarioId(pub u64);

impl Trace {
    /// The trace that starts with these inputs, and has not moved yet.
    pub fn new(inputs: Vec<i64>) -> Self {
        Self { inputs, ..Self::default() }
    }

    /// Adds a choice with its arguments.
    pub fn push(&mut self, choice: Choice, arguments: &[i64]) {
        self.choices.push(choice);
        self.arguments.extend_from_slice(arguments);
    }

    /// Each choice with its arguments. It has too few of them if the trace does.
    pub fn moves<'t>(&'t self, program: &'t Program) -> impl Iterator<Item = (Choice, &'t [i64])> {
        let mut rest = self.arguments.as_slice();
        self.choices.iter().map(move |&choice| {
            if rest.is_empty() {
                return (choice, rest);
            }
            let (own, later) = rest.split_at(program.arguments(choice.exit).len().min(rest.len()));
            rest = later;
            (choice, own)
        })
    }
}

impl Program {
    /// Runs a trace on the model alone. It need not end where a scenario may stop.
    ///
    /// # Errors
    /// If the model does not allow it.
    pub fn replay(&self, trace: Trace) -> Result<Replay<'_>, TraceError> {
        self.check_inputs(&trace.inputs)?;
        let mut states = vec![self.start(&trace.inputs)];
        if trace.choices.iter().any(|choice| choice.exit.index() >= self.exits.len()) {
            return Err(TraceError::NotEnabled(0));
        }
        for (position, (choice, arguments)) in trace.moves(self).enumerate() {
            let wanted = self.arguments(choice.exit);
            let are_legal = wanted.len() == arguments.len()
                && wanted.iter().zip(arguments).all(|(argument, &value)| argument.domain.contains(value));
            if !are_legal || !self.alternatives(&states[position], choice, arguments)?.contains(&choice) {
                return Err(TraceError::NotEnabled(position));
            }
            states.push(self.apply(&states[position], choice, arguments)?);
        }
        Ok(Replay::new(self, trace, states))
    }

    /// What is open beside a choice: all that takes no arguments, or else all that runs its action with these.
    fn alternatives(
        &self,
        state: &State,
        choice: Choice,
        arguments: &[i64],
    ) -> Result<Vec<Choice>, StepError> {
        match self.transition(choice).action {
            Some(action) if !arguments.is_empty() => self.enabled_for(state, action, arguments),
            _ => self.enabled(state),
        }
    }

    /// [`Program::replay`] for a trace that is known to be allowed. It tries no guards, and so is much faster.
    ///
    /// # Panics
    /// Perhaps, if the model does not allow it.
    pub fn replay_unchecked(&self, trace: Trace) -> Replay<'_> {
        let mut states = Vec::with_capacity(trace.choices.len() + 1);
        states.push(self.start(&trace.inputs));
        for (choice, arguments) in trace.moves(self) {
            states.push(self.apply_unchecked(&states[states.len() - 1], choice, arguments));
        }
        Replay::new(self, trace, states)
    }

    fn apply_unchecked(&self, state: &State, choice: Choice, arguments: &[i64]) -> State {
        let mut next = state.clone();
        if let Some(action) = self.transition(choice).action {
            self.bind(&mut next, action, arguments);
        }
        self.apply_with(&mut next, choice, &mut |_| {});
        next
    }

    /// Whether a scenario may start with these values: one for each input, from its range, that meet each `assume`.
    pub fn allows_inputs(&self, values: &[i64]) -> bool {
        let are_in_range = self.inputs().zip(values).all(|(input, &value)| input.domain.contains(value));
        if !are_in_range || self.inputs().count() != values.len() {
            return false;
        }
        let state = self.start(values);
        self.assumptions
            .iter()
            .all(|assumption| !matches!(assumption.term.eval(state.cells()), None | Some(0)))
    }

    pub(crate) fn check_inputs(&self, values: &[i64]) -> Result<(), TraceError> {
        if self.allows_inputs(values) { Ok(()) } else { Err(TraceError::Inputs) }
    }

    /// The first part of a scenario's id.
    pub fn hash_inputs(&self, values: &[i64]) -> u64 {
        let mut hash = Fnv::EMPTY.text(&self.name);
        for (input, &value) in self.inputs().zip(values) {
            hash = hash.text(&input.name).text(&input.domain.ty.show(value));
        }
        hash.0
    }

    /// The part that `enabled[index]` adds to a scenario's id, where `enabled` is all that is open in `state`: with no
    /// arguments, or for its action with these.
    pub fn hash_choice(&self, state: &State, enabled: &[Choice], index: usize, arguments: &[i64]) -> u64 {
        let transition = self.transition(enabled[index]);
        let from = self.exits[enabled[index].exit].from;
        let site = &self.sites[from];
        let mut hash = Fnv(transition.hash);
        if let Some(action) = transition.action
            && !arguments.is_empty()
        {
            hash = hash.text(&self.actions[action].arguments_text(arguments));
        }

        // Twins lie side by side, and only their rules tell them apart.
        if let Some(rule) = &transition.rule {
            let is_twin = |other: Option<&Choice>| {
                other.is_some_and(|&other| {
                    self.exits[other.exit].from == from && are_twins(self.transition(other), transition)
                })
            };
            if is_twin(enabled[..index].last()) || is_twin(enabled.get(index + 1)) {
                hash = hash.bytes(rule.as_bytes());
            }
        }

        // Two branches can stand at one node of an activity that both have called. Their calls tell them apart.
        if site.caller.is_some()
            && site.role == Role::Rest
            && state.tokens().any(|other| other != from && self.sites[other].node == site.node)
        {
            for caller in self.callers(from) {
                hash = hash.text(self.site_name(caller));
            }
        }

        // Racing branches can be twins too. The first adds nothing, so its id is the same as without a race.
        if site.role == Role::Race && index > 0 {
            hash = hash.text(transition.rule.as_deref().unwrap_or_default()).text(self.call_path(from));
        }
        hash.0
    }
}

fn are_twins(one: &Transition, other: &Transition) -> bool {
    one.to == other.to && one.label == other.label
}

impl<'p> Replay<'p> {
    fn new(program: &'p Program, trace: Trace, states: Vec<State>) -> Self {
        let mut offsets = Vec::new();
        if !trace.arguments.is_empty() {
            offsets.push(0);
            for choice in &trace.choices {
                offsets.push(offsets[offsets.len() - 1] + program.arguments(choice.exit).len());
            }
        }
        Self { program, trace, states, offsets }
    }

    /// Adds a choice that is known to be open at the end, as [`Program::replay_unchecked`] would.
    pub fn push(&mut self, choice: Choice, arguments: &[i64]) {
        let length = self.trace.choices.len();
        self.states.push(self.program.apply_unchecked(&self.states[length], choice, arguments));
        self.trace.push(choice, arguments);
        if !self.trace.arguments.is_empty() {
            self.offsets.resize(length + 1, 0);
            self.offsets.push(self.trace.arguments.len());
        }
    }

    /// Takes back the last choice, if there is one.
    pub fn pop(&mut self) {
        let Some(choice) = self.trace.choices.pop() else { return };
        self.states.pop();
        self.offsets.pop();
        self.trace.arguments.truncate(self.trace.arguments.len() - self.program.arguments(choice.exit).len());
        if self.trace.arguments.is_empty() {
            self.offsets.clear();
        }
    }

    /// The choices that the system could make in place of the one at a position, that one included.
    ///
    /// # Panics
    /// If the trace has no such position.
    pub fn open_rivals(&self, position: usize) -> Vec<Choice> {
        let (mut open, index) = self.alternatives(position);
        let own = open[index];
        open.retain(|&other| self.program.are_rivals(own, other));
        open
    }

    /// The arguments of the choice at a position.
    pub fn arguments(&self, position: usize) -> &[i64] {
        if self.offsets.is_empty() {
            return &[];
        }
        &self.trace.arguments[self.offsets[position]..self.offsets[position + 1]]
    }

    /// The program that it ran on.
    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// The trace.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// The state before each choice, and then the last one.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// Whether it ends where a scenario may stop.
    pub fn is_complete(&self) -> bool {
        self.program.can_stop(&self.states[self.trace.choices.len()])
    }

    /// The scenario's id.
    pub fn id(&self) -> ScenarioId {
        let mut parts = vec![self.program.hash_inputs(&self.trace.inputs)];
        for position in 0..self.trace.choices.len() {
            let (enabled, index) = self.alternatives(position);
            parts.push(self.program.hash_choice(
                &self.states[position],
                &enabled,
                index,
                self.arguments(position),
            ));
        }
        ScenarioId::of(parts)
    }

    /// All that was open at a position of the trace, and which of it was chosen.
    ///
    /// # Panics
    /// If the trace has no such position.
    pub fn alternatives(&self, position: usize) -> (Vec<Choice>, usize) {
        let choice = self.trace.choices[position];
        let enabled = self.program.alternatives(&self.states[position], choice, self.arguments(position));
        let enabled = enabled.expect("it has been replayed");
        let index = enabled.iter().position(|&open| open == choice);
        (enabled, index.expect("it has been replayed"))
    }
}

impl ScenarioId {
    /// The id that is made of [`Program::hash_inputs`] and each [`Program::hash_choice`].
    pub fn of(parts: impl IntoIterator<Item = u64>) -> Self {
        let mut hash = Fnv::EMPTY;
        for part in parts {
            hash = hash.bytes(&part.to_le_bytes());
        }
        Self(hash.0)
    }
}

/// All sixteen hex digits. A plan shows the first six, or more where two ids clash.
impl fmt::Display for ScenarioId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl From<StepError> for TraceError {
    fn from(error: StepError) -> Self {
        Self::Model(error)
    }
}

impl fmt::Display for TraceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Inputs => {
                f.write_str("each input needs one value from its range, and each `assume` must hold")
            }
            Self::NotEnabled(position) => write!(f, "the model does not allow choice {} there", position + 1),
            Self::Model(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for TraceError {}
