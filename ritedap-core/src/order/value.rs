//! What `risk_per_cost` pays for: each action's risk once, its contexts, and the goals.
//!
//! A context of y is an action x, y itself included, such that y runs after x has run. The contexts that the
//! space allows share 0.3 of y's risk.

use fixedbitset::FixedBitSet;

use crate::derive::Scenarios;
use crate::graph::{Edge, Path};
use crate::limits::Meter;
use crate::{Error, Space};

/// The value that no scenario has covered yet.
pub(super) struct Value<'s> {
    space: &'s Space<'s>,
    pub actions: Vec<Open>,
    pub goals: FixedBitSet,
    /// What a scenario that costs nothing counts as, so that one with no steps does not lead the plan.
    pub least_cost: f64,
}

/// What is left of one action's value.
pub(super) struct Open {
    pub risk: u128,
    pub contexts: FixedBitSet,
    /// The value of each context, or 0 once none is left.
    pub share: u128,
}

impl<'s> Value<'s> {
    pub fn new(space: &'s Space<'s>, pins: &[Path]) -> Result<Self, Error> {
        let model = space.model;
        let count = model.risks.len();
        let risky = model.risks.iter().filter(|risk| risk.0 > 0).count();
        let meter = Meter::new(&model.limits);
        meter.spend(risky.saturating_mul(count / 8), "weighing contexts", "use `order = additional_risk`")?;

        let mut contexts = Vec::from_iter(
            model.risks.iter().map(|risk| FixedBitSet::with_capacity(if risk.0 > 0 { count } else { 0 })),
        );
        let mut is_run = vec![false; count];
        let mut cross = |edge: &Edge, ran: &mut FixedBitSet| {
            let Some(action) = edge.risk_id.map(|risk_id| risk_id.index()) else { return };
            if model.risks[action].0 > 0 {
                is_run[action] = true;
                contexts[action].union_with(ran);
            }
            ran.insert(action);
        };
        match &space.scenarios {
            _ if risky == 0 => {}
            Scenarios::Paths(dag) => dag.spread(FixedBitSet::with_capacity(count), &meter, cross)?,
            Scenarios::Listed(list) => {
                for scenario in list {
                    let mut ran = FixedBitSet::with_capacity(count);
                    scenario
                        .iter()
                        .for_each(|&edge| cross(&space.explored.graph().edges[edge as usize], &mut ran));
                }
            }
        }
        let actions = contexts.into_iter().enumerate().map(|(action, contexts)| {
            let risk = if is_run[action] { model.risks[action].0 } else { 0 };
            Open {
                risk,
                share: (risk * 3 / 10).checked_div(contexts.count_ones(..) as u128).unwrap_or(0),
                contexts,
            }
        });
        let least_cost = model
            .transitions
            .iter()
            .map(|transition| transition.cost.0)
            .filter(|&cost| cost > 0)
            .min()
            .unwrap_or(1) as f64;
        let mut value =
            Self { space, actions: actions.collect(), goals: space.goals.possible.clone(), least_cost };
        pins.iter().for_each(|pin| value.cover(pin));
        Ok(value)
    }

    /// The new value on a path, and the number of its new goals.
    pub fn gain(&self, path: &[u32]) -> (u128, usize) {
        let mut gain = 0;
        last_runs(self.space, path, |action, ran| {
            let open = &self.actions[action];
            gain += open.risk
                + if open.share > 0 { open.share * open.contexts.intersection_count(ran) as u128 } else { 0 };
        });
        let (mut unmet, mut goals) = (self.goals.clone(), 0);
        if !unmet.is_clear() {
            self.space.goals.met(self.space.explored.states(), path, |goal| {
                if unmet.contains(goal) {
                    unmet.remove(goal);
                    goals += 1;
                }
            });
        }
        (gain, goals)
    }

    pub fn cover(&mut self, path: &[u32]) {
        last_runs(self.space, path, |action, ran| {
            let open = &mut self.actions[action];
            open.risk = 0;
            open.contexts.difference_with(ran);
            open.share *= u128::from(!open.contexts.is_clear());
        });
        self.space.goals.met(self.space.explored.states(), path, |goal| self.goals.remove(goal));
    }
}

/// Shows `visit` each action on a path, with those that have run before its last run.
fn last_runs(space: &Space<'_>, path: &[u32], mut visit: impl FnMut(usize, &FixedBitSet)) {
    let (edges, mut ran) =
        (&space.explored.graph().edges, FixedBitSet::with_capacity(space.model.risks.len()));
    let mut runs = Vec::with_capacity(path.len());
    for &edge in path {
        if let Some(risk_id) = edges[edge as usize].risk_id {
            runs.push((risk_id.index(), ran.put(risk_id.index())));
        }
    }
    let mut unvisited = ran.clone();
    for &(action, is_rerun) in runs.iter().rev() {
        ran.set(action, is_rerun);
        if unvisited.contains(action) {
            unvisited.remove(action);
            visit(action, &ran);
        }
    }
}
