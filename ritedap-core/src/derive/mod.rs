//! Which scenarios exist.

mod dag;
mod list;
mod pins;
mod restrict;
mod tours;
mod unroll;

pub(crate) use dag::Dag;
pub(crate) use pins::check_pins;

use std::borrow::Cow;

use fixedbitset::FixedBitSet;
use num_bigint::BigUint;

use crate::goal::Goals;
use crate::graph::{Graph, Path, ROOT};
use crate::options::{Derive, MAX_STEPS, REPEATS, Select};
use crate::{Dropped, Error, Model, Options, Scenario};

/// All scenarios that a derivation allows, less those that `select` drops.
///
/// A boundary-interior space is held as a graph, so it can be counted and ordered at any size.
///
/// ```
/// # use ritedap_core::{Model, Options, options::Order};
/// let model: Model = "activity retry {
///     #[risk(5)] action send;
///     decision reply;
///     start -> send -> reply;
///     reply -[lost]-> send;
///     reply -[fine]-> end;
/// }".parse()?;
///
/// let space = model.space(&Options::default())?;
/// assert_eq!(space.count(), "3");
/// let riskiest = space.order(Order::TotalRisk).next().unwrap()?;
/// assert_eq!(riskiest.steps().count(), 3);
/// # Ok::<(), ritedap_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Space<'m> {
    pub(crate) model: &'m Model,
    /// The explored graph, less what `avoid` and `through` rule out.
    pub(crate) allowed: Cow<'m, Graph>,
    pub(crate) goals: Goals,
    pub(crate) scenarios: Scenarios<'m>,
    /// How many were derived, before any selection.
    pub(crate) derived: BigUint,
    /// The `repeats` or `max_steps` in force, if a goal needed more than the options gave.
    pub(crate) raised: Option<u32>,
    pub(crate) dropped: Vec<Dropped<'m>>,
}

#[derive(Debug)]
pub(crate) enum Scenarios<'m> {
    Paths(Dag),
    /// Where an order leaves a choice, the earlier goes first.
    Listed(Vec<Scenario<'m>>),
}

impl Model {
    /// Derives scenarios and selects among them. `order`, `budget` and `require` play no part yet.
    ///
    /// # Errors
    /// If an option does not apply to this model or leaves no scenario, or the work is past a limit.
    pub fn space(&self, options: &Options) -> Result<Space<'_>, Error> {
        let derive = options.derivation(self.kind)?;
        let (allowed, through) = restrict::restrict(self, options, derive == Derive::UntilRevisit)?;
        let mut goals = Goals::new(self);
        let (scenarios, raised) = match derive {
            Derive::BoundaryInterior => {
                let (dag, raised) =
                    unroll::unroll(self, &allowed, &mut goals, options.repeats.unwrap_or(REPEATS))?;
                (Scenarios::Paths(dag), raised)
            }
            Derive::UntilRevisit => {
                let mut paths = list::until_revisit(self, &allowed)?;
                let edges = &self.explored.graph.edges;
                paths.retain(|path| {
                    through.iter().all(|stop| {
                        path.iter().any(|&id| stop.is_passed(self, edges[id as usize].transition))
                    })
                });
                (Scenarios::Listed(self.cheapest_first(paths)), None)
            }
            Derive::Transitions | Derive::TransitionPairs => {
                let graph = if derive == Derive::Transitions {
                    Cow::Borrowed(&*allowed)
                } else {
                    Cow::Owned(tours::pairs(self, &allowed, &mut goals)?)
                };
                let (paths, raised) = tours::tours(
                    &graph,
                    goals.table.len(),
                    options.max_steps.unwrap_or(MAX_STEPS),
                    &self.limits,
                )?;
                (Scenarios::Listed(self.cheapest_first(paths)), raised)
            }
        };
        let space = Space { raised, ..Space::new(self, allowed, goals, scenarios) };
        if space.derived == BigUint::ZERO {
            return Err(restrict::nothing_left(options));
        }
        match options.select {
            Some(select) => space.select(select).map_err(|error| error.or_at(options.place("select"))),
            None => Ok(space),
        }
    }

    fn cheapest_first(&self, paths: Vec<Path>) -> Vec<Scenario<'_>> {
        cheapest_first(paths.into_iter().map(|path| Scenario { model: self, path }).collect())
    }
}

