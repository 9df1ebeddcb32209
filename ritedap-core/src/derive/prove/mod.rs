//! Tours that meet watched goals, and the marked ones with them.
//!
//! A tour grows greedily. It looks a few edges ahead for what meets most (`look_ahead.rs`). Where nothing is that
//! near, it takes the cheapest way to one more goal, or starts anew if that is cheaper (`nearest.rs`). Every edge
//! carries all tracks on, so the steps that reveal one slip start the next. At the end, what later tours have made
//! redundant is cut off.

mod look_ahead;
mod nearest;
mod prune;

use std::sync::MutexGuard;

use ritedap_machine::hash::Rng;

use crate::goal::{Goals, Track, Watches, Witness};
use crate::graph::{Direction, Edge, EdgeId, GoalId, Graph, Path, Paths, ROOT, VertexId, Weight};
use crate::{Goal, Model};
use nearest::Nearest;

/// The work after which the goals that are left stay uncovered. It is no limit of the caller's, so that the macro and
/// the command line make the same plan.
const MOST_WORK: u64 = 40_000_000;

/// Small models get further attempts until this much work is done.
const EFFORT: u64 = 150_000;
const MOST_ATTEMPTS: u64 = 8;

/// What is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'r> {
    pub model: &'r Model,
    /// The graph to take paths of. The goals on its edges count.
    pub graph: &'r Graph,
    pub goals: &'r Goals,
    /// By id, whether a goal is to be met.
    pub open: &'r [bool],
    /// How long a tour may be, unless a goal needs more.
    pub max_steps: usize,
}

/// Whole paths of the request's graph.
pub(crate) fn prove(request: Request<'_>) -> Vec<Path> {
    let to_stop = Paths::new(request.graph, Direction::ToStop, Edge::weight);
    let fewest_to_stop =
        Paths::new(request.graph, Direction::ToStop, |_| Weight { edges: 1, ..Weight::ZERO });
    let mut best: Option<(_, Vec<Path>)> = None;
    let mut work = 0;
    for seed in 0..MOST_ATTEMPTS {
        let mut prover = Prover::new(request, &to_stop, &fewest_to_stop, seed);
        prover.run();
        prover.prune();
        work += prover.work();
        let cost: crate::Cost = prover.tours.iter().map(|tour| request.graph.cost(tour)).sum();
        let rank = (prover.left, cost, prover.tours.len());
        if best.as_ref().is_none_or(|(best, _)| rank < *best) {
            best = Some((rank, prover.tours));
        }
        if work > EFFORT {
            break;
        }
    }
    best.map(|(_, tours)| tours).unwrap_or_default()
}

struct Prover<'p> {
    request: Request<'p>,
    graph: &'p Graph,
    watches: MutexGuard<'p, Watches>,
    /// The ways to where a tour may stop: the cheapest, and those with the fewest edges.
    to_stop: &'p Paths<'p>,
    fewest_to_stop: &'p Paths<'p>,
    rng: Rng,
    open: Vec<bool>,
    left: usize,
    /// What meeting each goal is worth to a look ahead.
    worth: Vec<f32>,
    /// For each transition, its wrong targets that are open.
    open_targets: Vec<Vec<GoalId>>,
    /// The cost of a usual step, in microseconds.
    unit: f32,
    /// The most edges on a tour, the one out of the root included.
    max_edges: usize,
    tours: Vec<Path>,
    tour: Path,
    tracks: Vec<Track>,
    /// Which edges, and which two transitions in a row, have been taken.
    novelty: look_ahead::Novelty,
    work_before: u64,
    own_work: u64,
    /// How many edges a look ahead follows up at each depth.
    widths: &'static [usize],
}

/// What taking one edge comes to.
#[derive(Default)]
struct Effect {
    tracks: Vec<Track>,
    met: Vec<GoalId>,
}

impl<'p> Prover<'p> {
    fn new(request: Request<'p>, to_stop: &'p Paths<'p>, fewest_to_stop: &'p Paths<'p>, seed: u64) -> Self {
        let Request { model, graph, goals, .. } = request;
        let mut costs =
            Vec::from_iter(model.transitions.iter().map(|each| each.cost.0).filter(|&cost| cost > 0));
        costs.sort_unstable();
        let left = request.open.iter().filter(|&&is_open| is_open).count();
        let watches = goals.watches();
        let mut prover = Self {
            request,
            graph,
            to_stop,
            fewest_to_stop,
            rng: Rng(seed),
            open: request.open.to_vec(),
            left,
            worth: vec![1.0; goals.table.len()],
            open_targets: vec![Vec::new(); model.transitions.len()],
            unit: costs.get(costs.len() / 2).copied().unwrap_or(1) as f32,
            max_edges: request.max_steps.saturating_add(1),
            tours: Vec::new(),
            tour: Path::new(),
            tracks: Vec::new(),
            novelty: look_ahead::Novelty::new(graph, watches.states()),
            work_before: watches.work(),
            own_work: 0,
            watches,
            widths: look_ahead::widths(left),
        };
        for goal in prover.watches.goals().filter(|goal| request.open[goal.index()]) {
            if let Goal::WrongTarget(transition, _) = goals.table[goal.index()] {
                prover.open_targets[transition].push(goal);
            }
        }
        for transition in model.transition_ids() {
            prover.weigh_targets(transition);
        }
        prover
    }

