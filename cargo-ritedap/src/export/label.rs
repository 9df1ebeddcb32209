//! What a picture says at each node and edge. The first line, `name(arguments) (observed) (risk 5) [rule] / output`,
//! is what `import` reads back, and the doc comment follows it.

use heck::ToSnakeCase;
use ritedap_core::draft::Kind;
use ritedap_core::model::{Node, NodeKind, Transition};
use ritedap_core::text::one_line;
use ritedap_core::{Model, Risk};

use crate::figures::declared_arguments;
use crate::mark::OBSERVED_MARK;

pub(super) struct Colours {
    pub fill: &'static str,
    pub line: &'static str,
}

/// The colours of a low, a middle and a high risk.
pub(super) const HEAT: [Colours; 3] = [
    Colours { fill: "#fef0d9", line: "#d99a2b" },
    Colours { fill: "#fdcc8a", line: "#e8641b" },
    Colours { fill: "#fc8d59", line: "#b30000" },
];

const DOC_LINES: usize = 12;
const DOC_WIDTH: usize = 160;

/// The text of a node or an edge.
pub(super) struct Label {
    pub lines: Vec<String>,
    /// Its index in [`HEAT`], if it has a risk.
    pub heat: Option<usize>,
}

/// Writes the labels of one model.
pub(super) struct Labels<'m> {
    model: &'m Model,
    highest: Risk,
}

impl<'m> Labels<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, highest: model.transitions.iter().map(|each| each.risk).max().unwrap_or_default() }
    }

    pub fn node(&self, node: &Node) -> Label {
        let model = self.model;
        let (runs, risk, doc) = match node.kind {
            NodeKind::Action(id) => (&model[id].name, model[id].risk, &model[id].doc),
            NodeKind::Call(id) => (&model[id].name, Risk::default(), &model[id].doc),
            _ => (&node.name, Risk::default(), &None),
        };
        let name = if *runs == node.name { runs.clone() } else { format!("{}: {runs}", node.name) };
        let after_name = match node.kind {
            NodeKind::Action(id) => declared_arguments(&model[id]),
            NodeKind::Decision if node.is_observed => OBSERVED_MARK.to_owned(),
            _ => String::new(),
        };
        self.label(&name, &after_name, risk, "", node.doc.as_ref().or(doc.as_ref()))
    }

    pub fn transition(&self, transition: &Transition) -> Label {
        let mut risk = Risk::ZERO;
        let mut after_name = String::new();
        let mut doc = transition.doc.as_ref();
        // In an activity, an action's risk and doc comment are shown on its node.
        if self.model.kind == Kind::Lts
            && let Some(action) = transition.action
        {
            risk = transition.risk;
            after_name = declared_arguments(&self.model[action]);
            if self.model[action].is_observed {
                after_name += OBSERVED_MARK;
            }
            doc = doc.or(self.model[action].doc.as_ref());
        }
        let mut rest = String::new();
        if let Some(rule) = &transition.rule {
            rest += &format!(" [{rule}]");
        }
        if let Some(output) = &transition.output {
            rest += &format!(" / {}", one_line(output));
        }
        self.label(transition.label.as_deref().unwrap_or_default(), &after_name, risk, &rest, doc)
    }

    fn label(&self, name: &str, after_name: &str, risk: Risk, rest: &str, doc: Option<&String>) -> Label {
        let heat = self.heat(risk);
        let head = if heat.is_some() {
            format!("{name}{after_name} (risk {risk}){rest}")
        } else {
            format!("{name}{after_name}{rest}")
        };
        let head = head.trim_start();
        let mut lines = Vec::new();
        if !head.is_empty() {
            lines.push(head.to_owned());
        }
        if let Some(doc) = doc
            && doc.to_snake_case() != name
        {
            for line in doc.lines().map(shortened).filter(|line| !line.is_empty()).take(DOC_LINES) {
                // Brackets keep the doc comment of an edge that has no name from being read as one.
                lines.push(if name.is_empty() { format!("({line})") } else { line });
            }
        }
        Label { lines, heat }
    }

    fn heat(&self, risk: Risk) -> Option<usize> {
        if risk == Risk::ZERO {
            return None;
        }
        let share = risk.to_f64() / self.highest.to_f64();
        let index = (share * HEAT.len() as f64) as usize;
        Some(index.min(HEAT.len() - 1))
    }
}

/// Whether the model has variables or properties that its picture would drop unnoticed. A guard or an effect shows
/// that it has some.
pub(super) fn hides_data(model: &Model) -> bool {
    let has_data = !model.variables.is_empty() || model.has_properties();
    has_data && model.transitions.iter().all(|transition| transition.rule.is_none())
}

fn shortened(line: &str) -> String {
    let line = one_line(line.trim());
    match line.char_indices().nth(DOC_WIDTH) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
