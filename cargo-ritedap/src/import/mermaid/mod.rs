//! Mermaid, as `merman-core` parses it: a flowchart is an activity, and a state diagram is an LTS.

mod flowchart;
mod state;

use std::collections::HashMap;

use merman_core::{EditorSemanticRole, Error, ParsedEditorFacts};
use merman_core::{SemanticParseOutcome, SemanticParser, SemanticSnapshotCapture};
use merman_model::{MermaidConfig, SemanticDiagramModel};
use ritedap_core::Place;

use super::format::Diagram;
use super::graph::MAX_EDGES;
use super::source::Source;
use crate::Failure;
use crate::export::MARK;

/// Where the parser saw each id. Its models keep no places.
#[derive(Default)]
struct Places {
    header: Place,
    /// The first mention of each id.
    nodes: HashMap<String, Place>,
    /// The first mention of each id that follows another.
    edges: HashMap<(String, String), Place>,
}

/// The diagram, unless it is of a kind that has no flow, such as a class diagram.
pub(super) fn read(source: &mut Source<'_>) -> Option<Diagram> {
    let header = source.place(source.text.trim_start());
    // Blanks at the end of a line can change what the parser reads. As line breaks they do not, and offsets stay.
    let text = String::from_iter(source.text.split_inclusive('\n').map(|line| {
        let statement = line.trim_end();
        statement.to_owned() + &"\n".repeat(line.len() - statement.len())
    }));
    // Mermaid's own limit, 500, is there to keep a browser responsive.
    let config = MermaidConfig::from_value(serde_json::json!({ "maxEdges": MAX_EDGES }));
    let parser = SemanticParser::new().with_site_config(config);
    let (metadata, outcome, facts) = match parser.capture_diagram_snapshot_sync(&text) {
        SemanticSnapshotCapture::Snapshot(snapshot) => snapshot.into_parts(),
        SemanticSnapshotCapture::Failed { error, .. } => return failed(source, header, Some(&error)),
        SemanticSnapshotCapture::Panicked { .. } => return failed(source, header, None),
    };
    let places = Places::new(source, header, &facts);
    let is_exported = source.text.lines().any(|line| line.trim().strip_prefix("%% ") == Some(MARK));
    let graph = match outcome {
        SemanticParseOutcome::Parsed(SemanticDiagramModel::Flowchart(chart)) => {
            flowchart::graph(&chart, &places, is_exported)
        }
        SemanticParseOutcome::Parsed(SemanticDiagramModel::State(diagram)) => {
            state::graph(&diagram.document, &places, is_exported)
        }
        SemanticParseOutcome::Parsed(_) => return None,
        SemanticParseOutcome::Failed(error) => return failed(source, header, Some(&error)),
        SemanticParseOutcome::Panicked(_) => return failed(source, header, None),
    };
    Some(Diagram { title: source.title(metadata.title.as_deref(), header), graph })
}

fn failed(source: &mut Source<'_>, header: Place, error: Option<&Error>) -> Option<Diagram> {
    let (place, why) = match error {
        Some(Error::UnsupportedDiagram { .. }) => return None,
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
    let failure = Failure::model(place, format!("this is not Mermaid: {why}"), help);
    Some(Diagram { title: source.title(None, header), graph: Err(failure) })
}

impl Places {
    fn new(source: &mut Source<'_>, header: Place, facts: &ParsedEditorFacts) -> Self {
        let mut places = Self { header, ..Self::default() };
        let ParsedEditorFacts::Available(facts) = facts else { return places };
        let mut symbols = Vec::from_iter(facts.symbols.iter().filter(|symbol| {
            !matches!(symbol.role, EditorSemanticRole::Payload | EditorSemanticRole::ClassDefinition)
        }));
        symbols.sort_by_key(|symbol| symbol.selection.start);
        let mut before = String::new();
        for symbol in symbols {
            let place = source.at(symbol.selection.start..symbol.selection.end);
            places.nodes.entry(symbol.name.clone()).or_insert(place);
            let before = std::mem::replace(&mut before, symbol.name.clone());
            places.edges.entry((before, symbol.name.clone())).or_insert(place);
        }
        places
    }

    fn node(&self, id: &str) -> Place {
        self.nodes.get(id).copied().unwrap_or(self.header)
    }

    fn edge(&self, from: &str, to: &str) -> Place {
        let own = self.edges.get(&(from.to_owned(), to.to_owned()));
        own.or_else(|| self.nodes.get(from)).copied().unwrap_or_else(|| self.node(to))
    }
}
