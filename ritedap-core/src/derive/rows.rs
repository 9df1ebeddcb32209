//! The few starts that between them have every combination of inputs. Plans take these before any other, since a
//! greedy choice of starts would need more scenarios.

use crate::Explored;
use crate::combine::cover_among;
use crate::goal::Goals;
use crate::graph::{Edge, EdgeId, Graph, ROOT};

/// Edges out of the root of the explored graph.
#[derive(Debug)]
pub(crate) struct Rows {
    is_row: Vec<bool>,
}

impl Rows {
    /// Chooses among the starts of `graph`, and marks each with its combinations. `None` unless inputs are combined.
    pub fn mark(explored: &Explored<'_>, goals: &Goals, graph: &mut Graph) -> Option<Self> {
        let (states, input_goals) = (explored.states(), goals.inputs.as_ref()?);
        let starts = graph.edges_from(ROOT).iter();
        let candidates =
            Vec::from_iter(starts.map(|start| Vec::from_iter(states.inputs(graph.nodes[start.to].state))));
        let group = &states.key_values.inputs;
        let chosen = match &states.rows_of_part {
            Some(rows) => rows.iter().filter_map(|row| candidates.binary_search(row).ok()).collect(),
            None => cover_among(&group.values, group.strength, &candidates),
        };
        let mut is_row = vec![false; states.graph.edges_from(ROOT).len()];
        for start in chosen.into_iter().map(EdgeId::new) {
            let edge = graph.edges[start];
            let mut marks = graph.goals(&edge).to_vec();
            input_goals.met(states, &edge, |goal| marks.push(goal));
            graph.mark(start, &marks);
            is_row[edge.origin] = true;
        }
        Some(Self { is_row })
    }

    /// Whether an edge is a row, or no start at all.
    #[inline(always)]
    pub fn allows(&self, edge: &Edge) -> bool {
        edge.transition.is_some() || self.is_row[edge.origin]
    }

    /// Adds other starts, until they lead to every goal that is marked in `graph`.
    pub fn reach_all_marks(&mut self, graph: &Graph, goals: usize) {
        let mut is_met = vec![false; goals];
        let mut is_seen = vec![false; graph.len()];
        let (rows, others): (Vec<_>, Vec<_>) =
            graph.edges_from(ROOT).iter().partition(|start| self.allows(start));
        for start in rows.into_iter().chain(others) {
            let mut pending = vec![start];
            while let Some(edge) = pending.pop() {
                for &goal in graph.goals(edge) {
                    if !std::mem::replace(&mut is_met[goal], true) {
                        self.is_row[start.origin] = true;
                    }
                }
                if !std::mem::replace(&mut is_seen[edge.to], true) {
                    pending.extend(graph.edges_from(edge.to));
                }
            }
        }
    }
}
