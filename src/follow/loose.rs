//! The aim of the walk, which never steers back.

use ritedap_machine::hash::Rng;

use super::{Aim, Odds};
use crate::routes::{EdgeId, Route, Routes, VertexId};

/// How many edges of the route are tried, to find the one to go on with.
const LOOK_AHEAD: usize = 8;

/// What is like the edges of a route, wherever the system has led. Where none of the next few is open, it is any edge.
pub(crate) struct Loose<'l> {
    left: &'l [EdgeId],
    rng: &'l mut Rng,
    is_restricted: bool,
}

impl<'l> Loose<'l> {
    pub fn new(route: &'l Route, rng: &'l mut Rng, is_restricted: bool) -> Self {
        Self { left: &route.edges, rng, is_restricted }
    }

    fn leads_on(&self, routes: &mut Routes, edge: EdgeId) -> bool {
        let target = routes.target(edge);
        routes.problem(target).is_none() && (!self.is_restricted || routes.can_finish(target))
    }
}

impl Aim for Loose<'_> {
    fn next(&mut self, routes: &mut Routes, _odds: &Odds, here: VertexId) -> Option<EdgeId> {
        let left = self.left;
        self.left = left.get(1..)?;
        if routes.source(left[0]) == here {
            return Some(left[0]);
        }
        for (position, &wanted) in left.iter().enumerate().take(LOOK_AHEAD) {
            if let Some(edge) = routes.like_edge(here, wanted)
                && self.leads_on(routes, edge)
            {
                self.left = &left[position + 1..];
                return Some(edge);
            }
        }
        let open = routes.samples(here);
        let edge = *open.get(self.rng.below(open.len().max(1)))?;
        self.leads_on(routes, edge).then_some(edge)
    }

    fn missed(&mut self, _edge: EdgeId) {}
}
