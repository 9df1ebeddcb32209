//! The checker and planner behind `ritedap`, which is the crate to depend on.
//!
//! Data flows one way: [`Draft`](draft::Draft) → [`Model`] → [`Space`] → [`Plan`]. Nothing here does I/O.

mod check;
mod derive;
pub mod draft;
mod error;
mod eval;
mod explore;
mod goal;
mod graph;
pub mod harness;
mod hash;
pub mod limits;
pub mod model;
pub mod options;
mod order;
mod plan;
mod quantity;
mod scenario;
mod select;
#[cfg(feature = "syntax")]
pub mod syntax;
pub mod text;

pub use derive::Space;
pub use error::{Diagnostic, Error, ErrorKind, Place};
pub use eval::{Evaluation, Faults};
pub use goal::Goal;
pub use limits::Limits;
pub use model::Model;
pub use options::Options;
pub use plan::{Coverage, Plan, Planned};
pub use quantity::{Cost, Risk};
pub use scenario::{Move, Scenario, ScenarioId};
pub use select::Dropped;

// Both keep the order of insertion, so no hash reaches any output.
type Set<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
type Map<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
