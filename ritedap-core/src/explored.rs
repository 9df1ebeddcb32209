//! A model with its graph, verified and marked with its goals. All planning starts here.

use std::sync::Arc;

use ritedap_machine::{Program, Trace, TraceError};

use crate::draft::Waypoint;
use crate::explore::{Needs, StateGraph};
use crate::goal::{Goals, Marks, mark_goals};
use crate::graph::Graph;
use crate::model::Targets;
use crate::pins::Follower;
use crate::verify::verified;
use crate::{Error, ErrorKind, Model, Options, Scenario};

/// A model with the states that it can reach, or a part of them, and no error of behaviour there. Keep it to make several plans from one
/// exploration; it is cheap to clone.
///
/// ```
/// # use ritedap_core::{Model, Options};
/// let model: Model = "lts dial {
///     action turn;
///     state on;
///     var level: 0..=4 = 0;
///     start -> on -[turn if level < 4 => level += 1]-> on;
/// }".parse()?;
///
/// let explored = model.explore()?;
/// assert_eq!(explored.state_count(), 5);
/// assert_eq!(explored.plan(&Options::default())?.scenarios().len(), 1);
/// # Ok::<(), ritedap_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explored<'m> {
    pub(crate) model: &'m Model,
    shared: SharedGraph,
}

/// An [`Explored`] without its model, which the macros keep from `model!` to `#[tests]`.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct SharedGraph {
    states: Arc<StateGraph>,
    marks: Arc<Marks>,
    needs: Arc<Needs>,
}

impl Model {
    /// Runs the model with every input, choice and argument. If that is too much, it runs what the goals need.
    ///
    /// # Errors
    /// With every error of its behaviour, or the limit that it passes.
    pub fn explore(&self) -> Result<Explored<'_>, Error> {
        self.explore_for(Needs::default())
    }

    fn explore_for(&self, needs: Needs) -> Result<Explored<'_>, Error> {
        let (mut states, verdicts) = verified(self, &needs)?;
        let marks = mark_goals(self, &mut states, verdicts);
        Ok(SharedGraph { states: Arc::new(states), marks: Arc::new(marks), needs: Arc::new(needs) }
            .with_model(self))
    }

    /// [`Explored::scenario`], after exploring.
    ///
    /// # Errors
    /// As for [`Model::explore`] and [`Explored::scenario`].
    pub fn scenario(
        &self,
        waypoints: impl IntoIterator<Item: Into<Waypoint>>,
    ) -> Result<Scenario<'_>, Error> {
        self.explore()?.scenario(waypoints)
    }
}

impl SharedGraph {
    /// `model` must be of the same text as the one that was explored.
    pub fn with_model(self, model: &Model) -> Explored<'_> {
        Explored { model, shared: self }
    }
}

impl<'m> Explored<'m> {
    /// The model.
    pub fn model(&self) -> &'m Model {
        self.model
    }

    /// The program that was stepped.
    pub fn program(&self) -> &Program {
        &self.shared.states.program
    }

    /// Whether every state was explored. If not, the checks of behaviour saw only a part of the model.
    pub fn is_whole(&self) -> bool {
        !self.states().is_part()
    }

    /// How many combinations of place and values were explored.
    pub fn state_count(&self) -> usize {
        self.shared.states.len()
    }

    /// The cheapest scenario that passes these in order, as a pin would.
    ///
    /// ```
    /// # use ritedap_core::Model;
    /// let model: Model = "lts door {
    ///     action open, close, knock;
    ///     state shut, ajar;
    ///     start -> shut -[open]-> ajar -[close]-> shut;
    ///     _ -[knock]-> _;
    /// }".parse()?;
    ///
    /// assert!(model.explore()?.scenario(["ajar.knock", "shut"])?.steps().eq(["open", "knock", "close"]));
    /// # Ok::<(), ritedap_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a name is unknown, or no scenario passes them.
    pub fn scenario(
        &self,
        waypoints: impl IntoIterator<Item: Into<Waypoint>>,
    ) -> Result<Scenario<'m>, Error> {
        let waypoints = Vec::from_iter(waypoints.into_iter().map(Into::into));
        let targets = Targets::of(self.model).find_steps(&waypoints)?;
        let follower = Follower::new(self.model, self.states());
        match follower.cheapest(self.graph(), &[], &targets)? {
            Some(path) => Ok(self.states().scenario(self.model, &path)),
            None => Err(Error::new(ErrorKind::Options, [follower.why_not("the scenario", &[], &targets)?])),
        }
    }

    /// The scenario of a trace, such as one that your own generator made from [`Explored::program`].
    ///
    /// # Errors
    /// If the model does not allow the trace.
    pub fn scenario_of(&self, trace: Trace) -> Result<Scenario<'m>, TraceError> {
        self.program().replay(trace.clone())?;
        Ok(Scenario::new(self.model, Arc::clone(&self.states().program), trace))
    }

    /// Itself, or the model explored anew if these options need another graph.
    pub(crate) fn for_options(&self, options: &Options) -> Result<Self, Error> {
        let own = &self.shared.needs;
        let is_restricted = !options.avoid.is_empty() || !options.through.is_empty();
        if options.combine == own.combine && (self.is_whole() || !(is_restricted || own.is_restricted())) {
            return Ok(self.clone());
        }
        self.model.explore_for(self.needs_of(options)?)
    }

    /// A part of the model, for these options.
    pub(crate) fn part_for(&self, options: &Options) -> Result<Self, Error> {
        self.model.explore_for(Needs { only_a_part: true, ..self.needs_of(options)? })
    }

    fn needs_of(&self, options: &Options) -> Result<Needs, Error> {
        let mut avoid = Targets::of(self.model).find_all(options.avoid.iter().chain(&options.through))?;
        let through = avoid.split_off(options.avoid.len());
        Ok(Needs { combine: options.combine, avoid, through, ..Needs::clone(&self.shared.needs) })
    }

    /// Itself, or the model explored anew if its graph lacks one of these traces. The model must allow them.
    pub(crate) fn with_traces(&self, traces: &[&Trace]) -> Result<Self, Error> {
        if traces.iter().all(|trace| self.states().path(trace).is_some()) {
            return Ok(self.clone());
        }
        let traces = traces.iter().copied().cloned().collect();
        self.model.explore_for(Needs { traces, ..Needs::clone(&self.shared.needs) })
    }

    /// Itself as the model and options alone would give it, whichever traces were added since.
    pub(crate) fn without_traces(&self) -> Result<Self, Error> {
        if self.shared.needs.traces.is_empty() {
            return Ok(self.clone());
        }
        self.model.explore_for(Needs { combine: self.shared.needs.combine, ..Needs::default() })
    }

    /// The error of an option that only a whole graph can serve.
    pub(crate) fn needs_the_whole(&self, option: &str) -> Error {
        let message = format!(
            "`{option}` needs every scenario, but `{}` is too large to explore whole",
            self.model.name
        );
        Error::limit(message, "remove that option, or use smaller ranges and fewer variables")
    }

    #[doc(hidden)]
    pub fn shared(&self) -> SharedGraph {
        self.shared.clone()
    }

    #[inline(always)]
    pub(crate) fn states(&self) -> &StateGraph {
        &self.shared.states
    }

    #[inline(always)]
    pub(crate) fn graph(&self) -> &Graph {
        &self.shared.states.graph
    }

    /// The goals of a new space.
    pub(crate) fn goals(&self, is_thorough: bool) -> Goals {
        Goals::new(self.model, &self.shared.states, &self.shared.marks, is_thorough)
    }
}
