//! Which scenarios a kept plan has, and in what order.

use fixedbitset::FixedBitSet;
use ritedap_machine::Trace;

use super::Accepted;
use crate::graph::Path;
use crate::options::{Budget, Derive, MAX_STEPS, OptionName};
use crate::pins::Follower;
use crate::plan::builder::Builder;
use crate::{Cost, Count, Error, Map, Plan, Set, Space};

/// Scenarios in no order.
#[derive(PartialEq)]
pub(super) struct Kept {
    pub pins: Map<String, Trace>,
    pub others: Set<Trace>,
}

impl Kept {
    pub fn of(plan: &Plan<'_>) -> Self {
        let mut kept = Self { pins: Map::default(), others: Set::default() };
        for planned in &plan.scenarios {
            let trace = planned.scenario.trace().clone();
            if let Some(name) = planned.pin {
                kept.pins.insert(name.to_owned(), trace);
            } else {
                kept.others.insert(trace);
            }
        }
        kept
    }

    pub fn traces(&self) -> impl Iterator<Item = &Trace> {
        self.pins.values().chain(&self.others)
    }

    /// Their plan, or `None` if they give way to `fresh`. The graph of `space` must have the scenarios of both.
    pub fn plan<'m>(
        &self,
        accepted: &Accepted,
        space: &Space<'m>,
        fresh: &Plan<'m>,
    ) -> Result<Option<Plan<'m>>, Error> {
        let (states, options) = (space.explored.states(), &fresh.options);
        let follower = Follower::new(space.model, states);
        let mut builder = Builder::new(space, options)?;
        builder.add_pins(|pin| {
            let path = states.path(self.pins.get(&pin.name)?)?;
            follower.is_pin(&path, pin).then_some(path)
        })?;
        let with_pins = builder.clone();

        let mut others = Set::from_iter(self.others.iter().filter_map(|trace| states.path(trace)));
        others.retain(|path| !builder.pins.contains(path));
        let fresh_paths = fresh.scenarios.iter().filter_map(|planned| states.path(planned.scenario.trace()));
        let fresh_paths = Vec::from_iter(fresh_paths);
        let has_budget = !matches!(options.budget, None | Some(Budget::All));
        let fills_up = fills_up(accepted, space, fresh);
        if has_budget || fills_up {
            let mut chosen = Set::default();
            for path in space.in_order(others, &builder.pins)? {
                if builder.add_if_it_fits(&path)? {
                    chosen.insert(path);
                }
            }
            for path in fresh_paths {
                let is_new = !chosen.contains(&path) && !builder.pins.contains(&path);
                if is_new && (fills_up || builder.meets_a_new_goal(&path)) && builder.add_if_it_fits(&path)? {
                    chosen.insert(path);
                }
            }
            others = chosen;
        } else {
            let mut missed = met_by(space, &fresh_paths);
            missed.difference_with(&met_by(space, builder.pins.iter().chain(&others)));
            if options.derive == Some(Derive::Transitions) {
                // Its tours show effects only by chance, which any change of a cost would move.
                missed.remove_range(space.goals.watched.clone());
            }
            others.extend(additions(space, fresh_paths, missed));
        }

        let mut builder = with_pins;
        for path in space.in_order(others, &builder.pins)? {
            builder.add_if_it_fits(&path)?;
        }
        let covers_too_little =
            has_budget && fresh.risk() > builder.risk() && fresh.risk().0 * 10 >= builder.risk().0 * 11;
        if covers_too_little || builder.refuse_empty().is_err() || builder.check_required().is_err() {
            return Ok(None);
        }
        let mut plan = builder.finish();
        if space.has_tours() {
            // Tours are no choice among others, and a repair may have made one longer.
            let left_out = fresh.derived.0.clone() - fresh.scenarios.len();
            plan.derived = Count(left_out + plan.scenarios.len());
            let tours = plan.scenarios.iter().filter(|planned| planned.pin.is_none());
            let longest = tours.map(|planned| planned.scenario.len() as u32).max();
            plan.raised = longest.filter(|&steps| steps > options.max_steps.unwrap_or(MAX_STEPS));
        }
        Ok(Some(plan))
    }
}

/// Whether the options ask for more than goals: for a number of scenarios, for all, or for a new amount of time.
fn fills_up(accepted: &Accepted, space: &Space<'_>, fresh: &Plan<'_>) -> bool {
    match fresh.options.budget {
        _ if space.has_tours() => false,
        None => fresh.options.derive == Some(Derive::UntilRevisit),
        Some(budget @ Budget::Cost(_)) => accepted.setting(OptionName::Budget) != Some(&budget.to_string()),
        Some(_) => true,
    }
}

fn met_by<'p>(space: &Space<'_>, paths: impl IntoIterator<Item = &'p Path>) -> FixedBitSet {
    let mut met = FixedBitSet::with_capacity(space.goals.table.len());
    for path in paths {
        space.goals.met(space.explored.states(), path, |goal| met.insert(goal.index()));
    }
    met
}

/// Cheap scenarios that meet the `missed` goals: ones made for them, or the fresh plan's, which meet all.
fn additions(space: &Space<'_>, fresh: Vec<Path>, mut missed: FixedBitSet) -> Vec<Path> {
    missed.intersect_with(&space.goals.wanted);
    if missed.is_clear() {
        return Vec::new();
    }
    let made = space.paths_for(&missed).unwrap_or_default();
    let with_goals = |path: Path| {
        let goals = &met_by(space, [&path]) & &missed;
        (path, goals)
    };
    let made_count = made.len();
    let candidates = Vec::from_iter(made.into_iter().chain(fresh).map(with_goals));
    let cost = |index: usize| space.explored.graph().cost(&candidates[index].0);

    // Takes the most goals for the cost until all are met, and then drops what later ones have made redundant.
    let complete = |mut taken: Vec<usize>| {
        let open_after = |taken: &[usize]| {
            let mut open = missed.clone();
            for &index in taken {
                open.difference_with(&candidates[index].1);
            }
            open
        };
        let mut open = open_after(&taken);
        while !open.is_clear() {
            let merit = |&index: &usize| {
                (candidates[index].1.intersection_count(&open) as f64 / (cost(index).0 as f64 + 1.0))
                    .to_bits()
            };
            let best = (0..candidates.len()).rev().max_by_key(merit).expect("the fresh plan meets them");
            open.difference_with(&candidates[best].1);
            taken.push(best);
        }
        for position in (0..taken.len()).rev() {
            let index = taken.remove(position);
            if !open_after(&taken).is_clear() {
                taken.insert(position, index);
            }
        }
        taken
    };
    let choices = [complete((0..made_count).collect()), complete(Vec::new())];
    let cheapest =
        choices.into_iter().min_by_key(|taken| taken.iter().map(|&index| cost(index)).sum::<Cost>());
    cheapest.into_iter().flatten().map(|index| candidates[index].0.clone()).collect()
}
