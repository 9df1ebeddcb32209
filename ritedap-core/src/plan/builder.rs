//! Takes the pins and then the order's scenarios, for as long as the budget and the goals say.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::budget::Allowance;
use super::{Plan, Planned, names, notes};
use crate::graph::{EdgeId, Path};
use crate::model::{Pin, TransitionId};
use crate::options::{Budget, OptionName, Order, Require};
use crate::pins::Follower;
use crate::text::some_of;
use crate::{Cost, Count, Diagnostic, Error, ErrorKind, Goal, Map, Options, Risk, Space};

/// A plan with a budget covers at least the risk that each of these would.
const RIVALS: [Order; 5] = [
    Order::AdditionalRisk,
    Order::TotalRisk,
    Order::AdditionalCoverage,
    Order::TotalCoverage,
    Order::Random { seed: 0 },
];

#[derive(Clone)]
pub(super) struct Builder<'b, 'm> {
    space: &'b Space<'m>,
    options: &'b Options,
    budget: Allowance<'b>,
    scenarios: Vec<Planned<'m>>,
    pub pins: Vec<Path>,
    cost: Cost,
    transitions: usize,
    /// The wanted goals that no scenario has met yet.
    unmet: FixedBitSet,
    /// How many of those some scenario of the space would meet.
    within_reach: usize,
    /// For each transition, how many of its wrong targets are unmet.
    wrong_targets: Map<TransitionId, usize>,
    /// How many of the scenarios were not derived, and how many derived ones the pins have made redundant.
    foreign: usize,
    skipped: usize,
}

impl<'b, 'm> Builder<'b, 'm> {
    pub fn new(space: &'b Space<'m>, options: &'b Options) -> Result<Self, Error> {
        let mut wrong_targets = Map::default();
        for goal in &space.goals.table {
            if let Goal::WrongTarget(transition, _) = *goal {
                *wrong_targets.entry(transition).or_default() += 1;
            }
        }
        Ok(Self {
            space,
            wrong_targets,
            pins: Vec::new(),
            foreign: 0,
            skipped: 0,
            options,
            budget: Allowance::new(space, options)?,
            scenarios: Vec::new(),
            cost: Cost::ZERO,
            transitions: 0,
            unmet: space.goals.wanted.clone(),
            within_reach: space.goals.possible.count_ones(..),
        })
    }

    /// Adds the pins that the options have room for. `kept` gives the path that one has had so far.
    pub fn add_pins(&mut self, kept: impl Fn(&Pin) -> Option<Path>) -> Result<(), Error> {
        let space = self.space;
        let follower = Follower::new(space.model, space.explored.states());
        for pin in &space.model.pins {
            let path = match kept(pin) {
                Some(path) => Some(path),
                None => follower.pin(space.allowed(), pin)?,
            };
            if let Some(path) = path
                && self.fits(&path)
            {
                self.add_any(&path, Some(&pin.name))?;
                self.pins.push(path);
            }
        }
        Ok(())
    }

    /// Adds any scenario of the graph, and says whether it did.
    pub fn add_if_it_fits(&mut self, path: &[EdgeId]) -> Result<bool, Error> {
        let fits = self.fits(path);
        if fits {
            self.add_any(path, None)?;
        }
        Ok(fits)
    }

    fn fits(&self, path: &[EdgeId]) -> bool {
        self.budget.admits(self.scenarios.len(), self.cost + self.cost_of(path))
    }

