//! The arguments of actions: their names and types, where they can be read, and the cells of those that are.

use std::collections::BTreeMap;

use ritedap_machine::Term;

use super::Checker;
use super::terms::{Context, Reads, Typed};
use super::types::{Owner, range};
use crate::draft::{self, Declaration, Declared, Kind, Name};
use crate::limits::{MAX_ARGUMENTS, MAX_ERRORS};
use crate::model::{ActionId, Argument, ArgumentScopes, TransitionId};
use crate::text::some_of;
use crate::{Map, Set, spelling};

/// What the checker knows of all arguments.
#[derive(Default)]
pub(super) struct Arguments<'d> {
    /// The actions that have an argument of each name.
    owners: BTreeMap<&'d str, Vec<ActionId>>,
    /// The names of those whose declaration has an error, so that their uses get none.
    faulty: Set<&'d str>,
    scopes: ArgumentScopes,
    /// The transitions that read each name. Its position here is that of its cell among the arguments' cells.
    readers: Map<String, Set<TransitionId>>,
}

impl Arguments<'_> {
    /// Whether no declaration of one has an error.
    pub fn are_sound(&self) -> bool {
        self.faulty.is_empty()
    }

    /// Every name that an argument has.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.owners.keys().copied()
    }
}

impl<'d> Checker<'d> {
    /// Notes which names are arguments, before any expression is checked.
    pub(super) fn name_arguments(&mut self) {
        for Declaration { name, arguments, .. } in self.sorted_declarations() {
            let Some(action) = self.model.action(&name.text) else { continue };
            for argument in arguments {
                self.arguments.owners.entry(&argument.name.text).or_default().push(action);
            }
        }
    }

    pub(super) fn declare_arguments(&mut self) {
        for Declaration { name, arguments, .. } in self.sorted_declarations() {
            let Some(action) = self.model.action(&name.text) else { continue };
            if let Some(surplus) = arguments.get(MAX_ARGUMENTS) {
                let message =
                    format!("`{name}` has {} arguments, past the limit of {MAX_ARGUMENTS}", arguments.len());
                self.error(surplus.name.span, message, "split it into several actions");
            }
            for (position, written) in arguments.iter().enumerate() {
                if position < MAX_ARGUMENTS {
                    self.declare_argument(action, name, written);
                } else {
                    self.arguments.faulty.insert(&written.name.text);
                }
            }
            self.clashes(arguments.iter().map(|argument| &argument.name), spelling::identifier);
        }
    }

    fn declare_argument(&mut self, action: ActionId, action_name: &Name, written: &'d draft::Argument) {
        let name = &written.name;
        let errors_before = self.errors.len();
        self.argument_name(action, name);
        let enum_name = written.enum_name(action_name).text;
        let mut checked = self.check_type(&written.domain, Owner { name, enum_name: &enum_name, depth: 0 });
        if checked.as_ref().is_some_and(|checked| checked.index.is_some()) {
            let help = "give the action an index and a value, or one argument for each element";
            self.error(name.span, "an argument cannot be an array", help);
        }
        if let Some(known) = &checked
            && self.count_values(&known.domain, 1, name).is_none()
        {
            checked = None;
        }
        if checked.is_none() || self.errors.len() > errors_before {
            self.arguments.faulty.insert(&name.text);
        }
        let checked = checked.unwrap_or_else(|| range(0, 0).into());
        self.model.actions[action].arguments.push(Argument {
            name: name.text.clone(),
            domain: checked.domain,
            enum_name: checked.enum_name,
            cell: None,
        });
    }

    /// Reports a name that a guard or a method's parameter would take for something else.
    fn argument_name(&mut self, action: ActionId, name: &Name) {
        self.spelling(name);
        let action = &self.model[action];
        let declared = self.declared.get(name.text.as_str()).map(|scoped| &scoped.declaration.what);
        let message = if action.arguments.iter().any(|earlier| earlier.name == name.text) {
            format!("`{}` has the argument `{name}` twice", action.name)
        } else if matches!(name.text.as_str(), "step" | "state" | "next_state" | "true" | "false") {
            format!("`{name}` has a meaning of its own, so no argument can take that name")
        } else if let Some(what @ (Declared::Variable(..) | Declared::Constant(_) | Declared::Decision)) =
            declared
        {
            format!("`{name}` is both an argument and a `{}`", what.keyword())
        } else {
            return;
        };
        self.error(name.span, message, format!("rename the argument, for example to `new_{name}`"));
    }

    pub(super) fn find_argument_scopes(&mut self) {
        if self.model.kind == Kind::Activity && !self.arguments.owners.is_empty() {
            self.arguments.scopes = ArgumentScopes::of(&self.model);
        }
    }

