//! Risk-based, model-based testing. Declare a model with [`model!`], give its actions to an impl under
//! [`#[tests]`](tests), and `cargo test` runs one real test for each scenario, the most valuable first.
//!
//! ```
//! ritedap::model! {
//!     pub activity backup {
//!         #[risk(p = 0.1, damage = 500)]
//!         action archive;
//!         action dump, alert;
//!         decision checksum;
//!
//!         start -> dump -> checksum;
//!         checksum -[good]-> archive -> end;
//!         checksum -[bad]-> alert -> end;
//!     }
//! }
//!
//! #[derive(Default)]
//! struct Job {
//!     is_sound: bool,
//! }
//!
//! #[ritedap::tests(backup)]
//! impl Job {
//!     fn dump(&mut self, checksum: backup::Checksum) {
//!         self.is_sound = checksum == backup::Checksum::Good;
//!     }
//!     fn archive(&self) {
//!         assert!(self.is_sound);
//!     }
//!     fn alert(&self) {
//!         assert!(!self.is_sound);
//!     }
//! }
//!
//! # fn main() {}
//! ```
//!
//! To drive a model with a generator of your own, step its [`machine::Program`]. To plan with no macro, turn on the
//! `planner` feature, build a `Draft` or parse a `Model`, and call `Model::plan`.

// No module imports one that comes later.
mod parameters;

mod returns;

mod second_impl;

mod source;

mod panics;

mod snapshots;

#[cfg(feature = "snapshot")]
mod accepted;

mod suite;

mod settings;

mod system;

mod driver;

mod story;

mod recorder;

mod narrator;

mod unplanned;

mod values;

mod routes;

mod model_error;

mod follow;

mod planned;

mod walk;

mod shrink;

mod test;

#[cfg(test)]
mod tests;

#[cfg(feature = "planner")]
pub use ritedap_core::{Error, Model, Options, Plan, Scenario, draft, draft::Draft, model, options};
pub use system::Step;

/// What a plan is made of, and the stages that lead to one.
#[cfg(feature = "planner")]
pub mod plan {
    pub use ritedap_core::{
        Accepted, AcceptedError, Cost, Count, Coverage, Dropped, Evaluation, Explored, Faults, Goal,
        GuardLimit, GuardSlip, Limits, Overlap, Planned, Risk, ScenarioId, Side, Space, TestName,
    };
}

/// The parts of an [`Error`].
#[cfg(feature = "planner")]
pub mod error {
    pub use ritedap_core::{Diagnostic, ErrorKind, Span};
}

/// A model, one step at a time: for a generator of your own.
pub use ritedap_machine as machine;

/// The impl's methods are the model's actions, and optionally its decisions and states and the runner's own
/// `start`, `output`, `invariant`, `end` and `teardown`. Parameters are filled by name. After the model's path
/// come the options of planning, and `name`, `for`, `test`, `attrs` and `snapshot`.
///
/// ```
/// ritedap::model! {
///     lts door {
///         action open, close;
///         state shut, ajar;
///         start -> shut -[open]-> ajar -[close]-> shut;
///     }
/// }
///
/// #[derive(Default)]
/// struct Door {
///     is_open: bool,
/// }
///
/// #[ritedap::tests(door, name = smoke, budget = 1)]
/// #[ritedap::tests(door, name = nightly, derive = transition_pairs)]
/// impl Door {
///     fn open(&mut self) {
///         self.is_open = true;
///     }
///     fn close(&mut self) {
///         self.is_open = false;
///     }
///     fn invariant(&self, state: door::State) {
///         assert_eq!(self.is_open, state == door::State::Ajar);
///     }
/// }
/// # fn main() {}
/// ```
///
pub use ritedap_macros::tests;

/// Declares one `activity` or `lts`, as a module of that name. A broken model does not compile.
///
/// The module holds an enum for each decision, for each variable with named values and for an LTS's states, each
/// constant, and `program()`, which returns the [`machine::Program`]. With the `planner` feature, `model()` returns
/// the `Model`.
///
/// ```
/// ritedap::model! {
///     pub lts tray {
///         action add_sheet, staple;
///         state loading, bound;
///         const FULL = 3;
///         var sheets: 0..=FULL = 0;
///
///         start -> loading;
///         loading -[add_sheet if sheets < FULL => sheets += 1]-> loading;
///         loading -[staple if sheets == FULL]-> bound;
///     }
/// }
///
/// fn main() {
///     assert_eq!(tray::FULL, 3);
///     assert_ne!(tray::State::Loading, tray::State::Bound);
///     assert_eq!(tray::program().actions.len(), 2);
/// }
/// ```
#[macro_export]
macro_rules! model {
    // `$crate` finds this crate under whatever name the user gave it.
    ($($model:tt)*) => { $crate::__private::model! { $crate $($model)* } };
}

/// What generated code calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "snapshot")]
    pub use insta;
    pub use pollster::block_on;
    pub use ritedap_macros::{generate, model};

    #[cfg(feature = "snapshot")]
    pub use crate::accepted::{Assertion, Candidate, Lookup};
    pub use crate::parameters::{fill, narrowing};
    pub use crate::returns::{FallibleAnswer, PlainAnswer, Returned, Shown, fresh};
    pub use crate::second_impl::{NoHooks, WithStatic, is_function};
    #[cfg(not(feature = "planner"))]
    pub use crate::source::PlannerFeature;
    pub use crate::source::Source;
    pub use crate::suite::{Origin, Planned, Suite};
    pub use crate::system::{Invocation, system};
    pub use crate::test::{Test, run};
    pub use crate::{__ritedap_model_fn as model_fn, __ritedap_snapshot as snapshot};
}

// insta names a snapshot after the place of its assertion, so that must expand in the user's crate.
#[cfg(feature = "snapshot")]
#[doc(hidden)]
#[macro_export]
macro_rules! __ritedap_snapshot {
    ($plan:expr, $($lookup:expr)?) => {
        let __plan = $plan;
        $(
            let __assertion = $crate::__private::Assertion {
                file: ::core::file!(),
                module_path: ::core::module_path!(),
                package: ::core::env!("CARGO_MANIFEST_DIR"),
                workspace: ::core::option_env!("INSTA_WORKSPACE_ROOT"),
            };
            $lookup.check(&__assertion, __plan);
        )?
        $crate::__private::insta::with_settings!({ omit_expression => true }, {
            $crate::__private::insta::assert_snapshot!("plan", __plan);
        })
    };
}

#[cfg(not(feature = "snapshot"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __ritedap_snapshot {
    ($($unused:tt)*) => {
        ::core::compile_error!(
            "the `snapshot` option needs ritedap's `snapshot` feature\nhelp: turn it on, or remove the option"
        )
    };
}

// The manual's examples are tests.
#[cfg(all(doctest, feature = "planner"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/language.md")]
    struct Language;
    #[doc = include_str!("../docs/library.md")]
    struct Library;
    #[doc = include_str!("../docs/observing.md")]
    struct Observing;
}
