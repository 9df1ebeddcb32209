//! Drives a model with proptest-state-machine.
//!
//! It draws only among the allowed actions, so no draw is rejected. A transition is an action and not an edge of
//! the model, so it stays valid when shrinking removes the steps before it.

use std::sync::OnceLock;

use proptest::prelude::{BoxedStrategy, Just, Strategy};
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest_state_machine::{ReferenceStateMachine, StateMachineTest};
use ritedap::machine::State;

use crate::subject::{Subject, System};

/// The traits' functions take no `self`, and a process runs one bug.
static SUBJECT: OnceLock<Subject> = OnceLock::new();

/// Does what `prop_state_machine!` does, with a seed and with no file of past failures.
pub fn run(subject: Subject) {
    SUBJECT.get_or_init(|| subject);
    let mut config =
        Config { rng_seed: RngSeed::Fixed(crate::seed()), failure_persistence: None, ..Config::default() };
    if let Some(steps) = crate::step_limit() {
        // More than enough: the judge stops it.
        config.cases = steps.try_into().unwrap();
    }
    let strategy = Machine::sequential_strategy(1..20);
    let result = TestRunner::new(config.clone()).run(&strategy, |(state, transitions, seen)| {
        Machine::test_sequential(config.clone(), state, transitions, seen);
        Ok(())
    });
    result.unwrap();
}

fn subject() -> &'static Subject {
    SUBJECT.get().unwrap()
}

struct Machine;

impl ReferenceStateMachine for Machine {
    type State = State;
    /// `None` fills a sequence once the model allows nothing, and is no step.
    type Transition = Option<&'static str>;

    fn init_state() -> BoxedStrategy<State> {
        Just(subject().start()).boxed()
    }

    fn transitions(state: &State) -> BoxedStrategy<Self::Transition> {
        let actions = subject().enabled(state);
        if actions.is_empty() { Just(None).boxed() } else { select(actions).prop_map(Some).boxed() }
    }

    fn preconditions(state: &State, transition: &Self::Transition) -> bool {
        transition.is_none_or(|action| subject().enabled(state).contains(&action))
    }

    fn apply(state: State, transition: &Self::Transition) -> State {
        match transition {
            Some(action) => subject().after(&state, action).unwrap(),
            None => state,
        }
    }
}

impl StateMachineTest for Machine {
    type SystemUnderTest = Box<dyn System>;
    type Reference = Self;

    fn init_test(_: &State) -> Box<dyn System> {
        let mut system = (subject().build)();
        system.check();
        system
    }

    fn apply(mut system: Box<dyn System>, _: &State, transition: Option<&'static str>) -> Box<dyn System> {
        // The invariants take `&mut self`, which `check_invariants` does not offer.
        if let Some(action) = transition {
            system.act(action);
            system.check();
        }
        system
    }
}
