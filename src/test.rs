//! What a generated test does: it runs a planned scenario or the walk, and shrinks and reports a failure.

use std::panic::resume_unwind;

use ritedap_record as record;

use crate::driver::{Outcome, Scenario};
use crate::model_error;
use crate::planned::{Verdict, run_planned};
use crate::recorder::Recorder;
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
        let (kind, name, filter, planned_exits) = match test {
            Test::Planned(position) => {
                let planned = &suite.planned[position];
                (record::Test::Scenario(position), planned.name, planned.filter.to_owned(), planned.exits)
            }
            Test::Walk => (record::Test::Walk, "walk", format!("{}::walk", suite.origin.module), &[][..]),
        };
        let mut recorder =
            Recorder::begin(&suite.origin, kind, name, &filter, "the test failed outside its scenario");
        let settings = Settings::of(suite);
        let result = match test {
            Test::Planned(position) => {
                run_scenario(suite, &suite.planned[position], settings, system, &mut recorder).await
            }
            Test::Walk => run_walk(suite, settings, system, &mut recorder).await,
        };
        let mut failed = match result {
            Ok(verdict) => return recorder.end(verdict),
            Err(failed) => failed,
        };
        println!("\n{}\n", failed.scenario.failure_text(&failed.outcome));
        recorder.fail(failed.record(planned_exits));
        let mut shrunk = failed.conclusion(suite, settings, system).await;
        // A failure that was pasted into the model is kept already.
        if name.starts_with("pin_failure_") {
            shrunk.pin.clear();
        }
        println!("{}", failed.conclusion_text(&shrunk));
        recorder.write(&record::Event::Shrunk(shrunk));
        recorder.end(record::Verdict::Failed);
        // Unlike `panic!`, this prints nothing: the user's own panic, with its place, stays the only one.
        resume_unwind(failed.outcome.failures.swap_remove(0).panic.payload);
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
    recorder: &mut Recorder,
) -> Result<record::Verdict, Box<Failed>> {
    let command = suite.origin.command(planned.filter);
    let not_reached =
        match run_planned(suite, (suite.program)(), planned, settings.tries, system, recorder).await {
            Verdict::Passed => return Ok(record::Verdict::Passed),
            Verdict::Failed(failed) => {
                let (scenario, outcome) = *failed;
                return Err(Box::new(Failed { scenario, outcome, command }));
            }
            Verdict::NotReached(not_reached) => not_reached,
        };
    let what = format!(
        "scenario {} of {} was not reached: {}",
        planned.filter,
        suite.origin.module,
        not_reached.text()
    );
    let help = if suite.has_fixtures {
        "A `#[fixture]` allows only one run"
    } else {
        "Raise `tries`, or `avoid` a choice that the system cannot make"
    };
    if suite.requires_transitions && not_reached.lacks_a_transition {
        fail_with(
            format!("{what}, and the attribute has `require = [transitions]`. {help}."),
            command,
            recorder,
        );
    }
    note(&format!("{what}. {help}."));
    Ok(record::Verdict::NotReached(not_reached.text()))
}

async fn run_walk(
    suite: &Suite,
    settings: Settings,
    system: &mut dyn System,
    recorder: &mut Recorder,
) -> Result<record::Verdict, Box<Failed>> {
    let (program, module) = ((suite.program)(), suite.origin.module);
    let Some(limit) = settings.walk else {
        println!("{module}::walk took no steps: RITEDAP_WALK is `off`");
        return Ok(record::Verdict::NotReached("RITEDAP_WALK is `off`".to_owned()));
    };
    let walked = walk(suite, program, system, limit, settings.seed).await;
    recorder.walk = Some(walked.tell(suite, settings.seed));
    let command = |steps: u64| {
        let command = suite.origin.command(&format!("{module}::walk"));
        format!("RITEDAP_SEED={} RITEDAP_WALK={steps} {command}", settings.seed)
    };
    match walked.ending {
        Ending::Failure { scenario, outcome, steps_to_rerun } => {
            Err(Box::new(Failed { scenario, outcome, command: command(steps_to_rerun) }))
        }
        Ending::ModelError(error) => {
            // With one step left, the walk draws the scenario in which it met the error.
            let command = command(walked.steps + 1);
            let text = model_error::text(program, &shorten(suite, program, error).await, &command);
            fail_with(text, command, recorder)
        }
        _ => Ok(record::Verdict::Passed),
    }
}

