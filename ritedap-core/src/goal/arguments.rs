//! The edges that run an action with each key value of its arguments, and with each combination of those.

use super::{Combination, Goal, GuardLimit};
use crate::explore::{ArgumentsId, StateGraph};
use crate::graph::EdgeId;
use crate::key_values::Group;
use crate::model::{ActionId, Guard, TransitionId};
use crate::{Map, Model};

/// `limits` are the marks of the guards' limits.
pub(super) fn argument_marks(
    model: &Model,
    states: &StateGraph,
    limits: &[(Goal, Vec<EdgeId>)],
) -> Vec<(Goal, Vec<EdgeId>)> {
    let graph = &states.graph;
    let mut runs = Map::<(ActionId, ArgumentsId), Vec<EdgeId>>::default();
    for edge in graph.edge_ids().filter(|&edge| states.details[edge].arguments != ArgumentsId::NONE) {
        let action = graph.edges[edge].transition.and_then(|transition| model[transition].action);
        let action = action.expect("only an action has arguments");
        runs.entry((action, states.details[edge].arguments)).or_default().push(edge);
    }
    if runs.is_empty() {
        return Vec::new();
    }

    let groups = &states.key_values.arguments;
    let combinations = Vec::from_iter(groups.iter().map(Group::combinations));
    let mut marks = Map::<Goal, Vec<EdgeId>>::default();
    for ((action, arguments), edges) in runs {
        let values = states.argument_list(arguments);
        for (position, &value) in values.iter().enumerate() {
            if groups[action].has(position, value) {
                marks.entry(Goal::Argument(action, position, value)).or_default().extend(&edges);
            }
        }
        if let Some(combinations) = &combinations[action] {
            combinations.of_row(values, &mut |number| {
                let goal = Goal::Arguments(action, Combination::new(&combinations.settings(number)));
                marks.entry(goal).or_default().extend(&edges);
            });
        }
    }
    // Values that are only ever refused have hardly been tested.
    let is_else = |edge: &EdgeId| {
        graph.edges[*edge].transition.is_some_and(|id| matches!(model[id].guard, Guard::Else))
    };
    for edges in marks.values_mut() {
        if !edges.iter().all(is_else) {
            edges.retain(|edge| !is_else(edge));
        }
    }

    for (goal, edges) in limits {
        let Goal::Guard(transition, limit) = *goal else { continue };
        let Some(action) = model[transition].action else { continue };
        for position in partners_of_limit(model, &groups[action], transition, limit) {
            for &edge in edges {
                let value = states.arguments(edge)[position];
                if groups[action].has(position, value) {
                    marks.entry(Goal::LimitWith(transition, limit, position, value)).or_default().push(edge);
                }
            }
        }
    }
    marks.sort_keys();
    marks.into_iter().collect()
}

/// A limit that moves with the state is one more value of the wide argument that it bounds. These are the positions
/// of the arguments whose values that one is paired with.
pub(crate) fn partners_of_limit(
    model: &Model,
    group: &Group,
    transition: TransitionId,
    limit: GuardLimit,
) -> Vec<usize> {
    let (Guard::If(condition), Some(action), Some(test)) =
        (&model[transition].guard, model[transition].action, limit.test)
    else {
        return Vec::new();
    };
    let test = &condition.tests[test];
    let arguments = &model[action].arguments;
    let mut moves = false;
    test.term.cells_read(&mut |cells| moves |= cells.start < model.variables.len());
    let is_bounded = |position: &usize| {
        let argument = &arguments[*position];
        argument.domain.is_wide() && argument.cell.is_some_and(|cell| test.term.reads(cell))
    };
    if group.strength < 2 || !test.has_limit || !moves || !(0..arguments.len()).any(|at| is_bounded(&at)) {
        return Vec::new();
    }
    (0..arguments.len()).filter(|position| !is_bounded(position)).collect()
}
