//! Steps a program, and records what it can do as one graph: with every input, choice and argument, or within a
//! [`Part`] that was chosen beforehand.

mod graph;
mod loops;
mod part;
mod whole;

pub(crate) use graph::{ArgumentsId, Detail, StateGraph};
pub(crate) use loops::{LoopId, Loops, Repeats, Turn, TurnId};
pub(crate) use part::Part;
pub(crate) use whole::explore_whole;

use std::sync::Arc;

use ritedap_machine::hash::Rng;
use ritedap_machine::{ActionId, Choice, Event, ExitId, Guard, Program, State, StepError, Trace, Transition};

use crate::draft::Kind;
use crate::graph::{Edge, EdgeId, Graph, ROOT, VertexId};
use crate::key_values::KeyValues;
use crate::lower::{Branch, Lowered, lower};
use crate::model::{Target, TransitionId};
use crate::options::COMBINE;
use crate::{Error, Map, Model, Set};

/// What a graph must serve, beside the model's own goals and pins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Needs {
    /// The option `combine`.
    pub combine: Option<u32>,
    /// A part is chosen within these two.
    pub avoid: Vec<Target>,
    pub through: Vec<Target>,
    /// Traces that the model allows, and that must be paths of the graph.
    pub traces: Vec<Trace>,
    /// Whether to explore a part even where the whole would fit.
    pub only_a_part: bool,
}

/// What every way of exploring a model starts from.
pub(crate) struct Subject<'m> {
    pub model: &'m Model,
    pub needs: &'m Needs,
    pub program: Arc<Program>,
    pub key_values: Arc<KeyValues>,
    pub branches: Vec<Option<Branch>>,
    loops: Loops,
}

/// A graph, and what went wrong in exploring it. `verify` puts that into words.
pub(crate) struct Exploration {
    pub states: StateGraph,
    /// The edge by which each node was first reached. The root's means nothing.
    pub via: Vec<EdgeId>,
    /// The first place where each error shows.
    pub step_errors: Map<Culprit, Misstep>,
    /// Every node with such an error.
    pub failing: Set<VertexId>,
    /// Whether exploring stopped at a limit.
    pub is_cut_short: bool,
}

/// What tells one error of the model from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Culprit {
    Arithmetic(TransitionId),
    Index(usize),
    Effect(TransitionId, usize),
    Always(usize),
}

/// An error, and the step that runs into it.
#[derive(Clone, Copy)]
pub(crate) struct Misstep {
    pub error: StepError,
    pub node: VertexId,
    /// `None` for an error of the state itself.
    pub choice: Option<Choice>,
    pub arguments: ArgumentsId,
}

/// Builds a graph breadth first.
struct Explorer<'e> {
    model: &'e Model,
    program: &'e Program,
    /// The only states to go to, if it is a part.
    part: Option<&'e Part>,
    found: Exploration,
    /// The values and tokens in all states.
    cells: usize,
    /// Scratch space.
    choices: Vec<Choice>,
}

impl Needs {
    pub fn is_restricted(&self) -> bool {
        !self.avoid.is_empty() || !self.through.is_empty()
    }
}

impl<'m> Subject<'m> {
    pub fn new(model: &'m Model, needs: &'m Needs) -> Result<Self, Error> {
        let Lowered { program, branches } = lower(model)?;
        let loops =
            if model.kind == Kind::Activity { Loops::find(model, &program)? } else { Loops::default() };
        let key_values = Arc::new(KeyValues::new(&program, needs.combine.unwrap_or(COMBINE) as usize));
        Ok(Self { model, needs, program: Arc::new(program), key_values, branches, loops })
    }

    /// Whether it is an activity that any moves bring to its end, or else to an error.
    pub fn always_ends(&self) -> bool {
        let waits =
            |transition: &Transition| transition.action.is_some() && transition.guard != Guard::Always;
        self.model.kind == Kind::Activity
            && self.loops.all.is_empty()
            && !self.needs.is_restricted()
            && !self.program.transitions.iter().any(waits)
    }

    pub fn has_loops_or_forks(&self) -> bool {
        !self.loops.all.is_empty() || self.branches.iter().any(Option::is_some)
    }
}

impl<'e> Explorer<'e> {
    fn new(subject: &'e Subject<'_>, part: Option<&'e Part>) -> Self {
        let mut graph = Graph::default();
        graph.add_node(ROOT, false);
        let states = StateGraph {
            program: Arc::clone(&subject.program),
            key_values: Arc::clone(&subject.key_values),
            branches: subject.branches.clone(),
            loops: subject.loops.clone(),
            graph,
            details: Vec::new(),
            turns: Set::from_iter([Turn::default()]),
            rows_of_part: part.map(|part| part.rows.clone()),
            argument_lists: Set::from_iter([Vec::new()]),
            states: Set::default(),
        };
        let found = Exploration {
            states,
            via: vec![EdgeId::new(0)],
            step_errors: Map::default(),
            failing: Set::default(),
            is_cut_short: false,
        };
        Self { model: subject.model, program: &subject.program, part, found, cells: 0, choices: Vec::new() }
    }

    /// Adds an edge out of the root. Inputs must come in ascending order.
    fn add_start(&mut self, inputs: &[i64]) {
        let state = self.program.start(inputs);
        let detail = Detail {
            hash: self.program.hash_inputs(inputs),
            choice: Choice::new(ExitId::new(0)),
            arguments: ArgumentsId::NONE,
            turn: TurnId::NONE,
        };
        let node = self.add_edge(&state, None, detail);
        if let Some(property) = self.program.broken(&state) {
            self.found.note(Event::Error(StepError::Broken(property)), node, None, ArgumentsId::NONE);
        }
    }

