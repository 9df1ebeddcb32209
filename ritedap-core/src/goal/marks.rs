//! Marks each edge of the explored graph with the goals that taking it meets.

use ritedap_machine::Event;

use super::{Goal, GuardLimit, Side};
use crate::explore::StateGraph;
use crate::graph::{EdgeId, GoalId, Groups, VertexId};
use crate::model::{ActionId, ActivityId, Condition, Guard, RequirementId, TransitionId, VariableId};
use crate::{Map, Model, Set};

/// Marks the edges, and returns the goals by their ids.
pub(crate) fn mark_goals(model: &Model, states: &mut StateGraph) -> Set<Goal> {
    let mut table = Set::default();
    table.extend(ActionId::all(model.actions.len()).map(Goal::Action));
    table.extend(model.transition_ids().map(Goal::Transition));
    table.extend(RequirementId::all(model.requirements.len()).map(Goal::Requirement));
    let mut intern = |goal| GoalId::new(table.insert_full(goal).0);

    let of_transition = Vec::from_iter(
        model.transition_ids().map(|id| Vec::from_iter(goals_of(model, id).into_iter().map(&mut intern))),
    );
    // Goals, each with the index of the edge or the node that holds it.
    let mut on_edges = Vec::new();
    let mut in_states = Vec::new();
    for (edge, goal) in changes(model, states) {
        on_edges.push((edge.index(), intern(goal)));
    }
    for ((id, limit), nearest) in guard_limits(model, states) {
        let goal = intern(Goal::Guard(id, limit));
        let marks = if limit.is_open { &mut on_edges } else { &mut in_states };
        for holder in nearest.holders {
            marks.push((holder, goal));
        }
    }
    let by_edge = Groups::new(states.graph.edges.len(), &on_edges);
    let by_state = Groups::new(states.graph.len(), &in_states);

    let mut met = Vec::new();
    for id in states.graph.edge_ids() {
        let edge = states.graph.edges[id];
        met.clear();
        match edge.transition {
            Some(transition) => met.extend_from_slice(&of_transition[transition]),
            None => met.extend(goals_of_start(model, states.state(edge.to).values()).map(&mut intern)),
        }
        met.extend_from_slice(by_edge.of(id.index()));
        met.extend_from_slice(by_state.of(edge.to.index()));
        states.graph.mark(id, &met);
    }
    table
}

/// What taking a transition meets in any state.
fn goals_of(model: &Model, id: TransitionId) -> Set<Goal> {
    let transition = &model[id];
    let mut goals = Set::from_iter(transition.action.map(Goal::Action));
    goals.insert(Goal::Transition(id));
    let of_action = transition.action.iter().flat_map(|&action| &model[action].covers);
    let requirements = of_action.chain(&transition.covers).chain(&model[transition.to].covers);
    goals.extend(requirements.map(|&id| Goal::Requirement(id)));
    goals
}

/// What starting with these values meets.
fn goals_of_start(model: &Model, values: &[i64]) -> impl Iterator<Item = Goal> {
    let requirements = model[model[ActivityId::MODEL].start].covers.iter().map(|&id| Goal::Requirement(id));
    let inputs = VariableId::all(values.len()).filter(|&id| model[id].first.is_none());
    requirements.chain(inputs.map(|id| Goal::Input(id, values[id.index()])))
}

/// Each edge on which an effect changes its variable, with that goal.
fn changes(model: &Model, states: &StateGraph) -> Vec<(EdgeId, Goal)> {
    let mut changes = Vec::new();
    let mut scratch = states.state(VertexId::new(1)).clone();
    for (index, edge) in states.graph.edges.iter().enumerate() {
        if edge.transition.is_none_or(|id| model[id].effects.is_empty()) {
            continue;
        }
        scratch.clone_from(states.state(edge.from));
        states.program.apply_with(&mut scratch, states.details[index].choice, &mut |event| {
            if let Event::Changed(transition, effect) = event {
                changes.push((EdgeId::new(index), Goal::Assignment(transition, effect)));
            }
        });
    }
    changes
}

/// Where a guard is nearest to one of its limits.
struct Nearest {
    distance: u64,
    /// The indices of the edges on which it is open so, or of the nodes in which it is shut so.
    holders: Vec<usize>,
}

#[derive(Default)]
struct GuardLimits {
    nearest: Map<(TransitionId, GuardLimit), Nearest>,
    /// Scratch space.
    decisive: Vec<usize>,
}

/// Each side of each test of each guard, sorted.
fn guard_limits(model: &Model, states: &StateGraph) -> Map<(TransitionId, GuardLimit), Nearest> {
    let StateGraph { graph, program, .. } = states;
    let mut limits = GuardLimits::default();
    if !model.transitions.iter().any(|transition| matches!(transition.guard, Guard::If(_))) {
        return limits.nearest;
    }
    for node in states.expanded_nodes() {
        let state = states.state(node);
        // Edges are in the order of their exits, so an exit that has none is shut.
        let mut edges = graph.exits(node).indices();
        for site in program.movable(state) {
            for &exit in &program.sites[site].exits {
                let is_open = !edges.is_empty() && states.details[edges.start].choice.exit == exit;
                let id = program.exits[exit].transition;
                if let Guard::If(condition) = &model[id].guard {
                    let holder = if is_open { edges.start } else { node.index() };
                    limits.probe(id, condition, state.values(), is_open, holder);
                }
                if is_open {
                    edges.start += 1;
                }
            }
        }
    }

    // A guard that no single test ever shuts must still be found shut. For any other, that is no further goal.
    let mut nearest = limits.nearest;
    let shut_by_a_test = nearest.keys().filter(|(_, limit)| !limit.is_open && limit.test.is_some());
    let shut_by_a_test = Set::from_iter(shut_by_a_test.map(|&(id, _)| id));
    nearest.retain(|(id, limit), _| limit.test.is_some() || !shut_by_a_test.contains(id));
    nearest.sort_keys();
    nearest
}

impl GuardLimits {
    /// Notes that a guard is open on the edge `holder`, or shut in the node `holder`.
    fn probe(
        &mut self,
        id: TransitionId,
        condition: &Condition,
        values: &[i64],
        is_open: bool,
        holder: usize,
    ) {
        self.decisive.clear();
        condition.decisive(values, &mut self.decisive);
        let mut note = |limit, distance| {
            let nearest =
                self.nearest.entry((id, limit)).or_insert(Nearest { distance, holders: Vec::new() });
            if distance < nearest.distance {
                *nearest = Nearest { distance, holders: Vec::new() };
            }
            if distance == nearest.distance {
                nearest.holders.push(holder);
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
