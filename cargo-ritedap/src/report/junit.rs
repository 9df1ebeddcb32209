//! nextest's JUnit files: the records that its tests printed, and what the runner made of each test.

use quick_junit::{TestCase, TestCaseStatus, XmlString};
use ritedap_record::{Binary, Record};

use crate::{Failure, FileId, Sources};

/// One JUnit file.
pub struct Junit {
    pub(super) name: String,
    /// The id of the run.
    pub(super) run: Option<String>,
    pub(super) cases: Vec<Case>,
}

/// A test that was not skipped.
pub(super) struct Case {
    /// `package`, `package::test` or `package::bin/name`.
    binary: String,
    pub name: String,
    /// One for each attempt, the first one first.
    pub attempts: Vec<CaseAttempt>,
    pub has_failed: bool,
}

pub(super) struct CaseAttempt {
    /// What it printed, if the file has that.
    pub record: Option<Record>,
    pub ending: Ending,
}

/// What the test runner says of an attempt.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ending {
    /// It passed, or the runner is not there to ask.
    Quiet,
    /// Its words for a failure.
    Failed(String),
    /// It stopped the test, because another failed or the run was interrupted.
    Cancelled,
}

impl Junit {
    /// Reads a file.
    ///
    /// # Errors
    /// If it is not whole JUnit XML.
    pub fn read(sources: &mut Sources, file: FileId) -> Result<Self, Failure> {
        let whole = sources.text(file);
        let mut rest = whole.as_bytes();
        let report = quick_junit::Report::deserialize(&mut rest);
        let (read, rest) = whole.split_at(whole.floor_char_boundary(whole.len() - rest.len()));
        let last = read.trim_end().len().saturating_sub(1);
        let (at, reason) = match report {
            // The reader returns after one document, and the failures of a second must not go unseen.
            Ok(_) if rest.contains("<test") => (last, "it goes on after its end".to_owned()),
            Ok(report) => {
                let cases =
                    report.test_suites.iter().flat_map(|suite| &suite.test_cases).filter_map(Case::of);
                let run = report.uuid.map(|uuid| uuid.to_string());
                return Ok(Self { name: sources.name(file).to_owned(), run, cases: cases.collect() });
            }
            Err(_) if !whole.contains("<testsuites") => (0, "it has no <testsuites>".to_owned()),
            Err(_) if !whole.contains("</testsuites>") => (last, "it is cut short".to_owned()),
            Err(error) => (last, error.to_string()),
        };
        let message = format!("{} is not JUnit XML as nextest writes it: {reason}", sources.name(file));
        let help =
            "name each file as a finished `cargo nextest run` left it, such as target/nextest/ci/junit.xml";
        Err(Failure::model(sources.span(file, at..at + 1), message, help))
    }
}

impl Case {
    fn of(case: &TestCase) -> Option<Self> {
        let (ending, reruns) = match &case.status {
            TestCaseStatus::Skipped { .. } => return None,
            TestCaseStatus::Success { flaky_runs } => (Ending::Quiet, flaky_runs),
            // Where flaky tests are set to fail the run, the case's own output is that of the pass.
            TestCaseStatus::NonSuccess { reruns, .. }
                if reruns.kind == quick_junit::FlakyOrRerun::Flaky && !reruns.runs.is_empty() =>
            {
                (Ending::Quiet, &reruns.runs)
            }
            TestCaseStatus::NonSuccess { ty, message, reruns, .. } => (Ending::of(ty, message), &reruns.runs),
        };
        let has_failed = matches!(ending, Ending::Failed(_));
        let is_last = ending == Ending::Quiet;
        let own = CaseAttempt { record: Record::in_output(text(&case.system_err)), ending };
        let mut attempts = Vec::from_iter(reruns.iter().map(|rerun| CaseAttempt {
            record: Record::in_output(text(&rerun.system_err)),
            ending: Ending::of(&rerun.ty, &rerun.message),
        }));
        // A test that fails for good stands for its first attempt.
        attempts.insert(if is_last { attempts.len() } else { 0 }, own);
        Some(Self {
            binary: text(&case.classname).to_owned(),
            name: case.name.to_string(),
            attempts,
            has_failed,
        })
    }

    /// The names in its path. `rstest` puts its cases below a test.
    pub fn path(&self) -> Vec<&str> {
        self.name.split("::").map(|name| name.trim().trim_start_matches("r#")).collect()
    }

    /// Whether a record is one of this test.
    pub fn is_of(&self, record: &Record) -> bool {
        let began = &record.began;
        let mut path = began.module_path.split("::").map(|name| name.trim_start_matches("r#"));
        let crate_name = path.next().unwrap_or_default();
        let (package, binary) = self.binary.split_once("::").unwrap_or((&self.binary, ""));
        let is_binary = match (began.binary, binary.rsplit('/').next()) {
            (Binary::Library, _) => binary.is_empty() || binary.starts_with("proc-macro/"),
            (_, name) => name.is_some_and(|name| name.replace('-', "_") == crate_name),
        };
        package == began.package
            && is_binary
            && self.path().starts_with(&Vec::from_iter(path.chain([&*began.name])))
    }
}

impl Ending {
    fn of(kind: &Option<XmlString>, message: &Option<XmlString>) -> Self {
        let (kind, message) = (text(kind), text(message));
        // JUnit has no word for it, so only the signal tells. A timeout has a kind of its own.
        if kind == "test abort" && ["(SIGTERM)", "(SIGINT)"].iter().any(|signal| message.contains(signal)) {
            return Self::Cancelled;
        }
        Self::Failed(Vec::from_iter([kind, message].into_iter().filter(|part| !part.is_empty())).join(": "))
    }
}

fn text(text: &Option<XmlString>) -> &str {
    text.as_deref().unwrap_or_default()
}
