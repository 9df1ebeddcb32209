//! Aldebaran: the header `des (initial, transitions, states)`, and then one `(from, label, to)` a line.

use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;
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
    let declared_transitions = number(source, transitions)?;
    let declared_states = number(source, states)?;

    let mut graph = Graph::new(Kind::Lts);
    let mut nodes = BTreeMap::new();
    let mut state = |graph: &mut Graph, source: &mut Source<'_>, text| -> Result<NodeIndex, Failure> {
        let number = number(source, text)?;
        if let Some(&node) = nodes.get(&number) {
            return Ok(node);
        }
        let span = source.span(text);
        if number >= declared_states {
            let message =
                format!("there is no state {number}: the header declares {declared_states}, from 0");
            graph.errors.push(Diagnostic::new(span, message, "correct the state, or the header"));
        }
        let node = graph.node(text, Label::made_up(format!("s{number}"), span), Role::Plain);
        nodes.insert(number, node);
        Ok(node)
    };
    graph.start = Some(state(&mut graph, source, initial)?);
    for line in lines {
        let [from, label, to] = triple(line)
            .ok_or_else(|| source.error(line, "this is no transition", r#"write it as `(0, "label", 1)`"#))?;
        let from = state(&mut graph, source, from)?;
        let to = state(&mut graph, source, to)?;
        let text = label.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(label);
        if matches!(text, "i" | "tau") {
            graph.remark(format!("The internal step `{text}` is an action like any other."));
        }
        graph.edge(from, to, Label::new(&in_order(text), source.span(label)))?;
    }

    let found_transitions = graph.flow.edge_count();
    if found_transitions != declared_transitions {
        let message = format!(
            "the header declares {declared_transitions} transitions, but the file has {found_transitions}"
        );
        let help = "correct the header, or see whether the file was cut short";
        graph.errors.push(Diagnostic::new(source.span(transitions), message, help));
    }
    let found_states = graph.flow.node_count();
    if found_states < declared_states {
        graph.remark(format!(
            "Of the header's {declared_states} states, the {found_states} with a transition are kept."
        ));
    }
    Ok(graph)
}

/// In mCRL2, `a|b` and `b|a` are one multi-action.
fn in_order(label: &str) -> String {
    let mut depth = 0_i32;
    let is_bar = |c: char| {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        c == '|' && depth == 0
    };
    let mut actions = Vec::from_iter(label.split(is_bar).map(str::trim));
    if actions.contains(&"") {
        return label.to_owned();
    }
    actions.sort_unstable();
    actions.join("|")
}

/// `(a, b, c)`. Only `b` can hold commas and quotes, and tools do not agree on how to escape them.
fn triple(line: &str) -> Option<[&str; 3]> {
    let (first, rest) = line.trim().strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
    let (middle, last) = rest.rsplit_once(',')?;
    Some([first, middle, last].map(str::trim))
}

fn number(source: &mut Source<'_>, text: &str) -> Result<usize, Failure> {
    if text.contains('/') {
        let message = "this is a probability distribution over states, and a model has no probabilities";
        return Err(source.error(
            text,
            message,
            "write one transition for each target, and one initial state",
        ));
    }
    text.parse().map_err(|_| source.error(text, "expected a number", "states are numbered from 0"))
}
