//! One way to meet an aim, and how far a point is from it.
//!
//! To score a point, the model *rolls* from there along the shortest control flow to the way's place. The score is
//! where a shut guard stops it, and by how much, or else what the way's own condition is off by.

use std::ops::Range;
use std::rc::Rc;

use ritedap_machine::{Argument, Choice, Effect, Exit, ExitId, Kind, Program, Term};

use super::conditions::gap;
use super::descent::Score;
use super::stepper::{Misstep, Move, Place, Point, Stepper};
use crate::solve::Setting;

/// In an activity, up to so many arguments of other actions are chosen for a way.
const MOST_OTHER_ARGUMENTS: usize = 8;

pub(super) struct Way<'w> {
    pub place: Place,
    /// What must hold there, with the arguments bound, beside the transition's guard.
    pub condition: &'w Term,
    /// Positions among the arguments of the transition's action.
    pub fixed: &'w [Setting],
    /// The arguments that rolling takes from the search, by name. Those of the transition's action come first.
    pub arguments: Vec<&'w Argument>,
    distances: Rc<[u32]>,
    /// Whether a shadow, if there is one, must find the transition shut.
    pub reveals: bool,
    /// The cells that are read at the place.
    read: Vec<Range<usize>>,
}

/// What a roll does next.
enum Next {
    Take(Move),
    Stop(Score),
}

impl<'w> Way<'w> {
    pub fn new<'s: 'w>(
        stepper: &mut Stepper<'s>,
        place: Place,
        condition: &'w Term,
        fixed: &'w [Setting],
    ) -> Self {
        let program = stepper.program;
        let mut arguments = Vec::new();
        if let Place::Transition(id) = place
            && let Some(action) = program.transitions[id].action
        {
            arguments.extend(&program.actions[action].arguments);
        }
        if program.kind == Kind::Activity && program.argument_cells > 0 {
            let is_read = |argument: &Argument| {
                let Some(cell) = argument.cell else { return false };
                condition.reads(cell)
                    || matches!(place, Place::Transition(id) if stepper.opens[id].reads(cell))
            };
            let all = program.actions.iter().flat_map(|action| &action.arguments);
            let (read, others): (Vec<_>, Vec<_>) =
                all.filter(|each| each.cell.is_some()).partition(|each| is_read(each));
            let most = arguments.len() + MOST_OTHER_ARGUMENTS;
            for argument in read.into_iter().chain(others) {
                if arguments.len() < most && arguments.iter().all(|own: &&Argument| !is_alike(own, argument))
                {
                    arguments.push(argument);
                }
            }
        }
        let mut read = Vec::new();
        let mut note = |cells| read.push(cells);
        condition.cells_read(&mut note);
        if let Place::Transition(id) = place {
            stepper.opens[id].cells_read(&mut note);
        }
        Self { place, condition, fixed, arguments, read, reveals: true, distances: stepper.distances(place) }
    }

    /// Whether an exit leads nearer, or writes what the way reads at its place.
    pub fn depends_on(&self, program: &Program, exit: &Exit) -> bool {
        self.distances[exit.to.index()] < self.distances[exit.from.index()]
            || self.is_written_by(program, exit)
    }

    pub fn is_written_by(&self, program: &Program, exit: &Exit) -> bool {
        let is_read = |effect: &Effect| {
            let written = effect.destination.variables();
            self.read.iter().any(|read| read.start < written.cells().end && written.first.index() < read.end)
        };
        program.transitions[exit.transition].effects.iter().any(is_read)
    }

    /// Moves a point towards the place, with `values` for [`Self::arguments`]. An error of the model counts as met,
    /// since it ends every search.
    pub fn roll(
        &self,
        stepper: &mut Stepper<'_>,
        point: &mut Point,
        values: &[i64],
        moves: &mut Vec<Move>,
    ) -> Score {
        let mut roll = || loop {
            if let Some(score) = self.arrive(stepper, point, values, moves)? {
                return Ok(score);
            }
            match self.next(stepper, point, values, moves)? {
                Next::Take(step) => {
                    moves.push(step);
                    stepper.take(point, &moves[moves.len() - 1])?;
                }
                Next::Stop(_) if stepper.is_faulty(&point.state) => return Err(Misstep),
                Next::Stop(score) => return Ok(score),
            }
        };
        roll().unwrap_or(Score::MET)
    }

