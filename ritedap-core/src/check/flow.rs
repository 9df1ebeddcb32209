//! The shape of the graph: each node's edges, what can be reached, and loops that do nothing.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, NodeFiltered, Reversed};

use super::Checker;
use super::edges::UNKNOWN;
use crate::draft::Kind;
use crate::graph::{cycles, digraph};
use crate::model::{Gate, NodeId, NodeKind};
use crate::text::some_of;

type Flow = DiGraph<(), ()>;

impl Checker<'_> {
    pub(super) fn flow(&mut self) {
        for node in self.outline.node_ids() {
            self.exits(node);
        }
        let ends = self
            .outline
            .transitions
            .iter()
            .map(|transition| (transition.from.index(), transition.to.index()));
        let flow = digraph(self.outline.nodes.len(), ends);
        if self.is_connected && self.garbled.is_empty() {
            self.reach(&flow);
        }
        if self.outline.kind == Kind::Activity {
            self.idle_loops(&flow);
            if self.runs {
                self.forks();
            }
        }
    }

    fn exits(&mut self, id: NodeId) {
        let (name, kind, exits) =
            (self.outline[id].name.clone(), self.outline[id].kind, self.outline[id].exits.clone());
        let is_lts = self.outline.kind == Kind::Lts;
        if self.garbled.contains(name.as_str()) || (!is_lts && kind == UNKNOWN) {
            return;
        }
        if kind == NodeKind::Start && exits.is_empty() {
            self.no_start(self.outline[id].activity.index());
        }
        let mut otherwise = crate::Set::default();
        for (i, &exit) in exits.iter().enumerate() {
            let transition = &self.outline[exit];
            let before = exits[..i].last().map(|&before| &self.outline[before]);
            let place = before.map_or(transition.place, |before| before.place.max(transition.place));
            let arrow = || self.outline.arrow(exit);
            let (place, message, help) = match (&transition.label, kind) {
                _ if before.is_some_and(|before| {
                    before.is_twin_of(transition) && before.rule == transition.rule
                }) =>
                {
                    (place, format!("`{}` is there twice", arrow()), "remove one of them".to_owned())
                }
                (None, _) if is_lts => (
                    transition.place,
                    format!("`{}` has no action", arrow()),
                    format!("write `{name} -[action]-> ...`"),
                ),
                (None, NodeKind::Decision) => {
                    let help = format!("name it: `{name} -[outcome]-> ...`");
                    (transition.place, format!("this edge out of decision `{name}` has no outcome"), help)
                }
                (Some(label), NodeKind::Decision)
                    if before.is_some_and(|before| before.label == transition.label) =>
                {
                    (
                        place,
                        format!("decision `{name}` has the outcome `{label}` twice"),
                        "rename one of them".to_owned(),
                    )
                }
                (_, NodeKind::Start | NodeKind::Action(_) | NodeKind::Call(_) | NodeKind::Join(_))
                    if i > 0 =>
                {
                    let help = "put a `decision` after it to take one of them, or a `fork` to take both";
                    (place, format!("`{name}` has two edges out"), help.to_owned())
                }
                (Some(label), _)
                    if !is_lts
                        && kind != NodeKind::Decision
                        && (exits.len() == 1 || kind == NodeKind::Fork) =>
                {
                    let message = format!("`{name}` is no decision, so it has no outcome `{label}`");
                    (
                        transition.place,
                        message,
                        format!("remove the label, or put a `decision` after `{name}`"),
                    )
                }
                _ if matches!(transition.guard, Gate::Else) && !otherwise.insert(transition.action) => (
                    transition.place,
                    format!("this is a second `else` out of `{name}`"),
                    "give it a guard".to_owned(),
                ),
                _ => continue,
            };
            self.fault(place, message, help);
        }
    }

    /// Blames the first node of each part that `start` does not reach, and the last of each that does not
    /// reach `end`. The nodes between are not at fault.
    fn reach(&mut self, flow: &Flow) {
        let model = &self.outline;
        let index = |node: NodeId| NodeIndex::new(node.index());
        let phantoms = || self.phantoms.iter().copied().map(index);
        let is_end =
            |node: &NodeId| matches!(model[*node].kind, NodeKind::End | NodeKind::State { is_final: true });
        let loose =
            |direction| phantoms().any(|node| flow.neighbors_directed(node, direction).next().is_none());

        let mut forward = Dfs::empty(flow);
        forward.stack.extend(model.activities.iter().map(|activity| index(activity.start)).chain(phantoms()));
        while forward.next(flow).is_some() {}
        let mut backward = Dfs::empty(flow);
        backward.stack.extend(model.node_ids().filter(is_end).map(index).chain(phantoms()));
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
                    node.place,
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
                blamed.push((node.place, format!("`{name}` has no way on to `end`"), help));
            }
        }
        for (place, message, help) in blamed {
            self.fault(place, message, help);
        }
    }

    /// Finds recursive calls, and loops in which no action runs.
    fn idle_loops(&mut self, flow: &Flow) {
        let model = &self.outline;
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
                (node.place, message, "a call cannot be recursive: use a loop")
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
                model.nodes[cycle[0]].place,
                message,
                "put an action in it, or remove the edge that closes it",
            ));
        }
        for (place, message, help) in blamed {
            self.fault(place, message, help);
        }
    }
}
