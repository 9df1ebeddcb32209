//! The reports of several models, and their total.

use ritedap_core::text::some_of;

use super::Report;
use super::results::Verdict;
use super::standing::{Standing, Standings};
use super::summary::Headline;
use crate::figures::{Share, Weight, count};

/// How many attributes the terminal names.
const MAX_LINES: usize = 5;

/// Every model of a workspace.
pub(super) struct Total<'r> {
    pub rows: Vec<Row<'r>>,
    /// What a reader must know, and is of no one model.
    pub notes: Vec<String>,
    /// The tests that failed, and are of none of these models.
    pub other_failures: Vec<String>,
    /// Whether some tests or records are left out, as the notes say.
    pub is_incomplete: bool,
}

/// A model with the attributes of one impl. Its risk counts once, and has passed where any of them has passed it.
pub(super) struct Row<'r> {
    /// Never empty.
    pub reports: Vec<Report<'r>>,
    pub standings: Standings,
}

impl<'r> Row<'r> {
    pub fn new(reports: Vec<Report<'r>>) -> Self {
        let plans = Vec::from_iter(reports.iter().map(|report| (report.plan, report.results.as_ref())));
        Self { standings: Standings::of(&plans), reports }
    }

    pub fn model(&self) -> &str {
        &self.reports[0].plan.model().name
    }

    fn is_failing(&self) -> bool {
        self.reports.iter().any(|report| report.headline().standing == Standing::Failing)
    }

    /// Whether anything is failing or untested, with a risk or without.
    pub fn has_anything_left(&self) -> bool {
        let mut runs =
            self.reports.iter().flat_map(|report| &report.results).flat_map(|results| &results.runs);
        self.is_failing()
            || !self.standings.goals_left.is_empty()
            || runs.any(|run| run.verdict != Verdict::Passed)
    }
}

impl Total<'_> {
    pub fn reports(&self) -> impl Iterator<Item = &Report<'_>> {
        self.rows.iter().flat_map(|row| &row.reports)
    }

    pub fn has_results(&self) -> bool {
        self.reports().any(|report| report.results.is_some())
    }

    /// The share of all the models whose standing is one of these.
    pub fn share(&self, is_meant: impl Fn(Standing) -> bool) -> Share {
        let shares = self.rows.iter().map(|row| row.standings.share(&is_meant));
        shares.fold(Weight::default().share_of(Weight::default()), Share::plus)
    }

    /// The same share of the models that declare no risk, and how many they are. `None` unless others do declare
    /// one, since only then does the total leave them out.
    fn share_without_risks(&self, is_meant: impl Fn(Standing) -> bool) -> Option<(Share, usize)> {
        let rows = Vec::from_iter(self.rows.iter().filter(|row| !row.standings.has_risks()));
        if rows.len() == self.rows.len() {
            return None;
        }
        let share = rows.iter().map(|row| row.standings.share(&is_meant)).reduce(Share::plus)?;
        Some((share, rows.len()))
    }

    /// The share that `--max-risk` is held to. The transitions of models that declare no risk must keep to it too.
    pub fn greatest_share_left(&self) -> Share {
        let all = self.share(Standing::is_left);
        match self.share_without_risks(Standing::is_left) {
            Some((share, _)) if share.fraction() > all.fraction() => share,
            _ => all,
        }
    }

    pub fn has_failed(&self) -> bool {
        !self.other_failures.is_empty()
            || self.reports().flat_map(|report| &report.results).any(|results| results.has_failed())
    }

    pub fn headline(&self) -> Headline {
        let models = count(self.rows.len(), "model");
        if self.has_results() {
            return self.verdict(&models);
        }
        let is_covered = |standing: Standing| !standing.is_left();
        let covered = self.share(is_covered);
        let mut text = format!("The plans of {models} cover {covered} of the {}", covered.measure());
        if let Some((share, rows)) = self.share_without_risks(is_covered) {
            text += &format!(", and {share} of the transitions of {} with no risks", count(rows, "model"));
        }
        Headline { text, standing: Standing::Covered }
    }

    fn verdict(&self, models: &str) -> Headline {
        let failing = self.rows.iter().filter(|row| row.is_failing()).count();
        let has_anything_left = self.rows.iter().any(Row::has_anything_left);
        let has_all_passed = !has_anything_left && !self.is_incomplete && self.other_failures.is_empty();

        let left = self.share(Standing::is_left);
        let mut text =
            if failing > 0 { format!("{failing} of {models} failed: ") } else { format!("In {models}, ") };
        if has_all_passed || !left.is_zero() {
            text += &left.left();
        } else if has_anything_left {
            text += "what is failing or untested has no declared risk";
        } else {
            text += "the scenarios passed";
        }
        if let Some((share, rows)) = self.share_without_risks(Standing::is_left)
            && !share.is_zero()
        {
            text += &format!(". In {} with no risks, {}", count(rows, "model"), share.left());
        }
        if !self.other_failures.is_empty() {
            text += &format!(". Outside the plans, {} failed", count(self.other_failures.len(), "test"));
        }
        if self.is_incomplete {
            text += ". Some tests are left out";
        }

        let standing = if failing > 0 || !self.other_failures.is_empty() {
            Standing::Failing
        } else if has_all_passed
            && self.notes.is_empty()
            && self.reports().all(|report| report.caveats().is_empty())
        {
            Standing::Passed
        } else {
            Standing::Untested
        };
        Headline { text, standing }
    }

    /// What the terminal shows: the first few attributes that have anything left, failures first, and the total.
    pub fn lines(&self) -> Vec<String> {
        let rows = self.rows.iter().filter(|row| row.has_anything_left());
        let mut headlines =
            Vec::from_iter(rows.flat_map(|row| &row.reports).map(|each| (each, each.headline())));
        headlines.retain(|(_, headline)| headline.standing != Standing::Passed);
        headlines.sort_by_key(|(_, headline)| headline.standing != Standing::Failing);
        let mut lines = Vec::new();
        for (report, headline) in headlines.iter().take(MAX_LINES) {
            lines.push(format!("{} ({}): {}", report.plan.model().name, report.tests, headline.text));
        }
        if headlines.len() > MAX_LINES {
            lines.push(format!("And {} more, which the report lists.", headlines.len() - MAX_LINES));
        }
        lines.extend(self.notes.iter().cloned());
        if !self.other_failures.is_empty() {
            lines.push(format!("Failed outside the plans: {}.", some_of(&self.other_failures, 3)));
        }
        lines.push(self.headline().text);
        lines
    }

    /// The heads of the table of models.
    pub fn heads(&self) -> [&'static str; 4] {
        ["Model", "Tests", if self.has_results() { "Failing or untested" } else { "Uncovered" }, "Summary"]
    }

    /// A row of that table for each attribute. The share is that of all the attributes of its impl.
    pub fn cells(&self) -> Vec<[String; 4]> {
        let mut cells = Vec::new();
        for row in &self.rows {
            let left = row.standings.share(Standing::is_left);
            for (index, report) in row.reports.iter().enumerate() {
                let share = if index > 0 {
                    String::new()
                } else if left.is_zero() && row.has_anything_left() {
                    "some, with no declared risk".to_owned()
                } else {
                    format!("{left} ({} {})", left.amounts(), left.measure())
                };
                cells.push([row.model().to_owned(), report.tests.clone(), share, report.headline().text]);
            }
        }
        cells
    }
}
