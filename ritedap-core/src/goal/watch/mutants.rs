//! The model with one slip in it, stepped beside the right one.
//!
//! There is one copy of the program. A slip is patched into it for a step and taken out again, and only where its
//! own transition could be taken. All other steps are the model's own, so all mutants share them.

use std::sync::Arc;

use ritedap_machine::{
    ActionId, Choice, Effect, Event, ExitId, Guard, Kind, Program, SiteId, State, Term, TransitionId,
    Variable,
};

use crate::explore::{ArgumentsId, StateGraph};
use crate::graph::{EdgeId, VertexId};
use crate::{Map, Set};

ritedap_machine::ids! {
    /// A state of a mutant. The explored ones keep their numbers, and others come after them.
    pub(crate) ShadowId;
}

/// A step of the step function costs about as much as so many steps from a table.
const STEP_COST: u64 = 12;

/// A single mistake in implementing a transition.
#[derive(Clone, Debug)]
pub(super) struct Slip {
    pub transition: TransitionId,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub(super) enum Change {
    Guard(Term),
    /// The effect at this position is left out.
    Effect(usize),
    /// In an LTS, it leads to this state.
    Target(SiteId),
}

/// What a mutant does when a scenario takes an edge of the right model.
pub(super) struct Response {
    pub takes_the_same: bool,
    pub has_wrong_output: bool,
    /// Whether it makes another choice that the model leaves to the system. That fails no test.
    pub is_allowed_detour: bool,
    /// `None` where it has strayed too far to be followed.
    pub next: Option<ShadowId>,
}

/// One thing that a mutant can do in a state.
#[derive(Clone, Copy, Debug)]
struct Move {
    choice: Choice,
    transition: TransitionId,
    action: Option<ActionId>,
    /// Whether it is the only one of its action.
    is_alone: bool,
    to: Option<ShadowId>,
}

#[derive(Debug)]
pub(super) struct Mutants {
    states: Arc<StateGraph>,
    program: Program,
    /// For each transition, a number for its output, or 0 for none.
    outputs: Vec<usize>,
    /// The states that only mutants reach.
    strays: Set<State>,
    /// By [`ShadowId`], the moves with no slip and no arguments.
    moves: Vec<Option<Moves>>,
    /// The moves with no slip of an action with arguments.
    with_arguments: Map<(ShadowId, Option<ActionId>, ArgumentsId), Vec<Move>>,
    /// The moves with a slip, by its number, a state and the arguments.
    patched: Map<(usize, ShadowId, ArgumentsId), Vec<Move>>,
    /// Whether the edges out of an explored state are all its moves, and have no arguments.
    has_plain_graph: bool,
    pub work: u64,
}

#[derive(Debug)]
struct Moves {
    /// Where the first token stands.
    site: Option<SiteId>,
    all: Vec<Move>,
}

impl ShadowId {
    #[inline(always)]
    pub fn of(state: VertexId) -> Self {
        Self::new(state.index())
    }
}

impl Mutants {
    pub fn new(states: Arc<StateGraph>) -> Self {
        let program = with_wide_ranges(&states.program);
        let mut texts = Set::from_iter([None]);
        let outputs =
            program.transitions.iter().map(|each| texts.insert_full(each.output.as_deref()).0).collect();
        Self {
            has_plain_graph: !states.is_part()
                && program.actions.iter().all(|action| action.arguments.is_empty()),
            states,
            program,
            outputs,
            strays: Set::default(),
            moves: Vec::new(),
            with_arguments: Map::default(),
            patched: Map::default(),
            work: 0,
        }
    }

    /// Makes a number free for another slip.
    pub fn forget(&mut self, number: usize) {
        while self.patched.last().is_some_and(|(&(own, ..), _)| own == number) {
            self.patched.pop();
        }
    }

