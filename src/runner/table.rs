//! The tables that the macros generate. Their rows are tuples, because a plan has thousands and rustc pays
//! for every token.

use super::Step;

/// The tests of one attribute.
pub struct Suite {
    /// The model's name.
    pub model: &'static str,
    /// The name of the tests' module.
    pub module: &'static str,
    /// The user's package, for the command that reruns a test.
    pub package: Option<&'static str>,
    /// The method that tears down, or -1.
    pub teardown: i32,
    /// Every distinct call.
    pub calls: &'static [Call],
}

/// A scenario's id, the filter that reruns it, its inputs, and its positions in [`Suite::calls`].
#[derive(Clone, Copy)]
pub struct Scenario(pub &'static str, pub &'static str, pub &'static str, pub &'static [u32]);

/// A method (or -1), its role, its text, the transition's source, target and rule, the method's arguments, those of
/// `teardown` if the scenario stops here, and the expected output.
#[derive(Clone, Copy)]
pub struct Call(
    pub i32,
    pub Role,
    pub &'static str,
    pub [&'static str; 3],
    pub &'static [i64],
    pub &'static [i64],
    pub &'static str,
);

/// What a call is to a reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A run of an action.
    Step,
    /// Any other method.
    Check,
    /// The way that a decision goes.
    Outcome,
}

impl Scenario {
    pub(super) fn id(self) -> &'static str {
        self.0
    }

    pub(super) fn filter(self) -> &'static str {
        self.1
    }

    pub(super) fn inputs(self) -> &'static str {
        self.2
    }

    pub(super) fn calls(self) -> &'static [u32] {
        self.3
    }
}

impl Call {
    /// Which method to call.
    pub fn method(&self) -> i32 {
        self.0
    }

    pub(super) fn role(&self) -> Role {
        self.1
    }

    pub(super) fn text(&self) -> &'static str {
        self.2
    }

    pub(super) fn step(&self, scenario: &'static str, position: usize) -> Step {
        Step { scenario, position, source: self.3[0], target: self.3[1], rule: self.3[2] }
    }

    pub(super) fn teardown(&self, suite: &Suite) -> Option<Self> {
        (suite.teardown >= 0).then_some(Self(
            suite.teardown,
            Role::Check,
            "teardown",
            self.3,
            self.5,
            &[],
            "",
        ))
    }

    /// An argument as it is stored.
    pub fn number(&self, position: usize) -> i64 {
        self.4[position]
    }

    /// An argument as one of `variants`, or as none.
    pub fn choice<T: Copy>(&self, position: usize, variants: &[T]) -> Option<T> {
        usize::try_from(self.number(position)).ok().map(|index| variants[index])
    }

    /// An argument as one of `variants`.
    pub fn case<T: Copy>(&self, position: usize, variants: &[T]) -> T {
        variants[self.number(position) as usize]
    }

    /// Fails unless the system answered as the model says.
    #[track_caller]
    pub fn compare(&self, answer: &str) {
        assert!(
            answer == self.6,
            "wrong output\n  the model says: {:?}\n the system gave: {answer:?}",
            self.6
        );
    }
}
