//! Boundary-interior derivation, from RiteDAP: counts each loop's repeats beside the state, which makes
//! the explored graph acyclic. Its size is the graph's times `repeats + 1` for each level of nested loops.

use super::Dag;
use crate::explore::{LoopId, Repeats, TurnId};
use crate::goal::Goals;
use crate::graph::{Edge, Graph, TooLarge};
use crate::{Error, Explored, Map, Set};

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
        let help = match bound > repeats {
            true => {
                "a goal needs that many: lower the limits in the guards, or rule the loop out with `avoid`"
            }
            false => {
                "each level of nested loops multiplies the size: lower `repeats`, or rule loops out with `avoid`"
            }
        };
        Error::limit(message, help)
    };
    let attempt = |bound| bounded(explored, allowed, goals, repeats, bound);
    // The model's own goals; those of loops only ask for what the bounds allow.
    let reach = |graph: &Graph| goals.set(graph.marks()).count_ones(..goals.own);

    let mut graph = attempt(Some(repeats)).map_err(|TooLarge| too_large(repeats))?;
    let mut raised = None;
    if explored.states().loops.all.iter().any(|each| each.writes) && reach(&graph) < reach(allowed) {
        let target = reach(&attempt(None).map_err(|TooLarge| too_large(repeats))?);
        // The least bound that reaches the target, or that is too large to tell.
        let (mut low, mut high) = (repeats, None);
        while reach(&graph) < target && high.as_ref().is_none_or(|&(high, _)| high > low + 1) {
            let bound = high.as_ref().map_or(low.saturating_mul(2).max(1), |&(high, _)| low.midpoint(high));
            match attempt(Some(bound)) {
                Ok(short) if reach(&short) < target => low = bound,
                enough => high = Some((bound, enough)),
            }
        }
        if let Some((bound, enough)) = high {
            (graph, raised) = (enough.map_err(|TooLarge| too_large(bound))?, Some(bound));
        }
    }
    Ok((Dag::new(explored, graph, &goals.races)?, raised))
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
    let mut counts = Set::from_iter([Repeats::new()]);
    let mut known = Map::default();
    let step = |key: u32, edge: &Edge, met: &mut Vec<_>| {
        let turn = states.details[edge.origin as usize].turn;
        if turn == TurnId::NONE {
            return Some(key);
        }
        let (next, left): &(_, Vec<_>) = known.entry((key, turn)).or_insert_with(|| {
            let (mut next, mut left) = (counts[key as usize].clone(), Vec::new());
            states.turns[turn.index()]
                .apply(&mut next, |each, repeats| left.extend(goals.leaving(each, repeats)));
            let bound = |each: LoopId| if states.loops.all[each].writes { writing } else { Some(repeats) };
            next.retain(|&(each, _)| bound(each).is_some());
            let fits = next.iter().all(|&(each, count)| Some(count) <= bound(each));
            (fits.then(|| counts.insert_full(next).0 as u32), left)
        });
        met.extend_from_slice(left);
        *next
    };
    allowed.product(&explored.model.limits, 0, step, |_, node| node.can_stop).map(Graph::trimmed)
}
