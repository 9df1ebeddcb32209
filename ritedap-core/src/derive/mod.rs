//! Which scenarios exist.

mod conformance;
mod dag;
mod list;
mod prove;
mod restrict;
mod rows;
mod tours;
mod unroll;

pub(crate) use dag::Dag;
pub(crate) use restrict::restrict;
pub(crate) use rows::Rows;

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use num_bigint::BigUint;
use ritedap_machine::Exit;

use crate::goal::{Goals, goals_of};
use crate::graph::{EdgeId, GoalId, Graph, Path, ROOT};
use crate::model::{Targets, TransitionId};
use crate::options::{Budget, Derive, MAX_STEPS, OptionName, Order, REPEATS, Select};
use crate::select::Selection;
use crate::{Count, Dropped, Error, ErrorKind, Explored, Goal, Model, Options, Scenario, Set};
use restrict::Restricted;
use tours::Tours;

/// The most scenarios of a [`Space::similarity_matrix`].
const MAX_MATRIX: u32 = 4096;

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
/// assert_eq!(space.count(), 3);
/// let riskiest = space.order(Order::TotalRisk).next().unwrap()?;
/// assert_eq!(riskiest.steps().count(), 3);
/// # Ok::<(), ritedap_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Space<'m> {
    pub(crate) model: &'m Model,
    pub(crate) explored: Explored<'m>,
    /// The options that derived and selected it, unless its scenarios were given.
    pub(crate) options: Option<Options>,
    /// The explored graph less what `avoid` and `through` rule out, if they rule out anything.
    restricted: Option<Graph>,
    pub(crate) goals: Arc<Goals>,
    pub(crate) scenarios: Scenarios,
    /// How many were derived, before any selection.
    pub(crate) derived: BigUint,
    /// The `repeats` or `max_steps` in force, if a goal needed more than the options gave.
    pub(crate) raised: Option<u32>,
    pub(crate) dropped: Vec<Dropped<'m>>,
}

/// Scenarios as paths of the explored graph, which is how all stages of planning hold them.
#[derive(Debug)]
pub(crate) enum Scenarios {
    Paths(Dag),
    /// Where an order leaves a choice, the earlier goes first.
    Listed(Vec<Path>),
}

impl Model {
    /// [`Explored::space`], after exploring.
    ///
    /// # Errors
    /// As for [`Model::explore`] and [`Explored::space`].
    pub fn space(&self, options: &Options) -> Result<Space<'_>, Error> {
        self.explore()?.space(options)
    }
}

