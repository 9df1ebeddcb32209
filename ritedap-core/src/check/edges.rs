//! Nodes and transitions: `|` and `_` spelled out, and everything put in the order of its names.

use std::collections::BTreeMap;

use super::resolve::Wanted;
use super::{Checker, Takes};
use crate::Set;
use crate::draft::{Declaration, Declared, Edge, Guard, Kind, Name};
use crate::model::{Activity, ActivityId, Node, NodeId, NodeKind, RiskId, Transition, TransitionId};

/// The nodes made so far, by activity and name.
type Nodes = BTreeMap<(ActivityId, String), Node>;

/// An edge with one source, and its ends as keys of [`Nodes`].
struct Link<'d> {
    scope: ActivityId,
    from: String,
    to: String,
    label: Option<String>,
    edge: &'d Edge,
}

impl<'d> Checker<'d> {
    pub(super) fn edges(&mut self) {
        let (mut nodes, mut unknown) = (self.declared_nodes(), Set::default());
        let mut links = Vec::new();
        for (index, draft) in self.scopes.clone().into_iter().enumerate() {
            let scope = ActivityId::new(index);
            for edge in &draft.edges {
                let label = self.label(edge);
                let to = self.end(&edge.to, scope, &mut nodes, &mut unknown);
                for from in &edge.from {
                    let key = self.end(from, scope, &mut nodes, &mut unknown);
                    self.is_connected &= key != "end" && to != "start";
                    if key == "end" {
                        self.error(
                            from.span,
                            "no edge can leave `end`",
                            "remove it, or start it at the node before `end`",
                        );
                    } else if to == "start" {
                        self.error(
                            edge.to.span,
                            "no edge can enter `start`",
                            "lead it to the node after `start`",
                        );
                    }
                    links.push(Link { scope, from: key, to: to.clone(), label: label.clone(), edge });
                }
            }
        }
        let mut initial = None;
        if self.model.kind == Kind::Lts {
            links = self.spell_out(links, &nodes);
            initial = self.take_marks(&mut links, &mut nodes);
        }

        let ids = BTreeMap::from_iter(nodes.keys().cloned().zip((0..).map(NodeId::new)));
        self.model.nodes = nodes.into_values().collect();
        self.unresolved_nodes = unknown.iter().map(|key| ids[key]).collect();
        for (index, draft) in self.scopes.iter().enumerate() {
            let start =
                ids.get(&(ActivityId::new(index), initial.take().unwrap_or_else(|| "start".to_owned())));
            let (name, doc) = (draft.name.text.clone(), draft.attributes.doc.clone());
            self.model.activities.push(Activity {
                name,
                doc,
                start: start.copied().unwrap_or(NodeId::new(0)),
            });
        }
        links.sort_by_cached_key(|link| {
            (link.scope, link.from.clone(), link.label.clone(), link.to.clone(), link.edge.rule())
        });
        for link in links {
            let [from, to] = [&link.from, &link.to].map(|name| ids[&(link.scope, name.clone())]);
            self.transition(from, to, link);
        }
    }

    fn declared_nodes(&mut self) -> Nodes {
        let mut nodes = Nodes::new();
        for (index, draft) in self.scopes.iter().enumerate().filter(|_| self.model.kind == Kind::Activity) {
            for (word, kind) in [("start", NodeKind::Start), ("end", NodeKind::End)] {
                let name = if index == 0 { word.to_owned() } else { format!("{}.{word}", draft.name) };
                let scope = ActivityId::new(index);
                nodes.insert((scope, word.to_owned()), node(&Name::at(name, draft.name.span), kind, scope));
            }
        }
        for (Declaration { name, what, attributes }, scope) in self.all() {
            let mut covers = Vec::new();
            let kind = match what {
                Declared::Decision => NodeKind::Decision,
                Declared::Fork => NodeKind::Fork,
                Declared::Join => NodeKind::Join(None),
                Declared::State => {
                    covers = self.read(attributes, "a state", Takes::COVERS).covers;
                    NodeKind::State { is_final: false }
                }
                Declared::Call(target) => self.callee(target),
                _ => continue,
            };
            nodes.insert(
                (scope, name.text.clone()),
                Node { doc: attributes.doc.clone(), covers, ..node(name, kind, scope) },
            );
        }
        nodes
    }

