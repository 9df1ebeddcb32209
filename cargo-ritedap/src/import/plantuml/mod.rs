//! PlantUML's activity and state diagrams. Notes, swimlanes and partitions say nothing about the flow, and are skipped.

mod flow;
mod state;
mod statement;

use ritedap_core::Span;
use winnow::Parser;
use winnow::stream::Offset;

use self::flow::Flow;
use self::statement::{MAX_CONDITION, Statement, gap, statement};
use super::graph::{Diagram, Graph};
use super::label::Label;
use super::limits::limit_diagrams;
use super::markup;
use super::source::Source;
use crate::Failure;

/// Each `@startuml` of a file. A file with none is one diagram.
pub(super) fn read(source: &mut Source<'_>) -> Result<Vec<Diagram>, Failure> {
    let text = source.text;
    let marks = Vec::from_iter(
        text.lines()
            .map(str::trim)
            .filter(|line| line.starts_with("@startuml") || line.starts_with("@enduml")),
    );
    let mut diagrams = Vec::new();
    for (index, mark) in marks.iter().enumerate() {
        let Some(name) = mark.strip_prefix("@startuml") else { continue };
        let end = marks.get(index + 1).map_or(text.len(), |next| next.offset_from(&text));
        diagrams.push(diagram(source, mark, name, &text[mark.offset_from(&text) + mark.len()..end]));
        limit_diagrams(diagrams.len())?;
    }
    if diagrams.is_empty() && !text.trim().is_empty() {
        diagrams.push(diagram(source, text.trim_start(), "", text));
    }
    Ok(diagrams)
}

fn diagram(source: &mut Source<'_>, header: &str, name: &str, body: &str) -> Diagram {
    let span = source.span(header);
    let mut title = None;
    let graph = if state::is_state_diagram(body) {
        state::graph(source, body, &mut title)
    } else {
        graph(source, body, span, &mut title)
    };
    let name = Some(name.trim().trim_matches('"')).filter(|name| !name.is_empty() && !name.starts_with('('));
    Diagram { title: source.title(name.or(title.as_deref()), span), graph }
}

fn graph(
    source: &mut Source<'_>,
    mut input: &str,
    span: Span,
    title: &mut Option<String>,
) -> Result<Graph, Failure> {
    let mut flow = Flow::new(span);
    while gap(&mut input).is_ok() && !input.is_empty() {
        let span = source.span(input);
        let (rest, statement) = statement.parse_peek(input).map_err(|_| unknown(input, span, false))?;
        if let Statement::Title(text) = statement {
            *title = label(text.trim().trim_matches('"'), span).doc;
        }
        let written = &input[..input.len() - rest.len()];
        if matches!(statement, Statement::Action(_)) && ends_in_a_shape(written) {
            flow.graph.remark("An action that ends in one of `|<>/\\]}` and no `;` ends there, as in older PlantUML. Newer ones read on to the next `;`.");
        }
        flow.add(statement, span)?;
        input = rest;
    }
    flow.finish()
}

fn ends_in_a_shape(action: &str) -> bool {
    !action.starts_with(['*', '-']) && action.lines().last().is_some_and(|line| !line.contains(';'))
}

fn unknown(input: &str, span: Span, is_state_diagram: bool) -> Failure {
    let line = input.lines().next().unwrap_or_default();
    let (message, help) = match line.split_whitespace().next().unwrap_or_default() {
        word if word.starts_with(':') && !is_state_diagram => {
            ("this action never ends", "end it with `;` at the end of a line")
        }
        "note" | "floating" | "legend" => ("this text never ends", "end it with `end note` or `end legend`"),
        word if word.starts_with('!') => {
            ("this needs PlantUML's preprocessor", "import what `plantuml -preproc` makes of the file")
        }
        _ if line.len() > MAX_CONDITION && line.contains('(') => {
            let message = format!("this condition is past the limit of {MAX_CONDITION} bytes");
            return Failure::model(span, message, "shorten it");
        }
        _ if is_state_diagram => {
            ("this is no statement of a state diagram", "see https://plantuml.com/state-diagram")
        }
        _ if line.contains("(*)") => {
            ("this is the legacy syntax of activity diagrams", "write it with `start`, `:action;` and `stop`")
        }
        _ => (
            "this is no statement of an activity diagram",
            "see https://plantuml.com/activity-diagram-beta. A state diagram needs a `[*]` or a `state`",
        ),
    };
    Failure::model(span, message, help)
}

/// What a text shows, without its Creole markup.
fn label(text: &str, span: Span) -> Label {
    let mut text = text.replace("\\n", "\n").replace("\\t", " ").replace("~#", "#");
    for mark in ["**", "\"\""] {
        if text.matches(mark).count().is_multiple_of(2) {
            text = text.replace(mark, "");
        }
    }
    Label::new(&markup::plain(&text), span)
}
