//! The one namespace: what may be a name, and what clashes.

use ritedap_machine::Hook;

use super::Checker;
use crate::draft::{Declaration, Declared, Domain, Kind, Name, enums};
use crate::limits::MAX_VALUES;
use crate::model::ActivityId;
use crate::spelling;

use crate::{Map, Set};

impl<'d> Checker<'d> {
    pub(super) fn names(&mut self) {
        let model = self.scopes[0];
        self.spelling(&model.name);
        let scopes = self.scopes.clone().into_iter().enumerate();
        let mut all = Vec::from_iter(scopes.flat_map(|(index, scope)| {
            scope.declarations.iter().map(move |declaration| (declaration, ActivityId::new(index)))
        }));
        all.sort_by_key(|(declaration, _)| declaration.name.span);
        // A node that only one activity's edges name belongs to that activity, wherever it is declared.
        let mut homes = Map::default();
        for (index, scope) in self.scopes.iter().enumerate().filter(|_| self.scopes.len() > 1) {
            let id = Some(ActivityId::new(index));
            for name in scope.edges.iter().flat_map(|edge| edge.from.iter().chain([&edge.to])) {
                homes
                    .entry(name.text.as_str())
                    .and_modify(|home| *home = id.filter(|_| *home == id))
                    .or_insert(id);
            }
        }
        for (declaration, scope) in all {
            self.declare(
                declaration,
                homes.get(declaration.name.text.as_str()).copied().flatten().unwrap_or(scope),
            );
        }

        let (mut methods, mut constants) = (Vec::new(), Vec::new());
        for (Declaration { name, what, .. }, _) in self.all() {
            if let Declared::Constant(_) = what { &mut constants } else { &mut methods }.push(name);
        }
        self.clashes(methods, spelling::identifier);
        self.clashes(constants, spelling::identifier);
        let enums = enums(model);
        self.clashes(enums.iter().map(|each| &each.name), spelling::type_name);
        for each in &enums {
            self.clashes(each.variants.iter().map(|(name, _)| name), spelling::type_name);
        }
    }

    fn declare(&mut self, declaration: &'d Declaration, scope: ActivityId) {
        let Declaration { name, what, .. } = declaration;
        let is_lts = self.model.kind == Kind::Lts;
        self.spelling(name);
        let misplaced = match what {
            Declared::Action | Declared::Variable(..) | Declared::Constant(_) | Declared::Pin(_) => None,
            Declared::State => (!is_lts).then_some("use `action` or `decision`, or make the model an `lts`"),
            _ => is_lts.then_some("use `state`, or make the model an `activity`"),
        };
        if let Some(help) = misplaced {
            self.error(name.span, format!("an {} has no `{}`", self.model.kind, what.keyword()), help);
            self.unparsed_names.insert(&name.text);
            return;
        }
        let is_parameter = matches!(what, Declared::Variable(..) | Declared::Decision);
        let reserved = match name.text.as_str() {
            text if Hook::named(text).is_some() => true,
            "step" => is_parameter,
            "state" | "next_state" => is_parameter && is_lts,
            "true" | "false" => matches!(what, Declared::Variable(..) | Declared::Constant(_)),
            "model" => matches!(what, Declared::Constant(_)),
            _ => false,
        };
        if reserved {
            let message =
                format!("`{name}` has a meaning of its own, so no `{}` can take that name", what.keyword());
            self.error(name.span, message, format!("rename it, for example to `{name}_{}`", what.keyword()));
            if matches!(name.text.as_str(), "start" | "end") {
                self.unparsed_names.insert(&name.text);
                return;
            }
        }
        if let Declared::Variable(Domain::Values(values), _) = what {
            if values.len() > MAX_VALUES {
                let message = format!("`{name}` has {} values, past the limit of {MAX_VALUES}", values.len());
                self.error(name.span, message, "use a range of integers");
                self.unparsed_names.insert(&name.text);
                return;
            }
            let mut seen = Set::default();
            for value in values {
                self.spelling(value);
                if !seen.insert(&value.text) {
                    self.error(
                        value.span,
                        format!("`{name}` has the value `{value}` twice"),
                        "remove one of them",
                    );
                }
            }
        }
        match self.declared.get(name.text.as_str()) {
            None => drop(self.declared.insert(&name.text, (declaration, scope))),
            Some((first, _)) => {
                if first.what.keyword() != what.keyword() {
                    self.unparsed_names.insert(&name.text);
                }
                let help = "rename or remove one of them: all names of a model share one namespace";
                self.error(name.span, format!("`{name}` is declared twice"), help);
            }
        }
    }

    pub(super) fn spelling(&mut self, name: &Name) {
        if !spelling::is_name(&name.text) {
            let help = "use letters, digits and `_`, and start with a letter";
            self.error(name.span, format!("`{name}` cannot be a name"), help);
        }
    }

    fn clashes<'a>(&mut self, names: impl IntoIterator<Item = &'a Name>, spell: fn(&str) -> String) {
        let mut seen = Map::default();
        for name in names {
            let spelled = spell(&name.text);
            if let Some(other) = seen.insert(spelled.clone(), name).filter(|other| other.text != name.text) {
                let message = format!("`{other}` and `{name}` are both `{spelled}` in Rust");
                self.minor_error(name.span.max(other.span), message, "rename one of them");
            }
        }
    }
}
