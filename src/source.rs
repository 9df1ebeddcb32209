//! What stands behind the `model()` of each `model!`.

use std::sync::OnceLock;

use crate::Model;

/// The text of a `model!`, parsed when it is first asked for.
pub struct Source(&'static str, OnceLock<Model>);

impl Source {
    /// A model that the macro has checked.
    pub const fn new(text: &'static str) -> Self {
        Self(text, OnceLock::new())
    }

    /// The model as a value.
    pub fn model(&self) -> &Model {
        self.1.get_or_init(|| self.0.parse().expect("the macro checked this model"))
    }
}
