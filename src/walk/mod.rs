//! The `walk` test, which draws scenarios at run time and runs each like a planned one.

mod draw;
mod look_ahead;
mod novelty;
mod patterns;
mod visits;

use std::io::Write;

use ritedap_machine::Program;

use crate::driver::{Outcome, Scenario};
use crate::routes::ModelError;
use crate::settings::Limit;
use crate::story::{WALKED, plural};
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
    let mut idle = 0;
    let ending = loop {
        let Some(route) = drawer.draw() else {
            break drawer.routes.first_error().map_or(Ending::NoWayOut, Ending::ModelError);
        };
        let scenario = drawer.routes.scenario(WALKED, &route);
        let steps_to_rerun = runner.allowance.steps + route.steps.max(1) as u64;
        match run_whole(&mut runner, suite, system, &scenario).await {
            Err(TookSnapshot) => break Ending::Snapshot,
            Ok(outcome) if !outcome.failures.is_empty() => {
                break Ending::Failure { scenario, outcome, steps_to_rerun };
            }
            Ok(_) => {}
        }
        idle = if route.steps == 0 { idle + 1 } else { 0 };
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

/// Runs a scenario. If the limit cuts it off and then `teardown` fails, only the whole scenario can say whether that
/// is a fault, since no pin stops there.
async fn run_whole(
    runner: &mut Runner,
    suite: &Suite,
    system: &mut dyn System,
    scenario: &Scenario,
) -> Result<Outcome, TookSnapshot> {
    let outcome = runner.run(suite, system, scenario, usize::MAX).await?;
    if !outcome.is_cut_off || outcome.failures.is_empty() || suite.has_fixtures {
        return Ok(outcome);
    }
    println!("tearing down failed in a scenario that the walk's limit had cut off, so it runs again, whole");
    let mut unlimited = Runner::new(Purpose::Walk, Limit { steps: None, time: None });
    unlimited.run(suite, system, scenario, usize::MAX).await
}

impl Walked {
    /// Says how many steps the walk took, what ended it, and its seed.
    pub fn tell(&self, suite: &Suite, seed: u64) {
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
            suite.module
        );
        if is_early {
            // Past the capture of `cargo test`, or a green walk would seem to have tested more than it did.
            let note = format!("note: {line}. `walk = off` removes this test.\n");
            let _ = std::io::stderr().write_all(note.as_bytes());
        } else {
            println!("{line}");
        }
    }
}
