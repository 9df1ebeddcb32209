//! Follows a system that makes its own choices.
//!
//! Such a scenario is not known ahead. A [`Course`] hands the driver one stretch at a time, up to the next observed
//! choice, and goes on from whatever the system answered. Its [`Aim`] says where to: [`Exact`] ends once the system
//! goes another way, the walk's `Loose` goes on from there, and a planned scenario's `Pursuit` steers back.

mod loose;
mod odds;
mod pursuit;
mod ways;

pub(crate) use loose::Loose;
pub(crate) use odds::{Odds, even_odds};
pub(crate) use pursuit::Pursuit;

use ritedap_machine::{Choice, Replay, Trace};

use crate::driver::{Guide, Scenario};
use crate::routes::{EdgeId, Route, Routes, VertexId};

/// On its way to the end, a scenario stops once the system has gone another way so often.
const MOST_MISSES_AT_THE_END: usize = 30;

/// Where only what is avoided leads to the end, a scenario goes on for at most so many edges.
const MOST_EDGES_TO_NOWHERE: usize = 100;

/// What a course is for.
pub(crate) trait Aim {
    /// The edge to take out of `here`, or `None` if all that is left is to end the scenario.
    fn next(&mut self, routes: &mut Routes, odds: &Odds, here: VertexId) -> Option<EdgeId>;

    /// The system did not take the last edge.
    fn missed(&mut self, edge: EdgeId);
}

/// One run of a scenario.
pub(crate) struct Course<'c> {
    routes: &'c mut Routes,
    odds: &'c mut Odds,
    /// `None` once the scenario is on its way to the end.
    aim: Option<&'c mut dyn Aim>,
    /// Where the intended route ends, which may be where no other could.
    end: VertexId,
    /// What has run, and the stretch that is running.
    pub route: Route,
    misses_at_the_end: usize,
    edges_to_nowhere: usize,
}

impl<'c> Course<'c> {
    /// A course with the inputs of `intended`, and the first stretch of its scenario.
    pub fn start(
        id: &'static str,
        routes: &'c mut Routes,
        odds: &'c mut Odds,
        intended: &Route,
        aim: &'c mut dyn Aim,
    ) -> (Self, Scenario) {
        let mut replay = routes.program.replay_unchecked(Trace::new(intended.inputs.clone()));
        let route = routes.start(intended.inputs.clone());
        let mut course = Self {
            routes,
            odds,
            aim: Some(aim),
            end: intended.end,
            route,
            misses_at_the_end: 0,
            edges_to_nowhere: 0,
        };
        let is_open = course.add_stretch(&mut replay);
        (course, Scenario { is_open, ..Scenario::new(id, replay) })
    }

    /// Says whether the stretch ends in a choice of the system.
    fn add_stretch(&mut self, replay: &mut Replay<'static>) -> bool {
        while let Some(edge) = self.next_edge() {
            self.take(replay, edge);
            if self.routes.is_observed(edge) {
                return true;
            }
        }
        false
    }

    fn take(&mut self, replay: &mut Replay<'static>, edge: EdgeId) {
        self.routes.extend(&mut self.route, edge);
        self.odds.is_taken[self.routes.edges[edge].transition] = true;
        replay.push(self.routes.edges[edge].choice, self.routes.arguments(edge));
    }

    fn next_edge(&mut self) -> Option<EdgeId> {
        let here = self.route.end;
        if let Some(edge) = self.aim.as_mut().and_then(|aim| aim.next(self.routes, self.odds, here)) {
            return Some(edge);
        }
        self.aim = None;
        if here == self.end || self.misses_at_the_end >= MOST_MISSES_AT_THE_END {
            return None;
        }
        if self.routes.can_finish(here) {
            let way_out = self.routes.way_out(here)?;
            return Some(self.untaken(here).unwrap_or(way_out));
        }
        // The system has gone where `avoid` or `through` leave no way to the end. What it may do there is still checked.
        self.edges_to_nowhere += 1;
        if self.edges_to_nowhere > MOST_EDGES_TO_NOWHERE
            || self.routes.program.can_stop(self.routes.state(here))
        {
            return None;
        }
        let edge = *self.routes.samples(here).first()?;
        let target = self.routes.target(edge);
        if self.routes.problem(target).is_some() { None } else { Some(edge) }
    }

    /// A choice of the test that no run has made yet. A run must end anyway, and may as well show something new.
    fn untaken(&mut self, here: VertexId) -> Option<EdgeId> {
        self.routes.samples(here).iter().copied().find(|&edge| {
            let is_new =
                !self.odds.is_taken[self.routes.edges[edge].transition] && !self.routes.is_observed(edge);
            is_new && {
                let target = self.routes.target(edge);
                self.routes.can_finish(target)
            }
        })
    }
}

impl Guide for Course<'_> {
    fn follow(&mut self, replay: &mut Replay<'static>, chosen: Choice) -> bool {
        let hoped = *self.route.edges.last().expect("a stretch ends in the choice");
        let is_hit = self.routes.edges[hoped].choice == chosen;
        self.odds.count(self.routes, hoped, is_hit);
        if !is_hit {
            self.routes.retract(&mut self.route);
            replay.pop();
            let taken = self.routes.rival(hoped, chosen);
            self.take(replay, taken);
            match &mut self.aim {
                Some(aim) => aim.missed(hoped),
                None => self.misses_at_the_end += 1,
            }
        }
        self.add_stretch(replay)
    }
}

/// The edges of a route, for as long as the system takes them.
pub(crate) struct Exact<'e> {
    left: std::slice::Iter<'e, EdgeId>,
    pub has_missed: bool,
}

impl<'e> Exact<'e> {
    pub fn new(route: &'e Route) -> Self {
        Self { left: route.edges.iter(), has_missed: false }
    }
}

impl Aim for Exact<'_> {
    fn next(&mut self, _routes: &mut Routes, _odds: &Odds, _here: VertexId) -> Option<EdgeId> {
        if self.has_missed { None } else { self.left.next().copied() }
    }

    fn missed(&mut self, _edge: EdgeId) {
        self.has_missed = true;
    }
}