impl<'m> Explored<'m> {
    /// Derives scenarios and selects among them. `order`, `budget` and `require` play no part yet.
    ///
    /// # Errors
    /// If an option does not apply to this model or leaves no scenario, or the work is past a limit.
    pub fn space(&self, options: &Options) -> Result<Space<'m>, Error> {
        self.within_limits(options, Ok)
    }

    /// What `finish` makes of the space. If the whole graph is too large for that, a part of it is explored instead,
    /// unless the options ask about all scenarios.
    pub(crate) fn within_limits<T>(
        &self,
        options: &Options,
        finish: impl Fn(Space<'m>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let derive = options.derivation(self.model.kind)?;
        let explored = self.for_options(options)?;
        if !explored.is_whole() && derive == Derive::UntilRevisit {
            return Err(explored
                .needs_the_whole("derive = until_revisit")
                .or_at(options.span(OptionName::Derive)));
        }
        let is_about_goals = derive != Derive::UntilRevisit
            && options.select.is_none()
            && options.order == Order::RiskPerCost
            && options.budget != Some(Budget::All);
        match explored.with_goals_that_fit(options, derive, &finish) {
            Err(error) if error.kind() == ErrorKind::Limit && explored.is_whole() && is_about_goals => {
                let part = explored.part_for(options)?;
                if part.state_count() >= explored.state_count() {
                    return Err(error);
                }
                part.with_goals_that_fit(options, derive, &finish).map_err(|_| error)
            }
            result => result,
        }
    }

    /// If pursuing every goal passes a limit, only the basic ones are pursued, and the others are covered by luck or
    /// named as uncovered.
    fn with_goals_that_fit<T>(
        &self,
        options: &Options,
        derive: Derive,
        finish: impl Fn(Space<'m>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let goals = self.goals(derive.is_thorough());
        let has_more = derive.is_thorough() && goals.has_more_than_basic();
        match self.derive(options, goals, has_more).and_then(&finish) {
            Err(error) if has_more && error.kind() == ErrorKind::Limit => {
                finish(self.derive(options, self.goals(true), false)?)
            }
            result => result,
        }
    }

    fn derive(&self, options: &Options, mut goals: Goals, pursues_all: bool) -> Result<Space<'m>, Error> {
        let derive = options.derivation(self.model.kind)?;
        let Restricted { graph: restricted, through } =
            restrict(self, options, derive == Derive::UntilRevisit)?;
        let allowed = restricted.as_ref().unwrap_or(self.graph());
        let repeats = options.repeats.unwrap_or(REPEATS);
        let max_steps = options.max_steps.unwrap_or(MAX_STEPS);

        let (scenarios, raised) = match derive {
            Derive::BoundaryInterior => {
                let (dag, raised) = unroll::unroll(self, allowed, &goals, repeats, pursues_all)?;
                (Scenarios::Paths(dag), raised)
            }
            Derive::UntilRevisit => {
                let paths = list::until_revisit(self, allowed, &through)?;
                (Scenarios::Listed(self.cheapest_first(paths)), None)
            }
            Derive::Conformance | Derive::Transitions | Derive::TransitionPairs => {
                let pairs;
                let mut graph = allowed;
                if derive == Derive::TransitionPairs {
                    pairs =
                        tours::pairs(self.model, allowed, |first, second| Some(goals.pair(first, second)))?;
                    graph = &pairs;
                }
                let Tours { paths, raised } = if pursues_all {
                    conformance::conformance(self, graph, &goals, max_steps, vec![true; goals.table.len()])?
                } else {
                    tours::tours(graph, goals.table.len(), max_steps, &self.model.limits)?
                };
                (Scenarios::Listed(self.cheapest_first(paths)), raised)
            }
        };

        // What the options rule out is named as uncovered.
        let mut ruled_out = FixedBitSet::new();
        if derive == Derive::BoundaryInterior && (restricted.is_some() || repeats < REPEATS) {
            ruled_out = unroll::loops_and_races(self, &goals);
        } else if derive == Derive::TransitionPairs && restricted.is_some() {
            tours::add_all_pairs(self.graph(), &mut goals);
        }

        let options_in_force = Some(Options { select: None, ..options.clone() });
        let space = Space {
            options: options_in_force,
            restricted,
            raised,
            ..Space::new(self, goals, scenarios, &ruled_out)
        };
        if space.derived == BigUint::ZERO {
            return Err(restrict::nothing_left(options));
        }
        match options.select {
            Some(select) => {
                space.select(select).map_err(|error| error.or_at(options.span(OptionName::Select)))
            }
            None => Ok(space),
        }
    }

    pub(crate) fn cheapest_first(&self, mut paths: Vec<Path>) -> Vec<Path> {
        paths.sort_by_cached_key(|path| (self.graph().cost(path), self.states().id(path)));
        paths
    }
}

