//! What the methods of an impl see of a scenario, and whether that differs after two rival edges.
//!
//! A *view* is all that methods are told as one edge is taken. Edges on which none is called have no view, and are
//! skipped. The search walks on from both rivals in step, along edges with equal views, until one side has a view
//! that the other lacks. Where it is in doubt, or out of work, it says that they differ: a false error would break
//! a right program.

use std::collections::BTreeMap;
use std::rc::Rc;

use ritedap_machine::{Hook, MethodKind, SiteId};

use crate::draft::Kind;
use crate::graph::{Edge, EdgeId, Graph, VertexId};
use crate::model::{ActionId, NodeId, TransitionId, VariableId};
use crate::{Explored, Map, Model, Set};

/// The methods of an impl, with what each takes.
pub type Signatures = BTreeMap<MethodKind, Parameters>;

/// What one method takes.
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    /// Variables of the model.
    pub variables: Vec<VariableId>,
    /// Arguments of its action, or of the action before its decision.
    pub arguments: Vec<String>,
    /// The decisions whose next outcome it is told.
    pub decisions: Vec<NodeId>,
    /// Whether it takes `state`.
    pub state: bool,
    /// Whether it takes `next_state`.
    pub next_state: bool,
    /// Whether it takes `step`.
    pub step: bool,
}

/// The edges and pairs of states that all searches may visit, besides two for each edge of the graph.
const WORK: usize = 300_000;

ritedap_machine::ids! {
    /// One of the distinct views.
    pub(super) ViewId;
}

/// One thing that a method learns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact<'m> {
    Called(MethodKind),
    Value(i64),
    State(NodeId),
    Outcome(TransitionId),
    Step { source: NodeId, target: Option<NodeId>, rule: Option<&'m str>, call: Option<SiteId> },
    Output(&'m str),
    Stop,
}

/// A way on to the next view.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    view: ViewId,
    /// `None` where the scenario stops.
    to: Option<VertexId>,
}

/// Two states that the rivals lead to, with equal views on the way.
pub(super) type Pair = [VertexId; 2];

pub(super) struct Observer<'o> {
    explored: &'o Explored<'o>,
    model: &'o Model,
    graph: &'o Graph,
    signatures: &'o Signatures,
    /// The decisions that some method takes.
    told: Set<NodeId>,
    views: Set<Vec<Fact<'o>>>,
    /// The moves of the states seen so far, sorted.
    moves: Map<VertexId, Rc<[Move]>>,
    work_left: usize,
}

impl<'o> Observer<'o> {
    pub fn new(explored: &'o Explored<'o>, graph: &'o Graph, signatures: &'o Signatures) -> Self {
        Self {
            explored,
            model: explored.model,
            graph,
            signatures,
            told: signatures.values().flat_map(|takes| &takes.decisions).copied().collect(),
            views: Set::default(),
            moves: Map::default(),
            work_left: WORK + 2 * graph.edges.len(),
        }
    }

    /// Whether a parameter names this outcome or transition of an LTS outright, or the system does.
    pub fn is_told(&self, transition: TransitionId) -> bool {
        if self.model.is_observed(transition) {
            return true;
        }
        match self.model[transition].action {
            Some(action) => self.takes_step(MethodKind::Action(action)),
            None => self.told.contains(&self.model[transition].from),
        }
    }

    pub fn spend(&mut self, work: usize) {
        self.work_left = self.work_left.saturating_sub(work);
    }

    pub fn has_given_up(&self) -> bool {
        self.work_left == 0
    }

    /// The views that can come first once an edge is chosen. Rivals that differ in these are told apart.
    pub fn first_views(&mut self, edge: EdgeId) -> Vec<ViewId> {
        let moves = self.moves_by(edge);
        self.views_of(&moves, None)
    }

