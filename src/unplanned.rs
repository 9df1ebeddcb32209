//! Runs the many scenarios of a walk or of shrinking: within a limit, with little output, and with no snapshots.

use std::path::PathBuf;

use ritedap_machine::Call;

use crate::driver::{Guide, Monitor, Outcome, Scenario, drive, yield_now};
use crate::settings::{Allowance, Limit};
use crate::snapshots::{Detector, is_snapshot_panic};
use crate::suite::Suite;
use crate::system::System;

/// A walk prints so many scenarios. A test runner keeps all output in memory.
const MOST_PRINTED: usize = 1000;

/// Why scenarios are run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Walk,
    Shrink,
}

pub(crate) struct Runner {
    pub allowance: Allowance,
    purpose: Purpose,
    detector: Detector,
    /// The steps after which the running scenario is cut off.
    most_steps: usize,
    /// Whether output is seen as it is printed, and so outlives a hang or an abort.
    is_watched: bool,
    scenarios: usize,
    /// The file that names the running scenario, where it is not printed.
    file: Option<PathBuf>,
}

/// A step took a snapshot, so the scenario shows nothing.
pub(crate) struct TookSnapshot;

impl Runner {
    pub fn new(purpose: Purpose, limit: Limit) -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| value != "0");
        let has_flag =
            std::env::args_os().any(|argument| argument == "--nocapture" || argument == "--no-capture");
        Self {
            allowance: Allowance::new(limit),
            purpose,
            detector: Detector::new(),
            most_steps: 0,
            is_watched: has_flag || is_set("NEXTEST") || is_set("RUST_TEST_NOCAPTURE"),
            scenarios: 0,
            file: None,
        }
    }

    /// How many scenarios have begun.
    pub fn scenarios(&self) -> usize {
        self.scenarios
    }

    /// Runs a scenario, for at most so many of its steps.
    pub async fn run(
        &mut self,
        suite: &Suite,
        system: &mut dyn System,
        scenario: &mut Scenario,
        guide: Option<&mut dyn Guide>,
        most_steps: usize,
    ) -> Result<Outcome, TookSnapshot> {
        self.scenarios += 1;
        self.most_steps = most_steps;
        let outcome = drive(suite, system, scenario, guide, self).await;
        // As between two tests, the runtime gets to finish what the scenario has aborted.
        yield_now().await;
        let was_written = self.detector.clean_up();
        if was_written || outcome.failures.first().is_some_and(|failure| is_snapshot_panic(&failure.panic)) {
            return Err(TookSnapshot);
        }
        Ok(outcome)
    }

    /// Says which scenario runs next, for the case that it hangs or aborts.
    pub fn announce(&mut self, suite: &Suite, scenario: &Scenario) {
        if !self.is_watched {
            return;
        }
        let line = format!("running {}", scenario.summary());
        if self.purpose == Purpose::Walk && self.scenarios < MOST_PRINTED {
            println!("{line}");
            return;
        }
        let file = self.file.get_or_insert_with(|| {
            let name = format!("ritedap-{}-{}-{}.txt", std::process::id(), suite.origin.module, scenario.id);
            let file = std::env::temp_dir().join(name);
            println!("if a scenario hangs or aborts from here on, {} names it", file.display());
            file
        });
        // It only helps to find a hang, so it never fails a test.
        let _ = std::fs::write(file, line + "\n");
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if let Some(file) = &self.file {
            let _ = std::fs::remove_file(file);
        }
    }
}

impl Monitor for Runner {
    fn is_silent(&self) -> bool {
        self.purpose == Purpose::Shrink
    }

    fn allows_step(&mut self, call: Call) -> bool {
        // A walk takes its first step however long `start` took.
        if call.step > self.most_steps || (self.allowance.steps > 0 && self.allowance.is_spent()) {
            return false;
        }
        self.allowance.steps += 1;
        true
    }

    fn reach(&mut self, _scenario: &Scenario, _call: Call, _is_made: bool) {}

    fn around(&mut self, _scenario: &Scenario, _call: Call, poll: &mut dyn FnMut()) {
        self.detector.watch(poll);
    }
}
