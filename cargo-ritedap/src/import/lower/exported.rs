//! The labels of a picture that `export` wrote: `name (observed) (risk 5) [rule] / output`, and then the doc comment.

use ritedap_core::draft::Name;
use winnow::combinator::{delimited, opt, preceded};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{rest, take_till};

use crate::Failure;
use crate::import::graph::Graph;
use crate::import::label::Label;
use crate::mark::OBSERVED_MARK;

pub(super) fn read_labels(graph: &mut Graph) -> Result<(), Failure> {
    for node in graph.flow.node_weights_mut() {
        read(&mut node.label)?;
    }
    for edge in graph.flow.edge_weights_mut() {
        edge.output = read(&mut edge.label)?;
    }
    Ok(())
}

/// Takes a label apart, and returns its output.
fn read(label: &mut Label) -> Result<Option<String>, Failure> {
    let Some(text) = label.doc.take() else { return Ok(None) };
    if text.starts_with('(') {
        let lines = text
            .lines()
            .map(|line| line.strip_prefix('(').and_then(|line| line.strip_suffix(')')).unwrap_or(line));
        *label = Label::none(label.span).explained(Vec::from_iter(lines).join("\n"));
        return Ok(None);
    }
    let (first, doc) = text.split_once('\n').map_or((&*text, None), |(first, doc)| (first, Some(doc)));
    match head.parse(first) {
        Ok(Head { name, is_observed, risk, output }) => {
            let risk = risk.map(|risk| Name::at(risk, label.span));
            *label = Label {
                words: name.to_owned(),
                doc: doc.map(str::to_owned),
                risk,
                is_observed,
                span: label.span,
            };
            Ok(output.map(|output| output.trim().to_owned()))
        }
        Err(_) if first.contains(['[', ':']) => Err(Failure::model(
            label.span,
            "the picture of an argument, a guard, an effect or a call cannot be imported",
            "plan the model that it was exported from",
        )),
        // Someone has added to the picture in their own words.
        Err(_) => {
            label.doc = Some(text);
            Ok(None)
        }
    }
}

/// The first line of a label.
struct Head<'i> {
    name: &'i str,
    is_observed: bool,
    risk: Option<&'i str>,
    output: Option<&'i str>,
}

fn head<'i>(input: &mut &'i str) -> Result<Head<'i>, EmptyError> {
    let name = take_till(1.., [' ', '[', ':']).parse_next(input)?;
    let is_observed = opt(OBSERVED_MARK).parse_next(input)?.is_some();
    let risk = opt(delimited(" (risk ", take_till(1.., ')'), ')')).parse_next(input)?;
    let output = opt(preceded(" /", rest)).parse_next(input)?;
    Ok(Head { name, is_observed, risk, output })
}
