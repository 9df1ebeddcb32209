//! Boundary-interior derivation, from RiteDAP: counts each loop's repeats beside the state, which makes
//! the explored graph acyclic. Its size is the graph's times `repeats + 1` for each level of nested loops.

use fixedbitset::FixedBitSet;

use super::Dag;
use super::prove::{Request, prove};
use super::rows::Rows;
use crate::explore::{LoopId, Repeats, TurnId};
use crate::goal::{Goals, Witness};
use crate::graph::{Edge, GoalId, Graph, TooLarge};
use crate::options::REPEATS;
use crate::{Error, Explored, Map, Set};

/// The work of finding which slips one bound reveals.
const WITNESS_WORK: u64 = 2_000_000;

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
    goals: &Goals,
    repeats: u32,
    pursues_all: bool,
) -> Result<(Dag, Option<u32>), Error> {
    let marked = pursues_all.then(|| goals.with_further(allowed));
    let graph = marked.as_ref().unwrap_or(allowed);
    let (mut graph, raised) =
        Unrolling { explored, graph, goals, repeats, with_slips: pursues_all }.enough()?;
    let mut rows = if pursues_all { Rows::mark(explored, goals, &mut graph) } else { None };
    if let Some(rows) = &mut rows {
        rows.reach_all_marks(&graph, goals.table.len());
    }
    let mut dag = Dag { rows, ..Dag::new(explored, graph, &goals.races)? };
    if pursues_all && !goals.watched.is_empty() && !dag.graph.edges.is_empty() {
        let open = Vec::from_iter((0..goals.table.len()).map(|goal| goals.watched.contains(&goal)));
        let request =
            Request { model: explored.model, graph: &dag.graph, goals, open: &open, max_steps: usize::MAX };
        dag.proofs = prove(request).iter().map(|proof| dag.graph.origins(proof)).collect();
    }
    Ok((dag, raised))
}

/// The loop counts and the orders of concurrent actions that the model has with default options.
pub(super) fn loops_and_races(explored: &Explored<'_>, goals: &Goals) -> FixedBitSet {
    let unrolling =
        Unrolling { explored, graph: explored.graph(), goals, repeats: REPEATS, with_slips: false };
    match unrolling.enough().and_then(|(graph, _)| Dag::new(explored, graph, &goals.races)) {
        Ok(dag) => dag.possible(explored, goals),
        // That is too large to tell, so all count.
        Err(_) => FixedBitSet::from_iter(goals.marked..goals.watched.start),
    }
}

struct Unrolling<'u> {
    explored: &'u Explored<'u>,
    graph: &'u Graph,
    goals: &'u Goals,
    repeats: u32,
    /// Whether a slip is a reason for more repeats.
    with_slips: bool,
}

impl Unrolling<'_> {
    /// The graph with the fewest repeats that meet all that any number would.
    fn enough(&self) -> Result<(Graph, Option<u32>), Error> {
        let attempt = |bound| bounded(self.explored, self.graph, self.goals, self.repeats, bound);
        let graph = attempt(Some(self.repeats)).map_err(|TooLarge| self.too_large(self.repeats))?;
        if !self.explored.states().loops.all.iter().any(|each| each.writes) {
            return Ok((graph, None));
        }
        let mut missed = self.goals.set(self.graph.marks());
        if self.with_slips {
            missed.insert_range(self.goals.watched.clone());
        }
        missed.difference_with(&self.met_on(&graph, &missed));
        if missed.is_clear() {
            return Ok((graph, None));
        }
        let unbounded = attempt(None).map_err(|TooLarge| self.too_large(self.repeats))?;
        let needed = self.met_on(&unbounded, &missed);
        if needed.is_clear() {
            return Ok((graph, None));
        }
        let (bound, enough) = least_bound(self.repeats, |bound| match attempt(Some(bound)) {
            Ok(graph)
                if (bound as usize) < unbounded.len() && !needed.is_subset(&self.met_on(&graph, &needed)) =>
            {
                None
            }
            // The graph meets them, or is too large to tell.
            enough => Some(enough),
        });
        Ok((enough.map_err(|TooLarge| self.too_large(bound))?, Some(bound)))
    }

    /// Those of `asked` that some path is found to meet.
    fn met_on(&self, graph: &Graph, asked: &FixedBitSet) -> FixedBitSet {
        let mut met = self.goals.set(graph.marks());
        met.intersect_with(asked);
        let mut watches = self.goals.watches();
        let last_work = watches.work() + WITNESS_WORK;
        for goal in watches.goals().filter(|goal| asked.contains(goal.index())) {
            met.set(goal.index(), matches!(watches.witness(graph, goal, last_work), Witness::Found(_)));
        }
        met
    }

    fn too_large(&self, bound: u32) -> Error {
        let states = self.explored.model.limits.states;
        let message = format!("unrolling loops up to {bound} repeats is past the limit of {states} states");
        let help = if bound > self.repeats {
            "a goal needs that many: lower the limits in the guards, or rule the loop out with `avoid`"
        } else {
            "each level of nested loops multiplies the size: lower `repeats`, or rule loops out with `avoid`"
        };
        Error::limit(message, help)
    }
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
