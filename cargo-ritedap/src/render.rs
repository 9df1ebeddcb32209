//! A failure as the terminal shows it, with the lines of source that it points at.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use ritedap_core::Diagnostic;

use crate::{Failure, Sources};

impl Failure {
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
