//! The part of a model that a walk or shrinking has come to, within what `avoid` and `through` allow.
//!
//! It is a cache of the step function. Both look at far more steps than they run, in an unoptimised build. A model
//! may have more states than any memory, and errors that no check has seen, so each search is bounded and each error
//! is a dead end.

mod classes;
mod errors;
mod offers;
mod search;
mod way_out;

use std::collections::HashMap;
use std::rc::Rc;

use ritedap_machine::{Choice, Program, Role, SiteId, State, Trace, TransitionId};

use crate::driver::Scenario;
use crate::suite::Suite;
use crate::values::{Picker, Rules};
use classes::Classes;
pub(crate) use errors::{ModelError, Problem};
pub(crate) use offers::Arguments;
use way_out::{Compass, WayOut};

ritedap_machine::ids! {
    /// A state, with the waypoints of `through` that were passed on the way to it.
    pub(crate) VertexId;
    /// A choice in one vertex, with its arguments.
    pub(crate) EdgeId;
}

/// Past so many edges, or so many cells in all states, the cache is full.
const MOST_EDGES: usize = 500_000;
const MOST_CELLS: usize = 8_000_000;

/// A set of variables, with a whole byte set for each. Past eight of them, several share a byte.
pub(crate) type Variables = u64;

pub(crate) fn variable_byte(variable: usize) -> Variables {
    0xff << (8 * (variable % 8))
}

pub(crate) struct Routes {
    pub program: &'static Program,
    /// Whether any action has arguments.
    pub has_arguments: bool,
    /// For each transition, whether `avoid` rules it out.
    is_avoided: Vec<bool>,
    /// For each transition, a bit for each waypoint of `through` that it passes.
    passes: Vec<u64>,
    waypoints: usize,
    vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    /// By the hash of their state. Where two have the same, the later one has the next free number.
    known: HashMap<u64, VertexId>,
    /// How many cells their states have.
    cells: usize,
    /// The edges of an offer with certain arguments, by the hash of both.
    instances: HashMap<u64, Exits>,
    /// What [`Arguments`] point into.
    values: Vec<i64>,
    /// For the first exit of each offer.
    rules: Vec<Option<Rc<Rules>>>,
    /// Draws the arguments that searches try.
    sampler: Rc<Picker>,
    classes: Classes,
    /// Leads the search for a way out, in a model that is too large to search breadth first.
    compass: Option<Rc<Compass>>,
    /// The first vertex at which the model had an error.
    first_error: Option<VertexId>,
    /// How often the step function was called.
    pub misses: u64,
    /// How many searches for a way out have ended at their limit.
    pub given_up: usize,
}

struct Vertex {
    state: State,
    passed: u64,
    /// Its number among the [`Classes`].
    class: usize,
    /// The edge by which it was first reached, unless it started a scenario.
    entry: Option<EdgeId>,
    exits: Option<Exits>,
    /// What searches take for its exits.
    samples: Option<Rc<[EdgeId]>>,
    way_out: WayOut,
    problem: Option<Problem>,
}

/// Edges that lie side by side.
#[derive(Clone, Copy)]
pub(crate) struct Exits {
    pub first: usize,
    pub count: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub choice: Choice,
    pub transition: TransitionId,
    /// What a reader calls it, as a number: its action, its outcome, or the branch that goes first where several
    /// race. Plain control flow has none.
    pub label: Option<usize>,
    /// Whether it runs an action.
    pub is_step: bool,
    /// Whether it stands for an action whose arguments are yet to be given. It cannot be followed then.
    pub is_offer: bool,
    pub arguments: Arguments,
    /// The class of its arguments.
    pub variant: u32,
    /// How many choices the system has here, this one included. It is 1 unless the edge is observed.
    pub open_rivals: u32,
    pub from: VertexId,
    /// Known once the edge has been followed.
    pub to: Option<VertexId>,
    /// What its effects change, once it has been followed.
    pub changes: Variables,
}

/// A trace as edges.
#[derive(Clone)]
pub(crate) struct Route {
    pub inputs: Vec<i64>,
    pub edges: Vec<EdgeId>,
    /// How many of them run an action.
    pub steps: usize,
    pub end: VertexId,
}

impl Exits {
    const NONE: Self = Self { first: 0, count: 0 };

