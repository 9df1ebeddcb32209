//! A model with its graph, verified and marked with its goals. All planning starts here.

use std::sync::Arc;

use ritedap_machine::{Program, Trace, TraceError};

use crate::draft::Waypoint;
use crate::explore::StateGraph;
use crate::goal::{Goals, Marks, mark_goals};
use crate::graph::Graph;
use crate::model::Targets;
use crate::pins::Follower;
use crate::verify::verified;
use crate::{Error, ErrorKind, Model, Scenario};

/// A model with every state that it can reach, and no error of behaviour. Keep it to make several plans from one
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
}

impl Model {
    /// Runs the model with every input and every choice.
    ///
    /// # Errors
    /// With every error of its behaviour, or the limit that it passes.
    pub fn explore(&self) -> Result<Explored<'_>, Error> {
        let mut states = verified(self)?;
        let marks = mark_goals(self, &mut states);
        Ok(SharedGraph { states: Arc::new(states), marks: Arc::new(marks) }.with_model(self))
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

    /// How many combinations of place and values the model can reach.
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