    fn work(&self) -> u64 {
        self.own_work + self.watches.work() - self.work_before
    }

    fn run(&mut self) {
        while self.left > 0 && self.work() < MOST_WORK {
            if let Some(edges) = self.look_ahead() {
                self.take_all(&edges);
                continue;
            }
            match self.nearest() {
                Nearest::Onward(edges) => self.take_all(&edges),
                Nearest::Anew(edges) => {
                    self.finish_tour();
                    self.take_all(&edges);
                }
                Nearest::None => break,
                Nearest::TooFar => {
                    self.take_witnesses();
                    break;
                }
            }
        }
        self.finish_tour();
    }

    /// Gives each watched goal that is left a tour of its own, by a search that does not look for the shortest.
    fn take_witnesses(&mut self) {
        self.finish_tour();
        for goal in self.watches.goals() {
            let last_work = (self.work_before + MOST_WORK).saturating_sub(self.own_work);
            if self.open[goal]
                && let Witness::Found(edges) = self.watches.witness(self.graph, goal, last_work)
            {
                self.take_all(&edges);
                self.finish_tour();
            }
        }
    }

    fn here(&self) -> VertexId {
        self.tour.last().map_or(ROOT, |&edge| self.graph.edges[edge].to)
    }

    /// Whether a tour of so many edges, which ends at `node`, can still stop in time.
    #[inline(always)]
    fn fits(&self, edges: usize, node: VertexId, max_edges: usize) -> bool {
        match self.fewest_to_stop.distance(node) {
            Some(rest) => edges + rest.edges as usize <= max_edges,
            None => false,
        }
    }

    /// The open goals that an edge meets after `tracks`, and the tracks after it.
    fn effect(&mut self, tracks: &[Track], id: EdgeId) -> Effect {
        let edge = &self.graph.edges[id];
        let mut effect = Effect::default();
        for &goal in self.graph.goals(edge) {
            if self.open[goal] {
                effect.met.push(goal);
            }
        }
        self.own_work += 4;
        if !self.watches.is_empty() {
            self.watches.step(tracks, edge.origin, &self.open, &mut effect.tracks, &mut effect.met);
        }
        effect
    }

    fn take_all(&mut self, edges: &[EdgeId]) {
        for &edge in edges {
            let tracks = std::mem::take(&mut self.tracks);
            let effect = self.effect(&tracks, edge);
            self.tracks = effect.tracks;
            self.novelty.add(self.tour.last().copied(), edge);
            self.tour.push(edge);
            self.close(&effect.met);
        }
    }

    fn close(&mut self, goals: &[GoalId]) {
        let mut changed = Vec::new();
        for &goal in goals {
            if std::mem::take(&mut self.open[goal]) {
                self.left -= 1;
            }
            if let Goal::WrongTarget(transition, _) = self.request.goals.table[goal.index()]
                && !changed.contains(&transition)
            {
                changed.push(transition);
            }
        }
        for transition in changed {
            self.weigh_targets(transition);
        }
    }

    /// The last wrong targets of a transition are worth the most, since each would take another visit.
    fn weigh_targets(&mut self, transition: crate::model::TransitionId) {
        let targets = &mut self.open_targets[transition];
        targets.retain(|&goal| self.open[goal]);
        let worth = 1.0 / (targets.len() as f32).sqrt();
        for &goal in &*targets {
            self.worth[goal] = worth;
        }
    }

    fn finish_tour(&mut self) {
        if self.tour.is_empty() {
            return;
        }
        let ending = self.ending(&self.tour);
        self.take_all(&ending);
        self.tracks.clear();
        self.tours.push(std::mem::take(&mut self.tour));
    }

    /// The cheapest way on to where a tour may stop, or the shortest if that does not fit. A tour has a step, if
    /// there is one to take.
    fn ending(&self, tour: &[EdgeId]) -> Path {
        let mut here = self.graph.edges[tour[tour.len() - 1]].to;
        let mut ending = Path::new();
        if tour.len() == 1 {
            let cost = |id: &EdgeId| {
                let edge = &self.graph.edges[*id];
                self.to_stop.distance(edge.to).map(|rest| rest.plus(edge.weight()))
            };
            if let Some(step) = self.graph.exits(here).min_by_key(cost) {
                ending.push(step);
                here = self.graph.edges[step].to;
            }
        }
        let cheapest = self.to_stop.path(here);
        let fits = tour.len() + ending.len() + cheapest.len() <= self.max_edges;
        ending.extend(if fits { cheapest } else { self.fewest_to_stop.path(here) });
        ending
    }
}