    fn callee(&mut self, target: &Name) -> NodeKind {
        let name = self.resolve(target, Wanted::Callee).map_or("", |callee| &callee.name.text);
        let activity = self.scopes[1..].binary_search_by_key(&name, |scope| &scope.name.text).ok();
        match self.model.action(name) {
            Some(action) => NodeKind::Action(action),
            None => activity.map_or(UNKNOWN, |index| NodeKind::Call(ActivityId::new(index + 1))),
        }
    }

    fn label(&mut self, edge: &Edge) -> Option<String> {
        let label = edge.label.as_ref()?;
        if self.model.kind == Kind::Activity {
            self.spelling(label);
            return Some(label.text.clone());
        }
        let action = self.resolve(label, Wanted::Action);
        Some(action.map_or(label, |action| &action.name).text.clone())
    }

    /// The key of the node at one end of an edge. An action becomes a node where it is first used.
    fn end(
        &mut self,
        name: &Name,
        scope: ActivityId,
        nodes: &mut Nodes,
        unknown: &mut Set<(ActivityId, String)>,
    ) -> String {
        let is_lts = self.model.kind == Kind::Lts;
        if matches!((name.text.as_str(), is_lts), ("start" | "end", _) | ("_", true)) {
            return name.text.clone();
        }
        let marks = [("start", "start"), ("begin", "start"), ("end", "end"), ("stop", "end")];
        let mark = marks.into_iter().find(|(word, _)| name.text.eq_ignore_ascii_case(word));
        let is_known = || {
            self.declared.contains_key(name.text.as_str()) || self.unparsed_names.contains(name.text.as_str())
        };
        if let Some((_, mark)) = mark.filter(|_| !is_known()) {
            self.error(name.span, format!("unknown name `{name}`"), format!("did you mean `{mark}`?"));
            return mark.to_owned();
        }
        let found = self.resolve(name, if is_lts { Wanted::State } else { Wanted::Node(scope) });
        let declared = found.map_or(name, |declaration| &declaration.name);
        let key = (scope, declared.text.clone());
        let action = found.and_then(|_| self.model.action(&declared.text));
        if found.is_none() {
            unknown.insert(key.clone());
        }
        nodes.entry(key).or_insert_with(|| node(declared, action.map_or(UNKNOWN, NodeKind::Action), scope));
        declared.text.clone()
    }

