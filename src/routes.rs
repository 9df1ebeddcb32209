//! The part of a model that a walk or shrinking has come to, within what `avoid` and `through` allow.
//!
//! It is a cache of the step function. Both look at far more steps than they run, in an unoptimised build.

use std::collections::HashMap;

use ritedap_machine::{Choice, Program, Role, State, Trace, TransitionId};

use crate::driver::Scenario;
use crate::suite::Suite;

ritedap_machine::ids! {
    /// A state, with the waypoints of `through` that were passed on the way to it.
    pub(crate) VertexId;
    /// A choice in one vertex.
    pub(crate) EdgeId;
}

/// A set of variables, with a whole byte set for each. Past eight of them, several share a byte.
pub(crate) type Variables = u64;

pub(crate) fn variable_byte(variable: usize) -> Variables {
    0xff << (8 * (variable % 8))
}

const VERIFIED: &str = "the macro has verified the model";

pub(crate) struct Routes {
    pub program: &'static Program,
    /// For each transition, whether `avoid` rules it out.
    is_avoided: Vec<bool>,
    /// For each transition, a bit for each waypoint of `through` that it passes.
    passes: Vec<u64>,
    waypoints: usize,
    vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    known: HashMap<Position, VertexId>,
    /// How often the step function was called.
    pub misses: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    state: State,
    passed: u64,
}

struct Vertex {
    position: Position,
    exits: Option<Exits>,
    way_out: WayOut,
}

/// The edges out of a vertex, which lie side by side.
#[derive(Clone, Copy)]
pub(crate) struct Exits {
    pub first: usize,
    pub count: usize,
}

