//! The one loop that runs a trace on the system: it makes the calls in order, tears down whatever happens, and
//! returns an outcome.

use std::task::Poll;

use ritedap_machine::{Call, Choice, Hook, MethodKind, Replay};

use crate::panics::{self, Panic};
use crate::suite::Suite;
use crate::system::{Invocation, System};

/// tokio's resources stop being ready for a task that never yields, so a long scenario does after so many steps.
const YIELD_EVERY: usize = 50;

/// A trace, ready to run.
#[derive(Clone)]
pub(crate) struct Scenario {
    /// What [`Step::scenario`](crate::Step::scenario) says.
    pub id: &'static str,
    pub replay: Replay<'static>,
    /// Every call, also of methods that the impl lacks. The last is `teardown`.
    pub calls: Vec<Call>,
    /// Whether the last choice is one that the system has yet to make. The trace has the one that is hoped for.
    pub is_open: bool,
}

/// What became of a scenario.
pub(crate) struct Outcome {
    /// The position in [`Scenario::calls`] of the last one before `teardown` that was reached.
    pub reached: usize,
    /// Whether the monitor stopped it between two steps.
    pub is_cut_off: bool,
    /// How many of the trace's choices the methods have seen, counting the outcomes that they were told ahead.
    pub choices_seen: usize,
    /// The first is the cause. `teardown` and dropping the value can fail after it.
    pub failures: Vec<Failure>,
}

pub(crate) struct Failure {
    /// `None` for dropping the value.
    pub method: Option<MethodKind>,
    pub panic: Panic,
}

/// What happens around the calls, which differs between kinds of test.
pub(crate) trait Monitor {
    /// Whether panics go unprinted.
    fn is_silent(&self) -> bool;

    /// Whether the action of `call` may begin. If not, the scenario skips to `teardown`.
    fn allows_step(&mut self, call: Call) -> bool;

    /// A call is reached. It is made next if `is_made`, and else the impl lacks its method.
    fn reach(&mut self, scenario: &Scenario, call: Call, is_made: bool);

    /// Runs `poll`, which lets a call go on until it waits or returns.
    fn around(&mut self, scenario: &Scenario, call: Call, poll: &mut dyn FnMut());
}

/// Goes on with a scenario from where the system has led it.
pub(crate) trait Guide {
    /// Puts `chosen` in place of the last choice, and adds those up to the end or up to the next that is the system's.
    /// Says whether there is such a one.
    fn follow(&mut self, replay: &mut Replay<'static>, chosen: Choice) -> bool;
}

impl Scenario {
    pub fn new(id: &'static str, replay: Replay<'static>) -> Self {
        Self { id, calls: replay.calls(), replay, is_open: false }
    }

    /// Whether a call belongs to the choice that the system has yet to make.
    pub fn is_open_at(&self, call: Call) -> bool {
        self.is_open && call.choice.is_some_and(|position| position + 1 == self.replay.trace().choices.len())
    }

    /// How many actions it has.
    pub fn steps(&self) -> usize {
        self.calls[self.calls.len() - 1].step
    }
}

impl Failure {
    /// Whether it came once the steps were over, so that it takes the whole scenario to show it.
    pub fn is_at_the_end(&self) -> bool {
        matches!(self.method, None | Some(MethodKind::Hook(Hook::End | Hook::Teardown)))
    }
}

/// Runs a scenario from `start` to `teardown`. One that is open needs a guide, and ends up as what has run.
pub(crate) async fn drive(
    suite: &Suite,
    system: &mut dyn System,
    scenario: &mut Scenario,
    mut guide: Option<&mut dyn Guide>,
    monitor: &mut dyn Monitor,
) -> Outcome {
    let program = scenario.replay.program();
    let mut outcome = Outcome { reached: 0, is_cut_off: false, choices_seen: 0, failures: Vec::new() };
    let mut has_answered = false;
    let mut position = 0;
    while position + 1 < scenario.calls.len() {
        let call = scenario.calls[position];
        if matches!(call.method, MethodKind::Action(_)) {
            if !monitor.allows_step(call) {
                outcome.is_cut_off = true;
                break;
            }
            if call.step > 1 && call.step % YIELD_EVERY == 1 {
                yield_now().await;
            }
        }
        outcome.reached = position;
        // `output` comes right after its action, and is not asked for what that has returned itself.
        let is_answered = has_answered && call.method == MethodKind::Hook(Hook::Output);
        let is_made = !is_answered && suite.has(program, call.method);
        monitor.reach(scenario, call, is_made);
        let mut chosen = None;
        if is_made {
            Answer { has_answered, chosen } = make(system, scenario, call, monitor, &mut outcome).await;
            if !outcome.failures.is_empty() {
                break;
            }
        }
        if scenario.is_open_at(call) {
            let last = scenario.replay.trace().choices.len() - 1;
            let hoped = scenario.replay.trace().choices[last];
            let output_is_next = scenario.calls[position + 1].method == MethodKind::Hook(Hook::Output);
            if chosen.is_some() || !output_is_next {
                let guide = guide.as_mut().expect("an open scenario has a guide");
                scenario.is_open = guide.follow(&mut scenario.replay, chosen.unwrap_or(hoped));
                scenario.replay.update_calls(&mut scenario.calls, last);
            }
        }
        position += 1;
    }

    if system.is_built() {
        // Where a scenario stops early, `teardown` sees what the last call saw.
        let is_whole = outcome.failures.is_empty() && !outcome.is_cut_off;
        let teardown = scenario.calls[if is_whole { position } else { outcome.reached }].teardown();
        let is_made = suite.has(program, teardown.method);
        monitor.reach(scenario, teardown, is_made);
        if is_made {
            make(system, scenario, teardown, monitor, &mut outcome).await;
        }
    }
    // The value lives outside the calls, so no panic drops it on its way: a second panic would abort.
    if let Err(panic) = panics::catch(monitor.is_silent(), || system.discard()) {
        outcome.failures.push(Failure { method: None, panic });
    }
    outcome
}

/// What a method has returned.
struct Answer {
    /// Whether that was the step's output.
    has_answered: bool,
    /// The choice of the system that it told.
    chosen: Option<Choice>,
}

/// Makes one call, and adds its panic to the outcome.
async fn make(
    system: &mut dyn System,
    scenario: &Scenario,
    call: Call,
    monitor: &mut dyn Monitor,
    outcome: &mut Outcome,
) -> Answer {
    let invocation = Invocation::new(scenario.id, &scenario.replay, call, scenario.is_open_at(call));
    let is_silent = monitor.is_silent();
    let mut task = system.call(&invocation);
    let result = std::future::poll_fn(|context| {
        let mut result = Poll::Pending;
        monitor.around(scenario, call, &mut || {
            result = match panics::catch(is_silent, || task.as_mut().poll(context)) {
                Ok(poll) => poll.map(Ok),
                Err(panic) => Poll::Ready(Err(panic)),
            };
        });
        result
    })
    .await;
    outcome.choices_seen = outcome.choices_seen.max(invocation.choices_seen());
    if let Err(panic) = result {
        outcome.failures.push(Failure { method: Some(call.method), panic });
    }
    Answer { has_answered: invocation.has_answered.get(), chosen: invocation.chosen.get() }
}

/// Gives the runtime a turn.
pub(crate) async fn yield_now() {
    let mut has_yielded = false;
    std::future::poll_fn(|context| {
        if std::mem::replace(&mut has_yielded, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
