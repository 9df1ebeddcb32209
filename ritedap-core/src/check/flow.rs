//! The shape of the graph: each node's edges, what can be reached, and loops that do nothing.

use fixedbitset::FixedBitSet;
use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, NodeFiltered, Reversed};

use super::Checker;
use super::edges::UNKNOWN;
use crate::draft::Kind;
use crate::graph::{cycles, digraph};
use crate::model::{ActionId, ActivityId, Guard, Model, NodeId, NodeKind, Transition, TransitionId};
use crate::text::some_of;
use crate::{Diagnostic, Set};

type Flow = DiGraph<(), ()>;

impl Checker<'_> {
    pub(super) fn flow(&mut self) {
        for node in self.model.node_ids() {
            self.exits(node);
        }
        let ends =
            self.model.transitions.iter().map(|transition| (transition.from.index(), transition.to.index()));
        let flow = digraph(self.model.nodes.len(), ends);
        if self.is_connected && self.unparsed_names.is_empty() {
            self.report(self.reachability_errors(&flow));
        }
        if self.model.kind == Kind::Activity {
            let calls = call_graph(&self.model);
            self.report(recursive_calls(&self.model, &calls));
            self.report(idle_loops(&self.model, &flow, &calls));
            if self.can_run {
                self.forks();
            }
        }
    }

    /// Reports errors after which behaviour is no longer worth judging.
    fn report(&mut self, errors: Vec<Diagnostic>) {
        if !errors.is_empty() {
            self.can_run = false;
            self.errors.extend(errors);
        }
    }

    fn exits(&mut self, id: NodeId) {
        let node = &self.model[id];
        let is_unresolved = self.model.kind == Kind::Activity && node.kind == UNKNOWN;
        if is_unresolved || self.is_unparsed(&node.name) {
            return;
        }
        if node.kind == NodeKind::Start && node.exits.is_empty() {
            self.no_start(node.activity.index());
            return;
        }
        let mut actions_with_else = Set::default();
        let mut previous = None;
        let mut errors = Vec::new();
        for &exit in &node.exits {
            errors.extend(exit_error(&self.model, exit, previous, &mut actions_with_else));
            previous = Some(&self.model[exit]);
        }
        self.report(errors);
    }

    /// Blames the first node of each part that `start` does not reach, and the last of each that does not
    /// reach `end`. The nodes between are not to blame.
    fn reachability_errors(&self, flow: &Flow) -> Vec<Diagnostic> {
        let model = &self.model;
        let is_end =
            |node: &NodeId| matches!(model[*node].kind, NodeKind::End | NodeKind::State { is_final: true });
        let ends = Vec::from_iter(model.node_ids().filter(is_end));
        let from_start =
            self.reachable(flow, model.activities.iter().map(|activity| activity.start), Outgoing);
        let to_end = self.reachable(flow, ends.iter().copied(), Incoming);

        // An unresolved node with no edge on one side may be the missing link.
        let unresolved_lacks_edge = |direction| {
            let lacks_edge =
                |&node: &NodeId| flow.neighbors_directed(index(node), direction).next().is_none();
            self.unresolved_nodes.iter().any(lacks_edge)
        };
        let may_lack_way_in = unresolved_lacks_edge(Outgoing);
        let may_lack_way_out = unresolved_lacks_edge(Incoming);

        let mut errors = Vec::new();
        for mut part in kosaraju_scc(flow) {
            part.sort();
            let first = part[0].index();
            let node = &model.nodes[first];
            let name = &node.name;
            if !from_start[first] {
                if node.kind != NodeKind::End && is_closed(flow, &part, Incoming) && !may_lack_way_in {
                    let help = "add an edge that leads to it, or remove it";
                    errors.push(Diagnostic::new(node.span, format!("`{name}` is unreachable"), help));
                }
                continue;
            }
            let is_trapped = !ends.is_empty() && !to_end[first];
            if is_trapped && is_closed(flow, &part, Outgoing) && !may_lack_way_out {
                let help = if model.kind == Kind::Activity && part.len() > 1 {
                    "give its loop a decision with an outcome that leaves it".to_owned()
                } else {
                    let arrow = if node.kind == NodeKind::Decision { "-[done]->" } else { "->" };
                    format!("add an edge that leads on, or write `{name} {arrow} end;`")
                };
                errors.push(Diagnostic::new(node.span, format!("`{name}` has no way on to `end`"), help));
            }
        }
        errors
    }

    /// The nodes that can be reached in `direction` from `roots`, or from an unresolved node.
    fn reachable(
        &self,
        flow: &Flow,
        roots: impl Iterator<Item = NodeId>,
        direction: Direction,
    ) -> FixedBitSet {
        let mut search = Dfs::empty(flow);
        search.stack.extend(roots.map(index));
        search.stack.extend(self.unresolved_nodes.iter().copied().map(index));
        match direction {
            Outgoing => while search.next(flow).is_some() {},
            Incoming => while search.next(Reversed(flow)).is_some() {},
        }
        search.discovered
    }
}

fn index(node: NodeId) -> NodeIndex {
    NodeIndex::new(node.index())
}

/// Whether no edge in `direction` crosses the border of `part`, which is sorted.
fn is_closed(flow: &Flow, part: &[NodeIndex], direction: Direction) -> bool {
    let mut neighbours = part.iter().flat_map(|&node| flow.neighbors_directed(node, direction));
    neighbours.all(|neighbour| part.binary_search(&neighbour).is_ok())
}

