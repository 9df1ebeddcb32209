//! Steps the model for the search, within `avoid`, and counts the work.

use std::rc::Rc;

use ritedap_machine::hash::{Fnv, Rng};
use ritedap_machine::{ActionId, Choice, Event, ExitId, Kind, Program, SiteId, State, Term};

use super::conditions::{gap, open};
use crate::Map;
use crate::explore::Subject;
use crate::goal::with_wide_ranges;
use crate::model::{NodeId, TransitionId};

/// How many values of arguments a point remembers.
const RECENT: usize = 6;

/// How many tables of distances are kept.
const MOST_TABLES: usize = 256;

/// A choice with its arguments.
#[derive(Clone, Debug)]
pub(super) struct Move {
    pub choice: Choice,
    pub arguments: Vec<i64>,
}

/// Where a scenario stands.
#[derive(Clone)]
pub(super) struct Point {
    pub state: State,
    /// Where the mutant stands that lacks an effect, while that is being revealed.
    pub shadow: Option<State>,
    /// A bit for each waypoint of `through` that was passed.
    pub passed: u64,
    /// How many moves lead here.
    pub depth: usize,
    /// The latest arguments.
    pub recent: Vec<i64>,
    /// The last of those moves that was kept, as a position in the trail.
    pub trail: usize,
}

/// Where a search is to end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Anywhere,
    /// Where a scenario may stop.
    Stop,
    Node(NodeId),
    /// After this transition.
    Transition(TransitionId),
}

/// The model has an error there.
pub(super) struct Misstep;

pub(super) struct Stepper<'s> {
    pub subject: &'s Subject<'s>,
    pub program: &'s Program,
    /// What shadows run.
    pub mutant: Program,
    /// For each transition, when it is open.
    pub opens: Vec<Term>,
    pub is_avoided: Vec<bool>,
    passes: Vec<u64>,
    distances: Map<Place, Rc<[u32]>>,
    pub rng: Rng,
    /// In steps of a small model.
    pub work: u64,
    step_cost: u64,
}

impl<'s> Stepper<'s> {
    pub fn new(subject: &'s Subject<'s>) -> Self {
        let (model, needs) = (subject.model, subject.needs);
        let is_avoided = |id| needs.avoid.iter().any(|target| target.is_passed(model, Some(id)));
        Self {
            subject,
            program: &subject.program,
            mutant: with_wide_ranges(&subject.program),
            opens: model.transition_ids().map(|id| open(model, id)).collect(),
            is_avoided: model.transition_ids().map(is_avoided).collect(),
            passes: model.transition_ids().map(|id| passed_by(subject, Some(id))).collect(),
            distances: Map::default(),
            rng: Rng(0),
            work: 0,
            step_cost: 1 + model.variables.len() as u64 / 200,
        }
    }

    pub fn start(&mut self, inputs: &[i64]) -> Point {
        self.work += self.step_cost;
        let passed = passed_by(self.subject, None);
        Point {
            state: self.program.start(inputs),
            shadow: None,
            passed,
            depth: 0,
            recent: Vec::new(),
            trail: 0,
        }
    }

    /// The inputs of a point that has not moved.
    pub fn inputs(&self, start: &Point) -> Vec<i64> {
        let values = self.program.variables.iter().zip(start.state.values());
        values.filter(|(variable, _)| variable.first.is_none()).map(|(_, &value)| value).collect()
    }

    #[inline(always)]
    pub fn transition(&self, exit: ExitId) -> TransitionId {
        self.program.exits[exit].transition
    }

    #[inline(always)]
    pub fn action(&self, exit: ExitId) -> Option<ActionId> {
        self.program.transitions[self.transition(exit)].action
    }

    /// Puts a move's arguments into a point. Another move's replace them, so a point may be bound again and again.
    pub fn bind(&self, point: &mut Point, exit: ExitId, arguments: &[i64]) {
        if !arguments.is_empty()
            && let Some(action) = self.action(exit)
        {
            self.program.bind(&mut point.state, action, arguments);
            if let Some(shadow) = &mut point.shadow {
                self.program.bind(shadow, action, arguments);
            }
        }
    }

    /// How far an exit is from being open, in a state that has its arguments bound.
    pub fn gap_to_open(&mut self, state: &State, exit: ExitId) -> Result<u64, Misstep> {
        self.work += self.step_cost;
        let open = &self.opens[self.transition(exit)];
        match open.eval(state.cells()) {
            None => Err(Misstep),
            Some(0) => Ok(gap(open, state.cells(), true).max(1)),
            Some(_) => Ok(0),
        }
    }

    /// Takes a move that is open.
    pub fn take(&mut self, point: &mut Point, step: &Move) -> Result<(), Misstep> {
        self.work += self.step_cost;
        self.bind(point, step.choice.exit, &step.arguments);
        let mut result = Ok(());
        self.program.apply_with(&mut point.state, step.choice, &mut |event| {
            if let Event::Error(_) = event {
                result = Err(Misstep);
            }
        });
        if let Some(shadow) = &mut point.shadow {
            self.mutant.apply_with(shadow, step.choice, &mut |_| {});
        }
        point.passed |= self.passes[self.transition(step.choice.exit)];
        point.depth += 1;
        if !step.arguments.is_empty() {
            point.recent.extend_from_slice(&step.arguments);
            point.recent.drain(..point.recent.len().saturating_sub(RECENT));
        }
        result
    }

