//! The ways to each edge and on from it, which say how long tours must be allowed to get.

use crate::graph::{Direction, Edge, Graph, Path, Paths, ROOT, Search};

pub(super) struct ShortestPaths<'g> {
    pub graph: &'g Graph,
    pub goals: usize,
    /// The most edges on a tour, the one out of the root included.
    pub max_edges: usize,
    /// For each edge, whether it fits on a tour.
    pub usable: Vec<bool>,
    /// The shortest ways, and the cheapest too where costs differ.
    ways: Vec<Way<'g>>,
}

struct Way<'g> {
    from_root: Paths<'g>,
    to_stop: Paths<'g>,
    cheapest: bool,
}

/// The start or the end of a tour.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub cost: i128,
    pub edges: usize,
    way: usize,
    /// A step to take first, because the tour would have none.
    step: Option<u32>,
    node: usize,
}

const SHORTEST: u32 = 96;

fn weight(edge: &Edge, cheapest: bool) -> u128 {
    if cheapest { edge.weight() } else { (1 << SHORTEST) + u128::from(edge.cost.0) }
}

impl Way<'_> {
    fn leg(&self, way: usize, distance: u128, step: Option<u32>, node: usize) -> Leg {
        let (cost, edges) = match self.cheapest {
            true => (distance >> 32, distance as u32),
            false => (distance & ((1 << SHORTEST) - 1), (distance >> SHORTEST) as u32),
        };
        Leg { cost: cost as i128, edges: edges as usize, way, step, node }
    }
}

impl<'g> ShortestPaths<'g> {
    pub fn new(graph: &'g Graph, goals: usize, max_steps: usize) -> Self {
        let steps = &graph.edges[graph.exits(ROOT).end..];
        let kinds =
            if steps.iter().all(|step| step.cost == steps[0].cost) { &[false][..] } else { &[false, true] };
        let ways = kinds.iter().map(|&cheapest| {
            let paths = |direction| Paths::new(graph, direction, |edge| weight(edge, cheapest));
            Way { from_root: paths(Direction::FromRoot), to_stop: paths(Direction::ToStop), cheapest }
        });
        let mut shortest_paths =
            Self { graph, goals, max_edges: 0, usable: Vec::new(), ways: ways.collect() };

        let needs = Vec::from_iter((0..graph.edges.len() as u32).map(|edge| {
            shortest_paths
                .tail(edge, 0)
                .map_or(usize::MAX, |tail| shortest_paths.head(edge, 0).edges + 1 + tail.edges)
        }));
        let mut least = vec![usize::MAX; goals];
        for (edge, &need) in graph.edges.iter().zip(&needs) {
            for goal in graph.goals(edge) {
                least[goal.index()] = least[goal.index()].min(need);
            }
        }
        shortest_paths.max_edges = least
            .into_iter()
            .filter(|&need| need != usize::MAX)
            .fold(max_steps.saturating_add(1), usize::max);
        shortest_paths.usable =
            needs.into_iter().map(|need| need != usize::MAX && need <= shortest_paths.max_edges).collect();
        shortest_paths
    }

    pub fn ways(&self) -> std::ops::Range<usize> {
        0..self.ways.len()
    }

    /// From the root up to `edge`.
    pub fn head(&self, edge: u32, way: usize) -> Leg {
        let node = self.graph.edges[edge as usize].from as usize;
        self.ways[way].leg(way, self.ways[way].from_root.distance[node], None, node)
    }

    /// From after `edge` to where a tour may stop.
    pub fn tail(&self, edge: u32, index: usize) -> Option<Leg> {
        let (edge, way) = (&self.graph.edges[edge as usize], &self.ways[index]);
        let distance =
            |node: u32| Some(way.to_stop.distance[node as usize]).filter(|&distance| distance != Search::FAR);
        if edge.from as usize != ROOT {
            return Some(way.leg(index, distance(edge.to)?, None, edge.to as usize));
        }
        let steps = self.graph.exits(edge.to as usize).map(|id| (id as u32, &self.graph.edges[id]));
        let (distance, id, to) = steps
            .filter_map(|(id, step)| Some((weight(step, way.cheapest) + distance(step.to)?, id, step.to)))
            .min()?;
        Some(way.leg(index, distance, Some(id), to as usize))
    }

    pub fn tour(&self, head: Leg, body: &[u32], tail: Leg) -> Path {
        let mut tour = self.ways[head.way].from_root.path(head.node);
        tour.extend(body.iter().copied().chain(tail.step).chain(self.ways[tail.way].to_stop.path(tail.node)));
        tour
    }

    /// For each goal, how many usable edges meet it.
    pub fn places(&self) -> Vec<u32> {
        let mut places = vec![0; self.goals];
        for (edge, _) in self.graph.edges.iter().zip(&self.usable).filter(|(_, usable)| **usable) {
            for goal in self.graph.goals(edge) {
                places[goal.index()] += 1;
            }
        }
        places
    }

    /// The edges that are the only place of some goal, if together they meet all.
    pub fn forced(&self) -> Option<Vec<u32>> {
        let (graph, mut places) = (self.graph, self.places());
        let goals = |edge: u32| graph.goals(&graph.edges[edge as usize]).iter().map(|goal| goal.index());
        let is_forced = |&edge: &u32| {
            self.usable[edge as usize]
                && (graph.exits(ROOT) == (edge as usize..1) || goals(edge).any(|goal| places[goal] == 1))
        };
        let forced = Vec::from_iter((0..graph.edges.len() as u32).filter(is_forced));
        forced.iter().flat_map(|&edge| goals(edge)).for_each(|goal| places[goal] = 0);
        places.iter().all(|&left| left == 0).then_some(forced)
    }
}
