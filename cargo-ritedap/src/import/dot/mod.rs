//! Graphviz's DOT: a Mealy machine, a graph whose edge labels are actions, or a flowchart.

mod lex;
mod parse;

use std::collections::{BTreeSet, HashMap, HashSet};

use petgraph::graph::NodeIndex;
use ritedap_core::draft::Kind;

use self::lex::Token;
use self::parse::{Arrow, Attributes, Digraph, Vertex};
use super::graph::{Diagram, Edge, Graph, Node, Role};
use super::label::Label;
use super::markup;
use super::source::Source;
use crate::Failure;
use crate::mark::{DATA_MARK, MARK};

pub(super) fn read(source: &mut Source<'_>) -> Result<Vec<Diagram>, Failure> {
    let diagrams = parse::digraphs(source)?.into_iter().map(|dot| {
        // Generators call every graph `g`.
        let name = dot.name.map(Token::text).filter(|name| is_exported(&dot) || name.chars().count() > 1);
        let span = source.span(dot.keyword.0);
        Diagram { title: source.title(name.as_deref(), span), graph: graph(&dot, source) }
    });
    Ok(diagrams.collect())
}

fn is_exported(dot: &Digraph<'_>) -> bool {
    dot.attributes.text("comment").starts_with(MARK)
}

fn graph(dot: &Digraph<'_>, source: &mut Source<'_>) -> Result<Graph, Failure> {
    let mut graph = Graph::new(kind(dot));
    graph.is_exported = is_exported(dot);
    graph.hides_data = dot.attributes.text("comment").ends_with(DATA_MARK);
    for (id, Vertex { token, attributes }) in &dot.nodes {
        let text = attributes.get("label").map(|label| text(label, &[('N', id), ('G', &graph_name(dot))]));
        let text = text.filter(|text| !text.trim().is_empty());
        graph.node(id, Label::new(text.as_ref().unwrap_or(id), source.span(token.0)), Role::Plain);
    }
    let arrows = Vec::from_iter(dot.edges.iter().filter(|arrow| !is_invisible(&arrow.attributes)));
    let reading = Reading::of(dot, &arrows, &mut graph);
    for arrow in arrows {
        add_edges(dot, arrow, reading, &mut graph, source)?;
    }
    assign_roles(dot, &mut graph);
    Ok(graph)
}

/// What the labels of a graph's edges are.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Actions,
    /// `input / output`
    Mealy,
    /// That, or `<input | input<br/>output>`.
    LearnLib,
}

impl Reading {
    /// A graph is a Mealy machine if every label reads as one's. If any does, the graph gets a remark.
    fn of(dot: &Digraph<'_>, arrows: &[&Arrow<'_>], graph: &mut Graph) -> Self {
        if graph.kind != Kind::Lts || graph.is_exported {
            return Self::Actions;
        }
        let is_learned = is_learned(dot, arrows);
        let mut has_mealy_label = false;
        let mut has_other_label = false;
        for arrow in arrows {
            let label = edge_label(dot, arrow);
            if mealy(&label.text, label.is_html && is_learned).is_some() {
                has_mealy_label = true;
            } else if !label.text.is_empty() && !leaves_a_marker(dot, arrow) {
                has_other_label = true;
            }
        }
        match (has_mealy_label, has_other_label) {
            (true, true) => graph
                .remark("Only some labels have the form `input / output`, so each whole label is an action."),
            (true, false) => {
                graph.remark("This is read as a Mealy machine: each label is an input and its output.")
            }
            (false, _) => {}
        }
        match (has_other_label, is_learned) {
            (true, _) => Self::Actions,
            (false, true) => Self::LearnLib,
            (false, false) => Self::Mealy,
        }
    }
}

/// Whether a line break in HTML parts input from output, and does not just wrap a label. A learned machine lists
/// several inputs on an edge, or has every input in every state.
fn is_learned(dot: &Digraph<'_>, arrows: &[&Arrow<'_>]) -> bool {
    let mut inputs = HashMap::<usize, BTreeSet<String>>::new();
    for arrow in arrows.iter().filter(|arrow| !leaves_a_marker(dot, arrow)) {
        let label = edge_label(dot, arrow);
        match mealy(&label.text, label.is_html) {
            Some(label) if label.inputs.len() > 1 => return true,
            Some(label) => inputs
                .entry(arrow.from)
                .or_default()
                .extend(label.inputs.iter().map(|input| input.trim().to_owned())),
            None => return false,
        }
    }
    inputs.len() > 1 && inputs.values().all(|own| Some(own) == inputs.values().next())
}

