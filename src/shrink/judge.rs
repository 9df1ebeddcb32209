//! Who says whether a proposal still fails: the system, or for an error of the model the model alone.

use ritedap_machine::{Kind, MethodKind};

use crate::driver::{Failure, Outcome, Scenario};
use crate::routes::{ModelError, Route, Routes};
use crate::settings::Allowance;
use crate::suite::Suite;
use crate::system::System;
use crate::unplanned::Runner;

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
    /// The last scenario that failed, and how.
    pub scenario: Scenario,
    pub outcome: Outcome,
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

impl SystemJudge<'_> {
    pub fn failing(&self, routes: &mut Routes) -> Failing {
        let Self { scenario, outcome, .. } = self;
        let route = routes.route(scenario.replay.trace(), scenario.choices_to_pin(outcome));
        Failing { route, steps: scenario.calls[outcome.reached].step }
    }

    fn is_at_the_end(&self) -> bool {
        self.outcome.failures[0].is_at_the_end()
    }
}

impl Judge for SystemJudge<'_> {
    fn allowance(&self) -> &Allowance {
        &self.runner.allowance
    }

    /// In an LTS no method looks ahead.
    fn covers_prefixes(&self) -> bool {
        self.scenario.replay.program().kind == Kind::Lts && !self.is_at_the_end()
    }

    async fn run(&mut self, routes: &mut Routes, mut route: Route, mut most_steps: usize) -> Option<Failing> {
        if !self.is_at_the_end() {
            most_steps = most_steps.min(route.steps.max(1));
        }
        // A pin always moves.
        if route.edges.is_empty() {
            let edge = *routes.samples(route.end).first()?;
            routes.extend(&mut route, edge);
        }
        let is_legal = routes.finish(&mut route) && routes.problem(route.end).is_none();
        if !is_legal || (self.is_at_the_end() && route.steps > most_steps) {
            return None;
        }
        let scenario = routes.scenario(self.scenario.id, &route);
        let outcome = self.runner.run(self.suite, self.system, &scenario, most_steps).await.ok()?;
        if !self.signature.matches(&outcome) {
            return None;
        }
        self.scenario = scenario;
        self.outcome = outcome;
        Some(self.failing(routes))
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
