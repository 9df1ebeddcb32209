//! Aldebaran: the header `des (initial, transitions, states)`, and then one `(from, label, to)` a line.

use std::collections::BTreeMap;

use ritedap_core::draft::Kind;
use ritedap_core::{Diagnostic, Span};

use super::graph::{Diagram, Graph, Role};
use super::label::Label;
use super::source::Source;
use crate::Failure;

const HEADER: &str = "start the file with `des (initial state, transitions, states)`, as in `des (0, 12, 5)`";

pub(super) fn read(source: &mut Source<'_>) -> Diagram {
    let span = source.span(source.text.trim_start());
    Diagram { title: source.title(None, span), graph: graph(source, span) }
}

fn graph(source: &mut Source<'_>, span: Span) -> Result<Graph, Failure> {
    let mut lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let header = lines.next().and_then(|line| triple(line.strip_prefix("des")?));
    let [initial, transitions, states] =
        header.ok_or_else(|| Failure::model(span, "the header is missing or malformed", HEADER))?;
    let counts = (number(source, transitions)?, number(source, states)?);

    let (mut graph, mut nodes) = (Graph::new(Kind::Lts), BTreeMap::new());
    let mut state = |graph: &mut Graph, source: &mut Source<'_>, text| {
        let number = number(source, text)?;
        Ok::<_, Failure>(*nodes.entry(number).or_insert_with(|| {
            let span = source.span(text);
            if number >= counts.1 {
                let message = format!("there is no state {number}: the header declares {}, from 0", counts.1);
                graph.errors.push(Diagnostic::new(span, message, "correct the state, or the header"));
            }
            graph.node(text, Label::made_up(format!("s{number}"), span), Role::Plain)
        }))
    };
    graph.start = Some(state(&mut graph, source, initial)?);
    for line in lines {
        let [from, label, to] = triple(line)
            .ok_or_else(|| source.error(line, "this is no transition", r#"write it as `(0, "label", 1)`"#))?;
        let (from, to) = (state(&mut graph, source, from)?, state(&mut graph, source, to)?);
        let text = label.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(label);
        if matches!(text, "i" | "tau") {
            graph.remark(format!("The internal step `{text}` is an action like any other."));
        }
        graph.edge(from, to, Label::new(text, source.span(label)))?;
    }

    let found = (graph.flow.edge_count(), graph.flow.node_count());
    if found.0 != counts.0 {
        let message = format!("the header declares {} transitions, but the file has {}", counts.0, found.0);
        let help = "correct the header, or see whether the file was cut short";
        graph.errors.push(Diagnostic::new(source.span(transitions), message, help));
    }
    if found.1 < counts.1 {
        graph.remark(format!(
            "Of the header's {} states, the {} with a transition are kept.",
            counts.1, found.1
        ));
    }
    Ok(graph)
}

/// `(a, b, c)`. Only `b` can hold commas and quotes, and tools do not agree on how to escape them.
fn triple(line: &str) -> Option<[&str; 3]> {
    let (first, rest) = line.trim().strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
    let (middle, last) = rest.rsplit_once(',')?;
    Some([first, middle, last].map(str::trim))
}

fn number(source: &mut Source<'_>, text: &str) -> Result<usize, Failure> {
    text.parse().map_err(|_| match text.contains('/') {
        true => source.error(
            text,
            "this is a probability distribution over states, and a model has no probabilities",
            "write one transition for each target, and one initial state",
        ),
        false => source.error(text, "expected a number", "states are numbered from 0"),
    })
}
