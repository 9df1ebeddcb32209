//! The errors of an impl that cannot see a choice: an input, an argument, or one of two rivals.

use ritedap_machine::MethodKind;

use super::stubs::{argument_type, variable_type};
use super::{ArgumentId, Blind, Choices, MethodArguments, Signatures};
use crate::Set;
use crate::spelling::identifier;

/// A choice that no method sees, in words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unseen {
    /// The method that can always be told it.
    pub method: MethodKind,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: String,
}

/// Every choice that an impl with these methods cannot see. `path` is how the impl names the model.
pub fn unseen(choices: &Choices<'_>, signatures: &Signatures, path: &str) -> Vec<Unseen> {
    let model = choices.explored.model;
    let mut unseen = Vec::new();
    let mut blamed_arrays = Set::default();
    for blind in choices.blind(signatures) {
        let (message, help) = match blind {
            Blind::Input(input) if model[input].array.is_some() => {
                let name = model[input].declared_name();
                if !blamed_arrays.insert(name) {
                    continue;
                }
                let parameter = format!("{}: {}", identifier(name), variable_type(model, path, input));
                (
                    format!(
                        "`{name}` has no first value, so its elements are inputs, but no method takes it"
                    ),
                    format!(
                        "take `{parameter}` in `start` or another method, or give it a first value in the model"
                    ),
                )
            }
            _ => blind.explain(model, path),
        };
        unseen.push(Unseen { method: blind.method(model), message, help });
    }
    for ArgumentId { action, position } in MethodArguments::new(model).untaken(signatures) {
        let argument = &model[action].arguments[position];
        let (name, owner) = (&argument.name, &model[action].name);
        let parameter = format!("{}: {}", identifier(name), argument_type(path, argument));
        unseen.push(Unseen {
            method: MethodKind::Action(action),
            message: format!("the test chooses the argument `{name}` of `{owner}`, but no method takes it"),
            help: format!("take `{parameter}` in `{}`, or remove it from the model", identifier(owner)),
        });
    }
    unseen
}
