//! Plans that stay: an accepted snapshot is the plan's memory.
//!
//! Its scenarios are read (`accepted`), matched to the model (`remains`), and followed (`exact`) or repaired
//! (`repair`). Those that stay (`survivors`) get others beside them for the goals that only a fresh plan meets (`choose`).

mod accepted;
mod choose;
mod exact;
mod remains;
mod repair;
mod survivors;

pub use accepted::{Accepted, AcceptedError};

use ritedap_machine::Trace;

use super::{Plan, names};
use crate::{Error, Explored, Map, Options, Space};
use choose::Kept;
use survivors::{Survivors, survivors};

/// What is explored can depend on the scenarios, and so a plan is made again from its own until it stays the same.
const MOST_ROUNDS: usize = 5;

impl<'m> Explored<'m> {
    /// The plan that keeps the scenarios of `accepted`, with their ids and labels. It repairs those that the model no
    /// longer allows, and adds others only for goals that are then unmet. Unless the options
    /// [keep scenarios](Options::keeps_scenarios), it is [`Explored::plan`].
    ///
    /// ```
    /// # use ritedap_core::{Model, Options};
    /// let before: Model = "activity mail { action write, send; start -> write -> send -> end; }".parse()?;
    /// let old = before.plan(&Options::default())?;
    ///
    /// let after: Model =
    ///     "activity mail { action write, sign, send; start -> write -> sign -> send -> end; }".parse()?;
    /// let new = after.explore()?.plan_from(&Options::default(), &old.to_string().parse()?)?;
    /// assert!(new.scenarios()[0].steps().eq(["write", "sign", "send"]));
    /// assert_eq!(new.scenarios()[0].name, old.scenarios()[0].name);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Explored::plan`], or if the values of an accepted scenario show an error of the model.
    pub fn plan_from(&self, options: &Options, accepted: &Accepted) -> Result<Plan<'m>, Error> {
        if !options.keeps_scenarios() || accepted.kind != self.model.kind {
            return self.plan(options);
        }
        let (fresh, space) =
            self.without_traces()?.within_limits(options, |space| Ok((space.to_plan(options)?, space)))?;
        let survivors = survivors(accepted, &space, &fresh)?;
        let fresh_cost = Some(fresh.cost());
        let kept = Kept {
            pins: survivors.pins.iter().map(|(&name, trace)| (name.to_owned(), trace.clone())).collect(),
            others: survivors.others.keys().cloned().collect(),
        };
        let mut plan = settle(kept, accepted, &space, &fresh)?.unwrap_or(fresh);
        carry_names(accepted, &survivors, &mut plan);
        Ok(Plan { fresh_cost, ..plan })
    }
}

/// The plan with the kept scenarios, or `None` for the fresh one.
fn settle<'m>(
    mut kept: Kept,
    accepted: &Accepted,
    space: &Space<'m>,
    fresh: &Plan<'m>,
) -> Result<Option<Plan<'m>>, Error> {
    let all_fresh = Kept::of(fresh);
    let mut plan = None;
    for _ in 0..MOST_ROUNDS {
        if kept == all_fresh || (kept.others.is_empty() && kept.pins.is_empty()) {
            return Ok(None);
        }
        let has_all = kept.traces().all(|trace| space.explored.states().path(trace).is_some());
        plan = if has_all {
            kept.plan(accepted, space, fresh)?
        } else {
            let mut traces = Vec::from_iter(kept.traces().chain(all_fresh.traces()));
            traces.sort_unstable();
            traces.dedup();
            kept.plan(accepted, &space.explored.with_traces(&traces)?.space(&fresh.options)?, fresh)?
        };
        let Some(planned) = plan.as_ref().map(Kept::of) else { break };
        if planned == kept {
            break;
        }
        kept = planned;
    }
    Ok(plan)
}

/// Gives the scenarios that stay their old ids and labels.
fn carry_names(accepted: &Accepted, survivors: &Survivors<'_>, plan: &mut Plan<'_>) {
    let pins =
        Map::from_iter(accepted.scenarios.iter().filter_map(|entry| Some((entry.pin.as_deref()?, entry))));
    let mut owners = Map::<&str, Trace>::default();
    for planned in &mut plan.scenarios {
        let trace = planned.scenario.trace();
        let as_pin = planned.pin.and_then(|pin| pins.get(pin));
        let entry = as_pin.or_else(|| survivors.others.get(trace));
        // Two pins that were one scenario may have parted.
        let entry = entry.filter(|entry| owners.entry(&entry.id).or_insert_with(|| trace.clone()) == trace);
        planned.short_id = entry.map(|entry| entry.id.clone()).unwrap_or_default();
        planned.label = entry.and_then(|entry| entry.label.clone());
    }
    names::name(plan.explored.model, &mut plan.scenarios, plan.options.rank);
}
