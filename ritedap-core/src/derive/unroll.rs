//! Boundary-interior derivation, from RiteDAP: counts each loop's repeats beside the state, which makes
//! the explored graph acyclic. Its size is the graph's times `repeats + 1` for each level of nested loops.

use super::Dag;
use crate::explore::{LoopId, Repeats, TurnId};
use crate::goal::Goals;
use crate::graph::{Edge, GoalId, Graph, TooLarge};
use crate::{Error, Explored, Map, Set};

ritedap_machine::ids! {
    /// One of the distinct [`Repeats`] that paths have.
    RepeatsId;
}

/// What a turn does to one [`Repeats`].
struct Outcome {
    /// `None` if a loop would repeat too often.
    next: Option<RepeatsId>,
    /// The goals of the loops that it leaves.
    goals: Vec<GoalId>,
}

/// The space, and the bound of the loops that write variables if a goal needed it above `repeats`.
pub(super) fn unroll(
    explored: &Explored<'_>,
    allowed: &Graph,
    goals: &mut Goals,
    repeats: u32,
) -> Result<(Dag, Option<u32>), Error> {
    let too_large = |bound: u32| {
        let message = format!(
            "unrolling loops up to {bound} repeats is past the limit of {} states",
            explored.model.limits.states
        );
        let help = if bound > repeats {
            "a goal needs that many: lower the limits in the guards, or rule the loop out with `avoid`"
        } else {
            "each level of nested loops multiplies the size: lower `repeats`, or rule loops out with `avoid`"
        };
        Error::limit(message, help)
    };
    let attempt = |bound| bounded(explored, allowed, goals, repeats, bound);
    // Counts the model's own goals; those of loops only ask for what the bounds allow.
    let goals_on = |graph: &Graph| goals.set(graph.marks()).count_ones(..goals.own);

    let mut graph = attempt(Some(repeats)).map_err(|TooLarge| too_large(repeats))?;
    let mut raised = None;
    let has_writing_loop = explored.states().loops.all.iter().any(|each| each.writes);
    if has_writing_loop && goals_on(&graph) < goals_on(allowed) {
        let target = goals_on(&attempt(None).map_err(|TooLarge| too_large(repeats))?);
        if goals_on(&graph) < target {
            let (bound, enough) = least_bound(repeats, |bound| match attempt(Some(bound)) {
                Ok(graph) if goals_on(&graph) < target => None,
                // The graph reaches the target, or is too large to tell.
                enough => Some(enough),
            });
            graph = enough.map_err(|TooLarge| too_large(bound))?;
            raised = Some(bound);
        }
    }
    Ok((Dag::new(explored, graph, &goals.races)?, raised))
}

/// The least bound above `low` for which `attempt` gives something, and what it gives. Doubles, then bisects.
fn least_bound<T>(mut low: u32, attempt: impl Fn(u32) -> Option<T>) -> (u32, T) {
    let (mut high, mut result) = loop {
        let bound = low.saturating_mul(2).max(1);
        match attempt(bound) {
            Some(result) => break (bound, result),
            None => low = bound,
        }
    };
    while high > low + 1 {
        let bound = low.midpoint(high);
        match attempt(bound) {
            Some(smaller) => {
                high = bound;
                result = smaller;
            }
            None => low = bound,
        }
    }
    (high, result)
}

/// Loops that write variables repeat at most `writing` times, or are not counted at all.
fn bounded(
    explored: &Explored<'_>,
    allowed: &Graph,
    goals: &Goals,
    repeats: u32,
    writing: Option<u32>,
) -> Result<Graph, TooLarge> {
    let states = explored.states();
    let bound = |id: LoopId| if states.loops.all[id].writes { writing } else { Some(repeats) };
    let mut interned = Set::from_iter([Repeats::new()]);
    let mut outcome_of = |before: RepeatsId, turn: TurnId| {
        let mut after = interned[before.index()].clone();
        let mut met = Vec::new();
        states.turns[turn.index()].apply(&mut after, |id, repeats| met.extend(goals.leaving(id, repeats)));
        after.retain(|&(id, _)| bound(id).is_some());
        let fits = after.iter().all(|&(id, count)| Some(count) <= bound(id));
        let next = if fits { Some(RepeatsId::new(interned.insert_full(after).0)) } else { None };
        Outcome { next, goals: met }
    };
    let mut cache = Map::default();
    let step = |before: RepeatsId, edge: &Edge, met: &mut Vec<GoalId>| {
        let turn = states.details[edge.origin].turn;
        if turn == TurnId::NONE {
            return Some(before);
        }
        let outcome = cache.entry((before, turn)).or_insert_with(|| outcome_of(before, turn));
        met.extend_from_slice(&outcome.goals);
        outcome.next
    };
    let product =
        allowed.product(&explored.model.limits, RepeatsId::new(0), step, |_, node| node.can_stop)?;
    Ok(product.trimmed())
}