    /// What the mutant with this slip, and of this number, does in `at` when a scenario takes `edge`.
    pub fn respond(&mut self, number: usize, slip: &Slip, at: ShadowId, edge: EdgeId) -> Response {
        self.work += 1;
        if self.moves.len() <= at.index() || self.moves[at].is_none() {
            self.expand(at);
        }
        let taken =
            self.states.graph.edges[edge].transition.expect("no mutant differs before the first step");
        let action = self.program.transitions[taken].action;
        let arguments = self.states.details[edge].arguments;
        let has_arguments = arguments.index() != ArgumentsId::NONE.index();
        if has_arguments && !self.with_arguments.contains_key(&(at, action, arguments)) {
            let moves = self.moves_in(at, Some(taken), arguments);
            self.with_arguments.insert((at, action, arguments), moves);
        }
        let right = &self.states.graph.edges[edge];
        let slipped = &self.program.transitions[slip.transition];
        let Some(plain) = &self.moves[at] else { unreachable!("it was expanded") };
        let has_a_part = match (self.program.kind, plain.site) {
            (Kind::Lts, Some(site)) => site.index() == slipped.from.index() && slipped.action == action,
            _ => taken == slip.transition,
        };

        let chosen = if has_a_part {
            self.choose_with_slip(number, slip, at, edge)
        } else if has_arguments {
            self.work += 3;
            self.choose(&self.with_arguments[&(at, action, arguments)], edge)
        } else {
            // Most states have the same actions, in the same order.
            let offset = edge.index() - self.states.graph.first_exit(right.from).index();
            match plain.all.get(offset) {
                Some(same) if same.is_alone && same.action == action => Some(*same),
                _ => self.choose(&plain.all, edge),
            }
        };
        let expected = self.outputs[taken];
        match chosen {
            Some(chosen) => Response {
                takes_the_same: chosen.transition.index() == taken.index(),
                has_wrong_output: expected != 0 && self.outputs[chosen.transition] != expected,
                is_allowed_detour: self.is_allowed_detour(chosen, edge),
                next: chosen.to,
            },
            // It refuses, and stays where it is.
            None => Response {
                takes_the_same: false,
                has_wrong_output: expected != 0,
                is_allowed_detour: false,
                next: Some(at),
            },
        }
    }

    /// Of a mutant's moves, the one that is hardest to tell from taking `edge`.
    fn choose(&self, moves: &[Move], edge: EdgeId) -> Option<Move> {
        let choice = self.states.details[edge].choice;
        let taken = self.program.exits[choice.exit].transition;
        let action = self.program.transitions[taken].action;
        let mut chosen: Option<Move> = None;
        for &candidate in moves {
            if candidate.choice == choice {
                return Some(candidate);
            }
            let has_output = |each: Move| self.outputs[each.transition] == self.outputs[taken];
            let is_better = chosen.is_none_or(|chosen| has_output(candidate) && !has_output(chosen));
            if self.program.kind == Kind::Lts && candidate.action == action && is_better {
                chosen = Some(candidate);
            }
        }
        if chosen.is_some_and(|chosen| self.looks_like(chosen.transition, taken)) {
            return chosen;
        }
        moves.iter().copied().find(|&candidate| self.is_allowed_detour(candidate, edge)).or(chosen)
    }

    /// Whether a move looks like a rival of an observed edge that the model allows there too.
    fn is_allowed_detour(&self, candidate: Move, edge: EdgeId) -> bool {
        let taken = self.program.exits[self.states.details[edge].choice.exit].transition;
        let is_like = |rival| self.looks_like(candidate.transition, rival);
        self.program.transitions[taken].is_observed
            && !is_like(taken)
            && self.states.open_rivals(edge).into_iter().any(is_like)
    }

    /// Whether a test gets the same answer from two transitions: one outcome, or one action's output.
    fn looks_like(&self, one: TransitionId, other: TransitionId) -> bool {
        let action = |id: TransitionId| self.program.transitions[id].action;
        match self.program.kind {
            Kind::Activity => one == other,
            Kind::Lts => action(one) == action(other) && self.outputs[one] == self.outputs[other],
        }
    }

    fn choose_with_slip(&mut self, number: usize, slip: &Slip, at: ShadowId, edge: EdgeId) -> Option<Move> {
        self.work += 3;
        let arguments = self.states.details[edge].arguments;
        if !self.patched.contains_key(&(number, at, arguments)) {
            let original = self.patch(slip);
            let moves = self.moves_in(at, Some(slip.transition), arguments);
            self.unpatch(slip.transition, original);
            self.patched.insert((number, at, arguments), moves);
        }
        let moves = &self.patched[&(number, at, arguments)];
        // A system that chooses need never take what a guard has opened too wide.
        if self.program.transitions[slip.transition].is_observed {
            return self.choose(moves, edge);
        }
        // A guard that opens too wide is a slip only if it wins over its rivals.
        let is_own = |each: &&Move| each.transition == slip.transition;
        let was_open = if arguments == ArgumentsId::NONE {
            self.moves[at].iter().flat_map(|plain| &plain.all).any(|each| is_own(&each))
        } else {
            let action = self.program.transitions[slip.transition].action;
            self.with_arguments[&(at, action, arguments)].iter().any(|each| is_own(&each))
        };
        match moves.iter().find(is_own) {
            Some(&own) if !was_open => Some(own),
            _ => self.choose(moves, edge),
        }
    }

