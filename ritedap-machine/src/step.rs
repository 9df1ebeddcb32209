//! The step function: where a model starts, what it can do, what that does, and where it may stop.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::{ExitId, Guard, Program, Role, SiteId, TransitionId};

/// Where a model stands: its variables' values, and its tokens.
#[derive(Debug, PartialEq, Eq)]
pub struct State {
    /// The values, and then the sites of the tokens in ascending order. One allocation, because graphs hold millions.
    cells: Vec<i64>,
    variables: usize,
}

/// One thing that a model can do next. [`Program::transition`] says what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Choice {
    /// The exit that a token takes.
    pub exit: ExitId,
}

/// What happens inside a step, for whoever analyses a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The transition's `if` does not hold.
    GuardShut(TransitionId),
    /// The transition's effect at this position changes its variable.
    Changed(TransitionId, usize),
    /// The model has an error here. The step goes on as if the guard were shut, or the effect left out.
    Error(StepError),
}

/// An error of the model that a step runs into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepError {
    /// The transition's guard or effect overflows, or divides by zero.
    Undefined(TransitionId),
    /// An effect takes its variable out of its range.
    OutOfRange {
        /// The transition.
        transition: TransitionId,
        /// The position of the effect.
        effect: usize,
        /// What the variable would become.
        value: i64,
    },
}

impl Program {
    /// The first state, with one value for each of [`Program::inputs`].
    ///
    /// # Panics
    /// If there are too few values.
    pub fn start(&self, inputs: &[i64]) -> State {
        let mut inputs = inputs.iter();
        let mut cells = Vec::with_capacity(self.variables.len() + 1);
        for variable in &self.variables {
            cells.push(match variable.first {
                Some(first) => first,
                None => *inputs.next().expect("each input has a value"),
            });
        }
        cells.push(cell(self.first_site));
        State { cells, variables: self.variables.len() }
    }

    /// The choices that are open in `state`.
    ///
    /// # Errors
    /// If a guard overflows or divides by zero. No model that compiles does that.
    pub fn enabled(&self, state: &State) -> Result<Vec<Choice>, StepError> {
        let mut choices = Vec::new();
        first_error(|observe| self.enabled_with(state, &mut choices, observe))?;
        Ok(choices)
    }

    /// The state after a choice that is open in `state`.
    ///
    /// # Errors
    /// If an effect is undefined, or leaves its variable's range. No model that compiles does that.
    ///
    /// # Panics
    /// If no token stands where the choice starts.
    pub fn apply(&self, state: &State, choice: Choice) -> Result<State, StepError> {
        let mut next = state.clone();
        first_error(|observe| self.apply_with(&mut next, choice, observe))?;
        Ok(next)
    }

    /// Whether a scenario may stop in `state`: an activity has ended, or an LTS is in a final state or has none.
    pub fn can_stop(&self, state: &State) -> bool {
        match state.token_cells().first() {
            Some(&token) => self.sites[site(token)].can_stop,
            None => true,
        }
    }

    /// The tokens whose turn it is. What follows an action happens with it, so the first token that is passing
    /// through goes before any other. If that one starts a branch that races, another such branch may go instead.
    pub fn movable(&self, state: &State) -> impl Iterator<Item = SiteId> {
        let mut tokens = state.token_cells();
        let role = |token: i64| self.sites[site(token)].role;
        let is_passing = |&token: &i64| matches!(role(token), Role::Pass | Role::Race | Role::Follow(_));
        let mut is_race = false;
        let mut follower = None;
        if let Some(first) = tokens.iter().position(is_passing) {
            if role(tokens[first]) != Role::Race {
                tokens = &tokens[first..=first];
            } else if let Some(ahead) =
                tokens.iter().position(|&token| self.has_overtaken(token, tokens[first]))
            {
                tokens = &tokens[ahead..=ahead];
            } else {
                is_race = true;
                follower = tokens.iter().copied().find(|&token| matches!(role(token), Role::Follow(_)));
            }
        }
        let may_move = move |&token: &i64| !is_race || role(token) == Role::Race || follower == Some(token);
        tokens.iter().copied().filter(may_move).map(site)
    }

    /// Whether a token is in a later branch of the fork at which another still waits. It then keeps its lead.
    fn has_overtaken(&self, token: i64, waiting: i64) -> bool {
        let Role::Follow(entry) = self.sites[site(token)].role else { return false };
        let (own, other) = (&self.sites[entry], &self.sites[site(waiting)]);
        entry > site(waiting) && own.node == other.node && own.caller == other.caller
    }

