//! Which methods can take which arguments.

use ritedap_machine::MethodKind;

use super::Signatures;
use crate::draft::Kind;
use crate::model::{ActionId, ArgumentScopes, NodeKind};
use crate::spelling::identifier;
use crate::text::some_of;
use crate::{Model, Set};

/// One argument of one action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArgumentId {
    /// The action.
    pub action: ActionId,
    /// Its position among the action's arguments.
    pub position: usize,
}

/// The arguments that the methods of one model can take. An action's method has its own, and a decision's method
/// has those that its outcomes can read.
pub struct MethodArguments<'m> {
    model: &'m Model,
    scopes: ArgumentScopes,
}

impl<'m> MethodArguments<'m> {
    /// Those of `model`.
    pub fn new(model: &'m Model) -> Self {
        let has_arguments = model.actions.iter().any(|action| !action.arguments.is_empty());
        let needs_scopes = has_arguments && model.kind == Kind::Activity;
        Self {
            model,
            scopes: if needs_scopes { ArgumentScopes::of(model) } else { ArgumentScopes::default() },
        }
    }

    /// The argument that fills the parameter `name` of a method. Some action must have one of that name.
    ///
    /// # Errors
    /// With a message and its help, if this method cannot take it.
    pub fn find(&self, method: MethodKind, name: &str) -> Result<ArgumentId, (String, String)> {
        let model = self.model;
        let refusal = |reason: String| {
            let owners =
                ActionId::all(model.actions.len()).filter(|&action| self.named(action, name).is_some());
            let owners = some_of(owners.map(|action| format!("`{}`", identifier(&model[action].name))), 4);
            let message = format!("this method cannot take the argument `{name}`: {reason}");
            (message, format!("take it in {owners}, and keep it in `self`"))
        };
        let mut found = None;
        for last in self.last_actions(method) {
            let Some(action) = last else {
                return Err(refusal("it can run before any action".to_owned()));
            };
            let Some(own) = self.named(action, name) else {
                let lacking = &model[action].name;
                return Err(refusal(match method {
                    MethodKind::Action(_) => format!("`{lacking}` has no such argument"),
                    _ => format!("it can run after `{lacking}`, which has no such argument"),
                }));
            };
            let first = *found.get_or_insert(own);
            let (first, own) =
                (&model[first.action].arguments[first.position], &model[action].arguments[own.position]);
            if first.domain != own.domain || first.enum_name != own.enum_name {
                return Err(refusal("the actions before it give it different types".to_owned()));
            }
        }
        found.ok_or_else(|| {
            refusal("only actions, and the decisions right after them, have arguments".to_owned())
        })
    }

    /// The arguments with more than one value that none of these methods takes.
    pub(super) fn untaken(&self, signatures: &Signatures) -> Vec<ArgumentId> {
        let mut taken = Set::default();
        for (&method, takes) in signatures.iter().filter(|(_, takes)| !takes.arguments.is_empty()) {
            for action in self.last_actions(method).into_iter().flatten() {
                taken.extend(takes.arguments.iter().map(|name| (action, name)));
            }
        }
        let mut untaken = Vec::new();
        for action in ActionId::all(self.model.actions.len()) {
            for (position, argument) in self.model[action].arguments.iter().enumerate() {
                if argument.domain.last_position() > 0 && !taken.contains(&(action, &argument.name)) {
                    untaken.push(ArgumentId { action, position });
                }
            }
        }
        untaken
    }

    fn named(&self, action: ActionId, name: &str) -> Option<ArgumentId> {
        let position = self.model[action].arguments.iter().position(|argument| argument.name == name)?;
        Some(ArgumentId { action, position })
    }

    /// The actions whose arguments a method can be given. `None` stands for `start`.
    fn last_actions(&self, method: MethodKind) -> Set<Option<ActionId>> {
        match method {
            MethodKind::Action(action) => Set::from_iter([Some(action)]),
            MethodKind::Node(node) if self.model[node].kind == NodeKind::Decision => {
                self.scopes.last_actions(self.model, [node])
            }
            MethodKind::Node(_) | MethodKind::Hook(_) => Set::default(),
        }
    }
}
