//! What a picture says at each node and edge. The first line, `name (risk 5) [rule] / output`, is what
//! `import` reads back, and the doc comment follows it.

use heck::ToSnakeCase;
use ritedap_core::draft::Kind;
use ritedap_core::model::{Node, NodeKind, Transition};
use ritedap_core::text::one_line;
use ritedap_core::{Model, Risk};

/// The fill and the line colour of a low, a middle and a high risk.
pub(super) const HEAT: [(&str, &str); 3] =
    [("#fef0d9", "#d99a2b"), ("#fdcc8a", "#e8641b"), ("#fc8d59", "#b30000")];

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
        self.label(&name, risk, "", node.doc.as_ref().or(doc.as_ref()))
    }

    pub fn transition(&self, transition: &Transition) -> Label {
        let action = transition.action.filter(|_| self.model.kind == Kind::Lts).map(|id| &self.model[id]);
        let rule = transition.rule.iter().map(|rule| format!(" [{rule}]"));
        let output = transition.output.iter().map(|output| format!(" / {}", one_line(output)));
        self.label(
            transition.label.as_deref().unwrap_or_default(),
            action.map(|_| transition.risk).unwrap_or_default(),
            &String::from_iter(rule.chain(output)),
            transition.doc.as_ref().or(action.and_then(|action| action.doc.as_ref())),
        )
    }

    fn label(&self, name: &str, risk: Risk, rest: &str, doc: Option<&String>) -> Label {
        let share = (risk > Risk::default()).then(|| risk.to_f64() / self.highest.to_f64());
        let heat = share.map(|share| ((share * HEAT.len() as f64) as usize).min(HEAT.len() - 1));
        let risk = heat.map(|_| format!(" (risk {risk})")).unwrap_or_default();
        let head = format!("{name}{risk}{rest}").trim_start().to_owned();
        let doc = doc.filter(|doc| doc.to_snake_case() != name).into_iter().flat_map(|doc| doc.lines());
        let doc = doc.map(shortened).filter(|line| !line.is_empty()).take(DOC_LINES);
        // Brackets keep the doc comment of an edge that has no name from being read as one.
        let doc = doc.map(|line| if name.is_empty() { format!("({line})") } else { line });
        Label { lines: Some(head).filter(|head| !head.is_empty()).into_iter().chain(doc).collect(), heat }
    }
}

fn shortened(line: &str) -> String {
    let line = one_line(line.trim());
    match line.char_indices().nth(DOC_WIDTH) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
