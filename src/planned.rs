//! The test of one planned scenario.

use std::panic::resume_unwind;

use ritedap_machine::{Call, MethodKind};

use crate::driver::{Monitor, Scenario, drive};
use crate::snapshots;
use crate::suite::{Planned, Suite};
use crate::system::{System, Task};

/// Runs a scenario of the plan, and panics as its first failure did.
pub fn run<'a>(suite: &'a Suite, planned: Planned, system: &'a mut dyn System) -> Task<'a> {
    // Boxed, so that it is compiled here and not in every user's crate.
    Box::pin(async move {
        let replay = (suite.program)().replay(planned.trace()).expect("the macro planned this trace");
        let scenario = Scenario::new(planned.id, replay);
        println!("{}", scenario.title());
        let mut narrator = Narrator { suite, filter: planned.filter, pending: None };
        let mut outcome = drive(suite, system, &scenario, &mut narrator).await;
        if !outcome.failures.is_empty() {
            println!(
                "\n{}\n\nrerun it with: {}",
                scenario.failure_text(&outcome),
                suite.command(planned.filter)
            );
            // Unlike `panic!`, this prints nothing: the user's own panic, with its place, stays the only one.
            resume_unwind(outcome.failures.swap_remove(0).panic);
        }
    })
}

/// Prints each call as it starts, so that a hang shows its place.
struct Narrator<'n> {
    suite: &'n Suite,
    filter: &'static str,
    /// The outcome of the last decision, which follows the output of that decision's method.
    pending: Option<String>,
}

impl Monitor for Narrator<'_> {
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