impl<'m> Space<'m> {
    fn new(explored: &Explored<'m>, mut goals: Goals, scenarios: Scenarios, ruled_out: &FixedBitSet) -> Self {
        let (derived, possible) = match &scenarios {
            Scenarios::Paths(dag) => (dag.counts[ROOT].clone(), dag.possible(explored, &goals)),
            Scenarios::Listed(paths) => {
                let mut possible = FixedBitSet::with_capacity(goals.table.len());
                for path in paths {
                    goals.met(explored.states(), path, |goal| possible.insert(goal.index()));
                }
                (paths.len().into(), possible)
            }
        };
        goals.set_possible(possible, ruled_out);
        Self {
            model: explored.model,
            explored: explored.clone(),
            options: None,
            restricted: None,
            goals: Arc::new(goals),
            scenarios,
            derived,
            raised: None,
            dropped: Vec::new(),
        }
    }

    /// The space of just these scenarios. Where an order leaves a choice, the one given earlier goes first.
    ///
    /// # Panics
    /// If a scenario is one of another model, or if exploring around it shows an error of the model.
    pub fn of(explored: &Explored<'m>, scenarios: impl IntoIterator<Item = Scenario<'m>>) -> Self {
        let scenarios = Vec::from_iter(scenarios);
        assert!(
            scenarios.iter().all(|each| std::ptr::eq(each.model, explored.model)),
            "a scenario is one of another model"
        );
        let traces = Vec::from_iter(scenarios.iter().map(Scenario::trace));
        let explored =
            &explored.with_traces(&traces).expect("the model has no error that only these scenarios show");
        let paths = Set::from_iter(scenarios.iter().filter_map(|scenario| path_of(explored, scenario)));
        let goals = explored.goals(false);
        Self::new(explored, goals, Scenarios::Listed(paths.into_iter().collect()), &FixedBitSet::new())
    }

    /// Cheap scenarios for just these goals, as far as tours can aim at them.
    pub(crate) fn paths_for(&self, wanted: &FixedBitSet) -> Result<Vec<Path>, Error> {
        let (explored, goals) = (&self.explored, &self.goals);
        let open = Vec::from_iter((0..goals.table.len()).map(|goal| wanted.contains(goal)));
        if let Scenarios::Paths(dag) = &self.scenarios {
            return conformance::of_marked(explored, &dag.graph, goals, open);
        }
        let options = self.options.clone().unwrap_or_default();
        let pairs;
        let mut graph = self.allowed();
        if options.derive == Some(Derive::TransitionPairs) {
            let goal = |first, second| goals.table.get_index_of(&Goal::Pair(first, second)).map(GoalId::new);
            pairs = tours::pairs(self.model, graph, goal)?;
            graph = &pairs;
        }
        Ok(conformance::conformance(explored, graph, goals, options.max_steps.unwrap_or(MAX_STEPS), open)?
            .paths)
    }

    /// The explored graph, less what `avoid` and `through` rule out.
    pub(crate) fn allowed(&self) -> &Graph {
        self.restricted.as_ref().unwrap_or(self.explored.graph())
    }

    /// The actions, transitions and requirements that control flow leads to and on from, within `avoid`.
    pub(crate) fn goals_within_avoid(&self, options: &Options) -> Result<Vec<Goal>, Error> {
        let (model, program) = (self.model, self.explored.program());
        let avoid = Targets::of(model).find_all(&options.avoid)?;
        let is_allowed =
            |exit: &Exit| !avoid.iter().any(|target| target.is_passed(model, Some(exit.transition)));
        let to_stop = program.distances(|site| program.is_last_site(site), is_allowed);
        let mut sites = Set::from_iter([program.first_site]);
        let mut goals = Vec::new();
        let mut next = 0;
        while let Some(&site) = sites.get_index(next) {
            next += 1;
            sites.extend(&program.sites[site].onward);
            for exit in program.sites[site].exits.iter().map(|&exit| &program.exits[exit]) {
                if is_allowed(exit) && to_stop[exit.to] != u32::MAX {
                    sites.insert(exit.to);
                    goals.extend(goals_of(model, exit.transition));
                }
            }
        }
        Ok(goals)
    }

