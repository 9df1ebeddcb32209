//! The passes that change inputs and arguments.

use ritedap_machine::{Domain, Type};

use super::passes::near;
use super::repair::{Move, Repair};
use super::{Judge, Shrinker};
use crate::routes::Route;
use crate::values::FEW;

/// Integers that are at most this far apart are also lowered together, like the ends of a short range.
const CLOSE: u64 = 8;

/// An input or an argument of a scenario, with its value.
#[derive(Clone, Copy)]
struct Place {
    /// The position of its move. An input has none.
    step: Option<usize>,
    index: usize,
    name: &'static str,
    domain: &'static Domain,
    value: i64,
}

/// The best scenario as it was when its values began to be lowered.
struct Draft {
    inputs: Vec<i64>,
    moves: Vec<Move>,
    places: Vec<Place>,
}

impl<J: Judge> Shrinker<'_, J> {
    /// Lowers each value: with all that equal it, with those of its name, with those close to it, and alone.
    pub(super) async fn lower_values(&mut self) -> bool {
        let ties: [fn(&Place, &Place) -> bool; 4] = [
            |one, other| one.value == other.value,
            |one, other| one.value == other.value && one.name == other.name,
            |one, other| other.domain.is_wide() && one.value.abs_diff(other.value) <= CLOSE,
            |one, other| (one.step, one.index) == (other.step, other.index),
        ];
        let mut is_better = false;
        let mut draft = self.draft();
        let mut position = 0;
        while position < draft.places.len() && !self.is_spent() {
            let mut last_group = Vec::new();
            for tie in ties {
                let Some(&leader) = draft.places.get(position) else { break };
                let is_tied = |place: &Place| place.domain.ty == leader.domain.ty && tie(&leader, place);
                let group =
                    Vec::from_iter((0..draft.places.len()).filter(|&each| is_tied(&draft.places[each])));
                if group.contains(&position)
                    && group != last_group
                    && self.lower(&draft, leader, &group).await
                {
                    is_better = true;
                    draft = self.draft();
                }
                last_group = group;
            }
            position += 1;
        }
        is_better
    }

    fn draft(&self) -> Draft {
        let mut places = Vec::new();
        for (index, input) in self.routes.program.inputs().enumerate() {
            let value = self.best.inputs[index];
            places.push(Place { step: None, index, name: &input.name, domain: &input.domain, value });
        }
        let moves = self.moves();
        for (step, each) in moves.iter().enumerate() {
            for (index, argument) in self.routes.signature(each.edge).iter().enumerate() {
                let (name, domain) = (argument.name.as_str(), &argument.domain);
                let value = self.routes.values(each.arguments)[index];
                places.push(Place { step: Some(step), index, name, domain, value });
            }
        }
        Draft { inputs: self.best.inputs.clone(), moves, places }
    }

    /// Moves a value towards 0, or the value of its domain that is nearest to that, and its group with it. A few
    /// values are tried one by one, and more by bisection.
    async fn lower(&mut self, draft: &Draft, leader: Place, group: &[usize]) -> bool {
        let domain = leader.domain;
        let (simplest, own) = (domain.position(simplest(domain)), domain.position(leader.value));
        let value_at = |distance: u64| {
            domain.value_at(if own > simplest { simplest + distance } else { simplest - distance })
        };
        // All below `low` have passed, and `high` fails.
        let (mut low, mut high) = (0, own.abs_diff(simplest));
        let mut is_better = false;
        while low < high && !self.is_spent() {
            // The first few come first, since most faults need no more than values that differ.
            let next = if low < 2 || domain.last_position() < FEW { low } else { low + (high - low) / 2 };
            if self.try_value(draft, leader, group, value_at(next)).await {
                is_better = true;
                high = next;
            } else {
                low = next + 1;
            }
        }
        is_better
    }

    /// Gives the leader of a group a value, and moves the others as far. A named value trades places with it.
    async fn try_value(&mut self, draft: &Draft, leader: Place, group: &[usize], value: i64) -> bool {
        let mut changed = Vec::new();
        for &position in group {
            let place = draft.places[position];
            let moved = i128::from(place.value) + i128::from(value) - i128::from(leader.value);
            match i64::try_from(moved) {
                Ok(value) if place.domain.contains(value) => changed.push(Place { value, ..place }),
                _ => return false,
            }
        }
        if self.try_places(draft, &changed).await {
            return true;
        }
        if leader.domain.is_wide() || leader.domain.ty == Type::Bool {
            return false;
        }
        let rivals =
            draft.places.iter().filter(|place| place.domain == leader.domain && place.value == value);
        changed.extend(rivals.map(|&place| Place { value: leader.value, ..place }));
        changed.len() > group.len() && self.try_places(draft, &changed).await
    }

    async fn try_places(&mut self, draft: &Draft, changed: &[Place]) -> bool {
        let (mut inputs, mut moves) = (draft.inputs.clone(), draft.moves.clone());
        for place in changed {
            match place.step {
                Some(step) => moves[step] = self.with_value(moves[step], place.index, place.value),
                None => inputs[place.index] = place.value,
            }
        }
        for repair in [Repair::Skip, Repair::Fit] {
            // A repair can raise another value. That must be a later one, or shrinking might never end.
            if let Some(proposal) = self.propose(&inputs, &moves, repair)
                && self.size(&proposal) < self.size(&self.best)
                && self.try_route(proposal, 0).await
            {
                return true;
            }
        }
        false
    }

    /// Its steps, and then how far each value is from 0.
    fn size(&self, route: &Route) -> (usize, Vec<u64>) {
        let arguments = route.edges.iter().flat_map(|&edge| self.routes.arguments(edge));
        (route.steps, route.inputs.iter().chain(arguments).map(|value| value.unsigned_abs()).collect())
    }

    fn with_value(&mut self, old: Move, index: usize, value: i64) -> Move {
        let mut values = self.routes.values(old.arguments).to_vec();
        values[index] = value;
        Move { arguments: self.routes.store(&values), ..old }
    }

    /// Drops a step and lets another take over its amount: two deposits become one.
    pub(super) async fn merge_amounts(&mut self) -> bool {
        let mut is_better = false;
        let mut draft = self.draft();
        let mut position = 0;
        while position < draft.places.len() && !self.is_spent() {
            if self.merge(&draft, draft.places[position]).await {
                is_better = true;
                draft = self.draft();
            } else {
                position += 1;
            }
        }
        is_better
    }

    /// Tries the steps nearby, and the next that has an argument of the same name.
    async fn merge(&mut self, draft: &Draft, amount: Place) -> bool {
        let Some(dropped) = amount.step.filter(|_| amount.domain.ty == Type::Integer) else { return false };
        let namesake =
            draft.places.iter().find(|place| place.step > amount.step && place.name == amount.name);
        for place in &draft.places {
            let Some(step) = place.step.filter(|&step| step != dropped) else { continue };
            let is_near = near(dropped, draft.moves.len()).contains(&step);
            let is_namesake = namesake.is_some_and(|namesake| namesake.step == place.step);
            if place.domain.ty != Type::Integer || !(is_near || is_namesake) {
                continue;
            }
            for value in [place.value.saturating_add(amount.value), place.value.saturating_sub(amount.value)]
            {
                let value = value.clamp(place.domain.low, place.domain.high);
                if value == place.value || !place.domain.contains(value) {
                    continue;
                }
                let mut moves = draft.moves.clone();
                moves[step] = self.with_value(moves[step], place.index, value);
                moves.remove(dropped);
                if self.try_shorter(&moves, Repair::Skip).await || self.try_shorter(&moves, Repair::Fit).await
                {
                    return true;
                }
            }
        }
        false
    }
}

/// The value of a domain that is nearest to 0.
fn simplest(domain: &Domain) -> i64 {
    let listed = domain.listed.iter().copied().min_by_key(|value| value.unsigned_abs());
    listed.unwrap_or(0.clamp(domain.low, domain.high))
}
