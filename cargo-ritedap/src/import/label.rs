//! The wording of a node or an edge in an imported file.

use ritedap_core::Span;
use ritedap_core::draft::Name;

#[derive(Clone, Default)]
pub(super) struct Label {
    /// What a name is made from. Empty if the file says nothing.
    pub words: String,
    /// The original wording.
    pub doc: Option<String>,
    pub risk: Option<Name>,
    /// Whether an exported picture marks it as a choice of the system.
    pub is_observed: bool,
    pub span: Span,
}

impl Label {
    /// The file's own text, without the blanks around its lines.
    pub fn new(text: &str, span: Span) -> Self {
        let words = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty())).join("\n");
        let doc = if words.is_empty() { None } else { Some(words.clone()) };
        Self { words, doc, span, ..Self::default() }
    }

    /// For something that has no wording in the file.
    pub fn made_up(words: impl Into<String>, span: Span) -> Self {
        Self { words: words.into(), span, ..Self::default() }
    }

    pub fn none(span: Span) -> Self {
        Self::made_up("", span)
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[must_use]
    pub fn explained(self, doc: impl Into<String>) -> Self {
        Self { doc: Some(doc.into()), ..self }
    }
}
