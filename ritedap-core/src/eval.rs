//! How soon an order would have found given faults: RiteDAP's APDP, and its optimal order.

use crate::limits::Meter;
use crate::model::ActionId;
use crate::options::Order;
use crate::text::suggest;
use crate::{Error, Map, Model, Risk, Scenario, Set, Space, Span};

/// The optimal order and the random one's expectation look at every subset of the faults.
const MAX_FAULTS: usize = 16;

/// One bit for each fault. It indexes tables that have an entry for each subset.
type FaultSet = usize;

/// Actions that are supposed to be faulty. A scenario that runs one reveals it, and prevents its damage.
///
/// ```
/// # use ritedap_core::{Faults, Model, Options, options::Order};
/// let model: Model = "activity lamp {
///     #[risk(7)] action glow;
///     #[risk(2)] action blink;
///     decision battery;
///     start -> battery;
///     battery -[full]-> glow -> end;
///     battery -[low]-> blink -> end;
/// }".parse()?;
///
/// let space = model.space(&Options::default())?;
/// let faults = Faults::new(&model, ["glow"])?;
/// assert_eq!(faults.evaluate(&space, Order::TotalRisk)?.apdp, 0.75);
/// # Ok::<(), ritedap_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Faults<'m> {
    model: &'m Model,
    names: Vec<&'m str>,
    damages: Vec<f64>,
    /// For each action, its bit in a set of faults, or 0.
    bits: Vec<FaultSet>,
}

/// How well one order finds the [`Faults`]. For the random order, each figure is the exact expectation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Evaluation {
    /// The average percentage of damage prevented, from 0 to 1.
    pub apdp: f64,
    /// How many scenarios run until the last fault is revealed.
    pub scenarios: f64,
    /// What they cost, in seconds.
    pub cost: f64,
}

/// The best way to go on once some faults are found.
#[derive(Clone, Copy, Default)]
struct Continuation {
    /// The damage that still waits, summed over the scenarios to come.
    waited: f64,
    /// How many those are.
    scenarios: usize,
    /// What the first of them reveals.
    next: FaultSet,
}

/// The number of some scenarios, and their cost in seconds.
#[derive(Clone, Copy, Default)]
struct Total {
    count: f64,
    cost: f64,
}

impl<'m> Faults<'m> {
    /// Supposes these actions faulty. An action with no damage of its own has the greatest of its transitions'.
    ///
    /// # Errors
    /// If a name is no action's or its action has no damage, or there are none or more than 16.
    pub fn new(model: &'m Model, actions: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let wrong = |message: String, help: &str| Error::options(Span::default(), message, help);
        let mut ids = Set::default();
        for name in actions {
            let name = name.as_ref();
            let Some(id) = model.action(name) else {
                let known = model.actions.iter().map(|action| action.name.as_str());
                return Err(wrong(format!("unknown action `{name}`"), &suggest(name, known)));
            };
            ids.insert(id);
        }
        if !(1..=MAX_FAULTS).contains(&ids.len()) {
            return Err(wrong(
                format!("{} faults cannot be evaluated", ids.len()),
                "name from 1 to 16 actions",
            ));
        }
        let mut faults =
            Self { model, names: Vec::new(), damages: Vec::new(), bits: vec![0; model.actions.len()] };
        for (index, id) in ids.into_iter().enumerate() {
            let name = &model[id].name;
            let damage = damage_of(model, id);
            if damage == Risk::ZERO {
                let help =
                    "give it one with `#[risk(p = .., damage = ..)]`: APDP weighs each fault by its damage";
                return Err(wrong(format!("`{name}` has no damage"), help));
            }
            faults.damages.push(damage.to_f64());
            faults.names.push(name);
            faults.bits[id] = 1 << index;
        }
        Ok(faults)
    }

    /// How an order of the whole space does.
    ///
    /// # Errors
    /// If the space is too large to list, or none of its scenarios reveals one of the faults.
    pub fn evaluate(&self, space: &Space<'_>, order: Order) -> Result<Evaluation, Error> {
        let list = self.list(space)?;
        if let Order::Random { .. } = order {
            return Ok(self.expectation(&list));
        }
        let mut prefix = Vec::new();
        let mut found = 0;
        for scenario in space.order(order) {
            let scenario = scenario?;
            found |= self.revealed(&scenario);
            prefix.push(scenario);
            if found == self.all() {
                break;
            }
        }
        Ok(self.score(&prefix, list.len()))
    }

