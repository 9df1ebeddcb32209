//! From a graph in a file's own words to a draft in the model language.

mod activity;
mod exported;
mod lts;
mod names;
mod start;

pub(super) use names::Names;
use ritedap_core::draft::{Attributes, Draft, Kind, Name};
pub(super) use start::find as find_start;

use super::graph::{Graph, Label};
use super::{Choice, Imported};
use crate::Failure;

const DOC_WIDTH: usize = 96;

pub(super) fn lower((title, mut graph): (Name, Graph), choice: &Choice) -> Result<Imported, Failure> {
    if graph.flow.edge_count() == 0 {
        return Err(Failure::model(title.span, "the diagram has no edge", "draw the steps to test"));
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
    Ok(Imported { draft, remarks: graph.remarks.into_iter().collect(), faults: graph.faults })
}

/// A label's risk, and its wording unless that is the name itself.
fn attributes(label: &Label, name: &Name) -> Attributes {
    let doc = label.doc.clone().filter(|doc| *doc != name.text);
    Attributes { doc, damage: label.risk.clone(), ..Attributes::default() }
}
