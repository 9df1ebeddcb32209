//! Makes a legal route of moves that a pass has edited.

use ritedap_machine::Choice;

use super::{Judge, Shrinker};
use crate::routes::{Arguments, EdgeId, Route, Routes, VertexId};
use crate::values::Binding;

/// How far a search for a way between two steps looks, in states.
pub(super) const NEAREST: usize = 2000;

/// In a model with arguments, a route is bridged at most so often. No search there can reuse the states of another.
const MOST_BRIDGES: usize = 2;

/// A step or an outcome that a proposal should make: what an edge does, perhaps with other arguments.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub edge: EdgeId,
    pub arguments: Arguments,
}

/// What to do where a proposal goes on with a step that the model does not allow there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repair {
    Skip,
    /// Move an argument to a limit at which the step takes its transition. One that was at a limit stays at it.
    Fit,
    /// Take the shortest way to where it is allowed.
    Bridge,
}

impl<J: Judge> Shrinker<'_, J> {
    /// The labelled edges of the best route, which are what the passes edit.
    pub(super) fn moves(&self) -> Vec<Move> {
        let labelled = self.best.edges.iter().filter(|&&edge| self.routes.edges[edge].label.is_some());
        labelled.map(|&edge| self.move_of(edge)).collect()
    }

    pub(super) fn move_of(&self, edge: EdgeId) -> Move {
        Move { edge, arguments: self.routes.edges[edge].arguments }
    }

    pub(super) fn moves_of(&self, edges: &[EdgeId]) -> Vec<Move> {
        edges.iter().map(|&edge| self.move_of(edge)).collect()
    }

    /// A legal route that makes `moves`, or what is like them where it comes to them.
    pub(super) fn repair(&mut self, inputs: &[i64], moves: &[Move], repair: Repair) -> Route {
        let routes = &mut self.routes;
        let mut route = routes.start(inputs.to_vec());
        let mut bridges_left = if routes.has_arguments { MOST_BRIDGES } else { usize::MAX };
        for &wanted in moves {
            routes.pass_control_flow(&mut route);
            let values = routes.values(wanted.arguments).to_vec();
            let mut found = like(routes, route.end, wanted, &values);
            if repair == Repair::Fit && !values.is_empty() {
                found = fit(routes, route.end, wanted, &values).or(found);
            }
            if repair == Repair::Bridge && found.is_none() && bridges_left > 0 {
                bridges_left -= 1;
                let has_like = |routes: &mut Routes, vertex| like(routes, vertex, wanted, &values).is_some();
                for edge in routes.shortest(route.end, NEAREST, has_like).unwrap_or_default() {
                    routes.extend(&mut route, edge);
                }
                found = like(routes, route.end, wanted, &values);
            }
            if let Some(edge) = found {
                routes.extend(&mut route, edge);
            }
        }
        route
    }
}

fn like(routes: &mut Routes, vertex: VertexId, wanted: Move, values: &[i64]) -> Option<EdgeId> {
    let edge = &routes.edges[wanted.edge];
    routes.like(vertex, edge.choice, edge.label, values)
}

fn choice(routes: &Routes, edge: EdgeId) -> Choice {
    routes.edges[edge].choice
}

/// The edge out of `vertex` that makes the very choice of a move, with at most one argument changed.
fn fit(routes: &mut Routes, vertex: VertexId, wanted: Move, values: &[i64]) -> Option<EdgeId> {
    let rules = routes.rules(wanted.edge);
    let first_values = routes.arguments(wanted.edge).to_vec();
    let first =
        Binding::new(rules.arguments, &first_values, routes.state(routes.source(wanted.edge)).cells());
    let mut here = Binding::new(rules.arguments, values, routes.state(vertex).cells());

    // Each candidate is a position and its value. Those that stay at a limit come before no change at all.
    let (mut candidates, mut others) = (Vec::new(), Vec::new());
    for (index, limits) in rules.limits.iter().enumerate() {
        // What a pass has set on purpose stays.
        if values[index] != first_values[index] {
            continue;
        }
        for limit in limits {
            if let Some(difference @ -1..=1) = limit.difference(&first) {
                candidates.extend(limit.value_for(&mut here, difference).map(|value| (index, value)));
            }
            others.extend(limit.values(&mut here).into_iter().map(|value| (index, value)));
        }
    }
    others.sort_by_key(|&(index, value)| value.abs_diff(values[index]));
    candidates.push((0, values[0]));

    for (index, value) in candidates.into_iter().chain(others) {
        let mut values = values.to_vec();
        values[index] = value;
        if rules.arguments[index].domain.contains(value)
            && let Some(edge) = like(routes, vertex, wanted, &values)
            && choice(routes, edge) == choice(routes, wanted.edge)
        {
            return Some(edge);
        }
    }
    None
}
