//! The user's value behind one interface, so that the driver is compiled once, and what its methods are told.

use std::cell::Cell;
use std::pin::Pin;

use ritedap_machine::{Call, Choice, NodeId, Replay, Transition};

/// A future of any type. Steps need not be `Send`.
pub type Task<'a, T = ()> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// The value under test.
pub trait System {
    /// Calls one of its methods. `start` builds the value.
    fn call<'a>(&'a mut self, invocation: &'a Invocation<'a>) -> Task<'a>;

    /// Whether there is a value: `start` has returned, and no `teardown` has taken it.
    fn is_built(&self) -> bool;

    /// Drops the value.
    fn discard(&mut self);
}

/// The system whose methods `dispatch` calls.
pub fn system<T>(dispatch: impl AsyncFnMut(&mut Option<T>, &Invocation<'_>)) -> impl System {
    Dispatched { value: None, dispatch }
}

struct Dispatched<T, F> {
    value: Option<T>,
    dispatch: F,
}

impl<T, F: AsyncFnMut(&mut Option<T>, &Invocation<'_>)> System for Dispatched<T, F> {
    fn call<'a>(&'a mut self, invocation: &'a Invocation<'a>) -> Task<'a> {
        Box::pin((self.dispatch)(&mut self.value, invocation))
    }

    fn is_built(&self) -> bool {
        self.value.is_some()
    }

    fn discard(&mut self) {
        drop(self.value.take());
    }
}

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
    /// The scenario's id, or `walk` in the walk. Shrinking keeps that of the scenario which failed.
    pub scenario: &'static str,
    /// How many actions have begun: 1 in the first, and 0 before it.
    pub position: usize,
    /// The source of the transition that is being taken, or was last.
    pub source: &'static str,
    /// Its target. This and `rule` are empty while the system is making an `#[observed]` choice.
    pub target: &'static str,
    /// Its guard and effects, such as `if n < 3 => n += 1`. They tell apart transitions with the same ends.
    pub rule: &'static str,
    /// The calls of nested activities that it is inside of, from the outermost, joined by `.`: `first.inner`.
    /// Empty outside all calls.
    pub call: &'static str,
}

/// One call of a method, with all that can fill its parameters.
pub struct Invocation<'a> {
    pub(crate) scenario: &'static str,
    pub(crate) replay: &'a Replay<'static>,
    pub(crate) call: Call,
    /// The position of the furthest choice that the method has been told.
    furthest: Cell<Option<usize>>,
    /// Whether the method has returned an output.
    pub(crate) has_answered: Cell<bool>,
    /// Whether the call is to tell a choice of the system, and the one that it has told.
    is_open: bool,
    pub(crate) chosen: Cell<Option<Choice>>,
}

impl<'a> Invocation<'a> {
    pub(crate) fn new(
        scenario: &'static str,
        replay: &'a Replay<'static>,
        call: Call,
        is_open: bool,
    ) -> Self {
        Self {
            scenario,
            replay,
            call,
            furthest: Cell::new(call.choice),
            has_answered: Cell::new(false),
            is_open,
            chosen: Cell::new(None),
        }
    }

    /// How many of the trace's choices the call depends on.
    pub(crate) fn choices_seen(&self) -> usize {
        self.furthest.get().map_or(0, |position| position + 1).min(self.replay.trace().choices.len())
    }

    /// The number of the method to call.
    pub fn method(&self) -> usize {
        self.replay.program().method_number(self.call.method)
    }

    /// The value of a variable.
    pub fn variable(&self, variable: usize) -> i64 {
        self.replay.states()[self.call.state].values()[variable]
    }

    /// The value of an argument of the step that the call belongs to, or follows.
    pub fn argument(&self, name: &str) -> i64 {
        self.replay.argument_at(self.call, name).expect("the macro has checked that the argument exists")
    }

    /// The position of the current state in its enum.
    pub fn state(&self) -> usize {
        self.replay.node_at(self.call).index()
    }

    /// The position of the action's target in its enum.
    pub fn next_state(&self) -> usize {
        self.replay.transition_at(self.call).expect("only an action has a next state").to.index()
    }

    /// The outcome that comes next at a decision, as one of `variants`.
    pub fn outcome<T: Copy>(&self, decision: usize, variants: &[T]) -> Option<T> {
        let decision = NodeId::new(decision);
        self.furthest.set(self.furthest.get().max(Some(self.replay.outcome_position(self.call, decision))));
        Some(variants[self.replay.next_outcome(self.call, decision)?])
    }

    /// Where the scenario stands.
    pub fn step(&self) -> Step {
        let program = self.replay.program();
        let first = program.sites[program.first_site].node;
        let transition = self.replay.transition_at(self.call);
        let choice = self.call.choice.map(|position| self.replay.trace().choices[position]);
        let target = &program.nodes[transition.map_or(first, |transition| transition.to)].name;
        let rule = transition.and_then(|transition| transition.rule.as_deref()).unwrap_or("");
        Step {
            scenario: self.scenario,
            position: self.call.step,
            source: &program.nodes[transition.map_or(first, |transition| transition.from)].name,
            target: if self.is_open { "" } else { target },
            rule: if self.is_open { "" } else { rule },
            call: choice.map_or("", |choice| program.call_path(program.exits[choice.exit].from)),
        }
    }

    /// Fails if the method returned an answer, and the model says another.
    #[track_caller]
    pub fn compare(&self, answer: Option<String>) {
        let transition = self.replay.transition_at(self.call);
        let expected = transition.and_then(|transition| transition.output.as_deref());
        let (Some(answer), Some(expected)) = (answer, expected) else { return };
        self.has_answered.set(true);
        if self.is_open {
            return self.choose("output", &answer, |transition| transition.output.as_deref());
        }
        assert!(
            answer == expected,
            "wrong output\n  the model says: {expected:?}\n the system gave: {answer:?}"
        );
    }

    /// Tells the outcome that the method of an observed decision returned, by its position in the enum. Fails if its
    /// guard is shut.
    #[track_caller]
    pub fn observe(&self, outcome: usize) {
        let program = self.replay.program();
        let taken = program.nodes[self.replay.node_at(self.call)].transitions[outcome];
        let answer = program.transitions[taken].label.as_deref().unwrap_or_default();
        self.choose("outcome", answer, |transition| transition.label.as_deref());
    }

    /// Takes the open transition for which `name` gives `answer`.
    #[track_caller]
    fn choose(&self, noun: &str, answer: &str, name: impl Fn(&Transition) -> Option<&str>) {
        let program = self.replay.program();
        let open = self.replay.open_rivals(self.call.choice.expect("the call makes a choice"));
        self.chosen
            .set(open.iter().copied().find(|&choice| name(program.transition(choice)) == Some(answer)));
        if self.chosen.get().is_none() {
            let allowed = open.iter().filter_map(|&choice| name(program.transition(choice)));
            let allowed = Vec::from_iter(allowed.map(|name| format!("{name:?}"))).join(" or ");
            panic!("wrong {noun}\n the model allows: {allowed}\n  the system gave: {answer:?}");
        }
    }
}
