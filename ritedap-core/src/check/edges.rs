//! Nodes and transitions: `|` and `_` spelled out, and everything put in the order of its names.

use std::collections::BTreeMap;

use super::resolve::Wanted;
use super::{Allowed, Checker, RiskAndDamage, Scoped};
use crate::draft::{Declaration, Declared, Edge, Guard, Kind, Name};
use crate::model::{Activity, ActivityId, Node, NodeId, NodeKind, RiskId, Transition, TransitionId};
use crate::{Cost, Set};

/// The nodes made so far.
type Nodes = BTreeMap<NodeKey, Node>;

/// What names a node until it has an id. Ids are given in the order of the keys.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct NodeKey {
    scope: ActivityId,
    name: String,
}

impl NodeKey {
    fn new(scope: ActivityId, name: &str) -> Self {
        Self { scope, name: name.to_owned() }
    }
}

/// An edge with one source, and the names of the nodes at its ends.
struct Link<'d> {
    scope: ActivityId,
    from: String,
    to: String,
    label: Option<String>,
    edge: &'d Edge,
}

impl<'d> Checker<'d> {
    pub(super) fn edges(&mut self) {
        let mut nodes = self.declared_nodes();
        let mut unresolved = Set::default();
        let mut links = self.links(&mut nodes, &mut unresolved);
        let mut initial_state = None;
        if self.model.kind == Kind::Lts {
            links = self.expand_wildcards(links, &nodes);
            initial_state = self.take_marks(&mut links, &mut nodes);
        }

        let mut ids = BTreeMap::new();
        for (key, node) in nodes {
            ids.insert(key, NodeId::new(self.model.nodes.len()));
            self.model.nodes.push(node);
        }
        self.unresolved_nodes = unresolved.iter().map(|key| ids[key]).collect();

        // An LTS has one scope, which starts at its initial state.
        let start_name = initial_state.as_deref().unwrap_or("start");
        for (index, draft) in self.scopes.iter().enumerate() {
            let start = ids.get(&NodeKey::new(ActivityId::new(index), start_name));
            self.model.activities.push(Activity {
                name: draft.name.text.clone(),
                doc: draft.attributes.doc.clone(),
                start: start.copied().unwrap_or(NodeId::new(0)),
            });
        }

        links.sort_by_cached_key(|link| {
            let output = link.edge.attributes.output.as_ref().map(Name::to_string);
            (link.scope, link.from.clone(), link.label.clone(), link.to.clone(), link.edge.rule(), output)
        });
        let edges = Vec::from_iter(links.iter().map(|link| link.edge));
        for link in links {
            let from = ids[&NodeKey::new(link.scope, &link.from)];
            let to = ids[&NodeKey::new(link.scope, &link.to)];
            self.transition(from, to, link);
        }
        self.rules(&edges);
    }

