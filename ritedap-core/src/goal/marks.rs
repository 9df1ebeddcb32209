//! Marks each edge of the explored graph with the goals that taking it meets, whatever came before.

use super::Goal;
use super::arguments::argument_marks;
use super::guards::{GuardMarks, guard_marks};
use super::values::value_marks;
use crate::explore::StateGraph;
use crate::graph::{EdgeId, GoalId, Groups, VertexId};
use crate::key_values::KeyValues;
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
    /// In a part, the slips that were proved to change nothing.
    pub void: Set<Goal>,
}

/// What the search for a part of a model has found out about goals.
#[derive(Default)]
pub(crate) struct Verdicts {
    /// Those that it did not come to.
    pub unreached: Vec<Goal>,
    /// As [`Marks::void`].
    pub void: Set<Goal>,
}

pub(crate) fn mark_goals(model: &Model, states: &mut StateGraph, verdicts: Verdicts) -> Marks {
    let Verdicts { unreached, void } = verdicts;
    let mut table = Set::default();
    table.extend(ActionId::all(model.actions.len()).map(Goal::Action));
    table.extend(model.transition_ids().map(Goal::Transition));
    table.extend(RequirementId::all(model.requirements.len()).map(Goal::Requirement));
    let mut intern = |goal| GoalId::new(table.insert_full(goal).0);

    let of_transition = Vec::from_iter(
        model.transition_ids().map(|id| Vec::from_iter(goals_of(model, id).into_iter().map(&mut intern))),
    );
    let GuardMarks { limits, insides, untried } = guard_marks(model, states);
    let (values, combinations): (Vec<_>, Vec<_>) =
        argument_marks(model, states, &limits).into_iter().partition(|(goal, _)| is_basic(goal));
    let (missed, missed_further): (Vec<_>, Vec<_>) =
        unreached.iter().map(|&goal| (goal, Vec::new())).partition(|(goal, _)| is_basic(goal));
    let at_limits = by_edge(states, limits.into_iter().chain(values).chain(missed), &mut intern);
    let mut met = Vec::new();
    for id in states.graph.edge_ids() {
        let edge = states.graph.edges[id];
        met.clear();
        match edge.transition {
            Some(transition) => met.extend_from_slice(&of_transition[transition]),
            None => met.extend(goals_of_start(model, states, edge.to).map(&mut intern)),
        }
        met.extend_from_slice(at_limits.of(id.index()));
        states.graph.mark(id, &met);
    }

    let basic = table.len();
    let further =
        insides.into_iter().chain(value_marks(model, states)).chain(combinations).chain(missed_further);
    let further = further.chain(uncombined(states).map(|goal| (goal, Vec::new())));
    let further = by_edge(states, further, |goal| GoalId::new(table.insert_full(goal).0));
    Marks { table, basic, further, untried, void }
}

fn is_basic(goal: &Goal) -> bool {
    matches!(goal, Goal::Input(..) | Goal::Argument(..) | Goal::Guard(..))
}

fn uncombined(states: &StateGraph) -> impl Iterator<Item = Goal> {
    let KeyValues { inputs, arguments } = &*states.key_values;
    let actions = ActionId::all(arguments.len()).filter(|&action| arguments[action].is_cut).map(Some);
    inputs.is_cut.then_some(None).into_iter().chain(actions).map(Goal::Uncombined)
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
pub(crate) fn goals_of(model: &Model, id: TransitionId) -> Set<Goal> {
    let transition = &model[id];
    let mut goals = Set::from_iter(transition.action.map(Goal::Action));
    goals.insert(Goal::Transition(id));
    let of_action = transition.action.iter().flat_map(|&action| &model[action].covers);
    let requirements = of_action.chain(&transition.covers).chain(&model[transition.to].covers);
    goals.extend(requirements.map(|&id| Goal::Requirement(id)));
    goals
}

/// What starting in this state meets.
fn goals_of_start(model: &Model, states: &StateGraph, start: VertexId) -> impl Iterator<Item = Goal> {
    let requirements = model[model[ActivityId::MODEL].start].covers.iter().map(|&id| Goal::Requirement(id));
    let values = states.state(start).values();
    let inputs = VariableId::all(values.len()).filter(|&id| model[id].first.is_none()).enumerate();
    let key_inputs =
        inputs.filter(|&(position, id)| states.key_values.inputs.has(position, values[id.index()]));
    requirements.chain(key_inputs.map(|(_, id)| Goal::Input(id, values[id.index()])))
}
