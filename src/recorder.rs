//! Writes down what a test does, for the report.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ritedap_machine::{Call, MethodKind, TransitionId};
use ritedap_record::{Began, Binary, Ended, Event, Failure, Step, Tally, Test, Verdict, Walk, Writer};

use crate::driver::Scenario;
use crate::suite::Origin;

/// The record of the running test. If the test panics before it has ended, it has failed.
pub(crate) struct Recorder {
    writer: Writer,
    began: Instant,
    /// The time up to the first failure.
    took: Option<Duration>,
    tallies: BTreeMap<TransitionId, Tally>,
    pub walk: Option<Walk>,
    /// What to record of a panic that is no failure of a scenario.
    on_panic: Option<Failure>,
}

impl Origin {
    /// Runs the test of the plan's snapshot.
    pub fn snapshot_test(&self, test: fn()) {
        let message =
            "the plan is not that of the accepted snapshot. `cargo insta review` shows the difference.";
        let recorder =
            Recorder::begin(self, Test::Snapshot, "snapshot", &format!("{}::snapshot", self.module), message);
        test();
        recorder.end(Verdict::Passed);
    }
}

impl Recorder {
    /// `filter` selects the test, and `message` stands for any panic that is not recorded.
    pub fn begin(origin: &Origin, test: Test, name: &str, filter: &str, message: &str) -> Self {
        let binary = match (origin.is_program, origin.is_integration) {
            (true, _) => Binary::Program,
            (false, true) => Binary::Integration,
            (false, false) => Binary::Library,
        };
        let began = Began {
            package: origin.package.unwrap_or_default().to_owned(),
            binary,
            module_path: format!("{}::{}", origin.parent_path, origin.module),
            file: origin.file.to_owned(),
            test,
            name: name.to_owned(),
            command: origin.command(filter),
            plan: origin.plan.to_owned(),
            ..Began::default()
        };
        // Tests that were archived run in another folder than they were built in.
        let folder = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let is_own = std::env::var("CARGO_PKG_NAME").ok().as_deref() == origin.package;
        let folder = folder.filter(|_| is_own).or(origin.package_folder.map(PathBuf::from));
        let writer = folder.map(|folder| Writer::begin(began, &folder)).unwrap_or_default();
        let failure =
            Failure { message: message.to_owned(), command: origin.command(filter), ..Failure::default() };
        Self::new(writer, Some(failure))
    }

    pub fn new(writer: Writer, on_panic: Option<Failure>) -> Self {
        Self { writer, began: Instant::now(), took: None, tallies: BTreeMap::new(), walk: None, on_panic }
    }

    pub fn write(&mut self, event: &Event) {
        self.writer.write(event);
    }

    /// Counts a transition that was taken, with the time of its action.
    pub fn count(&mut self, transition: TransitionId, time: Duration) {
        let tally = self
            .tallies
            .entry(transition)
            .or_insert(Tally { transition: transition.index(), ..Tally::default() });
        tally.count += 1;
        tally.micros += time.as_micros() as u64;
    }

    pub fn fail(&mut self, failure: Failure) {
        self.took = Some(self.began.elapsed());
        self.on_panic = None;
        self.write(&Event::Failed(failure));
    }

    pub fn end(mut self, verdict: Verdict) {
        self.write_end(verdict);
    }

    fn write_end(&mut self, verdict: Verdict) {
        let ended = Ended {
            verdict,
            micros: self.took.unwrap_or_else(|| self.began.elapsed()).as_micros() as u64,
            tallies: self.tallies.values().copied().collect(),
            walk: self.walk.take(),
        };
        std::mem::take(&mut self.writer).write(&Event::Ended(ended));
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if std::thread::panicking() {
            if let Some(failure) = self.on_panic.take() {
                self.fail(failure);
            }
            self.write_end(Verdict::Failed);
        }
    }
}

impl Scenario {
    /// Where it stands at the call in this position. `planned` has the exits of the planned scenario.
    pub fn step_at(&self, position: usize, planned: &[usize]) -> Step {
        let is_step = |call: &&Call| matches!(call.method, MethodKind::Action(_));
        let Some(&Call { step, choice: Some(last), .. }) = self.calls[..=position].iter().rfind(is_step)
        else {
            return Step { number: 0, transition: None, is_planned: !planned.is_empty() };
        };
        let choices = &self.replay.trace().choices[..=last];
        Step {
            number: step,
            transition: Some(self.replay.program().exits[choices[last].exit].transition.index()),
            is_planned: choices
                .iter()
                .map(|choice| choice.exit.index())
                .eq(planned.iter().copied().take(last + 1)),
        }
    }
}
