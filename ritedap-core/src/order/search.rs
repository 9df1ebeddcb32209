//! `risk_per_cost` on an acyclic graph, without listing its paths.
//!
//! Dinkelbach's method turns the best ratio into a few longest-path problems: at a price per second, find the
//! path with the most value less its price, then raise the price to that path's ratio. Value is no plain sum
//! over edges (an action counts once, and a context needs an earlier run), so each node keeps a beam of its
//! best few partial paths, each with a memory of what it has run. One pass is O(edges · width · actions / 64).

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::value::Value;
use crate::derive::Dag;
use crate::goal::Racer;
use crate::graph::{Edge, GoalId, Path, ROOT};
use crate::limits::Meter;
use crate::{Error, Space};

pub(super) const HELP: &str = "set a `budget`, lower `repeats`, or use `order = total_risk`";

/// Small graphs get wide beams: as wide as fits in this many edges.
const EFFORT: usize = 4000;
const WIDEST: usize = 4;
const MOST_PASSES: usize = 6;

/// After this much work, each scenario gets one pass, so that a huge model is planned and not refused.
const SINGLE_PASS_AFTER: u64 = 100_000_000;

/// A beam cannot see what comes later, so it counts on this share of the contexts that a path has opened.
const LOOKAHEAD_WEIGHT: f64 = 0.5;

/// Meeting all open goals raises a path's value by this share, which gathers goals into fewer scenarios.
const GOAL_BONUS: f64 = 0.1;

pub(super) struct Search<'s> {
    space: &'s Space<'s>,
    dag: &'s Dag,
    value: Value<'s>,
    meter: Meter,
    width: usize,
    /// The ratio of the last scenario, from which the next search starts.
    price: f64,
    beams: Vec<Vec<Partial>>,
    trail: Vec<Footprint>,
}

/// What one search is after, fixed while it runs.
struct Aim {
    /// The open risk of each action, and the value of each of its open contexts.
    worth: Vec<(f64, f64)>,
    /// For each action, a guess at the contexts that running it will open further on.
    hopes: Vec<f64>,
    /// What each new goal multiplies a path's value by, and the trifle that it adds where there is no value.
    bonus: f64,
    epsilon: f64,
    needs_goal: bool,
    /// One thing that is open but takes two steps. Beams keep a path that has taken the first, so that the
    /// search never comes back empty.
    first_step: Option<FirstStep>,
}

#[derive(Clone, Copy, PartialEq)]
enum FirstStep {
    Run(usize),
    Raise(usize),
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
    hope: f64,
    goals: f64,
    cost: f64,
    progress: Progress,
    parent: u32,
    edge: u32,
    memory: Rc<Memory>,
}

#[derive(Clone)]
struct Memory {
    ran: FixedBitSet,
    met: FixedBitSet,
    flags: FixedBitSet,
}

#[derive(Clone, Copy)]
struct Footprint {
    parent: u32,
    edge: u32,
    /// The action that ran, and whether for the first time.
    run: Option<(usize, bool)>,
}

const NONE: u32 = u32::MAX;

impl Iterator for Search<'_> {
    type Item = Result<Path, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let aim = self.aim()?;
        let (mut price, mut best) = (self.price * 0.8, None::<(f64, Path)>);
        for _ in 0..if self.meter.spent() < SINGLE_PASS_AFTER { MOST_PASSES } else { 1 } {
            let (found, work) = self.pass(&aim, price);
            if let Err(error) = self.meter.spend(work, "searching for scenarios", HELP) {
                return Some(Err(error));
            }
            let Some(found) = found.filter(|found| best.as_ref().is_none_or(|best| found.0 > best.0)) else {
                break;
            };
            let is_settled = (found.0 - price).abs() <= 0.02 * found.0;
            (price, best) = (found.0, Some(found));
            if is_settled {
                break;
            }
        }
        let (ratio, path) = best?;
        let path = self.dag.graph.origins(&path);
        self.value.cover(&path);
        self.price = ratio;
        Some(Ok(path))
    }
}

