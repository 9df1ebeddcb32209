//! What a generated test does: it runs a planned scenario or the walk, and shrinks and reports a failure.

use std::panic::resume_unwind;

use crate::driver::{Outcome, Scenario};
use crate::model_error;
use crate::planned::{NotReached, Verdict, run_planned};
use crate::routes::ModelError;
use crate::settings::{Limit, Settings};
use crate::shrink::{Shrunk, shorten, shrink};
use crate::story::{note, plural};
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
            Test::Planned(position) => run_scenario(suite, &suite.planned[position], settings, system).await,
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

async fn run_scenario(
    suite: &Suite,
    planned: &Planned,
    settings: Settings,
    system: &mut dyn System,
) -> Option<Failed> {
    match run_planned(suite, (suite.program)(), planned, settings.tries, system).await {
        Verdict::Passed => None,
        Verdict::Failed(failed) => {
            let (scenario, outcome) = *failed;
            Some(Failed { scenario, outcome, command: suite.command(planned.filter) })
        }
        Verdict::NotReached(not_reached) => {
            tell_not_reached(suite, planned, &not_reached);
            None
        }
    }
}

/// Fails the test if the attribute requires what the system has not done.
fn tell_not_reached(suite: &Suite, planned: &Planned, not_reached: &NotReached) {
    let what =
        format!("scenario {} of {} was not reached: {}", planned.filter, suite.module, not_reached.text());
    let help = if suite.has_fixtures {
        "A `#[fixture]` allows only one run"
    } else {
        "Raise `tries`, or `avoid` a choice that the system cannot make"
    };
    if suite.requires_transitions && not_reached.lacks_a_transition {
        let text = format!("{what}, and the attribute has `require = [transitions]`. {help}.");
        println!("\n{text}");
        resume_unwind(Box::new(text));
    }
    note(&format!("{what}. {help}."));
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
