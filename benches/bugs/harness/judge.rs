//! Runs each step on both releases, and counts steps in the same way for every tool.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, Mutex, Once};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// A call of the buggy release that takes longer than this has hung.
const HANG: Duration = Duration::from_secs(3);

/// Both releases side by side, for one scenario. A failure counts only if the fixed one passes the same steps.
pub struct Judge<B, F> {
    /// The buggy and the fixed release, until one of them panics.
    releases: Option<(B, F)>,
    /// The steps of this scenario so far.
    length: u64,
}

/// What all scenarios of the process have done.
struct Tally {
    steps: u64,
    found: Option<Found>,
    running: Option<Call>,
}

/// A call of the buggy release.
#[derive(Clone, Copy)]
struct Call {
    began: Instant,
    /// The steps of its scenario so far.
    length: u64,
    test: ThreadId,
}

struct Found {
    /// The steps up to the first failure.
    after: u64,
    /// The length of the shortest scenario that has failed.
    length: u64,
    /// The thread of the test that failed first.
    test: ThreadId,
}

static TALLY: Mutex<Tally> = Mutex::new(Tally { steps: 0, found: None, running: None });
static STEP_LIMIT: LazyLock<Option<u64>> = LazyLock::new(crate::step_limit);

impl<B: Default, F: Default> Default for Judge<B, F> {
    fn default() -> Self {
        static WATCHDOG: Once = Once::new();
        WATCHDOG.call_once(|| {
            thread::spawn(watch_for_hangs);
        });
        stop_if_a_test_has_failed();
        Self { releases: Some(Default::default()), length: 0 }
    }
}

impl<B, F> Judge<B, F> {
    /// Runs an action, which counts as a step.
    pub fn step(&mut self, on_buggy: impl FnOnce(&mut B), on_fixed: impl FnOnce(&mut F)) {
        if self.releases.is_some() {
            count_step();
            self.length += 1;
            self.check(on_buggy, on_fixed);
        }
    }

    /// Runs a method on both releases, and panics if only the buggy one does.
    pub fn check(&mut self, on_buggy: impl FnOnce(&mut B), on_fixed: impl FnOnce(&mut F)) {
        let Some((buggy, fixed)) = &mut self.releases else { return };
        // A value that has panicked is leaked, since dropping it may panic again.
        if catch_unwind(AssertUnwindSafe(|| on_fixed(fixed))).is_err() {
            // Another bug, which both have. The rest of this scenario shows nothing.
            std::mem::forget(self.releases.take());
            return;
        }
        let call = Call { began: Instant::now(), length: self.length, test: thread::current().id() };
        TALLY.lock().unwrap().running = Some(call);
        let result = catch_unwind(AssertUnwindSafe(|| on_buggy(buggy)));
        TALLY.lock().unwrap().running = None;
        if result.is_err() {
            std::mem::forget(self.releases.take());
            fail(call);
        }
    }
}

impl<B, F> Drop for Judge<B, F> {
    fn drop(&mut self) {
        TALLY.lock().unwrap().report();
    }
}

/// The step limit ends a search, but not the shrinking that follows it.
fn count_step() {
    let mut tally = TALLY.lock().unwrap();
    if tally.found.is_none() && Some(tally.steps) == *STEP_LIMIT {
        tally.stop();
    }
    tally.steps += 1;
}

/// The one place that panics, so that every shrinker takes all failures for the same.
fn fail(call: Call) -> ! {
    let mut tally = TALLY.lock().unwrap();
    tally.add_failure(call);
    if crate::setting("BUGS_SHRINK") != Some(1) {
        tally.stop();
    }
    drop(tally);
    panic!("only the buggy release fails");
}

/// A hang is a failure too. No tool can go on from one, so it ends the process, even during shrinking.
fn watch_for_hangs() {
    loop {
        thread::sleep(HANG / 10);
        let mut tally = TALLY.lock().unwrap();
        if let Some(call) = tally.running
            && call.began.elapsed() > HANG
        {
            tally.add_failure(call);
            tally.stop();
        }
    }
}

/// Only the first test that fails is measured. Each test has a thread of its own.
fn stop_if_a_test_has_failed() {
    let tally = TALLY.lock().unwrap();
    if tally.found.as_ref().is_some_and(|found| found.test != thread::current().id()) {
        tally.stop();
    }
}

impl Tally {
    fn add_failure(&mut self, call: Call) {
        let first = Found { after: self.steps, length: call.length, test: call.test };
        let found = self.found.get_or_insert(first);
        found.length = found.length.min(call.length);
    }

    /// Writes past the test runner's capture. The benchmark reads the last such line.
    fn report(&self) {
        let line = match &self.found {
            None => format!("\njudge: {}\n", self.steps),
            Some(found) => format!("\njudge: {} {} {}\n", self.steps, found.after, found.length),
        };
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }

    fn stop(&self) -> ! {
        self.report();
        std::process::exit(0)
    }
}
