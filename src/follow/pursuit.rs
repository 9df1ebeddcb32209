//! The aim of a planned scenario: to take each of its edges, in as many runs as that needs.
//!
//! After a miss it steers back to the state that the missed edge leaves, and tries again. If there is no way back, or
//! the system keeps refusing, it goes on with later edges, and leaves that one to the next run. An edge whose state
//! takes much luck to come to may be taken in another state.

use std::collections::BTreeMap;
use std::time::Instant;

use super::ways::{OwnEdges, Ways};
use super::{Aim, Odds, even_odds};
use crate::routes::{EdgeId, Route, Routes, VertexId};
use crate::settings::Limit;

/// After so many misses in a row, a run gives up on an edge. The system may have made up its mind at the start.
const MOST_MISSES: usize = 12;

/// A state is insisted on if the even odds of coming there are at least these.
const LEAST_ODDS: f64 = 1.0 / 16.0;

/// In the first runs, an edge that is out of reach is a reason to start again and not to go on in other states.
const PATIENT_RUNS: u64 = 10;

pub(crate) struct Pursuit {
    steps: Vec<Step>,
    own: OwnEdges,
    /// Its steps are runs.
    tries: Limit,
    pub runs: u64,
    /// The time for tries starts with the first miss, so that a slow system gets some too.
    first_miss: Option<Instant>,
    /// How often each edge was missed, in all runs.
    misses: BTreeMap<EdgeId, usize>,
    run: Run,
}

struct Step {
    edge: EdgeId,
    is_pending: bool,
    /// Whether it counts only in its own state.
    is_strict: bool,
}

#[derive(Default)]
struct Run {
    /// The step that is next.
    position: usize,
    /// Whether the last edge was the step before that.
    is_on_track: bool,
    /// The edges that lead to it, the next one last.
    way: Vec<EdgeId>,
    /// The last search, if it did not reach its goal and so holds all that can be reached.
    ways: Option<Ways>,
    misses: usize,
    given_up: Vec<EdgeId>,
    has_skipped_a_strict_step: bool,
}

impl Pursuit {
    pub fn new(routes: &mut Routes, odds: &Odds, route: &Route, tries: Limit) -> Self {
        let mut own = OwnEdges::new();
        for &edge in &route.edges {
            let edges = own.entry(routes.source(edge)).or_default();
            if !edges.contains(&edge) {
                edges.push(edge);
            }
        }
        let mut steps = Vec::new();
        let mut from_the_start = None;
        let mut own_odds = 1.0;
        for &edge in &route.edges {
            let mut is_strict = own_odds >= LEAST_ODDS;
            if !is_strict {
                let start = routes.source(route.edges[0]);
                let ways =
                    from_the_start.get_or_insert_with(|| Ways::new(routes, odds, &own, &[], start, None));
                let way = ways.back_from(routes, routes.source(edge));
                is_strict = way.is_some_and(|way| even_odds(routes, &way) >= LEAST_ODDS);
            }
            steps.push(Step { edge, is_pending: true, is_strict });
            own_odds *= even_odds(routes, &[edge]);
        }
        Self { steps, own, tries, runs: 0, first_miss: None, misses: BTreeMap::new(), run: Run::default() }
    }

    /// Begins another run, unless the tries are spent.
    pub fn try_again(&mut self) -> bool {
        if self.runs > 0 && (self.is_last_run() || self.is_out_of_time()) {
            return false;
        }
        self.runs += 1;
        self.run = Run::default();
        // A miss may end a run. Every other one goes round the edges that keep doing that, to the steps behind them.
        if self.runs.is_multiple_of(2) {
            let is_refused =
                |edge: &EdgeId| self.misses.get(edge).is_some_and(|&misses| misses >= MOST_MISSES);
            let (refused, others): (Vec<_>, Vec<_>) =
                self.pending().map(|position| self.steps[position].edge).partition(is_refused);
            if !others.is_empty() {
                self.run.given_up = refused;
            }
        }
        true
    }

    /// The positions of the edges that no run has taken.
    pub fn pending(&self) -> impl Iterator<Item = usize> {
        (0..self.steps.len()).filter(|&position| self.steps[position].is_pending)
    }