    /// Adds the longest prefix of an order that fits.
    pub fn add_ordered(&mut self, order: Order) -> Result<(), Error> {
        let skips_redundant =
            self.space.has_tours() && !self.pins.is_empty() && self.options.budget.is_none();
        let mut order = self.space.ordered_paths(order, &self.pins);
        while !self.is_done()
            && let Some(path) = order.next().transpose()?
        {
            if skips_redundant && !self.meets_a_new_goal(&path) {
                self.skipped += 1;
            } else if self.fits(&path) {
                self.add(&path, None)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Spends the budget by `risk_per_cost`, or starts with another order if that covers more risk.
    pub fn spend_best(self) -> Result<Self, Error> {
        let mut best = self.clone();
        best.add_ordered(Order::RiskPerCost)?;
        best.fill()?;
        let reachable =
            self.space.model.risk_of(self.space.allowed().edges.iter().filter_map(|edge| edge.transition));
        for order in RIVALS {
            if best.risk() == reachable {
                break;
            }
            // An order that passes a limit makes no plan to beat.
            let mut rival = self.clone();
            if rival.add_ordered(order).is_ok() && rival.fill().is_ok() && rival.risk() > best.risk() {
                best = rival;
            }
        }
        Ok(best)
    }

    /// Adds what still fits in a time budget.
    fn fill(&mut self) -> Result<(), Error> {
        if let Some(Budget::Cost(budget)) = self.options.budget {
            let taken =
                Vec::from_iter(self.scenarios.iter().map(|planned| self.space.path(&planned.scenario)));
            for path in self.space.fill(&taken, Cost(budget.0 - self.cost.0))? {
                self.add_any(&path, None)?;
            }
        }
        Ok(())
    }

    pub fn risk(&self) -> Risk {
        self.space.model.risk_of(self.scenarios.iter().flat_map(Planned::transitions))
    }

    fn cost_of(&self, path: &[EdgeId]) -> Cost {
        self.space.explored.graph().cost(path)
    }

    pub fn meets_a_new_goal(&self, path: &[EdgeId]) -> bool {
        let mut meets = false;
        self.space
            .goals
            .met(self.space.explored.states(), path, |goal| meets |= self.unmet.contains(goal.index()));
        meets
    }

    /// Adds a scenario that may not be one of the space.
    fn add_any(&mut self, path: &[EdgeId], pin: Option<&'m str>) -> Result<(), Error> {
        if !self.space.has_derived(path) || self.pins.iter().any(|earlier| earlier == path) {
            self.foreign += 1;
        }
        self.add(path, pin)
    }

    fn is_done(&self) -> bool {
        self.budget.is_full(self.scenarios.len()) || (self.budget.until_goals && self.within_reach == 0)
    }

    fn add(&mut self, path: &[EdgeId], pin: Option<&'m str>) -> Result<(), Error> {
        let states = self.space.explored.states();
        let goals = &self.space.goals;
        let count = self.scenarios.len();
        self.cost += self.cost_of(path);
        self.transitions += path.len() - 1;
        self.budget.check_limits(count + 1, self.transitions, format_args!("more than {count}"))?;

        let mut adds = Vec::new();
        if self.within_reach > 0 || self.foreign > 0 || pin.is_some() {
            goals.met(states, path, |goal| {
                let goal = goal.index();
                if self.unmet.contains(goal) {
                    self.unmet.remove(goal);
                    match goals.table[goal] {
                        Goal::WrongTarget(transition, _) => {
                            self.wrong_targets[&transition] -= 1;
                            if self.wrong_targets[&transition] == 0 {
                                adds.push(Goal::Target(transition));
                            }
                        }
                        other => adds.push(other),
                    }
                    if goals.possible.contains(goal) {
                        self.within_reach -= 1;
                    }
                }
            });
        }
        let scenario = states.scenario_with_id(self.space.model, path);
        self.scenarios.push(Planned {
            scenario,
            short_id: String::new(),
            name: String::new(),
            pin,
            adds,
            label: None,
        });
        Ok(())
    }

    pub fn finish(self) -> Plan<'m> {
        let Self { space, options, mut scenarios, .. } = self;
        names::name(space.model, &mut scenarios, options.rank);
        let mut goals = BTreeMap::new();
        for goal in space.goals.wanted.ones() {
            *goals.entry(space.goals.table[goal].whole()).or_insert(true) &= !self.unmet.contains(goal);
        }
        let pinned = &scenarios[..self.pins.len()];
        if pinned.len() < space.model.pins.len() {
            for (index, pin) in space.model.pins.iter().enumerate() {
                goals.insert(Goal::Pin(index), pinned.iter().any(|planned| planned.pin == Some(&pin.name)));
            }
        }
        let mut dropped = space.dropped.clone();
        dropped.retain(|dropped| pinned.iter().all(|pin| pin.scenario != dropped.scenario));
        Plan {
            explored: space.explored.clone(),
            is_derived: space.options.is_some(),
            derived: Count(&space.derived + self.foreign - self.skipped),
            notes: notes::notes(space),
            raised: space.raised,
            options: options.clone(),
            scenarios,
            goals,
            table: Arc::clone(&space.goals),
            dropped,
            fresh_cost: None,
        }
    }

    pub fn refuse_empty(&self) -> Result<(), Error> {
        if self.scenarios.is_empty() {
            let least = match self.options.order {
                Order::RiskPerCost => self.space.least_cost(),
                order => {
                    self.space.ordered_paths(order, &[]).next().transpose()?.map(|path| self.cost_of(&path))
                }
            };
            return Err(self.budget.too_small(least.unwrap_or(Cost::ZERO)));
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

    pub fn check_required(&self) -> Result<(), Error> {
        if self.options.require.is_empty() {
            return Ok(());
        }
        if self.options.require.contains(&Require::Requirements) && self.space.model.requirements.is_empty() {
            return Err(Error::options(
                self.options.span(OptionName::Require),
                "the model has no requirements to require",
                "add `#[covers(..)]` to the model, or remove `requirements`",
            ));
        }
        let goals = &self.space.goals;
        let mut allowed = goals.set(self.space.allowed().marks());
        // What a part lacks may still be reachable, so only the options excuse it.
        if !self.space.explored.is_whole() && self.options.through.is_empty() {
            for goal in self.space.goals_within_avoid(self.options)? {
                allowed.extend(goals.table.get_index_of(&goal));
            }
        }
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
