//! Steps a program with every input and every choice, and records what it can do as one graph.

mod loops;

pub(crate) use loops::{LoopId, Loops, Repeats, Turn, TurnId};

use std::sync::Arc;

use ritedap_machine::{Choice, Event, ExitId, Program, ScenarioId, State, StepError, Trace};

use crate::draft::Kind;
use crate::graph::{Edge, EdgeId, Graph, Path, ROOT, VertexId};
use crate::lower::{Branch, Lowered, lower};
use crate::model::{Guard, TransitionId};
use crate::text::some_of;
use crate::{Error, Map, Model, Scenario, Set};

/// The states that a model can reach, and the choices between them. States are numbered nearest first.
#[derive(Debug)]
pub(crate) struct StateGraph {
    pub program: Arc<Program>,
    /// For each site, the innermost branch that it is in.
    pub branches: Vec<Option<Branch>>,
    /// If exploring stopped early, its nodes are only the states that were expanded.
    pub graph: Graph,
    /// For each edge, what the graph itself does not say.
    pub details: Vec<Detail>,
    pub loops: Loops,
    pub turns: Set<Turn>,
    /// The state of each node after the root.
    states: Set<State>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Detail {
    /// What the edge adds to a scenario's id.
    pub hash: u64,
    /// The choice that it makes. On an edge out of the root, which chooses inputs, it means nothing.
    pub choice: Choice,
    pub turn: TurnId,
}

/// A graph, and what went wrong in exploring it. `verify` puts that into words.
pub(crate) struct Exploration {
    pub states: StateGraph,
    /// The edge by which each node was first reached. The root's means nothing.
    pub via: Vec<EdgeId>,
    /// For each transition and effect, its first error and the node where that shows.
    pub step_errors: Map<(TransitionId, Option<usize>), (StepError, VertexId)>,
    /// Every node with such an error.
    pub failing: Set<VertexId>,
    /// The limit at which exploring stopped, in words.
    pub passed_limit: Option<String>,
}

struct Explorer<'m> {
    model: &'m Model,
    found: Exploration,
    /// For each site, the work of trying its guards once.
    guards_at: Vec<u64>,
    guards_tried: u64,
    /// The values and tokens in all states.
    cells: usize,
}

/// Explores breadth first, up to the model's limits.
pub(crate) fn explore(model: &Model) -> Result<Exploration, Error> {
    let Lowered { program, branches } = lower(model)?;
    let program = Arc::new(program);
    let loops = if model.kind == Kind::Activity { Loops::find(model, &program)? } else { Loops::default() };
    let work = |exit: &ExitId| match &model[program.exits[*exit].transition].guard {
        Guard::If(condition) => 1 + condition.tests.len() as u64,
        Guard::Always | Guard::Else => 1,
    };
    let states = StateGraph {
        program: Arc::clone(&program),
        graph: Graph::default(),
        details: Vec::new(),
        turns: Set::from_iter([Turn::default()]),
        states: Set::default(),
        branches,
        loops,
    };
    let mut explorer = Explorer {
        found: Exploration {
            states,
            via: vec![EdgeId::new(0)],
            step_errors: Map::default(),
            failing: Set::default(),
            passed_limit: None,
        },
        guards_at: program.sites.iter().map(|site| site.exits.iter().map(work).sum()).collect(),
        guards_tried: 0,
        cells: 0,
        model,
    };
    explorer.add_inputs(&program)?;
    let mut choices = Vec::new();
    while explorer.found.passed_limit.is_none()
        && explorer.found.states.graph.len() <= explorer.found.states.len()
    {
        explorer.expand(&program, &mut choices);
        explorer.found.passed_limit = explorer.passed_limit();
    }
    Ok(explorer.found)
}