    /// One link for each source of each edge.
    fn links(&mut self, nodes: &mut Nodes, unresolved: &mut Set<NodeKey>) -> Vec<Link<'d>> {
        let mut links = Vec::new();
        for (index, draft) in self.scopes.clone().into_iter().enumerate() {
            let scope = ActivityId::new(index);
            for edge in &draft.edges {
                let label = self.label(edge);
                let to = self.endpoint(&edge.to, scope, nodes, unresolved);
                for source in &edge.from {
                    let from = self.endpoint(source, scope, nodes, unresolved);
                    if from == "end" {
                        self.is_connected = false;
                        let help = "remove it, or start it at the node before `end`";
                        self.error(source.span, "no edge can leave `end`", help);
                    } else if to == "start" {
                        self.is_connected = false;
                        let help = "lead it to the node after `start`";
                        self.error(edge.to.span, "no edge can enter `start`", help);
                    }
                    links.push(Link { scope, from, to: to.clone(), label: label.clone(), edge });
                }
            }
        }
        links
    }

    /// The `start` and `end` of each activity, and every declared node or state.
    fn declared_nodes(&mut self) -> Nodes {
        let mut nodes = Nodes::new();
        if self.model.kind == Kind::Activity {
            for (index, draft) in self.scopes.iter().enumerate() {
                let scope = ActivityId::new(index);
                for (word, kind) in [("start", NodeKind::Start), ("end", NodeKind::End)] {
                    let name = if index == 0 { word.to_owned() } else { format!("{}.{word}", draft.name) };
                    nodes.insert(
                        NodeKey::new(scope, word),
                        node(&Name::at(name, draft.name.span), kind, scope),
                    );
                }
            }
        }
        for Scoped { declaration, scope } in Vec::from_iter(self.declared.values().copied()) {
            let Declaration { name, what, attributes, .. } = declaration;
            let mut covers = Vec::new();
            let kind = match what {
                Declared::Decision => NodeKind::Decision,
                Declared::Fork => NodeKind::Fork,
                Declared::Join => NodeKind::Join(None),
                Declared::State => {
                    covers = self.check_attributes(attributes, "a state", Allowed::COVERS).covers;
                    NodeKind::State { is_final: false }
                }
                Declared::Call(target) => self.callee(target),
                _ => continue,
            };
            let is_observed = kind == NodeKind::Decision && attributes.observed.is_some();
            nodes.insert(
                NodeKey::new(scope, &name.text),
                Node { doc: attributes.doc.clone(), covers, is_observed, ..node(name, kind, scope) },
            );
        }
        nodes
    }

    fn callee(&mut self, target: &Name) -> NodeKind {
        let name = self.resolve(target, Wanted::Callee).map_or("", |callee| &callee.name.text);
        if let Some(action) = self.model.action(name) {
            return NodeKind::Action(action);
        }
        let nested = &self.scopes[1..];
        match nested.binary_search_by_key(&name, |scope| &scope.name.text) {
            Ok(index) => NodeKind::Call(ActivityId::new(index + 1)),
            Err(_) => UNKNOWN,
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

    /// The name of the node at one end of an edge. An action becomes a node where it is first used.
    fn endpoint(
        &mut self,
        name: &Name,
        scope: ActivityId,
        nodes: &mut Nodes,
        unresolved: &mut Set<NodeKey>,
    ) -> String {
        let is_lts = self.model.kind == Kind::Lts;
        let text = name.text.as_str();
        if text == "start" || text == "end" || (is_lts && text == "_") {
            return name.text.clone();
        }
        if let Some(mark) = mark_meant_by(text)
            && !self.declared.contains_key(text)
            && !self.is_unparsed(text)
        {
            self.error(name.span, format!("unknown name `{name}`"), format!("did you mean `{mark}`?"));
            return mark.to_owned();
        }
        let wanted = if is_lts { Wanted::State } else { Wanted::Node(scope) };
        let Some(declaration) = self.resolve(name, wanted) else {
            let key = NodeKey::new(scope, text);
            unresolved.insert(key.clone());
            nodes.entry(key).or_insert_with(|| node(name, UNKNOWN, scope));
            return name.text.clone();
        };
        let declared = &declaration.name;
        nodes.entry(NodeKey::new(scope, &declared.text)).or_insert_with(|| {
            let kind = self.model.action(&declared.text).map_or(UNKNOWN, NodeKind::Action);
            node(declared, kind, scope)
        });
        declared.text.clone()
    }

    /// Replaces each `_` with the states that it stands for.
    fn expand_wildcards(&mut self, links: Vec<Link<'d>>, nodes: &Nodes) -> Vec<Link<'d>> {
        let (wildcards, mut links): (Vec<_>, Vec<_>) = links.into_iter().partition(|link| link.from == "_");
        // Each state with each action for which it has a transition of its own.
        let mut explicit = Set::default();
        for link in &links {
            if let Some(label) = &link.label {
                explicit.insert((link.from.clone(), label.clone()));
            }
        }
        for wildcard in wildcards {
            let count_before = links.len();
            for state in nodes.keys() {
                if let Some(label) = &wildcard.label
                    && explicit.contains(&(state.name.clone(), label.clone()))
                {
                    continue;
                }
                links.push(Link {
                    from: state.name.clone(),
                    to: wildcard.to.clone(),
                    label: wildcard.label.clone(),
                    ..wildcard
                });
            }
            if links.len() == count_before {
                let message = "this `_` stands for no state: each has such a transition of its own";
                self.minor_error(wildcard.edge.from[0].span, message, "remove the statement");
            }
        }
        for link in &mut links {
            if link.to == "_" {
                link.to.clone_from(&link.from);
            }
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
            self.check_attributes(
                &edge.attributes,
                "the mark of an initial or final state",
                Allowed::NOTHING,
            );
            if edge.label.is_some() || edge.rule().is_some() || (is_mark(&from) && is_mark(&to)) {
                let help = "write `start -> state;` or `state -> end;`, and put actions, guards and effects between states";
                self.error(edge.span(), "in an lts, `start` and `end` only mark states", help);
            }
            if from == "start" {
                if initial.is_some() {
                    self.is_connected = false;
                    let help = "remove one `start ->`, or choose with an input";
                    self.error(edge.to.span, "an lts has one initial state", help);
                }
                initial = Some(to.clone());
            }
            if to == "end"
                && let Some(node) = nodes.get_mut(&NodeKey { scope, name: from })
            {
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
        self.can_run = false;
        self.is_connected = false;
        if !self.is_unparsed("start") {
            self.error(
                name.span,
                format!("`{name}` has no `start`"),
                "say where it begins: `start -> first;`",
            );
        }
    }

    fn transition(&mut self, from: NodeId, to: NodeId, Link { label, edge, .. }: Link<'_>) {
        let is_lts = self.model.kind == Kind::Lts;
        let source_kind = self.model[from].kind;
        let action = if is_lts {
            label.as_deref().and_then(|label| self.model.action(label))
        } else if let NodeKind::Action(action) = source_kind {
            Some(action)
        } else {
            None
        };
        let own = if is_lts {
            self.check_attributes(&edge.attributes, "a transition", Allowed::TRANSITION)
        } else {
            self.check_attributes(&edge.attributes, "an edge of an activity", Allowed::COVERS)
        };

        // A transition has the risk and cost of its action, unless it has its own.
        let mut risk = RiskAndDamage::default();
        let mut risk_id = None;
        let mut cost = Cost::ZERO;
        if let Some(id) = action {
            let action = &self.model[id];
            risk = RiskAndDamage { risk: action.risk, damage: action.damage };
            risk_id = Some(RiskId::new(id.index()));
            cost = action.cost;
        }
        if let Some(own_risk) = own.risk {
            risk = own_risk;
            risk_id = Some(RiskId::new(self.model.risks.len()));
            self.model.risks.push(own_risk.risk);
        }

        let transition = Transition {
            // These two follow once all transitions are known.
            guard: crate::model::Guard::Always,
            effects: Vec::new(),
            rule: edge.rule(),
            doc: edge.attributes.doc.clone(),
            cost: own.cost.unwrap_or(cost),
            covers: own.covers,
            output: edge.attributes.output.as_ref().map(Name::to_string),
            span: edge.span(),
            from,
            to,
            label,
            action,
            risk: risk.risk,
            damage: risk.damage,
            risk_id,
        };
        let allows_else = is_lts || matches!(source_kind, NodeKind::Decision | UNKNOWN);
        if let Guard::Else(span) = &edge.guard
            && !allows_else
        {
            self.error(*span, "only an outcome of a decision can be `else`", "remove it");
        }
        self.model.nodes[from.index()].exits.push(TransitionId::new(self.model.transitions.len()));
        self.model.transitions.push(transition);
    }
}

/// The kind of a node that could not be resolved. In an activity, no check judges its edges.
pub(super) const UNKNOWN: NodeKind = NodeKind::State { is_final: false };

/// `start` or `end`, if `name` is another word or spelling for one of them.
fn mark_meant_by(name: &str) -> Option<&'static str> {
    if name.eq_ignore_ascii_case("start") || name.eq_ignore_ascii_case("begin") {
        Some("start")
    } else if name.eq_ignore_ascii_case("end") || name.eq_ignore_ascii_case("stop") {
        Some("end")
    } else {
        None
    }
}

fn node(name: &Name, kind: NodeKind, activity: ActivityId) -> Node {
    Node {
        name: name.text.clone(),
        doc: None,
        kind,
        activity,
        covers: Vec::new(),
        is_observed: false,
        exits: Vec::new(),
        branch: None,
        span: name.span,
    }
}