    /// [`Program::enabled`], which adds to `choices` and tells `observe` of each shut guard and each error.
    pub fn enabled_with(&self, state: &State, choices: &mut Vec<Choice>, observe: &mut dyn FnMut(Event)) {
        let action = |exit: ExitId| self.transitions[self.exits[exit].transition].action;
        for token in self.movable(state) {
            for rivals in self.sites[token].exits.chunk_by(|&a, &b| action(a) == action(b)) {
                self.open_among(rivals, state.values(), choices, observe);
            }
        }
    }

    /// Adds the open ones among the outcomes of one decision, or the transitions of one state and action.
    fn open_among(
        &self,
        rivals: &[ExitId],
        values: &[i64],
        choices: &mut Vec<Choice>,
        observe: &mut dyn FnMut(Event),
    ) {
        let before = choices.len();
        let mut otherwise = None;
        for &exit in rivals {
            let transition = self.exits[exit].transition;
            match &self.transitions[transition].guard {
                Guard::Always => choices.push(Choice { exit }),
                Guard::Else => otherwise = Some(exit),
                Guard::If(term) => match term.eval(values) {
                    Some(0) => observe(Event::GuardShut(transition)),
                    Some(_) => choices.push(Choice { exit }),
                    None => observe(Event::Error(StepError::Undefined(transition))),
                },
            }
        }
        if let Some(exit) = otherwise
            && choices.len() == before
        {
            choices.push(Choice { exit });
        }
    }

    /// [`Program::apply`], which changes `state` itself and tells `observe` of each change and each error.
    pub fn apply_with(&self, state: &mut State, choice: Choice, observe: &mut dyn FnMut(Event)) {
        let exit = self.exits[choice.exit];
        let transition = exit.transition;
        for (position, effect) in self.transitions[transition].effects.iter().enumerate() {
            let variable = &self.variables[effect.variable];
            match effect.value.eval(&state.cells) {
                None => observe(Event::Error(StepError::Undefined(transition))),
                Some(value) if value < variable.low || value > variable.high => {
                    observe(Event::Error(StepError::OutOfRange { transition, effect: position, value }));
                }
                Some(value) if value == state.cells[effect.variable] => {}
                Some(value) => {
                    state.cells[effect.variable] = value;
                    observe(Event::Changed(transition, position));
                }
            }
        }
        let token = state.token_cells().binary_search(&cell(exit.from)).expect("the choice is open");
        state.cells.remove(state.variables + token);
        self.arrive(state, exit.to);
    }

    /// Puts a token on a site, and lets it go on for as long as it need not take a transition.
    fn arrive(&self, state: &mut State, at: SiteId) {
        let here = &self.sites[at];
        match here.role {
            Role::End => state.remove_tokens(|token| match here.caller {
                Some(call) => self.callers(token).any(|caller| caller == call),
                None => true,
            }),
            Role::Gather(count)
                if state.tokens().filter(|&token| token == at).count() + 1 == count as usize =>
            {
                state.remove_tokens(|token| token == at);
            }
            _ => {
                let position = state.token_cells().partition_point(|&token| token < cell(at));
                state.cells.insert(state.variables + position, cell(at));
                return;
            }
        }
        for &next in &here.onward {
            self.arrive(state, next);
        }
    }
}

fn first_error(step: impl FnOnce(&mut dyn FnMut(Event))) -> Result<(), StepError> {
    let mut result = Ok(());
    step(&mut |event| {
        if let (Event::Error(error), Ok(())) = (event, result) {
            result = Err(error);
        }
    });
    result
}

#[inline(always)]
fn cell(site: SiteId) -> i64 {
    site.index() as i64
}

#[inline(always)]
fn site(cell: i64) -> SiteId {
    SiteId::new(cell as usize)
}

impl State {
    /// The value of each variable.
    #[inline(always)]
    pub fn values(&self) -> &[i64] {
        &self.cells[..self.variables]
    }

    /// The site of each token. An activity that has ended has none.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = SiteId> + Clone {
        self.token_cells().iter().map(|&token| site(token))
    }

    #[inline(always)]
    fn token_cells(&self) -> &[i64] {
        &self.cells[self.variables..]
    }

    fn remove_tokens(&mut self, is_meant: impl Fn(SiteId) -> bool) {
        self.cells.extract_if(self.variables.., |&mut token| is_meant(site(token))).for_each(drop);
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), variables: self.variables }
    }

    // The derived one would allocate.
    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        self.variables = source.variables;
    }
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        i64::hash_slice(&self.cells, hasher);
    }
}

impl Choice {
    /// The choice to take this exit.
    pub const fn new(exit: ExitId) -> Self {
        Self { exit }
    }
}

impl fmt::Display for StepError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Undefined(_) => f.write_str("a guard or an effect overflows or divides by zero"),
            Self::OutOfRange { value, .. } => {
                write!(f, "an effect takes its variable out of range, to {value}")
            }
        }
    }
}

impl std::error::Error for StepError {}