    pub fn iter(self) -> impl Iterator<Item = EdgeId> {
        (self.first..self.first + self.count).map(EdgeId::new)
    }
}

impl Routes {
    pub fn new(suite: &Suite, program: &'static Program) -> Self {
        let mut is_avoided = vec![false; program.transitions.len()];
        for &transition in suite.avoid {
            is_avoided[transition] = true;
        }
        let mut passes = vec![0; program.transitions.len()];
        for (waypoint, transitions) in suite.through.iter().enumerate() {
            for &transition in *transitions {
                passes[transition] |= 1 << waypoint;
            }
        }
        Self {
            program,
            has_arguments: program.actions.iter().any(|action| !action.arguments.is_empty()),
            is_avoided,
            passes,
            waypoints: suite.through.len(),
            vertices: Vec::new(),
            edges: Vec::new(),
            known: HashMap::new(),
            cells: 0,
            instances: HashMap::new(),
            values: Vec::new(),
            rules: vec![None; program.exits.len()],
            sampler: Rc::new(Picker::new(program)),
            classes: Classes::new(program),
            compass: None,
            first_error: None,
            misses: 0,
            given_up: 0,
        }
    }

    /// Whether it is time to [clear](Self::clear) the cache.
    pub fn is_full(&self) -> bool {
        self.holds_more_than(1)
    }

    /// Whether the cache cannot wait until a scenario is over. All that would add to it stops then.
    pub fn is_overfull(&self) -> bool {
        self.holds_more_than(2)
    }

    fn holds_more_than(&self, times_full: usize) -> bool {
        self.edges.len() > times_full * MOST_EDGES || self.cells + self.values.len() > times_full * MOST_CELLS
    }