    /// Takes an exit that may be shut, with its arguments bound, to see what it would do.
    pub fn force(&mut self, point: &mut Point, exit: ExitId) {
        self.work += self.step_cost;
        self.program.apply_with(&mut point.state, Choice::new(exit), &mut |_| {});
        if let Some(shadow) = &mut point.shadow {
            self.mutant.apply_with(shadow, Choice::new(exit), &mut |_| {});
        }
    }

    /// Takes a move if the model allows it there, and says whether it does.
    pub fn try_take(&mut self, point: &mut Point, step: &Move) -> Result<bool, Misstep> {
        let exit = step.choice.exit;
        if !self.program.movable(&point.state).any(|site| site == self.program.exits[exit].from) {
            return Ok(false);
        }
        let mut next = point.clone();
        self.bind(&mut next, exit, &step.arguments);
        if self.gap_to_open(&next.state, exit)? > 0 {
            return Ok(false);
        }
        self.take(&mut next, step)?;
        *point = next;
        Ok(true)
    }

    /// Whether the state itself is an error: an activity that cannot go on, or a broken `always`.
    pub fn is_faulty(&self, state: &State) -> bool {
        let program = self.program;
        let is_stuck = program.kind == Kind::Activity
            && !program.can_stop(state)
            && program.rivals(state).all(|rivals| program.arguments(rivals[0]).is_empty())
            && program.enabled(state).unwrap_or_default().is_empty();
        is_stuck || program.broken(state).is_some()
    }

    /// The exits that could be taken next.
    pub fn exits(&self, state: &State) -> Vec<ExitId> {
        let exits = self.program.movable(state).flat_map(|site| &self.program.sites[site].exits);
        exits.copied().filter(|&exit| !self.is_avoided[self.transition(exit)]).collect()
    }

    /// For each site, the fewest exits to a place.
    pub fn distances(&mut self, place: Place) -> Rc<[u32]> {
        if let Some(distances) = self.distances.get(&place) {
            return Rc::clone(distances);
        }
        if self.distances.len() >= MOST_TABLES {
            self.distances.clear();
        }
        let program = self.program;
        self.work += (program.sites.len() + program.exits.len()) as u64 / 16;
        let is_goal = |site: SiteId| match place {
            Place::Anywhere => true,
            Place::Stop => program.is_last_site(site),
            Place::Node(node) => program.sites[site].node == node,
            Place::Transition(id) => {
                program.sites[site].node == program.transitions[id].from
                    && program.sites[site].exits.iter().any(|&exit| program.exits[exit].transition == id)
            }
        };
        let distances =
            Rc::<[u32]>::from(program.distances(is_goal, |exit| !self.is_avoided[exit.transition]));
        self.distances.insert(place, Rc::clone(&distances));
        distances
    }

    /// Key values, and now and then one that was used lately or is near the low end.
    pub fn random_arguments(&mut self, exit: ExitId, recent: &[i64]) -> Vec<i64> {
        let Some(action) = self.action(exit) else { return Vec::new() };
        let mut arguments = Vec::new();
        for (argument, keys) in
            self.program.arguments(exit).iter().zip(&self.subject.key_values.arguments[action].values)
        {
            let other = match self.rng.below(8) {
                0..3 if !recent.is_empty() => Some(recent[self.rng.below(recent.len())]),
                3 => argument.domain.low.checked_add(self.rng.below(3) as i64),
                _ => None,
            };
            let key = keys[self.rng.below(keys.len())];
            arguments.push(other.filter(|&value| argument.domain.contains(value)).unwrap_or(key));
        }
        arguments
    }

    /// Takes up to so many random moves. Concurrent branches have random priorities, which are drawn anew more or
    /// less often, so that some walks let a branch run far ahead and others interleave closely.
    pub fn wander(&mut self, point: &mut Point, length: usize, moves: &mut Vec<Move>) -> Result<(), Misstep> {
        let patience = [1, 2, 8, 1000][self.rng.below(4)];
        let mut priorities = 0;
        for taken in 0..length {
            if taken == 0 || self.rng.below(patience) == 0 {
                priorities = self.rng.next_u64();
            }
            let mut exits = self.exits(&point.state);
            exits.sort_by_cached_key(|&exit| {
                let branch = self.subject.branches[self.program.exits[exit].from];
                let number = branch.map_or(0, |branch| (branch.fork.index() * 1000 + branch.index) as u64);
                (Rng(Fnv(priorities).bytes(&number.to_le_bytes()).0).next_u64(), self.rng.next_u64())
            });
            if !self.take_first_open(point, &exits, moves)? {
                break;
            }
        }
        Ok(())
    }

    /// Takes the first of some exits that is open with a few random arguments, and says whether one is.
    pub fn take_first_open(
        &mut self,
        point: &mut Point,
        exits: &[ExitId],
        moves: &mut Vec<Move>,
    ) -> Result<bool, Misstep> {
        for &exit in exits {
            for _ in 0..if self.program.arguments(exit).is_empty() { 1 } else { 3 } {
                moves.push(Move {
                    choice: Choice::new(exit),
                    arguments: self.random_arguments(exit, &point.recent),
                });
                if self.try_take(point, &moves[moves.len() - 1])? {
                    return Ok(true);
                }
                moves.pop();
            }
        }
        Ok(false)
    }
}

/// A bit for each waypoint of `through` that a transition passes, or with none, that starting does.
fn passed_by(subject: &Subject<'_>, transition: Option<TransitionId>) -> u64 {
    let mut passed = 0;
    for (index, target) in subject.needs.through.iter().enumerate().take(u64::BITS as usize) {
        passed |= u64::from(target.is_passed(subject.model, transition)) << index;
    }
    passed
}
