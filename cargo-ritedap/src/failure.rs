//! Why a command stopped, and how that is shown.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use ritedap_core::{Diagnostic, Error, ErrorKind, Span};

use crate::Sources;

/// Why a command stopped. [`ErrorKind::Options`] stands for every wrong call.
#[derive(Debug)]
pub struct Failure(pub Error);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self(Error::new(ErrorKind::Model, [fault]))
    }
}

impl Failure {
    /// A wrong call: exit status 2.
    pub fn call(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self(Error::new(ErrorKind::Options, [Diagnostic::new(Span::default(), message, help)]))
    }

    /// A faulty model or file: exit status 1.
    pub fn model(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::new(span, message, help).into()
    }

    /// The exit status.
    pub fn status(&self) -> u8 {
        if self.0.kind() == ErrorKind::Options { 2 } else { 1 }
    }

    /// Every diagnostic with its line of source, in the order of the files.
    pub fn render(&self, sources: &Sources) -> String {
        let mut diagnostics = Vec::from_iter(self.0.diagnostics());
        diagnostics.sort_by_key(|diagnostic| {
            sources.locate(diagnostic.span).map(|(file, range)| (file, range.start))
        });
        let rendered = diagnostics
            .into_iter()
            .map(|diagnostic| Renderer::styled().render(&[group(diagnostic, sources)]));
        Vec::from_iter(rendered).join("\n\n")
    }
}

fn group<'a>(diagnostic: &'a Diagnostic, sources: &'a Sources) -> Group<'a> {
    let snippet = sources.locate(diagnostic.span).map(|(file, range)| {
        Snippet::source(sources.text(file))
            .path(sources.name(file))
            .annotation(AnnotationKind::Primary.span(range))
    });
    let path = diagnostic.path.as_ref().map(|path| Level::NOTE.with_name("path").message(path));
    let help = Level::HELP.message(&diagnostic.help);
    Group::with_title(Level::ERROR.primary_title(&diagnostic.message))
        .elements(snippet)
        .elements(path)
        .element(help)
}
