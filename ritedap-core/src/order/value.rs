//! What `risk_per_cost` pays for: each action's risk once, its contexts, and the goals.
//!
//! A context of y is an action x, y itself included, such that y runs after x has run. The contexts that the
//! space allows share 0.3 of y's risk.

use fixedbitset::FixedBitSet;

use crate::derive::Scenarios;
use crate::graph::{Edge, EdgeId, Path};
use crate::limits::Meter;
use crate::model::RiskId;
use crate::{Error, Goal, Space};

/// The value that no scenario has covered yet.
pub(super) struct Value<'s> {
    space: &'s Space<'s>,
    pub actions: Vec<OpenValue>,
    pub goals: FixedBitSet,
    /// What a scenario that costs nothing counts as, so that one with no steps does not lead the plan.
    pub least_cost: f64,
}

/// What is left of one action's value.
pub(super) struct OpenValue {
    pub risk: u128,
    pub contexts: FixedBitSet,
    /// The value of each context, or 0 once none is left.
    pub share: u128,
}

/// What a path would add.
pub(super) struct Gain {
    pub value: u128,
    pub goals: usize,
    /// How many of those are transitions.
    pub transitions: usize,
}

impl<'s> Value<'s> {
    pub fn new(space: &'s Space<'s>, pins: &[Path]) -> Result<Self, Error> {
        let mut actions = risks_and_contexts(space)?;
        for open in &mut actions {
            let contexts = open.contexts.count_ones(..) as u128;
            open.share = (open.risk * 3 / 10).checked_div(contexts).unwrap_or(0);
        }
        let costs = space.model.transitions.iter().map(|transition| transition.cost.0);
        let least_cost = costs.filter(|&cost| cost > 0).min().unwrap_or(1) as f64;
        let mut value = Self { space, actions, goals: space.goals.possible.clone(), least_cost };
        for pin in pins {
            value.cover(pin);
        }
        Ok(value)
    }

    pub fn gain(&self, path: &[EdgeId]) -> Gain {
        let mut gain = Gain { value: 0, goals: 0, transitions: 0 };
        last_runs(self.space, path, |action, ran| {
            let open = &self.actions[action];
            gain.value += open.risk;
            if open.share > 0 {
                gain.value += open.share * open.contexts.intersection_count(ran) as u128;
            }
        });
        let mut unmet = self.goals.clone();
        if !unmet.is_clear() {
            self.space.goals.met(self.space.explored.states(), path, |goal| {
                if unmet.contains(goal.index()) {
                    unmet.remove(goal.index());
                    gain.goals += 1;
                    gain.transitions +=
                        usize::from(matches!(self.space.goals.table[goal.index()], Goal::Transition(_)));
                }
            });
        }
        gain
    }

    pub fn cover(&mut self, path: &[EdgeId]) {
        last_runs(self.space, path, |action, ran| {
            let open = &mut self.actions[action];
            open.risk = 0;
            open.contexts.difference_with(ran);
            if open.contexts.is_clear() {
                open.share = 0;
            }
        });
        self.space.goals.met(self.space.explored.states(), path, |goal| self.goals.remove(goal.index()));
    }
}

/// For each action, its risk if some scenario runs it, and the contexts that the space allows. No shares yet.
fn risks_and_contexts(space: &Space<'_>) -> Result<Vec<OpenValue>, Error> {
    let risks = &space.model.risks;
    let count = risks.len();
    let risky = risks.iter().filter(|risk| risk.0 > 0).count();
    let meter = Meter::new(&space.model.limits);
    meter.spend(risky.saturating_mul(count / 8), "weighing contexts", "use `order = additional_risk`")?;

    let mut actions = Vec::with_capacity(count);
    for risk in risks {
        let capacity = if risk.0 > 0 { count } else { 0 };
        actions.push(OpenValue { risk: 0, contexts: FixedBitSet::with_capacity(capacity), share: 0 });
    }
    if risky == 0 {
        return Ok(actions);
    }
    let mut visit = |edge: &Edge, ran: &mut FixedBitSet| {
        let Some(action) = edge.risk_id else { return };
        let risk = risks[action].0;
        if risk > 0 {
            actions[action].risk = risk;
            actions[action].contexts.union_with(ran);
        }
        ran.insert(action.index());
    };
    match &space.scenarios {
        Scenarios::Paths(dag) => dag.propagate(FixedBitSet::with_capacity(count), &meter, visit)?,
        Scenarios::Listed(list) => {
            for path in list {
                let mut ran = FixedBitSet::with_capacity(count);
                for &edge in path {
                    visit(&space.explored.graph().edges[edge], &mut ran);
                }
            }
        }
    }
    Ok(actions)
}

/// Calls `visit` with each action on a path, and those that have run before its last run.
fn last_runs(space: &Space<'_>, path: &[EdgeId], mut visit: impl FnMut(RiskId, &FixedBitSet)) {
    let edges = &space.explored.graph().edges;
    let mut ran = FixedBitSet::with_capacity(space.model.risks.len());
    let mut runs = Vec::with_capacity(path.len());
    for &edge in path {
        if let Some(action) = edges[edge].risk_id {
            let is_rerun = ran.put(action.index());
            runs.push((action, is_rerun));
        }
    }
    let mut unvisited = ran.clone();
    for &(action, is_rerun) in runs.iter().rev() {
        ran.set(action.index(), is_rerun);
        if unvisited.contains(action.index()) {
            unvisited.remove(action.index());
            visit(action, &ran);
        }
    }
}
