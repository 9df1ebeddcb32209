//! The one loop that runs a trace on the system: it makes the calls in order, tears down whatever happens, and
//! returns an outcome.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Poll;

use ritedap_machine::{Call, MethodKind, Replay};

use crate::suite::Suite;
use crate::system::{Invocation, System};

/// A trace, ready to run.
pub(crate) struct Scenario {
    /// What [`Step::scenario`](crate::Step::scenario) says.
    pub id: &'static str,
    pub replay: Replay<'static>,
    /// Every call, also of methods that the impl lacks. The last is `teardown`.
    pub calls: Vec<Call>,
}

/// What became of a scenario.
pub(crate) struct Outcome {
    /// The position in [`Scenario::calls`] of the last one before `teardown` that was reached.
    pub reached: usize,
    /// The first is the cause. `teardown` and dropping the value can fail after it.
    pub failures: Vec<Failure>,
}

pub(crate) struct Failure {
    /// `None` for dropping the value.
    pub method: Option<MethodKind>,
    pub panic: Box<dyn Any + Send>,
}

/// What happens around the calls, which differs between kinds of test.
pub(crate) trait Monitor {
    /// A call is reached. It is made next if `is_made`, and else the impl lacks its method.
    fn reach(&mut self, scenario: &Scenario, call: Call, is_made: bool);

    /// Runs `poll`, which lets a call go on until it waits or returns.
    fn around(&mut self, scenario: &Scenario, call: Call, poll: &mut dyn FnMut());
}

impl Scenario {
    pub fn new(id: &'static str, replay: Replay<'static>) -> Self {
        Self { id, calls: replay.calls(), replay }
    }
}

impl Failure {
    pub fn message(&self) -> &str {
        let text = self.panic.downcast_ref::<String>().map(String::as_str);
        text.or(self.panic.downcast_ref::<&str>().copied()).unwrap_or("a panic with no message")
    }
}

/// Runs a scenario from `start` to `teardown`.
pub(crate) async fn drive(
    suite: &Suite,
    system: &mut dyn System,
    scenario: &Scenario,
    monitor: &mut dyn Monitor,
) -> Outcome {
    let mut outcome = Outcome { reached: 0, failures: Vec::new() };
    for (position, &call) in scenario.calls[..scenario.calls.len() - 1].iter().enumerate() {
        outcome.reached = position;
        if let Err(failure) = make(suite, system, scenario, call, monitor).await {
            outcome.failures.push(failure);
            break;
        }
    }
    if system.is_built() {
        // After a failure, `teardown` sees what the call that failed saw.
        let last = if outcome.failures.is_empty() { scenario.calls.len() - 1 } else { outcome.reached };
        let teardown = scenario.calls[last].teardown();
        outcome.failures.extend(make(suite, system, scenario, teardown, monitor).await.err());
    }
    // The value lives outside the calls, so no panic drops it on its way: a second panic would abort.
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| system.discard())) {
        outcome.failures.push(Failure { method: None, panic });
    }
    outcome
}

/// Makes one call, if the impl has its method, and catches its panic.
async fn make(
    suite: &Suite,
    system: &mut dyn System,
    scenario: &Scenario,
    call: Call,
    monitor: &mut dyn Monitor,
) -> Result<(), Failure> {
    let is_made = suite.has(scenario.replay.program(), call.method);
    monitor.reach(scenario, call, is_made);
    if !is_made {
        return Ok(());
    }
    let invocation = Invocation { scenario: scenario.id, replay: &scenario.replay, call };
    let mut task = system.call(&invocation);
    std::future::poll_fn(|context| {
        let mut result = Poll::Pending;
        monitor.around(scenario, call, &mut || {
            result = match catch_unwind(AssertUnwindSafe(|| task.as_mut().poll(context))) {
                Ok(poll) => poll.map(Ok),
                Err(panic) => Poll::Ready(Err(Failure { method: Some(call.method), panic })),
            };
        });
        result
    })
    .await
}
