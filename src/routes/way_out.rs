//! How a scenario gets to its end.
//!
//! The search goes breadth first, which finds a shortest way. In a model with arguments, and once that has been too
//! much, it goes best first: to the waypoints of `through`, along the sites nearest to the end, and towards opening
//! the next guard. It gives up at a fixed amount of work, so what it finds never depends on the clock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use ritedap_machine::{Exit, Guard, SiteId};

use super::search::Search;
use super::{EdgeId, Route, Routes, VertexId};
use crate::values::gap;

/// How many vertices are searched breadth first.
const NEAREST: usize = 10_000;

/// How many calls of the step function, and vertices, a best-first search may take.
const MOST_WORK: u64 = 30_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum WayOut {
    Unknown,
    Stop,
    Take(EdgeId),
    /// There is none, or none was found.
    None,
}

/// For each site, how many exits it is from each waypoint of `through`, and last from the end.
pub(super) struct Compass {
    distances: Vec<Vec<u32>>,
}

/// How far a vertex seems to be from the end. Each field counts only where those before it are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Estimate {
    waypoints_left: u32,
    /// The exits to the next waypoint or the end: for the nearest token, and for all together.
    nearest: u32,
    total: u64,
    /// The least [`gap`] of the guards that lead nearer.
    gap: u64,
}

impl Routes {
    #[inline(always)]
    pub fn can_stop(&self, vertex: VertexId) -> bool {
        matches!(self.vertices[vertex].way_out, WayOut::Stop)
    }

    /// Whether a scenario is already known to have no way on from here to its end.
    #[inline(always)]
    pub fn is_known_trap(&self, vertex: VertexId) -> bool {
        matches!(self.vertices[vertex].way_out, WayOut::None)
    }

    /// Whether a way from here to the end is already known.
    pub fn has_way_out(&self, vertex: VertexId) -> bool {
        matches!(self.vertices[vertex].way_out, WayOut::Stop | WayOut::Take(_))
    }

    /// Whether a way from here to the end can be found.
    pub fn can_finish(&mut self, vertex: VertexId) -> bool {
        if self.vertices[vertex].way_out == WayOut::Unknown {
            self.find_way_out(vertex);
        }
        !self.is_known_trap(vertex)
    }

    /// The next edge on the known way to the end.
    pub fn way_out(&self, vertex: VertexId) -> Option<EdgeId> {
        if let WayOut::Take(edge) = self.vertices[vertex].way_out { Some(edge) } else { None }
    }

    /// Takes a route on to where it may stop, and says whether such a way was found.
    pub fn finish(&mut self, route: &mut Route) -> bool {
        if !self.can_finish(route.end) {
            return false;
        }
        while let Some(edge) = self.way_out(route.end) {
            self.extend(route, edge);
        }
        true
    }

    /// Makes a route the way out of its vertices, where no search has found one. The planner's searches go further.
    pub fn learn_way_out(&mut self, route: &Route) {
        if !self.can_finish(route.end) {
            return;
        }
        for &edge in route.edges.iter().rev() {
            let source = self.source(edge);
            if !self.has_way_out(source) {
                self.vertices[source].way_out = WayOut::Take(edge);
            }
        }
    }

    /// Searches up to a vertex whose way out is known, and then tells all that were seen and lead there.
    fn find_way_out(&mut self, from: VertexId) {
        let search = self.search_way_out(from);
        let Some(found) = search.found else {
            let traps = if search.is_cut_short { &[from] } else { search.seen.as_slice() };
            for &vertex in traps {
                self.vertices[vertex].way_out = WayOut::None;
            }
            self.given_up += usize::from(search.is_cut_short);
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

    fn search_way_out(&mut self, from: VertexId) -> Search {
        if self.compass.is_none() && !self.has_arguments {
            let search = self.breadth_first(from, NEAREST, |routes, vertex| routes.has_way_out(vertex));
            if search.found.is_some() || !search.is_cut_short {
                return search;
            }
        }
        let compass = self.compass.clone().unwrap_or_else(|| Rc::new(Compass::new(self)));
        self.compass = Some(compass.clone());
        self.best_first(from, &compass)
    }

    fn best_first(&mut self, from: VertexId, compass: &Compass) -> Search {
        let misses = self.misses;
        let mut search = Search::from(from);
        let mut queue = BinaryHeap::new();
        let mut queued = 0;
        loop {
            while let Some(&vertex) = search.seen.get(queued) {
                if self.has_way_out(vertex) {
                    search.found = Some(vertex);
                    return search;
                }
                if let Some(estimate) = compass.estimate(self, vertex) {
                    queue.push(Reverse((estimate, queued)));
                }
                queued += 1;
            }
            let Some(Reverse((_, position))) = queue.pop() else { return search };
            if self.misses - misses + queued as u64 > MOST_WORK || self.is_overfull() {
                search.is_cut_short = true;
                return search;
            }
            search.expand(self, search.seen[position]);
        }
    }
}

impl Compass {
    fn new(routes: &Routes) -> Self {
        let program = routes.program;
        let is_allowed = |exit: &Exit| !routes.is_avoided[exit.transition];
        let mut distances = Vec::new();
        for waypoint in 0..routes.waypoints {
            let passes =
                |exit: &Exit| is_allowed(exit) && routes.passes[exit.transition] & 1 << waypoint != 0;
            let is_before =
                |site: SiteId| program.sites[site].exits.iter().any(|&exit| passes(&program.exits[exit]));
            distances.push(program.distances(is_before, is_allowed));
        }
        distances.push(program.distances(|site| program.is_last_site(site), is_allowed));
        Self { distances }
    }

    /// `None` if no token can get to where it has to.
    fn estimate(&self, routes: &Routes, vertex: VertexId) -> Option<Estimate> {
        let (program, state, passed) = (routes.program, routes.state(vertex), routes.vertices[vertex].passed);
        let nearest_to = |goal: usize| state.tokens().map(|token| self.distances[goal][token]).min();
        let end = routes.waypoints;
        let mut goal = end;
        for each in (0..=end).filter(|&each| each == end || passed & 1 << each == 0) {
            if nearest_to(each)? == u32::MAX {
                return None;
            }
            if each != end && (goal == end || nearest_to(each) < nearest_to(goal)) {
                goal = each;
            }
        }

        let distances = &self.distances[goal];
        let mut least_gap = u64::MAX;
        for token in state.tokens() {
            for &exit in &program.sites[token].exits {
                let Exit { transition, to, .. } = program.exits[exit];
                let is_waypoint = goal != end && routes.passes[transition] & 1 << goal != 0;
                if !routes.is_avoided[transition] && (is_waypoint || distances[to] < distances[token]) {
                    least_gap = least_gap.min(match &program.transitions[transition].guard {
                        Guard::If(guard) => gap(guard, state.cells()),
                        Guard::Always | Guard::Else => 0,
                    });
                }
            }
        }
        Some(Estimate {
            waypoints_left: end as u32 - passed.count_ones(),
            nearest: nearest_to(goal)?,
            total: state.tokens().map(|token| u64::from(distances[token])).sum(),
            gap: least_gap,
        })
    }
}