    fn intern(&mut self, arguments: Vec<i64>) -> ArgumentsId {
        ArgumentsId::new(self.found.states.argument_lists.insert_full(arguments).0)
    }

    /// The state that is expanded next, if one is left.
    fn next_state(&self) -> Option<&State> {
        self.found.states.states.get_index(self.found.states.graph.len() - 1)
    }

    /// Adds the next node, with an edge for each choice. An action with arguments is tried with each of `lists`.
    fn expand<'l>(&mut self, lists: impl Fn(ActionId) -> &'l [ArgumentsId]) {
        let program = self.program;
        let node = VertexId::new(self.found.states.graph.len());
        let state = self.found.states.state(node).clone();
        self.found.states.graph.add_node(node, program.can_stop(&state));

        let mut plain = std::mem::take(&mut self.choices);
        plain.clear();
        program.enabled_with(&state, &mut plain, &mut |event| {
            self.found.note(event, node, None, ArgumentsId::NONE)
        });
        let mut next = state.clone();
        let mut taken = 0;
        if self.found.states.argument_lists.len() > 1 {
            for rivals in program.rivals(&state) {
                let first = Choice::new(rivals[0]);
                let Some(action) = program.transition(first).action else { continue };
                while taken < plain.len() && plain[taken] < first {
                    self.take(&state, &plain, taken, ArgumentsId::NONE, &mut next);
                    taken += 1;
                }
                // Planners take the first of equal edges, so each state has the lists in another order.
                let lists = lists(action);
                let (first, last) = lists.split_at(Rng(node.index() as u64).below(lists.len().max(1)));
                for &arguments in last.iter().chain(first) {
                    self.try_arguments(&state, rivals, arguments, &mut next);
                }
            }
        }
        for index in taken..plain.len() {
            self.take(&state, &plain, index, ArgumentsId::NONE, &mut next);
        }
        self.choices = plain;
    }

    fn try_arguments(&mut self, state: &State, rivals: &[ExitId], arguments: ArgumentsId, next: &mut State) {
        let program = self.program;
        let node = self.latest_node();
        let first = Choice::new(rivals[0]);
        let action = program.transition(first).action.expect("only an action has arguments");
        let mut bound = state.clone();
        program.bind(&mut bound, action, self.found.states.argument_list(arguments));
        let mut open = Vec::new();
        program.open_among(rivals, &bound, &mut open, &mut |event| {
            self.found.note(event, node, Some(first), arguments);
        });
        for index in 0..open.len() {
            self.take(&bound, &open, index, arguments, next);
        }
    }

    /// Adds the edge of `open[index]`, in a state that has its arguments bound. `next` is scratch space.
    fn take(
        &mut self,
        state: &State,
        open: &[Choice],
        index: usize,
        arguments: ArgumentsId,
        next: &mut State,
    ) {
        let (program, choice, node) = (self.program, open[index], self.latest_node());
        next.clone_from(state);
        program.apply_with(next, choice, &mut |event| self.found.note(event, node, Some(choice), arguments));
        if self.part.is_some_and(|part| !part.contains(next)) {
            return;
        }
        let exit = program.exits[choice.exit];
        let StateGraph { loops, turns, .. } = &mut self.found.states;
        let mut turn = TurnId::NONE;
        if !loops.all.is_empty() {
            turn = TurnId::new(turns.insert_full(loops.turn(exit, state, next)).0);
        }
        let values =
            if arguments == ArgumentsId::NONE { &[] } else { self.found.states.argument_list(arguments) };
        let hash = program.hash_choice(state, open, index, values);
        self.add_edge(next, Some(exit.transition), Detail { hash, choice, arguments, turn });
    }

    #[inline(always)]
    fn latest_node(&self) -> VertexId {
        VertexId::new(self.found.states.graph.nodes.len() - 1)
    }

    /// Returns the node of `target`.
    fn add_edge(&mut self, target: &State, transition: Option<TransitionId>, detail: Detail) -> VertexId {
        let StateGraph { graph, details, states, .. } = &mut self.found.states;
        let edge = EdgeId::new(graph.edges.len());
        let index = match states.get_index_of(target) {
            Some(index) => index,
            None => {
                self.found.via.push(edge);
                self.cells += target.cells().len() + target.tokens().len();
                states.insert_full(target.clone()).0
            }
        };
        let (risk_id, cost) = match transition {
            Some(id) => (self.model[id].risk_id, self.model[id].cost),
            None => (None, self.model.setup),
        };
        let node = VertexId::new(index + 1);
        graph.add_edge(Edge::new(node, edge, transition, risk_id, cost), &[]);
        details.push(detail);
        node
    }
}

impl Exploration {
    /// Exploring goes on after an error, to find the others.
    fn note(&mut self, event: Event, node: VertexId, choice: Option<Choice>, arguments: ArgumentsId) {
        let Event::Error(error) = event else { return };
        let culprit = match error {
            StepError::Undefined(transition) => Culprit::Arithmetic(transition),
            StepError::OutOfBounds { element, .. } => Culprit::Index(element),
            StepError::OutOfRange { transition, effect, .. } => Culprit::Effect(transition, effect),
            StepError::Broken(property) => Culprit::Always(property),
        };
        self.step_errors.entry(culprit).or_insert(Misstep { error, node, choice, arguments });
        self.failing.insert(node);
    }
}
