//! What pins, `avoid` and `through` name, and when a scenario passes it.

use super::{ActionId, NodeId, NodeKind, Outline, TransitionId};
use crate::Diagnostic;
use crate::draft::Waypoint;
use crate::error::suggest;

/// A resolved [`Waypoint`].
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub text: String,
    target: Target,
}

#[derive(Clone, Debug)]
enum Target {
    Run(ActionId),
    Take(Vec<TransitionId>),
    Arrive(NodeId),
}

impl Stop {
    /// Whether a scenario passes this in taking `transition`, before it arrives.
    pub fn is_taken(&self, model: &Outline, transition: Option<TransitionId>) -> bool {
        transition.is_some_and(|transition| match &self.target {
            Target::Run(action) => model[transition].action == Some(*action),
            Target::Take(transitions) => transitions.contains(&transition),
            Target::Arrive(_) => false,
        })
    }

    /// Whether a scenario arrives at this by `transition`, or with none, by starting.
    pub fn is_reached(&self, model: &Outline, transition: Option<TransitionId>) -> bool {
        let node = transition.map_or(model.activities[0].start, |transition| model[transition].to);
        matches!(self.target, Target::Arrive(target) if target == node)
    }

    pub fn is_passed(&self, model: &Outline, transition: Option<TransitionId>) -> bool {
        self.is_taken(model, transition) || self.is_reached(model, transition)
    }
}

impl Outline {
    pub(crate) fn stop(&self, waypoint: &Waypoint) -> Result<Stop, Diagnostic> {
        let name = &waypoint.name;
        let node = self.node_ids().find(|&node| self[node].name == name.text);
        let activity = self.activities[1..].iter().find(|activity| activity.name == name.text);
        let target = match (&waypoint.label, self.action(&name.text), node, activity) {
            (None, Some(action), ..) => Target::Run(action),
            (None, _, _, Some(activity)) => Target::Take(self[activity.start].exits.clone()),
            (None, _, Some(node), _) => match self[node].kind {
                NodeKind::Action(_) => Target::Take(self[node].exits.clone()),
                _ => Target::Arrive(node),
            },
            (Some(label), None, Some(node), _) => {
                let exits = || self[node].exits.iter().copied();
                let taken =
                    Vec::from_iter(exits().filter(|&exit| self[exit].label.as_ref() == Some(&label.text)));
                if taken.is_empty() {
                    let help = suggest(&label.text, exits().filter_map(|exit| self[exit].label.as_deref()));
                    return Err(Diagnostic::new(
                        label.place,
                        format!("`{waypoint}` is no way out of `{name}`"),
                        help,
                    ));
                }
                Target::Take(taken)
            }
            (_, action, ..) => {
                let message = match (action, self.variable(&name.text)) {
                    (Some(_), _) => format!("`{name}` is an action, so `{waypoint}` names nothing"),
                    (_, Some(_)) => format!("`{name}` is a variable, which a scenario cannot pass"),
                    _ => format!("unknown action or node `{name}`"),
                };
                let actions = self.actions.iter().map(|action| action.name.as_str());
                let nodes =
                    self.nodes.iter().filter(|node| !matches!(node.kind, NodeKind::Start | NodeKind::End));
                let nodes = nodes.map(|node| node.name.as_str());
                let help = if action.is_some() {
                    format!("write `{name}`")
                } else {
                    suggest(&name.text, actions.chain(nodes))
                };
                return Err(Diagnostic::new(name.place, message, help));
            }
        };
        Ok(Stop { text: waypoint.to_string(), target })
    }
}
