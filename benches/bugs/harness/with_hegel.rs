//! Drives a model with hegeltest.
//!
//! Each action is a rule of its own, so that the engine's swarm testing applies. A guard is an assumption at the
//! start of its rule, and a rule that is rejected is no step. The invariant runs after every step.

use hegel::stateful::{Invariant, Rule, StateMachine, machine};
use hegel::{Hegel, Settings, TestCase};
use ritedap::machine::State;

use crate::subject::{Subject, System};

/// A function that lists one rule for each action. A rule is a function pointer, so it cannot capture its name.
macro_rules! hegel_rules {
    ($($action:literal),*) => {
        || vec![$(hegel::stateful::Rule::new($action, 1.0, |machine: &mut crate::with_hegel::Machine, case| {
            machine.take($action, case)
        })),*]
    };
}

/// Does what `#[hegel::test]` does, with a seed and with no database of past failures.
pub fn run(subject: Subject, rules: fn() -> Vec<Rule<Machine>>) {
    let mut settings = Settings::new().seed(Some(crate::seed())).database(None);
    if let Some(steps) = crate::step_limit() {
        // More than enough: the judge stops it.
        settings = settings.test_cases(steps);
    }
    let test = |case: TestCase| {
        let mut system = (subject.build)();
        system.check();
        machine(Machine { subject, rules, state: subject.start(), system }).run(case);
    };
    Hegel::new(test).settings(settings).run();
}

/// The model and the system in one test case.
pub struct Machine {
    subject: Subject,
    rules: fn() -> Vec<Rule<Self>>,
    state: State,
    system: Box<dyn System>,
}

impl Machine {
    /// The body of every rule.
    pub fn take(&mut self, action: &str, case: TestCase) {
        let next = self.subject.after(&self.state, action);
        case.assume(next.is_some());
        self.state = next.unwrap();
        self.system.act(action);
        self.system.check();
    }
}

impl StateMachine for Machine {
    fn rules(&self) -> Vec<Rule<Self>> {
        (self.rules)()
    }

    /// None, since the rules check it. Some invariants change the system, so each tool must call them equally often.
    fn invariants(&self) -> Vec<Invariant<Self>> {
        Vec::new()
    }
}
