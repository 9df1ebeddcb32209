//! Looks for the shortest legal scenario that fails in the same way.
//!
//! The failing scenario is run again first, to see whether it is flaky. Then the passes of `passes.rs` propose
//! shorter ones, the cheapest first, until none helps. Steps of the model cost next to nothing, so each proposal is
//! made legal, and checked against those that have run, before the system sees it.

mod passes;

use std::collections::HashSet;

use ritedap_machine::hash::{Fnv, Rng};
use ritedap_machine::{Kind, MethodKind};

use crate::driver::{Failure, Outcome, Scenario};
use crate::routes::{EdgeId, Route, Routes};
use crate::settings::Limit;
use crate::snapshots::is_snapshot_panic;
use crate::suite::Suite;
use crate::system::System;
use crate::unplanned::{Purpose, Runner, TookSnapshot};

/// How far a search for a way between two steps looks, in states.
const NEAREST: usize = 2000;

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

/// What makes two failures the same: the place of the panic, or else the method. An `Err` and a wrong output panic
/// at their method.
#[derive(PartialEq)]
enum Signature {
    Location(String),
    Method(Option<MethodKind>),
}

impl Signature {
    fn of(failure: &Failure) -> Self {
        failure.panic.location.clone().map_or(Self::Method(failure.method), Self::Location)
    }
}

/// A scenario that fails in the way that is looked for.
struct Failing {
    /// Up to the last choice that has a part in the failure.
    route: Route,
    /// The steps up to the failure.
    steps: usize,
    scenario: Scenario,
    outcome: Outcome,
}

/// What to do where a proposal goes on with a step that the model does not allow there.
#[derive(Clone, Copy, PartialEq)]
enum Repair {
    Skip,
    /// Take the shortest way to where it is allowed.
    Bridge,
}

struct Shrinker<'s> {
    suite: &'s Suite,
    system: &'s mut dyn System,
    runner: Runner,
    routes: Routes,
    rng: Rng,
    signature: Signature,
    best: Failing,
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
    let signature = Signature::of(&outcome.failures[0]);
    let mut runner = Runner::new(Purpose::Shrink, limit);
    let mut routes = Routes::new(suite, scenario.replay.program());
    let again = Scenario::new(scenario.id, scenario.replay.clone());
    let first = match runner.run(suite, system, &again, usize::MAX).await {
        Err(TookSnapshot) => return Shrunk::Snapshot,
        Ok(outcome) if signature.matches(&outcome) => Failing::new(&mut routes, again, outcome),
        Ok(outcome) if outcome.is_cut_off => return Shrunk::OutOfTime,
        Ok(_) => return Shrunk::Flaky,
    };
    let mut shrinker = Shrinker {
        suite,
        system,
        runner,
        routes,
        rng: Rng(0),
        signature,
        best: first,
        tried: HashSet::new(),
    };
    shrinker.remember(&shrinker.best.route.clone());
    shrinker.run_passes().await;

    let Shrinker { mut runner, system, best, signature, .. } = shrinker;
    let is_cut_short = runner.allowance.is_spent();
    if !is_cut_short && best.scenario.replay.trace() != scenario.replay.trace() {
        // A pin must fail every time, and one run among many may have been luck.
        match runner.run(suite, system, &best.scenario, usize::MAX).await {
            Ok(outcome) if signature.matches(&outcome) || outcome.is_cut_off => {}
            _ => return Shrunk::Flaky,
        }
    }
    Shrunk::To {
        scenario: best.scenario,
        outcome: best.outcome,
        steps_spent: runner.allowance.steps,
        is_cut_short,
    }
}

impl Signature {
    /// What fails after a scenario was cut off does not count, since no pin stops there.
    fn matches(&self, outcome: &Outcome) -> bool {
        !outcome.is_cut_off && outcome.failures.first().is_some_and(|failure| Self::of(failure) == *self)
    }
}

impl Failing {
    fn new(routes: &mut Routes, scenario: Scenario, outcome: Outcome) -> Self {
        let trace = scenario.replay.trace();
        let route = routes.route(&trace.inputs, &trace.choices[..scenario.choices_to_pin(&outcome)]);
        Self { route, steps: scenario.calls[outcome.reached].step, scenario, outcome }
    }
}

impl Shrinker<'_> {
    /// The labelled edges of the best route, which are what the passes edit.
    fn moves(&self) -> Vec<EdgeId> {
        self.best
            .route
            .edges
            .iter()
            .copied()
            .filter(|&edge| self.routes.edges[edge].label.is_some())
            .collect()
    }

    /// A legal route that makes `moves`, or what is like them where it comes to them.
    fn repair(&mut self, inputs: &[i64], moves: &[EdgeId], repair: Repair) -> Route {
        let mut route = self.routes.start(inputs.to_vec());
        for &wanted in moves {
            let has_like = |routes: &mut Routes, vertex| routes.like(vertex, wanted).is_some();
            self.routes.pass_control_flow(&mut route);
            if repair == Repair::Bridge {
                for edge in self.routes.shortest(route.end, NEAREST, has_like).unwrap_or_default() {
                    self.routes.extend(&mut route, edge);
                }
            }
            if let Some(edge) = self.routes.like(route.end, wanted) {
                self.routes.extend(&mut route, edge);
            }
        }
        route
    }

    /// Runs a proposal with the best route's inputs, and keeps it if it fails sooner.
    async fn try_shorter(&mut self, moves: &[EdgeId], repair: Repair) -> bool {
        let inputs = self.best.route.inputs.clone();
        self.best.steps > 0 && self.try_moves(&inputs, moves, repair, 1).await
    }

    /// Runs a proposal, and keeps it if it fails in the same way and at least `saving` steps sooner.
    async fn try_moves(&mut self, inputs: &[i64], moves: &[EdgeId], repair: Repair, saving: usize) -> bool {
        if self.runner.allowance.is_spent() {
            return false;
        }
        let proposal = self.repair(inputs, moves, repair);
        if proposal.steps + saving > self.best.route.steps || !self.remember(&proposal) {
            return false;
        }
        let mut route = proposal.clone();
        // A pin always moves.
        if route.edges.is_empty() {
            let Some(edge) = self.routes.exits(route.end).iter().next() else { return false };
            self.routes.extend(&mut route, edge);
        }
        let mut most_steps = self.best.steps - saving;
        let is_at_the_end = self.best.outcome.failures[0].is_at_the_end();
        if !self.routes.finish(&mut route) || (is_at_the_end && route.steps > most_steps) {
            return false;
        }
        if !is_at_the_end {
            most_steps = most_steps.min(proposal.steps.max(1));
        }
        let scenario = self.routes.scenario(self.best.scenario.id, &route);
        match self.runner.run(self.suite, self.system, &scenario, most_steps).await {
            Ok(outcome) if self.signature.matches(&outcome) => {
                self.best = Failing::new(&mut self.routes, scenario, outcome);
                true
            }
            _ => false,
        }
    }

    /// Notes that a route runs, and says whether that is new. In an LTS no method looks ahead, so each prefix runs too.
    fn remember(&mut self, route: &Route) -> bool {
        let covers_prefixes =
            self.routes.program.kind == Kind::Lts && !self.best.outcome.failures[0].is_at_the_end();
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
