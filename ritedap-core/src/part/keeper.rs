//! Keeps the moves that a search has found, each with a way on to where a scenario may stop.

use ritedap_machine::{Choice, Kind, State, Term};

use super::conditions::TRUE;
use super::search::{Found, Patience, Search};
use super::stepper::{Misstep, Move, Place, Point, Stepper};
use super::way::Way;
use crate::explore::{Part, Subject};
use crate::model::{Target, TransitionId};
use crate::solve::Setting;
use crate::{Map, Set};

/// The work after which all that is left stays unreached. It is the same for the macro and the command line.
const MOST_WORK: u64 = 1_500_000;

/// The most states of a part, and the most values in all of them.
const MOST_STATES: usize = 20_000;
const MOST_CELLS: usize = 2_000_000;

/// How hard it looks for the end of a scenario.
const FINISH_EXPANSIONS: usize = 60;

/// The path to an error is shortened if it has at most so many moves.
const MOST_TO_SHORTEN: usize = 300;

pub(super) struct Keeper<'s> {
    pub stepper: Stepper<'s>,
    pub part: Part,
    /// One point for each state of the part.
    pub points: Vec<Point>,
    /// For each transition, where it was taken.
    pub taken: Vec<Vec<Taken>>,
    /// Positions in those lists, by each of their arguments.
    taken_by_argument: Map<(TransitionId, Setting), Vec<usize>>,
    /// For each transition, the point after it was first taken.
    pub first_after: Vec<Option<Point>>,
    /// Every move that was kept, as a forest.
    trail: Vec<Link>,
    /// The states, with their waypoints, that are known to have a way to the end within the part.
    can_finish: Set<(State, u64)>,
    /// By their place in the trail, the points whose way to the end is not kept yet.
    endings: Map<usize, (Point, Vec<Move>)>,
    /// Whether any moves lead to the end, so that no ending needs a search.
    always_ends: bool,
    /// Whether the part has an error of the model, which ends the search.
    pub has_error: bool,
}

/// A state with the arguments of a move bound.
pub(super) struct Taken {
    pub state: State,
    pub arguments: Vec<i64>,
    /// Its position in the trail.
    link: usize,
}

enum Link {
    Start(Vec<i64>),
    After(usize, Move),
}

impl<'s> Keeper<'s> {
    pub fn new(subject: &'s Subject<'s>) -> Self {
        Self {
            stepper: Stepper::new(subject),
            part: Part::default(),
            points: Vec::new(),
            taken: Vec::from_iter(subject.model.transition_ids().map(|_| Vec::new())),
            taken_by_argument: Map::default(),
            first_after: vec![None; subject.model.transitions.len()],
            trail: Vec::new(),
            can_finish: Set::default(),
            endings: Map::default(),
            always_ends: subject.always_ends(),
            has_error: false,
        }
    }

    /// Whether to search no further.
    pub fn is_spent(&self) -> bool {
        let model = self.stepper.subject.model;
        self.has_error
            || self.stepper.work > MOST_WORK
            || self.part.len() > MOST_STATES.min(MOST_CELLS / (1 + model.variables.len()))
    }

    pub fn patience(&self, expansions: usize, is_broad: bool) -> Patience {
        // What is given, such as a pin, is searched for even once the work is spent.
        let last_work = MOST_WORK.max(self.stepper.work + MOST_WORK / 100);
        Patience { expansions, is_broad, last_work, idle_work: MOST_WORK }
    }

    /// Searches from some points, and keeps what it finds. Returns the point after the way's transition.
    pub fn reach(
        &mut self,
        origins: &[&Point],
        place: Place,
        condition: &Term,
        fixed: &[Setting],
        patience: Patience,
    ) -> Option<Point> {
        let way = Way::new(&mut self.stepper, place, condition, fixed);
        let found = Search::new(&mut self.stepper, &way).start_at(origins).run(patience)?;
        self.keep_finished(&found)
    }