    /// Replaces each `_` with the states that it stands for.
    fn spell_out(&mut self, links: Vec<Link<'d>>, nodes: &Nodes) -> Vec<Link<'d>> {
        let (wild, mut links): (Vec<_>, Vec<_>) = links.into_iter().partition(|link| link.from == "_");
        let own =
            Set::from_iter(links.iter().filter_map(|link| Some((link.from.clone(), link.label.clone()?))));
        for link in wild {
            let lacks = |state: &&String| {
                link.label.clone().is_none_or(|label| !own.contains(&((*state).clone(), label)))
            };
            let count = links.len();
            links.extend(nodes.keys().map(|(_, state)| state).filter(lacks).map(|state| Link {
                from: state.clone(),
                to: link.to.clone(),
                label: link.label.clone(),
                ..link
            }));
            if links.len() == count {
                let message = "this `_` stands for no state: each has such a transition of its own";
                self.minor_error(link.edge.from[0].span, message, "remove the statement");
            }
        }
        for link in links.iter_mut().filter(|link| link.to == "_") {
            link.to.clone_from(&link.from);
        }
        links
    }

    /// Takes `start -> s` and `t -> end` out of an LTS's links, and returns the initial state.
    fn take_marks(&mut self, links: &mut Vec<Link<'d>>, nodes: &mut Nodes) -> Option<String> {
        let mut initial = None;
        let is_mark = |name: &str| matches!(name, "start" | "end");
        for Link { scope, from, to, edge, .. } in
            links.extract_if(.., |link| is_mark(&link.from) || is_mark(&link.to))
        {
            self.read(&edge.attributes, "the mark of an initial or final state", Takes::NOTHING);
            if edge.label.is_some() || edge.rule().is_some() || (is_mark(&from) && is_mark(&to)) {
                let help = "write `start -> state;` or `state -> end;`, and put actions, guards and effects between states";
                self.error(edge.span(), "in an lts, `start` and `end` only mark states", help);
            }
            if from == "start" && initial.replace(to.clone()).is_some() {
                self.is_connected = false;
                self.error(
                    edge.to.span,
                    "an lts has one initial state",
                    "remove one `start ->`, or choose with an input",
                );
            }
            if let Some(node) = nodes.get_mut(&(scope, from)).filter(|_| to == "end") {
                node.kind = NodeKind::State { is_final: true };
            }
        }
        let initial = initial.filter(|state| !is_mark(state));
        if initial.is_none() {
            self.no_start(0);
        }
        initial
    }

    pub(super) fn no_start(&mut self, scope: usize) {
        let name = &self.scopes[scope].name;
        (self.runs, self.is_connected) = (false, false);
        if !self.unparsed_names.contains("start") {
            self.error(
                name.span,
                format!("`{name}` has no `start`"),
                "say where it begins: `start -> first;`",
            );
        }
    }

    fn transition(&mut self, from: NodeId, to: NodeId, Link { label, edge, .. }: Link<'_>) {
        let (action, read) = match (self.model.kind, self.model[from].kind) {
            (Kind::Lts, _) => {
                let action = label.as_deref().and_then(|label| self.model.action(label));
                (action, self.read(&edge.attributes, "a transition", Takes::TRANSITION))
            }
            (_, kind) => {
                let action = if let NodeKind::Action(action) = kind { Some(action) } else { None };
                (action, self.read(&edge.attributes, "an edge of an activity", Takes::COVERS))
            }
        };
        let of_action =
            action.map(|id| &self.model[id]).map(|action| (action.risk, action.damage, action.cost));
        let (risk, damage, cost) = of_action.unwrap_or_default();
        let (risk, damage) = read.risk.unwrap_or((risk, damage));
        let mut risk_id = action.map(|action| RiskId::new(action.index()));
        if read.risk.is_some() {
            risk_id = Some(RiskId::new(self.model.risks.len()));
            self.model.risks.push(risk);
        }
        let transition = Transition {
            guard: self.guard(&edge.guard),
            effects: edge.effects.iter().filter_map(|effect| self.assignment(effect)).collect(),
            rule: edge.rule(),
            doc: edge.attributes.doc.clone(),
            cost: read.cost.unwrap_or(cost),
            covers: read.covers,
            output: edge.attributes.output.as_ref().map(Name::to_string),
            span: edge.span(),
            from,
            to,
            label,
            action,
            risk,
            damage,
            risk_id,
        };
        if let (Guard::Else(span), Kind::Activity, false) =
            (&edge.guard, self.model.kind, matches!(self.model[from].kind, NodeKind::Decision | UNKNOWN))
        {
            self.error(*span, "only an outcome of a decision can be `else`", "remove it");
        }
        self.model.nodes[from.index()].exits.push(TransitionId::new(self.model.transitions.len()));
        self.model.transitions.push(transition);
    }
}

/// The kind of a node that could not be resolved. In an activity, no check judges its edges.
pub(super) const UNKNOWN: NodeKind = NodeKind::State { is_final: false };

fn node(name: &Name, kind: NodeKind, activity: ActivityId) -> Node {
    let (span, name) = (name.span, name.text.clone());
    Node { name, doc: None, kind, activity, covers: Vec::new(), exits: Vec::new(), branch: None, span }
}