impl Explorer<'_> {
    /// Adds an edge out of the root for each combination of inputs, in ascending order.
    fn add_inputs(&mut self, program: &Program) -> Result<(), Error> {
        self.limit_inputs()?;
        self.found.states.graph.add_node(ROOT, false);
        let inputs = Vec::from_iter(program.inputs());
        let mut values = Vec::from_iter(inputs.iter().map(|input| input.domain.low));
        loop {
            self.found.passed_limit = self.passed_limit();
            if self.found.passed_limit.is_some() {
                return Ok(());
            }
            let hash = program.hash_inputs(&values);
            let detail = Detail { hash, choice: Choice::new(ExitId::new(0)), turn: TurnId::NONE };
            self.add_edge(&program.start(&values), None, detail);

            let Some(rising) = (0..inputs.len()).rfind(|&index| values[index] < inputs[index].domain.high)
            else {
                return Ok(());
            };
            values[rising] += 1;
            for index in rising + 1..inputs.len() {
                values[index] = inputs[index].domain.low;
            }
        }
    }

    fn limit_inputs(&self) -> Result<(), Error> {
        let inputs = Vec::from_iter(self.model.inputs());
        let sizes = inputs.iter().map(|input| input.high.abs_diff(input.low).saturating_add(1));
        let count = sizes.fold(1, u64::saturating_mul);
        let limit = self.model.limits.states;
        if count <= limit as u64 {
            return Ok(());
        }
        let count = if count == u64::MAX { "over 10^19".to_owned() } else { count.to_string() };
        let names = some_of(inputs.iter().map(|input| format!("`{}`", input.name)), 6);
        let message =
            format!("the inputs {names} have {count} combinations, past the limit of {limit} states");
        let help = "give some of them a first value or fewer values, or let decisions make the choices";
        Err(Error::limit(message, help).or_at(inputs[0].span))
    }

    /// Adds the next node, with an edge for each choice. `choices` is scratch space.
    fn expand(&mut self, program: &Program, choices: &mut Vec<Choice>) {
        let node = VertexId::new(self.found.states.graph.len());
        let state = self.found.states.state(node).clone();
        self.found.states.graph.add_node(node, program.can_stop(&state));
        for site in program.movable(&state) {
            self.guards_tried += self.guards_at[site];
        }

        choices.clear();
        program.enabled_with(&state, choices, &mut |event| self.found.note(event, node));
        let mut next = state.clone();
        for (index, &choice) in choices.iter().enumerate() {
            next.clone_from(&state);
            program.apply_with(&mut next, choice, &mut |event| self.found.note(event, node));

            let exit = program.exits[choice.exit];
            let StateGraph { loops, turns, .. } = &mut self.found.states;
            let mut turn = TurnId::NONE;
            if !loops.all.is_empty() {
                turn = TurnId::new(turns.insert_full(loops.turn(exit, &state, &next)).0);
            }
            let hash = program.hash_choice(&state, choices, index, &[]);
            self.add_edge(&next, Some(exit.transition), Detail { hash, choice, turn });
        }
    }

    fn add_edge(&mut self, target: &State, transition: Option<TransitionId>, detail: Detail) {
        let StateGraph { graph, details, states, .. } = &mut self.found.states;
        let edge = EdgeId::new(graph.edges.len());
        let index = match states.get_index_of(target) {
            Some(index) => index,
            None => {
                self.found.via.push(edge);
                self.cells += target.values().len() + target.tokens().len();
                states.insert_full(target.clone()).0
            }
        };
        let (risk_id, cost) = match transition {
            Some(id) => (self.model[id].risk_id, self.model[id].cost),
            None => (None, self.model.setup),
        };
        graph.add_edge(Edge::new(VertexId::new(index + 1), edge, transition, risk_id, cost), &[]);
        details.push(detail);
    }

    /// The limit that exploring has passed, if any.
    fn passed_limit(&self) -> Option<String> {
        let limits = &self.model.limits;
        let most_cells = 32 * limits.states;
        let most_guards = limits.work / 8;
        if self.found.states.len() > limits.states || self.found.states.graph.is_past(limits) {
            Some(format!("size limit of {} states and {} edges", limits.states, limits.edges()))
        } else if self.cells > most_cells {
            Some(format!("limit of {most_cells} values in all its states"))
        } else if self.guards_tried > most_guards {
            Some(format!("limit of {most_guards} guards to try"))
        } else {
            None
        }
    }
}

impl Exploration {
    /// Exploring goes on after an error, to find the others.
    fn note(&mut self, event: Event, node: VertexId) {
        let Event::Error(error) = event else { return };
        let key = match error {
            StepError::Undefined(transition) => (transition, None),
            StepError::OutOfBounds { .. } | StepError::Broken(_) => return,
            StepError::OutOfRange { transition, effect, .. } => (transition, Some(effect)),
        };
        self.step_errors.entry(key).or_insert((error, node));
        self.failing.insert(node);
    }
}

impl StateGraph {
    /// How many states were found.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// The node of each state that was found: all but the root.
    pub fn found_nodes(&self) -> impl Iterator<Item = VertexId> + use<> {
        VertexId::all(self.len() + 1).skip(1)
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

    /// The values of the inputs in the state of a node.
    fn inputs(&self, node: VertexId) -> impl Iterator<Item = i64> {
        let values = self.program.variables.iter().zip(self.state(node).values());
        values.filter(|(variable, _)| variable.first.is_none()).map(|(_, &value)| value)
    }

    /// The scenario that takes this path.
    pub fn scenario<'m>(&self, model: &'m Model, path: &[EdgeId]) -> Scenario<'m> {
        let inputs = self.inputs(self.graph.edges[path[0]].to).collect();
        let choices = path[1..].iter().map(|&edge| self.details[edge].choice).collect();
        Scenario::new(model, Arc::clone(&self.program), Trace { inputs, choices, arguments: Vec::new() })
    }

    /// [`Self::scenario`], where its id will be asked for. The graph has that at hand, and a trace must replay.
    pub fn scenario_with_id<'m>(&self, model: &'m Model, path: &[EdgeId]) -> Scenario<'m> {
        self.scenario(model, path).with_id(self.id(path))
    }

    pub fn id(&self, path: &[EdgeId]) -> ScenarioId {
        ScenarioId::of(path.iter().map(|&edge| self.details[edge].hash))
    }

    /// The path of a trace that the model allows. Edges out of a node are sorted by their inputs or choices.
    pub fn path(&self, trace: &Trace) -> Path {
        let starts = self.graph.edges_from(ROOT);
        let start = starts.partition_point(|start| self.inputs(start.to).lt(trace.inputs.iter().copied()));
        let mut edge = EdgeId::new(start);
        let mut path = Path::with_capacity(trace.choices.len() + 1);
        path.push(edge);
        for &choice in &trace.choices {
            let exits = self.graph.exits(self.graph.edges[edge].to).indices();
            let first_exit = exits.start;
            edge = EdgeId::new(
                first_exit + self.details[exits].partition_point(|detail| detail.choice < choice),
            );
            path.push(edge);
        }
        path
    }
}
