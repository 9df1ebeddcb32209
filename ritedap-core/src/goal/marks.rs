//! Marks each edge of the explored graph with the goals that taking it meets, whatever came before.

use super::Goal;
use super::guards::{GuardMarks, guard_marks};
use super::values::value_marks;
use crate::explore::StateGraph;
use crate::graph::{EdgeId, GoalId, Groups};
use crate::model::{ActionId, ActivityId, RequirementId, TransitionId, VariableId};
use crate::{Model, Set};

/// The goals that single edges meet.
#[derive(Debug)]
pub(crate) struct Marks {
    /// By id. The basic ones come first, and are marked in the graph itself.
    pub table: Set<Goal>,
    pub basic: usize,
    /// By edge, those that only thorough derivations have: values that actions run with, and the insides of guards.
    pub further: Groups<GoalId>,
    /// The transitions whose guards have a limit beyond which no transition tries their action.
    pub untried: Vec<TransitionId>,
}

pub(crate) fn mark_goals(model: &Model, states: &mut StateGraph) -> Marks {
    let mut table = Set::default();
    table.extend(ActionId::all(model.actions.len()).map(Goal::Action));
    table.extend(model.transition_ids().map(Goal::Transition));
    table.extend(RequirementId::all(model.requirements.len()).map(Goal::Requirement));
    let mut intern = |goal| GoalId::new(table.insert_full(goal).0);

    let of_transition = Vec::from_iter(
        model.transition_ids().map(|id| Vec::from_iter(goals_of(model, id).into_iter().map(&mut intern))),
    );
    let GuardMarks { limits, insides, untried } = guard_marks(model, states);
    let at_limits = by_edge(states, limits, &mut intern);
    let mut met = Vec::new();
    for id in states.graph.edge_ids() {
        let edge = states.graph.edges[id];
        met.clear();
        match edge.transition {
            Some(transition) => met.extend_from_slice(&of_transition[transition]),
            None => met.extend(goals_of_start(model, states.state(edge.to).values()).map(&mut intern)),
        }
        met.extend_from_slice(at_limits.of(id.index()));
        states.graph.mark(id, &met);
    }

    let basic = table.len();
    let further = insides.into_iter().chain(value_marks(model, states));
    let further = by_edge(states, further, |goal| GoalId::new(table.insert_full(goal).0));
    Marks { table, basic, further, untried }
}

fn by_edge(
    states: &StateGraph,
    goals: impl IntoIterator<Item = (Goal, Vec<EdgeId>)>,
    mut intern: impl FnMut(Goal) -> GoalId,
) -> Groups<GoalId> {
    let mut marks = Vec::new();
    for (goal, edges) in goals {
        let goal = intern(goal);
        for edge in edges {
            marks.push((edge.index(), goal));
        }
    }
    Groups::new(states.graph.edges.len(), &marks)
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