    /// Keeps moves if a scenario can end after them, or if they show an error. Returns the point after them.
    pub fn keep_finished(&mut self, found: &Found) -> Option<Point> {
        let ending = match self.after(&found.origin, &found.moves) {
            Ok(_) if self.always_ends => Vec::new(),
            Ok(end) => self.ending(&end)?,
            Err(Misstep) => Vec::new(),
        };
        let end = self.keep(&found.origin, &found.moves);
        if self.has_error {
            return Some(end);
        }
        // The next aim often lies further on in an activity, and then the end of its way will do for both.
        if self.stepper.program.kind == Kind::Lts || self.after(&end, &ending).is_err() {
            self.keep(&end, &ending);
        } else if !ending.is_empty()
            || (self.always_ends && !found.moves.is_empty())
            || found.origin.depth == 0
        {
            if found.origin.depth > 0 {
                self.endings.swap_remove(&found.origin.trail);
            }
            self.endings.insert(end.trail, (end.clone(), ending));
        }
        Some(end)
    }

    /// The part, with the endings that were put off.
    pub fn into_part(mut self) -> Part {
        for (_, (end, mut ending)) in std::mem::take(&mut self.endings) {
            if self.always_ends {
                // An error shows again as the moves are kept.
                let _ = self.stepper.wander(&mut end.clone(), usize::MAX, &mut ending);
            }
            self.keep(&end, &ending);
        }
        self.part
    }

    /// Keeps up to so many random moves. Returns the point after them.
    pub fn keep_wandering(&mut self, origin: &Point, length: usize) -> Option<Point> {
        let mut moves = Vec::new();
        // An error shows again as the moves are kept.
        let _ = self.stepper.wander(&mut origin.clone(), length, &mut moves);
        self.keep_finished(&Found { origin: origin.clone(), moves })
    }

    /// Keeps moves that were given, with any ending, whatever `avoid` and `through` say. Says whether there is one.
    pub fn keep_unrestricted(&mut self, found: &Found) -> bool {
        let allowed = vec![false; self.stepper.is_avoided.len()];
        let avoided = std::mem::replace(&mut self.stepper.is_avoided, allowed);
        let origin = Point { passed: u64::MAX, ..found.origin.clone() };
        let is_kept = self.keep_finished(&Found { origin, moves: found.moves.clone() }).is_some();
        self.stepper.is_avoided = avoided;
        is_kept
    }

    pub fn is_avoided(&self, place: Place) -> bool {
        matches!(place, Place::Transition(id) if self.stepper.is_avoided[id])
    }

    /// Where a transition was taken with the first of some arguments, or with any if there are none.
    pub fn taken_with(&self, id: TransitionId, arguments: &[Setting]) -> impl Iterator<Item = &Taken> {
        let all = if arguments.is_empty() { &self.taken[id][..] } else { &[] };
        let with_first = arguments.first().and_then(|&first| self.taken_by_argument.get(&(id, first)));
        all.iter().chain(with_first.into_iter().flatten().map(move |&position| &self.taken[id][position]))
    }

    /// The state, with its arguments bound, and the choice by which a point was come to, if that took `id`.
    pub fn last_taken_before(&self, id: TransitionId, point: &Point) -> Option<(State, Choice)> {
        let Link::After(_, step) = &self.trail[point.trail] else { return None };
        let taken = self.taken[id].iter().rfind(|taken| taken.link == point.trail)?;
        Some((taken.state.clone(), step.choice))
    }

    /// Where some moves lead.
    pub fn after(&mut self, from: &Point, moves: &[Move]) -> Result<Point, Misstep> {
        let mut point = from.clone();
        for step in moves {
            if !self.stepper.try_take(&mut point, step)? {
                return Err(Misstep);
            }
        }
        if self.stepper.is_faulty(&point.state) { Err(Misstep) } else { Ok(point) }
    }

    /// Moves that pass what is left of `through`, and go on to where a scenario may stop, or to an error.
    pub fn ending(&mut self, from: &Point) -> Option<Vec<Move>> {
        let mut point = Point { shadow: None, ..from.clone() };
        let mut moves = Vec::new();
        if self.can_finish.contains(&(point.state.clone(), point.passed)) {
            return Some(moves);
        }
        let through = &self.stepper.subject.needs.through;
        let mut left = Vec::from_iter(0..through.len().min(u64::BITS as usize));
        loop {
            left.retain(|index| point.passed & (1 << index) == 0);
            let mut places = Vec::new();
            for &index in &left {
                places.extend(self.passing(&through[index]).into_iter().map(Place::Transition));
            }
            if left.is_empty() {
                places.push(Place::Stop);
            }
            self.sort_by_distance(&point, &mut places);
            let patience = self.patience(FINISH_EXPANSIONS, true);
            let found = places.into_iter().take(3).find_map(|place| {
                let way = Way::new(&mut self.stepper, place, &TRUE, &[]);
                Search::new(&mut self.stepper, &way).start_at(&[&point]).run(patience)
            })?;
            let end = self.after(&point, &found.moves);
            moves.extend(found.moves);
            match end {
                Ok(end) if !left.is_empty() => point = end,
                _ => return Some(moves),
            }
        }
    }

