//! Keeps what reveals slips. A left-out effect shows where a later guard goes another way, so the search steps the
//! mutant beside the model. A wrong target shows in the outputs of the next few actions, so those are all kept.

use super::aims::{Aim, changes, places};
use super::conditions::{TRUE, before_effects};
use super::pursuit::Pursuit;
use super::search::Found;
use super::stepper::{Place, Point};
use crate::goal::variables_behind_guards;
use crate::model::TransitionId;
use crate::{Goal, Set};

/// How many guards are tried for one effect, and from how many places.
const MOST_GUARDS: usize = 4;
const ATTEMPTS: usize = 4;
const EXPANSIONS: usize = 8;

/// Two actions in a row are kept after each transition only while that makes at most so many edges.
const MOST_FANNED: usize = 3000;

impl Pursuit<'_, '_> {
    pub fn reveal_effects(&mut self, void: &Set<Goal>) {
        let model = self.starts.keeper.stepper.subject.model;
        self.rest();
        let is_behind_a_guard = variables_behind_guards(model);
        for id in
            model.transition_ids().filter(|&id| !self.starts.keeper.taken[id].is_empty()).collect::<Vec<_>>()
        {
            for (position, assignment) in model[id].effects.iter().enumerate() {
                if void.contains(&Goal::Assignment(id, position)) {
                    continue;
                }
                let aim = Aim::new(
                    None,
                    places([id]),
                    before_effects(changes(&assignment.effect), &model[id].effects[..position]),
                );
                let has_guards = is_behind_a_guard[assignment.effect.destination.variables().first];
                for attempt in 0..ATTEMPTS {
                    let Some(after) = self.search(&aim, attempt % 2 == 1) else { continue };
                    if has_guards && self.reveal(id, position, &after, attempt > 0) {
                        break;
                    }
                    // Where no guard shows it, the user's checks can at the next step.
                    self.starts.keeper.keep_wandering(&after, 3);
                    if !has_guards {
                        break;
                    }
                }
            }
        }
    }

    /// Goes on from right after an effect, to a transition that is shut without it.
    fn reveal(&mut self, id: TransitionId, position: usize, after: &Point, is_broad: bool) -> bool {
        let keeper = &mut *self.starts.keeper;
        let Some(taken) = keeper.last_taken_before(id, after) else { return false };
        let (mut shadow, choice) = taken;
        let left_out = keeper.stepper.mutant.transitions[id].effects.remove(position);
        keeper.stepper.mutant.apply_with(&mut shadow, choice, &mut |_| {});

        let written = left_out.destination.variables().cells();
        let model = keeper.stepper.subject.model;
        let reads_it = |guarded: &TransitionId| {
            let mut reads = false;
            keeper.stepper.opens[*guarded]
                .cells_read(&mut |cells| reads |= cells.start < written.end && written.start < cells.end);
            reads
        };
        let is_guarded =
            |&id: &TransitionId| keeper.stepper.opens[id] != TRUE && !keeper.stepper.is_avoided[id];
        let (mut guarded, others): (Vec<_>, Vec<_>) =
            model.transition_ids().filter(is_guarded).partition(reads_it);
        if guarded.is_empty() {
            guarded = others;
        }
        let mut places = Vec::from_iter(guarded.into_iter().map(Place::Transition));
        keeper.sort_by_distance(after, &mut places);
        if is_broad {
            let skipped = keeper.stepper.rng.below(places.len().max(1));
            places.rotate_left(skipped);
        }

        let origin = Point { shadow: Some(shadow), ..after.clone() };
        let mut revealed = None;
        // First wherever it shows at once.
        for expansions in [0, EXPANSIONS] {
            for &place in places.iter().take(if expansions == 0 { 4 * MOST_GUARDS } else { MOST_GUARDS }) {
                if revealed.is_none() && !keeper.is_spent() {
                    revealed =
                        keeper.reach(&[&origin], place, &TRUE, &[], keeper.patience(expansions, is_broad));
                }
            }
        }
        keeper.stepper.mutant.transitions[id].effects.insert(position, left_out);
        let Some(end) = revealed else { return false };
        self.go_on_from(Point { shadow: None, ..end }, after.depth);
        true
    }

    /// After each transition, keeps a step of each action, and if there is room a second one.
    pub fn fan_out(&mut self) {
        let model = self.starts.keeper.stepper.subject.model;
        if model.transitions.iter().all(|transition| transition.output.is_none()) {
            return;
        }
        let exits = model.transitions.len().div_ceil(model.nodes.len());
        let depth = if model.transitions.len() * exits * exits <= MOST_FANNED { 2 } else { 1 };
        for id in model.transition_ids() {
            if let Some(after) = self.starts.keeper.first_after[id].clone() {
                self.fan_out_from(&after, if model.nodes.len() > 1 { depth } else { 0 });
            }
        }
    }

    fn fan_out_from(&mut self, origin: &Point, depth: usize) {
        if depth == 0 {
            return;
        }
        for exit in self.starts.keeper.stepper.exits(&origin.state) {
            let keeper = &mut *self.starts.keeper;
            let mut moves = Vec::new();
            if !keeper.is_spent()
                && !matches!(
                    keeper.stepper.take_first_open(&mut origin.clone(), &[exit], &mut moves),
                    Ok(false)
                )
                && let Some(after) = keeper.keep_finished(&Found { origin: origin.clone(), moves })
            {
                self.fan_out_from(&after, depth - 1);
            }
        }
    }
}
