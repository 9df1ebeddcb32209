//! A report's findings in words, the same for the page, the Markdown and the terminal.

use ritedap_core::options::Order;
use ritedap_core::text::{join, one_line, some_of};
use ritedap_core::{Cost, Planned, Risk};

use super::curves::{Curve, MILESTONES, Point, reaches};
use super::results::{Results, Run, Stale, Verdict};
use super::standing::{RiskItem, Standing};
use super::{Report, costs};
use crate::figures::{Share, count, measured, settings, size, time};

/// The one sentence to decide on.
pub(super) struct Headline {
    pub text: String,
    /// `Passed` only if everything has.
    pub standing: Standing,
}

pub(super) struct FailedTest<'r> {
    pub name: &'r str,
    /// `None` for the walk and the snapshot test.
    pub planned: Option<&'r Planned<'r>>,
    pub run: &'r Run,
}

/// The results that do not count, and whose they are.
fn stale(results: &Results) -> impl Iterator<Item = (Stale, &'static str)> {
    let kinds = [
        (results.of_other_sources, "other source code"),
        (results.of_another_plan, "another version of the plan"),
    ];
    kinds.into_iter().filter(|(stale, _)| stale.results > 0)
}

impl Report<'_> {
    pub fn headline(&self) -> Headline {
        if let Some(results) = &self.results {
            return self.verdict(results);
        }
        let covered = self.standings.share(|standing| !standing.is_left());
        let planned = self.plan.scenarios().len();
        let mut text = format!(
            "{} {} {covered} of the {} in {}",
            count(planned, "scenario"),
            if planned == 1 { "covers" } else { "cover" },
            covered.measure(),
            time(self.plan.cost())
        );
        let uncovered = self.plan.uncovered().count();
        if uncovered == 0 {
            return Headline { text, standing: Standing::Covered };
        }
        text += &format!(", with {} uncovered", count(uncovered, "goal"));
        Headline { text, standing: Standing::Uncovered }
    }

    fn verdict(&self, results: &Results) -> Headline {
        let [failed, flaky, passed, not_reached] =
            [Verdict::Failed, Verdict::Flaky, Verdict::Passed, Verdict::NotReached]
                .map(|verdict| results.count(verdict));
        let unrun = results.runs.len() - failed - flaky - passed - not_reached;
        let scenarios = count(results.runs.len(), "scenario");
        let mut text = if failed > 0 {
            format!("{failed} of {scenarios} failed")
        } else if flaky > 0 {
            format!("{flaky} of {scenarios} passed only on a retry")
        } else if unrun > 0 {
            format!("{unrun} of {scenarios} never ran")
        } else if not_reached > 0 {
            format!(
                "{not_reached} of {scenarios} {} not reached",
                if not_reached == 1 { "was" } else { "were" }
            )
        } else {
            format!("{passed} of {scenarios} passed")
        };
        let mut has_failures = failed + flaky > 0;
        for (name, _) in results.other_tests().filter(|(_, run)| !run.failed_attempts.is_empty()) {
            text += &format!(", {} the {name} test failed", if has_failures { "and" } else { "but" });
            has_failures = true;
        }

        let left = self.standings.share(Standing::is_left);
        let is_all_tested = unrun + not_reached == 0 && self.standings.goals_left.is_empty();
        if !left.is_zero() || (is_all_tested && !has_failures && self.other_failures.is_empty()) {
            text += &format!(": {}", left.left());
        } else if results.runs.iter().chain(&results.walk).any(|run| !run.failed_attempts.is_empty()) {
            text += ", at a place for which the model declares no risk";
        } else if !self.standings.goals_left.is_empty() {
            text += &format!(", with {} untested", count(self.standings.goals_left.len(), "goal"));
        }
        if failed == 0 && !self.other_failures.is_empty() {
            text += &format!(". Outside the plan, {} failed", count(self.other_failures.len(), "test"));
        }
        for (stale, whose) in stale(results) {
            let failures = if stale.failures > 0 {
                format!(", with {},", count(stale.failures, "failure"))
            } else {
                String::new()
            };
            text += &format!(". Results from {whose}{failures} are not counted");
        }

        let standing = if has_failures {
            Standing::Failing
        } else if is_all_tested && left.is_zero() && self.caveats().is_empty() {
            Standing::Passed
        } else {
            Standing::Untested
        };
        Headline { text, standing }
    }

    /// What a reader must know before trusting the headline.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = self.notes.clone();
        let Some(results) = &self.results else { return caveats };
        for (stale, whose) in stale(results) {
            caveats.push(format!(
                "The report leaves out {} from {whose}. Run the tests again.",
                count(stale.results, "result")
            ));
        }
        let has_any_run = results.count(Verdict::NeverRan) < results.runs.len();
        for (name, run) in results.other_tests() {
            if has_any_run && run.verdict <= Verdict::Cancelled {
                caveats.push(format!("The {name} test has no result."));
            }
        }
        let others = &self.other_failures;
        if !others.is_empty() {
            caveats.push(format!(
                "Outside the plan, {} failed: {}.",
                count(others.len(), "test"),
                some_of(others, 3)
            ));
        }
        caveats.iter().map(|caveat| one_line(caveat)).collect()
    }

    /// Each scenario that was not reached, and why.
    pub fn not_reached(&self) -> Vec<(&Planned<'_>, &str)> {
        let runs = self.runs().filter_map(|(planned, run)| Some((planned, run?)));
        let runs = runs.filter(|(_, run)| run.verdict == Verdict::NotReached);
        runs.filter_map(|(planned, run)| Some((planned, run.not_reached.as_deref()?))).collect()
    }

    /// One sentence for each declared cost that is far from the measured time.
    pub fn costs_far_off(&self) -> Vec<String> {
        self.results
            .as_ref()
            .map(|results| costs::far_off(self.plan.model(), &results.tallies))
            .unwrap_or_default()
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
            if let Some(run) = &results.walk {
                let walks = results.walks.iter().map(|walk| {
                    format!(
                        ", {} with seed {}, ended by {}",
                        count(walk.steps as usize, "step"),
                        walk.seed,
                        walk.ended_by
                    )
                });
                let why = run.not_reached.iter().map(|why| format!(": {why}"));
                facts.push((
                    "Walk",
                    format!("{}{}", run.verdict.word(), String::from_iter(why.chain(walks.take(3)))),
                ));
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
        let mut took = None;
        for (planned, run) in self.runs() {
            if let Some(run) = run
                && let Some(taken) = run.time
            {
                declared += planned.cost();
                *took.get_or_insert(Cost::ZERO) += taken;
            }
        }
        Some(format!("{} for what ran, declared as {}", measured(took?), time(declared)))
    }

    pub fn options(&self) -> String {
        format!("Planned with {}, from {}.", settings(self.plan), self.origin)
    }

    /// Each scenario, with its run if there are results.
    pub fn runs(&self) -> impl Iterator<Item = (&Planned<'_>, Option<&Run>)> {
        let run = |index: usize| self.results.as_ref().map(|results| &results.runs[index]);
        self.plan.scenarios().iter().enumerate().map(move |(index, planned)| (planned, run(index)))
    }

    /// The tests that failed at least once.
    pub fn failures(&self) -> Vec<FailedTest<'_>> {
        let scenarios = self.runs().filter_map(|(planned, run)| {
            Some(FailedTest { name: &planned.name, planned: Some(planned), run: run? })
        });
        let others = self.results.iter().flat_map(Results::other_tests).map(|(name, run)| FailedTest {
            name,
            planned: None,
            run,
        });
        scenarios.chain(others).filter(|test| !test.run.failed_attempts.is_empty()).collect()
    }

    /// The risks that are failing, untested or uncovered, the greatest first.
    pub fn risks_left(&self) -> Vec<&RiskItem> {
        self.standings
            .risk_items
            .iter()
            .filter(|item| item.left > Risk::ZERO && item.standing.is_left())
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
        let mut text = format!(
            "In this plan's order, {} of {whole} buy {share} of the {}.",
            time(cost),
            share.measure()
        );
        let ceiling = self.curves.ceiling;
        if !ceiling.is_whole() {
            text += &format!(" All scenarios together cover {ceiling}, so no order reaches 100%.");
        }
        text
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
            None if !reaches(self.curves.ceiling, percent) => "never".to_owned(),
            None => format!("over {}", time(curve.end)),
        });
        covered.into_iter().chain(milestones).collect()
    }

    /// The budget, or as much of it as the curves span.
    fn capped_budget(&self) -> Option<Cost> {
        self.curves.budget.map(|budget| budget.min(self.curves.horizon))
    }

    /// An order as its option is written, and what it means.
    pub fn order_name(&self, order: Order) -> (&'static str, String) {
        let meaning = match order {
            Order::RiskPerCost => "first what adds the most for its time",
            Order::TotalRisk => "the riskiest first, even if it adds nothing",
            Order::AdditionalRisk => "first what adds the most risk, however slow",
            Order::TotalCoverage => "the longest first, even if it adds nothing",
            Order::AdditionalCoverage => "first what adds the most steps, however slow",
            _ => "shuffled once, for comparison",
        };
        let whose = if order == self.plan.options().order { "this plan: " } else { "" };
        (order.name(), format!("{whose}{meaning}"))
    }
}
