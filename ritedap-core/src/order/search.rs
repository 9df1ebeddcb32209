//! `risk_per_cost` on an acyclic graph, without listing its paths.
//!
//! Dinkelbach's method turns the best ratio into a few longest-path problems: at a price per second, find the
//! path with the most value less its price, then raise the price to that path's ratio. Value is no plain sum
//! over edges (an action counts once, and a context needs an earlier run), so each node keeps a beam of its
//! best few partial paths, each with a memory of what it has run. One pass is O(edges · width · actions / 64).

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::value::Value;
use crate::derive::{Dag, Rows};
use crate::goal::{FlagId, FlagRules};
use crate::graph::{Edge, EdgeId, GoalId, Path, ROOT};
use crate::limits::Meter;
use crate::model::RiskId;
use crate::{Error, Space};

pub(super) const HELP: &str = "set a `budget`, lower `repeats`, or use `order = total_risk`";

/// Small graphs get wide beams: as wide as fits in this many edges.
const EFFORT: usize = 4000;
const MAX_WIDTH: usize = 4;
const MAX_PASSES: usize = 6;

/// After one in so many steps of the limit, each scenario gets one pass, so that a huge model is planned and not refused.
const SINGLE_PASS_AFTER: u64 = 4;

/// A beam cannot see what comes later, so it counts on this share of the contexts that a path has opened.
const LOOKAHEAD_WEIGHT: f64 = 0.5;

/// Meeting all open goals raises a path's value by this share, which gathers goals into fewer scenarios.
const GOAL_BONUS: f64 = 0.1;

pub(super) struct Search<'s> {
    space: &'s Space<'s>,
    dag: &'s Dag,
    /// The only starts to take, until they have nothing left to add.
    rows: Option<&'s Rows>,
    value: Value<'s>,
    meter: Meter,
    width: usize,
    /// The ratio of the last scenario, from which the next search starts.
    price: f64,
    /// For each node, the best paths to it.
    beams: Vec<Vec<Partial>>,
    /// The edges of all paths that have survived a beam in this pass, as a tree.
    trail: Vec<TrailEntry>,
}

ritedap_machine::ids! {
    /// An entry of [`Search::trail`].
    TrailId;
}

/// What one search maximises, fixed while it runs.
struct Objective {
    actions: Vec<ActionValue>,
    /// The share by which each new goal raises a path's value.
    bonus: f64,
    /// What each new goal adds, so that goals count where there is no value.
    epsilon: f64,
    needs_goal: bool,
    /// One thing that is open but takes two steps. Beams keep a path that has taken the first, so that the
    /// search never comes back empty.
    first_step: Option<FirstStep>,
}

#[derive(Clone, Copy)]
struct ActionValue {
    /// Its open risk.
    risk: f64,
    /// The value of each of its open contexts.
    share: f64,
    /// A guess at the contexts that running it will open further on.
    lookahead: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum FirstStep {
    Run(RiskId),
    Raise(FlagId),
}

/// How near a partial path is to adding what the next scenario must add.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Progress {
    None,
    FirstStep,
    Adds,
}

/// A path from the root. Its `memory` does not hold its last edge until it has survived the beam.
#[derive(Clone)]
struct Partial {
    score: f64,
    gain: f64,
    lookahead: f64,
    goals: f64,
    cost: f64,
    progress: Progress,
    /// The end of what `memory` holds.
    parent: Option<TrailId>,
    /// `None` for the empty path.
    last_edge: Option<EdgeId>,
    memory: Rc<Memory>,
}

#[derive(Clone)]
struct Memory {
    ran: FixedBitSet,
    met: FixedBitSet,
    flags: FixedBitSet,
}

#[derive(Clone, Copy)]
struct TrailEntry {
    parent: Option<TrailId>,
    edge: EdgeId,
    /// The action that ran.
    action: Option<RiskId>,
    is_first_run: bool,
}

/// A whole path, and its value for its cost.
struct Found {
    ratio: f64,
    path: Path,
}

impl Iterator for Search<'_> {
    type Item = Result<Path, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(proof) = self.next_proof() {
            self.value.cover(proof);
            return Some(Ok(proof.clone()));
        }
        let objective = self.objective()?;
        let passes = if self.meter.spent() < self.space.model.limits.work / SINGLE_PASS_AFTER {
            MAX_PASSES
        } else {
            1
        };
        let mut price = self.price * 0.8;
        let mut best: Option<Found> = None;
        for _ in 0..passes {
            let (found, work) = self.pass(&objective, price);
            if let Err(error) = self.meter.spend(work, "searching for scenarios", HELP) {
                return Some(Err(error));
            }
            let Some(found) = found else { break };
            let is_better = best.as_ref().is_none_or(|best| found.ratio > best.ratio);
            if !is_better {
                break;
            }
            let has_converged = (found.ratio - price).abs() <= 0.02 * found.ratio;
            price = found.ratio;
            best = Some(found);
            if has_converged {
                break;
            }
        }
        if best.is_none() && self.rows.take().is_some() {
            return self.next();
        }
        let best = best?;
        let path = self.dag.graph.origins(&best.path);
        self.value.cover(&path);
        self.price = best.ratio;
        Some(Ok(path))
    }
}

