//! The step function: where a model starts, what it can do, what that does, and where it may stop.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::{
    ActionId, Destination, Effect, Element, ExitId, Guard, Program, Role, SiteId, TransitionId, VariableId,
};

/// Where a model stands: its variables' values, and its tokens.
#[derive(Debug, PartialEq, Eq)]
pub struct State {
    /// The values, the arguments, and then the sites of the tokens in ascending order. One allocation, because graphs
    /// hold millions.
    cells: Vec<i64>,
    variables: u32,
    first_token: u32,
}

/// One thing that a model can do next. [`Program::transition`] says what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// An index in the transition's guard or effects is out of bounds.
    OutOfBounds {
        /// The transition.
        transition: TransitionId,
        /// The [`Element::number`](crate::Element::number).
        element: usize,
        /// The index.
        index: i64,
    },
    /// The property at this position of [`Program::always`] does not hold.
    Broken(usize),
    /// An effect takes its variable out of its range.
    OutOfRange {
        /// The transition.
        transition: TransitionId,
        /// The position of the effect.
        effect: usize,
        /// The variable.
        variable: VariableId,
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
        let mut cells = Vec::with_capacity(self.variables.len() + self.argument_cells + 1);
        for variable in &self.variables {
            cells.push(match variable.first {
                Some(first) => first,
                None => *inputs.next().expect("each input has a value"),
            });
        }
        cells.resize(cells.len() + self.argument_cells, 0);
        let first_token = cells.len() as u32;
        cells.push(cell(self.first_site));
        State { cells, variables: self.variables.len() as u32, first_token }
    }

    /// The position of the first property of [`Program::always`] that does not hold in `state`.
    pub fn broken(&self, state: &State) -> Option<usize> {
        self.always.iter().position(|property| matches!(property.term.eval(&state.cells), None | Some(0)))
    }

    /// The choices that are open in `state`, but for those of actions with arguments.
    ///
    /// # Errors
    /// If a guard is undefined. No model that was explored whole has such an error.
    pub fn enabled(&self, state: &State) -> Result<Vec<Choice>, StepError> {
        let mut choices = Vec::new();
        first_error(|observe| self.enabled_with(state, &mut choices, observe))?;
        Ok(choices)
    }

    /// The choices that run `action` with these arguments in `state`.
    ///
    /// # Errors
    /// As for [`Program::enabled`].
    pub fn enabled_for(
        &self,
        state: &State,
        action: ActionId,
        arguments: &[i64],
    ) -> Result<Vec<Choice>, StepError> {
        let mut bound = state.clone();
        self.bind(&mut bound, action, arguments);
        let mut choices = Vec::new();
        for rivals in self.rivals(state) {
            if self.transitions[self.exits[rivals[0]].transition].action == Some(action) {
                self.try_open_among(rivals, &bound, &mut choices)?;
            }
        }
        Ok(choices)
    }

    /// The state after a choice that is open in `state` with these arguments.
    ///
    /// # Errors
    /// If an effect is undefined, leaves its variable's range or breaks an `always`. No model that was explored whole
    /// has such an error.
    ///
    /// # Panics
    /// If no token stands where the choice starts.
    pub fn apply(&self, state: &State, choice: Choice, arguments: &[i64]) -> Result<State, StepError> {
        let mut next = state.clone();
        if let Some(action) = self.transition(choice).action {
            self.bind(&mut next, action, arguments);
        }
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
        let is_passing = |&token: &i64| role(token).is_passing();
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

    /// The exits that could be taken next, in groups: the outcomes of one decision, or the transitions of one state
    /// and action.
    pub fn rivals(&self, state: &State) -> impl Iterator<Item = &[ExitId]> {
        self.movable(state).flat_map(|token| self.rivals_at(token))
    }

    /// The exits of one site, in those groups.
    pub fn rivals_at(&self, site: SiteId) -> impl Iterator<Item = &[ExitId]> {
        let action = |exit: ExitId| self.transitions[self.exits[exit].transition].action;
        self.sites[site].exits.chunk_by(move |&a, &b| action(a) == action(b))
    }

    /// Whether two choices are in one of those groups.
    pub fn are_rivals(&self, one: Choice, other: Choice) -> bool {
        self.exits[one.exit].from == self.exits[other.exit].from
            && self.transition(one).action == self.transition(other).action
    }

    /// Puts an action's arguments where guards and effects read them. They stay until no token is passing through.
    pub fn bind(&self, state: &mut State, action: ActionId, arguments: &[i64]) {
        for (position, &value) in arguments.iter().enumerate() {
            if let Some(cell) = self.actions[action].arguments[position].cell {
                state.cells[cell] = value;
            }
        }
    }

    /// [`Program::enabled`], which adds to `choices` and tells `observe` of each shut guard and each error.
    pub fn enabled_with(&self, state: &State, choices: &mut Vec<Choice>, observe: &mut dyn FnMut(Event)) {
        for token in self.movable(state) {
            for rivals in self.rivals_at(token) {
                if self.arguments(rivals[0]).is_empty() {
                    self.open_among(rivals, state, choices, observe);
                }
            }
        }
    }

    /// Adds the open ones of one group of [`Program::rivals`]. Their arguments must be [bound](Program::bind).
    pub fn open_among(
        &self,
        rivals: &[ExitId],
        state: &State,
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
                Guard::If(term) => match term.eval(&state.cells) {
                    Some(0) => observe(Event::GuardShut(transition)),
                    Some(_) => choices.push(Choice { exit }),
                    None => observe(Event::Error(undefined(transition, term.out_of_bounds(&state.cells)))),
                },
            }
        }
        if let Some(exit) = otherwise
            && choices.len() == before
        {
            choices.push(Choice { exit });
        }
    }

    /// [`Program::open_among`] for whoever needs only the first error.
    ///
    /// # Errors
    /// As for [`Program::enabled`].
    pub fn try_open_among(
        &self,
        rivals: &[ExitId],
        state: &State,
        choices: &mut Vec<Choice>,
    ) -> Result<(), StepError> {
        first_error(|observe| self.open_among(rivals, state, choices, observe))
    }

    /// [`Program::apply`], which changes `state` itself and tells `observe` of each change and each error. The
    /// arguments must be [bound](Program::bind).
    pub fn apply_with(&self, state: &mut State, choice: Choice, observe: &mut dyn FnMut(Event)) {
        let exit = self.exits[choice.exit];
        let mut has_changed = false;
        for position in 0..self.transitions[exit.transition].effects.len() {
            match self.assign(exit.transition, position, &mut state.cells) {
                Ok(false) => {}
                Ok(true) => {
                    has_changed = true;
                    observe(Event::Changed(exit.transition, position));
                }
                Err(error) => observe(Event::Error(error)),
            }
        }
        if has_changed && let Some(property) = self.broken(state) {
            observe(Event::Error(StepError::Broken(property)));
        }
        let token = state.token_cells().binary_search(&cell(exit.from)).expect("the choice is open");
        state.cells.remove(state.first_token as usize + token);
        self.arrive(state, exit.to);
        if self.argument_cells > 0 && !state.tokens().any(|token| self.sites[token].role.is_passing()) {
            state.cells[state.variables as usize..state.first_token as usize].fill(0);
        }
    }

    /// Applies one effect, and says whether that changed anything.
    fn assign(&self, transition: TransitionId, effect: usize, cells: &mut [i64]) -> Result<bool, StepError> {
        let Effect { destination, value: term } = &self.transitions[transition].effects[effect];
        let Some(value) = term.eval(cells) else {
            return Err(undefined(transition, term.out_of_bounds(cells)));
        };
        let (mut cell, end) = match destination {
            Destination::Variable(variable) => (variable.index(), variable.index() + 1),
            Destination::Array(array) => (array.first.index(), array.cells().end),
            Destination::Element(element) => match element.cell(cells) {
                Some(cell) => (cell, cell + 1),
                None => return Err(undefined(transition, element.out_of_bounds(cells))),
            },
        };
        let variable = VariableId::new(cell);
        if !self.variables[variable].domain.contains(value) {
            return Err(StepError::OutOfRange { transition, effect, variable, value });
        }
        let mut has_changed = false;
        while cell < end {
            has_changed |= cells[cell] != value;
            cells[cell] = value;
            cell += 1;
        }
        Ok(has_changed)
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
                state.cells.insert(state.first_token as usize + position, cell(at));
                return;
            }
        }
        for &next in &here.onward {
            self.arrive(state, next);
        }
    }
}

