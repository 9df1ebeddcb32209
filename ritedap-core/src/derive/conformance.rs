//! Tours of an LTS for all goals, from the two ways of making tours.
//!
//! `prove` handles every kind of goal, and `tours` only those on single edges, but at the least cost and any size.
//! So a small model with slips is left to `prove`. Any other gets `tours` first, and `prove` adds what they miss.

use super::prove::{Request, prove};
use super::rows::Rows;
use super::tours::{self, Tours};
use crate::goal::Goals;
use crate::graph::{Edge, GoalId, Graph, Path};
use crate::{Error, Explored};

/// A graph of up to so many edges is small.
const SMALL: usize = 4000;

/// `graph` is marked with the basic goals, and perhaps with pairs. `open` says which goals to meet.
pub(super) fn conformance(
    explored: &Explored<'_>,
    graph: &Graph,
    goals: &Goals,
    max_steps: u32,
    open: Vec<bool>,
) -> Result<Tours, Error> {
    let mut cover = Cover { explored, goals, max_steps, open, paths: Vec::new() };
    let mut marked = goals.with_further(graph);
    if let Some(rows) = Rows::mark(explored, goals, &mut marked) {
        let step = |(), edge: &Edge, _: &mut _| rows.allows(edge).then_some(());
        if let Ok(from_rows) = marked.product(&explored.model.limits, (), step, |(), node| node.can_stop) {
            cover.cover(&from_rows)?;
        }
    }
    cover.cover(&marked)?;
    let longest = cover.paths.iter().map(|path| path.len() as u32 - 1).max();
    Ok(Tours { raised: longest.filter(|&steps| steps > max_steps), paths: cover.paths })
}

/// Paths of any length for the `open` goals, in an acyclic graph that has all its marks.
pub(super) fn of_marked(
    explored: &Explored<'_>,
    graph: &Graph,
    goals: &Goals,
    open: Vec<bool>,
) -> Result<Vec<Path>, Error> {
    let mut cover = Cover { explored, goals, max_steps: graph.len() as u32, open, paths: Vec::new() };
    cover.cover(graph)?;
    Ok(cover.paths)
}

struct Cover<'c> {
    explored: &'c Explored<'c>,
    goals: &'c Goals,
    max_steps: u32,
    open: Vec<bool>,
    paths: Vec<Path>,
}

impl Cover<'_> {
    fn cover(&mut self, graph: &Graph) -> Result<(), Error> {
        if graph.edges.len() <= SMALL && !self.goals.watched.is_empty() {
            self.prove(graph);
        }
        self.tours(graph)?;
        if graph.edges.len() > SMALL {
            self.prove(graph);
        }
        Ok(())
    }

    fn add(&mut self, path: Path) {
        self.goals.met(self.explored.states(), &path, |goal| self.open[goal] = false);
        self.paths.push(path);
    }

    fn prove(&mut self, graph: &Graph) {
        // What lies on no edge of the graph would only keep the search going.
        let mut open = vec![false; self.open.len()];
        for goal in graph.marks().iter().map(|goal| goal.index()).chain(self.goals.watched.clone()) {
            open[goal] = self.open[goal];
        }
        if !open.contains(&true) {
            return;
        }
        let longest = self.paths.iter().map(|path| path.len() - 1).fold(self.max_steps as usize, usize::max);
        let request =
            Request { model: self.explored.model, graph, goals: self.goals, open: &open, max_steps: longest };
        for tour in prove(request) {
            self.add(graph.origins(&tour));
        }
    }

    fn tours(&mut self, graph: &Graph) -> Result<(), Error> {
        let graph =
            graph.with_marks(|_: &Edge, marks: &mut Vec<GoalId>| marks.retain(|&goal| self.open[goal]));
        if !graph.marks().is_empty() {
            for path in
                tours::tours(&graph, self.open.len(), self.max_steps, &self.explored.model.limits)?.paths
            {
                self.add(path);
            }
        }
        Ok(())
    }
}
