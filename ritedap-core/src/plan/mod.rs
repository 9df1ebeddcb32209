//! The ordered scenarios within a budget, and what they leave uncovered.

mod budget;
#[cfg(feature = "serde")]
mod json;
mod names;
mod text;

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::options::Require;
use crate::text::some_of;
use crate::{
    Cost, Diagnostic, Dropped, Error, ErrorKind, Goal, Model, Options, Risk, Scenario, ScenarioId, Space,
};
use budget::Fit;

/// The ordered scenarios, and what they leave uncovered. It depends on the model and the options alone.
///
/// `Display` writes the text of its snapshot. With the `serde` feature it serializes as `cargo ritedap plan --json`.
#[derive(Debug)]
pub struct Plan<'m> {
    model: &'m Model,
    options: Options,
    derived: BigUint,
    raised: Option<u32>,
    scenarios: Vec<Planned<'m>>,
    /// Every goal, and whether it is covered.
    goals: BTreeMap<Goal, bool>,
    dropped: Vec<Dropped<'m>>,
}

/// A scenario in a plan. It dereferences to the [`Scenario`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Planned<'m> {
    /// The scenario.
    pub scenario: Scenario<'m>,
    /// Its id as six hex digits, or more where two clash.
    pub id: String,
    /// The name of its test.
    pub name: String,
    /// The name of its pin, if it is one.
    pub pin: Option<&'m str>,
    /// The goals that no scenario before it meets.
    pub adds: Vec<Goal>,
}

/// How many goals of one kind a plan covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The kind, in the plural: `actions`.
    pub kind: &'static str,
    /// How many are covered.
    pub covered: usize,
    /// How many there are.
    pub total: usize,
}

impl Model {
    /// Derives, selects, orders, and cuts to the budget.
    ///
    /// ```
    /// # use ritedap_core::Model;
    /// let model: Model = "activity refund {
    ///     #[risk(90)] action pay_back;
    ///     #[risk(4)] action refuse;
    ///     decision receipt;
    ///     start -> receipt;
    ///     receipt -[shown]-> pay_back -> end;
    ///     receipt -[lost]-> refuse -> end;
    /// }".parse()?;
    ///
    /// let plan = model.plan(&"budget = 1".parse()?)?;
    /// assert!(plan.scenarios()[0].steps().eq(["pay_back"]));
    /// assert_eq!(plan.uncovered().next().unwrap().describe(&model), "action refuse");
    /// # Ok::<(), ritedap_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an option does not apply to this model, the plan would be empty or break `require`, or the work is
    /// past a limit.
    pub fn plan(&self, options: &Options) -> Result<Plan<'_>, Error> {
        self.space(options)?.plan(options)
    }
}

impl<'m> Space<'m> {
    /// Plans these scenarios. Of the options, only `order`, `budget`, `require` and `rank` act here.
    ///
    /// # Errors
    /// If the plan would be empty or break `require`, or the work is past a limit.
    pub fn plan(self, options: &Options) -> Result<Plan<'m>, Error> {
        let (model, goals) = (self.model, &self.goals);
        let budget = Fit::new(&self, options)?;
        let pins = self.pins(options)?;