    /// Forgets every vertex and edge.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.edges.clear();
        self.known.clear();
        self.cells = 0;
        self.instances.clear();
        self.values.clear();
        self.classes = Classes::new(self.program);
        self.first_error = None;
    }

    /// How many labels an [`Edge`] can have.
    pub fn labels(&self) -> usize {
        self.program.actions.len() + self.program.transitions.len()
    }

    /// The route that has not moved yet.
    pub fn start(&mut self, inputs: Vec<i64>) -> Route {
        let end = self.vertex(self.program.start(&inputs), 0, None);
        self.check_first_state(end);
        Route { inputs, edges: Vec::new(), steps: 0, end }
    }

    /// The inputs of the scenarios that start in a vertex.
    pub fn inputs(&self, start: VertexId) -> Vec<i64> {
        let values = self.program.variables.iter().zip(self.state(start).values());
        values.filter(|(variable, _)| variable.first.is_none()).map(|(_, &value)| value).collect()
    }

    #[inline(always)]
    pub fn state(&self, vertex: VertexId) -> &State {
        &self.vertices[vertex].state
    }

    /// A small number that a vertex shares with those which differ from it only in wide values.
    #[inline(always)]
    pub fn class(&self, vertex: VertexId) -> usize {
        self.vertices[vertex].class
    }

    fn vertex(&mut self, state: State, passed: u64, entry: Option<EdgeId>) -> VertexId {
        self.misses += 1 + state.cells().len() as u64 / 256;
        let mut key = digest(token_digest(&state, passed), state.cells());
        while let Some(&known) = self.known.get(&key) {
            if self.vertices[known].passed == passed && self.vertices[known].state == state {
                return known;
            }
            key = key.wrapping_add(1);
        }
        let vertex = self.add_vertex(state, passed, entry);
        self.known.insert(key, vertex);
        vertex
    }

    fn add_vertex(&mut self, state: State, passed: u64, entry: Option<EdgeId>) -> VertexId {
        let is_through = passed.count_ones() as usize == self.waypoints;
        let way_out =
            if is_through && self.program.can_stop(&state) { WayOut::Stop } else { WayOut::Unknown };
        let id = VertexId::new(self.vertices.len());
        let class = if self.has_arguments { self.classes.of_state(&state, passed) } else { id.index() };
        self.cells += state.cells().len();
        let vertex =
            Vertex { state, passed, class, entry, exits: None, samples: None, way_out, problem: None };
        self.vertices.push(vertex);
        id
    }

    /// What is open in a vertex. An action with arguments is one offer, however many values they have.
    #[inline(always)]
    pub fn exits(&mut self, vertex: VertexId) -> Exits {
        match self.vertices[vertex].exits {
            Some(exits) => exits,
            None => self.expand(vertex),
        }
    }

    fn expand(&mut self, from: VertexId) -> Exits {
        let program = self.program;
        let state = self.state(from);
        let (mut choices, mut offers) = (Vec::new(), Vec::new());
        let mut checked = Ok(());
        for token in program.movable(state) {
            for rivals in program.rivals_at(token) {
                if program.arguments(rivals[0]).is_empty() {
                    checked = checked.and(program.try_open_among(rivals, state, &mut choices));
                } else {
                    offers.push(rivals);
                }
            }
        }
        if let Err(error) = checked {
            return self.fail(from, Problem::Guard(error));
        }
        offers.retain(|&rivals| !self.learn_rules(rivals).is_shut(self.state(from).cells()));
        if choices.is_empty() && offers.is_empty() && !program.can_stop(self.state(from)) {
            return self.fail(from, Problem::Stuck);
        }

        let first = self.edges.len();
        for &choice in &choices {
            if !self.is_avoided[program.exits[choice.exit].transition] {
                self.edges.push(self.edge(from, choice, &choices));
            }
        }
        for rivals in offers {
            if !rivals.iter().all(|&exit| self.is_avoided[program.exits[exit].transition]) {
                self.edges.push(Edge { is_offer: true, ..self.edge(from, Choice::new(rivals[0]), &[]) });
            }
        }
        let exits = Exits { first, count: self.edges.len() - first };
        self.misses += 1 + exits.count as u64 / 4;
        self.vertices[from].exits = Some(exits);
        exits
    }

    /// An edge with no arguments, for one of the `open` choices.
    fn edge(&self, from: VertexId, choice: Choice, open: &[Choice]) -> Edge {
        let program = self.program;
        let exit = program.exits[choice.exit];
        let taken = &program.transitions[exit.transition];
        let is_race = open.len() > 1 && matches!(program.sites[exit.from].role, Role::Race | Role::Follow(_));
        let label = match taken.action {
            Some(action) => Some(action.index()),
            None if is_race || taken.label.is_some() => Some(program.actions.len() + exit.transition.index()),
            None => None,
        };
        let mut open_rivals = 1;
        if taken.is_observed {
            open_rivals =
                open.iter().filter(|&&other| program.are_rivals(choice, other)).count().max(1) as u32;
        }
        Edge {
            open_rivals,
            choice,
            transition: exit.transition,
            label,
            is_step: taken.action.is_some(),
            is_offer: false,
            arguments: Arguments::NONE,
            variant: 0,
            from,
            to: None,
            changes: 0,
        }
    }

    pub fn is_observed(&self, edge: EdgeId) -> bool {
        self.program.transitions[self.edges[edge].transition].is_observed
    }

    /// The edge that the system has taken in place of `edge`, even if it is avoided.
    pub fn rival(&mut self, edge: EdgeId, chosen: Choice) -> EdgeId {
        let Edge { from, arguments, variant, open_rivals, .. } = self.edges[edge];
        let new = Edge { arguments, variant, open_rivals, ..self.edge(from, chosen, &[]) };
        let values = self.values(arguments).to_vec();
        match self.like(from, chosen, new.label, &values) {
            Some(known) if self.edges[known].choice == chosen => known,
            _ => {
                self.edges.push(new);
                EdgeId::new(self.edges.len() - 1)
            }
        }
    }

    /// Lets routes take the avoided transitions that the system may choose by itself.
    pub fn allow_what_is_observed(&mut self) {
        let program = self.program;
        for site in SiteId::all(program.sites.len()) {
            for rivals in program.rivals_at(site) {
                let transitions = rivals.iter().map(|&exit| program.exits[exit].transition);
                if transitions.clone().any(|id| program.transitions[id].is_observed && !self.is_avoided[id]) {
                    for id in transitions {
                        self.is_avoided[id] = false;
                    }
                }
            }
        }
    }

    pub fn source(&self, edge: EdgeId) -> VertexId {
        self.edges[edge].from
    }

    #[inline(always)]
    pub fn target(&mut self, edge: EdgeId) -> VertexId {
        match self.edges[edge].to {
            Some(to) => to,
            None => self.follow(edge),
        }
    }

    fn follow(&mut self, id: EdgeId) -> VertexId {
        let edge = self.edges[id];
        debug_assert!(!edge.is_offer, "an offer has no target");
        let from = &self.vertices[edge.from];
        let state = match self.program.apply(&from.state, edge.choice, self.values(edge.arguments)) {
            Ok(state) => state,
            Err(error) => return self.fail_edge(id, Problem::Effect(error)),
        };
        let (before, after) = (from.state.values(), state.values());
        let mut changes = 0;
        for effect in &self.program.transitions[edge.transition].effects {
            let mut cells = effect.destination.variables().cells();
            while cells.start < cells.end {
                if before[cells.start] != after[cells.start] {
                    changes |= variable_byte(cells.start);
                }
                cells.start += 1;
            }
        }
        let to = self.vertex(state, from.passed | self.passes[edge.transition], Some(id));
        self.edges[id].changes = changes;
        self.edges[id].to = Some(to);
        to
    }

    /// Adds an edge out of the route's end.
    pub fn extend(&mut self, route: &mut Route, edge: EdgeId) {
        route.edges.push(edge);
        route.end = self.target(edge);
        if self.edges[edge].is_step {
            route.steps += 1;
        }
    }

    /// Drops the last edge of a route.
    pub fn retract(&self, route: &mut Route) {
        let Some(edge) = route.edges.pop() else { return };
        route.end = self.source(edge);
        if self.edges[edge].is_step {
            route.steps -= 1;
        }
    }

    /// The route of a trace's first `length` choices, or of as many as `avoid` allows.
    pub fn route(&mut self, trace: &Trace, length: usize) -> Route {
        let mut route = self.start(trace.inputs.clone());
        for (choice, arguments) in trace.moves(self.program).take(length) {
            let label = self.edge(route.end, choice, &[]).label;
            let Some(edge) = self.like(route.end, choice, label, arguments) else { break };
            if self.edges[edge].choice != choice {
                break;
            }
            self.extend(&mut route, edge);
        }
        route
    }

    /// The edge out of `vertex` that makes a choice with these arguments, or else one with its label.
    pub fn like(
        &mut self,
        vertex: VertexId,
        choice: Choice,
        label: Option<usize>,
        arguments: &[i64],
    ) -> Option<EdgeId> {
        let mut with_label = None;
        for exit in self.exits(vertex).iter() {
            let has_label = label.is_some() && self.edges[exit].label == label;
            if !has_label && self.edges[exit].choice != choice {
                continue;
            }
            for edge in self.with_arguments(exit, arguments).iter() {
                if self.edges[edge].choice == choice {
                    return Some(edge);
                }
                with_label = with_label.or(Some(edge));
            }
        }
        with_label
    }

    /// [`Self::like`] for the choice and the arguments of another edge.
    pub fn like_edge(&mut self, vertex: VertexId, edge: EdgeId) -> Option<EdgeId> {
        let Edge { choice, label, .. } = self.edges[edge];
        let arguments = self.arguments(edge).to_vec();
        self.like(vertex, choice, label, &arguments)
    }

    /// Takes a route on for as long as it has only plain control flow ahead.
    pub fn pass_control_flow(&mut self, route: &mut Route) {
        while let Some(edge) = self.exits(route.end).iter().next()
            && self.edges[edge].label.is_none()
        {
            self.extend(route, edge);
        }
    }

    pub fn trace(&self, route: &Route) -> Trace {
        let mut trace = Trace::new(route.inputs.clone());
        for &edge in &route.edges {
            trace.push(self.edges[edge].choice, self.arguments(edge));
        }
        trace
    }

    pub fn scenario(&self, id: &'static str, route: &Route) -> Scenario {
        Scenario::new(id, self.program.replay_unchecked(self.trace(route)))
    }
}

/// Adds a value to a hash. The standard hasher takes ten times as long in an unoptimised build.
#[inline(always)]
fn mix(hash: u64, value: u64) -> u64 {
    let product = (hash ^ value) as u128 * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64 ^ 0x2545_f491_4f6c_dd1d
}

fn digest(mut hash: u64, values: &[i64]) -> u64 {
    let mut next = 0;
    while next < values.len() {
        hash = mix(hash, values[next] as u64);
        next += 1;
    }
    hash
}

fn token_digest(state: &State, passed: u64) -> u64 {
    let mut hash = mix(0, passed);
    for token in state.tokens() {
        hash = mix(hash, token.index() as u64);
    }
    hash
}
