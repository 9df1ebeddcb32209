//! A report's findings in words, the same for the page, the Markdown and the terminal.

use ritedap_core::options::Order;
use ritedap_core::text::{join, one_line, some_of};
use ritedap_core::{Cost, Planned, Risk};

use super::Report;
use super::curves::{Curve, MILESTONES, Point};
use super::results::{Results, Run, Verdict};
use super::standing::{RiskItem, Standing};
use crate::figures::{Share, count, settings, size, time};

/// The one sentence to decide on.
pub(super) struct Headline {
    pub text: String,
    /// `Passed` only if everything has.
    pub standing: Standing,
}

impl Report<'_> {
    pub fn headline(&self) -> Headline {
        if let Some(results) = &self.results {
            return self.verdict(results);
        }
        let covered = self.standings.share(|standing| !standing.is_left());
        let planned = self.plan.scenarios().len();
        let text = format!(
            "{} {} {covered} of the {} in {}",
            count(planned, "scenario"),
            if planned == 1 { "covers" } else { "cover" },
            covered.measure(),
            time(self.plan.cost())
        );
        Headline { text, standing: Standing::Covered }
    }

    fn verdict(&self, results: &Results) -> Headline {
        let failed = results.count(Verdict::Failed);
        let flaky = results.count(Verdict::Flaky);
        let passed = results.count(Verdict::Passed);
        let unrun = results.runs.len() - failed - flaky - passed;
        let has_failures = failed + flaky > 0;
        let scenarios = count(results.runs.len(), "scenario");
        let mut text = if failed > 0 {
            format!("{failed} of {scenarios} failed")
        } else if flaky > 0 {
            format!("{flaky} of {scenarios} passed only on a retry")
        } else if unrun > 0 {
            format!("{unrun} of {scenarios} never ran")
        } else {
            format!("{passed} of {scenarios} passed")
        };

        let left = self.standings.share(Standing::is_left);
        if left.is_zero() && has_failures {
            text += ", at a place for which the model declares no risk";
        } else {
            let verb = if left.is_risk() { "is" } else { "are" };
            text += &format!(": {left} of the {} {verb} failing or untested", left.measure());
        }
        if failed == 0 && !results.other_failures.is_empty() {
            text += &format!(". Outside the plan, {} failed", count(results.other_failures.len(), "test"));
        }
        let stale_failures: usize = results.stale.iter().map(|stale| stale.failures).sum();
        if stale_failures > 0 {
            let failures = count(stale_failures, "failure");
            text += &format!(". Results from another version of the plan, with {failures}, are not counted");
        } else if !results.stale.is_empty() {
            text += ". Results from another version of the plan are not counted";
        }

        let standing = if has_failures {
            Standing::Failing
        } else if unrun == 0 && left.is_zero() && self.caveats().is_empty() {
            Standing::Passed
        } else {
            Standing::Untested
        };
        Headline { text, standing }
    }

    /// What a reader must know before trusting the headline.
    pub fn caveats(&self) -> Vec<String> {
        let Some(results) = &self.results else { return Vec::new() };
        let mut caveats = Vec::new();
        for stale in &results.stale {
            caveats.push(format!(
                "{} is from another version of the plan, so none of its results count. This plan has no {}.",
                stale.file,
                some_of(&stale.unknown_tests, 3)
            ));
        }
        for file in &results.unrelated {
            caveats.push(format!("{file} holds no test of {}.", results.module));
        }
        let others = &results.other_failures;
        if !others.is_empty() {
            caveats.push(format!(
                "Outside the plan, {} failed: {}.",
                count(others.len(), "test"),
                some_of(others, 3)
            ));
        }
        let mut attempts = results.runs.iter().flat_map(|run| &run.failed_attempts);
        if attempts.any(|attempt| attempt.position.is_none()) {
            let caveat = "Where a failure has no output, all steps of its scenario count as failing. \
                Leave nextest's store-failure-output on to see the step.";
            caveats.push(caveat.to_owned());
        }
        caveats.iter().map(|caveat| one_line(caveat)).collect()
    }

    /// The parts that add up to the whole model.
    pub fn split(&self) -> Vec<(Standing, Share)> {
        let parts: &[Standing] = match self.results {
            Some(_) => &[Standing::Passed, Standing::Failing, Standing::Untested],
            None => &[Standing::Covered, Standing::Uncovered],
        };
        parts.iter().map(|&part| (part, self.standings.share(|standing| standing == part))).collect()
    }

    /// Names and values.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let plan = self.plan;
        let planned = format!("{} of {} possible", plan.scenarios().len(), size(&plan.space()));
        let mut facts = vec![("Scenarios", planned), ("Declared cost", time(plan.cost()))];
        if let Some(results) = &self.results {
            let mut counts = Vec::new();
            for verdict in Verdict::ALL {
                let count = results.count(verdict);
                if count > 0 {
                    counts.push(format!("{count} {}", verdict.word()));
                }
            }
            facts.push(("Results", counts.join(", ")));
            if let Some(times) = self.measured_time() {
                facts.push(("Measured", times));
            }
        }
        if !self.standings.has_risks() {
            facts.push(("Risk", "none declared, so transitions are counted".to_owned()));
        }
        facts
    }

    /// How long the scenarios took beside their declared cost, if any has a time.
    fn measured_time(&self) -> Option<String> {
        let mut declared = Cost::ZERO;
        let mut measured = None;
        for (planned, run) in self.runs() {
            if let Some(run) = run
                && let Some(taken) = run.time
            {
                declared += planned.cost();
                *measured.get_or_insert(Cost::ZERO) += taken;
            }
        }
        Some(format!("{} for what ran, declared as {}", time(measured?), time(declared)))
    }

    pub fn options(&self) -> String {
        format!("Planned with {}, from {}.", settings(self.plan), self.origin)
    }

    /// Each scenario, with its run if there are results.
    pub fn runs(&self) -> impl Iterator<Item = (&Planned<'_>, Option<&Run>)> {
        let run = |index: usize| self.results.as_ref().map(|results| &results.runs[index]);
        self.plan.scenarios().iter().enumerate().map(move |(index, planned)| (planned, run(index)))
    }

    /// The scenarios that failed at least once.
    pub fn failures(&self) -> Vec<(&Planned<'_>, &Run)> {
        self.runs()
            .filter_map(|(planned, run)| Some((planned, run.filter(|run| !run.failed_attempts.is_empty())?)))
            .collect()
    }

    /// The risks that are failing, untested or uncovered, the greatest first.
    pub fn risks_left(&self) -> Vec<&RiskItem> {
        self.standings
            .risk_items
            .iter()
            .filter(|item| item.risk > Risk::ZERO && item.standing.is_left())
            .collect()
    }

    pub fn uncovered(&self) -> Vec<String> {
        self.plan.uncovered().map(|goal| goal.describe(self.plan.model())).collect()
    }

    /// `4 of 4 actions, 8 of 9 transitions`.
    pub fn coverage(&self) -> String {
        let kinds = self.plan.coverage().into_iter();
        let kinds = kinds.map(|each| format!("{} of {} {}", each.covered, each.total, each.kind));
        format!("The plan covers {}.", join(kinds, ", "))
    }

    /// What time buys in the plan's own order.
    pub fn cost_summary(&self) -> String {
        let own = &self.curves.all[0];
        let Point { cost, covered: share } = own.reaching(90).unwrap_or(own.points[own.points.len() - 1]);
        let whole = time(self.curves.horizon);
        format!("In this plan's order, {} of {whole} buy {share} of the {}.", time(cost), share.measure())
    }

    /// The heads of the table that compares the orders.
    pub fn order_heads(&self) -> Vec<String> {
        let milestones = MILESTONES.map(|percent| format!("{percent}% after"));
        let covered = self.capped_budget().map(|cost| format!("Covered in {}", time(cost)));
        ["Order".to_owned()].into_iter().chain(covered).chain(milestones).collect()
    }

    /// One row of that table, after the order's name.
    pub fn order_cells(&self, curve: &Curve) -> Vec<String> {
        let covered = self
            .capped_budget()
            .map(|cost| curve.at(cost).map_or_else(|| "unknown".to_owned(), |share| share.to_string()));
        let milestones = MILESTONES.map(|percent| match curve.reaching(percent) {
            Some(point) => time(point.cost),
            None => format!("over {}", time(curve.end)),
        });
        covered.into_iter().chain(milestones).collect()
    }

    /// The budget, or as much of it as the curves span.
    fn capped_budget(&self) -> Option<Cost> {
        self.curves.budget.map(|budget| budget.min(self.curves.horizon))
    }

    /// An order as its option is written, and what it means.
    pub fn order_name(&self, order: Order) -> (&'static str, &'static str) {
        let meaning = match order {
            _ if order == self.plan.options().order => "this plan",
            Order::RiskPerCost => "most new risk for the cost",
            Order::TotalRisk => "riskiest first, TRSP",
            Order::AdditionalRisk => "most new risk first, ARSP",
            Order::TotalCoverage => "longest first, TACP",
            Order::AdditionalCoverage => "most new actions first, AACP",
            _ => "one draw, RP",
        };
        (order.name(), meaning)
    }
}