    /// How the scenarios do in the order given, as a prefix of a suite of `size`.
    pub fn score(&self, order: &[Scenario<'_>], size: usize) -> Evaluation {
        let mut found = 0;
        let mut waited = 0.0;
        let mut evaluation = Evaluation { apdp: 0.0, scenarios: 0.0, cost: 0.0 };
        for scenario in order {
            if found != self.all() {
                evaluation.scenarios += 1.0;
                evaluation.cost += scenario.cost().seconds();
                waited += self.damage(self.revealed(scenario) & !found) * evaluation.scenarios;
                found |= self.revealed(scenario);
            }
        }
        // A fault that is never revealed prevents nothing.
        waited += self.damage(self.all() & !found) * (size as f64 + 0.5);
        Evaluation { apdp: self.apdp(waited, size), ..evaluation }
    }

    /// A prefix of the paper's optimal order: the scenarios that give the highest APDP, up to the last fault.
    ///
    /// # Errors
    /// If the space is too large to list, or none of its scenarios reveals one of the faults.
    pub fn optimal<'s>(&self, space: &Space<'s>) -> Result<Vec<Scenario<'s>>, Error> {
        let mut list = self.list(space)?;
        list.sort_by_cached_key(Scenario::cost);
        let mut cheapest = Map::default();
        for scenario in &list {
            cheapest.entry(self.revealed(scenario)).or_insert(scenario);
        }
        Meter::new(&self.model.limits).spend(
            cheapest.len() * (self.all() / 4),
            "finding the optimal order",
            "name fewer faults",
        )?;

        // For each set of faults found.
        let mut best = vec![Continuation::default(); self.all() + 1];
        for found in (0..self.all()).rev() {
            let mut choice: Option<Continuation> = None;
            for &next in cheapest.keys() {
                if next & !found == 0 {
                    continue;
                }
                let after = best[found | next];
                if choice
                    .is_none_or(|choice| (after.waited, after.scenarios) < (choice.waited, choice.scenarios))
                {
                    choice = Some(Continuation { next, ..after });
                }
            }
            best[found] = choice.expect("each fault is revealed");
            best[found].waited += self.damage(self.all() & !found);
            best[found].scenarios += 1;
        }

        let mut prefix = Vec::new();
        let mut found = 0;
        while found != self.all() {
            let next = best[found].next;
            prefix.push(cheapest[&next].clone());
            found |= next;
        }
        Ok(prefix)
    }

    /// With k of n scenarios revealing any of some faults, the first of them is expected at (n + 1) / (k + 1).
    /// The last of all faults follows from the first of each subset, by inclusion and exclusion.
    fn expectation(&self, list: &[Scenario<'_>]) -> Evaluation {
        let within = self.totals_within(list);
        let all = within[self.all()];
        let mut waited = 0.0;
        let mut scenarios = 0.0;
        let mut cost = 0.0;
        for set in 1..=self.all() {
            let misses = within[self.all() ^ set];
            let hits = all.count - misses.count;
            let first_hit = (all.count + 1.0) / (hits + 1.0);
            if set.count_ones() == 1 {
                waited += self.damage(set) * first_hit;
            }
            let sign = if set.count_ones() % 2 == 1 { 1.0 } else { -1.0 };
            scenarios += sign * first_hit;
            cost += sign * (misses.cost / (hits + 1.0) + (all.cost - misses.cost) / hits);
        }
        Evaluation { apdp: self.apdp(waited, list.len()), scenarios, cost }
    }

    /// For each set of faults, the total of the scenarios that reveal nothing outside it: a sum over subsets.
    fn totals_within(&self, list: &[Scenario<'_>]) -> Vec<Total> {
        let mut within = vec![Total::default(); self.all() + 1];
        for scenario in list {
            let total = &mut within[self.revealed(scenario)];
            total.count += 1.0;
            total.cost += scenario.cost().seconds();
        }
        for index in 0..self.damages.len() {
            let bit = 1 << index;
            for set in 0..=self.all() {
                if set & bit != 0 {
                    let without = within[set ^ bit];
                    within[set].count += without.count;
                    within[set].cost += without.cost;
                }
            }
        }
        within
    }

    /// `waited` is the sum of each fault's damage times the position of the scenario that reveals it.
    fn apdp(&self, waited: f64, size: usize) -> f64 {
        (size as f64 + 0.5 - waited / self.damage(self.all())) / size as f64
    }

    fn list<'s>(&self, space: &Space<'s>) -> Result<Vec<Scenario<'s>>, Error> {
        let list = space.scenarios()?;
        let mut missed = self.all();
        for scenario in &list {
            missed &= !self.revealed(scenario);
        }
        if missed != 0 {
            let name = self.names[missed.trailing_zeros() as usize];
            let message = format!("no scenario of this space runs `{name}`");
            return Err(Error::options(Span::default(), message, "rule out less, or leave that fault out"));
        }
        Ok(list)
    }

    fn revealed(&self, scenario: &Scenario<'_>) -> FaultSet {
        let mut set = 0;
        for id in scenario.transitions() {
            if let Some(action) = self.model[id].action {
                set |= self.bits[action];
            }
        }
        set
    }

    fn all(&self) -> FaultSet {
        (1 << self.damages.len()) - 1
    }

    fn damage(&self, set: FaultSet) -> f64 {
        let mut sum = 0.0;
        for (index, damage) in self.damages.iter().enumerate() {
            if set & (1 << index) != 0 {
                sum += damage;
            }
        }
        sum
    }
}

/// An action's own damage, or else the greatest of its transitions'.
fn damage_of(model: &Model, action: ActionId) -> Risk {
    if model[action].damage > Risk::ZERO {
        return model[action].damage;
    }
    let transitions = model.transitions.iter().filter(|transition| transition.action == Some(action));
    transitions.map(|transition| transition.damage).max().unwrap_or(Risk::ZERO)
}
