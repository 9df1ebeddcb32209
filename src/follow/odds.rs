//! How likely the system is to take an edge.

use ritedap_machine::{Program, Replay};

use crate::routes::{EdgeId, Routes};

/// A transition that the system has never taken, though it was hoped for so often, is not worth waiting for.
const MOST_REFUSALS: u32 = 16;

/// What the system has answered so far.
pub(crate) struct Odds {
    /// For each transition.
    tallies: Vec<Tally>,
    /// For each transition, whether a run has come to it.
    pub(super) is_taken: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    hoped: u32,
    hits: u32,
}

impl Odds {
    pub fn new(program: &Program) -> Self {
        let count = program.transitions.len();
        Self { tallies: vec![Tally::default(); count], is_taken: vec![false; count] }
    }

    /// Those after one scenario that has run.
    pub fn after(replay: &Replay<'_>) -> Self {
        let mut odds = Self::new(replay.program());
        for choice in &replay.trace().choices {
            odds.tallies[replay.program().exits[choice.exit].transition] = Tally { hoped: 1, hits: 1 };
        }
        odds
    }

    /// Whether the system seems never to take one of these edges.
    pub fn are_refused(&self, routes: &Routes, edges: &[EdgeId]) -> bool {
        let mut choices = edges.iter().map(|&edge| &routes.edges[edge]).filter(|edge| edge.open_rivals > 1);
        choices.any(|edge| matches!(self.tallies[edge.transition], Tally { hoped: MOST_REFUSALS.., hits: 0 }))
    }

    pub(super) fn count(&mut self, routes: &Routes, hoped: EdgeId, is_hit: bool) {
        let edge = &routes.edges[hoped];
        if edge.open_rivals > 1 {
            let tally = &mut self.tallies[edge.transition];
            tally.hoped = tally.hoped.saturating_add(1);
            if is_hit {
                tally.hits = tally.hits.saturating_add(1);
            }
        }
    }

    /// The chance that the system takes all these edges. It starts at even odds, and learns by Laplace's rule.
    pub fn of(&self, routes: &Routes, edges: &[EdgeId]) -> f64 {
        let mut odds = 1.0;
        for &edge in edges {
            let edge = &routes.edges[edge];
            if edge.open_rivals > 1 {
                let Tally { hoped, hits } = self.tallies[edge.transition];
                odds *= (f64::from(hits) + 1.0) / (f64::from(hoped) + f64::from(edge.open_rivals));
            }
        }
        odds
    }
}

/// The chance that a system which chooses uniformly takes all these edges.
pub(crate) fn even_odds(routes: &Routes, edges: &[EdgeId]) -> f64 {
    edges.iter().map(|&edge| 1.0 / f64::from(routes.edges[edge].open_rivals)).product()
}