/// Fails the test for something that no method did.
fn fail_with(text: String, command: String, recorder: &mut Recorder) -> ! {
    println!("\n{text}");
    recorder.fail(record::Failure { message: text.clone(), command, ..record::Failure::default() });
    // `panic!` would print a place in this file, which has no part in the failure.
    resume_unwind(Box::new(text));
}

impl Failed {
    fn record(&self, planned_exits: &[usize]) -> record::Failure {
        let Self { scenario, outcome, command } = self;
        record::Failure {
            step: Some(scenario.step_at(outcome.reached, planned_exits)),
            place: scenario.place(outcome),
            steps: scenario.steps_around_failure(outcome),
            message: scenario.messages(outcome),
            location: outcome.failures[0].panic.location.clone(),
            command: command.clone(),
        }
    }

    /// Shrinks the failure.
    pub async fn conclusion(
        &self,
        suite: &Suite,
        settings: Settings,
        system: &mut dyn System,
    ) -> record::Shrunk {
        let not_shrunk = |why: &str| record::Shrunk {
            summary: format!("not shrunk: {why}"),
            pin: self.scenario.pin(&self.outcome),
            ..record::Shrunk::default()
        };
        let limit = match settings.shrink {
            None => return not_shrunk("shrinking is off"),
            Some(_) if suite.has_fixtures => return not_shrunk("a `#[fixture]` can be used only once"),
            Some(limit) => limit,
        };
        match self.shrink(suite, system, limit).await {
            Shrunk::Flaky => not_shrunk(
                "the failure is flaky, since it did not come again when it was rerun. \
                    If the system makes a choice of its own, mark that `#[observed]` in the model",
            ),
            Shrunk::OutOfTime => not_shrunk("the limit came first. RITEDAP_SHRINK=2min gives it more time"),
            Shrunk::Snapshot => {
                not_shrunk("a step takes a snapshot, which only this scenario can have accepted")
            }
            Shrunk::To { scenario, outcome, steps_spent, is_cut_short } => {
                let length = plural(scenario.calls[outcome.reached].step, "step");
                let spent = plural(steps_spent as usize, "step");
                let more = if is_cut_short { ", and RITEDAP_SHRINK=2min may find a shorter one" } else { "" };
                record::Shrunk {
                    summary: format!(
                        "shrunk: the shortest failure found has {length}. The search took {spent}{more}."
                    ),
                    step: Some(scenario.step_at(outcome.reached, &[])),
                    text: Some(scenario.shortest_text(&outcome)),
                    pin: scenario.pin(&outcome),
                }
            }
        }
    }

    /// The end of a failure's report: the shortest failure, the command and the pin.
    pub fn conclusion_text(&self, record::Shrunk { summary, text, pin, .. }: &record::Shrunk) -> String {
        let text = text.as_ref().map(|text| format!("\n\n{text}")).unwrap_or_default();
        let rerun = format!("{summary}{text}\n\nrerun it with: {}", self.command);
        if pin.is_empty() {
            return rerun;
        }
        format!("{rerun}\nto keep it as a test, paste this pin into the model:\n\n{pin}")
    }

    async fn shrink(&self, suite: &Suite, system: &mut dyn System, limit: Limit) -> Shrunk {
        println!("shrinking the failure");
        shrink(suite, system, &self.scenario, &self.outcome, limit).await
    }
}