/// The first error of one edge out of a node. Exits are sorted, so a duplicate comes right after `previous`.
fn exit_error(
    model: &Model,
    exit: TransitionId,
    previous: Option<&Transition>,
    actions_with_else: &mut Set<Option<ActionId>>,
) -> Option<Diagnostic> {
    let transition = &model[exit];
    let node = &model[transition.from];
    let name = &node.name;
    let is_lts = model.kind == Kind::Lts;
    let is_decision = node.kind == NodeKind::Decision;
    // Of two edges that clash, the one that is written later is blamed.
    let later = previous.map_or(transition.span, |previous| previous.span.max(transition.span));

    if let Some(twin) = previous.filter(|twin| twin.is_twin_of(transition) && twin.rule == transition.rule) {
        let message = format!("`{}` is there twice", model.arrow(exit));
        if !twin.differs_in_output(transition) {
            return Some(Diagnostic::new(later, message, "remove one of them"));
        }
        if !model.is_observed(exit) {
            let help =
                "remove one of them, or mark the action `#[observed]` if the system may give either output";
            return Some(Diagnostic::new(later, message, help));
        }
    }
    if is_lts && transition.label.is_none() {
        let message = format!("`{}` has no action", model.arrow(exit));
        return Some(Diagnostic::new(transition.span, message, format!("write `{name} -[action]-> ...`")));
    }
    if is_decision {
        let Some(label) = &transition.label else {
            let message = format!("this edge out of decision `{name}` has no outcome");
            let help = format!("name it: `{name} -[outcome]-> ...`");
            return Some(Diagnostic::new(transition.span, message, help));
        };
        if previous.is_some_and(|previous| previous.label == transition.label) {
            let message = format!("decision `{name}` has the outcome `{label}` twice");
            return Some(Diagnostic::new(later, message, "rename one of them"));
        }
    }
    let takes_one_exit =
        matches!(node.kind, NodeKind::Start | NodeKind::Action(_) | NodeKind::Call(_) | NodeKind::Join(_));
    if takes_one_exit && previous.is_some() {
        let help = "put a `decision` after it to take one of them, or a `fork` to take both";
        return Some(Diagnostic::new(later, format!("`{name}` has two edges out"), help));
    }
    if let Some(label) = &transition.label
        && !is_lts
        && !is_decision
        && (node.exits.len() == 1 || node.kind == NodeKind::Fork)
    {
        let message = format!("`{name}` is no decision, so it has no outcome `{label}`");
        let help = format!("remove the label, or put a `decision` after `{name}`");
        return Some(Diagnostic::new(transition.span, message, help));
    }
    if matches!(transition.guard, Guard::Else) && !actions_with_else.insert(transition.action) {
        let message = format!("this is a second `else` out of `{name}`");
        return Some(Diagnostic::new(transition.span, message, "give it a guard"));
    }
    None
}

/// The activities, with an edge from the caller to the callee for each call.
fn call_graph(model: &Model) -> Flow {
    let mut calls = Vec::new();
    for node in &model.nodes {
        if let NodeKind::Call(callee) = node.kind {
            calls.push((node.activity.index(), callee.index()));
        }
    }
    digraph(model.activities.len(), calls)
}

/// Blames the first call of each cycle of calls.
fn recursive_calls(model: &Model, calls: &Flow) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for cycle in cycles(calls) {
        let is_in_cycle = |activity: ActivityId| cycle.binary_search(&activity.index()).is_ok();
        // Nodes are sorted by activity, so the cycle's first activity holds its first call.
        for id in model.nodes_of(ActivityId::new(cycle[0])) {
            let node = &model[id];
            if let NodeKind::Call(callee) = node.kind
                && is_in_cycle(callee)
            {
                let message = format!("`{}` calls `{}` from within itself", node.name, model[callee].name);
                errors.push(Diagnostic::new(node.span, message, "a call cannot be recursive: use a loop"));
                break;
            }
        }
    }
    errors
}

/// Blames each loop in which no action runs.
fn idle_loops(model: &Model, flow: &Flow, calls: &Flow) -> Vec<Diagnostic> {
    // By activity, whether a call of it can return without running an action.
    let mut can_idle = vec![false; model.activities.len()];
    let is_idle = |node: NodeIndex, can_idle: &[bool]| match model.nodes[node.index()].kind {
        NodeKind::Start | NodeKind::End | NodeKind::Decision => true,
        NodeKind::Call(callee) => can_idle[callee.index()],
        _ => false,
    };
    // Callees come first, so `can_idle` is known for a call by the time that it is met.
    let mut search = Dfs::empty(flow);
    for activity in kosaraju_scc(calls).concat() {
        search.move_to(index(model.activities[activity.index()].start));
        while let Some(node) = search.next(&NodeFiltered::from_fn(flow, |node| is_idle(node, &can_idle))) {
            if model.nodes[node.index()].kind == NodeKind::End {
                can_idle[activity.index()] = true;
            }
        }
    }

    let mut idle_edges = Vec::new();
    for transition in &model.transitions {
        if is_idle(index(transition.from), &can_idle) {
            idle_edges.push((transition.from.index(), transition.to.index()));
        }
    }
    let mut errors = Vec::new();
    for cycle in cycles(&digraph(model.nodes.len(), idle_edges)) {
        let names = some_of(cycle.iter().map(|&node| format!("`{}`", model.nodes[node].name)), 8);
        let message = format!("the loop through {names} has no action in it");
        let help = "put an action in it, or remove the edge that closes it";
        errors.push(Diagnostic::new(model.nodes[cycle[0]].span, message, help));
    }
    errors
}
