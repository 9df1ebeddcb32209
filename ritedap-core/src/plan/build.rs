//! Takes the pins and then the order's scenarios, for as long as the budget and the goals say.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::budget::Allowance;
use super::{Plan, Planned, names};
use crate::graph::{EdgeId, Path};
use crate::options::{OptionName, Require};
use crate::pins::Follower;
use crate::text::some_of;
use crate::{Cost, Count, Diagnostic, Error, ErrorKind, Explored, Goal, Model, Options, Space};

impl Model {
    /// Explores, derives, selects, orders, and cuts to the budget.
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
    /// As for [`Model::explore`] and [`Explored::plan`].
    pub fn plan(&self, options: &Options) -> Result<Plan<'_>, Error> {
        self.explore()?.plan(options)
    }
}

impl<'m> Explored<'m> {
    /// Derives, selects, orders, and cuts to the budget.
    ///
    /// # Errors
    /// If an option does not apply to this model, the plan would be empty or break `require`, or the work is
    /// past a limit.
    pub fn plan(&self, options: &Options) -> Result<Plan<'m>, Error> {
        self.space(options)?.plan(options)
    }
}

impl<'m> Space<'m> {
    /// Plans these scenarios with the `order`, `budget`, `require` and `rank` of `options`. The plan's other options
    /// are those that made the space.
    ///
    /// # Errors
    /// If `options` would derive or select another space, the plan would be empty or break `require`, or the work
    /// is past a limit.
    pub fn plan(self, options: &Options) -> Result<Plan<'m>, Error> {
        let options = options.on_space_of(self.options.as_ref().unwrap_or(&Options::default()))?;
        let mut builder = Builder::new(&self, &options)?;
        let pins = builder.add_pins()?;
        builder.add_ordered(&pins)?;
        builder.refuse_empty()?;
        builder.check_required()?;

        let Builder { mut scenarios, unmet, .. } = builder;
        names::name(self.model, &mut scenarios, options.rank);
        let wanted = self.goals.wanted.ones();
        let mut goals =
            BTreeMap::from_iter(wanted.map(|goal| (self.goals.table[goal], !unmet.contains(goal))));
        if pins.len() < self.model.pins.len() {
            for (index, pin) in self.model.pins.iter().enumerate() {
                let is_planned = scenarios[..pins.len()].iter().any(|planned| planned.pin == Some(&pin.name));
                goals.insert(Goal::Pin(index), is_planned);
            }
        }
        let pinned = &scenarios[..pins.len()];
        let mut dropped = self.dropped;
        dropped.retain(|dropped| pinned.iter().all(|pin| pin.scenario != dropped.scenario));
        Ok(Plan {
            explored: self.explored,
            is_derived: self.options.is_some(),
            derived: Count(self.derived),
            raised: self.raised,
            options,
            scenarios,
            goals,
            dropped,
        })
    }
}

struct Builder<'b, 'm> {
    space: &'b Space<'m>,
    options: &'b Options,
    budget: Allowance<'b>,
    scenarios: Vec<Planned<'m>>,
    cost: Cost,
    transitions: usize,
    /// The wanted goals that no scenario has met yet.
    unmet: FixedBitSet,
    /// How many of those some scenario of the space would meet.
    within_reach: usize,
}

impl<'b, 'm> Builder<'b, 'm> {
    fn new(space: &'b Space<'m>, options: &'b Options) -> Result<Self, Error> {
        Ok(Self {
            space,
            options,
            budget: Allowance::new(space, options)?,
            scenarios: Vec::new(),
            cost: Cost::ZERO,
            transitions: 0,
            unmet: space.goals.wanted.clone(),
            within_reach: space.goals.possible.count_ones(..),
        })
    }

    /// Adds the pins that the options have room for, and returns their paths.
    fn add_pins(&mut self) -> Result<Vec<Path>, Error> {
        let space = self.space;
        let follower = Follower::new(space.model, space.explored.states());
        let mut paths = Vec::new();
        for pin in &space.model.pins {
            if let Some(path) = follower.pin(space.allowed(), pin)?
                && self.budget.admits(self.scenarios.len(), self.cost + space.explored.graph().cost(&path))
            {
                self.add(&path, Some(&pin.name))?;
                paths.push(path);
            }
        }
        Ok(paths)
    }

    /// Adds the longest prefix of the order that fits.
    fn add_ordered(&mut self, pins: &[Path]) -> Result<(), Error> {
        let mut order = self.space.ordered_paths(self.options.order, pins);
        while !self.is_done()
            && let Some(path) = order.next().transpose()?
        {
            let cost = self.cost + self.space.explored.graph().cost(&path);
            if !self.scenarios.is_empty() && !self.budget.admits(self.scenarios.len(), cost) {
                break;
            }
            self.add(&path, None)?;
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.budget.is_full(self.scenarios.len()) || (self.budget.until_goals && self.within_reach == 0)
    }

    fn add(&mut self, path: &[EdgeId], pin: Option<&'m str>) -> Result<(), Error> {
        let states = self.space.explored.states();
        let goals = &self.space.goals;
        let count = self.scenarios.len();
        self.cost += states.graph.cost(path);
        self.transitions += path.len() - 1;
        if !self.budget.admits(count, self.cost) {
            return Err(self.budget.too_small(self.cost));
        }
        self.budget.check_limits(count + 1, self.transitions, format_args!("more than {count}"))?;

        let mut adds = Vec::new();
        if self.within_reach > 0 || pin.is_some() {
            goals.met(states, path, |goal| {
                let goal = goal.index();
                if self.unmet.contains(goal) {
                    self.unmet.remove(goal);
                    adds.push(goals.table[goal]);
                    if goals.possible.contains(goal) {
                        self.within_reach -= 1;
                    }
                }
            });
        }
        let scenario = states.scenario_with_id(self.space.model, path);
        self.scenarios.push(Planned { scenario, short_id: String::new(), name: String::new(), pin, adds });
        Ok(())
    }

    fn refuse_empty(&self) -> Result<(), Error> {
        if self.scenarios.is_empty() {
            return Err(self.budget.too_small(self.cost));
        }
        if self.scenarios.iter().all(|planned| planned.steps().next().is_none()) {
            let last = self.options.settings().last().map_or(OptionName::Budget, |&(name, _)| name);
            let message = "no scenario of the plan runs an action";
            return Err(Error::options(
                self.options.span(last),
                message,
                "raise the budget, or rule out less",
            ));
        }
        Ok(())
    }

    fn check_required(&self) -> Result<(), Error> {
        if self.options.require.is_empty() {
            return Ok(());
        }
        let goals = &self.space.goals;
        let allowed = goals.set(self.space.allowed().marks());
        let missed = Vec::from_iter(self.unmet.intersection(&allowed).map(|goal| goals.table[goal]));
        let mut errors = Vec::new();
        for kind in self.options.require.iter().copied().map(Require::name) {
            let of_kind = missed.iter().filter(|goal| goal.kind() == kind);
            let list = some_of(of_kind.map(|goal| goal.describe(self.space.model)), 20);
            if !list.is_empty() {
                errors.push(Diagnostic::new(
                    self.options.span(OptionName::Require),
                    format!("the plan must cover all {kind}, but leaves out: {list}"),
                    "raise `budget` or `repeats`, select more, or rule them out with `avoid`",
                ));
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Require, errors)) }
    }
}