fn leaves_a_marker(dot: &Digraph<'_>, arrow: &Arrow<'_>) -> bool {
    let (id, from) = dot.nodes.get_index(arrow.from).expect("an arrow leaves a node of its graph");
    is_marker(id, &from.attributes)
}

/// Adds one edge for each direction and each input of an arrow.
fn add_edges(
    dot: &Digraph<'_>,
    arrow: &Arrow<'_>,
    reading: Reading,
    graph: &mut Graph,
    source: &mut Source<'_>,
) -> Result<(), Failure> {
    let EdgeLabel { text, is_html } = edge_label(dot, arrow);
    let is_mealy = reading != Reading::Actions;
    let span = source.span(arrow.attributes.get("label").unwrap_or(arrow.token).0);
    let from = NodeIndex::new(arrow.from);
    let to = NodeIndex::new(arrow.to);
    let [has_head, has_tail] = ["arrowhead", "arrowtail"].map(|key| arrow.attributes.text(key) != "none");
    let directions: &[_] = match (arrow.attributes.text("dir").as_str(), has_head, has_tail) {
        ("back", ..) | ("both", false, true) => &[(to, from)],
        ("both", true, true) if from != to => &[(from, to), (to, from)],
        ("none", ..) => return Err(Failure::model(span, "this edge has no direction", "remove `dir=none`")),
        ("both", false, false) => {
            return Err(Failure::model(span, "this edge has no direction", "give it an arrowhead"));
        }
        _ => &[(from, to)],
    };
    if ["ltail", "lhead"].iter().any(|key| !arrow.attributes.text(key).is_empty()) {
        graph.remark("An edge that is drawn from or to a cluster joins only the two nodes that it names.");
    }
    if is_mealy && text.contains('\n') && text.lines().all(|line| mealy(line, false).is_some()) {
        graph.remark("Several lines of `input / output` on one edge are one transition, of the first input.");
    }

    let mut inputs = vec![text.as_str()];
    let mut output = None;
    if graph.flow[from].id.starts_with("__start") && !graph.is_exported {
        // LearnLib may leave the label of another edge on the arrow that marks the start.
        inputs = vec![""];
    } else if is_mealy && let Some(label) = mealy(&text, is_html && reading == Reading::LearnLib) {
        inputs = label.inputs;
        output = Some(label.output.trim().to_owned());
    }
    for &(from, to) in directions {
        for input in &inputs {
            graph.edge(from, to, Edge { output: output.clone(), ..Label::new(input, span).into() })?;
        }
    }
    Ok(())
}

/// A graph is a flowchart if it has diamonds, and they alone have labels on their edges.
fn kind(dot: &Digraph<'_>) -> Kind {
    let is_diamond = |node: usize| dot.nodes[node].attributes.text("shape") == "diamond";
    let is_flowchart = match dot.attributes.text("class").as_str() {
        "activity" => true,
        "lts" => false,
        _ => {
            (0..dot.nodes.len()).any(is_diamond)
                && dot
                    .edges
                    .iter()
                    .all(|arrow| is_diamond(arrow.from) || edge_label(dot, arrow).text.is_empty())
        }
    };
    if is_flowchart { Kind::Activity } else { Kind::Lts }
}

fn assign_roles(dot: &Digraph<'_>, graph: &mut Graph) {
    let mut starts = Vec::new();
    let mut unseen = HashSet::new();
    for (node, (id, Vertex { attributes, .. })) in graph.flow.node_indices().zip(&dot.nodes) {
        let is_marker = is_marker(id, attributes) && (!graph.is_exported || id == "start");
        let shape = attributes.text("shape");
        let is_lts = graph.kind == Kind::Lts;
        let is_doubled = attributes.text("peripheries").parse().is_ok_and(|rings: u8| rings > 1);
        graph.flow[node].role = match (shape.as_str(), graph.has_entry(node), graph.has_exit(node)) {
            (_, false, false) if is_marker => {
                unseen.insert(node);
                continue;
            }
            (_, false, true) if is_marker => {
                starts.push(node);
                graph.flow[node].label = Label::made_up("initial", graph.flow[node].label.span);
                Role::Junction
            }
            (_, true, false) if is_marker => Role::End,
            (shape, ..) if is_lts && (is_doubled || shape.starts_with("double")) => Role::Final,
            _ if is_lts => Role::Plain,
            ("diamond", ..) => Role::Decision,
            ("trapezium", ..) if graph.is_exported => Role::Fork,
            ("invtrapezium", ..) if graph.is_exported => Role::Join,
            _ if is_marker => Role::Junction,
            _ => Role::Plain,
        };
    }
    let kept = |node, weight: &Node| (!unseen.contains(&node)).then(|| weight.clone());
    if !unseen.is_empty() {
        graph.flow = graph.flow.filter_map(kept, |_, edge| Some(edge.clone()));
    }
    if let [start] = starts[..] {
        let removed_before = unseen.iter().filter(|&&node| node < start).count();
        graph.start = Some(NodeIndex::new(start.index() - removed_before));
    }
    if graph.kind == Kind::Activity {
        graph.mark_terminals();
    }
}

