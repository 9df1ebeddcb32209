//! What became of each test of one attribute.

use std::time::Duration;

use ritedap_core::{Cost, Plan};
use ritedap_record::{self as record, Tally, Test, Walk};

use super::evidence::{Attempt, Evidence};
use super::failed::FailedAttempt;
use crate::input::Loaded;

/// What became of each test of one attribute.
#[derive(Debug, Default)]
pub(super) struct Results {
    /// One for each scenario, in the plan's order.
    pub runs: Vec<Run>,
    /// The walk, if the attribute has one.
    pub walk: Option<Run>,
    /// The test of the snapshot, if it has one.
    pub snapshot: Option<Run>,
    /// What each walk did.
    pub walks: Vec<Walk>,
    /// The steps and observed choices of all planned scenarios.
    pub tallies: Vec<Tally>,
    /// The results that do not count, since they are of other sources or of another plan.
    pub of_other_sources: Stale,
    pub of_another_plan: Stale,
    /// The positions in the evidence of the attempts of these tests, stale or not.
    pub claimed: Vec<usize>,
}

/// Every run of one test, taken together.
#[derive(Clone, Debug, Default)]
pub(super) struct Run {
    pub verdict: Verdict,
    /// Whether it passed at least once, whatever else it did.
    pub has_passed: bool,
    /// One for each place at which it failed.
    pub failed_attempts: Vec<FailedAttempt>,
    /// What the system never chose, if it was not reached.
    pub not_reached: Option<String>,
    /// The longest that it took.
    pub time: Option<Cost>,
}

/// Where a test has several results, the greatest stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    #[default]
    NeverRan,
    /// The runner stopped it.
    Cancelled,
    /// It passed, but the system never made a choice that it needs.
    NotReached,
    Passed,
    /// It passed only on a retry.
    Flaky,
    Failed,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stale {
    pub results: usize,
    pub failures: usize,
}

impl Results {
    pub fn of(loaded: &Loaded, plan: &Plan<'_>, evidence: &Evidence<'_>) -> Self {
        let attribute = loaded.attribute.as_ref();
        let mut results = Self {
            runs: vec![Run::default(); plan.scenarios().len()],
            walk: attribute.is_some_and(|attribute| attribute.walks()).then(Run::default),
            snapshot: attribute.is_some_and(|attribute| attribute.snapshot.is_some()).then(Run::default),
            claimed: Vec::from_iter(
                (0..evidence.attempts.len()).filter(|&at| is_own(loaded, evidence, &evidence.attempts[at])),
            ),
            ..Self::default()
        };
        let fingerprint = plan.fingerprint();
        let own = Vec::from_iter(results.claimed.iter().map(|&at| &evidence.attempts[at]));
        let has_passed = |attempt: &Attempt| !attempt.has_failed() && attempt.record.ended.is_some();
        let retries =
            Vec::from_iter(own.iter().filter(|each| each.record.began.attempt > 1 && has_passed(each)));
        for attempt in &own {
            let began = &attempt.record.began;
            let failure = FailedAttempt::of(plan.model(), attempt);
            if !attempt.is_current || began.plan != fingerprint {
                let stale = if attempt.is_current {
                    &mut results.of_another_plan
                } else {
                    &mut results.of_other_sources
                };
                stale.results += 1;
                stale.failures += usize::from(failure.is_some());
                continue;
            }
            let run = match began.test {
                Test::Scenario(position) => results.runs.get_mut(position),
                Test::Walk => Some(results.walk.get_or_insert_default()),
                Test::Snapshot => Some(results.snapshot.get_or_insert_default()),
            };
            let Some(run) = run else { continue };
            let passes_later = retries.iter().map(|retry| &retry.record.began).any(|retry| {
                (&retry.run, &retry.module_path, retry.test) == (&began.run, &began.module_path, began.test)
            });
            run.add(attempt, failure, passes_later);
            if let Some(ended) = &attempt.record.ended {
                // The time of a step that panics is mostly that of its backtrace.
                if ended.verdict != ritedap_record::Verdict::Failed {
                    results.tallies.extend(&ended.tallies);
                }
                results.walks.extend(ended.walk.clone());
            }
        }
        results
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.runs.iter().filter(|run| run.verdict == verdict).count()
    }

    /// The tests that are no scenario, by name.
    pub fn other_tests(&self) -> impl Iterator<Item = (&'static str, &Run)> {
        [("walk", &self.walk), ("snapshot", &self.snapshot)]
            .into_iter()
            .filter_map(|(name, run)| Some((name, run.as_ref()?)))
    }

    pub fn has_failed(&self) -> bool {
        self.runs
            .iter()
            .chain(self.other_tests().map(|(_, run)| run))
            .any(|run| run.verdict == Verdict::Failed)
    }
}

/// Whether an attempt is of this attribute's tests, whatever they were built from.
fn is_own(loaded: &Loaded, evidence: &Evidence<'_>, attempt: &Attempt) -> bool {
    let began = &attempt.record.began;
    let module_path = began.module_path.replace("r#", "");
    let Some(site) = &loaded.site else {
        // The attribute is in a file that was not named, or the model is a diagram. The fingerprint will tell.
        return module_path.ends_with(&format!("::{}", loaded.module()));
    };
    let is_in = |module: &String| module_path.ends_with(&format!("::{module}"));
    if attempt.file.as_ref() != Some(&site.file) || !is_in(&site.module) || site.further_in.iter().any(is_in)
    {
        return false;
    }
    // The root of one crate may be a module of another, which then tests something else.
    let targets = evidence.workspace.packages.iter().flat_map(|package| &package.targets);
    let mut roots =
        targets.filter(|target| target.src_path.ends_with(site.file.file_name().unwrap_or_default()));
    match roots.find(|target| target.src_path.canonicalize().is_ok_and(|root| root == site.file)) {
        Some(root) => {
            root.binary() == began.binary && module_path == format!("{}::{}", root.crate_name(), site.module)
        }
        None => true,
    }
}

impl Run {
    fn add(&mut self, attempt: &Attempt, failure: Option<FailedAttempt>, passes_later: bool) {
        let ended = attempt.record.ended.as_ref();
        let verdict = match (&failure, ended.map(|ended| &ended.verdict)) {
            (Some(_), _) if passes_later => Verdict::Flaky,
            (Some(_), _) => Verdict::Failed,
            (None, Some(record::Verdict::NotReached(why))) => {
                self.not_reached = Some(why.clone());
                Verdict::NotReached
            }
            (None, Some(_)) => Verdict::Passed,
            (None, None) => Verdict::Cancelled,
        };
        self.verdict = self.verdict.max(verdict);
        self.has_passed |= verdict == Verdict::Passed;
        self.time = self.time.max(ended.map(|ended| Cost::from(Duration::from_micros(ended.micros))));
        if let Some(failure) = failure
            && self
                .failed_attempts
                .iter()
                .all(|known| (known.position, known.transition) != (failure.position, failure.transition))
        {
            self.failed_attempts.push(failure);
        }
    }
}

impl Verdict {
    pub const ALL: [Self; 6] =
        [Self::Passed, Self::Failed, Self::Flaky, Self::NotReached, Self::Cancelled, Self::NeverRan];

    pub fn word(self) -> &'static str {
        match self {
            Self::NeverRan => "never ran",
            Self::Cancelled => "cancelled",
            Self::NotReached => "not reached",
            Self::Passed => "passed",
            Self::Flaky => "flaky",
            Self::Failed => "failed",
        }
    }
}
