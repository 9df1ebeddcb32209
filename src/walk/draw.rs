//! Draws the scenarios of a walk. They depend on the model, the plan and the seed, and never on the clock.
//!
//! Four generators take turns. The first looks ahead on the model for what is newest, and has the first steps to
//! itself, because most faults are shallow. The second goes straight to a state that is hard to come upon, and looks
//! ahead from there. The third keeps to a random subset of the actions, which lets state pile up that other actions
//! would clear. The fourth repeats short cycles, which wraps counters and buffers.

use ritedap_machine::Program;
use ritedap_machine::hash::Rng;

use super::novelty::{History, Novelty};
use super::visits::Visits;
use crate::routes::{EdgeId, Route, Routes, VertexId};
use crate::suite::Suite;
use crate::values::{Inputs, Picker};

/// A scenario that looks ahead ends as soon as it may after so many steps.
const LONGEST: usize = 100;

/// The steps that looking ahead has to itself.
const HEAD_START: usize = 800;

/// How many planned scenarios are tried for inputs with which a scenario can end.
const PLANNED_STARTS: usize = 100;

/// How many exits are tried for one step on the model alone.
const OFFERS_TRIED: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Generator {
    Novelty,
    Revisit,
    Subset,
    Cycles,
}

pub(super) struct Drawer<'s> {
    suite: &'s Suite,
    pub routes: Routes,
    pub rng: Rng,
    inputs: Inputs,
    pub picker: Picker,
    pub novelty: Novelty,
    /// For each transition, from 1 to 3, by its risk.
    pub weights: Vec<f32>,
    /// The steps drawn by each generator.
    pub drawn: [usize; 4],
    visits: Visits,
    /// [`Routes::given_up`] when the scenario began.
    given_up: usize,
    pub route: Route,
    pub history: History,
    /// The rest of the best continuation, which the next look ahead has to beat.
    pub ahead: Continuation,
}

/// Edges that could come next.
#[derive(Clone, Default)]
pub(super) struct Continuation {
    /// The inputs of a new scenario, if it starts one.
    pub restart: Option<Vec<i64>>,
    pub edges: Vec<EdgeId>,
    /// The novelty for each step, of its best prefix.
    pub score: f32,
}

impl<'s> Drawer<'s> {
    pub fn new(suite: &'s Suite, program: &'static Program, seed: u64) -> Self {
        let mut routes = Routes::new(suite, program);
        let weights =
            program.transitions.iter().map(|transition| 1.0 + transition.risk_percent as f32 / 50.0);
        let mut drawer = Self {
            suite,
            route: routes.start(suite.planned[0].inputs.to_vec()),
            routes,
            rng: Rng(seed),
            inputs: Inputs::new(program),
            picker: Picker::new(program),
            given_up: 0,
            novelty: Novelty::new(program),
            weights: weights.collect(),
            drawn: [0; 4],
            visits: Visits::default(),
            history: History::default(),
            ahead: Continuation::default(),
        };
        // What the plan does is not new.
        for planned in suite.planned {
            if drawer.routes.is_overfull() {
                break;
            }
            let trace = planned.trace();
            let mut history = History::default();
            for edge in drawer.routes.route(&trace, usize::MAX).edges {
                drawer.novelty.take(&drawer.routes, &mut history, edge);
            }
            drawer.novelty.commit();
        }
        drawer
    }

    /// The next scenario, which ends where a scenario may stop. `None` if the model has shown an error, or if no way
    /// to its end can be found.
    pub fn draw(&mut self) -> Option<Route> {
        if self.routes.is_full() && !self.routes.has_met_error() {
            self.routes.clear();
            self.novelty = Novelty::new(self.routes.program);
            self.visits = Visits::default();
            self.ahead = Continuation::default();
        }
        let generator = self.next_generator();
        let inputs = match self.ahead.restart.take() {
            Some(inputs) if generator == Generator::Novelty => inputs,
            _ => {
                self.ahead.edges.clear();
                self.random_inputs()
            }
        };
        if !self.begin(inputs) {
            return None;
        }
        match generator {
            Generator::Novelty => self.follow_novelty(LONGEST),
            Generator::Revisit => self.revisit(),
            Generator::Subset => self.follow_subset(),
            Generator::Cycles => self.follow_cycles(),
        }

        self.drop_what_cannot_finish();
        let drawn = self.route.edges.len();
        self.routes.finish(&mut self.route);
        for &edge in &self.route.edges[drawn..] {
            self.novelty.take(&self.routes, &mut self.history, edge);
        }
        self.novelty.commit();
        self.drawn[generator as usize] += self.route.steps.max(1);
        (!self.routes.has_met_error()).then(|| self.route.clone())
    }

    /// Goes back until a way to the end is found. After two searches in vain, it goes back to one that is known.
    fn drop_what_cannot_finish(&mut self) {
        while !self.routes.has_way_out(self.route.end) && !self.routes.has_met_error() {
            let given_up = self.routes.given_up;
            if given_up < self.given_up + 2 && self.routes.can_finish(self.route.end) {
                return;
            }
            // A dead end is cheap to see, but a search that gives up is not.
            let edges = if self.routes.given_up > given_up { self.route.edges.len().div_ceil(2) } else { 1 };
            for _ in 0..edges {
                self.routes.retract(&mut self.route);
            }
            self.ahead = Continuation::default();
        }
    }

