//! Pursues aims one after the other. Each search starts where the last one ended, so that the part is a few long
//! chains and a plan needs few steps. If that fails, it starts anew. What is still left gets a broader search later,
//! from anywhere in the part.

use std::cmp::Reverse;

use ritedap_machine::Kind;

use super::aims::Aim;
use super::conditions::{TRUE, gap};
use super::possible::Prover;
use super::search::Search;
use super::starts::Starts;
use super::stepper::{Place, Point};
use super::way::Way;
use crate::Goal;
use crate::solve::Solution;

/// A chain goes on for so many moves, which leaves room within the default `max_steps`. A search that takes more
/// than `LONG` moves is dear to repeat, so the count starts again after it.
const CHAIN: usize = 38;
const LONG: usize = 20;
const LONGEST_IN_AN_ACTIVITY: usize = 1000;

/// How many nodes in a row may bring a search no nearer: from the chain, from the start, and in a broad search.
const FROM_CHAIN: usize = 1;
const FROM_START: usize = 2;
const BROAD: usize = 60;

/// How many of an aim's places are tried, and from how many points.
const MOST_PLACES: usize = 3;
const MOST_ROWS: usize = 32;
const MOST_POINTS: usize = 100;
const MOST_NEAREST: usize = 16;
const MOST_SCANNED: usize = 3000;

/// The work that searches which fail may take in all: the first ones, and the broad ones.
const MOST_FAILING: u64 = 60_000;
const MOST_FAILING_BROADLY: u64 = 120_000;

/// The work of one first search.
const FIRST_WORK: u64 = 8000;

/// The share of that which one broad search may take without getting nearer.
const BROAD_SHARES: u64 = 40;

pub(super) struct Pursuit<'k, 's> {
    pub starts: Starts<'k, 's>,
    pub prover: Prover,
    /// The starts that hold the combinations of inputs.
    pub rows: Vec<Point>,
    /// The end of the chain, and the depth at which it ends for good.
    chain: Option<Point>,
    last_depth: usize,
    /// The aims that have failed so far.
    left: Vec<Aim>,
    failing: u64,
    failing_broadly: u64,
}

impl<'k, 's> Pursuit<'k, 's> {
    pub fn new(starts: Starts<'k, 's>) -> Self {
        let prover = Prover::new(&starts.keeper.stepper);
        Self {
            starts,
            prover,
            rows: Vec::new(),
            chain: None,
            last_depth: 0,
            left: Vec::new(),
            failing: 0,
            failing_broadly: 0,
        }
    }

    pub fn pursue(&mut self, mut aims: Vec<Aim>) {
        if self.is_activity() {
            aims = self.along_the_flow(aims);
        }
        self.rest();
        let mut followers = Vec::new();
        for mut aim in aims {
            if self.starts.keeper.is_spent() {
                self.left.push(aim);
            } else if self.is_met(&aim) || self.search_at_once(&aim).is_some() {
                followers.append(&mut aim.followers);
            } else {
                let stepper = &mut self.starts.keeper.stepper;
                let places =
                    aim.places.iter().copied().filter(|&place| self.prover.may_meet(stepper, &aim, place));
                aim.places = places.collect();
                if self.search(&aim, false).is_some() {
                    followers.append(&mut aim.followers);
                } else if !aim.places.is_empty() {
                    self.left.push(aim);
                }
            }
        }
        if !followers.is_empty() {
            self.pursue(followers);
        }
    }

    fn is_activity(&self) -> bool {
        self.starts.keeper.stepper.program.kind == Kind::Activity
    }

    /// In rounds from the start to the end, each with one aim for each node, so that one scenario meets many.
    fn along_the_flow(&mut self, mut aims: Vec<Aim>) -> Vec<Aim> {
        let stepper = &mut self.starts.keeper.stepper;
        let (program, to_stop) = (stepper.program, stepper.distances(Place::Stop));
        let mut remoteness = vec![0; program.nodes.len()];
        for (site, &distance) in program.sites.iter().zip(&*to_stop) {
            remoteness[site.node] = distance.max(remoteness[site.node]);
        }
        let mut rounds = vec![0; program.nodes.len()];
        aims.sort_by_cached_key(|aim| {
            let Some(&Place::Transition(id)) = aim.places.first() else { return (0, Reverse(0)) };
            let node = program.transitions[id].from;
            rounds[node] += 1;
            (rounds[node], Reverse(remoteness[node]))
        });
        aims
    }

    /// Gives the searches that follow a new share of failures.
    pub fn rest(&mut self) {
        self.failing = 0;
    }

    /// Tries to provoke errors, each from the start, which keeps its path short. Returns those that may be possible.
    pub fn provoke(&mut self, mut errors: Vec<Aim>) -> Vec<Aim> {
        let stepper = &mut self.starts.keeper.stepper;
        errors.retain(|aim| aim.places.iter().any(|&place| self.prover.may_meet(stepper, aim, place)));
        for aim in &errors {
            self.chain = None;
            if self.failing <= MOST_FAILING {
                self.search(aim, false);
            }
        }
        errors
    }

