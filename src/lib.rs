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
//! fn main() -> Result<(), ritedap::Error> {
//!     let plan = backup::model().plan(&ritedap::Options::default())?;
//!     assert!(plan.scenarios()[0].steps().eq(["dump", "archive"]));
//!     Ok(())
//! }
//! ```
//!
//! With no macro, build a [`Draft`] or parse a [`Model`], and call [`Model::plan`].

mod runner;
mod source;

pub use ritedap_core::draft::{self, Draft};
pub use ritedap_core::{
    Cost, Coverage, Diagnostic, Dropped, Error, ErrorKind, Evaluation, Faults, Goal, Limits, Model, Move,
    Options, Place, Plan, Planned, Risk, Scenario, ScenarioId, Space, model, options,
};
pub use runner::Step;

/// The impl's methods are the model's actions, and optionally its decisions and states and the runner's own
/// `start`, `output`, `invariant`, `end` and `teardown`. Parameters are filled by name. After the model's path
/// come the [`Options`] of planning, and `name`, `for`, `test`, `attrs` and `snapshot`.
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
/// The module holds `model()`, which returns the [`Model`], an enum for each decision, for each variable with
/// named values and for an LTS's states, and each constant.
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
///     assert_eq!(tray::model().explored_states(), 5);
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

    pub use crate::__ritedap_snapshot as snapshot;
    pub use crate::runner::parameters::{fill, narrowing};
    pub use crate::runner::results::{Returned, Shown, fresh};
    pub use crate::runner::run;
    pub use crate::runner::table::{Call, Role, Scenario, Suite};
    pub use crate::source::Source;
}

// insta names a snapshot after the place of its assertion, so that must expand in the user's crate.
#[cfg(feature = "snapshot")]
#[doc(hidden)]
#[macro_export]
macro_rules! __ritedap_snapshot {
    ($plan:expr) => {
        $crate::__private::insta::with_settings!({ omit_expression => true }, {
            $crate::__private::insta::assert_snapshot!("plan", $plan);
        })
    };
}

#[cfg(not(feature = "snapshot"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __ritedap_snapshot {
    ($plan:expr) => {
        ::core::compile_error!(
            "the `snapshot` option needs ritedap's `snapshot` feature\nhelp: turn it on, or remove the option"
        )
    };
}

// The manual's examples are tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/tutorial.md")]
    struct Tutorial;
    #[doc = include_str!("../docs/language.md")]
    struct Language;
    #[doc = include_str!("../docs/planning.md")]
    struct Planning;
}
