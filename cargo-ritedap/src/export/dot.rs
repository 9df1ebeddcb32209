//! A model in Graphviz's DOT language.

use ritedap_core::Model;
use ritedap_core::draft::Kind;
use ritedap_core::model::{ActivityId, Node, NodeKind};

use super::label::{HEAT, Labels, hides_data};
use crate::mark::{DATA_MARK, MARK};

/// Graphviz refuses a string with a longer line.
const PIECE: usize = 2000;

/// The model as a DOT graph, with its risks as numbers and colours.
pub fn dot(model: &Model) -> String {
    let labels = Labels::new(model);
    let comment = if hides_data(model) { format!("{MARK}; {DATA_MARK}") } else { MARK.to_owned() };
    let mut lines = vec![
        format!("graph [comment={}, class={}];", quoted(&comment), model.kind),
        "node [fontname=Helvetica];".to_owned(),
        "edge [fontname=Helvetica];".to_owned(),
    ];
    if model.kind == Kind::Lts {
        // No state can be called `start`.
        lines.push("start [shape=point, label=\"\"];".to_owned());
        lines.push(format!("start -> {};", quoted(&model[model.activities[0].start].name)));
    }
    for (index, activity) in model.activities.iter().enumerate() {
        let nodes = model.nodes_of(ActivityId::new(index)).map(|id| node(&model[id], &labels));
        if index == 0 {
            lines.extend(nodes);
        } else {
            lines.push(format!("subgraph cluster_{index} {{"));
            lines.push(format!("    label={};", quoted(&activity.name)));
            lines.extend(nodes.map(|line| format!("    {line}")));
            lines.push("}".to_owned());
        }
    }
    for transition in &model.transitions {
        let label = labels.transition(transition);
        let colour = label.heat.map(|heat| format!(", color=\"{}\", penwidth={}", HEAT[heat].line, heat + 2));
        let attributes = match &label.lines[..] {
            [] => String::new(),
            lines => format!(" [label={}{}]", quoted(&lines.join("\n")), colour.unwrap_or_default()),
        };
        let from = quoted(&model[transition.from].name);
        let to = quoted(&model[transition.to].name);
        lines.push(format!("{from} -> {to}{attributes};"));
    }
    format!("digraph {} {{\n{}\n}}\n", quoted(&model.name), textwrap::indent(&lines.join("\n"), "    "))
}

fn node(node: &Node, labels: &Labels<'_>) -> String {
    let shape = match node.kind {
        NodeKind::Start => "circle",
        NodeKind::End | NodeKind::State { is_final: true } => "doublecircle",
        NodeKind::State { is_final: false } => "ellipse",
        NodeKind::Action(_) => "box",
        NodeKind::Call(_) => "component",
        NodeKind::Decision => "diamond",
        NodeKind::Fork => "trapezium",
        NodeKind::Join(_) => "invtrapezium",
    };
    let label = labels.node(node);
    let fill = label.heat.map(|heat| format!(", style=filled, fillcolor=\"{}\"", HEAT[heat].fill));
    let id = quoted(&node.name);
    let text = quoted(&label.lines.join("\n"));
    format!("{id} [shape={shape}, label={text}{}];", fill.unwrap_or_default())
}

fn quoted(text: &str) -> String {
    let chars = Vec::from_iter(text.chars());
    let mut pieces = Vec::new();
    for piece in chars.chunks(PIECE) {
        let piece = String::from_iter(piece).replace('\\', "\\\\").replace('"', "\\\"");
        pieces.push(piece.replace('&', "&amp;").replace('\n', "\\n"));
    }
    format!("\"{}\"", pieces.join("\" + \""))
}