    /// Whether methods can see a difference on or after two rival edges. `known` holds pairs that show none.
    pub fn tells_apart(&mut self, rivals: [EdgeId; 2], known: &mut Set<Pair>) -> bool {
        let action = self.action(rivals[0]);
        let mut next = known.len();
        let mut moves = rivals.map(|edge| self.moves_by(edge));
        let mut ignored = None;
        loop {
            let [left, right] = &moves;
            if self.has_given_up() || self.views_of(left, ignored) != self.views_of(right, ignored) {
                return true;
            }
            for one in left.iter() {
                let first = right.partition_point(|other| other.view < one.view);
                let end = right.partition_point(|other| other.view <= one.view);
                self.spend(end - first);
                for other in &right[first..end] {
                    if let (Some(one), Some(other)) = (one.to, other.to)
                        && one != other
                    {
                        known.insert([one, other]);
                    }
                }
            }
            let Some(&pair) = known.get_index(next) else { return false };
            next += 1;
            moves = pair.map(|node| self.moves_from(node));

            // That the rivals' own action can run more often after one of them does not tell its method which to do.
            let is_open_in_both =
                moves.iter().all(|side| side.iter().any(|each| self.runs(each.view) == action));
            ignored = if is_open_in_both || self.differ_in_a_taken_variable(pair) { None } else { action };
        }
    }

    /// The distinct views of some moves, but for those that run the action `ignored`.
    fn views_of(&self, moves: &[Move], ignored: Option<ActionId>) -> Vec<ViewId> {
        let mut views = Vec::new();
        for each in moves {
            let is_ignored = ignored.is_some() && self.runs(each.view) == ignored;
            if !is_ignored && views.last() != Some(&each.view) {
                views.push(each.view);
            }
        }
        views
    }

    /// The action that runs in a view.
    fn runs(&self, view: ViewId) -> Option<ActionId> {
        match self.views[view.index()][0] {
            Fact::Called(MethodKind::Action(action)) => Some(action),
            _ => None,
        }
    }

    /// `start` does not count, since it runs before any rivals.
    fn differ_in_a_taken_variable(&self, pair: Pair) -> bool {
        let [one, other] = pair.map(|node| self.values(node));
        for (&method, takes) in self.signatures {
            let differs = |variable: &VariableId| one[variable.index()] != other[variable.index()];
            if method != MethodKind::Hook(Hook::Start) && takes.variables.iter().any(differs) {
                return true;
            }
        }
        false
    }

    fn action(&self, edge: EdgeId) -> Option<ActionId> {
        self.model[self.graph.edges[edge].transition?].action
    }

    /// The moves that start with an edge.
    fn moves_by(&mut self, edge: EdgeId) -> Rc<[Move]> {
        let edge = &self.graph.edges[edge];
        match self.view(edge) {
            Some(view) => Rc::new([Move { view, to: Some(edge.to) }]),
            None => self.moves_from(edge.to),
        }
    }

    fn moves_from(&mut self, from: VertexId) -> Rc<[Move]> {
        if let Some(moves) = self.moves.get(&from) {
            return Rc::clone(moves);
        }
        let graph = self.graph;
        let mut moves = Vec::new();
        let mut found = Set::from_iter([from]);
        let mut next = 0;
        while let Some(&node) = found.get_index(next) {
            next += 1;
            if graph.nodes[node].can_stop {
                moves.push(Move { view: self.view_of_stop(node), to: None });
            }
            for edge in graph.edges_from(node) {
                self.spend(1);
                match self.view(edge) {
                    Some(view) => moves.push(Move { view, to: Some(edge.to) }),
                    None => {
                        found.insert(edge.to);
                    }
                }
            }
        }
        moves.sort_unstable();
        moves.dedup();
        let moves = Rc::<[Move]>::from(moves);
        self.moves.insert(from, Rc::clone(&moves));
        moves
    }

