//! Errors of the model that a route runs into. Each is a vertex with no way on.

use std::mem::discriminant;

use ritedap_machine::{StepError, Trace};

use super::{EdgeId, Exits, Route, Routes, VertexId, WayOut};

/// What is wrong with the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Problem {
    /// A guard of an action without arguments, or of an outcome, is undefined.
    Guard(StepError),
    /// A guard is undefined for the arguments of the last step, which therefore is not legal.
    Arguments(StepError),
    /// The last choice's effects are wrong, or the first state is.
    Effect(StepError),
    /// Nothing is open, and a scenario may not stop.
    Stuck,
}

/// A problem, and a way to it.
#[derive(Debug)]
pub(crate) struct ModelError {
    pub problem: Problem,
    pub trace: Trace,
}

impl Problem {
    /// Whether both are one mistake in the model's text, whatever the values.
    pub fn is_like(self, other: Self) -> bool {
        let culprit = |problem| match problem {
            Self::Guard(error) | Self::Arguments(error) | Self::Effect(error) => match error {
                StepError::Undefined(transition) => (0, transition.index(), 0),
                StepError::OutOfBounds { transition, element, .. } => (1, transition.index(), element),
                StepError::OutOfRange { transition, effect, .. } => (2, transition.index(), effect),
                StepError::Broken(property) => (3, property, 0),
            },
            Self::Stuck => (0, 0, 0),
        };
        discriminant(&self) == discriminant(&other) && culprit(self) == culprit(other)
    }
}

impl Routes {
    /// What is wrong in a vertex.
    pub fn problem(&mut self, vertex: VertexId) -> Option<Problem> {
        self.exits(vertex);
        self.vertices[vertex].problem
    }

    pub fn has_met_error(&self) -> bool {
        self.first_error.is_some()
    }

    /// The first error that any route or search has met.
    pub fn first_error(&self) -> Option<ModelError> {
        let end = self.first_error?;
        let mut start = end;
        let mut edges = Vec::new();
        while let Some(edge) = self.vertices[start].entry {
            edges.push(edge);
            start = self.source(edge);
        }
        edges.reverse();
        let trace = self.trace(&Route { inputs: self.inputs(start), edges, steps: 0, end });
        Some(ModelError { problem: self.vertices[end].problem?, trace })
    }

    /// A step checks each `always` itself, but nothing has checked the state before the first.
    pub(super) fn check_first_state(&mut self, vertex: VertexId) {
        if let Some(property) = self.program.broken(self.state(vertex)) {
            self.fail(vertex, Problem::Effect(StepError::Broken(property)));
        }
    }

    /// Makes a vertex a dead end, and returns its exits.
    pub(super) fn fail(&mut self, id: VertexId, problem: Problem) -> Exits {
        let vertex = &mut self.vertices[id];
        vertex.problem = Some(problem);
        vertex.exits = Some(Exits::NONE);
        vertex.way_out = WayOut::None;
        self.first_error.get_or_insert(id);
        Exits::NONE
    }

    /// Lets an edge lead to a dead end of its own, and returns that.
    pub(super) fn fail_edge(&mut self, edge: EdgeId, problem: Problem) -> VertexId {
        let to = self.add_vertex(self.state(self.source(edge)).clone(), 0, Some(edge));
        self.fail(to, problem);
        self.edges[edge].to = Some(to);
        to
    }
}