    /// The score of a point that is at the place. If it is met, the way's transition is added to `moves`.
    fn arrive(
        &self,
        stepper: &mut Stepper<'_>,
        point: &Point,
        values: &[i64],
        moves: &mut Vec<Move>,
    ) -> Result<Option<Score>, Misstep> {
        let program = stepper.program;
        let own_gap = |point: &Point| gap(self.condition, point.state.cells(), true);
        let is_there = match self.place {
            Place::Anywhere => true,
            Place::Stop => program.can_stop(&point.state),
            Place::Node(node) => program.movable(&point.state).any(|site| program.sites[site].node == node),
            Place::Transition(id) => {
                let Some(exit) = self.own_exit(stepper, point) else { return Ok(None) };
                let step = self.step(stepper, exit, values);
                let mut bound = point.clone();
                stepper.bind(&mut bound, exit, &step.arguments);
                moves.push(step);
                let mut total = stepper.gap_to_open(&bound.state, exit)?.saturating_add(own_gap(&bound));
                if let Some(shadow) = bound.shadow.as_ref().filter(|_| self.reveals) {
                    total = total.saturating_add(gap(&stepper.opens[id], shadow.cells(), false));
                }
                if total > 0 {
                    moves.pop();
                }
                return Ok(Some(Score { exits: 0, gap: total }));
            }
        };
        Ok(is_there.then(|| Score { exits: 0, gap: own_gap(point) }))
    }

    fn own_exit(&self, stepper: &Stepper<'_>, point: &Point) -> Option<ExitId> {
        for site in stepper.program.movable(&point.state) {
            if self.distances[site.index()] == 0 {
                for &exit in &stepper.program.sites[site].exits {
                    if self.place == Place::Transition(stepper.transition(exit)) {
                        return Some(exit);
                    }
                }
            }
        }
        None
    }

    /// An open exit that leads nearer. If there is none, a token that has no part in the way may have to pass first.
    fn next(
        &self,
        stepper: &mut Stepper<'_>,
        point: &Point,
        values: &[i64],
        moves: &mut Vec<Move>,
    ) -> Result<Next, Misstep> {
        let program = stepper.program;
        let mut blocked = Score::NEVER;
        let mut aside = None;
        for site in program.movable(&point.state) {
            let distance = self.distances[site.index()];
            let may_go_aside = program.sites[site].role.is_passing()
                && point
                    .state
                    .tokens()
                    .any(|other| other != site && self.distances[other.index()] < distance);
            for &exit in &program.sites[site].exits {
                let is_nearer = self.distances[program.exits[exit].to.index()] < distance;
                if !(is_nearer || may_go_aside) || stepper.is_avoided[stepper.transition(exit)] {
                    continue;
                }
                let step = self.step(stepper, exit, values);
                let gap = if step.arguments.is_empty() {
                    stepper.gap_to_open(&point.state, exit)
                } else {
                    let mut bound = point.clone();
                    stepper.bind(&mut bound, exit, &step.arguments);
                    stepper.gap_to_open(&bound.state, exit)
                };
                match gap {
                    Ok(0) if is_nearer => return Ok(Next::Take(step)),
                    Ok(0) => aside = Some(step),
                    Ok(gap) if is_nearer => blocked = blocked.min(Score { exits: distance, gap }),
                    Ok(_) => {}
                    Err(Misstep) => {
                        moves.push(step);
                        return Err(Misstep);
                    }
                }
            }
        }
        Ok(aside.map_or(Next::Stop(blocked), Next::Take))
    }

    /// An exit with the way's arguments where it has them, and else with the middle key value.
    fn step(&self, stepper: &Stepper<'_>, exit: ExitId, values: &[i64]) -> Move {
        let mut arguments = Vec::new();
        for (position, argument) in stepper.program.arguments(exit).iter().enumerate() {
            arguments.push(match self.arguments.iter().position(|own| is_alike(own, argument)) {
                Some(own) => values[own],
                None => {
                    let action = stepper.action(exit).expect("only an action has arguments");
                    let keys = &stepper.subject.key_values.arguments[action].values[position];
                    keys[keys.len() / 2]
                }
            });
        }
        Move { choice: Choice::new(exit), arguments }
    }
}

fn is_alike(one: &Argument, other: &Argument) -> bool {
    let (own, others) = (&one.domain, &other.domain);
    std::ptr::eq(one, other)
        || (own.low == others.low
            && own.high == others.high
            && one.name == other.name
            && own.listed == others.listed)
}
