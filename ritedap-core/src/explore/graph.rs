//! The states that were explored, and the way between its paths and traces.

use std::sync::Arc;

use ritedap_machine::{Choice, Program, ScenarioId, SiteId, State, Trace, TransitionId};

use super::{Loops, Turn, TurnId};
use crate::graph::{EdgeId, Graph, Path, ROOT, VertexId};
use crate::key_values::KeyValues;
use crate::lower::Branch;
use crate::{Model, Scenario, Set};

ritedap_machine::ids! {
    /// One of the distinct lists of arguments in a graph.
    pub(crate) ArgumentsId;
}

impl ArgumentsId {
    /// The empty list.
    pub const NONE: Self = Self::new(0);
}

/// The states that a model can reach, or some of them, and the choices between them. States are numbered nearest
/// first. A node's edges are in the order of their groups of rivals, and those with one list of arguments lie side by side.
#[derive(Debug)]
pub(crate) struct StateGraph {
    pub program: Arc<Program>,
    pub key_values: Arc<KeyValues>,
    /// For each site, the innermost branch that it is in.
    pub branches: Vec<Option<Branch>>,
    /// If exploring stopped early, its nodes are only the states that were expanded.
    pub graph: Graph,
    /// For each edge, what the graph itself does not say.
    pub details: Vec<Detail>,
    pub loops: Loops,
    pub turns: Set<Turn>,
    /// If it is only a part of the model: the inputs that were chosen to hold every combination.
    pub rows_of_part: Option<Vec<Vec<i64>>>,
    pub(super) argument_lists: Set<Vec<i64>>,
    /// The state of each node after the root.
    pub(super) states: Set<State>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Detail {
    /// What the edge adds to a scenario's id.
    pub hash: u64,
    /// The choice that it makes. On an edge out of the root, which chooses inputs, it means nothing.
    pub choice: Choice,
    pub arguments: ArgumentsId,
    pub turn: TurnId,
}

impl StateGraph {
    /// How many states were found.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Whether it is only a part of what the model can do.
    #[inline(always)]
    pub fn is_part(&self) -> bool {
        self.rows_of_part.is_some()
    }

    /// The arguments of an edge.
    #[inline(always)]
    pub fn arguments(&self, edge: EdgeId) -> &[i64] {
        self.argument_list(self.details[edge].arguments)
    }

    #[inline(always)]
    pub fn argument_list(&self, id: ArgumentsId) -> &[i64] {
        &self.argument_lists[id.index()]
    }

    /// The nodes of the states that were expanded.
    pub fn expanded_nodes(&self) -> impl Iterator<Item = VertexId> + use<> {
        self.graph.node_ids().skip(1)
    }

    /// The state of any node but the root.
    #[inline(always)]
    pub fn state(&self, node: VertexId) -> &State {
        &self.states[node.index() - 1]
    }

    /// The node of a state, if the model reaches it.
    pub fn find(&self, state: &State) -> Option<VertexId> {
        self.states.get_index_of(state).map(|index| VertexId::new(index + 1))
    }

    /// The branches that a site is in, from the innermost.
    pub fn branches_of(&self, site: SiteId) -> impl Iterator<Item = Branch> {
        std::iter::successors(self.branches[site], |branch| self.branches[branch.fork])
    }

    /// The transitions that are open in place of an edge's, that one included. A part may have no edge for them.
    pub fn open_rivals(&self, edge: EdgeId) -> Vec<TransitionId> {
        let program = &self.program;
        let own = self.details[edge].choice;
        let mut state = self.state(self.graph.edges[edge].from).clone();
        if let Some(action) = program.transition(own).action {
            program.bind(&mut state, action, self.arguments(edge));
        }
        let mut open = Vec::new();
        if let Some(rivals) = program.rivals(&state).find(|rivals| rivals.contains(&own.exit)) {
            program.open_among(rivals, &state, &mut open, &mut |_| {});
        }
        open.into_iter().map(|choice| program.exits[choice.exit].transition).collect()
    }

    /// The values of the inputs in the state of a node.
    pub fn inputs(&self, node: VertexId) -> impl Iterator<Item = i64> {
        let values = self.program.variables.iter().zip(self.state(node).values());
        values.filter(|(variable, _)| variable.first.is_none()).map(|(_, &value)| value)
    }

    /// The scenario that takes this path.
    pub fn scenario<'m>(&self, model: &'m Model, path: &[EdgeId]) -> Scenario<'m> {
        Scenario::new(model, Arc::clone(&self.program), self.trace(path))
    }

    pub fn trace(&self, path: &[EdgeId]) -> Trace {
        let mut trace = Trace::new(self.inputs(self.graph.edges[path[0]].to).collect());
        trace.choices = path[1..].iter().map(|&edge| self.details[edge].choice).collect();
        if self.argument_lists.len() > 1 {
            trace.arguments = path[1..].iter().flat_map(|&edge| self.arguments(edge)).copied().collect();
        }
        trace
    }

    /// [`Self::scenario`], where its id will be asked for. The graph has that at hand, and a trace must replay.
    pub fn scenario_with_id<'m>(&self, model: &'m Model, path: &[EdgeId]) -> Scenario<'m> {
        self.scenario(model, path).with_id(self.id(path))
    }

    pub fn id(&self, path: &[EdgeId]) -> ScenarioId {
        ScenarioId::of(path.iter().map(|&edge| self.details[edge].hash))
    }

    /// The path of a trace, if the graph has it. Edges out of the root are sorted by their inputs.
    pub fn path(&self, trace: &Trace) -> Option<Path> {
        let inputs = || trace.inputs.iter().copied();
        let starts = self.graph.edges_from(ROOT);
        let start = starts.partition_point(|start| self.inputs(start.to).lt(inputs()));
        if !self.inputs(starts.get(start)?.to).eq(inputs()) {
            return None;
        }
        let mut edge = EdgeId::new(start);
        let mut path = Path::with_capacity(trace.choices.len() + 1);
        path.push(edge);
        for (choice, arguments) in trace.moves(&self.program) {
            edge = self.edge(self.graph.edges[edge].to, choice, arguments)?;
            path.push(edge);
        }
        Some(path)
    }

    fn edge(&self, from: VertexId, choice: Choice, arguments: &[i64]) -> Option<EdgeId> {
        let mut exits = self.graph.exits(from);
        if self.argument_lists.len() > 1 {
            return exits
                .find(|&edge| self.details[edge].choice == choice && self.arguments(edge) == arguments);
        }
        let offset =
            self.details[exits.indices()].binary_search_by_key(&choice, |detail| detail.choice).ok()?;
        Some(EdgeId::new(exits.indices().start + offset))
    }
}
