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
use crate::routes::{EdgeId, Route, Routes};
use crate::suite::Suite;

/// Past so many cached edges, the cache starts anew.
const MOST_EDGES: usize = 500_000;

/// A scenario that looks ahead ends as soon as it may after so many steps.
const LONGEST: usize = 100;

/// The steps that looking ahead has to itself.
const HEAD_START: usize = 800;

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
    pub novelty: Novelty,
    /// For each transition, from 1 to 3, by its risk.
    pub weights: Vec<f32>,
    /// The steps drawn by each generator.
    pub drawn: [usize; 4],
    visits: Visits,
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
            novelty: Novelty::new(program),
            weights: weights.collect(),
            drawn: [0; 4],
            visits: Visits::default(),
            history: History::default(),
            ahead: Continuation::default(),
        };
        // What the plan does is not new.
        for planned in suite.planned {
            let trace = planned.trace();
            let mut history = History::default();
            for edge in drawer.routes.route(&trace.inputs, &trace.choices).edges {
                drawer.novelty.take(&drawer.routes, &mut history, edge);
            }
            drawer.novelty.commit();
        }
        drawer
    }

    /// The next scenario. It ends where a scenario may stop.
    pub fn draw(&mut self) -> Route {
        if self.routes.edges.len() > MOST_EDGES {
            self.routes = Routes::new(self.suite, self.routes.program);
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
        self.begin(inputs);
        match generator {
            Generator::Novelty => self.follow_novelty(LONGEST),
            Generator::Revisit => self.revisit(),
            Generator::Subset => self.follow_subset(),
            Generator::Cycles => self.follow_cycles(),
        }

        let drawn = self.route.edges.len();
        self.routes.finish(&mut self.route);
        for &edge in &self.route.edges[drawn..] {
            self.novelty.take(&self.routes, &mut self.history, edge);
        }
        self.novelty.commit();
        self.drawn[generator as usize] += self.route.steps.max(1);
        self.route.clone()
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
            self.take(edge);
        }
        let further = 3 + self.rng.below(8);
        self.follow_novelty(self.route.steps + further);
        self.ahead = Continuation::default();
    }

    /// Starts a scenario. Where `avoid` or `through` leave none with these inputs, it takes those of a planned one.
    fn begin(&mut self, inputs: Vec<i64>) {
        self.history = History::default();
        self.route = self.routes.start(inputs);
        while !self.routes.can_finish(self.route.end) {
            self.ahead.edges.clear();
            let planned = &self.suite.planned[self.rng.below(self.suite.planned.len())];
            self.route = self.routes.start(planned.inputs.to_vec());
        }
        self.visits.add(self.route.end, None);
    }

    /// Any values, with the ends of wide ranges favoured.
    pub fn random_inputs(&mut self) -> Vec<i64> {
        let mut values = Vec::new();
        for input in self.routes.program.inputs() {
            let width = input.domain.high.abs_diff(input.domain.low);
            let offset = match self.rng.below(8) {
                0 if width > 8 => 0,
                1 if width > 8 => width,
                _ => self.rng.next_u64() % width.saturating_add(1),
            };
            values.push(input.domain.low.wrapping_add_unsigned(offset));
        }
        values
    }

    /// Takes an edge for good, unless the scenario could not end after it.
    pub fn take(&mut self, edge: EdgeId) -> bool {
        let target = self.routes.target(edge);
        if self.suite.is_restricted() && !self.routes.can_finish(target) {
            return false;
        }
        self.visits.add(target, Some((edge, self.route.end)));
        self.routes.extend(&mut self.route, edge);
        self.novelty.take(&self.routes, &mut self.history, edge);
        self.novelty.commit();
        true
    }

    /// Takes a random edge, each as often as `weight` and its risk say. Returns it, unless none has any weight.
    pub fn take_weighted(&mut self, weight: impl Fn(Option<usize>) -> f32) -> Option<EdgeId> {
        let exits = self.routes.exits(self.route.end);
        let mut weights = Vec::with_capacity(exits.count);
        let mut total = 0.0;
        for edge in &self.routes.edges[exits.first..exits.first + exits.count] {
            weights.push(weight(edge.label) * self.weights[edge.transition]);
            total += weights[weights.len() - 1];
        }
        while total > 0.0 {
            let index = self.rng.weighted(&weights, total);
            let edge = EdgeId::new(exits.first + index);
            if self.take(edge) {
                return Some(edge);
            }
            weights[index] = 0.0;
            total = weights.iter().sum();
        }
        None
    }
}
