//! Why a command failed, and its exit status.

use ritedap_core::{Diagnostic, Error, ErrorKind, Span};

/// Why a command failed. [`ErrorKind::Options`] stands for every wrong call.
#[derive(Debug)]
pub struct Failure(pub Error);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self(Error::new(ErrorKind::Model, [error]))
    }
}

impl Failure {
    /// A wrong call: exit status 2.
    pub fn call(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self(Error::new(ErrorKind::Options, [Diagnostic::new(Span::default(), message, help)]))
    }

    /// An error in a model or a file: exit status 1.
    pub fn model(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::new(span, message, help).into()
    }

    /// The exit status.
    pub fn status(&self) -> u8 {
        if self.0.kind() == ErrorKind::Options { 2 } else { 1 }
    }
}
