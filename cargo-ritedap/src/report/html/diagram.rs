//! A model, or a part of it, as an SVG diagram that is shaded by risk.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use ritedap_core::draft::Kind;
use ritedap_core::model::{NodeId, NodeKind, TransitionId};
use ritedap_core::{Model, Risk};

use super::label::{Label, informative_doc};
use super::layout::{Bounds, Layout, Part, Point, Size};
use super::numbers::NumberRoom;
use super::wording::Wording;
use crate::figures::declared_arguments;
use crate::report::Report;
use crate::report::standing::{Standing, Standings};

/// The number of shades, after the one for no risk.
pub(super) const SHADES: u8 = 4;

/// A wider picture would shrink too far on an upright sheet, so it is printed across one.
const SHEET_WIDTH: f64 = 1100.0;

pub(super) struct Painter<'r> {
    model: &'r Model,
    standings: &'r Standings,
    wording: Wording<'r>,
    numbers: NumberRoom,
    /// The greatest risk of any transition, which gets the darkest shade.
    pub highest_risk: Risk,
}

pub(super) struct Drawing {
    pub markup: Markup,
    pub width: f64,
}

/// A node before it is placed.
struct Figure {
    id: NodeId,
    label: Label,
    size: Size,
}

/// The transitions from one node to another, drawn as one arrow with a label for each.
struct Arrow {
    ends: [NodeId; 2],
    transitions: Vec<TransitionId>,
    labels: Vec<(TransitionId, Label)>,
    /// The room to the right of the labels, for the numbers of steps.
    numbers_width: f64,
}

impl<'r> Painter<'r> {
    pub fn new(report: &'r Report<'_>) -> Self {
        let model = report.plan.model();
        let highest_risk =
            model.transitions.iter().map(|transition| transition.risk).max().unwrap_or_default();
        Self {
            model,
            standings: &report.standings,
            wording: Wording::of(model),
            numbers: NumberRoom::of(report.plan),
            highest_risk,
        }
    }