    fn is_last_run(&self) -> bool {
        self.tries.steps.is_some_and(|most| self.runs >= most)
    }

    fn is_out_of_time(&self) -> bool {
        self.first_miss.zip(self.tries.time).is_some_and(|(began, most)| began.elapsed() >= most)
    }

    /// Takes `edge` as the next step.
    fn take(&mut self, edge: EdgeId) -> Option<EdgeId> {
        self.steps[self.run.position].is_pending = false;
        self.run.position += 1;
        self.run.is_on_track = true;
        Some(edge)
    }

    fn skip(&mut self) {
        let step = &self.steps[self.run.position];
        self.run.has_skipped_a_strict_step |= step.is_pending && step.is_strict;
        self.run.position += 1;
        self.run.is_on_track = false;
    }

    fn may_take_elsewhere(&self, step: &Step) -> bool {
        let is_patient = self.runs <= PATIENT_RUNS && !self.is_last_run() && !self.is_out_of_time();
        let starts_again = is_patient && self.run.has_skipped_a_strict_step;
        !step.is_strict && !starts_again
    }

    /// The way back from where the next step can be taken.
    fn find_way(&mut self, routes: &mut Routes, odds: &Odds, here: VertexId) -> Option<Vec<EdgeId>> {
        let step = &self.steps[self.run.position];
        let source = routes.source(step.edge);
        let ways = match self.run.ways.take() {
            Some(ways) if ways.from == here => ways,
            _ => Ways::new(routes, odds, &self.own, &self.run.given_up, here, Some(source)),
        };
        if let Some(way) = ways.back_from(routes, source) {
            return Some(way);
        }
        let mut way = None;
        if self.may_take_elsewhere(step) {
            let open_in =
                ways.nearest.iter().find(|&&vertex| same_choice(routes, vertex, step.edge).is_some());
            way = open_in.and_then(|&vertex| ways.back_from(routes, vertex));
        }
        self.run.ways = Some(ways);
        way
    }
}

impl Aim for Pursuit {
    fn next(&mut self, routes: &mut Routes, odds: &Odds, here: VertexId) -> Option<EdgeId> {
        if self.run.is_on_track {
            self.run.misses = 0;
        }
        loop {
            if let Some(edge) = self.run.way.pop() {
                self.run.is_on_track = false;
                return Some(edge);
            }
            let step = self.steps.get(self.run.position)?;
            let edge = step.edge;
            // What follows a step shows its effects, so that runs again too, up to the next choice of the system.
            let is_wanted = step.is_pending || (self.run.is_on_track && !routes.is_observed(edge));
            if !is_wanted || self.run.given_up.contains(&edge) {
                self.skip();
                continue;
            }
            if routes.source(edge) == here {
                return self.take(edge);
            }
            if self.run.is_on_track
                && self.may_take_elsewhere(step)
                && let Some(edge) = same_choice(routes, here, edge)
            {
                return self.take(edge);
            }
            let way = if step.is_pending { self.find_way(routes, odds, here) } else { None };
            match way {
                None => self.skip(),
                Some(way) if way.is_empty() => return self.take(same_choice(routes, here, edge)?),
                Some(way) => self.run.way = way,
            }
        }
    }

    fn missed(&mut self, edge: EdgeId) {
        *self.misses.entry(edge).or_default() += 1;
        self.first_miss.get_or_insert_with(Instant::now);
        if std::mem::take(&mut self.run.is_on_track) {
            self.run.position -= 1;
            self.steps[self.run.position].is_pending = true;
        }
        self.run.way.clear();
        self.run.misses += 1;
        if self.run.misses >= MOST_MISSES || self.is_out_of_time() {
            self.run.given_up.push(edge);
            self.run.ways = None;
            self.run.misses = 0;
            self.skip();
        }
    }
}

/// The edge out of `vertex` with the choice and the arguments of `edge`.
fn same_choice(routes: &mut Routes, vertex: VertexId, edge: EdgeId) -> Option<EdgeId> {
    let like = routes.like_edge(vertex, edge)?;
    let target = routes.target(like);
    (routes.edges[like].choice == routes.edges[edge].choice && routes.problem(target).is_none())
        .then_some(like)
}