impl<'s> Search<'s> {
    pub fn new(space: &'s Space<'s>, dag: &'s Dag, value: Value<'s>) -> Self {
        Self {
            space,
            dag,
            rows: dag.rows.as_ref(),
            value,
            meter: Meter::new(&space.model.limits),
            width: (EFFORT / dag.graph.edges.len()).clamp(1, MAX_WIDTH),
            price: 0.0,
            beams: vec![Vec::new(); dag.graph.len()],
            trail: Vec::new(),
        }
    }

    /// The open goals that a beam can see: all but the watched ones.
    fn visible_goals(&self) -> usize {
        self.value.goals.count_ones(..self.space.goals.watched.start)
    }

    /// Once only watched goals are left, the proof that meets the most of them for its cost.
    fn next_proof(&self) -> Option<&'s Path> {
        if self.value.goals.is_clear() || self.visible_goals() > 0 {
            return None;
        }
        let merit = |proof: &&Path| {
            let cost = self.space.explored.graph().cost(proof).0 as f64;
            (self.value.gain(proof).goals as f64 / cost.max(self.value.least_cost)).to_bits()
        };
        self.dag.proofs.iter().max_by_key(merit)
    }

    /// `None` once no goal and no context is open.
    fn objective(&self) -> Option<Objective> {
        let value = &self.value;
        let goals = self.visible_goals();
        let first_step = if goals > 0 {
            let open_race = self.dag.races.iter().find(|(goal, _)| value.goals.contains(goal.index()));
            open_race.map(|(_, &flag)| FirstStep::Raise(flag))
        } else {
            let richest = value.actions.iter().filter(|open| open.share > 0).max_by_key(|open| open.share)?;
            richest.contexts.minimum().map(|index| FirstStep::Run(RiskId::new(index)))
        };
        let mut actions = Vec::with_capacity(value.actions.len());
        for open in &value.actions {
            actions.push(ActionValue { risk: open.risk as f64, share: open.share as f64, lookahead: 0.0 });
        }
        // This takes time in the square of the actions, so large graphs go without.
        if self.width > 1 {
            for open in value.actions.iter().filter(|open| open.share > 0) {
                let lookahead = LOOKAHEAD_WEIGHT * open.share as f64;
                for context in open.contexts.ones() {
                    actions[context].lookahead += lookahead;
                }
            }
        }
        let amounts = value.actions.iter().flat_map(|open| [open.risk, open.share]);
        let least = amounts.filter(|&amount| amount > 0).min();
        Some(Objective {
            actions,
            bonus: GOAL_BONUS / goals.max(1) as f64,
            epsilon: least.map_or(1.0, |least| least as f64 * 1e-9),
            needs_goal: goals > 0,
            first_step,
        })
    }

    /// Of the paths that are best at this price, the one with the best ratio; and the work that it took.
    fn pass(&mut self, objective: &Objective, price: f64) -> (Option<Found>, usize) {
        let graph = &self.dag.graph;
        let start = self.empty_path();
        self.beams[ROOT].push(start);
        self.trail.clear();
        // The best ratio so far, and the entry before its path's last edge with that edge.
        let mut best_ratio = None;
        let mut best_end = None;
        let mut work = 0;
        for &node in &self.dag.order {
            let mut beam = std::mem::take(&mut self.beams[node]);
            for mut partial in beam.drain(..) {
                self.remember(&mut partial);
                for exit in graph.exits(node) {
                    if self.rows.is_some_and(|rows| !rows.allows(&graph.edges[exit])) {
                        continue;
                    }
                    let to = graph.edges[exit].to;
                    let mut next = self.extend(objective, &partial, exit, &mut work);
                    let gain = next.gain * (1.0 + objective.bonus * next.goals);
                    let for_goals = objective.epsilon * next.goals;
                    if !graph.nodes[to].can_stop {
                        next.score = gain + next.lookahead + for_goals - price * next.cost;
                        admit(&mut self.beams[to], next, self.width);
                    } else if next.progress == Progress::Adds {
                        let ratio = gain / next.cost + for_goals / next.cost.max(self.value.least_cost);
                        if best_ratio.is_none_or(|best| ratio > best) {
                            best_ratio = Some(ratio);
                            best_end = Some((next.parent, exit));
                        }
                    }
                }
            }
            // Keeps the allocation for the next pass.
            self.beams[node] = beam;
        }
        let (Some(ratio), Some((parent, last_edge))) = (best_ratio, best_end) else { return (None, work) };
        (Some(Found { ratio, path: self.path(parent, last_edge) }), work)
    }

    fn empty_path(&self) -> Partial {
        let goals = &self.space.goals;
        let memory = Memory {
            ran: FixedBitSet::with_capacity(self.value.actions.len()),
            met: FixedBitSet::with_capacity(goals.marks.basic),
            flags: goals.races.no_flags(),
        };
        Partial {
            score: 0.0,
            gain: 0.0,
            lookahead: 0.0,
            goals: 0.0,
            // A tiny cost for each scenario, so that of two with the same ratio the longer wins.
            cost: self.value.least_cost * 1e-6,
            progress: Progress::None,
            parent: None,
            last_edge: None,
            memory: Rc::new(memory),
        }
    }

    /// The path up to an entry of the trail, and then `last_edge`.
    fn path(&self, mut entry: Option<TrailId>, last_edge: EdgeId) -> Path {
        let mut path = vec![last_edge];
        while let Some(id) = entry {
            path.push(self.trail[id].edge);
            entry = self.trail[id].parent;
        }
        path.reverse();
        path
    }

    #[inline(always)]
    fn flag_rules(&self, edge: &Edge) -> Option<&'s FlagRules> {
        self.space.goals.races.at(self.space.explored.states(), edge)
    }

    /// Enters the last edge into the memory, which is copied only where paths have parted.
    fn remember(&mut self, partial: &mut Partial) {
        let Some(id) = partial.last_edge else { return };
        let edge = &self.dag.graph.edges[id];
        let memory = Rc::make_mut(&mut partial.memory);
        for goal in self.dag.graph.goals(edge) {
            memory.met.grow_and_insert(goal.index());
        }
        if let Some(rules) = self.flag_rules(edge) {
            for goal in rules.goals_met(&memory.flags) {
                memory.met.grow_and_insert(goal.index());
            }
            rules.apply(&mut memory.flags);
        }
        let mut is_first_run = false;
        if let Some(action) = edge.risk_id {
            let had_run = memory.ran.put(action.index());
            is_first_run = !had_run;
        }
        self.trail.push(TrailEntry { parent: partial.parent, edge: id, action: edge.risk_id, is_first_run });
        partial.parent = Some(TrailId::new(self.trail.len() - 1));
    }

    /// The path `from`, and then the edge `exit`. It has no score yet.
    fn extend(&self, objective: &Objective, from: &Partial, exit: EdgeId, work: &mut usize) -> Partial {
        let edge = &self.dag.graph.edges[exit];
        let memory = &*from.memory;
        let mut next = from.clone();
        next.cost += edge.cost.0 as f64;
        next.last_edge = Some(exit);
        // Larger memories take longer to copy.
        *work += 4 + (memory.met.len() + memory.ran.len()) / 2048;

        for &goal in self.dag.graph.goals(edge) {
            if self.is_new(goal, memory) {
                next.goals += 1.0;
            }
        }
        if let Some(rules) = self.flag_rules(edge) {
            for goal in rules.goals_met(&memory.flags) {
                if self.is_new(goal, memory) {
                    next.goals += 1.0;
                }
            }
            if let Some(FirstStep::Raise(flag)) = objective.first_step {
                if rules.raises.contains(&flag) {
                    next.progress = Progress::FirstStep;
                } else if rules.lowers.contains(&flag) {
                    next.progress = Progress::None;
                }
            }
        }
        if let Some(action) = edge.risk_id {
            self.add_run(&mut next, action, objective.actions[action]);
            if objective.first_step == Some(FirstStep::Run(action)) {
                next.progress = Progress::FirstStep;
            }
        }
        let added = if objective.needs_goal { next.goals } else { next.gain };
        if added > 0.0 {
            next.progress = Progress::Adds;
        }
        next
    }

    #[inline(always)]
    fn is_new(&self, goal: GoalId, memory: &Memory) -> bool {
        self.value.goals.contains(goal.index()) && !memory.met.contains(goal.index())
    }

    /// Adds the value of running an action after all that the path's memory holds.
    #[inline(always)]
    fn add_run(&self, path: &mut Partial, action: RiskId, value: ActionValue) {
        let contexts = &self.value.actions[action].contexts;
        let ran = &path.memory.ran;
        if !ran.contains(action.index()) {
            let mut gain = value.risk;
            if value.share > 0.0 {
                gain += value.share * contexts.intersection_count(ran) as f64;
            }
            path.gain += gain;
            path.lookahead += value.lookahead;
        } else if value.share > 0.0 {
            // Only what first ran since its last run is a new context.
            let mut previous = path.parent;
            while let Some(id) = previous {
                let entry = &self.trail[id];
                if let Some(earlier) = entry.action {
                    if entry.is_first_run && contexts.contains(earlier.index()) {
                        path.gain += value.share;
                    }
                    if earlier.index() == action.index() {
                        break;
                    }
                }
                previous = entry.parent;
            }
        }
    }
}

/// Keeps a beam sorted, with its best `width` paths, and beyond them each that is further on than all before it.
fn admit(beam: &mut Vec<Partial>, partial: Partial, width: usize) {
    let mut at = beam.len();
    while at > 0 && beam[at - 1].score < partial.score {
        at -= 1;
    }
    beam.insert(at, partial);
    if beam.len() > width {
        let mut rank = 0;
        let mut furthest = None;
        beam.retain(|partial| {
            let is_further = Some(partial.progress) > furthest;
            if is_further {
                furthest = Some(partial.progress);
            }
            rank += 1;
            rank <= width || is_further
        });
    }
}