impl<'s> Search<'s> {
    pub fn new(space: &'s Space<'s>, dag: &'s Dag, value: Value<'s>) -> Self {
        let (meter, width) =
            (Meter::new(&space.model.limits), (EFFORT / dag.graph.edges.len()).clamp(1, WIDEST));
        Self {
            space,
            dag,
            value,
            meter,
            width,
            price: 0.0,
            beams: vec![Vec::new(); dag.graph.len()],
            trail: Vec::new(),
        }
    }

    fn aim(&self) -> Option<Aim> {
        let value = &self.value;
        let goals = value.goals.count_ones(..);
        let first_step = if goals > 0 {
            self.dag
                .races
                .iter()
                .find(|(goal, _)| value.goals.contains(goal.index()))
                .map(|(_, &flag)| FirstStep::Raise(flag))
        } else {
            let richest = value.actions.iter().filter(|open| open.share > 0).max_by_key(|open| open.share)?;
            richest.contexts.minimum().map(FirstStep::Run)
        };
        let worth = value.actions.iter().map(|open| (open.risk as f64, open.share as f64)).collect();
        let least =
            value.actions.iter().flat_map(|open| [open.risk, open.share]).filter(|&worth| worth > 0).min();
        let (bonus, epsilon) =
            (GOAL_BONUS / goals.max(1) as f64, least.map_or(1.0, |least| least as f64 * 1e-9));
        let mut hopes = vec![0.0; value.actions.len()];
        // This takes time in the square of the actions, so large graphs go without.
        for open in value.actions.iter().filter(|open| open.share > 0 && self.width > 1) {
            open.contexts.ones().for_each(|action| hopes[action] += LOOKAHEAD_WEIGHT * open.share as f64);
        }
        Some(Aim { worth, hopes, bonus, epsilon, needs_goal: goals > 0, first_step })
    }

    /// The best ratio among the paths that are best at this price, with its path, and the work that it took.
    fn pass(&mut self, aim: &Aim, price: f64) -> (Option<(f64, Path)>, usize) {
        let (graph, goals) = (&self.dag.graph, &self.space.goals);
        let memory = Memory {
            ran: FixedBitSet::with_capacity(aim.worth.len()),
            met: FixedBitSet::with_capacity(goals.table.len()),
            flags: goals.races.no_flags(),
        };
        // A trifle for each scenario, so that of two with the same ratio the longer wins.
        let cost = self.value.least_cost * 1e-6;
        let memory = Rc::new(memory);
        self.beams[ROOT].push(Partial {
            score: 0.0,
            gain: 0.0,
            hope: 0.0,
            goals: 0.0,
            cost,
            progress: Progress::None,
            parent: NONE,
            edge: NONE,
            memory,
        });
        self.trail.clear();
        let (mut best, mut work) = (None::<(f64, u32, u32)>, 0);
        for &node in &self.dag.order {
            let mut beam = std::mem::take(&mut self.beams[node]);
            for mut partial in beam.drain(..) {
                self.remember(&mut partial);
                for exit in graph.exits(node) {
                    let (to, mut next) =
                        (graph.edges[exit].to as usize, self.extend(aim, &partial, exit, &mut work));
                    let gain = next.gain * (1.0 + aim.bonus * next.goals);
                    if !graph.nodes[to].can_stop {
                        next.score = gain + next.hope + aim.epsilon * next.goals - price * next.cost;
                        admit(&mut self.beams[to], next, self.width);
                    } else if next.progress == Progress::Adds {
                        let ratio = gain / next.cost
                            + aim.epsilon * next.goals / next.cost.max(self.value.least_cost);
                        if best.is_none_or(|(best, ..)| ratio > best) {
                            best = Some((ratio, next.parent, next.edge));
                        }
                    }
                }
            }
            self.beams[node] = beam;
        }
        let found = best.map(|(ratio, parent, edge)| {
            let mut path =
                Path::from_iter([edge].into_iter().chain(self.footprints(parent).map(|print| print.edge)));
            path.reverse();
            (ratio, path)
        });
        (found, work)
    }

