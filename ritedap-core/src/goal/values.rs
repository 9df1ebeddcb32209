//! The values that each action must run with: each key value of an input, and in each state of an LTS both ends
//! of any other integer.

use ritedap_machine::Array;

use super::Goal;
use crate::explore::StateGraph;
use crate::graph::EdgeId;
use crate::model::{ActionId, NodeId, Type, VariableId};
use crate::{Map, Model};

/// Past so many goals or marks, the rest of the goals get no edge, and are named as uncovered.
pub(crate) const MOST_VALUE_GOALS: usize = 20_000;
const MOST_MARKS: usize = 1_000_000;

pub(super) fn value_marks(model: &Model, states: &StateGraph) -> Vec<(Goal, Vec<EdgeId>)> {
    let inputs =
        Vec::from_iter(VariableId::all(model.variables.len()).filter(|&id| model[id].first.is_none()));
    let integers = integers(model);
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
        if marks > MOST_MARKS || goals.len() >= MOST_VALUE_GOALS {
            edges = Vec::new();
        }
        goals.push((goal, edges));
    };
    let values_before = |edges: &[EdgeId]| {
        Vec::from_iter(edges.iter().map(|&edge| states.state(graph.edges[edge].from).values()))
    };
    for (action, edges) in ActionId::all(runs.len()).zip(&runs).filter(|_| !inputs.is_empty()) {
        let values = values_before(edges);
        for (position, &first) in inputs.iter().enumerate() {
            for (value, edges) in edges_by_value(edges, &values, Array { first, length: 1 }, true) {
                if states.key_values.inputs.has(position, value) {
                    add(Goal::InputInAction(first, value, action), edges);
                }
            }
        }
    }
    for (&(action, node), edges) in runs_in.iter().filter(|_| !integers.is_empty()) {
        let values = values_before(edges);
        for &variable in &integers {
            for (value, edges) in edges_by_value(edges, &values, variable, false) {
                add(Goal::Extreme(action, node, variable.first, value), edges);
            }
        }
    }
    goals
}

/// The integer variables that are no inputs. One that is no array stands as an array of one.
pub(crate) fn integers(model: &Model) -> Vec<Array> {
    let mut integers = Vec::new();
    for (first, variable) in VariableId::all(model.variables.len()).zip(&model.variables) {
        let array = variable.array.unwrap_or(Array { first, length: 1 });
        if variable.first.is_some() && variable.ty == Type::Integer && array.first == first {
            integers.push(array);
        }
    }
    integers
}

/// The edges for each value of a variable, or only for its lowest and highest. If it has one value on all of them,
/// running the action is enough.
fn edges_by_value(
    edges: &[EdgeId],
    values: &[&[i64]],
    variable: Array,
    takes_all: bool,
) -> Map<i64, Vec<EdgeId>> {
    let (mut low, mut high) = (i64::MAX, i64::MIN);
    for values in values {
        for &value in &values[variable.cells()] {
            low = low.min(value);
            high = high.max(value);
        }
    }
    let ends = [low, high];
    let mut by_value = Map::<i64, Vec<EdgeId>>::default();
    for (&edge, values) in edges.iter().zip(values) {
        let values = &values[variable.cells()];
        for value in if takes_all { values } else { &ends } {
            if low < high && values.contains(value) {
                by_value.entry(*value).or_default().push(edge);
            }
        }
    }
    by_value
}