    /// These transitions, with the nodes at their ends.
    pub fn draw(&self, transitions: &BTreeSet<TransitionId>) -> Drawing {
        let model = self.model;
        let arrows = self.arrows(transitions);
        let start = model.activities[0].start;
        let ends = arrows.iter().flat_map(|arrow| arrow.ends).filter(|&id| id != start);
        let ids = [start].into_iter().chain(BTreeSet::from_iter(ends));
        let figures = Vec::from_iter(ids.map(|id| self.figure(id)));

        let mut layout = Layout::new();
        // A state machine has no node for its start, but its picture has a dot.
        let entry = (model.kind == Kind::Lts).then_some([Part::Entry, Part::Node(start)]);
        if entry.is_some() {
            layout.add_node(Part::Entry, Size::new(16.0, 16.0), None);
        }
        let nested = |figure: &Figure| Some(model[figure.id].activity).filter(|id| id.index() > 0);
        for figure in &figures {
            layout.add_node(Part::Node(figure.id), figure.size, nested(figure).map(Part::Frame));
        }
        if let Some(ends) = entry {
            layout.add_arrow(ends, Size::default());
        }
        for arrow in &arrows {
            layout.add_arrow(arrow.ends.map(Part::Node), arrow.label_size().padded(arrow.numbers_width, 0.0));
        }
        let Size { width, height } = match layout.place() {
            Ok(size) => size,
            Err(error) => {
                return Drawing { width: 0.0, markup: html! { "The diagram cannot be drawn: " (error) } };
            }
        };
        let markup = html! {
            svg.diagram.wide[width > height.max(SHEET_WIDTH)] viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height)
                role="img" aria-label={ "Diagram of " (model.name) } {
                @for id in BTreeSet::from_iter(figures.iter().filter_map(nested)) { (frame(&model[id].name, layout.node(Part::Frame(id)))) }
                @if let Some(ends) = entry {
                    path.edge.entry d=(layout.path(ends)) {}
                    circle.solid r="8" transform=(at(layout.node(Part::Entry).centre)) {}
                }
                @for arrow in &arrows { (self.edge(arrow, &layout)) }
                @for figure in &figures { (self.node(figure, layout.node(Part::Node(figure.id)).centre)) }
                @for arrow in &arrows { (self.labels(arrow, layout.label(arrow.ends.map(Part::Node)))) }
            }
        };
        Drawing { markup, width }
    }

    fn arrows(&self, transitions: &BTreeSet<TransitionId>) -> Vec<Arrow> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for &id in transitions {
            groups.entry([self.model[id].from, self.model[id].to]).or_default().push(id);
        }
        let arrow = |(ends, transitions): (_, Vec<_>)| {
            let labels = transitions.iter().filter_map(|&id| Some((id, self.label(id)?))).collect();
            let numbers_width = match self.model.kind {
                Kind::Lts => transitions.iter().map(|&id| self.numbers.width(id)).fold(0.0, f64::max),
                // There the steps are nodes.
                _ => 0.0,
            };
            Arrow { ends, transitions, labels, numbers_width }
        };
        groups.into_iter().map(arrow).collect()
    }

    fn label(&self, id: TransitionId) -> Option<Label> {
        let transition = &self.model[id];
        let rule = transition.rule.as_deref().unwrap_or_default();
        let risk = self.risk_on_edge(id);
        let Some(name) = self.wording.transition(id) else {
            return (!rule.is_empty() || risk > Risk::ZERO)
                .then(|| Label::default().note(rule).note(&note(risk)));
        };
        let output = transition.output.iter().filter(|output| !output.is_empty());
        let output = String::from_iter(output.map(|output| format!("/ {output}")));
        let arguments =
            transition.action.map(|action| declared_arguments(&self.model[action])).unwrap_or_default();
        let label = Label::new(&format!("{}{name}", self.sign(id))).note(&arguments);
        let is_observed = transition.action.is_some_and(|action| self.model[action].is_observed);
        Some(label.note(observed_note(is_observed)).note(&output).note(rule).note(&note(risk)))
    }

    /// In an activity, an action's risk is shown on its node.
    fn risk_on_edge(&self, id: TransitionId) -> Risk {
        let is_on_node = matches!(self.model[self.model[id].from].kind, NodeKind::Action(_));
        if is_on_node { Risk::ZERO } else { self.model[id].risk }
    }

    /// That the plan covers something goes without saying.
    fn sign(&self, id: TransitionId) -> String {
        match self.standings.transition(id) {
            Standing::Covered => String::new(),
            standing => format!("{} ", standing.sign()),
        }
    }

    fn figure(&self, id: NodeId) -> Figure {
        let model = self.model;
        let node = &self.model[id];
        let name = self.wording.node(id);
        let titled = |sign: &str, doc: &Option<String>| {
            let line = informative_doc(name, doc).and_then(|doc| doc.lines().next());
            Label::new(&format!("{sign}{name}")).note(line.unwrap_or_default())
        };
        let boxed = |label: Label, across, down| (label.size().padded(across, down), label);
        let (size, label) = match node.kind {
            NodeKind::Start | NodeKind::End => (Size::new(22.0, 22.0), Label::default()),
            NodeKind::Fork | NodeKind::Join(_) => (Size::new(120.0, 7.0), Label::default()),
            NodeKind::Decision => {
                boxed(titled("", &node.doc).note(observed_note(node.is_observed)), 44.0, 16.0)
            }
            NodeKind::State { .. } => boxed(titled("", &node.doc), 36.0, 20.0),
            NodeKind::Call(activity) => {
                boxed(titled("", &node.doc).note(&format!("calls {}", model[activity].name)), 36.0, 16.0)
            }
            NodeKind::Action(action) => {
                let sign = node.exits.first().map(|&exit| self.sign(exit)).unwrap_or_default();
                let doc = if node.doc.is_some() { &node.doc } else { &model[action].doc };
                boxed(
                    titled(&sign, doc)
                        .note(&declared_arguments(&model[action]))
                        .note(&note(self.risk_on_node(id))),
                    28.0,
                    16.0,
                )
            }
        };
        Figure { id, label, size }
    }

    /// The transition that runs a node's action.
    fn step(&self, id: NodeId) -> Option<TransitionId> {
        let node = &self.model[id];
        if matches!(node.kind, NodeKind::Action(_)) { node.exits.first().copied() } else { None }
    }

    fn risk_on_node(&self, id: NodeId) -> Risk {
        self.step(id).map_or(Risk::ZERO, |step| self.model[step].risk)
    }

    /// The root keeps a few large risks from making all others look like none.
    fn shade(&self, risk: Risk) -> Option<u8> {
        if risk == Risk::ZERO {
            return None;
        }
        let share = risk.to_f64() / self.highest_risk.to_f64();
        Some((share.sqrt() * f64::from(SHADES)).ceil() as u8)
    }

    fn node(&self, &Figure { id, ref label, size }: &Figure, centre: Point) -> Markup {
        let node = &self.model[id];
        let step = self.step(id);
        let doc =
            node.doc.as_ref().or(step.and_then(|step| self.model[self.model[step].action?].doc.as_ref()));
        let standing = step.map(|step| self.standings.transition(step).word());
        let x = size.width / 2.0;
        let y = size.height / 2.0;
        html! {
            g.node data-node=(id.index()) data-shade=[self.shade(self.risk_on_node(id))] data-standing=[standing]
                transform=(at(centre)) {
                title { (node.name) @if let Some(doc) = doc { "\n" (doc) } }
                @match node.kind {
                    NodeKind::Start => circle.solid r="11" {},
                    NodeKind::End => { circle r="11" {} circle.solid r="6" {} },
                    NodeKind::Fork | NodeKind::Join(_) => g.solid { (rectangle(size, 2.0)) },
                    NodeKind::Decision => path d=(format!("M{0} 0l14 {1}H{2}L{x} 0l-14 {y}H{3}z", -x, -y, x - 14.0, 14.0 - x)) {},
                    NodeKind::Action(_) | NodeKind::State { is_final: false } => (rectangle(size, 12.0)),
                    NodeKind::Call(_) | NodeKind::State { is_final: true } => {
                        (rectangle(size, 12.0)) (rectangle(size.padded(-8.0, -8.0), 8.0))
                    },
                }
                (label.render())
                @if let Some(step) = step { (self.numbers.place(step, (x - self.numbers.width(step)).max(10.0), -y - 3.0)) }
            }
        }
    }

    fn edge(&self, arrow: &Arrow, layout: &Layout) -> Markup {
        let ids = Vec::from_iter(arrow.transitions.iter().map(|id| id.index().to_string()));
        let standing = arrow.transitions.iter().map(|&id| self.standings.transition(id)).max();
        html! {
            path.edge d=(layout.path(arrow.ends.map(Part::Node))) data-transitions=(ids.join(" "))
                data-standing=[standing.map(Standing::word)] {}
        }
    }

    /// An arrow's labels, one above the other.
    fn labels(&self, arrow: &Arrow, anchor: Point) -> Markup {
        let size = arrow.label_size();
        let x = anchor.x - arrow.numbers_width / 2.0;
        let mut bottom = anchor.y - size.height / 2.0;
        let rows = arrow.labels.iter().map(|(id, label)| {
            let height = label.size().height + 2.0;
            bottom += height;
            (*id, label, Point { x, y: bottom - height / 2.0 }, Size::new(size.width, height - 1.0))
        });
        html! {
            @for (id, label, centre, size) in rows {
                @let transition = &self.model[id];
                @let action = transition.action.and_then(|action| self.model[action].doc.as_ref());
                g.label data-transitions=(id.index()) data-shade=[self.shade(self.risk_on_edge(id))]
                    data-standing=(self.standings.transition(id).word()) transform=(at(centre)) {
                    title {
                        (self.model.arrow(id))
                        @for line in [&transition.rule, &transition.output, &transition.doc].into_iter().flatten().chain(action) {
                            "\n" (line)
                        }
                    }
                    (rectangle(size, 4.0)) (label.render())
                    @if arrow.numbers_width > 0.0 { (self.numbers.place(id, size.width / 2.0, 0.0)) }
                }
            }
        }
    }
}

