//! Scenarios that pass given waypoints in order, completed the cheapest way.

use ritedap_machine::{Program, Trace};

use crate::explore::StateGraph;
use crate::graph::{Direction, Edge, EdgeId, Graph, Node, Path, Paths, TooLarge};
use crate::limits::Meter;
use crate::model::{Pin, Target, VariableId};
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
            errors.push(follower.why_not(&format!("pin `{}`", pin.name), &pin.inputs, &pin.targets)?);
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Model, errors)) }
}

/// The trace that a pin spells out, if it gives every input and argument and leaves out no step or outcome.
pub(crate) fn spelled_out(program: &Program, pin: &Pin) -> Option<Trace> {
    let inputs = pin.inputs.iter().map(|&(_, value)| value).collect();
    let words = Vec::from_iter(pin.targets.iter().map(|target| target.text.as_str()));
    program.follow_names(inputs, &words).ok()
}

impl<'f> Follower<'f> {
    pub fn new(model: &'f Model, states: &'f StateGraph) -> Self {
        Self { model, states, meter: Meter::new(&model.limits) }
    }

    /// A pin's path within `graph`. If the pin is the start of a scenario, step for step, it is taken as that.
    pub fn pin(&self, graph: &Graph, pin: &Pin) -> Result<Option<Path>, Error> {
        let follow = || {
            if let Some(prefix) = self.as_prefix(pin)
                && let Some(path) = self.finish(graph, &prefix)?
            {
                return Ok(Some(path));
            }
            self.cheapest(graph, &pin.inputs, &pin.targets)
        };
        follow().map_err(|error: Error| error.or_at(pin.span))
    }

    fn as_prefix(&self, pin: &Pin) -> Option<Path> {
        self.states.path(&spelled_out(&self.states.program, pin)?)
    }

    /// The cheapest path of `graph` that starts with `prefix`.
    fn finish(&self, graph: &Graph, prefix: &[EdgeId]) -> Result<Option<Path>, Error> {
        self.search(graph, prefix.len(), |passed, edge| match prefix.get(passed) {
            Some(&next) => (edge.origin == next).then_some(passed + 1),
            None => Some(passed),
        })
    }

    /// The cheapest path of `graph` that starts with `inputs` and passes `targets`.
    pub fn cheapest(
        &self,
        graph: &Graph,
        inputs: &[(VariableId, i64)],
        targets: &[Target],
    ) -> Result<Option<Path>, Error> {
        self.search(graph, targets.len(), |passed, edge| self.advance(inputs, targets, passed, edge))
    }

    /// Whether a path of the explored graph is a way to follow a pin, though perhaps not the cheapest.
    pub fn is_pin(&self, path: &[EdgeId], pin: &Pin) -> bool {
        if let Some(prefix) = self.as_prefix(pin) {
            return path.starts_with(&prefix);
        }
        let mut edges = path.iter().map(|&edge| &self.states.graph.edges[edge]);
        let passed = edges.try_fold(0, |passed, edge| self.advance(&pin.inputs, &pin.targets, passed, edge));
        passed == Some(pin.targets.len())
    }

    /// How many of `targets` are passed after an edge, unless it starts with other inputs.
    fn advance(
        &self,
        inputs: &[(VariableId, i64)],
        targets: &[Target],
        mut passed: usize,
        edge: &Edge,
    ) -> Option<usize> {
        let (model, states) = (self.model, self.states);
        if edge.transition.is_none() {
            let values = states.state(states.graph.edges[edge.origin].to).values();
            if inputs.iter().any(|&(input, value)| values[input.index()] != value) {
                return None;
            }
        }
        let next = |passed: usize| targets.get(passed).filter(|target| self.is_in_calls(edge, target));
        if next(passed).is_some_and(|target| {
            target.is_taken(model, edge.transition) && target.has_arguments(states.arguments(edge.origin))
        }) {
            passed += 1;
        }
        if next(passed).is_some_and(|target| target.is_reached(model, edge.transition)) {
            passed += 1;
        }
        Some(passed)
    }

    fn is_in_calls(&self, edge: &Edge, target: &Target) -> bool {
        if target.calls.is_empty() {
            return true;
        }
        let program = &self.states.program;
        let site = program.exits[self.states.details[edge.origin].choice.exit].from;
        let calls = program.callers(site).map(|caller| program.sites[caller].node);
        edge.transition.is_some() && calls.eq(target.calls.iter().rev().copied())
    }

    /// The cheapest whole path on which `advance` counts from 0 to `goal`, and refuses no edge.
    fn search(
        &self,
        graph: &Graph,
        goal: usize,
        advance: impl Fn(usize, &Edge) -> Option<usize>,
    ) -> Result<Option<Path>, Error> {
        let model = self.model;
        let step = |progress: Progress, edge: &Edge, goals: &mut Vec<_>| {
            goals.clear();
            Some(Progress { passed: advance(progress.passed, edge)?, has_moved: edge.transition.is_some() })
        };
        // `graph` may let scenarios stop anywhere, but a pin goes on to the end.
        let can_stop = |progress: Progress, node: &Node| {
            let is_end = node.can_stop && self.states.graph.nodes[node.state].can_stop;
            is_end && progress.has_moved && progress.passed == goal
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
    pub fn why_not(
        &self,
        what: &str,
        inputs: &[(VariableId, i64)],
        targets: &[Target],
    ) -> Result<Diagnostic, Error> {
        let (mut possible, mut impossible) = (0, targets.len());
        let mut longest = None;
        while impossible - possible > 1 {
            let middle = possible.midpoint(impossible);
            match self.cheapest(&self.states.graph, inputs, &targets[..middle])? {
                Some(path) => (possible, longest) = (middle, Some(path)),
                None => impossible = middle,
            }
        }
        let Some(guilty) = targets.get(possible) else {
            let message = format!("{what} cannot be followed: no scenario starts with its inputs");
            return Ok(Diagnostic::new(self.model.span, message, "give it other values"));
        };
        let after =
            targets[..possible].last().map_or_else(String::new, |last| format!(" after `{}`", last.text));
        let message = format!("{what} cannot be followed: no scenario passes `{}`{after}", guilty.text);
        let path = longest.map(|path| {
            let story = some_of(self.states.scenario(self.model, &path).story(), 40);
            format!("{story} (the cheapest that passes the stops before it)")
        });
        let mut help = "list the stops in an order that the model allows".to_owned();
        if self.states.is_part() {
            help +=
                ". It is too large to search whole, so if it does allow them, give more of the steps between";
        }
        let error = Diagnostic::new(guilty.span, message, help);
        Ok(Diagnostic { path, ..error })
    }
}
