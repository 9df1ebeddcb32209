//! What `export` writes into a picture, and `import` looks for.

/// The comment that tells `import` how to read a picture's labels.
pub(crate) const MARK: &str = "ritedap: each label starts with a name";