    /// Searches broadly for the goals that are left, and then for `errors`. Returns the goals that it did not reach.
    pub fn finish(&mut self, errors: &[Aim]) -> Vec<Goal> {
        loop {
            let mut aims = std::mem::take(&mut self.left);
            // A narrower form of an aim that was met is the most likely to be possible.
            aims.sort_by_key(|aim| !matches!(aim.goal, Some(Goal::Transition(_) | Goal::LimitWith(..))));
            let mut followers = Vec::new();
            let mut has_progress = false;
            for mut aim in aims.into_iter().filter(|aim| aim.goal.is_some()) {
                // A first search is cheap, and another draw of arguments is often all that it lacked.
                self.rest();
                let is_spent = self.starts.keeper.is_spent();
                let retries = self.failing_broadly <= MOST_FAILING_BROADLY;
                if is_spent
                    || !(self.is_met(&aim)
                        || (retries && self.search(&aim, false).is_some())
                        || self.search(&aim, true).is_some())
                {
                    self.failing_broadly += self.failing;
                    self.left.push(aim);
                } else {
                    has_progress = true;
                    followers.append(&mut aim.followers);
                }
            }
            self.pursue(followers);
            if !has_progress {
                break;
            }
        }
        self.failing_broadly = self.failing_broadly.min(MOST_FAILING_BROADLY) / 2 + MOST_FAILING_BROADLY / 4;
        for aim in errors {
            self.search(aim, true);
        }
        self.left.iter().filter_map(|aim| aim.goal).collect()
    }

    /// Whether a move that was kept meets it.
    fn is_met(&mut self, aim: &Aim) -> bool {
        let keeper = &mut *self.starts.keeper;
        for &place in &*aim.places {
            let Place::Transition(id) = place else {
                keeper.stepper.work += keeper.points.len() as u64 / 16;
                return keeper.points.iter().any(|point| gap(&aim.condition, point.state.cells(), true) == 0);
            };
            let candidates = keeper.taken_with(id, &aim.arguments);
            let is_met = |taken: &&super::keeper::Taken| {
                aim.arguments.iter().all(|&(position, value)| taken.arguments[position] == value)
                    && gap(&aim.condition, taken.state.cells(), true) == 0
            };
            let mut tried = 0;
            let found = candidates.inspect(|_| tried += 1).any(|taken| is_met(&taken));
            keeper.stepper.work += tried / 16;
            if found {
                return true;
            }
        }
        false
    }

    /// Meets an aim from the end of the chain, if that takes no search. Most do, and need no proof that they can.
    fn search_at_once(&mut self, aim: &Aim) -> Option<Point> {
        let origin =
            self.chain.clone().filter(|end| aim.places.len() <= MOST_PLACES && self.has_inputs(end, aim))?;
        let keeper = &mut *self.starts.keeper;
        let mut places = aim
            .places
            .iter()
            .filter(|&&place| !keeper.is_avoided(place))
            .copied()
            .collect::<Vec<_>>()
            .into_iter();
        let end = places.find_map(|place| {
            keeper.reach(&[&origin], place, &aim.condition, &aim.arguments, keeper.patience(0, false))
        })?;
        self.go_on_from(end.clone(), origin.depth);
        Some(end)
    }

    /// Meets an aim, whether or not the part does already. Returns the point after it.
    pub fn search(&mut self, aim: &Aim, is_broad: bool) -> Option<Point> {
        let keeper = &mut *self.starts.keeper;
        let first_work = keeper.stepper.work;
        if keeper.is_spent() || (is_broad && self.failing_broadly > MOST_FAILING_BROADLY) {
            return None;
        }
        let mut places =
            Vec::from_iter(aim.places.iter().copied().filter(|&place| !keeper.is_avoided(place)));
        if let Some(point) = self.chain.as_ref().or(self.rows.first()) {
            keeper.sort_by_distance(point, &mut places);
        }
        if is_broad && places.len() > MOST_PLACES {
            // The first searches have tried the first places.
            places.rotate_left(MOST_PLACES - 1);
        }
        let found =
            places.into_iter().take(MOST_PLACES).find_map(|place| self.search_place(aim, place, is_broad));
        if found.is_none() {
            let spent = self.starts.keeper.stepper.work - first_work;
            *(if is_broad { &mut self.failing_broadly } else { &mut self.failing }) += spent;
        }
        found
    }