fn cheapest_first(mut scenarios: Vec<Scenario<'_>>) -> Vec<Scenario<'_>> {
    scenarios.sort_by_cached_key(|scenario| (scenario.cost(), scenario.id()));
    scenarios
}

impl<'m> Space<'m> {
    fn new(model: &'m Model, allowed: Cow<'m, Graph>, mut goals: Goals, scenarios: Scenarios<'m>) -> Self {
        let (derived, possible) = match &scenarios {
            Scenarios::Paths(dag) => (dag.counts[ROOT].clone(), dag.possible(&goals)),
            Scenarios::Listed(list) => {
                let mut possible = FixedBitSet::with_capacity(goals.table.len());
                list.iter()
                    .for_each(|scenario| goals.met(model, &scenario.path, |goal| possible.insert(goal)));
                (list.len().into(), possible)
            }
        };
        goals.settle(model, possible);
        Self { model, allowed, goals, scenarios, derived, raised: None, dropped: Vec::new() }
    }

    /// The space of just these scenarios. Where an order leaves a choice, the one given earlier goes first.
    ///
    /// # Panics
    /// If a scenario is one of another model.
    pub fn of(model: &'m Model, scenarios: impl IntoIterator<Item = Scenario<'m>>) -> Self {
        let (mut list, mut seen) = (Vec::from_iter(scenarios), crate::Set::default());
        assert!(
            list.iter().all(|scenario| std::ptr::eq(scenario.model, model)),
            "a scenario is one of another model"
        );
        list.retain(|scenario| seen.insert(scenario.path.clone()));
        Self::new(model, Cow::Borrowed(&model.explored.graph), Goals::new(model), Scenarios::Listed(list))
    }

    /// The exact number of scenarios, as text, because it can have thousands of digits.
    pub fn count(&self) -> String {
        self.size().to_string()
    }

    pub(crate) fn size(&self) -> BigUint {
        &self.derived - self.dropped.len()
    }

    /// Every scenario.
    ///
    /// # Errors
    /// If they are too many to list.
    pub fn scenarios(&self) -> Result<Vec<Scenario<'m>>, Error> {
        match &self.scenarios {
            Scenarios::Listed(list) => Ok(list.clone()),
            Scenarios::Paths(dag) => {
                let paths = list::all(self.model, dag)?;
                Ok(paths.into_iter().map(|path| Scenario { model: self.model, path }).collect())
            }
        }
    }

    /// The similarity paper's matrix: [`Scenario::similarity`] for every two of [`Space::scenarios`].
    /// Selection does not need it.
    ///
    /// # Errors
    /// If there are more than 4,096 scenarios.
    pub fn similarity_matrix(&self) -> Result<Vec<Vec<f64>>, Error> {
        if self.size() > 4096u32.into() {
            let message = format!("a matrix of {} scenarios is past the limit of 4096", self.count());
            return Err(Error::limit(message, "call `Scenario::similarity` for the pairs that you need"));
        }
        let list = self.scenarios()?;
        Ok(list.iter().map(|row| list.iter().map(|column| row.similarity(column)).collect()).collect())
    }

    /// Drops the redundant scenarios.
    ///
    /// ```
    /// # use ritedap_core::{Model, Options, options::{Amount, Rule, Select}};
    /// let model: Model = "activity poll {
    ///     action ask;
    ///     decision reply;
    ///     start -> ask -> reply -[later]-> ask;
    ///     reply -[ready]-> end;
    /// }".parse()?;
    ///
    /// let select = Select { rule: Rule::Similarity, keep: Amount::Count(2), seed: 0 };
    /// let space = model.space(&Options::default())?.select(select)?;
    /// assert!(space.dropped()[0].scenario.steps().eq(["ask", "ask"]));
    /// # Ok::<(), ritedap_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If none would be kept, or they are too many to list.
    pub fn select(mut self, select: Select) -> Result<Self, Error> {
        let list = match &mut self.scenarios {
            Scenarios::Listed(list) => std::mem::take(list),
            Scenarios::Paths(_) => self.scenarios()?,
        };
        let (kept, dropped) = crate::select::select(self.model, list, select)?;
        self.dropped.extend(dropped);
        Ok(Self { scenarios: Scenarios::Listed(cheapest_first(kept)), ..self })
    }

    /// What `select` dropped, in the order of dropping.
    pub fn dropped(&self) -> &[Dropped<'m>] {
        &self.dropped
    }
}
