//! The `walk` test, which draws scenarios at run time and runs each like a planned one.

mod draw;
mod look_ahead;
mod novelty;
mod patterns;
mod visits;

use ritedap_machine::Program;
use ritedap_machine::hash::Rng;
use ritedap_record::Walk;

use crate::driver::{Outcome, Scenario};
use crate::follow::{Course, Loose, Odds};
use crate::routes::{ModelError, Route, Routes};
use crate::settings::Limit;
use crate::story::{WALKED, note, plural};
use crate::suite::Suite;
use crate::system::System;
use crate::unplanned::{Purpose, Runner, TookSnapshot};
use draw::Drawer;

/// After so many scenarios in a row with no action, a walk gives up.
const MOST_IDLE: usize = 1000;

/// What a walk did.
pub(crate) struct Walked {
    pub steps: u64,
    pub scenarios: usize,
    pub ending: Ending,
}

/// What ended a walk.
pub(crate) enum Ending {
    Steps,
    Time,
    Fixture,
    Snapshot,
    NoActions,
    /// No search has found a way to where a scenario may stop.
    NoWayOut,
    ModelError(ModelError),
    Failure {
        scenario: Scenario,
        outcome: Outcome,
        /// The steps that a walk needs to run all of that scenario.
        steps_to_rerun: u64,
    },
}

pub(crate) async fn walk(
    suite: &Suite,
    program: &'static Program,
    system: &mut dyn System,
    limit: Limit,
    seed: u64,
) -> Walked {
    let mut runner = Runner::new(Purpose::Walk, limit);
    let mut drawer = Drawer::new(suite, program, seed);
    let odds = program.has_observed().then(|| Odds::new(program));
    let mut walker = Walker { suite, system, odds, rng: Rng(!seed) };
    let mut idle = 0;
    let ending = loop {
        let Some(route) = drawer.draw() else {
            break drawer.routes.first_error().map_or(Ending::NoWayOut, Ending::ModelError);
        };
        let steps_before = runner.allowance.steps;
        match walker.run_whole(&mut runner, &mut drawer.routes, &route).await {
            Err(TookSnapshot) => break Ending::Snapshot,
            Ok((scenario, outcome)) if !outcome.failures.is_empty() => {
                let steps_to_rerun = steps_before + scenario.steps().max(route.steps).max(1) as u64;
                break Ending::Failure { scenario, outcome, steps_to_rerun };
            }
            Ok(_) => {}
        }
        idle = if runner.allowance.steps == steps_before { idle + 1 } else { 0 };
        if runner.allowance.is_out_of_steps() {
            break Ending::Steps;
        } else if suite.has_fixtures {
            break Ending::Fixture;
        } else if runner.allowance.is_spent() {
            break Ending::Time;
        } else if idle == MOST_IDLE {
            break Ending::NoActions;
        }
    };
    Walked { steps: runner.allowance.steps, scenarios: runner.scenarios(), ending }
}

/// Runs the routes that are drawn.
struct Walker<'w> {
    suite: &'w Suite,
    system: &'w mut dyn System,
    /// Unless the test makes every choice: for following the system.
    odds: Option<Odds>,
    rng: Rng,
}

impl Walker<'_> {
    /// If the limit cuts a scenario off and then `teardown` fails, only the whole scenario can say whether that is a
    /// fault, since no pin stops there.
    async fn run_whole(
        &mut self,
        runner: &mut Runner,
        routes: &mut Routes,
        route: &Route,
    ) -> Result<(Scenario, Outcome), TookSnapshot> {
        let (scenario, outcome) = self.run(runner, routes, route).await?;
        if !outcome.is_cut_off || outcome.failures.is_empty() || self.suite.has_fixtures {
            return Ok((scenario, outcome));
        }
        println!(
            "tearing down failed in a scenario that the walk's limit had cut off, so it runs again, whole"
        );
        self.run(&mut Runner::new(Purpose::Walk, Limit { steps: None, time: None }), routes, route).await
    }

    async fn run(
        &mut self,
        runner: &mut Runner,
        routes: &mut Routes,
        route: &Route,
    ) -> Result<(Scenario, Outcome), TookSnapshot> {
        let mut intended = routes.scenario(WALKED, route);
        runner.announce(self.suite, &intended);
        let Some(odds) = &mut self.odds else {
            let outcome = runner.run(self.suite, self.system, &mut intended, None, usize::MAX).await?;
            return Ok((intended, outcome));
        };
        let mut aim = Loose::new(route, &mut self.rng, self.suite.is_restricted());
        let (mut course, mut scenario) = Course::start(WALKED, routes, odds, route, &mut aim);
        let outcome =
            runner.run(self.suite, self.system, &mut scenario, Some(&mut course), usize::MAX).await?;
        Ok((scenario, outcome))
    }
}

impl Walked {
    /// Says how many steps the walk took, what ended it, and its seed, and returns the same for the record.
    pub fn tell(&self, suite: &Suite, seed: u64) -> Walk {
        let (why, is_early) = match self.ending {
            Ending::Steps => ("its limit of steps", false),
            Ending::Time => ("its limit of time", false),
            Ending::Failure { .. } => ("a failure", false),
            Ending::Fixture => ("a `#[fixture]`, which can be used only once", true),
            Ending::Snapshot => {
                ("a step that takes a snapshot, which only a planned scenario can have accepted", true)
            }
            Ending::ModelError(_) => ("an error of the model", false),
            Ending::NoWayOut => ("scenarios whose end it could not find", true),
            Ending::NoActions => ("scenarios that ran no action", true),
        };
        let Self { steps, scenarios, .. } = self;
        let (step_noun, scenario_noun) = (plural(*steps as usize, "step"), plural(*scenarios, "scenario"));
        let line = format!(
            "{}::walk took {step_noun} in {scenario_noun} with seed {seed}, and was ended by {why}",
            suite.origin.module
        );
        if is_early {
            note(&format!("{line}. `walk = off` removes this test."));
        } else {
            println!("{line}");
        }
        Walk { steps: *steps, scenarios: *scenarios, seed: seed.to_string(), ended_by: why.to_owned() }
    }
}