impl Arrow {
    fn label_size(&self) -> Size {
        let sizes = self.labels.iter().map(|(_, label)| label.size().padded(10.0, 2.0));
        // The arrow runs through the middle of labels and numbers together, which must lie within the labels.
        let least = if self.numbers_width > 0.0 { self.numbers_width + 16.0 } else { 0.0 };
        sizes.fold(Size::new(least, 0.0), |all, next| {
            Size::new(all.width.max(next.width), all.height + next.height)
        })
    }
}

/// The box around a nested activity.
fn frame(name: &str, Bounds { centre, size }: Bounds) -> Markup {
    html! {
        g.frame transform=(at(centre)) {
            (rectangle(size, 10.0))
            text x=(8.0 - size.width / 2.0) y=(10.0 - size.height / 2.0) { (name) }
        }
    }
}

fn note(risk: Risk) -> String {
    if risk > Risk::ZERO { format!("risk {risk}") } else { String::new() }
}

fn at(centre: Point) -> String {
    format!("translate({:.0} {:.0})", centre.x, centre.y)
}

fn rectangle(Size { width, height }: Size, radius: f64) -> Markup {
    html! { rect x=(-width / 2.0) y=(-height / 2.0) width=(width) height=(height) rx=(radius) {} }
}

fn observed_note(is_observed: bool) -> &'static str {
    if is_observed { "observed" } else { "" }
}