    fn search_place(&mut self, aim: &Aim, place: Place, is_broad: bool) -> Option<Point> {
        let is_tired = self.failing > MOST_FAILING;
        let mut attempts = Vec::new();
        if is_broad {
            attempts.push((Some(self.promising_points(aim)), BROAD));
        } else {
            attempts
                .push((self.sample(self.chain.as_slice(), aim, 1), if is_tired { 0 } else { FROM_CHAIN }));
            if matches!(aim.goal, Some(Goal::Extreme(..))) {
                let mut points = self.promising_points(aim);
                points.truncate(MOST_PLACES);
                attempts.push((Some(points), FROM_CHAIN));
            }
            attempts.push((self.sample(&self.rows, aim, MOST_ROWS), if is_tired { 0 } else { FROM_START }));
        }
        let way = Way::new(&mut self.starts.keeper.stepper, place, &aim.condition, &aim.arguments);
        let has_inputs = !self.starts.keeper.stepper.subject.key_values.inputs.values.is_empty();
        if has_inputs || self.rows.is_empty() {
            // No origin stands for inputs of its own.
            attempts.push((None, attempts[attempts.len() - 1].1));
        }
        for (origins, expansions) in attempts {
            let inputs = if origins.is_none() { self.first_inputs(aim)? } else { Vec::new() };
            let keeper = &mut *self.starts.keeper;
            let mut patience = keeper.patience(expansions, is_broad);
            if is_broad {
                patience.idle_work = MOST_FAILING_BROADLY / BROAD_SHARES;
            } else {
                // What is dear waits, so that it does not use up the work that cheap aims need.
                patience.last_work = patience.last_work.min(keeper.stepper.work + FIRST_WORK);
            }
            let search = Search::new(&mut keeper.stepper, &way);
            let mut search = match &origins {
                Some(origins) => search.start_at(&Vec::from_iter(origins)),
                None => search.start_with_inputs(inputs, &aim.inputs),
            };
            let found = search.run(patience);
            if found.is_none() && is_broad && aim.is_a_bound() && origins.is_some() {
                // The model may get no nearer, and then this is the goal.
                if let Some(near) = search.nearest().and_then(|nearest| keeper.keep_finished(&nearest)) {
                    let followers = aim.followers.iter().filter(|_| place == Place::Anywhere);
                    for &place in followers.flat_map(|follower| &*follower.places).chain([&place]) {
                        keeper.reach(&[&near], place, &TRUE, &aim.arguments, keeper.patience(0, false));
                    }
                }
            } else if let Some(found) = found
                && let Some(end) = keeper.keep_finished(&found)
            {
                if origins.is_none() {
                    self.rows.push(found.origin.clone());
                }
                self.go_on_from(end.clone(), found.origin.depth);
                return Some(end);
            }
        }
        None
    }

    fn first_inputs(&mut self, aim: &Aim) -> Option<Vec<i64>> {
        let preferred = self.starts.random_inputs();
        match self.starts.solve(&aim.inputs, &preferred) {
            Solution::Found(inputs) => Some(inputs),
            Solution::Impossible | Solution::Unknown => None,
        }
    }

    /// The points of the part that are nearest to an aim's own condition, and others from all over it.
    fn promising_points(&mut self, aim: &Aim) -> Vec<Point> {
        let keeper = &mut *self.starts.keeper;
        let stride = keeper.points.len() / MOST_SCANNED + 1;
        keeper.stepper.work += (keeper.points.len() / stride) as u64 / 8;
        let points = &self.starts.keeper.points;
        let mut nearest =
            Vec::from_iter(points.iter().rev().step_by(stride).filter(|point| self.has_inputs(point, aim)));
        nearest.sort_by_cached_key(|point| (gap(&aim.condition, point.state.cells(), true), point.depth));
        let mut chosen = Vec::from_iter(nearest.into_iter().take(MOST_NEAREST).cloned());
        chosen.extend(self.sample(points, aim, MOST_POINTS).into_iter().flatten());
        chosen
    }

    /// Up to `most` of some points that have an aim's inputs, evenly spread.
    fn sample(&self, points: &[Point], aim: &Aim, most: usize) -> Option<Vec<Point>> {
        let fitting = Vec::from_iter(points.iter().filter(|point| self.has_inputs(point, aim)));
        Some(
            fitting.iter().step_by(fitting.len().div_ceil(most).max(1)).map(|&point| point.clone()).collect(),
        )
    }

    fn has_inputs(&self, point: &Point, aim: &Aim) -> bool {
        aim.inputs.iter().all(|&(position, value)| point.state.values()[self.starts.cells[position]] == value)
    }

    /// Makes a point the end of the chain, unless that is long enough. A search from `origin_depth` has led there.
    pub fn go_on_from(&mut self, end: Point, origin_depth: usize) {
        if end.depth - origin_depth > LONG {
            self.last_depth = end.depth + CHAIN;
        } else if origin_depth == 0 || self.chain.is_none() {
            self.last_depth = CHAIN;
        }
        self.chain = (end.depth < self.last_depth
            || (self.is_activity() && end.depth < LONGEST_IN_AN_ACTIVITY))
            .then_some(end);
    }
}
