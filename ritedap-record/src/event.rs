//! The lines of a record. A transition is its position in the model.

#![allow(clippy::question_mark, reason = "nanoserde's derive spells out `?`")]

use nanoserde::{DeJson, SerJson};

use crate::json;

/// Records are not kept from one release to the next. A reader refuses any other format.
pub(crate) const FORMAT: u32 = 1;

/// What comes before an event that is printed.
pub(crate) const MARK: &str = "ritedap-record ";

/// The same for a step. There are many, and they stand between the lines that a person reads, so they are short.
pub(crate) const STEP_MARK: &str = "ritedap-step ";

/// One line of a record.
#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub enum Event {
    /// The first.
    Began(Began),
    /// A step of a planned scenario begins.
    Step(Step),
    /// The test has failed. Shrinking comes after this.
    Failed(Failure),
    /// Shrinking is over.
    Shrunk(Shrunk),
    /// The last, unless the test is killed.
    Ended(Ended),
}

impl Event {
    /// The line that is printed for it.
    pub(crate) fn printed(&self) -> String {
        match self {
            Self::Step(Step { number, transition: Some(transition), is_planned: true }) => {
                format!("{STEP_MARK}{number} t{transition}\n")
            }
            _ => format!("{MARK}{}\n", self.serialize_json()),
        }
    }

    /// The event that a line of output ends with, if any.
    pub(crate) fn from_printed(line: &str) -> Option<Self> {
        if let Some((_, event)) = line.split_once(MARK) {
            return json::parse(event);
        }
        let (number, transition) = line.split_once(STEP_MARK)?.1.trim_end().split_once(" t")?;
        let (number, transition) = (number.parse().ok()?, transition.parse().ok()?);
        Some(Self::Step(Step { number, transition: Some(transition), is_planned: true }))
    }
}

/// Which test a record is of, and what it was built from.
#[derive(Clone, Debug, Default, PartialEq, SerJson, DeJson)]
pub struct Began {
    /// The format of the record.
    pub format: u32,
    /// What all tests of one `cargo test` or nextest run share, where that can be told. nextest's is its JUnit `uuid`.
    pub run: Option<String>,
    /// Milliseconds since 1970.
    pub time: u64,
    /// Which of nextest's attempts it is, from 1.
    pub attempt: u32,
    /// The name of the package.
    pub package: String,
    /// The kind of test binary.
    pub binary: Binary,
    /// The path of the tests' module, which starts with the name of the crate.
    pub module_path: String,
    /// The file of the attribute, as `file!()` has it.
    pub file: String,
    /// Which test of the module it is.
    pub test: Test,
    /// Its name within the module.
    pub name: String,
    /// The command that runs it.
    pub command: String,
    /// The fingerprint of the model and its plan.
    pub plan: String,
    /// The [`sources_fingerprint`](crate::sources_fingerprint) of the package, if its sources were there to read.
    pub sources: Option<String>,
}

/// Crates of these kinds can have one name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, SerJson, DeJson)]
pub enum Binary {
    /// The unit tests of a library.
    #[default]
    Library,
    /// Those of a program or an example.
    Program,
    /// An integration test or a benchmark.
    Integration,
}

/// One test of an attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, SerJson, DeJson)]
pub enum Test {
    /// The scenario at this position of the plan.
    Scenario(usize),
    /// The walk.
    #[default]
    Walk,
    /// The test of the plan's snapshot.
    Snapshot,
}

/// Where a scenario has come to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerJson, DeJson)]
pub struct Step {
    /// How many steps have begun.
    pub number: usize,
    /// The transition of the last one, if there is one.
    pub transition: Option<usize>,
    /// Whether all up to here is the planned scenario. It is not in the walk, or once the system has gone another way.
    pub is_planned: bool,
}

/// The first failure of a test.
#[derive(Clone, Debug, Default, PartialEq, SerJson, DeJson)]
pub struct Failure {
    /// Where the scenario stopped. `None` if it is not a scenario that failed, but the model or the test itself.
    pub step: Option<Step>,
    /// The same in words: `at step 2 of 3: pay`.
    pub place: String,
    /// The steps around it as they are printed, with the choices of the system.
    pub steps: Vec<String>,
    /// The whole message of the panic.
    pub message: String,
    /// Its `file:line:column`.
    pub location: Option<String>,
    /// The command that reruns the test.
    pub command: String,
}

/// What came of shrinking.
#[derive(Clone, Debug, Default, PartialEq, SerJson, DeJson)]
pub struct Shrunk {
    /// How short the failure has become, or why it was not shrunk.
    pub summary: String,
    /// Where the shortest failure stops, if there is one.
    pub step: Option<Step>,
    /// Its steps and its panic, as they are printed.
    pub text: Option<String>,
    /// The statement to paste into the model.
    pub pin: String,
}

/// How a test ended.
#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct Ended {
    /// What became of it.
    pub verdict: Verdict,
    /// How long it took, without shrinking.
    pub micros: u64,
    /// For a planned scenario: each step and each choice of the system, over all its runs.
    pub tallies: Vec<Tally>,
    /// For the walk.
    pub walk: Option<Walk>,
}

/// What became of a test.
#[derive(Clone, Debug, PartialEq, Eq, SerJson, DeJson)]
pub enum Verdict {
    /// It passed.
    Passed,
    /// It passed, but the system never made a planned choice. The text says which.
    NotReached(String),
    /// It failed.
    Failed,
}

/// How often a transition was taken, and the time that its action took in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerJson, DeJson)]
pub struct Tally {
    /// The transition.
    pub transition: usize,
    /// How often.
    pub count: u64,
    /// The time.
    pub micros: u64,
}

/// What a walk did.
#[derive(Clone, Debug, Default, PartialEq, Eq, SerJson, DeJson)]
pub struct Walk {
    /// Its steps.
    pub steps: u64,
    /// Its scenarios.
    pub scenarios: usize,
    /// Its seed, as text since JSON may round a number.
    pub seed: String,
    /// What ended it: `its limit of steps`.
    pub ended_by: String,
}
