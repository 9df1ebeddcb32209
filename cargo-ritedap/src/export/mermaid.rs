//! A model in Mermaid: an activity as a flowchart, and an LTS as a state diagram.

use ritedap_core::Model;
use ritedap_core::draft::Kind;
use ritedap_core::model::{ActivityId, NodeId, NodeKind};

use super::label::{Colours, HEAT, Label, Labels, hides_data};
use crate::mark::{DATA_MARK, MARK};

/// The model as a Mermaid diagram, with its risks. It holds no backtick, so any Markdown fence can hold it.
pub fn mermaid(model: &Model) -> String {
    let labels = Labels::new(model);
    let (keyword, mut lines) = match model.kind {
        Kind::Activity => ("flowchart TD", flowchart(model, &labels)),
        Kind::Lts => ("stateDiagram-v2", state_diagram(model, &labels)),
    };
    if hides_data(model) {
        lines.insert(0, format!("%% {DATA_MARK}"));
    }
    let body = textwrap::indent(&lines.join("\n"), "    ");
    format!("---\ntitle: \"{}\"\n---\n{keyword}\n    %% {MARK}\n{body}\n", model.name)
}

fn flowchart(model: &Model, labels: &Labels<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    let mut is_heat_used = [false; HEAT.len()];
    for (index, activity) in model.activities.iter().enumerate() {
        let is_nested = index > 0;
        let indent = if is_nested { "    " } else { "" };
        if is_nested {
            lines.push(format!("subgraph a{index} [\"{}\"]", escaped(&activity.name)));
        }
        for node in model.nodes_of(ActivityId::new(index)) {
            let (open, close) = match model[node].kind {
                NodeKind::Start | NodeKind::End => ("([", "])"),
                NodeKind::Decision => ("{", "}"),
                NodeKind::Fork => ("[/", "\\]"),
                NodeKind::Join(_) => ("[\\", "/]"),
                NodeKind::Call(_) => ("[[", "]]"),
                NodeKind::Action(_) | NodeKind::State { .. } => ("[", "]"),
            };
            let label = labels.node(&model[node]);
            let mut class = String::new();
            if let Some(heat) = label.heat {
                is_heat_used[heat] = true;
                class = format!(":::risk{heat}");
            }
            lines.push(format!("{indent}{}{open}\"{}\"{close}{class}", id(model, node), text(&label)));
        }
        if is_nested {
            lines.push("end".to_owned());
        }
    }
    for transition in &model.transitions {
        let label = text(&labels.transition(transition));
        let label = if label.is_empty() { label } else { format!("|\"{label}\"|") };
        lines.push(format!("{} -->{label} {}", id(model, transition.from), id(model, transition.to)));
    }
    for (heat, Colours { fill, line }) in HEAT.iter().enumerate() {
        if is_heat_used[heat] {
            lines.push(format!("classDef risk{heat} fill:{fill},stroke:{line},color:#000"));
        }
    }
    lines
}

fn state_diagram(model: &Model, labels: &Labels<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for state in model.node_ids() {
        lines.push(format!("{} : {}", id(model, state), text(&labels.node(&model[state]))));
    }
    lines.push(format!("[*] --> {}", id(model, model.activities[0].start)));
    for transition in &model.transitions {
        let label = text(&labels.transition(transition));
        lines.push(format!("{} --> {} : {label}", id(model, transition.from), id(model, transition.to)));
    }
    for state in model.node_ids() {
        if model[state].kind == (NodeKind::State { is_final: true }) {
            lines.push(format!("{} --> [*]", id(model, state)));
        }
    }
    lines
}

/// The prefix keeps a name such as `end` or `class` from being one of Mermaid's keywords.
fn id(model: &Model, node: NodeId) -> String {
    match &model[node].name {
        name if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => format!("n_{name}"),
        _ => format!("n{}", node.index()),
    }
}

fn text(label: &Label) -> String {
    Vec::from_iter(label.lines.iter().map(|line| escaped(line))).join("<br>")
}

/// Writes as an entity whatever Mermaid, or the Markdown and HTML in its labels, might take for syntax.
fn escaped(line: &str) -> String {
    let mut text = String::new();
    for (at, c) in line.char_indices() {
        let before = &line[..at];
        let after = &line[at + c.len_utf8()..];
        let is_plain = match c {
            // Mermaid takes `direction LR` for a statement even in the middle of a label.
            ' ' => {
                !before.get(at.saturating_sub(9)..).is_some_and(|word| word.eq_ignore_ascii_case("direction"))
            }
            '_' => before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric),
            '.' => !after.starts_with(char::is_alphabetic),
            _ => c.is_alphanumeric() || "(),/?!=+-'".contains(c),
        };
        if is_plain { text.push(c) } else { text += &format!("#{};", u32::from(c)) }
    }
    text
}
