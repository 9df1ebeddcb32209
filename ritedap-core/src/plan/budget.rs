//! Where a plan ends: at its budget, with its goals met, or in an error at a limit.

use std::fmt;

use num_bigint::BigUint;

use crate::derive::Scenarios;
use crate::options::{Budget, OptionName, Order};
use crate::{Cost, Error, Limits, Options, Space};

/// Up to so many scenarios, their mean length says too little of their sum.
const FEW_SCENARIOS: usize = 4096;

/// A budget in absolute terms.
#[derive(Clone)]
pub(super) struct Allowance<'o> {
    options: &'o Options,
    limits: Limits,
    count: Option<usize>,
    /// Whether the plan ends once its goals are met.
    pub until_goals: bool,
}

impl<'o> Allowance<'o> {
    /// Refuses at once a plan that is known to be too large.
    pub fn new(space: &Space<'_>, options: &'o Options) -> Result<Self, Error> {
        let dag = match &space.scenarios {
            Scenarios::Paths(dag) => Some(dag),
            Scenarios::Listed(_) => None,
        };
        let until_goals = options.budget.is_none() && options.order == Order::RiskPerCost && dag.is_some();
        let size = space.size();
        let count = match options.budget {
            Some(Budget::Scenarios(amount)) => Some(amount.of(&size)),
            _ => None,
        };
        let allowance = Self {
            options,
            limits: space.model.limits,
            count: count.as_ref().map(saturating_usize),
            until_goals,
        };

        let is_count_known = !until_goals && !matches!(options.budget, Some(Budget::Cost(_)));
        if is_count_known {
            let exact = count.as_ref().map_or(&size, |count| count.min(&size));
            let scenarios = saturating_usize(exact);
            let mean_length = match dag {
                Some(dag) if scenarios > FEW_SCENARIOS => dag.mean_length(),
                _ => 0,
            };
            allowance.check_limits(scenarios, scenarios.saturating_mul(mean_length), exact)?;
        }
        Ok(allowance)
    }

    pub fn is_full(&self, scenarios: usize) -> bool {
        self.count.is_some_and(|count| scenarios >= count)
    }

    /// Whether one more may follow `scenarios`, which brings the cost to `cost`.
    pub fn admits(&self, scenarios: usize, cost: Cost) -> bool {
        match self.options.budget {
            Some(Budget::Cost(budget)) => cost <= budget,
            _ => !self.is_full(scenarios),
        }
    }

    /// Refuses a plan that is past a limit. `shown` is its number of scenarios, as far as that is known.
    pub fn check_limits(
        &self,
        scenarios: usize,
        edges: usize,
        shown: impl fmt::Display,
    ) -> Result<(), Error> {
        let limit = if scenarios > self.limits.planned {
            self.limits.planned.to_string()
        } else if edges > self.limits.listed_edges() {
            format!("{} transitions in all", self.limits.listed_edges())
        } else {
            return Ok(());
        };
        let help = match self.options.budget {
            Some(_) => "lower the `budget`",
            None => "set a `budget`, such as `budget = 100`",
        };
        let error = Error::limit(format!("a plan of {shown} scenarios is past the limit of {limit}"), help);
        Err(error.or_at(self.options.span(OptionName::Budget)).or_at(self.options.span(OptionName::Order)))
    }

    /// The error of a budget that has no room for a first scenario, of this cost.
    pub fn too_small(&self, cost: Cost) -> Error {
        let budget = self.options.budget.unwrap_or(Budget::All);
        let message = format!("no scenario fits in `budget = {budget}`, so the plan would be empty");
        let help = if let Budget::Cost(_) = budget {
            format!("raise it to at least {cost}")
        } else {
            "raise it".to_owned()
        };
        Error::options(self.options.span(OptionName::Budget), message, help)
    }
}

fn saturating_usize(count: &BigUint) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}