    /// The transitions that pass a waypoint, within `avoid`.
    pub fn passing(&self, target: &Target) -> Vec<TransitionId> {
        let model = self.stepper.subject.model;
        model
            .transition_ids()
            .filter(|&id| target.is_passed(model, Some(id)) && !self.stepper.is_avoided[id])
            .collect()
    }

    /// Puts the places first that control flow gets to soonest from a point.
    pub fn sort_by_distance(&mut self, point: &Point, places: &mut [Place]) {
        if places.len() > 1 {
            places.sort_by_cached_key(|&place| {
                let distances = self.stepper.distances(place);
                point.state.tokens().map(|site| distances[site.index()]).min()
            });
        }
    }

    /// Adds moves to the part, up to the first error. A scenario must be able to end after them.
    pub fn keep(&mut self, from: &Point, moves: &[Move]) -> Point {
        let mut point = from.clone();
        if point.depth == 0 {
            let inputs = self.stepper.inputs(&point);
            self.part.starts.insert(inputs.clone());
            point.trail = self.link(Link::Start(inputs));
            self.add_point(&point);
        }
        let mut is_faulty = false;
        for step in moves {
            let exit = step.choice.exit;
            if let Some(action) = self.stepper.action(exit).filter(|_| !step.arguments.is_empty()) {
                self.part.add_arguments(&point.state, action, &step.arguments);
            }
            let mut bound = Point { shadow: None, ..point.clone() };
            self.stepper.bind(&mut bound, exit, &step.arguments);
            let id = self.stepper.transition(exit);
            point.trail = self.link(Link::After(point.trail, step.clone()));
            for setting in step.arguments.iter().copied().enumerate() {
                self.taken_by_argument.entry((id, setting)).or_default().push(self.taken[id].len());
            }
            self.taken[id].push(Taken {
                state: bound.state,
                arguments: step.arguments.clone(),
                link: point.trail,
            });
            is_faulty = !matches!(self.stepper.try_take(&mut point, step), Ok(true));
            if is_faulty {
                break;
            }
            self.first_after[id].get_or_insert_with(|| Point { shadow: None, ..point.clone() });
            self.add_point(&point);
        }
        if (is_faulty || self.stepper.is_faulty(&point.state)) && !self.has_error {
            self.has_error = true;
            self.keep_shortened(point.trail);
        }
        point
    }

    fn link(&mut self, link: Link) -> usize {
        self.trail.push(link);
        self.trail.len() - 1
    }

    fn add_point(&mut self, point: &Point) {
        self.can_finish.insert((point.state.clone(), point.passed));
        if self.part.add_state(&point.state) {
            self.points.push(Point { shadow: None, ..point.clone() });
        }
    }

    /// Keeps the path to an error once more, without each move that the error does not need.
    fn keep_shortened(&mut self, mut link: usize) {
        let mut moves = Vec::new();
        let start = loop {
            match &self.trail[link] {
                Link::Start(inputs) => break self.stepper.start(inputs),
                Link::After(before, step) => {
                    moves.push(step.clone());
                    link = *before;
                }
            }
        };
        moves.reverse();
        let mut dropped = if moves.len() <= MOST_TO_SHORTEN { moves.len() } else { 0 };
        while dropped > 0 {
            dropped -= 1;
            let rest = moves[..dropped].iter().chain(&moves[dropped + 1..]);
            if let Some(shorter) = self.moves_to_error(&start, rest) {
                dropped = dropped.min(shorter.len());
                moves = shorter;
            }
        }
        self.keep(&start, &moves);
    }

    /// Those of some moves that are open in turn, if they run into an error.
    fn moves_to_error<'m>(
        &mut self,
        start: &Point,
        moves: impl Iterator<Item = &'m Move>,
    ) -> Option<Vec<Move>> {
        let mut point = start.clone();
        let mut taken = Vec::new();
        for step in moves {
            let result = self.stepper.try_take(&mut point, step);
            if !matches!(result, Ok(false)) {
                taken.push(step.clone());
            }
            if result.is_err() || self.stepper.is_faulty(&point.state) {
                return Some(taken);
            }
        }
        None
    }
}
