//! Looks for the shortest legal scenario that fails in the same way.
//!
//! The failing scenario is run again first, to see whether it is flaky. Then the passes of `passes.rs` propose
//! shorter ones, the cheapest first, until none helps. Steps of the model cost next to nothing, so each proposal is
//! made legal, and checked against those that have run, before the system sees it.
//!
//! Where the system makes choices, a long failure may take too much luck to repeat. So the passes start at once, and
//! each proposal is run until the system goes its way. What they end with is always run again.
//!
//! The same passes shorten the way to an error of the model, with no system.

mod judge;
mod passes;
mod repair;
mod values;

use std::collections::HashSet;

use ritedap_machine::Program;
use ritedap_machine::hash::{Fnv, Rng};

use crate::driver::{Outcome, Scenario};
use crate::follow::Odds;
use crate::routes::{ModelError, Route, Routes};
use crate::settings::{Allowance, Limit};
use crate::snapshots::is_snapshot_panic;
use crate::suite::Suite;
use crate::system::System;
use crate::unplanned::{Purpose, Runner, TookSnapshot};
use judge::{Failing, Judge, ModelJudge, Signature, SystemJudge};
use repair::{Move, Repair};

/// The way to an error of the model is shortened for so many steps of the model.
const MODEL_STEPS: Limit = Limit { steps: Some(100_000), time: None };

#[allow(clippy::large_enum_variant, reason = "a test makes one")]
pub(crate) enum Shrunk {
    /// The shortest that was found, which may be the one that was given.
    To {
        scenario: Scenario,
        outcome: Outcome,
        steps_spent: u64,
        is_cut_short: bool,
    },
    /// The failure did not repeat.
    Flaky,
    /// The limit came before the failure had even been repeated.
    OutOfTime,
    Snapshot,
}

struct Shrinker<'j, J> {
    judge: &'j mut J,
    routes: Routes,
    rng: Rng,
    /// The best so far, up to the last choice that has a part in the failure.
    best: Route,
    /// Its steps up to the failure.
    steps: usize,
    /// The hashes of the routes that have run.
    tried: HashSet<u64>,
}

pub(crate) async fn shrink(
    suite: &Suite,
    system: &mut dyn System,
    scenario: &Scenario,
    outcome: &Outcome,
    limit: Limit,
) -> Shrunk {
    if is_snapshot_panic(&outcome.failures[0].panic) {
        return Shrunk::Snapshot;
    }
    let program = scenario.replay.program();
    let mut judge = SystemJudge {
        suite,
        system,
        runner: Runner::new(Purpose::Shrink, limit),
        signature: Signature::of(&outcome.failures[0]),
        first: scenario,
        is_at_the_end: outcome.failures[0].is_at_the_end(),
        best: None,
        odds: program.has_observed().then(|| Odds::after(&scenario.replay)),
    };
    let mut routes = judge.routes();
    let mut first = Failing::of(&mut routes, scenario, outcome);
    let first_steps = first.steps;
    if judge.odds.is_none() {
        match (judge.confirm(scenario, first_steps).await, &judge.best) {
            (Err(TookSnapshot), _) => return Shrunk::Snapshot,
            (_, Some((scenario, outcome))) => first = Failing::of(&mut routes, scenario, outcome),
            (_, None) if judge.runner.allowance.is_spent() => return Shrunk::OutOfTime,
            (_, None) => return Shrunk::Flaky,
        }
    }
    Shrinker::run(&mut judge, routes, first).await;

    // A pin must fail every time that it runs as written, and one run among many may have been luck.
    let is_cut_short = judge.runner.allowance.is_spent();
    let unconfirmed = match &judge.best {
        None => Some((scenario.clone(), first_steps)),
        Some((best, _)) if best.replay.trace() == scenario.replay.trace() => None,
        Some((best, outcome)) => Some((best.clone(), best.calls[outcome.reached].step)),
    };
    if !is_cut_short && let Some((best, steps)) = unconfirmed {
        let is_confirmed = matches!(judge.confirm(&best, steps).await, Ok(true));
        if !is_confirmed && !judge.runner.allowance.is_spent() {
            return Shrunk::Flaky;
        }
    }
    let Some((scenario, outcome)) = judge.best else { return Shrunk::OutOfTime };
    Shrunk::To { scenario, outcome, steps_spent: judge.runner.allowance.steps, is_cut_short }
}

/// The same error of the model, by a shorter way.
pub(crate) async fn shorten(suite: &Suite, program: &'static Program, error: ModelError) -> ModelError {
    let mut routes = Routes::new(suite, program);
    let route = routes.route(&error.trace, usize::MAX);
    let mut judge = ModelJudge { error, allowance: Allowance::new(MODEL_STEPS) };
    Shrinker::run(&mut judge, routes, Failing { steps: route.steps, route }).await;
    judge.error
}

impl<'j, J: Judge> Shrinker<'j, J> {
    /// Leaves the best that it finds with the judge.
    async fn run(judge: &'j mut J, routes: Routes, first: Failing) {
        let Failing { route, steps } = first;
        let mut shrinker =
            Self { judge, routes, rng: Rng(0), best: route.clone(), steps, tried: HashSet::new() };
        shrinker.remember(&route);
        shrinker.run_passes().await;
    }

    fn is_spent(&self) -> bool {
        self.judge.allowance().is_spent() || self.routes.is_overfull()
    }

    /// Frees the cache, which makes every [`Move`] void.
    fn clear_routes(&mut self) {
        let trace = self.routes.trace(&self.best);
        self.routes.clear();
        self.tried.clear();
        self.best = self.routes.route(&trace, usize::MAX);
        self.remember(&self.best.clone());
    }

    /// Runs a proposal with the best route's inputs, and keeps it if it fails sooner.
    async fn try_shorter(&mut self, moves: &[Move], repair: Repair) -> bool {
        let inputs = self.best.inputs.clone();
        self.steps > 0 && self.try_moves(&inputs, moves, repair, 1).await
    }

    /// Runs a proposal, and keeps it if it fails in the same way and at least `saving` steps sooner.
    async fn try_moves(&mut self, inputs: &[i64], moves: &[Move], repair: Repair, saving: usize) -> bool {
        let Some(proposal) = self.propose(inputs, moves, repair) else { return false };
        self.try_route(proposal, saving).await
    }

    /// The legal route for some moves, unless they are not worth the work.
    fn propose(&mut self, inputs: &[i64], moves: &[Move], repair: Repair) -> Option<Route> {
        let is_like_skip = repair == Repair::Fit && !self.routes.has_arguments;
        if is_like_skip || self.is_spent() || !self.routes.program.allows_inputs(inputs) {
            return None;
        }
        Some(self.repair(inputs, moves, repair))
    }

    async fn try_route(&mut self, proposal: Route, saving: usize) -> bool {
        if proposal.steps + saving > self.best.steps || !self.remember(&proposal) {
            return false;
        }
        let most_steps = self.steps - saving;
        let Some(failing) = self.judge.run(&mut self.routes, proposal, most_steps).await else {
            return false;
        };
        self.best = failing.route;
        self.steps = failing.steps;
        true
    }

    /// Notes that a route runs, and says whether that is new.
    fn remember(&mut self, route: &Route) -> bool {
        let covers_prefixes = self.judge.covers_prefixes();
        let mut hash = Fnv(self.routes.program.hash_inputs(&route.inputs));
        for edge in &route.edges {
            if covers_prefixes {
                self.tried.insert(hash.0);
            }
            hash = hash.bytes(&(edge.index() as u32).to_le_bytes());
        }
        self.tried.insert(hash.0)
    }
}