    /// Puts a slip into the program, and returns what was there.
    fn patch(&mut self, slip: &Slip) -> Original {
        let transition = &mut self.program.transitions[slip.transition];
        match &slip.change {
            Change::Guard(term) => {
                Original::Guard(std::mem::replace(&mut transition.guard, Guard::If(term.clone())))
            }
            Change::Effect(position) => Original::Effect(*position, transition.effects.remove(*position)),
            Change::Target(site) => Original::Target(std::mem::replace(
                &mut self.program.exits[lts_exit(slip.transition)].to,
                *site,
            )),
        }
    }

    fn unpatch(&mut self, id: TransitionId, original: Original) {
        match original {
            Original::Guard(guard) => self.program.transitions[id].guard = guard,
            Original::Effect(position, effect) => {
                self.program.transitions[id].effects.insert(position, effect)
            }
            Original::Target(site) => self.program.exits[lts_exit(id)].to = site,
        }
    }

    fn state(&self, id: ShadowId) -> &State {
        match id.index().checked_sub(self.states.graph.len()) {
            Some(stray) => &self.strays[stray],
            None => self.states.state(VertexId::new(id.index())),
        }
    }

    fn expand(&mut self, at: ShadowId) {
        let mut all = Vec::new();
        if at.index() < self.states.graph.len() && self.has_plain_graph {
            for edge in self.states.graph.exits(VertexId::new(at.index())) {
                let to = ShadowId::of(self.states.graph.edges[edge].to);
                all.push(self.move_of(self.states.details[edge].choice, Some(to)));
            }
            self.work += all.len() as u64;
        } else {
            all = self.moves_in(at, None, ArgumentsId::NONE);
        }
        if self.program.kind == Kind::Lts {
            for of_action in all.chunk_by_mut(|a, b| a.action == b.action) {
                of_action[0].is_alone = of_action.len() == 1;
            }
        }
        if self.moves.len() <= at.index() {
            self.moves.resize_with(at.index() + 1, || None);
        }
        let site = self.state(at).tokens().next();
        self.moves[at] = Some(Moves { site, all });
    }

    fn move_of(&self, choice: Choice, to: Option<ShadowId>) -> Move {
        let transition = self.program.exits[choice.exit].transition;
        Move { choice, transition, action: self.program.transitions[transition].action, is_alone: false, to }
    }

    /// The moves of the program as it is now: all, or those with the action of `like`.
    fn moves_in(&mut self, at: ShadowId, like: Option<TransitionId>, arguments: ArgumentsId) -> Vec<Move> {
        let mut state = self.state(at).clone();
        let mut choices = Vec::new();
        match like.and_then(|id| self.program.transitions[id].action) {
            Some(action) if arguments != ArgumentsId::NONE => {
                self.program.bind(&mut state, action, self.states.argument_list(arguments));
                for rivals in self.program.rivals(&state) {
                    if self.program.transition(Choice::new(rivals[0])).action == Some(action) {
                        self.program.open_among(rivals, &state, &mut choices, &mut |_| {});
                    }
                }
            }
            _ => self.program.enabled_with(&state, &mut choices, &mut |_| {}),
        }
        self.work += STEP_COST + choices.len() as u64;
        let mut moves = Vec::new();
        for choice in choices {
            if like.is_some_and(|id| {
                self.program.transitions[id].action != self.program.transition(choice).action
            }) {
                continue;
            }
            self.work += STEP_COST;
            let mut next = state.clone();
            let mut is_lost = false;
            self.program
                .apply_with(&mut next, choice, &mut |event| is_lost |= matches!(event, Event::Error(_)));
            let to = match self.states.find(&next) {
                _ if is_lost => None,
                Some(explored) => Some(ShadowId::of(explored)),
                None => Some(ShadowId::new(self.states.graph.len() + self.strays.insert_full(next).0)),
            };
            moves.push(self.move_of(choice, to));
        }
        moves
    }
}

/// The program that mutants run. A mutant's counter can run past its range, and is followed for as far again.
pub(crate) fn with_wide_ranges(program: &Program) -> Program {
    let mut program = program.clone();
    program.always.clear();
    for Variable { domain, .. } in &mut program.variables {
        let margin = domain.high.saturating_sub(domain.low).saturating_add(2);
        domain.low = domain.low.saturating_sub(margin);
        domain.high = domain.high.saturating_add(margin);
        domain.listed.clear();
    }
    program
}

enum Original {
    Guard(Guard),
    Effect(usize, Effect),
    Target(SiteId),
}

/// An LTS has one site for each state, and one exit for each transition.
fn lts_exit(transition: TransitionId) -> ExitId {
    ExitId::new(transition.index())
}
