//! The reports of several models, and their total.

use super::Report;
use super::standing::{Standing, Standings};
use super::summary::Headline;
use crate::figures::{Share, Weight, count};

/// Every model of a workspace.
pub(super) struct Total<'r> {
    pub rows: Vec<Row<'r>>,
    /// What a reader must know, and is of no one model.
    pub notes: Vec<String>,
    /// The tests that failed, and are of none of these models.
    pub other_failures: Vec<String>,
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

    /// The share that `--max-risk` is held to. Models that declare no risk add none to the total, so their
    /// transitions must keep to it too.
    pub fn greatest_share_left(&self) -> Share {
        let without_risks = self.rows.iter().filter(|row| !row.standings.has_risks());
        let transitions = without_risks.map(|row| row.standings.share(Standing::is_left)).reduce(Share::plus);
        let all = self.share(Standing::is_left);
        transitions.filter(|share| share.fraction() > all.fraction()).unwrap_or(all)
    }

    pub fn has_failed(&self) -> bool {
        !self.other_failures.is_empty()
            || self.reports().flat_map(|report| &report.results).any(|results| results.has_failed())
    }

    pub fn headline(&self) -> Headline {
        let models = count(self.rows.len(), "model");
        if !self.has_results() {
            let covered = self.share(|standing| !standing.is_left());
            let text = format!("The plans of {models} cover {covered} of the {}", covered.measure());
            return Headline { text, standing: Standing::Covered };
        }
        let is_failing =
            |row: &&Row<'_>| row.reports.iter().any(|report| report.headline().standing == Standing::Failing);
        let failing = self.rows.iter().filter(is_failing).count();
        let left = self.share(Standing::is_left);
        let is_anything_left = self.rows.iter().any(|row| !row.standings.goals_left.is_empty());
        let mut text =
            if failing > 0 { format!("{failing} of {models} failed") } else { format!("In {models}") };
        text += &if left.is_zero() && (failing > 0 || is_anything_left || !self.other_failures.is_empty()) {
            ": what is failing or untested has no declared risk".to_owned()
        } else {
            format!("{} {}", if failing > 0 { ":" } else { "," }, left.left())
        };
        if !self.other_failures.is_empty() {
            text += &format!(". Outside the plans, {} failed", count(self.other_failures.len(), "test"));
        }
        let standing = if failing > 0 || !self.other_failures.is_empty() {
            Standing::Failing
        } else if is_anything_left || !self.notes.is_empty() {
            Standing::Untested
        } else {
            Standing::Passed
        };
        Headline { text, standing }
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
                let share = if index == 0 {
                    format!("{left} ({} {})", left.amounts(), left.measure())
                } else {
                    String::new()
                };
                cells.push([row.model().to_owned(), report.tests.clone(), share, report.headline().text]);
            }
        }
        cells
    }
}
