//! What goes wrong, where, and how to mend it.

use std::fmt;

use crate::text::join;

/// Why a model was not checked or not planned: one or more [`Diagnostic`]s of one [`ErrorKind`].
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
}

/// What an [`Error`] blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The model has an error.
    Model,
    /// The options are malformed, or do not fit the model.
    Options,
    /// The work is past one of the [`Limits`](crate::Limits).
    Limit,
    /// The plan leaves goals uncovered that `require` demands.
    Require,
}

/// One error, with its span and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The token to blame.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// The shortest path that shows an error of behaviour.
    pub path: Option<String>,
    /// How to mend it.
    pub help: String,
}

/// A position in some source. Whoever reads the source chooses the numbers and maps them back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span(pub Option<usize>);

impl Error {
    /// An error of these diagnostics, in the order of their spans and each of them once.
    pub fn new(kind: ErrorKind, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let mut diagnostics = Vec::from_iter(crate::Set::from_iter(diagnostics));
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        Self { kind, diagnostics }
    }

    pub(crate) fn options(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(ErrorKind::Options, [Diagnostic::new(span, message, help)])
    }

    pub(crate) fn limit(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, [Diagnostic::new(Span::default(), message, help)])
    }

    /// Gives `span` to the diagnostics that have none.
    #[must_use]
    pub fn or_at(mut self, span: Span) -> Self {
        for diagnostic in &mut self.diagnostics {
            if diagnostic.span.0.is_none() {
                diagnostic.span = span;
            }
        }
        self
    }

    /// What is to blame.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Every error that was found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl Diagnostic {
    /// An error at `span`.
    pub fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), path: None, help: help.into() }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(path) = &self.path {
            write!(f, "\npath: {path}")?;
        }
        write!(f, "\nhelp: {}", self.help)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&join(&self.diagnostics, "\n\n"))
    }
}

// `unwrap` and `?` in a test show `Debug`, where the messages are what the reader needs.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} error: {self}", self.kind)
    }
}

impl std::error::Error for Error {}