    fn footprints(&self, last: u32) -> impl Iterator<Item = &Footprint> {
        std::iter::successors(self.trail.get(last as usize), |print| self.trail.get(print.parent as usize))
    }

    #[inline(always)]
    fn racer(&self, edge: &Edge) -> Option<&'s Racer> {
        self.space.goals.races.at(self.space.explored.states(), edge)
    }

    /// Enters the last edge into the memory, which is copied only where paths have parted.
    fn remember(&mut self, partial: &mut Partial) {
        if partial.edge == NONE {
            return;
        }
        let edge = &self.dag.graph.edges[partial.edge as usize];
        let memory = Rc::make_mut(&mut partial.memory);
        for goal in self.dag.graph.goals(edge) {
            memory.met.insert(goal.index());
        }
        if let Some(racer) = self.racer(edge) {
            racer.won(&memory.flags).for_each(|(_, goal)| memory.met.insert(goal.index()));
            racer.pass(&mut memory.flags);
        }
        let run = edge.risk_id.map(|risk_id| (risk_id.index(), !memory.ran.put(risk_id.index())));
        self.trail.push(Footprint { parent: partial.parent, edge: partial.edge, run });
        partial.parent = self.trail.len() as u32 - 1;
    }

    fn extend(&self, aim: &Aim, from: &Partial, exit: usize, work: &mut usize) -> Partial {
        let (edge, memory) = (&self.dag.graph.edges[exit], &*from.memory);
        let mut next = Partial { cost: from.cost + edge.cost.0 as f64, edge: exit as u32, ..from.clone() };
        // Larger memories take longer to copy.
        *work += 4 + (memory.met.len() + memory.ran.len()) / 2048;
        let is_new =
            |goal: GoalId| self.value.goals.contains(goal.index()) && !memory.met.contains(goal.index());
        for goal in self.dag.graph.goals(edge) {
            next.goals += if is_new(*goal) { 1.0 } else { 0.0 };
        }
        if let Some(racer) = self.racer(edge) {
            next.goals += racer.won(&memory.flags).filter(|(_, goal)| is_new(*goal)).count() as f64;
            match aim.first_step {
                Some(FirstStep::Raise(flag)) if racer.raises.contains(&flag) => {
                    next.progress = Progress::FirstStep
                }
                Some(FirstStep::Raise(flag)) if racer.lowers.contains(&flag) => {
                    next.progress = Progress::None
                }
                _ => {}
            }
        }
        if let Some(risk_id) = edge.risk_id {
            let action = risk_id.index();
            let ((risk, share), contexts) = (aim.worth[action], &self.value.actions[action].contexts);
            if !memory.ran.contains(action) {
                next.hope += aim.hopes[action];
                next.gain += risk
                    + if share > 0.0 { share * contexts.intersection_count(&memory.ran) as f64 } else { 0.0 };
            } else if share > 0.0 {
                // Only what first ran since its last run is a new context.
                let mut print = &self.trail[from.parent as usize];
                loop {
                    if let Some((earlier, is_first)) = print.run {
                        next.gain += if is_first && contexts.contains(earlier) { share } else { 0.0 };
                        if earlier == action {
                            break;
                        }
                    }
                    print = &self.trail[print.parent as usize];
                }
            }
            if aim.first_step == Some(FirstStep::Run(action)) {
                next.progress = Progress::FirstStep;
            }
        }
        if if aim.needs_goal { next.goals } else { next.gain } > 0.0 {
            next.progress = Progress::Adds;
        }
        next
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
        let (mut rank, mut furthest) = (0, None);
        beam.retain(|partial| {
            let is_further = Some(partial.progress) > furthest;
            furthest = if is_further { Some(partial.progress) } else { furthest };
            rank += 1;
            rank <= width || is_further
        });
    }
}
