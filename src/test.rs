//! What a generated test does: it runs a planned scenario or the walk, and shrinks and reports a failure.

use std::panic::resume_unwind;

use ritedap_machine::{Call, MethodKind};

use crate::driver::{Monitor, Outcome, Scenario, drive};
use crate::model_error;
use crate::routes::ModelError;
use crate::settings::{Limit, Settings};
use crate::shrink::{Shrunk, shorten, shrink};
use crate::snapshots;
use crate::story::plural;
use crate::suite::{Planned, Suite};
use crate::system::{System, Task};
use crate::walk::{Ending, walk};

/// One test of a suite.
#[derive(Clone, Copy)]
pub enum Test {
    /// The scenario at this position of the plan.
    Planned(usize),
    /// The walk.
    Walk,
}

/// Runs a test, and panics as its first failure did.
pub fn run<'a>(suite: &'a Suite, test: Test, system: &'a mut dyn System) -> Task<'a> {
    // Boxed, so that it is compiled here and not in every user's crate.
    Box::pin(async move {
        let settings = Settings::of(suite);
        let failed = match test {
            Test::Planned(position) => run_planned(suite, &suite.planned[position], system).await,
            Test::Walk => run_walk(suite, settings, system).await,
        };
        if let Some(mut failed) = failed {
            println!("\n{}\n", failed.scenario.failure_text(&failed.outcome));
            println!("{}", failed.conclusion(suite, settings, system).await);
            // Unlike `panic!`, this prints nothing: the user's own panic, with its place, stays the only one.
            resume_unwind(failed.outcome.failures.swap_remove(0).panic.payload);
        }
    })
}

pub(crate) struct Failed {
    pub scenario: Scenario,
    pub outcome: Outcome,
    /// The command that reruns the test.
    pub command: String,
}

async fn run_planned(suite: &Suite, planned: &Planned, system: &mut dyn System) -> Option<Failed> {
    let scenario = Scenario::new(planned.id, (suite.program)().replay_unchecked(planned.trace()));
    println!("{}", scenario.title());
    let mut narrator = Narrator { suite, filter: planned.filter, pending: None };
    let outcome = drive(suite, system, &scenario, &mut narrator).await;
    (!outcome.failures.is_empty()).then(|| Failed {
        scenario,
        outcome,
        command: suite.command(planned.filter),
    })
}

async fn run_walk(suite: &Suite, settings: Settings, system: &mut dyn System) -> Option<Failed> {
    let Some(limit) = settings.walk else {
        println!("{}::walk took no steps: RITEDAP_WALK is `off`", suite.module);
        return None;
    };
    let walked = walk(suite, (suite.program)(), system, limit, settings.seed).await;
    walked.tell(suite, settings.seed);
    let command = |steps: u64| {
        let command = suite.command(&format!("{}::walk", suite.module));
        format!("RITEDAP_SEED={} RITEDAP_WALK={steps} {command}", settings.seed)
    };
    match walked.ending {
        Ending::Failure { scenario, outcome, steps_to_rerun } => {
            Some(Failed { scenario, outcome, command: command(steps_to_rerun) })
        }
        // With one step left, the walk draws the scenario in which it met the error.
        Ending::ModelError(error) => blame_the_model(suite, error, &command(walked.steps + 1)).await,
        _ => None,
    }
}

async fn blame_the_model(suite: &Suite, error: ModelError, command: &str) -> ! {
    let program = (suite.program)();
    let text = model_error::text(program, &shorten(suite, program, error).await, command);
    println!("\n{text}");
    // `panic!` would print a place in this file, which has no part in the error.
    resume_unwind(Box::new(text));
}

impl Failed {
    /// Shrinks the failure, and returns the end of its report: the shortest failure, the command and the pin.
    pub async fn conclusion(&self, suite: &Suite, settings: Settings, system: &mut dyn System) -> String {
        let not_shrunk = |why: &str| (format!("not shrunk: {why}"), self.scenario.pin(&self.outcome));
        let (result, pin) = match settings.shrink {
            None => not_shrunk("shrinking is off"),
            Some(_) if suite.has_fixtures => not_shrunk("a `#[fixture]` can be used only once"),
            Some(limit) => match self.shrink(suite, system, limit).await {
                Shrunk::Flaky => {
                    not_shrunk("the failure is flaky, since it did not come again when it was rerun")
                }
                Shrunk::OutOfTime => {
                    not_shrunk("the limit came first. RITEDAP_SHRINK=2min gives it more time")
                }
                Shrunk::Snapshot => {
                    not_shrunk("a step takes a snapshot, which only this scenario can have accepted")
                }
                Shrunk::To { scenario, outcome, steps_spent, is_cut_short } => {
                    let length = plural(scenario.calls[outcome.reached].step, "step");
                    let spent = plural(steps_spent as usize, "step");
                    let more =
                        if is_cut_short { ", and RITEDAP_SHRINK=2min may find a shorter one" } else { "" };
                    let head =
                        format!("shrunk: the shortest failure found has {length}. That took {spent}{more}.");
                    (format!("{head}\n\n{}", scenario.shortest_text(&outcome)), scenario.pin(&outcome))
                }
            },
        };
        format!(
            "{result}\n\nrerun it with: {}\nto keep it as a test, paste this pin into the model:\n\n{pin}",
            self.command
        )
    }

    async fn shrink(&self, suite: &Suite, system: &mut dyn System, limit: Limit) -> Shrunk {
        println!("shrinking the failure");
        shrink(suite, system, &self.scenario, &self.outcome, limit).await
    }
}

/// Prints each call as it starts, so that a hang shows its place.
struct Narrator<'n> {
    suite: &'n Suite,
    filter: &'static str,
    /// The outcome of the last decision, which follows the output of that decision's method.
    pending: Option<String>,
}

impl Monitor for Narrator<'_> {
    fn is_silent(&self) -> bool {
        false
    }

    fn allows_step(&mut self, _call: Call) -> bool {
        true
    }

    fn reach(&mut self, scenario: &Scenario, call: Call, is_made: bool) {
        if let Some(outcome) = std::mem::replace(&mut self.pending, scenario.outcome_line(call)) {
            println!("{outcome}");
        }
        if is_made {
            println!("{}", scenario.line(call));
        }
    }

    fn around(&mut self, scenario: &Scenario, call: Call, poll: &mut dyn FnMut()) {
        // What tells this call from every other of the test binary.
        let mut label = format!("{}-{}-{}", self.suite.module, self.filter, call.step);
        if !matches!(call.method, MethodKind::Action(_)) {
            label = format!("{label}-{}", scenario.method_name(Some(call.method)));
        }
        snapshots::with_suffix(&label, poll);
    }
}
