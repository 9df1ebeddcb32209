//! A state diagram of Mermaid, as a statechart.

use merman_model::families::state::{StateDocument, StateDocumentId, StateStatement, StateStatementState};
use merman_model::text::decode_mermaid_entity_placeholders;
use ritedap_core::Span;

use super::Spans;
use crate::Failure;
use crate::import::graph::Graph;
use crate::import::label::Label;
use crate::import::limits::limit_depth;
use crate::import::markup;
use crate::import::statechart::{Chart, StateKind, concurrent_regions};

struct Reader<'r> {
    document: &'r StateDocument,
    spans: &'r Spans,
    chart: Chart,
}

pub(super) fn graph(document: &StateDocument, spans: &Spans, is_exported: bool) -> Result<Graph, Failure> {
    let mut reader = Reader { document, spans, chart: Chart::default() };
    if let Some(root) = document.root() {
        reader.read(root, None, 0)?;
    }
    reader.chart.graph(is_exported)
}

impl Reader<'_> {
    fn read(&mut self, block: StateDocumentId, parent: Option<usize>, depth: usize) -> Result<(), Failure> {
        let span = self.span_of(parent);
        limit_depth(depth, span)?;
        for statement in self.document.get(block).unwrap_or_default() {
            match statement {
                StateStatement::State(state) if state.ty == "divider" => {
                    return Err(concurrent_regions(span));
                }
                // Mermaid draws the state that a note is on, even if nothing else mentions it.
                StateStatement::State(state) if state.note.is_some() => {
                    if state.id == "[*]" || state.start.is_some() {
                        continue;
                    }
                    self.chart.state(&state.id, parent, self.spans.node(&state.id));
                }
                StateStatement::State(state) => {
                    let index = self.mention(state, parent, true);
                    if let Some(inner) = state.doc {
                        self.read(inner, Some(index), depth + 1)?;
                    }
                }
                StateStatement::Relation(relation) => {
                    let from = self.mention(&relation.state1, parent, true);
                    let to = self.mention(&relation.state2, parent, false);
                    let span = self.spans.edge(&relation.state1.id, &relation.state2.id);
                    self.chart.transition(
                        from,
                        to,
                        label(relation.description.as_deref().unwrap_or_default(), span),
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn span_of(&self, state: Option<usize>) -> Span {
        state.map_or(self.spans.header, |state| self.chart.states[state].span)
    }

    /// As in Mermaid, a state belongs to the last composite state that mentions it.
    fn mention(&mut self, written: &StateStatementState, parent: Option<usize>, is_source: bool) -> usize {
        if written.id == "[*]" || written.start.is_some() {
            return self.chart.dot(parent, is_source, self.span_of(parent));
        }
        let index = self.chart.state(&written.id, parent, self.spans.node(&written.id));
        let state = &mut self.chart.states[index];
        state.parent = parent.filter(|&parent| parent != index).or(state.parent);
        let descriptions = written.description.iter().chain(&written.descriptions);
        state.titles.extend(descriptions.map(|text| label(text, state.span).words));
        state.kind = StateKind::named(&written.ty).unwrap_or(state.kind);
        index
    }
}

/// What a text shows. The parser leaves its entities as placeholders.
fn label(text: &str, span: Span) -> Label {
    Label::new(&markup::plain(&decode_mermaid_entity_placeholders(&text.replace("\\n", "\n"))), span)
}
