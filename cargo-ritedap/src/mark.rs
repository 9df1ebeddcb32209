//! What `export` writes into a picture, and `import` looks for.

/// The comment that tells `import` how to read a picture's labels.
pub(crate) const MARK: &str = "ritedap: each label starts with a name";

/// What follows the name of a decision or an action whose choice the system makes.
pub(crate) const OBSERVED_MARK: &str = " (observed)";

/// The comment in a picture that leaves out part of its model, so that `import` refuses it.
pub(crate) const DATA_MARK: &str = "ritedap: the model has variables or properties that are not drawn";