fn is_invisible(attributes: &Attributes<'_>) -> bool {
    attributes.text("style").contains("invis")
}

/// Whether a node is drawn as nothing or as a dot, so that it only holds the end of an arrow.
fn is_marker(id: &str, attributes: &Attributes<'_>) -> bool {
    let is_blank = attributes.get("label").map_or_else(|| id.to_owned(), Token::text).trim().is_empty();
    let shape = attributes.text("shape");
    id.starts_with("__start")
        || is_invisible(attributes)
        || shape == "point"
        || (is_blank && matches!(shape.as_str(), "none" | "plain" | "plaintext"))
}

#[derive(Default)]
struct EdgeLabel {
    text: String,
    /// Whether it is HTML, and no table.
    is_html: bool,
}

/// The first of an arrow's labels that is not blank.
fn edge_label(dot: &Digraph<'_>, arrow: &Arrow<'_>) -> EdgeLabel {
    let id = |node| dot.nodes.get_index(node).map_or("", |(id, _)| id);
    let tokens = ["label", "xlabel", "taillabel", "headlabel"].map(|key| arrow.attributes.get(key));
    let (own_name, graph_name) = (format!("{}->{}", id(arrow.from), id(arrow.to)), graph_name(dot));
    let ids = [('T', id(arrow.from)), ('H', id(arrow.to)), ('E', &own_name), ('G', &graph_name)];
    for token in tokens.into_iter().flatten() {
        let text = text(token, &ids);
        if !text.trim().is_empty() {
            return EdgeLabel {
                text,
                is_html: token.is_html() && !token.0.to_lowercase().contains("<table"),
            };
        }
    }
    EdgeLabel::default()
}

fn graph_name(dot: &Digraph<'_>) -> String {
    dot.name.map(Token::text).unwrap_or_default()
}

/// What a label shows. Each of `ids` is what a backslash and its letter stand for.
fn text(label: Token<'_>, ids: &[(char, &str)]) -> String {
    let written = label.text();
    if label.is_html() {
        return markup::plain(&written.replace('\n', " "));
    }
    let mut chars = written.chars();
    let mut text = String::new();
    while let Some(c) = chars.next() {
        let escaped = if c == '\\' { chars.next() } else { None };
        match escaped {
            None => text.push(c),
            Some('n' | 'l' | 'r') => text.push('\n'),
            Some(letter) => match ids.iter().find(|(own, _)| *own == letter) {
                Some((_, id)) => text.push_str(id),
                None => text.push(letter),
            },
        }
    }
    html_escape::decode_html_entities(&text).into_owned()
}

struct MealyLabel<'t> {
    inputs: Vec<&'t str>,
    output: &'t str,
}

/// The inputs and the output in `in / out`, in `in/out`, or in LearnLib's `<in1 | in2<br/>out>`.
fn mealy(label: &str, is_html: bool) -> Option<MealyLabel<'_>> {
    if is_html && let Some((inputs, output)) = label.split_once('\n') {
        return Some(MealyLabel { inputs: inputs.split(" | ").collect(), output });
    }
    // In `GET /users`, the slash belongs to the second word.
    let tight = || label.split_once('/').filter(|(input, output)| !input.ends_with(' ') || output.is_empty());
    let (input, output) = label.split_once(" / ").or_else(tight)?;
    if input.trim().is_empty() {
        return None;
    }
    Some(MealyLabel { inputs: vec![input], output })
}
