//! What pins, `avoid` and `through` name, and when a scenario passes it.

use super::{ActionId, Model, NodeId, NodeKind, TransitionId};
use crate::draft::{Name, Waypoint};
use crate::text::suggest;
use crate::{Diagnostic, Error, ErrorKind, Map, Span};

/// A resolved [`Waypoint`].
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub text: String,
    pub span: Span,
    kind: TargetKind,
}

#[derive(Clone, Debug)]
enum TargetKind {
    Run(ActionId),
    Take(Vec<TransitionId>),
    Arrive(NodeId),
}

impl Target {
    /// Whether a scenario passes this in taking `transition`, before it arrives.
    pub fn is_taken(&self, model: &Model, transition: Option<TransitionId>) -> bool {
        transition.is_some_and(|transition| match &self.kind {
            TargetKind::Run(action) => model[transition].action == Some(*action),
            TargetKind::Take(transitions) => transitions.contains(&transition),
            TargetKind::Arrive(_) => false,
        })
    }

    /// Whether a scenario arrives at this by `transition`, or with none, by starting.
    pub fn is_reached(&self, model: &Model, transition: Option<TransitionId>) -> bool {
        let node = transition.map_or(model.activities[0].start, |transition| model[transition].to);
        matches!(self.kind, TargetKind::Arrive(kind) if kind == node)
    }

    pub fn is_passed(&self, model: &Model, transition: Option<TransitionId>) -> bool {
        self.is_taken(model, transition) || self.is_reached(model, transition)
    }
}

/// Resolves waypoints in one model.
pub(crate) struct Targets<'m> {
    model: &'m Model,
    nodes: Map<&'m str, NodeId>,
}

impl<'m> Targets<'m> {
    pub fn of(model: &'m Model) -> Self {
        Self { model, nodes: model.node_ids().map(|node| (model[node].name.as_str(), node)).collect() }
    }

    /// The waypoints of some options, or an error for each that names nothing.
    pub fn find_all<'w>(
        &self,
        waypoints: impl IntoIterator<Item = &'w Waypoint>,
    ) -> Result<Vec<Target>, Error> {
        let (mut targets, mut errors) = (Vec::new(), Vec::new());
        for waypoint in waypoints {
            match self.find(waypoint) {
                Ok(target) => targets.push(target),
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(targets) } else { Err(Error::new(ErrorKind::Options, errors)) }
    }

    pub fn find(&self, waypoint: &Waypoint) -> Result<Target, Diagnostic> {
        let (model, name) = (self.model, &waypoint.name);
        let nested = &model.activities[1..];
        let activity = nested.binary_search_by_key(&&name.text, |activity| &activity.name).ok();
        let kind =
            match (&waypoint.label, model.action(&name.text), self.nodes.get(name.text.as_str()), activity) {
                (None, Some(action), ..) => TargetKind::Run(action),
                (None, _, _, Some(activity)) => TargetKind::Take(model[nested[activity].start].exits.clone()),
                (None, _, Some(&node), _) => match model[node].kind {
                    NodeKind::Action(_) => TargetKind::Take(model[node].exits.clone()),
                    _ => TargetKind::Arrive(node),
                },
                (Some(label), None, Some(&node), _) => {
                    let exits = || model[node].exits.iter().copied();
                    let taken = Vec::from_iter(
                        exits().filter(|&exit| model[exit].label.as_ref() == Some(&label.text)),
                    );
                    if taken.is_empty() {
                        let help =
                            suggest(&label.text, exits().filter_map(|exit| model[exit].label.as_deref()));
                        return Err(Diagnostic::new(
                            label.span,
                            format!("`{waypoint}` is no way out of `{name}`"),
                            help,
                        ));
                    }
                    TargetKind::Take(taken)
                }
                (_, Some(_), ..) => {
                    let message = format!("`{name}` is an action, so `{waypoint}` names nothing");
                    return Err(Diagnostic::new(name.span, message, format!("write `{name}`")));
                }
                _ => return Err(self.unknown(name)),
            };
        Ok(Target { text: waypoint.to_string(), span: name.span, kind })
    }

    fn unknown(&self, name: &Name) -> Diagnostic {
        let message = match self.model.variable(&name.text) {
            Some(_) => format!("`{name}` is a variable, which a scenario cannot pass"),
            None => format!("unknown action or node `{name}`"),
        };
        let actions = self.model.actions.iter().map(|action| action.name.as_str());
        let nodes =
            self.model.nodes.iter().filter(|node| !matches!(node.kind, NodeKind::Start | NodeKind::End));
        let help = match self.model.transitions.iter().find(|each| each.label.as_ref() == Some(&name.text)) {
            Some(outcome) => format!("did you mean `{}.{name}`?", self.model[outcome.from].name),
            None => suggest(&name.text, actions.chain(nodes.map(|node| node.name.as_str()))),
        };
        Diagnostic::new(name.span, message, help)
    }
}
