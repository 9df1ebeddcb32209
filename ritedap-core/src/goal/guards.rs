//! The edges on which each guard is at its limits, and well inside them.
//!
//! A guard is open on its own edge. It is shut on the edge of a rival: another outcome of the decision, or another
//! transition of that state and action. With no rival, nothing tries it, so that is no goal.

use ritedap_machine::ExitId;

use super::{Goal, GuardLimit, Side};
use crate::draft::Kind;
use crate::explore::StateGraph;
use crate::graph::{EdgeId, ROOT};
use crate::model::{Condition, Guard, TransitionId};
use crate::{Map, Model, Set};

/// So much further from a limit than the nearest values is well inside, if the model gets that far.
pub(crate) const WELL_INSIDE: u64 = 2;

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
    let shut_tests =
        sightings.keys().filter(|(_, limit)| !limit.is_open).map(|&(id, limit)| (id, limit.test));
    let shut_tests = Set::from_iter(shut_tests);
    // Where not all that is open is an edge, a guard is untried if it has no `else`, and a test was never seen to shut it.
    let is_untried_in_sample = |id: TransitionId| {
        let Guard::If(condition) = &model[id].guard else { return false };
        let is_never_shut = |test| !shut_tests.contains(&(id, Some(test)));
        model.rivals(id).all(|rival| matches!(model[rival].guard, Guard::If(_)))
            && (0..condition.tests.len()).any(is_never_shut)
    };

    for ((id, limit), Sightings { edges, nearest_untried }) in sightings {
        let distances = || edges.iter().map(|&(_, distance)| distance);
        let nearest = distances().min().unwrap_or(u64::MAX);
        // In an activity, a shut guard with no rival only makes a branch wait.
        let is_untried = if has_all_edges(model, states, id) {
            nearest_untried < nearest
        } else {
            is_untried_in_sample(id)
        };
        if is_untried && model.kind == Kind::Lts && marks.untried.last() != Some(&id) {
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
        // A part cannot show that the model gets no nearer, or no further.
        let is_nearest = nearest == 0 || !states.is_part();
        let goal = if is_nearest { Goal::Guard(id, limit) } else { Goal::NearLimit(id, limit) };
        marks.limits.push((goal, within(nearest, nearest)));
        let well_inside = nearest.saturating_add(WELL_INSIDE);
        if limit.is_open && furthest > nearest && (furthest >= well_inside || !states.is_part()) {
            let inside = furthest.min(well_inside);
            marks.insides.push((Goal::Inside(id, limit), within(inside, furthest)));
        }
    }
    marks
}

/// Whether the graph has an edge wherever a transition, or one of its rivals, is open, and shows where none is.
fn has_all_edges(model: &Model, states: &StateGraph, id: TransitionId) -> bool {
    !states.is_part() && model[id].action.is_none_or(|action| model[action].arguments.is_empty())
}

fn survey(model: &Model, states: &StateGraph) -> Survey {
    let (graph, program) = (&states.graph, &states.program);
    let mut survey = Survey::default();
    let mut of_rivals = Vec::new();
    for node in graph.node_ids().filter(|&node| node != ROOT) {
        let state = states.state(node);
        let mut edges = graph.exits(node).peekable();
        for rivals in program.rivals(state) {
            of_rivals.clear();
            while let Some(edge) =
                edges.next_if(|&edge| states.details[edge].choice.exit <= rivals[rivals.len() - 1])
            {
                of_rivals.push(edge);
            }
            let first = program.exits[rivals[0]].transition;
            match model[first].action {
                Some(action) if !model[action].arguments.is_empty() => {
                    let mut bound = state.clone();
                    for open in of_rivals
                        .chunk_by(|&a, &b| states.details[a].arguments == states.details[b].arguments)
                    {
                        program.bind(&mut bound, action, states.arguments(open[0]));
                        survey.add_rivals(model, states, rivals, bound.cells(), open);
                    }
                }
                _ if of_rivals.is_empty() && states.is_part() => {}
                _ => survey.add_rivals(model, states, rivals, state.cells(), &of_rivals),
            }
        }
    }
    survey
}

impl Survey {
    /// Notes what the guards of some rivals come to with these values, where `open` are the edges that take them.
    fn add_rivals(
        &mut self,
        model: &Model,
        states: &StateGraph,
        rivals: &[ExitId],
        values: &[i64],
        open: &[EdgeId],
    ) {
        for &exit in rivals {
            let id = states.program.exits[exit].transition;
            let Guard::If(condition) = &model[id].guard else { continue };
            match open.iter().position(|&edge| states.details[edge].choice.exit == exit) {
                Some(own) => self.add(id, condition, values, true, &open[own..=own]),
                // It is open, but leads out of the part.
                None if states.is_part() && condition.term.eval(values) != Some(0) => {}
                None => self.add(id, condition, values, false, open),
            }
        }
    }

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