        let (mut open, mut left) = (goals.wanted.clone(), goals.possible.count_ones(..));
        let (mut scenarios, mut cost, mut edges) = (Vec::new(), Cost::ZERO, 0);
        let mut order = pins.iter().cloned().map(Ok).chain(self.order_after(options.order, &pins));
        while scenarios.len() < pins.len()
            || !(budget.is_full(scenarios.len()) || (budget.until_goals && left == 0))
        {
            let Some(scenario) = order.next().transpose()? else { break };
            let pin = model.pins.get(scenarios.len()).map(|pin| pin.name.as_str());
            (cost, edges) = (cost + scenario.cost(), edges + scenario.len());
            if !budget.admits(scenarios.len(), cost) {
                if pin.is_none() && !scenarios.is_empty() {
                    break;
                }
                return Err(budget.too_small(pin, cost));
            }
            budget.limit(scenarios.len() + 1, edges, format_args!("more than {}", scenarios.len()))?;
            let mut adds = Vec::new();
            if left > 0 || pin.is_some() {
                goals.met(model, &scenario.path, |goal| {
                    if open.contains(goal) {
                        open.remove(goal);
                        left -= usize::from(goals.possible.contains(goal));
                        adds.push(goals.table[goal]);
                    }
                });
            }
            scenarios.push(Planned { scenario, id: String::new(), name: String::new(), pin, adds });
        }
        drop(order);
        if scenarios.is_empty() {
            return Err(budget.too_small(None, cost));
        }
        if scenarios.iter().all(|planned| planned.steps().next().is_none()) {
            let key = options.settings().last().map_or("budget", |(key, _)| key);
            return Err(Error::options(
                options.place(key),
                "no scenario of the plan runs an action",
                "raise the budget, or rule out less",
            ));
        }
        self.require(options, &open)?;
        names::name(model, &mut scenarios, options.rank);
        let goals = goals.wanted.ones().map(|goal| (goals.table[goal], !open.contains(goal))).collect();
        Ok(Plan {
            model,
            options: options.clone(),
            derived: self.derived,
            raised: self.raised,
            scenarios,
            goals,
            dropped: self.dropped.into_iter().filter(|dropped| !pins.contains(&dropped.scenario)).collect(),
        })
    }

    fn require(&self, options: &Options, open: &fixedbitset::FixedBitSet) -> Result<(), Error> {
        if options.require.is_empty() {
            return Ok(());
        }
        let allowed = self.goals.set(self.allowed.marks());
        let missed = Vec::from_iter(open.intersection(&allowed).map(|goal| self.goals.table[goal]));
        let faults = Vec::from_iter(options.require.iter().filter_map(|kind: &Require| {
            let missed =
                missed.iter().filter(|goal| goal.kind() == kind.name()).map(|goal| goal.describe(self.model));
            let list = Some(some_of(missed, 20)).filter(|list| !list.is_empty())?;
            let message = format!("the plan must cover all {}, but leaves out: {list}", kind.name());
            Some(Diagnostic::new(
                options.place("require"),
                message,
                "raise `budget` or `repeats`, select more, or rule them out with `avoid`",
            ))
        }));
        if faults.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Require, faults)) }
    }
}

impl<'m> Plan<'m> {
    /// The model.
    pub fn model(&self) -> &'m Model {
        self.model
    }

    /// The options that it was planned with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The exact number of derived scenarios, as text.
    pub fn space(&self) -> String {
        self.derived.to_string()
    }

    /// The scenarios: pins first, and then the most valuable. Never empty.
    pub fn scenarios(&self) -> &[Planned<'m>] {
        &self.scenarios
    }

    /// The goals that no scenario of the plan meets.
    pub fn uncovered(&self) -> impl Iterator<Item = Goal> {
        self.goals.iter().filter(|(_, covered)| !**covered).map(|(goal, _)| *goal)
    }

    /// How much is covered of each kind of goal that the model has.
    pub fn coverage(&self) -> Vec<Coverage> {
        let goals = Vec::from_iter(self.goals.iter().map(|(goal, covered)| (goal.kind(), *covered)));
        let kinds = goals.chunk_by(|a, b| a.0 == b.0);
        kinds
            .map(|goals| Coverage {
                kind: goals[0].0,
                covered: goals.iter().filter(|goal| goal.1).count(),
                total: goals.len(),
            })
            .collect()
    }

    /// The risk that it covers, out of [`Model::total_risk`].
    pub fn risk(&self) -> Risk {
        self.model.risk_of(self.scenarios.iter().flat_map(|planned| planned.transitions()))
    }

    /// The time to run it all.
    pub fn cost(&self) -> Cost {
        self.scenarios.iter().map(|planned| planned.cost()).sum()
    }

    /// What `select` dropped, in the order of dropping.
    pub fn dropped(&self) -> &[Dropped<'m>] {
        &self.dropped
    }

    /// How to show the id of any scenario that is planned or dropped.
    pub fn short_ids(&self) -> BTreeMap<ScenarioId, String> {
        let dropped = self
            .dropped
            .iter()
            .flat_map(|dropped| [dropped.scenario.id()].into_iter().chain(dropped.like.map(|like| like.0)));
        let ids = Vec::from_iter(self.scenarios.iter().map(|planned| planned.scenario.id()).chain(dropped));
        let mut short = BTreeMap::from_iter(ids.iter().copied().zip(names::short_ids(&ids)));
        short.extend(self.scenarios.iter().map(|planned| (planned.scenario.id(), planned.id.clone())));
        short
    }
}

impl<'m> std::ops::Deref for Planned<'m> {
    type Target = Scenario<'m>;

    fn deref(&self) -> &Scenario<'m> {
        &self.scenario
    }
}
