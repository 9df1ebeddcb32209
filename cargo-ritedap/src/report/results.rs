//! What became of each scenario of a plan, read from nextest's JUnit files.

use std::collections::HashMap;

use quick_junit::{FlakyOrRerun, TestCase, TestCaseStatus, TestRerun, XmlString};
use ritedap_core::text::some_of;
use ritedap_core::{Cost, Plan, Planned, Span, TestName};

use super::attempt::{FailedAttempt, printed_id};
use crate::{Failure, FileId, Sources};

/// What became of each scenario of a plan.
#[derive(Debug, Default)]
pub struct Results {
    /// One for each scenario, in the plan's order.
    pub(super) runs: Vec<Run>,
    /// The files that are from another version of the plan. Nothing in them is in `runs`.
    pub(super) stale: Vec<Stale>,
    /// The files that hold no test of the module.
    pub(super) unrelated: Vec<String>,
    /// The failed tests that are no scenario of the module.
    pub(super) other_failures: Vec<String>,
    pub(super) module: String,
}

/// Every run of one scenario, taken together.
#[derive(Clone, Debug, Default)]
pub(super) struct Run {
    pub verdict: Verdict,
    /// One for each step at which it failed.
    pub failed_attempts: Vec<FailedAttempt>,
    /// The longest that it took.
    pub time: Option<Cost>,
}

/// Where a scenario has several results, the greatest stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    #[default]
    NeverRan,
    Skipped,
    Passed,
    /// It passed only on a retry.
    Flaky,
    Failed,
}

/// A file from another version of the plan.
#[derive(Debug)]
pub(super) struct Stale {
    pub file: String,
    /// The scenario tests in it that the plan does not have.
    pub unknown_tests: Vec<String>,
    /// How many of all its scenario tests failed.
    pub failures: usize,
}

impl Results {
    /// Matches the tests of `module` in these JUnit files with the scenarios of `plan`.
    ///
    /// # Errors
    /// If a file is not whole JUnit XML, or none of them has a test of the module.
    pub fn read(
        sources: &mut Sources,
        files: &[FileId],
        plan: &Plan<'_>,
        module: &str,
    ) -> Result<Self, Failure> {
        let runs = vec![Run::default(); plan.scenarios().len()];
        let mut results = Self { runs, module: module.to_owned(), ..Self::default() };
        for &file in files {
            let cases = cases(sources, file)?;
            results.add(sources.name(file), &cases, plan.scenarios());
        }
        if results.unrelated.len() == files.len() {
            return Err(Failure::model(
                Span::default(),
                format!("there is no test of `{module}` in {}", some_of(&results.unrelated, 5)),
                "name the results of a run of this plan; if its tests are in another module, \
                 also name the file that holds their `#[ritedap::tests]`",
            ));
        }
        Ok(results)
    }

    fn add(&mut self, file: &str, cases: &[TestCase], scenarios: &[Planned<'_>]) {
        let positions: HashMap<&str, usize> = scenarios.iter().map(|each| &*each.name).zip(0..).collect();
        let mut known = Vec::new();
        let mut unknown_tests = Vec::new();
        let mut failures = 0;
        for case in cases {
            let has_failed = verdict(case) == Verdict::Failed;
            let Some(name) = name_in(&self.module, case).filter(|name| TestName::parse(name).is_some())
            else {
                if has_failed {
                    self.other_failures.push(case.name.to_string());
                }
                continue;
            };
            if has_failed {
                failures += 1;
            }
            // A pin keeps its name when its path changes, but it prints its id.
            let id = printed_id(text(&case.system_out));
            match positions.get(name).filter(|&&at| id.is_none_or(|id| id == scenarios[at].short_id)) {
                Some(&at) => known.push((at, case)),
                None => unknown_tests.push(name.to_owned()),
            }
        }
        if !unknown_tests.is_empty() {
            self.stale.push(Stale { file: file.to_owned(), unknown_tests, failures });
        } else if cases.iter().all(|case| name_in(&self.module, case).is_none()) {
            self.unrelated.push(file.to_owned());
        } else {
            for (at, case) in known {
                self.runs[at].add(&scenarios[at], case);
            }
        }
    }

    pub(super) fn count(&self, verdict: Verdict) -> usize {
        self.runs.iter().filter(|run| run.verdict == verdict).count()
    }
}

impl Run {
    fn add(&mut self, planned: &Planned<'_>, case: &TestCase) {
        let mut verdict = verdict(case);
        match &case.status {
            TestCaseStatus::Skipped { .. } => {}
            TestCaseStatus::Success { flaky_runs } => {
                // nextest can be told to pass a timeout, and a step can exit with 0. Only stored output shows it.
                let reason = "it passed without reaching its last step";
                let attempt = FailedAttempt::read(planned, text(&case.system_out), reason);
                if attempt.position.is_some_and(|position| position < planned.steps().count()) {
                    verdict = Verdict::Failed;
                    self.add_attempt(attempt);
                }
                self.add_reruns(planned, flaky_runs);
            }
            TestCaseStatus::NonSuccess { ty, message, reruns, .. } => {
                // Where flaky tests are set to fail the run, the case's own output is that of the pass.
                if !passed_at_last(case) {
                    self.add_attempt(FailedAttempt::read(
                        planned,
                        text(&case.system_out),
                        &cause(ty, message),
                    ));
                }
                self.add_reruns(planned, &reruns.runs);
            }
        }
        self.verdict = self.verdict.max(verdict);
        if verdict != Verdict::Skipped {
            self.time = self.time.max(case.time.map(Cost::from));
        }
    }

