//! The edges on which each guard is at its limits, and well inside them.
//!
//! A guard is open on its own edge. It is shut on the edge of a rival: another outcome of the decision, or another
//! transition of that state and action. With no rival, nothing tries it, so that is no goal.

use super::{Goal, GuardLimit, Side};
use crate::draft::Kind;
use crate::explore::StateGraph;
use crate::graph::{EdgeId, ROOT};
use crate::model::{Condition, Guard, TransitionId};
use crate::{Map, Model, Set};

/// So much further from a limit than the nearest values is well inside, if the model gets that far.
const WELL_INSIDE: u64 = 2;

#[derive(Default)]
pub(super) struct GuardMarks {
    pub limits: Vec<(Goal, Vec<EdgeId>)>,
    pub insides: Vec<(Goal, Vec<EdgeId>)>,
    pub untried: Vec<TransitionId>,
}

/// Where one test decides a guard in one way.
struct Sightings {
    /// Each edge, with its distance from the limit.
    edges: Vec<(EdgeId, u64)>,
    /// The least distance in a state where no edge tries the guard.
    nearest_untried: u64,
}

#[derive(Default)]
struct Survey {
    sightings: Map<(TransitionId, GuardLimit), Sightings>,
    /// Scratch space.
    decisive: Vec<usize>,
}

pub(super) fn guard_marks(model: &Model, states: &StateGraph) -> GuardMarks {
    let mut marks = GuardMarks::default();
    if !model.transitions.iter().any(|transition| matches!(transition.guard, Guard::If(_))) {
        return marks;
    }
    let mut sightings = survey(model, states).sightings;
    // A guard that no single test ever shuts must still be found shut. For any other, that is no further goal.
    let shut_by_a_test = sightings
        .iter()
        .filter(|((_, limit), seen)| !limit.is_open && limit.test.is_some() && !seen.edges.is_empty());
    let shut_by_a_test = Set::from_iter(shut_by_a_test.map(|(&(id, _), _)| id));
    sightings.retain(|(id, limit), _| limit.test.is_some() || !shut_by_a_test.contains(id));
    sightings.sort_keys();

    for ((id, limit), Sightings { edges, nearest_untried }) in sightings {
        let distances = || edges.iter().map(|&(_, distance)| distance);
        let nearest = distances().min().unwrap_or(u64::MAX);
        // In an activity, a shut guard with no rival only makes a branch wait.
        if nearest_untried < nearest && model.kind == Kind::Lts && marks.untried.last() != Some(&id) {
            marks.untried.push(id);
        }
        let Some(furthest) = distances().max() else { continue };
        let within = |low: u64, high: u64| {
            edges
                .iter()
                .filter(|(_, distance)| (low..=high).contains(distance))
                .map(|&(edge, _)| edge)
                .collect()
        };
        marks.limits.push((Goal::Guard(id, limit), within(nearest, nearest)));
        if limit.is_open && furthest > nearest {
            let inside = furthest.min(nearest.saturating_add(WELL_INSIDE));
            marks.insides.push((Goal::Inside(id, limit), within(inside, furthest)));
        }
    }
    marks
}

fn survey(model: &Model, states: &StateGraph) -> Survey {
    let (graph, program) = (&states.graph, &states.program);
    let mut survey = Survey::default();
    let mut open = Vec::new();
    for node in graph.node_ids().filter(|&node| node != ROOT) {
        let state = states.state(node);
        // Edges are in the order of their exits.
        let mut edges = graph.exits(node).peekable();
        for site in program.movable(state) {
            let action =
                |exit| program.transitions[program.exits[exit as ritedap_machine::ExitId].transition].action;
            for rivals in program.sites[site].exits.chunk_by(|&a, &b| action(a) == action(b)) {
                open.clear();
                while let Some(edge) =
                    edges.next_if(|&edge| states.details[edge].choice.exit <= rivals[rivals.len() - 1])
                {
                    open.push(edge);
                }
                for &exit in rivals {
                    let id = program.exits[exit].transition;
                    let Guard::If(condition) = &model[id].guard else { continue };
                    match open.iter().position(|&edge| states.details[edge].choice.exit == exit) {
                        Some(own) => survey.add(id, condition, state.values(), true, &open[own..=own]),
                        None => survey.add(id, condition, state.values(), false, &open),
                    }
                }
            }
        }
    }
    survey
}

impl Survey {
    /// Notes that `edges` find a guard open, or shut, with these values.
    fn add(
        &mut self,
        id: TransitionId,
        condition: &Condition,
        values: &[i64],
        is_open: bool,
        edges: &[EdgeId],
    ) {
        self.decisive.clear();
        condition.decisive(values, &mut self.decisive);
        let mut note = |limit, distance| {
            let sightings = self.sightings.entry((id, limit));
            let sightings = sightings.or_insert(Sightings { edges: Vec::new(), nearest_untried: u64::MAX });
            for &edge in edges {
                sightings.edges.push((edge, distance));
            }
            if edges.is_empty() {
                sightings.nearest_untried = sightings.nearest_untried.min(distance);
            }
        };
        for &test in &self.decisive {
            if let Some(margin) = condition.tests[test].margin(values) {
                note(GuardLimit { test: Some(test), is_open, side: margin.side.into() }, margin.distance);
            }
        }
        if self.decisive.is_empty() && !is_open {
            note(GuardLimit { test: None, is_open, side: Side::At }, 0);
        }
    }
}