fn undefined(transition: TransitionId, out_of_bounds: Option<(&Element, i64)>) -> StepError {
    match out_of_bounds {
        Some((element, index)) => StepError::OutOfBounds { transition, element: element.number, index },
        None => StepError::Undefined(transition),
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
        &self.cells[..self.variables as usize]
    }

    /// What a [`Term`](crate::Term) reads: the values, and then the arguments that are bound.
    #[inline(always)]
    pub fn cells(&self) -> &[i64] {
        &self.cells[..self.first_token as usize]
    }

    /// The site of each token. An activity that has ended has none.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = SiteId> + Clone {
        self.token_cells().iter().map(|&token| site(token))
    }

    #[inline(always)]
    fn token_cells(&self) -> &[i64] {
        &self.cells[self.first_token as usize..]
    }

    fn remove_tokens(&mut self, is_meant: impl Fn(SiteId) -> bool) {
        self.cells.extract_if(self.first_token as usize.., |&mut token| is_meant(site(token))).for_each(drop);
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), variables: self.variables, first_token: self.first_token }
    }

    // The derived one would allocate.
    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        self.variables = source.variables;
        self.first_token = source.first_token;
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
            Self::OutOfBounds { index, .. } => write!(f, "the index {index} is out of bounds"),
            Self::Broken(_) => f.write_str("an `always` does not hold"),
            Self::OutOfRange { value, .. } => {
                write!(f, "an effect takes its variable out of range, to {value}")
            }
        }
    }
}

impl std::error::Error for StepError {}