    fn add_reruns(&mut self, planned: &Planned<'_>, reruns: &[TestRerun]) {
        for rerun in reruns {
            let cause = cause(&rerun.ty, &rerun.message);
            self.add_attempt(FailedAttempt::read(planned, text(&rerun.system_out), &cause));
        }
    }

    /// Keeps only the first failure at each step.
    fn add_attempt(&mut self, attempt: FailedAttempt) {
        if self.failed_attempts.iter().all(|known| known.position != attempt.position) {
            self.failed_attempts.push(attempt);
        }
    }
}

impl Verdict {
    pub const ALL: [Self; 5] = [Self::Passed, Self::Failed, Self::Flaky, Self::Skipped, Self::NeverRan];

    pub fn word(self) -> &'static str {
        match self {
            Self::NeverRan => "never ran",
            Self::Skipped => "skipped",
            Self::Passed => "passed",
            Self::Flaky => "flaky",
            Self::Failed => "failed",
        }
    }
}

/// Every test in a file.
fn cases(sources: &mut Sources, file: FileId) -> Result<Vec<TestCase>, Failure> {
    let whole = sources.text(file);
    let mut rest = whole.as_bytes();
    let report = quick_junit::Report::deserialize(&mut rest);
    let (read, rest) = whole.split_at(whole.floor_char_boundary(whole.len() - rest.len()));
    let last = read.trim_end().len().saturating_sub(1);
    let (at, reason) = match report {
        // The reader returns after one document, and the failures of a second must not go unseen.
        Ok(_) if rest.contains("<test") => (last, "it goes on after its end".to_owned()),
        Ok(report) => return Ok(report.test_suites.into_iter().flat_map(|suite| suite.test_cases).collect()),
        Err(_) if !whole.contains("<testsuites") => (0, "it has no <testsuites>".to_owned()),
        Err(_) if !whole.contains("</testsuites>") => (last, "it is cut short".to_owned()),
        Err(error) => (last, error.to_string()),
    };
    let message = format!("{} is not JUnit XML as nextest writes it: {reason}", sources.name(file));
    let help =
        "name each file as a finished `cargo nextest run` left it, such as target/nextest/ci/junit.xml";
    Err(Failure::model(sources.span(file, at..at + 1), message, help))
}

fn verdict(case: &TestCase) -> Verdict {
    match &case.status {
        TestCaseStatus::Success { flaky_runs } if flaky_runs.is_empty() => Verdict::Passed,
        TestCaseStatus::Success { .. } => Verdict::Flaky,
        TestCaseStatus::NonSuccess { .. } if passed_at_last(case) => Verdict::Flaky,
        TestCaseStatus::NonSuccess { .. } => Verdict::Failed,
        TestCaseStatus::Skipped { .. } => Verdict::Skipped,
    }
}

fn passed_at_last(case: &TestCase) -> bool {
    matches!(&case.status, TestCaseStatus::NonSuccess { reruns, .. }
        if reruns.kind == FlakyOrRerun::Flaky && !reruns.runs.is_empty())
}

/// The name that follows `module` in a test's path. `rstest` puts its cases further down.
fn name_in<'c>(module: &str, case: &'c TestCase) -> Option<&'c str> {
    let path = Vec::from_iter(case.name.split("::").map(|name| name.trim().trim_start_matches("r#")));
    path.windows(2).rfind(|pair| pair[0] == module).map(|pair| pair[1])
}

/// What the test runner says of a failure: `kind: message`.
fn cause(kind: &Option<XmlString>, message: &Option<XmlString>) -> String {
    let parts = [text(kind), text(message)].into_iter().filter(|part| !part.is_empty());
    Vec::from_iter(parts).join(": ")
}

fn text(text: &Option<XmlString>) -> &str {
    text.as_deref().unwrap_or_default()
}
