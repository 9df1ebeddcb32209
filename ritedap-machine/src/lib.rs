//! What a model means, once, for the planner and for the tests. `ritedap` is the crate to depend on.
//!
//! A [`Program`] is a model as flat tables. It is stepped with four methods: [`Program::start`],
//! [`Program::enabled`], [`Program::apply`] and [`Program::can_stop`]. A [`Trace`] is the inputs and choices of
//! one scenario, and its [`Replay`] says which methods it calls.

mod calls;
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
pub use effort::{BadEffort, Effort, TIME_UNITS};
pub use id::{ActionId, ExitId, NodeId, SiteId, TransitionId, VariableId};
pub use program::{Action, Effect, Exit, Guard, Kind, Node, Program, Role, Site, Transition, Type, Variable};
pub use step::{Choice, Event, State, StepError};
pub use term::{Operator, Term};
pub use trace::{Replay, ScenarioId, Trace, TraceError};
