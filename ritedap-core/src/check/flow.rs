//! The shape of the graph: each node's edges, what can be reached, and loops that do nothing.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, NodeFiltered, Reversed};

use super::Checker;
use super::edges::UNKNOWN;
use crate::draft::Kind;
use crate::graph::{cycles, digraph};
use crate::model::{Guard, NodeId, NodeKind};
use crate::text::some_of;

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
            self.reach(&flow);
        }
        if self.model.kind == Kind::Activity {
            self.idle_loops(&flow);
            if self.runs {
                self.forks();
            }
        }
    }

    fn exits(&mut self, id: NodeId) {
        let (name, kind, exits) =
            (self.model[id].name.clone(), self.model[id].kind, self.model[id].exits.clone());
        let is_lts = self.model.kind == Kind::Lts;
        if self.unparsed_names.contains(name.as_str()) || (!is_lts && kind == UNKNOWN) {
            return;
        }
        if kind == NodeKind::Start && exits.is_empty() {
            self.no_start(self.model[id].activity.index());
        }
        let mut otherwise = crate::Set::default();
        for (i, &exit) in exits.iter().enumerate() {
            let transition = &self.model[exit];
            let before = exits[..i].last().map(|&before| &self.model[before]);
            let span = before.map_or(transition.span, |before| before.span.max(transition.span));
            let arrow = || self.model.arrow(exit);
            let (span, message, help) = match (&transition.label, kind) {
                _ if before.is_some_and(|before| {
                    before.is_twin_of(transition) && before.rule == transition.rule
                }) =>
                {
                    (span, format!("`{}` is there twice", arrow()), "remove one of them".to_owned())
                }
                (None, _) if is_lts => (
                    transition.span,
                    format!("`{}` has no action", arrow()),
                    format!("write `{name} -[action]-> ...`"),
                ),
                (None, NodeKind::Decision) => {
                    let help = format!("name it: `{name} -[outcome]-> ...`");
                    (transition.span, format!("this edge out of decision `{name}` has no outcome"), help)
                }
                (Some(label), NodeKind::Decision)
                    if before.is_some_and(|before| before.label == transition.label) =>
                {
                    (
                        span,
                        format!("decision `{name}` has the outcome `{label}` twice"),
                        "rename one of them".to_owned(),
                    )
                }
                (_, NodeKind::Start | NodeKind::Action(_) | NodeKind::Call(_) | NodeKind::Join(_))
                    if i > 0 =>
                {
                    let help = "put a `decision` after it to take one of them, or a `fork` to take both";
                    (span, format!("`{name}` has two edges out"), help.to_owned())
                }
                (Some(label), _)
                    if !is_lts
                        && kind != NodeKind::Decision
                        && (exits.len() == 1 || kind == NodeKind::Fork) =>
                {
                    let message = format!("`{name}` is no decision, so it has no outcome `{label}`");
                    (
                        transition.span,
                        message,
                        format!("remove the label, or put a `decision` after `{name}`"),
                    )
                }
                _ if matches!(transition.guard, Guard::Else) && !otherwise.insert(transition.action) => (
                    transition.span,
                    format!("this is a second `else` out of `{name}`"),
                    "give it a guard".to_owned(),
                ),
                _ => continue,
            };
            self.error(span, message, help);
        }
    }

    /// Blames the first node of each part that `start` does not reach, and the last of each that does not
    /// reach `end`. The nodes between are not at fault.
    fn reach(&mut self, flow: &Flow) {
        let model = &self.model;
        let index = |node: NodeId| NodeIndex::new(node.index());
        let unresolved_nodes = || self.unresolved_nodes.iter().copied().map(index);
        let is_end =
            |node: &NodeId| matches!(model[*node].kind, NodeKind::End | NodeKind::State { is_final: true });
        let loose = |direction| {
            unresolved_nodes().any(|node| flow.neighbors_directed(node, direction).next().is_none())
        };

        let mut forward = Dfs::empty(flow);
        forward
            .stack
            .extend(model.activities.iter().map(|activity| index(activity.start)).chain(unresolved_nodes()));
        while forward.next(flow).is_some() {}
        let mut backward = Dfs::empty(flow);
        backward.stack.extend(model.node_ids().filter(is_end).map(index).chain(unresolved_nodes()));
        while backward.next(Reversed(flow)).is_some() {}

        let (has_end, mut blamed) = (model.node_ids().any(|node| is_end(&node)), Vec::new());
        for mut part in kosaraju_scc(flow) {
            part.sort();
            let closed = |direction| {
                part.iter()
                    .flat_map(|&node| flow.neighbors_directed(node, direction))
                    .all(|next| part.binary_search(&next).is_ok())
            };
            let node = &model[NodeId::new(part[0].index())];
            let (name, is_reached) = (&node.name, forward.discovered[part[0].index()]);
            // A phantom with a loose end may be the missing link.
            if !is_reached
                && node.kind != NodeKind::End
                && closed(petgraph::Incoming)
                && !loose(petgraph::Outgoing)
            {
                blamed.push((
                    node.span,
                    format!("`{name}` is unreachable"),
                    "add an edge that leads to it, or remove it".to_owned(),
                ));
            }
            let is_trapped = is_reached && has_end && !backward.discovered[part[0].index()];
            if is_trapped && closed(petgraph::Outgoing) && !loose(petgraph::Incoming) {
                let outcome = if node.kind == NodeKind::Decision { "-[done]->" } else { "->" };
                let help = match (model.kind, part.len()) {
                    (Kind::Activity, 2..) => {
                        "give its loop a decision with an outcome that leaves it".to_owned()
                    }
                    _ => format!("add an edge that leads on, or write `{name} {outcome} end;`"),
                };
                blamed.push((node.span, format!("`{name}` has no way on to `end`"), help));
            }
        }
        for (span, message, help) in blamed {
            self.error(span, message, help);
        }
    }

    /// Finds recursive calls, and loops in which no action runs.
    fn idle_loops(&mut self, flow: &Flow) {
        let model = &self.model;
        let calls = Vec::from_iter(model.nodes.iter().filter_map(|node| match node.kind {
            NodeKind::Call(callee) => Some((node, callee.index())),
            _ => None,
        }));
        let graph = digraph(
            model.activities.len(),
            calls.iter().map(|(node, callee)| (node.activity.index(), *callee)),
        );
        let mut blamed = Vec::new();
        for cycle in cycles(&graph) {
            let inside = |activity| cycle.binary_search(&activity).is_ok();
            let call = calls.iter().find(|(node, callee)| inside(node.activity.index()) && inside(*callee));
            blamed.extend(call.map(|(node, callee)| {
                let message =
                    format!("`{}` calls `{}` from within itself", node.name, model.activities[*callee].name);
                (node.span, message, "a call cannot be recursive: use a loop")
            }));
        }

        // Callees come first, so whether a call can pass without an action is known when it is met.
        let mut can_idle = vec![false; model.activities.len()];
        let is_idle = |node: NodeIndex, can_idle: &[bool]| match model.nodes[node.index()].kind {
            NodeKind::Start | NodeKind::End | NodeKind::Decision => true,
            NodeKind::Call(callee) => can_idle[callee.index()],
            _ => false,
        };
        let mut search = Dfs::empty(flow);
        for activity in kosaraju_scc(&graph).concat() {
            search.move_to(NodeIndex::new(model.activities[activity.index()].start.index()));
            while let Some(node) = search.next(&NodeFiltered::from_fn(flow, |node| is_idle(node, &can_idle)))
            {
                can_idle[activity.index()] |= model.nodes[node.index()].kind == NodeKind::End;
            }
        }
        let idle = flow.filter_map(
            |_, ()| Some(()),
            |edge, ()| is_idle(flow.raw_edges()[edge.index()].source(), &can_idle).then_some(()),
        );
        for cycle in cycles(&idle) {
            let names = some_of(cycle.iter().map(|&node| format!("`{}`", model.nodes[node].name)), 8);
            let message = format!("the loop through {names} has no action in it");
            blamed.push((
                model.nodes[cycle[0]].span,
                message,
                "put an action in it, or remove the edge that closes it",
            ));
        }
        for (span, message, help) in blamed {
            self.error(span, message, help);
        }
    }
}
