//! From a graph in a file's own words to a draft in the model language.

mod activity;
mod exported;
mod lts;

use ritedap_core::Diagnostic;
use ritedap_core::draft::{Attributes, Draft, Kind, Name};

use super::graph::Graph;
use super::label::Label;
use super::names::Names;
use super::start::find_start;
use crate::Failure;
use crate::files::Choice;

const DOC_WIDTH: usize = 96;

/// A draft, and what its reader has to say about it.
pub(super) struct Imported {
    pub draft: Draft,
    /// Where the draft says more or less than the original. Its doc comment holds them too.
    pub remarks: Vec<String>,
    /// Errors of the original that the draft does not show, such as a block that is never closed.
    pub errors: Vec<Diagnostic>,
}

pub(super) fn lower(title: &Name, mut graph: Graph, choice: &Choice) -> Result<Imported, Failure> {
    if graph.flow.edge_count() == 0 {
        return Err(Failure::model(title.span, "the diagram has no edge", "draw the steps to test"));
    }
    if graph.hides_data {
        let message = "the picture of a model with variables, `always` or `assume` cannot be imported";
        return Err(Failure::model(title.span, message, "plan the model that it was exported from"));
    }
    if graph.is_exported {
        exported::read_labels(&mut graph)?;
    }
    let start = find_start(&graph, choice)?;
    let label = Label::new(&title.text, title.span);
    let mut draft = Draft::new(graph.kind, Names::default().name(&label, "model", graph.is_exported));
    match graph.kind {
        Kind::Activity => activity::lower(&mut graph, start, &mut draft),
        Kind::Lts => lts::lower(&mut graph, start, &mut draft),
    }
    let remarks = graph.remarks.iter().map(|remark| textwrap::fill(remark, DOC_WIDTH));
    let paragraphs = attributes(&label, &draft.name).doc.into_iter().chain(remarks);
    draft.attributes.doc = paragraphs.reduce(|doc, paragraph| doc + "\n\n" + &paragraph);
    Ok(Imported { draft, remarks: graph.remarks.into_iter().collect(), errors: graph.errors })
}

/// A label's risk and `observed`, and its wording unless that is the name itself.
fn attributes(label: &Label, name: &Name) -> Attributes {
    let doc = label.doc.clone().filter(|doc| *doc != name.text);
    let observed = label.is_observed.then_some(label.span);
    Attributes { doc, observed, damage: label.risk.clone(), ..Attributes::default() }
}
