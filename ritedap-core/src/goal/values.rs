//! The values that each action must run with: every value of an input, and in each state of an LTS both ends
//! of any other integer.

use super::Goal;
use crate::explore::StateGraph;
use crate::graph::EdgeId;
use crate::model::{ActionId, NodeId, Type, VariableId};
use crate::{Map, Model};

/// Past so many goals or marks, the rest of the goals get no edge, and are named as uncovered.
const MOST_GOALS: usize = 20_000;
const MOST_MARKS: usize = 1_000_000;

pub(super) fn value_marks(model: &Model, states: &StateGraph) -> Vec<(Goal, Vec<EdgeId>)> {
    let (inputs, mut integers): (Vec<_>, Vec<_>) =
        VariableId::all(model.variables.len()).partition(|&id| model[id].first.is_none());
    integers.retain(|&id| model[id].ty == Type::Integer);
    if inputs.is_empty() && integers.is_empty() {
        return Vec::new();
    }
    let graph = &states.graph;
    let mut runs = vec![Vec::new(); model.actions.len()];
    let mut runs_in = Map::<(ActionId, NodeId), Vec<EdgeId>>::default();
    for edge in graph.edge_ids() {
        if let Some(transition) = graph.edges[edge].transition
            && let Some(action) = model[transition].action
        {
            runs[action].push(edge);
            runs_in.entry((action, model[transition].from)).or_default().push(edge);
        }
    }
    runs_in.sort_keys();

    let mut goals = Vec::new();
    let mut marks = 0;
    let mut add = |goal, mut edges: Vec<EdgeId>| {
        marks += edges.len();
        if marks > MOST_MARKS || goals.len() >= MOST_GOALS {
            edges = Vec::new();
        }
        goals.push((goal, edges));
    };
    let values_before = |edges: &[EdgeId]| {
        Vec::from_iter(edges.iter().map(|&edge| states.state(graph.edges[edge].from).values()))
    };
    for (action, edges) in ActionId::all(runs.len()).zip(&runs).filter(|_| !inputs.is_empty()) {
        let values = values_before(edges);
        for &input in &inputs {
            for (value, edges) in edges_by_value(edges, &values, input, true) {
                add(Goal::InputInAction(input, value, action), edges);
            }
        }
    }
    for (&(action, node), edges) in runs_in.iter().filter(|_| !integers.is_empty()) {
        let values = values_before(edges);
        for &variable in &integers {
            for (value, edges) in edges_by_value(edges, &values, variable, false) {
                add(Goal::Extreme(action, node, variable, value), edges);
            }
        }
    }
    goals
}

/// The edges for each value of a variable, or only for its lowest and highest. If it has one value on all of them,
/// running the action is enough.
fn edges_by_value(
    edges: &[EdgeId],
    values: &[&[i64]],
    variable: VariableId,
    takes_all: bool,
) -> Map<i64, Vec<EdgeId>> {
    let (mut low, mut high) = (i64::MAX, i64::MIN);
    for values in values {
        low = low.min(values[variable.index()]);
        high = high.max(values[variable.index()]);
    }
    let mut by_value = Map::<i64, Vec<EdgeId>>::default();
    for (&edge, values) in edges.iter().zip(values) {
        let value = values[variable.index()];
        if low < high && (takes_all || value == low || value == high) {
            by_value.entry(value).or_default().push(edge);
        }
    }
    by_value
}
