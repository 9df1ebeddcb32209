//! Runs one scenario: makes its calls in order, tears down whatever happens, and reports a failure.

pub(crate) mod parameters;
mod report;
pub(crate) mod results;
pub(crate) mod table;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::task::Poll;

use table::{Call, Role, Scenario, Suite};

/// Where a scenario stands. A method gets it by taking `step: &ritedap::Step`.
///
/// ```
/// ritedap::model! {
///     lts line { action dial; state idle, busy, ringing; start -> idle -[dial]-> busy; idle -[dial]-> ringing; }
/// }
///
/// #[derive(Default)]
/// struct Phone;
///
/// #[ritedap::tests(line)]
/// impl Phone {
///     fn dial(&mut self, step: &ritedap::Step) {
///         assert_eq!((step.position, step.source), (1, "idle"));
///         println!("scenario {} wants the line {}", step.scenario, step.target);
///     }
/// }
/// # fn main() {}
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The scenario's id.
    pub scenario: &'static str,
    /// How many actions have begun: 1 in the first, and 0 before it.
    pub position: usize,
    /// The source of the transition that is being taken, or was last.
    pub source: &'static str,
    /// Its target.
    pub target: &'static str,
    /// Its guard and effects, such as `if n < 3 => n += 1`. They tell apart transitions with the same ends.
    pub rule: &'static str,
}

type Panic = Box<dyn Any + Send>;

/// Runs `scenario`. `dispatch` makes a call on the system, which the first of them builds.
pub async fn run<T>(
    suite: &Suite,
    scenario: Scenario,
    mut dispatch: impl AsyncFnMut(&mut Option<T>, &Call, &Step),
) {
    // The system lives outside every `catch_unwind`, so a panic never drops it: a second panic would abort.
    let mut system = None;
    let mut progress = Progress::begin(suite, scenario);
    while let Some((call, step)) = progress.next(system.is_some()) {
        let result = guarded(progress.label(&call), Box::pin(dispatch(&mut system, &call, &step))).await;
        progress.record(&call, result);
    }
    let dropped = catch_unwind(AssertUnwindSafe(|| drop(system)));
    progress.finish(dropped);
}

/// The part of a run that does not depend on the user's type, and so is compiled once.
struct Progress<'s> {
    suite: &'s Suite,
    scenario: Scenario,
    /// How many of the scenario's calls, and how many of its actions, have begun.
    begun: usize,
    position: usize,
    is_torn_down: bool,
    /// What failed, and its panic. The first is the cause.
    failures: Vec<(&'static str, Panic)>,
}

impl<'s> Progress<'s> {
    fn begin(suite: &'s Suite, scenario: Scenario) -> Self {
        let progress =
            Self { suite, scenario, begun: 0, position: 0, is_torn_down: false, failures: Vec::new() };
        println!("{}", progress.title());
        progress
    }

    fn calls(&self) -> impl Iterator<Item = &'static Call> + use<> {
        let calls = self.suite.calls;
        self.scenario.calls().iter().map(move |&index| &calls[index as usize])
    }

    /// The next call to make. It is printed now, so that a hang shows its place.
    fn next(&mut self, has_system: bool) -> Option<(Call, Step)> {
        let call = loop {
            let latest = |begun: usize| {
                self.scenario.calls().get(begun).map(|&index| self.suite.calls[index as usize])
            };
            let Some(call) = latest(self.begun).filter(|_| self.failures.is_empty()) else {
                let is_due = has_system && !std::mem::replace(&mut self.is_torn_down, true);
                break latest(self.begun - 1)?.teardown(self.suite).filter(|_| is_due)?;
            };
            self.begun += 1;
            self.position += usize::from(call.role() == Role::Step);
            if call.method() >= 0 {
                break call;
            }
            if call.role() == Role::Outcome {
                println!("{}", report::line(&call, self.position));
            }
        };
        println!("{}", report::line(&call, self.position));
        Some((call, call.step(self.scenario.id(), self.position)))
    }

    /// What tells this call from every other of the test binary.
    fn label(&self, call: &Call) -> String {
        let label = format!("{}-{}-{}", self.suite.module, self.scenario.filter(), self.position);
        if call.role() == Role::Step { label } else { format!("{label}-{}", call.text()) }
    }

    fn record(&mut self, call: &Call, result: Result<(), Panic>) {
        self.failures.extend(result.err().map(|panic| (call.text(), panic)));
    }

    fn finish(mut self, dropped: Result<(), Panic>) {
        self.failures.extend(dropped.err().map(|panic| ("drop", panic)));
        if !self.failures.is_empty() {
            println!("\n{}", self.report());
            // Unlike `panic!`, this prints nothing: the user's own panic, with its place, stays the only one.
            resume_unwind(self.failures.swap_remove(0).1);
        }
    }
}

/// Awaits a call and catches its panic. The snapshots that it takes get `label` as their suffix, because
/// insta would otherwise number them in the order in which tests happen to run.
async fn guarded(label: String, mut call: Pin<Box<dyn Future<Output = ()> + '_>>) -> Result<(), Panic> {
    std::future::poll_fn(|context| {
        let poll = labelled(&label, || catch_unwind(AssertUnwindSafe(|| call.as_mut().poll(context))));
        poll.map_or_else(|panic| Poll::Ready(Err(panic)), |poll| poll.map(Ok))
    })
    .await
}

#[cfg(feature = "snapshot")]
fn labelled<R>(label: &str, work: impl FnOnce() -> R) -> R {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_suffix(label);
    settings.bind(work)
}

#[cfg(not(feature = "snapshot"))]
fn labelled<R>(_label: &str, work: impl FnOnce() -> R) -> R {
    work()
}
