//! Where boxes and arrows go. `dugong`, a port of dagre, places them, and gives each label room on its own arrow.

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, LayoutError, NodeLabel};
use ritedap_core::model::{ActivityId, NodeId};

pub(super) use dugong::Point;

const LOOP_WIDTH: f64 = 21.0;
/// How far from its label an arrow may begin to bend. A wider bend would cut the corner, and miss the label.
const BEND_AT_LABEL: f64 = 16.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub width: f64,
    pub height: f64,
}

/// Where a node or a frame has been placed.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub centre: Point,
    pub size: Size,
}

/// A drawing from top to bottom.
pub(super) struct Layout(Graph<NodeLabel, EdgeLabel, GraphLabel>);

/// Something that has a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// The dot that points at a state machine's first state.
    Entry,
    Node(NodeId),
    /// The box around a nested activity.
    Frame(ActivityId),
}

impl Part {
    fn key(self) -> String {
        match self {
            Self::Entry => "entry".to_owned(),
            Self::Node(id) => format!("node {}", id.index()),
            Self::Frame(id) => format!("frame {}", id.index()),
        }
    }
}

impl Size {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height }
    }

    pub fn padded(self, across: f64, down: f64) -> Self {
        Self::new(self.width + across, self.height + down)
    }
}

impl Layout {
    pub fn new() -> Self {
        let mut graph = Graph::new(GraphOptions { multigraph: true, compound: true, directed: true });
        let gaps = GraphLabel { nodesep: 28.0, ranksep: 34.0, edgesep: 14.0, ..GraphLabel::default() };
        graph.set_graph(GraphLabel { marginx: 16.0, marginy: 16.0, ..gaps });
        Self(graph)
    }

    /// Of the arrows in a cycle, the one that leads back towards the first node points up.
    pub fn add_node(&mut self, part: Part, Size { width, height }: Size, frame: Option<Part>) {
        self.0.set_node(part.key(), NodeLabel { width, height, ..NodeLabel::default() });
        if let Some(frame) = frame {
            self.0.set_node(frame.key(), NodeLabel::default()).set_parent(part.key(), frame.key());
        }
    }

    pub fn add_arrow(&mut self, [from, to]: [Part; 2], Size { width, height }: Size) {
        self.0.set_edge_with_label(
            from.key(),
            to.key(),
            EdgeLabel { width, height, weight: 1.0, ..EdgeLabel::default() },
        );
    }

    /// Places everything, and returns the size of the whole.
    pub fn place(&mut self) -> Result<Size, LayoutError> {
        dugong::layout(&mut self.0)?;
        Ok(Size::new(self.0.graph().width.ceil(), self.0.graph().height.ceil()))
    }

    pub fn node(&self, part: Part) -> Bounds {
        let node = self.0.node(&part.key()).expect("the node was added");
        Bounds { centre: point(node.x, node.y), size: Size::new(node.width, node.height) }
    }

    /// The centre of an arrow's label.
    pub fn label(&self, ends: [Part; 2]) -> Point {
        let arrow = self.arrow(ends);
        match self.loop_start(ends) {
            Some(side) => Point { x: side.x + LOOP_WIDTH + arrow.width / 2.0, ..side },
            None => point(arrow.x, arrow.y),
        }
    }

    /// An arrow as SVG path data, with its corners rounded.
    pub fn path(&self, ends: [Part; 2]) -> String {
        if let Some(Point { x, y }) = self.loop_start(ends) {
            return format!("M{x:.0} {:.0}c{1} -14 {1} 30 0 16", y - 8.0, LOOP_WIDTH * 1.4);
        }
        let points @ [first, .., last] = &self.arrow(ends).points[..] else { return String::new() };
        let label = (self.arrow(ends).width > 0.0).then(|| self.label(ends));
        let pair = |point: &Point| format!("{:.0} {:.0}", point.x, point.y);
        let bends = points.array_windows().map(|[before, corner, after]| {
            let has_label = label.is_some_and(|label| distance(&label, corner) < 1.0);
            let limit = if has_label { BEND_AT_LABEL } else { f64::INFINITY };
            let [start, end] = [before, after].map(|neighbour| towards(corner, neighbour, limit));
            format!("L{}Q{} {}", pair(&start), pair(corner), pair(&end))
        });
        format!("M{}{}L{}", pair(first), String::from_iter(bends), pair(last))
    }

    /// The right side of a node that an arrow leads back to. All the room from there to the label is free, so a
    /// loop can stay close, however far away the layout puts its label.
    fn loop_start(&self, [from, to]: [Part; 2]) -> Option<Point> {
        let Bounds { centre, size } = self.node(from);
        (from == to).then_some(Point { x: centre.x + size.width / 2.0, ..centre })
    }

    fn arrow(&self, [from, to]: [Part; 2]) -> &EdgeLabel {
        self.0.edge(&from.key(), &to.key(), None).expect("the arrow was added")
    }
}

/// The point halfway from one to the other, or at `limit` if that is nearer.
fn towards(from: &Point, to: &Point, limit: f64) -> Point {
    let share = (limit / distance(from, to)).min(0.5);
    Point { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) }
}

fn distance(a: &Point, b: &Point) -> f64 {
    (a.x - b.x).hypot(a.y - b.y)
}

fn point(x: Option<f64>, y: Option<f64>) -> Point {
    Point { x: x.unwrap_or_default(), y: y.unwrap_or_default() }
}
