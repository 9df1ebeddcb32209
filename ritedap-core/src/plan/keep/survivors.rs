//! The accepted scenarios that stay, as they are or repaired.

use ritedap_machine::Trace;

use super::accepted::{Accepted, Entry};
use super::exact::exact;
use super::remains::{Names, Remains};
use super::repair::Repairer;
use crate::derive::Scenarios;
use crate::model::{Target, Targets};
use crate::options::{Derive, MAX_STEPS, OptionName, REPEATS};
use crate::plan::text::stops;
use crate::{Error, Map, Plan, Space};

/// Scenarios, each with the entry of the snapshot that it continues.
#[derive(Default)]
pub(super) struct Survivors<'a> {
    pub pins: Map<&'a str, Trace>,
    pub others: Map<Trace, &'a Entry>,
}

/// `fresh` is the plan of `space`.
pub(super) fn survivors<'a>(
    accepted: &'a Accepted,
    space: &Space<'_>,
    fresh: &Plan<'_>,
) -> Result<Survivors<'a>, Error> {
    let (model, program) = (space.model, space.explored.program());
    let rules = Rules::new(accepted, space, fresh)?;
    let stops_anywhere = fresh.options.derive == Some(Derive::UntilRevisit);
    let names = Names::of(program, accepted);

    // Those that are unchanged go first, so that a repaired one gives way where the two are equal.
    let mut unchanged = Vec::new();
    let mut repaired = Vec::new();
    let fresh_traces = fresh.scenarios.iter().map(|planned| planned.scenario.trace());
    let mut repairer = Repairer::new(model, program, &rules.is_avoided, fresh_traces);
    for entry in &accepted.scenarios {
        if let Some(name) = &entry.pin {
            let pin = model.pins.iter().find(|pin| pin.name == *name);
            if !pin.is_some_and(|pin| entry.is_format_1 || entry.stops == stops(model, pin)) {
                continue;
            }
        }
        let remains = names.remains(entry);
        if rules.avoids_a_step(&remains) {
            continue;
        }
        let stops_anywhere = stops_anywhere && entry.pin.is_none();
        match exact(program, &remains, &entry.id, |state| stops_anywhere || program.can_stop(state)) {
            Some(trace) if remains.is_whole => unchanged.push((entry, trace)),
            _ if remains.steps.is_empty() => {}
            Some(trace) => repaired.push((entry, trace)),
            None => repaired.extend(repairer.repair(&remains, stops_anywhere).map(|trace| (entry, trace))),
        }
    }

    let mut survivors = Survivors::default();
    for (entry, trace) in unchanged.into_iter().chain(repaired) {
        match &entry.pin {
            _ if !rules.allow(&trace) => {}
            Some(name) => drop(survivors.pins.insert(name, trace)),
            None if rules.is_past_a_new_bound(&trace) => {}
            None => drop(survivors.others.entry(trace).or_insert(entry)),
        }
    }
    Ok(survivors)
}

/// What the options rule out.
struct Rules<'r> {
    space: &'r Space<'r>,
    avoid: Vec<Target>,
    through: Vec<Target>,
    /// For each transition.
    is_avoided: Vec<bool>,
    /// A repair may pass `max_steps` or `repeats`. So these rule out a scenario only when they change.
    new_max_steps: Option<u32>,
    has_new_repeats: bool,
}

impl<'r> Rules<'r> {
    fn new(accepted: &Accepted, space: &'r Space<'r>, fresh: &Plan<'_>) -> Result<Self, Error> {
        let (model, options) = (space.model, &fresh.options);
        let targets = Targets::of(model);
        let avoid = targets.find_all(&options.avoid)?;
        let is_avoided = |id| avoid.iter().any(|target| target.is_passed(model, Some(id)));
        let is_new = |option, value: u32| accepted.setting(option) != Some(&value.to_string());
        let max_steps = options.max_steps.unwrap_or(MAX_STEPS);
        let has_new_max_steps = space.has_tours() && is_new(OptionName::MaxSteps, max_steps);
        Ok(Self {
            space,
            is_avoided: model.transition_ids().map(is_avoided).collect(),
            through: targets.find_all(&options.through)?,
            new_max_steps: has_new_max_steps.then(|| space.raised.unwrap_or(max_steps)),
            has_new_repeats: is_new(OptionName::Repeats, options.repeats.unwrap_or(REPEATS)),
            avoid,
        })
    }

    fn avoids_a_step(&self, remains: &Remains) -> bool {
        let exits = &self.space.explored.program().exits;
        remains
            .steps
            .iter()
            .any(|step| step.exits.iter().all(|&exit| self.is_avoided[exits[exit].transition]))
    }

    fn allow(&self, trace: &Trace) -> bool {
        let (model, exits) = (self.space.model, &self.space.explored.program().exits);
        let passes = |target: &Target| {
            let mut transitions = trace.choices.iter().map(|choice| exits[choice.exit].transition);
            target.is_passed(model, None) || transitions.any(|id| target.is_passed(model, Some(id)))
        };
        !self.avoid.iter().any(passes) && self.through.iter().all(passes)
    }

    fn is_past_a_new_bound(&self, trace: &Trace) -> bool {
        match &self.space.scenarios {
            Scenarios::Paths(dag) if self.has_new_repeats => {
                !self.space.explored.states().path(trace).is_some_and(|path| dag.contains(&path))
            }
            _ => self.new_max_steps.is_some_and(|most| trace.choices.len() > most as usize),
        }
    }
}
