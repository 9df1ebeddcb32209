//! The checker and planner behind `ritedap`, which is the crate to depend on.
//!
//! Data flows one way: [`Draft`](draft::Draft) → [`Model`] → [`Explored`] → [`Space`] → [`Plan`]. Nothing here does I/O.

// The modules stand in the order of the pipeline, and none imports one that comes later.
pub mod text;

mod error;

pub mod limits;

mod quantity;

pub mod spelling;

pub mod draft;

pub mod options;

#[cfg(feature = "syntax")]
pub mod syntax;

pub mod model;

mod graph;

mod solve;

mod combine;

mod check;

mod lower;

mod key_values;

mod scenario;

mod explore;

mod pins;

mod goal;

mod part;

mod verify;

mod explored;

mod bearers;

mod select;

mod derive;

mod order;

mod plan;

mod eval;

pub mod harness;

pub use bearers::RiskBearers;
pub use derive::Space;
pub use error::{Diagnostic, Error, ErrorKind, Span};
pub use eval::{Evaluation, Faults};
pub use explored::{Explored, SharedGraph};
pub use goal::{Combination, Goal, GuardLimit, GuardSlip, Overlap, Side};
pub use limits::Limits;
pub use model::Model;
pub use options::Options;
pub use plan::{Accepted, AcceptedError, Coverage, Plan, Planned, TestName};
pub use quantity::{Cost, Count, Risk};
pub use ritedap_machine::{self as machine, ScenarioId};
pub use scenario::Scenario;
pub use select::Dropped;

// Both keep the order of insertion, so no hash reaches any output.
type Set<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
type Map<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
