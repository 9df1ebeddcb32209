//! The best paths to each edge and on from it, which say how long tours must be allowed to get.

use crate::graph::{Direction, Edge, EdgeId, GoalId, Graph, Path, Paths, ROOT, VertexId, Weight};

pub(super) struct ShortestPaths<'g> {
    pub graph: &'g Graph,
    pub goal_count: usize,
    /// The most edges on a tour, the one out of the root included.
    pub max_edges: usize,
    /// For each edge, whether it fits on a tour.
    usable: Vec<bool>,
    /// The metrics that can give different paths in this graph.
    pub metrics: &'static [Metric],
    /// For each of `metrics`.
    trees: Vec<Trees<'g>>,
}

/// What a path has least of. The other breaks ties.
#[derive(Clone, Copy)]
pub(super) enum Metric {
    Edges,
    Cost,
}

struct Trees<'g> {
    from_root: Paths<'g>,
    to_stop: Paths<'g>,
}

/// The prefix of a tour, from the root to a node, or its suffix, from a node to where it may stop.
#[derive(Clone, Copy)]
pub(super) struct Connection {
    pub cost: i128,
    pub edges: usize,
    metric: Metric,
    /// A step that a suffix takes to `node`, because the tour would have none.
    step: Option<EdgeId>,
    node: VertexId,
}

impl Metric {
    #[inline(always)]
    fn weight(self, edge: &Edge) -> Weight {
        match self {
            Self::Edges => Weight { penalty: 1, ..edge.weight() },
            Self::Cost => edge.weight(),
        }
    }
}

impl Connection {
    fn new(metric: Metric, weight: Weight, step: Option<EdgeId>, node: VertexId) -> Self {
        Self { cost: weight.cost as i128, edges: weight.edges as usize, metric, step, node }
    }
}

impl<'g> ShortestPaths<'g> {
    pub fn new(graph: &'g Graph, goal_count: usize, max_steps: usize) -> Self {
        let steps = &graph.edges[graph.edges_from(ROOT).len()..];
        let all_cost_the_same = steps.iter().all(|step| step.cost == steps[0].cost);
        let metrics: &[Metric] =
            if all_cost_the_same { &[Metric::Edges] } else { &[Metric::Edges, Metric::Cost] };
        let mut trees = Vec::new();
        for metric in metrics {
            let paths = |direction| Paths::new(graph, direction, |edge| metric.weight(edge));
            trees.push(Trees { from_root: paths(Direction::FromRoot), to_stop: paths(Direction::ToStop) });
        }
        let max_edges = max_steps.saturating_add(1);
        let mut paths = Self { graph, goal_count, max_edges, usable: Vec::new(), metrics, trees };
        paths.fit_every_goal();
        paths
    }

    /// Raises `max_edges` until each goal fits on some tour, and finds the edges that then do.
    fn fit_every_goal(&mut self) {
        let lengths = Vec::from_iter(self.graph.edge_ids().map(|edge| self.shortest_tour_through(edge)));
        let mut least = vec![None; self.goal_count];
        for (edge, &length) in self.graph.edges.iter().zip(&lengths) {
            let Some(length) = length else { continue };
            for &goal in self.graph.goals(edge) {
                match least[goal] {
                    Some(known) if known <= length => {}
                    _ => least[goal] = Some(length),
                }
            }
        }
        for length in least.into_iter().flatten() {
            self.max_edges = self.max_edges.max(length);
        }
        let fits = |length: Option<usize>| length.is_some_and(|length| length <= self.max_edges);
        self.usable = lengths.into_iter().map(fits).collect();
    }

    /// In edges. `None` if no tour takes this one.
    fn shortest_tour_through(&self, edge: EdgeId) -> Option<usize> {
        let suffix = self.suffix(edge, Metric::Edges)?;
        Some(self.prefix(edge, Metric::Edges).edges + 1 + suffix.edges)
    }

    #[inline(always)]
    fn trees(&self, metric: Metric) -> &Trees<'g> {
        &self.trees[metric as usize]
    }

    /// The goals that a tour can meet on an edge: none, if it fits on no tour.
    #[inline(always)]
    pub fn goals(&self, edge: EdgeId) -> &'g [GoalId] {
        if self.usable[edge] { self.graph.goals(&self.graph.edges[edge]) } else { &[] }
    }

    /// From the root up to `edge`.
    pub fn prefix(&self, edge: EdgeId, metric: Metric) -> Connection {
        let node = self.graph.edges[edge].from;
        let weight = self.trees(metric).from_root.distance(node).expect("the root reaches every node");
        Connection::new(metric, weight, None, node)
    }

    /// From after `edge` to where a tour may stop.
    pub fn suffix(&self, edge: EdgeId, metric: Metric) -> Option<Connection> {
        let edge = &self.graph.edges[edge];
        let to_stop = &self.trees(metric).to_stop;
        if edge.from != ROOT {
            return Some(Connection::new(metric, to_stop.distance(edge.to)?, None, edge.to));
        }
        // An edge out of the root is no step, and a tour needs one.
        let through = |id: EdgeId| {
            let step = &self.graph.edges[id];
            Some((metric.weight(step).plus(to_stop.distance(step.to)?), id))
        };
        let (weight, step) = self.graph.exits(edge.to).filter_map(through).min()?;
        Some(Connection::new(metric, weight, Some(step), self.graph.edges[step].to))
    }

    pub fn tour(&self, prefix: Connection, body: &[EdgeId], suffix: Connection) -> Path {
        let mut tour = self.trees(prefix.metric).from_root.path(prefix.node);
        tour.extend_from_slice(body);
        tour.extend(suffix.step);
        tour.extend(self.trees(suffix.metric).to_stop.path(suffix.node));
        tour
    }

    /// For each goal, how many usable edges meet it.
    pub fn edges_per_goal(&self) -> Vec<u32> {
        let mut counts = vec![0; self.goal_count];
        for edge in self.graph.edge_ids() {
            for &goal in self.goals(edge) {
                counts[goal] += 1;
            }
        }
        counts
    }

    /// The edges that are the only place of some goal, or the only way out of the root, if together they meet all.
    pub fn forced_edges(&self) -> Option<Vec<EdgeId>> {
        let mut counts = self.edges_per_goal();
        let has_one_start = self.graph.edges_from(ROOT).len() == 1;
        let mut forced = Vec::new();
        for edge in self.graph.edge_ids() {
            let is_only_start = has_one_start && self.graph.edges[edge].from == ROOT && self.usable[edge];
            if is_only_start || self.goals(edge).iter().any(|&goal| counts[goal] == 1) {
                forced.push(edge);
            }
        }
        for &edge in &forced {
            for &goal in self.goals(edge) {
                counts[goal] = 0;
            }
        }
        if counts.iter().all(|&count| count == 0) { Some(forced) } else { None }
    }
}
