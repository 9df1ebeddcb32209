//! What a name refers to, or else what it was meant to.

use super::{Checker, Scoped};
use crate::draft::{Declaration, Declared, Name};
use crate::limits::MAX_ERRORS;
use crate::model::ActivityId;
use crate::text::nearest;

/// What a name must refer to where it is used.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Node(ActivityId),
    State,
    Action,
    Callee,
    Variable,
    Array,
    Type,
    Constant,
    Value,
}

impl Wanted {
    fn fits(self, scoped: Scoped<'_>) -> bool {
        match (self, &scoped.declaration.what) {
            (Self::Node(scope), Declared::Decision | Declared::Fork | Declared::Join | Declared::Call(_)) => {
                scoped.scope == scope
            }
            (Self::Node(_) | Self::Action | Self::Callee, Declared::Action)
            | (Self::State, Declared::State)
            | (Self::Callee, Declared::Activity(_))
            | (Self::Variable | Self::Array | Self::Value, Declared::Variable(..))
            | (Self::Type, Declared::Type(_))
            | (Self::Constant | Self::Value, Declared::Constant(_)) => true,
            _ => false,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Node(_) => "a node of this activity",
            Self::State => "a state",
            Self::Action => "an action",
            Self::Callee => "an activity or an action",
            Self::Variable => "a variable",
            Self::Array => "an array",
            Self::Type => "a type",
            Self::Constant => "a constant",
            Self::Value => "a variable or a constant",
        }
    }

    /// Help for a name that is near to none.
    fn help_to_declare(self, name: &Name) -> String {
        match (self, nearest(&name.text, ["true", "false"])) {
            (Self::Constant | Self::Value, Some(near)) => format!("did you mean `{near}`?"),
            (Self::Node(_), _) => format!("declare it: `action {name};` or `decision {name};`"),
            (Self::State, _) => format!("declare it: `state {name};`"),
            (Self::Action, _) => format!("declare it: `action {name};`"),
            (Self::Callee, _) => format!("declare it: `activity {name} {{ ... }}` or `action {name};`"),
            (Self::Array, _) => format!("declare it, as in `var {name}: [bool; 4] = false;`"),
            (Self::Type, _) => {
                format!(
                    "use `bool`, a range, `{{ a, b }}` or an integer type, or declare it: `type {name} = {{ a, b }};`"
                )
            }
            (Self::Constant, _) => format!("use a number, or declare it: `const {name} = 3;`"),
            (Self::Value, _) if !name.text.contains(char::is_lowercase) => {
                format!("declare it, as in `const {name} = 3;`")
            }
            (Self::Variable | Self::Value, _) => format!("declare it, as in `var {name}: 0..=3 = 0;`"),
        }
    }
}

impl<'d> Checker<'d> {
    /// The declaration that `name` refers to, which must be as wanted. For an unknown name it is the
    /// nearest that fits, so that a typo is one error.
    pub(super) fn resolve(&mut self, name: &Name, wanted: Wanted) -> Option<&'d Declaration> {
        let found = self.declared.get(name.text.as_str()).copied();
        let meant = match found {
            Some(scoped) if wanted.fits(scoped) => Some(scoped.declaration),
            _ if self.is_unparsed(&name.text) || self.errors.len() > MAX_ERRORS => None,
            Some(scoped) => {
                self.report_misuse(name, scoped, wanted);
                None
            }
            None => self.report_unknown(name, wanted),
        };
        if let Some(declaration) = meant {
            self.used.insert(&declaration.name.text);
        } else {
            self.can_run = false;
        }
        meant
    }

    fn report_misuse(&mut self, name: &Name, Scoped { declaration, scope }: Scoped<'d>, wanted: Wanted) {
        let keyword = declaration.what.keyword();
        let mut message = format!("expected {}, but `{name}` is declared with `{keyword}`", wanted.noun());
        if self.scopes.len() > 1 {
            message += &format!(" in `{}`", self.scopes[scope.index()].name);
        }
        self.error(name.span, message, help_for_misuse(declaration, wanted));
        self.used.insert(&declaration.name.text);
    }

    /// Returns the declaration that was probably meant, if one is near.
    fn report_unknown(&mut self, name: &Name, wanted: Wanted) -> Option<&'d Declaration> {
        let fitting = self.declared.iter().filter(|(_, scoped)| wanted.fits(**scoped));
        let mut candidates = Vec::from_iter(fitting.map(|(name, _)| *name));
        if matches!(wanted, Wanted::Value) {
            candidates.extend(self.arguments.names());
        }
        let near = nearest(&name.text, candidates);
        let meant = near.and_then(|near| self.declared.get(near)).filter(|scoped| wanted.fits(**scoped));
        let meant = meant.map(|scoped| scoped.declaration);
        let help = match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => wanted.help_to_declare(name),
        };
        self.error(name.span, format!("unknown name `{name}`"), help);
        meant
    }
}

/// Help for a name that stands where something else is wanted. Declaring it again would not help.
fn help_for_misuse(Declaration { name, what, .. }: &Declaration, wanted: Wanted) -> String {
    match (what, wanted) {
        (Declared::Activity(_), Wanted::Node(_)) => format!("run it from a node: `call some_name: {name};`"),
        (Declared::Decision | Declared::Fork | Declared::Join | Declared::Call(_), Wanted::Node(_)) => {
            "an edge stays in one activity: declare another node here".to_owned()
        }
        (Declared::Decision | Declared::State | Declared::Action, Wanted::Value) => {
            "a guard sees only variables: record what has happened with an effect, such as `=> paid = true`"
                .to_owned()
        }
        (Declared::Constant(_), Wanted::Type) => format!("write a range, as in `0..={name}`"),
        _ => format!("put {} here, with a name of its own", wanted.noun()),
    }
}