    pub(crate) fn scenario(&self, path: &[EdgeId]) -> Scenario<'m> {
        self.explored.states().scenario(self.model, path)
    }

    /// The path of one of its own scenarios.
    pub(crate) fn path(&self, scenario: &Scenario<'_>) -> Path {
        self.find_path(scenario).expect("the graph has the space's scenarios")
    }

    /// The path of any scenario of the model, if the graph has it.
    pub(crate) fn find_path(&self, scenario: &Scenario<'_>) -> Option<Path> {
        path_of(&self.explored, scenario)
    }

    /// Whether a path is one of the derived scenarios, dropped or not.
    pub(crate) fn has_derived(&self, path: &[EdgeId]) -> bool {
        match &self.scenarios {
            Scenarios::Paths(dag) => dag.contains(path),
            Scenarios::Listed(paths) => {
                paths.iter().any(|own| own == path)
                    || self.dropped.iter().any(|each| self.path(&each.scenario) == path)
            }
        }
    }

    pub(crate) fn has_tours(&self) -> bool {
        self.options
            .as_ref()
            .is_some_and(|options| options.derivation(self.model.kind).is_ok_and(Derive::makes_tours))
    }

    /// The exact number of scenarios.
    pub fn count(&self) -> Count {
        Count(self.size())
    }

    /// The transitions that some scenario takes. No order covers any other.
    pub fn transitions(&self) -> BTreeSet<TransitionId> {
        let (edges, paths) = match &self.scenarios {
            Scenarios::Paths(dag) => (&dag.graph.edges[..], &dag.proofs),
            Scenarios::Listed(paths) => (&[][..], paths),
        };
        let on_paths = paths.iter().flatten().map(|&id| &self.explored.graph().edges[id]);
        edges.iter().chain(on_paths).filter_map(|edge| edge.transition).collect()
    }

    pub(crate) fn size(&self) -> BigUint {
        &self.derived - self.dropped.len()
    }

    /// Every scenario.
    ///
    /// # Errors
    /// If they are too many to list.
    pub fn scenarios(&self) -> Result<Vec<Scenario<'m>>, Error> {
        self.list(|path| self.scenario(path))
    }

    fn list<T>(&self, convert: impl Fn(&[EdgeId]) -> T) -> Result<Vec<T>, Error> {
        match &self.scenarios {
            Scenarios::Listed(paths) => Ok(paths.iter().map(|path| convert(path)).collect()),
            Scenarios::Paths(dag) => list::all(self.model, dag, convert),
        }
    }

    /// The similarity paper's matrix: [`Scenario::similarity`] for every two of [`Space::scenarios`].
    /// Selection does not need it.
    ///
    /// # Errors
    /// If there are more than 4,096 scenarios.
    pub fn similarity_matrix(&self) -> Result<Vec<Vec<f64>>, Error> {
        if self.size() > MAX_MATRIX.into() {
            let message = format!("a matrix of {} scenarios is past the limit of {MAX_MATRIX}", self.count());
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
        if !self.explored.is_whole() {
            return Err(self.explored.needs_the_whole("select"));
        }
        let list = self.list(|path| self.explored.states().scenario_with_id(self.model, path))?;
        let Selection { mut kept, dropped } = crate::select::select(self.model, list, select)?;
        kept.sort_by_cached_key(|scenario| (scenario.cost(), scenario.id()));
        self.scenarios = Scenarios::Listed(kept.into_iter().map(|scenario| self.path(&scenario)).collect());
        self.dropped.extend(dropped);
        if let Some(options) = &mut self.options {
            options.select = Some(select);
        }
        Ok(self)
    }

    /// What `select` dropped, in the order of dropping.
    pub fn dropped(&self) -> &[Dropped<'m>] {
        &self.dropped
    }
}

fn path_of(explored: &Explored<'_>, scenario: &Scenario<'_>) -> Option<Path> {
    assert!(std::ptr::eq(scenario.model, explored.model), "a scenario is one of another model");
    explored.states().path(scenario.trace())
}