/// How a scenario gets from a vertex to its end.
#[derive(Clone, Copy, PartialEq)]
enum WayOut {
    Unknown,
    Stop,
    Take(EdgeId),
    None,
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
            is_avoided,
            passes,
            waypoints: suite.through.len(),
            vertices: Vec::new(),
            edges: Vec::new(),
            known: HashMap::new(),
            misses: 0,
        }
    }

    /// How many labels an [`Edge`] can have.
    pub fn labels(&self) -> usize {
        self.program.actions.len() + self.program.transitions.len()
    }

    /// The route that has not moved yet.
    pub fn start(&mut self, inputs: Vec<i64>) -> Route {
        let end = self.vertex(Position { state: self.program.start(&inputs), passed: 0 });
        Route { inputs, edges: Vec::new(), steps: 0, end }
    }

    /// The inputs of the scenarios that start in a vertex.
    pub fn inputs(&self, start: VertexId) -> Vec<i64> {
        let values = self.program.variables.iter().zip(self.vertices[start].position.state.values());
        values.filter(|(variable, _)| variable.first.is_none()).map(|(_, &value)| value).collect()
    }

    fn vertex(&mut self, position: Position) -> VertexId {
        self.misses += 1;
        *self.known.entry(position).or_insert_with_key(|position| {
            let is_through = position.passed.count_ones() as usize == self.waypoints;
            let can_stop = is_through && self.program.can_stop(&position.state);
            let way_out = if can_stop { WayOut::Stop } else { WayOut::Unknown };
            self.vertices.push(Vertex { position: position.clone(), exits: None, way_out });
            VertexId::new(self.vertices.len() - 1)
        })
    }

    #[inline(always)]
    pub fn exits(&mut self, vertex: VertexId) -> Exits {
        match self.vertices[vertex].exits {
            Some(exits) => exits,
            None => self.expand(vertex),
        }
    }

    fn expand(&mut self, from: VertexId) -> Exits {
        let program = self.program;
        let first = self.edges.len();
        let choices = program.enabled(&self.vertices[from].position.state).expect(VERIFIED);
        for &choice in &choices {
            let exit = program.exits[choice.exit];
            let transition = exit.transition;
            if self.is_avoided[transition] {
                continue;
            }
            let taken = &program.transitions[transition];
            let is_race =
                choices.len() > 1 && matches!(program.sites[exit.from].role, Role::Race | Role::Follow(_));
            let label = match taken.action {
                Some(action) => Some(action.index()),
                None if is_race || taken.label.is_some() => Some(program.actions.len() + transition.index()),
                None => None,
            };
            self.edges.push(Edge {
                choice,
                transition,
                label,
                is_step: taken.action.is_some(),
                from,
                to: None,
                changes: 0,
            });
        }
        let exits = Exits { first, count: self.edges.len() - first };
        self.misses += 1 + exits.count as u64 / 4;
        self.vertices[from].exits = Some(exits);
        exits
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
        let from = &self.vertices[edge.from].position;
        let state = self.program.apply(&from.state, edge.choice, &[]).expect(VERIFIED);
        let mut changes = 0;
        for effect in &self.program.transitions[edge.transition].effects {
            let variable = effect.destination.variables().first.index();
            if state.values()[variable] != from.state.values()[variable] {
                changes |= variable_byte(variable);
            }
        }
        let to = self.vertex(Position { state, passed: from.passed | self.passes[edge.transition] });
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

    /// The route of as much of a trace as `avoid` allows.
    pub fn route(&mut self, inputs: &[i64], choices: &[Choice]) -> Route {
        let mut route = self.start(inputs.to_vec());
        for &choice in choices {
            let Some(edge) = self.exits(route.end).iter().find(|&edge| self.edges[edge].choice == choice)
            else {
                break;
            };
            self.extend(&mut route, edge);
        }
        route
    }

    /// The edge out of `vertex` that makes the same choice as `wanted`, or else one with its label.
    pub fn like(&mut self, vertex: VertexId, wanted: EdgeId) -> Option<EdgeId> {
        let wanted = self.edges[wanted];
        let mut with_label = None;
        for id in self.exits(vertex).iter() {
            let edge = &self.edges[id];
            if edge.choice == wanted.choice {
                return Some(id);
            }
            if edge.label.is_some() && edge.label == wanted.label {
                with_label = with_label.or(Some(id));
            }
        }
        with_label
    }

    /// Takes a route on for as long as it has only plain control flow ahead.
    pub fn pass_control_flow(&mut self, route: &mut Route) {
        while let Some(edge) = self.exits(route.end).iter().next()
            && self.edges[edge].label.is_none()
        {
            self.extend(route, edge);
        }
    }

    pub fn scenario(&self, id: &'static str, route: &Route) -> Scenario {
        let choices = route.edges.iter().map(|&edge| self.edges[edge].choice).collect();
        Scenario::new(
            id,
            self.program.replay_unchecked(Trace {
                inputs: route.inputs.clone(),
                choices,
                arguments: Vec::new(),
            }),
        )
    }

    #[inline(always)]
    pub fn can_stop(&self, vertex: VertexId) -> bool {
        matches!(self.vertices[vertex].way_out, WayOut::Stop)
    }

    /// Whether a scenario is already known to have no way on from here to its end.
    #[inline(always)]
    pub fn is_known_trap(&self, vertex: VertexId) -> bool {
        matches!(self.vertices[vertex].way_out, WayOut::None)
    }

    /// Whether a scenario can go on from here to its end.
    pub fn can_finish(&mut self, vertex: VertexId) -> bool {
        if self.vertices[vertex].way_out == WayOut::Unknown {
            self.find_way_out(vertex);
        }
        !self.is_known_trap(vertex)
    }

    /// Takes a route on to where it may stop, and says whether there is such a way.
    pub fn finish(&mut self, route: &mut Route) -> bool {
        if !self.can_finish(route.end) {
            return false;
        }
        while let WayOut::Take(edge) = self.vertices[route.end].way_out {
            self.extend(route, edge);
        }
        true
    }

    /// Searches up to a vertex whose way out is known, and then tells all that were seen and lead there.
    fn find_way_out(&mut self, from: VertexId) {
        let has_way = |routes: &mut Self, vertex: VertexId| {
            matches!(routes.vertices[vertex].way_out, WayOut::Stop | WayOut::Take(_))
        };
        let search = self.search(from, usize::MAX, has_way);
        let Some(found) = search.found else {
            for vertex in search.seen {
                self.vertices[vertex].way_out = WayOut::None;
            }
            return;
        };
        let mut told = vec![found];
        let mut next = 0;
        while let Some(vertex) = told.get(next) {
            next += 1;
            for &edge in &search.entries[vertex] {
                let source = self.edges[edge].from;
                if self.vertices[source].way_out == WayOut::Unknown {
                    self.vertices[source].way_out = WayOut::Take(edge);
                    told.push(source);
                }
            }
        }
    }

    /// The fewest edges from a vertex to one that `is_goal`, if that is among the nearest `most` vertices.
    pub fn shortest(
        &mut self,
        from: VertexId,
        most: usize,
        is_goal: impl FnMut(&mut Self, VertexId) -> bool,
    ) -> Option<Vec<EdgeId>> {
        let search = self.search(from, most, is_goal);
        let mut vertex = search.found?;
        let mut edges = Vec::new();
        while vertex != from {
            let edge = search.entries[&vertex][0];
            edges.push(edge);
            vertex = self.edges[edge].from;
        }
        edges.reverse();
        Some(edges)
    }

    /// Breadth first.
    fn search(
        &mut self,
        from: VertexId,
        most: usize,
        mut is_goal: impl FnMut(&mut Self, VertexId) -> bool,
    ) -> Search {
        let mut search =
            Search { seen: vec![from], entries: HashMap::from([(from, Vec::new())]), found: None };
        let mut next = 0;
        while next < search.seen.len().min(most) {
            let vertex = search.seen[next];
            next += 1;
            if is_goal(self, vertex) {
                search.found = Some(vertex);
                break;
            }
            if self.is_known_trap(vertex) {
                continue;
            }
            for edge in self.exits(vertex).iter() {
                let to = self.target(edge);
                let entries = search.entries.entry(to).or_insert_with(|| {
                    search.seen.push(to);
                    Vec::new()
                });
                entries.push(edge);
            }
        }
        search
    }
}

struct Search {
    seen: Vec<VertexId>,
    /// The edges that were seen into each vertex. The first is on a shortest way to it.
    entries: HashMap<VertexId, Vec<EdgeId>>,
    found: Option<VertexId>,
}