    fn view(&mut self, edge: &Edge) -> Option<ViewId> {
        let id = edge.transition?;
        let transition = &self.model[id];
        let states = self.explored.states();
        let site = states.program.exits[states.details[edge.origin].choice.exit].from;
        let (source, call) = (transition.from, states.program.sites[site].caller);
        let step = Fact::Step { source, target: Some(transition.to), rule: transition.rule.as_deref(), call };
        let open_step = if self.model.is_observed(id) {
            Fact::Step { source, target: None, rule: None, call }
        } else {
            step
        };
        let invariant = MethodKind::Hook(Hook::Invariant);
        let mut facts = Vec::new();
        let before = Arguments { node: edge.from, state: Some(transition.from), step: Some(open_step) };
        if let Some(action) = transition.action {
            let method = MethodKind::Action(action);
            facts.push(Fact::Called(method));
            self.call(method, before, &mut facts);
            if self.signatures.get(&method).is_some_and(|takes| takes.next_state) {
                facts.push(Fact::State(transition.to));
            }
        } else if transition.label.is_some() {
            self.call(MethodKind::Node(transition.from), before, &mut facts);
            if self.is_told(id) {
                facts.push(Fact::Outcome(id));
            }
        }

        if self.model.kind == Kind::Lts {
            let after = Arguments { node: edge.to, state: Some(transition.to), step: Some(step) };
            if let Some(output) = &transition.output {
                facts.push(Fact::Output(output));
                self.call(
                    MethodKind::Hook(Hook::Output),
                    Arguments { step: Some(open_step), ..after },
                    &mut facts,
                );
            }
            self.call(invariant, after, &mut facts);
            self.call(MethodKind::Node(transition.to), after, &mut facts);
        } else if transition.action.is_some() {
            // After the action before, `invariant` saw the values that this one starts with.
            self.call(invariant, before, &mut facts);
        } else if self.takes_step(invariant) && self.values(edge.from) != self.values(edge.to) {
            facts.push(step);
        }
        if self.graph.nodes[edge.to].can_stop
            && (self.takes_step(MethodKind::Hook(Hook::End))
                || self.takes_step(MethodKind::Hook(Hook::Teardown)))
        {
            facts.push(step);
        }
        if facts.is_empty() { None } else { Some(self.intern(facts)) }
    }

    fn view_of_stop(&mut self, node: VertexId) -> ViewId {
        let states = self.explored.states();
        let token = states.state(self.graph.nodes[node].state).tokens().next();
        let last = Arguments { node, state: token.map(|site| states.program.sites[site].node), step: None };
        let mut facts = vec![Fact::Stop];
        for hook in [Hook::Invariant, Hook::End, Hook::Teardown] {
            self.call(MethodKind::Hook(hook), last, &mut facts);
        }
        self.intern(facts)
    }

    /// Adds what a method learns from a call, if the impl has it.
    fn call(&self, method: MethodKind, arguments: Arguments<'o>, facts: &mut Vec<Fact<'o>>) {
        let Some(takes) = self.signatures.get(&method) else { return };
        facts.push(Fact::Called(method));
        for variable in &takes.variables {
            facts.push(Fact::Value(self.values(arguments.node)[variable.index()]));
        }
        if takes.state {
            facts.extend(arguments.state.map(Fact::State));
        }
        if takes.step {
            facts.extend(arguments.step);
        }
    }

    fn takes_step(&self, method: MethodKind) -> bool {
        self.signatures.get(&method).is_some_and(|takes| takes.step)
    }

    fn values(&self, node: VertexId) -> &'o [i64] {
        self.explored.states().state(self.graph.nodes[node].state).values()
    }

    fn intern(&mut self, facts: Vec<Fact<'o>>) -> ViewId {
        ViewId::new(self.views.insert_full(facts).0)
    }
}

/// What the parameters of a call would be filled from.
#[derive(Clone, Copy)]
struct Arguments<'m> {
    /// The node whose values the method sees.
    node: VertexId,
    state: Option<NodeId>,
    step: Option<Fact<'m>>,
}
