//! What stands behind the `program()` and the `model()` of each `model!`.

use std::sync::OnceLock;

use ritedap_machine::Program;

/// Text that the macro wrote, and what it stands for once that is asked for.
pub struct Source<T> {
    text: &'static str,
    value: OnceLock<T>,
}

impl<T> Source<T> {
    /// Nothing is read yet.
    pub const fn new(text: &'static str) -> Self {
        Self { text, value: OnceLock::new() }
    }
}

impl Source<Program> {
    /// The program that the text holds.
    pub fn get(&self) -> &Program {
        self.value.get_or_init(|| Program::deserialize(self.text))
    }
}

#[cfg(feature = "planner")]
impl Source<crate::Model> {
    /// The model that the text declares.
    pub fn get(&self) -> &crate::Model {
        self.value.get_or_init(|| self.text.parse().expect("the macro checked this model"))
    }
}

#[cfg(feature = "planner")]
#[doc(hidden)]
#[macro_export]
macro_rules! __ritedap_model_fn {
    ($text:literal) => {
        /// The model as a value, to plan with.
        pub fn model() -> &'static $crate::Model {
            static SOURCE: $crate::__private::Source<$crate::Model> = $crate::__private::Source::new($text);
            SOURCE.get()
        }
    };
}

// The bound never holds, but only a call makes rustc look at it.
#[cfg(not(feature = "planner"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __ritedap_model_fn {
    ($text:literal) => {
        /// The model as a value. It needs ritedap's `planner` feature.
        pub fn model() -> !
        where
            for<'a> &'a (): $crate::__private::PlannerFeature,
        {
            ::core::unreachable!()
        }
    };
}

/// Nothing implements it. It is there for its error.
#[cfg(not(feature = "planner"))]
#[diagnostic::on_unimplemented(
    message = "`model()` needs ritedap's `planner` feature",
    label = "the planner is not in this build",
    note = "turn it on in Cargo.toml: `ritedap = {{ .., features = [\"planner\"] }}`"
)]
pub trait PlannerFeature {}
