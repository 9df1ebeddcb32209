//! Who says whether a proposal still fails: the system, or for an error of the model the model alone.

use ritedap_machine::{Call, Kind, MethodKind};

use crate::driver::{Failure, Outcome, Scenario};
use crate::follow::{Course, Exact, Odds};
use crate::routes::{ModelError, Route, Routes};
use crate::settings::Allowance;
use crate::suite::Suite;
use crate::system::System;
use crate::unplanned::{Runner, TookSnapshot};

/// A scenario with choices of the system is tried until the system has made them, or until so many times what its
/// odds call for. One whose odds call for more than `MOST_RUNS` is tried once.
const PERSISTENCE: f64 = 7.0;
const MOST_RUNS: f64 = 300.0;

pub(super) trait Judge {
    fn allowance(&self) -> &Allowance;

    /// Whether running a route shows what each of its prefixes would do.
    fn covers_prefixes(&self) -> bool;

    /// Runs a proposal. If it fails in the way that is looked for, within so many steps, the judge keeps it.
    async fn run(&mut self, routes: &mut Routes, proposal: Route, most_steps: usize) -> Option<Failing>;
}

/// A route that fails in the way that is looked for.
pub(super) struct Failing {
    /// Up to the last choice that has a part in the failure.
    pub route: Route,
    /// The steps up to the failure.
    pub steps: usize,
}

pub(super) struct SystemJudge<'s> {
    pub suite: &'s Suite,
    pub system: &'s mut dyn System,
    pub runner: Runner,
    pub signature: Signature,
    /// The failure that is being shrunk.
    pub first: &'s Scenario,
    pub is_at_the_end: bool,
    /// The last scenario that failed in the same way, and how.
    pub best: Option<(Scenario, Outcome)>,
    /// Unless the test makes every choice.
    pub odds: Option<Odds>,
}

/// What makes two failures the same: the place of the panic, or else the method. An `Err` and a wrong output panic
/// at their method.
#[derive(PartialEq)]
pub(super) enum Signature {
    Location(String),
    Method(Option<MethodKind>),
}

pub(super) struct ModelJudge {
    pub error: ModelError,
    pub allowance: Allowance,
}

impl Signature {
    pub fn of(failure: &Failure) -> Self {
        failure.panic.location.clone().map_or(Self::Method(failure.method), Self::Location)
    }

    /// What fails after a scenario was cut off does not count, since no pin stops there.
    pub fn matches(&self, outcome: &Outcome) -> bool {
        !outcome.is_cut_off && outcome.failures.first().is_some_and(|failure| Self::of(failure) == *self)
    }
}

impl Failing {
    pub fn of(routes: &mut Routes, scenario: &Scenario, outcome: &Outcome) -> Self {
        let route = routes.route(scenario.replay.trace(), scenario.choices_to_pin(outcome));
        Self { route, steps: scenario.calls[outcome.reached].step }
    }
}

impl SystemJudge<'_> {
    /// Runs a scenario again, to see it fail in the same way. If it does, it becomes the best.
    pub async fn confirm(&mut self, scenario: &Scenario, steps: usize) -> Result<bool, TookSnapshot> {
        let mut routes = self.routes();
        let route = routes.route(scenario.replay.trace(), usize::MAX);
        let most_steps = if self.odds.is_some() && !self.is_at_the_end { steps.max(1) } else { usize::MAX };
        self.attempt(&mut routes, &route, most_steps, true).await
    }

    pub fn routes(&self) -> Routes {
        let mut routes = Routes::new(self.suite, self.first.replay.program());
        routes.allow_what_is_observed();
        routes
    }

    /// Says whether a whole route failed in the same way. With `insists`, it is tried again even once the system
    /// has made all its choices, since the fault may need some luck of its own.
    async fn attempt(
        &mut self,
        routes: &mut Routes,
        route: &Route,
        most_steps: usize,
        insists: bool,
    ) -> Result<bool, TookSnapshot> {
        let mut intended = routes.scenario(self.first.id, route);
        self.runner.announce(self.suite, &intended);
        let Some(odds) = &mut self.odds else {
            let outcome = self.runner.run(self.suite, self.system, &mut intended, None, most_steps).await?;
            return Ok(self.keep_if_it_fails(intended, outcome));
        };
        // What comes after the last step that may run takes no luck.
        let is_too_late = |call: &&Call| call.step > most_steps;
        let length = intended.calls.iter().find(is_too_late).map_or(route.edges.len(), |call| call.state);
        let mut runs = 0.0;
        loop {
            let mut aim = Exact::new(route);
            let (mut course, mut scenario) = Course::start(self.first.id, routes, odds, route, &mut aim);
            let outcome = self
                .runner
                .run(self.suite, self.system, &mut scenario, Some(&mut course), most_steps)
                .await?;
            if self.signature.matches(&outcome) {
                self.best = Some((scenario, outcome));
                return Ok(true);
            }
            runs += 1.0;
            let expected = 1.0 / odds.of(routes, &route.edges[..length]);
            let goes_on = if insists {
                runs < PERSISTENCE * MOST_RUNS
            } else {
                let is_likely = expected <= MOST_RUNS && !odds.are_refused(routes, &route.edges[..length]);
                aim.has_missed && is_likely && runs < PERSISTENCE * expected
            };
            if !goes_on || self.runner.allowance.is_spent() {
                return Ok(false);
            }
        }
    }

    fn keep_if_it_fails(&mut self, scenario: Scenario, outcome: Outcome) -> bool {
        let fails = self.signature.matches(&outcome);
        if fails {
            self.best = Some((scenario, outcome));
        }
        fails
    }
}

impl Judge for SystemJudge<'_> {
    fn allowance(&self) -> &Allowance {
        &self.runner.allowance
    }

    /// In an LTS no method looks ahead. But a system that chooses may never have come as far.
    fn covers_prefixes(&self) -> bool {
        self.first.replay.program().kind == Kind::Lts && !self.is_at_the_end && self.odds.is_none()
    }

    async fn run(&mut self, routes: &mut Routes, mut route: Route, mut most_steps: usize) -> Option<Failing> {
        if !self.is_at_the_end {
            most_steps = most_steps.min(route.steps.max(1));
        }
        // A pin always moves.
        if route.edges.is_empty() {
            let edge = *routes.samples(route.end).first()?;
            routes.extend(&mut route, edge);
        }
        // The system may lead to where only what is avoided would go on.
        let is_legal =
            (routes.finish(&mut route) || self.odds.is_some()) && routes.problem(route.end).is_none();
        if !is_legal || (self.is_at_the_end && route.steps > most_steps) {
            return None;
        }
        if !self.attempt(routes, &route, most_steps, false).await.ok()? {
            return None;
        }
        let (scenario, outcome) = self.best.as_ref()?;
        Some(Failing::of(routes, scenario, outcome))
    }
}

impl Judge for ModelJudge {
    fn allowance(&self) -> &Allowance {
        &self.allowance
    }

    /// A route stops at any error, so one that goes on has passed none.
    fn covers_prefixes(&self) -> bool {
        true
    }

    async fn run(&mut self, routes: &mut Routes, mut route: Route, _most_steps: usize) -> Option<Failing> {
        routes.pass_control_flow(&mut route);
        self.allowance.steps += route.edges.len() as u64 + 1;
        let problem = routes.problem(route.end).filter(|problem| problem.is_like(self.error.problem))?;
        self.error = ModelError { problem, trace: routes.trace(&route) };
        Some(Failing { steps: route.steps, route })
    }
}