    /// Whether `name` is an argument of any action, and no variable or constant.
    pub(super) fn is_argument(&self, name: &str) -> bool {
        let declared = self.declared.get(name).map(|scoped| &scoped.declaration.what);
        self.arguments.owners.contains_key(name)
            && !matches!(declared, Some(Declared::Variable(..) | Declared::Constant(_)))
    }

    /// The argument with this name, if it can be read here. Where another error hides the action, it is a guess.
    pub(super) fn visible_argument(&self, name: &str, context: Context) -> Option<&Argument> {
        let Reads::Arguments(id) = context.reads else { return None };
        let owners = self.arguments.owners.get(name)?;
        let model = &self.model;
        let visible = match model.kind {
            Kind::Lts => model[id].action.map(|action| Vec::from_iter(&model[action].arguments)),
            Kind::Activity => self.arguments.scopes.visible(model, model[id].from),
        };
        let visible = visible.unwrap_or_else(|| Vec::from_iter(&model[owners[0]].arguments));
        visible.into_iter().find(|argument| argument.name == name)
    }

    /// `None` means that an error has been reported.
    pub(super) fn read_argument(&mut self, name: &Name, context: Context) -> Option<Typed> {
        if self.arguments.faulty.contains(name.text.as_str()) || self.errors.len() > MAX_ERRORS {
            self.can_run = false;
            return None;
        }
        let (Reads::Arguments(id), Some(argument)) =
            (context.reads, self.visible_argument(&name.text, context))
        else {
            self.report_out_of_scope(name, context);
            return None;
        };
        let ty = argument.domain.ty.clone();
        let readers = self.arguments.readers.entry(name.text.clone());
        let cell = self.model.variables.len() + readers.index();
        readers.or_default().insert(id);
        Some(Typed { term: Term::Argument(cell), ty })
    }

    fn report_out_of_scope(&mut self, name: &Name, context: Context) {
        let model = &self.model;
        let owners = &self.arguments.owners[name.text.as_str()];
        let listed = some_of(owners.iter().map(|&owner| format!("`{}`", model[owner].name)), 4);
        let place = match model.kind {
            Kind::Lts => format!("it exists on the transitions of {listed}"),
            Kind::Activity => format!("it exists on the edges from {listed} up to the next action"),
        };
        let reason = match context.reads {
            Reads::Nothing => "this must be a constant".to_owned(),
            Reads::Inputs => "`assume` reads only inputs".to_owned(),
            Reads::Variables => "`always` reads only variables".to_owned(),
            Reads::Arguments(id) => {
                let last_actions = self.last_actions([id]);
                let lacking =
                    last_actions.iter().find(|last| !last.is_some_and(|last| owners.contains(&last)));
                match (lacking, model.kind) {
                    (Some(Some(action)), Kind::Lts) => {
                        format!("`{}` has no such argument", model[*action].name)
                    }
                    (Some(Some(action)), Kind::Activity) => {
                        format!(
                            "the last action can be `{}`, which has no such argument",
                            model[*action].name
                        )
                    }
                    (Some(None), _) => "a scenario can get here before any action".to_owned(),
                    (None, _) => "the actions before this edge give it different types".to_owned(),
                }
            }
        };
        let help = match context.reads {
            Reads::Nothing | Reads::Inputs => place,
            _ => format!("{place}; to read it elsewhere, keep it in a variable: `=> last_{name} = {name}`"),
        };
        self.error(name.span, format!("the argument `{name}` cannot be read here: {reason}"), help);
    }

    /// The actions whose arguments these transitions see. `None` stands for no action.
    fn last_actions(&self, transitions: impl IntoIterator<Item = TransitionId>) -> Set<Option<ActionId>> {
        let model = &self.model;
        let transitions = transitions.into_iter().map(|id| &model[id]);
        match model.kind {
            Kind::Lts => transitions.map(|transition| transition.action).collect(),
            Kind::Activity => self.arguments.scopes.last_actions(model, transitions.map(|each| each.from)),
        }
    }

    /// Gives a cell to each argument that a guard or an effect after its own action reads.
    pub(super) fn give_cells(&mut self) {
        let readers = std::mem::take(&mut self.arguments.readers);
        self.model.argument_cells = readers.len();
        for (position, (name, transitions)) in readers.into_iter().enumerate() {
            let cell = self.model.variables.len() + position;
            for action in self.last_actions(transitions).into_iter().flatten() {
                let arguments = &mut self.model.actions[action].arguments;
                if let Some(argument) = arguments.iter_mut().find(|argument| argument.name == name) {
                    argument.cell = Some(cell);
                }
            }
        }
    }
}
