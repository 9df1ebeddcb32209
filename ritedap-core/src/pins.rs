//! Scenarios that pass given waypoints in order, completed the cheapest way.

use crate::explore::StateGraph;
use crate::graph::{Direction, Edge, Graph, Node, Path, Paths, TooLarge};
use crate::limits::Meter;
use crate::model::{Pin, Target};
use crate::text::some_of;
use crate::{Diagnostic, Error, ErrorKind, Model};

/// Finds paths through waypoints. All its searches share one limit of work.
pub(crate) struct Follower<'f> {
    model: &'f Model,
    states: &'f StateGraph,
    meter: Meter,
}

/// How far a path has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    passed: usize,
    has_moved: bool,
}

/// Fails with an error for each pin that cannot be followed.
pub(crate) fn check_pins(model: &Model, states: &StateGraph) -> Result<(), Error> {
    let follower = Follower::new(model, states);
    let mut errors = Vec::new();
    for pin in &model.pins {
        if follower.pin(&states.graph, pin)?.is_none() {
            errors.push(follower.why_not(&format!("pin `{}`", pin.name), &pin.targets)?);
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Model, errors)) }
}

impl<'f> Follower<'f> {
    pub fn new(model: &'f Model, states: &'f StateGraph) -> Self {
        Self { model, states, meter: Meter::new(&model.limits) }
    }

    /// A pin's path within `graph`.
    pub fn pin(&self, graph: &Graph, pin: &Pin) -> Result<Option<Path>, Error> {
        self.cheapest(graph, &pin.targets).map_err(|error| error.or_at(pin.span))
    }

    /// The cheapest path of `graph` through `targets`.
    pub fn cheapest(&self, graph: &Graph, targets: &[Target]) -> Result<Option<Path>, Error> {
        let model = self.model;
        let step = |Progress { mut passed, .. }, edge: &Edge, goals: &mut Vec<_>| {
            goals.clear();
            if targets.get(passed).is_some_and(|target| target.is_taken(model, edge.transition)) {
                passed += 1;
            }
            if targets.get(passed).is_some_and(|target| target.is_reached(model, edge.transition)) {
                passed += 1;
            }
            Some(Progress { passed, has_moved: edge.transition.is_some() })
        };
        // `graph` may let scenarios stop anywhere, but a pin goes on to the end.
        let can_stop = |progress: Progress, node: &Node| {
            let is_end = node.can_stop && self.states.graph.nodes[node.state].can_stop;
            is_end && progress.has_moved && progress.passed == targets.len()
        };
        let help = "give it fewer stops, or the model fewer pins";
        let product = graph.product(&model.limits, Progress { passed: 0, has_moved: false }, step, can_stop);
        let product = product.map_err(|TooLarge| {
            Error::limit(format!("following a pin is past the limit of {} states", model.limits.states), help)
        })?;
        self.meter.spend(24 * product.edges.len(), "following the pins", help)?;

        let paths = Paths::new(&product, Direction::FromRoot, Edge::weight);
        let ends = product.node_ids().filter(|&node| product.nodes[node].can_stop);
        Ok(ends.min_by_key(|&node| paths.distance(node)).map(|node| product.origins(&paths.path(node))))
    }

    /// The error of `targets` that no path passes. It blames the first one that is too many.
    pub fn why_not(&self, what: &str, targets: &[Target]) -> Result<Diagnostic, Error> {
        let (mut possible, mut impossible) = (0, targets.len());
        let mut longest = None;
        while impossible - possible > 1 {
            let middle = possible.midpoint(impossible);
            match self.cheapest(&self.states.graph, &targets[..middle])? {
                Some(path) => (possible, longest) = (middle, Some(path)),
                None => impossible = middle,
            }
        }
        let guilty = &targets[possible];
        let after =
            targets[..possible].last().map_or_else(String::new, |last| format!(" after `{}`", last.text));
        let message = format!("{what} cannot be followed: no scenario passes `{}`{after}", guilty.text);
        let path = longest.map(|path| {
            let story = some_of(self.states.scenario(self.model, &path).story(), 40);
            format!("{story} (the cheapest that passes the stops before it)")
        });
        let error = Diagnostic::new(guilty.span, message, "list the stops in an order that the model allows");
        Ok(Diagnostic { path, ..error })
    }
}
