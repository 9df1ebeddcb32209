//! Mermaid, as `merman-core` parses it: a flowchart is an activity, and a state diagram is an LTS.

mod flowchart;
mod state;

use std::collections::HashMap;

use merman_core::{EditorSemanticRole, Error, ParsedEditorFacts};
use merman_core::{SemanticParseOutcome, SemanticParser, SemanticSnapshotCapture};
use merman_model::{MermaidConfig, SemanticDiagramModel};
use ritedap_core::Span;
use ritedap_core::limits::too_many_parts;

use super::graph::Diagram;
use super::limits::MAX_PARTS;
use super::source::Source;
use crate::Failure;
use crate::mark::{DATA_MARK, MARK};
use crate::sources::limit_size;

/// Forty times what Mermaid draws by default. Its parser takes several hundred bytes for each of the text.
const MAX_MIB: usize = 2;

/// Where the parser saw each id. Its models keep no spans.
#[derive(Default)]
struct Spans {
    header: Span,
    /// The first mention of each id.
    nodes: HashMap<String, Span>,
    /// The first mention of each id that follows another.
    edges: HashMap<(String, String), Span>,
}

/// The diagram, unless it is of a kind that has no flow, such as a class diagram.
pub(super) fn read(source: &mut Source<'_>) -> Result<Option<Diagram>, Failure> {
    limit_size("a Mermaid diagram", source.text.len(), MAX_MIB)?;
    Ok(diagram(source))
}

fn diagram(source: &mut Source<'_>) -> Option<Diagram> {
    let header = source.span(source.text.trim_start());
    // Blanks at the end of a line can change what the parser reads. As line breaks they do not, and offsets stay.
    // A no-break space, from a web page, has two bytes, so two blanks in its place keep the offsets too.
    let text = String::from_iter(source.text.split_inclusive('\n').map(|line| {
        let statement = line.trim_end();
        statement.replace('\u{a0}', "  ") + &"\n".repeat(line.len() - statement.len())
    }));
    // Mermaid's own limit, 500, is there to keep a browser responsive.
    let config = MermaidConfig::from_value(serde_json::json!({ "maxEdges": MAX_PARTS }));
    let parser = SemanticParser::new().with_site_config(config);
    let (metadata, outcome, facts) = match parser.capture_diagram_snapshot_sync(&text) {
        SemanticSnapshotCapture::Snapshot(snapshot) => snapshot.into_parts(),
        SemanticSnapshotCapture::Failed { error, .. } => return failed(source, header, Some(&error)),
        SemanticSnapshotCapture::Panicked { .. } => return failed(source, header, None),
    };
    let spans = Spans::new(source, header, &facts);
    let has_mark = |mark| source.text.lines().any(|line| line.trim().strip_prefix("%% ") == Some(mark));
    let is_exported = has_mark(MARK);
    let hides_data = has_mark(DATA_MARK);
    let mut graph = match outcome {
        SemanticParseOutcome::Parsed(SemanticDiagramModel::Flowchart(chart)) => {
            nothing_is_swallowed(source, &text, &["TB", "TD", "BT", "RL", "LR"])
                .and_then(|()| flowchart::graph(&chart, &spans, is_exported))
        }
        SemanticParseOutcome::Parsed(SemanticDiagramModel::State(diagram)) => {
            nothing_is_swallowed(source, &text.to_ascii_lowercase(), &["tb", "bt", "rl", "lr"])
                .and_then(|()| state::graph(&diagram.document, &spans, is_exported))
        }
        SemanticParseOutcome::Parsed(_) => return None,
        SemanticParseOutcome::Failed(error) => return failed(source, header, Some(&error)),
        SemanticParseOutcome::Panicked(_) => return failed(source, header, None),
    };
    if let Ok(graph) = &mut graph {
        graph.hides_data = hides_data;
    }
    Some(Diagram { title: source.title(metadata.title.as_deref(), header), graph })
}

/// Mermaid takes any line that holds `direction LR` for that statement, even where the two words stand in a
/// label or on two lines, and drops all else on it. `text` is the source's, in the case that Mermaid matches.
fn nothing_is_swallowed(source: &mut Source<'_>, text: &str, ways: &[&str]) -> Result<(), Failure> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let statement = line.trim_start();
        let is_swallowed = |(at, word): (usize, &str)| {
            let rest = &text[start + at + word.len()..];
            let way = rest.trim_start();
            way.len() < rest.len() && ways.iter().any(|known| way.starts_with(known))
        };
        if !statement.starts_with("%%")
            && !statement.starts_with("direction")
            && line.match_indices("direction").any(is_swallowed)
        {
            let message =
                "Mermaid reads `direction` and the word after it as a statement, and drops this line";
            let help = "reword it, or give a real `direction` a line of its own";
            return Err(source.error(source.text[start..].trim_start(), message, help));
        }
        start += line.len();
    }
    Ok(())
}

fn failed(source: &mut Source<'_>, header: Span, error: Option<&Error>) -> Option<Diagram> {
    let (span, why) = match error {
        Some(Error::UnsupportedDiagram { .. }) => return None,
        Some(Error::DiagramParse { diagnostic, .. }) if diagnostic.message().contains("edge limit") => {
            return Some(Diagram {
                title: source.title(None, header),
                graph: Err(too_many_parts(header, MAX_PARTS).into()),
            });
        }
        Some(Error::DiagramParse { diagnostic, .. }) => (
            diagnostic.span().map_or(header, |span| source.at(span.start..span.end)),
            diagnostic.message().to_owned(),
        ),
        Some(Error::DetectType(_)) => {
            (header, "it starts with neither `flowchart` nor `stateDiagram`".to_owned())
        }
        _ => (header, error.map_or_else(|| "the parser gave up".to_owned(), Error::to_string)),
    };
    let help = "mend it until Mermaid draws it: a label with punctuation needs quotes";
    let failure = Failure::model(span, format!("this is not Mermaid: {why}"), help);
    Some(Diagram { title: source.title(None, header), graph: Err(failure) })
}

impl Spans {
    fn new(source: &mut Source<'_>, header: Span, facts: &ParsedEditorFacts) -> Self {
        let mut spans = Self { header, ..Self::default() };
        let ParsedEditorFacts::Available(facts) = facts else { return spans };
        let mut symbols = Vec::from_iter(facts.symbols.iter().filter(|symbol| {
            !matches!(symbol.role, EditorSemanticRole::Payload | EditorSemanticRole::ClassDefinition)
        }));
        symbols.sort_by_key(|symbol| symbol.selection.start);
        let mut before = String::new();
        for symbol in symbols {
            let span = source.at(symbol.selection.start..symbol.selection.end);
            spans.nodes.entry(symbol.name.clone()).or_insert(span);
            let before = std::mem::replace(&mut before, symbol.name.clone());
            spans.edges.entry((before, symbol.name.clone())).or_insert(span);
        }
        spans
    }

    fn node(&self, id: &str) -> Span {
        self.nodes.get(id).copied().unwrap_or(self.header)
    }

    fn edge(&self, from: &str, to: &str) -> Span {
        let own = self.edges.get(&(from.to_owned(), to.to_owned()));
        own.or_else(|| self.nodes.get(from)).copied().unwrap_or_else(|| self.node(to))
    }
}
