//! How soon an order would have found given faults: RiteDAP's APDP, and its optimal order.

use crate::limits::Meter;
use crate::options::Order;
use crate::text::suggest;
use crate::{Error, Map, Model, Risk, Scenario, Set, Space, Span};

/// The optimal order and the random one's expectation look at every subset of the faults.
const MAX_FAULTS: usize = 16;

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
    bits: Vec<usize>,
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

impl<'m> Faults<'m> {
    /// Supposes these actions faulty. An action with no damage of its own has the greatest of its transitions'.
    ///
    /// # Errors
    /// If a name is no action's or its action has no damage, or there are none or more than 16.
    pub fn new(model: &'m Model, actions: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let wrong = |message: String, help: &str| Error::options(Span::default(), message, help);
        let mut ids = Set::default();
        for name in actions {
            let (name, known) = (name.as_ref(), model.actions.iter().map(|action| action.name.as_str()));
            ids.insert(
                model
                    .action(name)
                    .ok_or_else(|| wrong(format!("unknown action `{name}`"), &suggest(name, known)))?,
            );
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
            let (action, runs) =
                (&model[id], model.transitions.iter().filter(|transition| transition.action == Some(id)));
            let damage = [Some(action.damage), runs.map(|run| run.damage).max()]
                .into_iter()
                .flatten()
                .find(|&damage| damage > Risk::ZERO);
            let help =
                "give it one with `#[risk(p = .., damage = ..)]`: APDP weighs each fault by its damage";
            faults.damages.push(
                damage.ok_or_else(|| wrong(format!("`{}` has no damage", action.name), help))?.to_f64(),
            );
            faults.names.push(&action.name);
            faults.bits[id.index()] = 1 << index;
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
        let (mut start, mut found) = (Vec::new(), 0);
        for scenario in space.order(order) {
            start.push(scenario?);
            found |= self.revealed(&start[start.len() - 1]);
            if found == self.all() {
                break;
            }
        }
        Ok(self.score(&start, list.len()))
    }

    /// How the scenarios do in the order given, as the start of a suite of `size`.
    pub fn score(&self, order: &[Scenario<'_>], size: usize) -> Evaluation {
        let (mut found, mut waited) = (0, 0.0);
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

    /// The start of the paper's optimal order: the scenarios that give the highest APDP, up to the last fault.
    ///
    /// # Errors
    /// If the space is too large to list, or none of its scenarios reveals one of the faults.
    pub fn optimal<'s>(&self, space: &Space<'s>) -> Result<Vec<Scenario<'s>>, Error> {
        let mut list = self.list(space)?;
        list.sort_by_cached_key(Scenario::cost);
        let mut cheapest = Map::default();
        list.iter().for_each(|scenario| _ = cheapest.entry(self.revealed(scenario)).or_insert(scenario));
        Meter::new(&self.model.limits).spend(
            cheapest.len() * (self.all() / 4),
            "finding the optimal order",
            "name fewer faults",
        )?;

        // For each set of faults found, the least damage that still waits, summed over the scenarios to come.
        let mut best = vec![((0.0, 0.0), 0); self.all() + 1];
        for found in (0..self.all()).rev() {
            let next = cheapest
                .iter()
                .filter(|(revealed, _)| *revealed & !found != 0)
                .map(|(&revealed, _)| (best[found | revealed].0, revealed));
            let ((waited, count), revealed) =
                next.reduce(|a, b| if b.0 < a.0 { b } else { a }).expect("each fault is revealed");
            best[found] = ((waited + self.damage(self.all() & !found), count + 1.0), revealed);
        }
        let steps = std::iter::successors(Some(0), |&found| {
            Some(found | best[found].1).filter(|&found| found != self.all())
        });
        Ok(steps.map(|found| cheapest[&best[found].1].clone()).collect())
    }

    /// With k of n scenarios revealing any of some faults, the first of them is expected at (n + 1) / (k + 1).
    /// The last of all faults follows from the first of each subset, by inclusion and exclusion.
    fn expectation(&self, list: &[Scenario<'_>]) -> Evaluation {
        // The count and the cost of the scenarios that reveal nothing outside each set.
        let mut within = vec![(0.0, 0.0); self.all() + 1];
        for scenario in list {
            let (count, cost) = &mut within[self.revealed(scenario)];
            (*count, *cost) = (*count + 1.0, *cost + scenario.cost().seconds());
        }
        for bit in (0..self.damages.len()).map(|index| 1 << index) {
            for set in (0..=self.all()).filter(|set| set & bit != 0) {
                within[set] = (within[set].0 + within[set ^ bit].0, within[set].1 + within[set ^ bit].1);
            }
        }
        let (size, total) = within[self.all()];
        let (mut waited, mut scenarios, mut cost) = (0.0, 0.0, 0.0);
        for set in 1..=self.all() {
            let (misses, wasted) = within[self.all() ^ set];
            let (hits, sign) = (size - misses, if set.count_ones() % 2 == 1 { 1.0 } else { -1.0 });
            let first = (size + 1.0) / (hits + 1.0);
            waited += if set.is_power_of_two() { self.damage(set) * first } else { 0.0 };
            scenarios += sign * first;
            cost += sign * (wasted / (hits + 1.0) + (total - wasted) / hits);
        }
        Evaluation { apdp: self.apdp(waited, list.len()), scenarios, cost }
    }

    /// `waited` is the sum of each fault's damage times the position of the scenario that reveals it.
    fn apdp(&self, waited: f64, size: usize) -> f64 {
        (size as f64 + 0.5 - waited / self.damage(self.all())) / size as f64
    }

    fn list<'s>(&self, space: &Space<'s>) -> Result<Vec<Scenario<'s>>, Error> {
        let list = space.scenarios()?;
        match self.all() & !list.iter().fold(0, |found, scenario| found | self.revealed(scenario)) {
            0 => Ok(list),
            missed => {
                let message = format!(
                    "no scenario of this space runs `{}`",
                    self.names[missed.trailing_zeros() as usize]
                );
                Err(Error::options(Span::default(), message, "rule out less, or leave that fault out"))
            }
        }
    }

    fn revealed(&self, scenario: &Scenario<'_>) -> usize {
        scenario
            .transitions()
            .filter_map(|id| self.model[id].action)
            .fold(0, |set, action| set | self.bits[action.index()])
    }

    fn all(&self) -> usize {
        (1 << self.damages.len()) - 1
    }

    fn damage(&self, set: usize) -> f64 {
        self.damages
            .iter()
            .enumerate()
            .filter(|(index, _)| set >> index & 1 == 1)
            .map(|(_, damage)| damage)
            .sum()
    }
}
