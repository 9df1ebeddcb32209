//! The ordered scenarios within a budget, and what they leave uncovered.

mod budget;
mod build;
mod builder;
#[cfg(feature = "serde")]
mod json;
mod keep;
mod names;
mod notes;
mod text;

pub use keep::{Accepted, AcceptedError};
pub use names::TestName;

use std::collections::BTreeMap;
use std::sync::Arc;

use ritedap_machine::hash::Fnv;

use crate::goal::Goals;
use crate::model::{TransitionId, Variable};
use crate::{Cost, Count, Dropped, Explored, Goal, Model, Options, Risk, Scenario, ScenarioId};

/// The ordered scenarios, and what they leave uncovered. It depends on the model, the options and any accepted
/// snapshot alone.
///
/// `Display` writes the text of its snapshot. With the `serde` feature it serializes as `cargo ritedap plan --json`.
#[derive(Debug)]
pub struct Plan<'m> {
    explored: Explored<'m>,
    options: Options,
    /// Whether its space was derived, and not given.
    is_derived: bool,
    derived: Count,
    raised: Option<u32>,
    scenarios: Vec<Planned<'m>>,
    /// Every goal, and whether it is covered.
    goals: BTreeMap<Goal, bool>,
    table: Arc<Goals>,
    notes: Vec<String>,
    dropped: Vec<Dropped<'m>>,
    fresh_cost: Option<Cost>,
}

/// A scenario in a plan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Planned<'m> {
    /// The scenario.
    pub scenario: Scenario<'m>,
    /// Its id as six hex digits, or more where two clash. One that is kept from a snapshot has the id that it had.
    pub short_id: String,
    /// The name of its test.
    pub name: String,
    /// The name of its pin, if it is one.
    pub pin: Option<&'m str>,
    /// The goals that no scenario before it meets.
    pub adds: Vec<Goal>,
    /// The words in its name.
    label: Option<String>,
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

impl<'m> Plan<'m> {
    /// The model.
    pub fn model(&self) -> &'m Model {
        self.explored.model
    }

    /// The explored model, for further plans.
    pub fn explored(&self) -> &Explored<'m> {
        &self.explored
    }

    /// The options that it was planned with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The exact number of scenarios that it was chosen from: the derived ones, and its pins.
    pub fn space(&self) -> Count {
        self.derived.clone()
    }

    /// The scenarios: pins first, and then the most valuable. Never empty.
    pub fn scenarios(&self) -> &[Planned<'m>] {
        &self.scenarios
    }

    /// The goals that no scenario of the plan meets.
    pub fn uncovered(&self) -> impl Iterator<Item = Goal> {
        self.goals.iter().filter(|(_, covered)| !**covered).map(|(goal, _)| *goal)
    }

    /// Every goal, and whether the scenarios meet it if each stops early. `choices` says how many choices the one at a
    /// position makes: `usize::MAX` for all, and 0 if it does not even start.
    pub fn goals_met_by(&self, choices: impl Fn(usize) -> usize) -> BTreeMap<Goal, bool> {
        let states = self.explored.states();
        let mut unmet = self.table.wanted.clone();
        let mut goals = self.goals.clone();
        for (position, planned) in self.scenarios.iter().enumerate() {
            let path = states.path(planned.scenario.trace()).expect("the graph has the plan's scenarios");
            let length = choices(position).min(path.len() - 1);
            if length > 0 {
                self.table.met(states, &path[..=length], |goal| unmet.remove(goal.index()));
            }
        }
        for goal in unmet.ones() {
            goals.insert(self.table.table[goal].whole(), false);
        }
        goals
    }

    /// What no scenario can show by itself: each guard that is never tried past a limit, and each effect that only
    /// your own checks can see.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How much is covered of each kind of goal that the model has.
    pub fn coverage(&self) -> Vec<Coverage> {
        let mut kinds = Vec::<Coverage>::new();
        // Goals sort by their kind.
        for (goal, &is_covered) in &self.goals {
            if kinds.last().is_none_or(|last| last.kind != goal.kind()) {
                kinds.push(Coverage { kind: goal.kind(), covered: 0, total: 0 });
            }
            let last = kinds.len() - 1;
            kinds[last].total += 1;
            if is_covered {
                kinds[last].covered += 1;
            }
        }
        kinds
    }

    /// The risk that it covers, out of [`Model::total_risk`].
    pub fn risk(&self) -> Risk {
        self.model().risk_of(self.scenarios.iter().flat_map(|planned| planned.transitions()))
    }

    /// The time to run it all.
    pub fn cost(&self) -> Cost {
        self.scenarios.iter().map(|planned| planned.cost()).sum()
    }

    /// If it was [planned from a snapshot](Explored::plan_from): the cost of the plan without that.
    pub fn fresh_cost(&self) -> Option<Cost> {
        self.fresh_cost
    }

    /// A hash of the model and the scenarios. Results count only for a plan with the same.
    pub fn fingerprint(&self) -> String {
        let mut hash = Fnv::EMPTY.text(&self.explored.program().serialize());
        for planned in &self.scenarios {
            hash = hash.text(&planned.name).bytes(&planned.id().0.to_le_bytes());
        }
        format!("{:016x}", hash.0)
    }

    /// What `select` dropped, in the order of dropping.
    pub fn dropped(&self) -> &[Dropped<'m>] {
        &self.dropped
    }

    /// How to show the id of any scenario that is planned or dropped.
    pub fn short_ids(&self) -> BTreeMap<ScenarioId, String> {
        let mut ids = Vec::from_iter(self.scenarios.iter().map(Planned::id));
        for dropped in &self.dropped {
            ids.push(dropped.scenario.id());
            if let Some((partner, _)) = dropped.like {
                ids.push(partner);
            }
        }
        let mut short = BTreeMap::from_iter(ids.iter().copied().zip(names::short_ids(&ids)));
        short.extend(self.scenarios.iter().map(|planned| (planned.scenario.id(), planned.short_id.clone())));
        short
    }
}

impl<'m> Planned<'m> {
    /// [`Scenario::id`], of which [`Planned::short_id`] is a prefix, unless that is kept from before a repair.
    pub fn id(&self) -> ScenarioId {
        self.scenario.id()
    }

    /// [`Scenario::risk`]
    pub fn risk(&self) -> Risk {
        self.scenario.risk()
    }

    /// [`Scenario::cost`]
    pub fn cost(&self) -> Cost {
        self.scenario.cost()
    }

    /// [`Scenario::inputs`]
    pub fn inputs(&self) -> impl Iterator<Item = (&'m Variable, i64)> {
        self.scenario.inputs()
    }

    /// [`Scenario::steps`]
    pub fn steps(&self) -> impl Iterator<Item = &'m str> {
        self.scenario.steps()
    }

    /// [`Scenario::transitions`]
    pub fn transitions(&self) -> impl Iterator<Item = TransitionId> {
        self.scenario.transitions()
    }

    /// [`Scenario::story`]
    pub fn story(&self) -> impl Iterator<Item = String> {
        self.scenario.story()
    }
}
