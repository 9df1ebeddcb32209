//! The one namespace: what may be a name, and what clashes.

use ritedap_machine::Hook;

use super::types::UNFIT_INTEGERS;
use super::{Checker, Scoped};
use crate::draft::{Declaration, Declared, Enum, Kind, Name, enums};
use crate::model::ActivityId;
use crate::{Map, spelling};

impl<'d> Checker<'d> {
    pub(super) fn names(&mut self) {
        let draft = self.scopes[0];
        self.spelling(&draft.name);

        let mut all = Vec::new();
        for (index, scope) in self.scopes.iter().enumerate() {
            for declaration in &scope.declarations {
                all.push(Scoped { declaration, scope: ActivityId::new(index) });
            }
        }
        all.sort_by_key(|scoped| scoped.declaration.name.span);

        // A node that only one activity's edges name belongs to that activity, wherever it is declared.
        let sole_users = self.sole_users();
        for Scoped { declaration, scope } in all {
            match sole_users.get(declaration.name.text.as_str()) {
                Some(&Some(user)) => self.declare(declaration, user),
                _ => self.declare(declaration, scope),
            }
        }
        self.clashes_in_rust();
    }

    /// For each name in an edge, the one activity whose edges use it, or `None` if there are several.
    fn sole_users(&self) -> Map<&'d str, Option<ActivityId>> {
        let mut users = Map::default();
        if self.scopes.len() == 1 {
            return users;
        }
        for (index, &scope) in self.scopes.iter().enumerate() {
            let id = ActivityId::new(index);
            for edge in &scope.edges {
                for name in edge.from.iter().chain([&edge.to]) {
                    let user = users.entry(name.text.as_str()).or_insert(Some(id));
                    if *user != Some(id) {
                        *user = None;
                    }
                }
            }
        }
        users
    }

    /// Reports names that differ in the model, but are spelled the same in the generated code.
    fn clashes_in_rust(&mut self) {
        let mut methods = Vec::new();
        let mut constants = Vec::new();
        for Declaration { name, what, .. } in self.sorted_declarations() {
            match what {
                Declared::Constant(_) => constants.push(name),
                _ => methods.push(name),
            }
        }
        self.clashes(methods, spelling::identifier);
        self.clashes(constants, spelling::identifier);
        let enums = enums(self.scopes[0]);
        self.clashes(enums.iter().map(|each| &each.name), spelling::type_name);
        self.clashes_of_argument_enums(&enums);
        for each in &enums {
            self.clashes(each.variants.iter().map(|(name, _)| name), spelling::type_name);
        }
    }

    /// Reports an argument whose enum has the very name of another, as `a(b_c: ..)` and `a_b(c: ..)` do.
    fn clashes_of_argument_enums(&mut self, enums: &[Enum]) {
        for Declaration { name: action, arguments, .. } in self.sorted_declarations() {
            for argument in arguments.iter().filter(|argument| argument.domain.values().is_some()) {
                let name = argument.enum_name(action);
                let first = enums.partition_point(|each| each.name.text < name.text);
                if enums.get(first + 1).is_some_and(|second| second.name.text == name.text) {
                    let spelled = spelling::type_name(&name.text);
                    let message =
                        format!("the values of `{}` are the enum `{spelled}`, as others are", argument.name);
                    self.minor_error(
                        name.span,
                        message,
                        "rename the argument, or name its values with a `type`",
                    );
                }
            }
        }
    }

    fn declare(&mut self, declaration: &'d Declaration, scope: ActivityId) {
        let Declaration { name, what, .. } = declaration;
        let keyword = what.keyword();
        self.spelling(name);
        if let Some(help) = help_for_misplaced(what, self.model.kind) {
            self.error(name.span, format!("an {} has no `{keyword}`", self.model.kind), help);
            self.unparsed_names.insert(&name.text);
            return;
        }
        if is_reserved(&name.text, what, self.model.kind) {
            let message = format!("`{name}` has a meaning of its own, so no `{keyword}` can take that name");
            self.error(name.span, message, format!("rename it, for example to `{name}_{keyword}`"));
            if matches!(name.text.as_str(), "start" | "end") {
                self.unparsed_names.insert(&name.text);
                return;
            }
        }
        if let Some(first) = self.declared.get(name.text.as_str()) {
            if first.declaration.what.keyword() != keyword {
                self.unparsed_names.insert(&name.text);
            }
            let help = "rename or remove one of them: all names of a model share one namespace";
            self.error(name.span, format!("`{name}` is declared twice"), help);
            return;
        }
        self.declared.insert(&name.text, Scoped { declaration, scope });
    }

    pub(super) fn spelling(&mut self, name: &Name) {
        if !spelling::is_name(&name.text) {
            let help = "use letters, digits and `_`, and start with a letter";
            self.error(name.span, format!("`{name}` cannot be a name"), help);
        }
    }

    pub(super) fn clashes<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a Name>,
        spell: fn(&str) -> String,
    ) {
        let mut seen = Map::default();
        for name in names {
            let spelled = spell(&name.text);
            if let Some(other) = seen.insert(spelled.clone(), name)
                && other.text != name.text
            {
                let message = format!("`{other}` and `{name}` are both `{spelled}` in Rust");
                self.minor_error(name.span.max(other.span), message, "rename one of them");
            }
        }
    }
}

/// Help for a declaration that this kind of model does not have, or `None` if it has.
fn help_for_misplaced(what: &Declared, kind: Kind) -> Option<&'static str> {
    match (what, kind) {
        (
            Declared::Action
            | Declared::Variable(..)
            | Declared::Type(_)
            | Declared::Constant(_)
            | Declared::Pin(_),
            _,
        ) => None,
        (Declared::State, Kind::Lts) => None,
        (Declared::State, Kind::Activity) => Some("use `action` or `decision`, or make the model an `lts`"),
        (_, Kind::Lts) => Some("use `state`, or make the model an `activity`"),
        (_, Kind::Activity) => None,
    }
}

/// Whether `name` already means something where such a declaration would be used.
fn is_reserved(name: &str, what: &Declared, kind: Kind) -> bool {
    let is_parameter = matches!(what, Declared::Variable(..) | Declared::Decision);
    if matches!(what, Declared::Type(_)) {
        let is_integer =
            spelling::INTEGER_TYPES.iter().any(|(own, ..)| *own == name) || UNFIT_INTEGERS.contains(&name);
        if is_integer || name == "bool" || (name == "state" && kind == Kind::Lts) {
            return true;
        }
    }
    match name {
        _ if Hook::named(name).is_some() => true,
        "step" => is_parameter,
        "state" | "next_state" => is_parameter && kind == Kind::Lts,
        "true" | "false" => matches!(what, Declared::Variable(..) | Declared::Constant(_)),
        "model" => matches!(what, Declared::Constant(_)),
        _ => false,
    }
}