    /// Whether the scenario must take no more steps than it needs to end.
    pub fn is_halted(&self) -> bool {
        self.routes.has_met_error() || self.routes.given_up > self.given_up || self.routes.is_overfull()
    }

    /// The one that has drawn the fewest steps.
    fn next_generator(&self) -> Generator {
        let turns = [Generator::Novelty, Generator::Revisit, Generator::Subset, Generator::Cycles];
        let drawn = |generator: &Generator| match generator {
            Generator::Novelty => self.drawn[Generator::Novelty as usize].saturating_sub(HEAD_START),
            other => self.drawn[*other as usize],
        };
        turns.into_iter().min_by_key(drawn).expect("there are generators")
    }

    /// Takes the shortest known way to a state that the walk has seldom been in, and looks ahead from there.
    fn revisit(&mut self) {
        let Some((start, edges)) = self.visits.way_to_a_rare_one(&self.routes, &mut self.rng) else { return };
        self.begin(self.routes.inputs(start));
        for edge in edges {
            if !self.take(edge) {
                return;
            }
        }
        let further = 3 + self.rng.below(8);
        self.follow_novelty(self.route.steps + further);
        self.ahead = Continuation::default();
    }

    /// Starts a scenario, and says whether it can end. Where none with these inputs can, it takes those of a planned one.
    fn begin(&mut self, inputs: Vec<i64>) -> bool {
        self.history = History::default();
        self.picker.used.clear();
        self.route = self.routes.start(inputs);
        let mut tries = 0;
        while !self.routes.can_finish(self.route.end) {
            if tries == PLANNED_STARTS || self.routes.has_met_error() {
                return false;
            }
            tries += 1;
            self.ahead.edges.clear();
            let planned = &self.suite.planned[self.rng.below(self.suite.planned.len())];
            self.route = self.routes.start(planned.inputs.to_vec());
            if !self.routes.can_finish(self.route.end) {
                let route = self.routes.route(&planned.trace(), usize::MAX);
                self.routes.learn_way_out(&route);
            }
        }
        self.given_up = self.routes.given_up;
        self.visits.add(&self.routes, self.route.end, None);
        true
    }

    pub fn random_inputs(&mut self) -> Vec<i64> {
        let planned = self.suite.planned;
        self.inputs.draw(&mut self.rng, |rng| planned[rng.below(planned.len())].inputs.to_vec())
    }

    /// An edge for an exit, with new arguments if it takes any.
    #[inline(always)]
    pub fn draw_edge(&mut self, exit: EdgeId) -> Option<EdgeId> {
        self.routes.draw(exit, &self.picker, &mut self.rng)
    }

    /// An edge for any exit of a vertex. A few are tried, since an offer may turn out to be shut.
    #[inline(always)]
    pub fn draw_any_edge(&mut self, vertex: VertexId) -> Option<EdgeId> {
        let exits = self.routes.exits(vertex);
        let mut tries = 0;
        while tries < exits.count && tries < OFFERS_TRIED {
            let exit = EdgeId::new(exits.first + self.rng.below(exits.count));
            if let Some(edge) = self.draw_edge(exit) {
                return Some(edge);
            }
            tries += 1;
        }
        None
    }

    /// Takes an edge for good, unless the scenario could not end after it.
    pub fn take(&mut self, edge: EdgeId) -> bool {
        if self.is_halted() {
            return false;
        }
        let target = self.routes.target(edge);
        if self.suite.is_restricted() && !self.routes.can_finish(target) {
            return false;
        }
        self.visits.add(&self.routes, target, Some(edge));
        self.routes.tell(&mut self.picker, edge);
        self.routes.extend(&mut self.route, edge);
        self.novelty.take(&self.routes, &mut self.history, edge);
        self.novelty.commit();
        true
    }

    /// Takes a random edge, each as often as `weight` and its risk say. Returns it, unless none has any weight.
    pub fn take_weighted(&mut self, weight: impl Fn(Option<usize>) -> f32) -> Option<EdgeId> {
        self.take_weighted_by(weight, Self::draw_edge)
    }

    /// [`Self::take_weighted`], where `edge_for` gives the exit that was drawn its arguments.
    pub fn take_weighted_by(
        &mut self,
        weight: impl Fn(Option<usize>) -> f32,
        edge_for: impl Fn(&mut Self, EdgeId) -> Option<EdgeId>,
    ) -> Option<EdgeId> {
        if self.is_halted() {
            return None;
        }
        let exits = self.routes.exits(self.route.end);
        let mut weights = Vec::with_capacity(exits.count);
        let mut total = 0.0;
        for edge in &self.routes.edges[exits.first..exits.first + exits.count] {
            weights.push(weight(edge.label) * self.weights[edge.transition]);
            total += weights[weights.len() - 1];
        }
        while total > 0.0 {
            let index = self.rng.weighted(&weights, total);
            if let Some(edge) = edge_for(self, EdgeId::new(exits.first + index))
                && self.take(edge)
            {
                return Some(edge);
            }
            weights[index] = 0.0;
            total = weights.iter().sum();
        }
        None
    }
}
