//! What a model means, once, for the planner and for the tests. `ritedap` is the crate to depend on.
//!
//! A [`Program`] is a model as flat tables. It is stepped with four methods: [`Program::start`],
//! [`Program::enabled`], [`Program::apply`] and [`Program::can_stop`]. An action with arguments is tried
//! with [`Program::enabled_for`]. A [`Trace`] is the inputs, choices and arguments of one scenario,
//! and its [`Replay`] says which methods it calls.

mod calls;
mod domain;
mod effort;
pub mod hash;
mod id;
mod pin_text;
mod program;
mod serial;
mod step;
mod term;
mod trace;

pub use calls::{Call, Hook, MethodKind};
pub use domain::{Domain, Type};
pub use effort::{BadEffort, Effort, TIME_UNITS};
pub use id::{ActionId, ExitId, NodeId, SiteId, TransitionId, VariableId};
pub use program::{
    Action, Argument, Destination, Effect, Exit, Guard, Kind, Node, Program, Property, Role, Site,
    Transition, Variable,
};
pub use step::{Choice, Event, State, StepError};
pub use term::{Array, Element, Operator, Term};
pub use trace::{Replay, ScenarioId, Trace, TraceError};
