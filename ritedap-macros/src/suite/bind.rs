//! Matches each method to its part of the model, and each parameter to what fills it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::ToTokens;
use ritedap_core::draft::Kind;
use ritedap_core::harness::{
    self, ArgumentId, Availability, Choices, MethodArguments, Parameters, Signatures, Unseen,
};
use ritedap_core::machine::{Hook, MethodKind};
use ritedap_core::model::{NodeId, NodeKind, VariableId};
use ritedap_core::spelling::{identifier, type_name};
use ritedap_core::syntax::{Parser, SuiteAttribute};
use ritedap_core::text::{nearest, suggest};
use ritedap_core::{Explored, Model};
use syn::ext::IdentExt;
use syn::{
    FnArg, GenericArgument, Ident, Pat, PatType, PathArguments, ReceiverKind, ReturnType, Signature, Type,
};

use super::ast::Impl;
use super::fixtures;
use crate::{combine, token_span};

pub(super) struct Bound<'i> {
    /// The type to run.
    pub ty: TokenStream,
    pub methods: Vec<Method<'i>>,
}

pub(super) struct Method<'i> {
    pub kind: MethodKind,
    pub signature: &'i Signature,
    pub parameters: Vec<(Filling, &'i PatType)>,
}

/// What fills a parameter.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filling {
    /// A variable, or the whole array that it is the first element of.
    Variable(VariableId),
    Argument(ArgumentId),
    State,
    NextState,
    Step,
    /// The outcome that the scenario takes there next, and whether it may take none.
    Decision(NodeId, bool),
    Fixture,
}

/// What the name of a parameter stands for.
#[derive(Clone, Copy)]
enum Named<'m> {
    Filling(Filling),
    /// The argument with this name. Which action's that is depends on the method.
    Argument(&'m str),
}

impl Bound<'_> {
    pub fn has(&self, kind: MethodKind) -> bool {
        self.method(kind).is_some()
    }

    pub fn method(&self, kind: MethodKind) -> Option<&Method<'_>> {
        self.methods.iter().find(|method| method.kind == kind)
    }
}

impl Method<'_> {
    fn takes(&self, model: &Model) -> Parameters {
        let mut takes = Parameters::default();
        for &(filling, _) in &self.parameters {
            match filling {
                Filling::Variable(variable) => takes.variables.extend(model.elements(variable)),
                Filling::Argument(id) => {
                    takes.arguments.push(model[id.action].arguments[id.position].name.clone())
                }
                Filling::Decision(decision, _) => takes.decisions.push(decision),
                Filling::State => takes.state = true,
                Filling::NextState => takes.next_state = true,
                Filling::Step => takes.step = true,
                Filling::Fixture => {}
            }
        }
        takes
    }

    /// Its first parameter that shows where the model stands: a variable, or `state`.
    pub fn model_state(&self) -> Option<&PatType> {
        let shows_state = |filling| matches!(filling, Filling::Variable(_) | Filling::State);
        self.parameters.iter().find(|&&(filling, _)| shows_state(filling)).map(|&(_, parameter)| parameter)
    }

    /// Whether it is written to return `()` or a `Result` of that. An alias is left to rustc.
    fn returns_nothing(&self) -> bool {
        let is_unit = |ty: &Type| matches!(ty, Type::Tuple(tuple) if tuple.elems.is_empty());
        let ReturnType::Type(_, ty) = &self.signature.output else { return true };
        if let Some(last) = last_segment(ty)
            && last.ident == "Result"
            && let PathArguments::AngleBracketed(arguments) = &last.arguments
            && let Some(GenericArgument::Type(value)) = arguments.args.first()
        {
            return is_unit(value);
        }
        is_unit(ty)
    }
}

struct Binder<'m> {
    model: &'m Model,
    explored: &'m Explored<'m>,
    attribute: &'m SuiteAttribute,
    /// Parameters by their spelling in Rust. Whether a decision is optional is settled for each method.
    names: BTreeMap<String, Named<'m>>,
    arguments: MethodArguments<'m>,
    errors: Vec<syn::Error>,
}

fn spelling(name: &str) -> String {
    identifier(name).trim_start_matches("r#").to_owned()
}

pub(super) fn bind<'i>(
    explored: &Explored<'_>,
    item: &'i Impl,
    attribute: &SuiteAttribute,
    parser: &Parser,
) -> syn::Result<Bound<'i>> {
    let model = explored.model();
    let mut binder = Binder {
        model,
        explored,
        attribute,
        names: parameter_names(model),
        arguments: MethodArguments::new(model),
        errors: Vec::new(),
    };
    if attribute.target.is_none() && !item.generics.params.is_empty() {
        binder.error(
            &item.generics,
            "a generic impl must be told which type to run",
            "add an option such as `for = Shop<Postgres>`",
        );
    }
    if let Some(name) = attribute.name.as_ref().filter(|name| name.text == "_") {
        binder.errors.push(syn::Error::new(
            token_span(parser, name.span),
            "`_` cannot name a module\nhelp: write `name = smoke`",
        ));
    }
    if let Some(tries) = attribute.tries.as_ref().filter(|_| !model.has_observed()) {
        let message = format!(
            "`tries` would do nothing: `{}` leaves no choice to the system\nhelp: mark such a choice `#[observed]`, or remove the option",
            model.name
        );
        binder.errors.push(syn::Error::new(token_span(parser, tries.span), message));
    }
    let methods = binder.methods(item);
    match combine(binder.errors) {
        Some(errors) => Err(errors),
        None => {
            Ok(Bound { ty: attribute.target.clone().unwrap_or_else(|| item.ty.to_token_stream()), methods })
        }
    }
}

/// The method that an unknown one most likely stands for, by its spelling or by a habit from other frameworks.
fn meaning<'n>(name: &str, unclaimed: &[&'n str]) -> Option<&'n str> {
    let usual = match name {
        "new" | "setup" | "set_up" | "init" | "before" => "start",
        "cleanup" | "clean_up" | "after" => "teardown",
        "state" | "check" | "check_invariants" => "invariant",
        _ => ["check_", "assert_", "verify_", "on_"]
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix))
            .unwrap_or(name),
    };
    nearest(usual, unclaimed.iter().copied())
}

/// Every name that a parameter can have, by its spelling in Rust.
fn parameter_names(model: &Model) -> BTreeMap<String, Named<'_>> {
    let mut names = BTreeMap::new();
    let mut add = |name: &str, filling| names.insert(spelling(name), Named::Filling(filling));
    if model.kind == Kind::Lts {
        add("state", Filling::State);
        add("next_state", Filling::NextState);
    }
    for id in VariableId::all(model.variables.len()) {
        if model[id].array.is_none_or(|array| array.first == id) {
            add(model[id].declared_name(), Filling::Variable(id));
        }
    }
    for id in model.node_ids().filter(|&id| model[id].kind == NodeKind::Decision) {
        add(&model[id].name, Filling::Decision(id, false));
    }
    add("step", Filling::Step);
    for argument in model.actions.iter().flat_map(|action| &action.arguments) {
        names.insert(spelling(&argument.name), Named::Argument(&argument.name));
    }
    names
}

/// Whether a type is written as an array, or could be an alias of one.
fn can_be_array(ty: &Type) -> bool {
    match last_segment(ty) {
        // Aliases are capitalised, and primitive types are not.
        Some(last) => last.arguments.is_none() && last.ident.to_string().starts_with(char::is_uppercase),
        None => matches!(ty, Type::Array(_) | Type::Group(_) | Type::Paren(_) | Type::Macro(_)),
    }
}

pub(super) fn parameter_name(parameter: &PatType) -> Option<&Ident> {
    if let Pat::Ident(pattern) = &*parameter.pat { Some(&pattern.ident) } else { None }
}

fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    if let Type::Path(path) = ty { path.path.segments.last() } else { None }
}

impl Binder<'_> {
    fn error(&mut self, guilty: impl ToTokens, message: &str, help: &str) {
        self.errors.push(syn::Error::new_spanned(guilty, format!("{message}\nhelp: {help}")));
    }

    /// Binds each method, and asks for those that are missing.
    fn methods<'i>(&mut self, item: &'i Impl) -> Vec<Method<'i>> {
        let kinds = harness::method_kinds(self.model).into_iter();
        let kinds = BTreeMap::from_iter(kinds.map(|(name, kind)| (spelling(name), kind)));
        let names =
            Vec::from_iter(item.methods.iter().map(|method| method.signature.ident.unraw().to_string()));
        let claimed = BTreeSet::from_iter(&names);
        let unclaimed =
            Vec::from_iter(kinds.keys().filter(|name| !claimed.contains(name)).map(String::as_str));
        let choices = Choices::new(self.explored, &self.attribute.options);
        let two_targets = choices.two_targets();
        let has_output = harness::actions_with_output(self.model);

        let mut missing = BTreeSet::from_iter(harness::required_methods(self.model));
        let mut methods = Vec::new();
        let output = MethodKind::Hook(Hook::Output);
        missing.insert(output);
        for (method, name) in item.methods.iter().zip(&names) {
            let signature = &method.signature;
            let Some(&kind) = kinds.get(name) else {
                // A misspelt method is one error, and not a missing one as well.
                let meant = meaning(name, &unclaimed);
                if let Some(meant) = meant {
                    missing.remove(&kinds[meant]);
                }
                self.unknown_method(signature, meant);
                continue;
            };
            missing.remove(&kind);
            if kind == output && !has_output.contains(&true) {
                let message = "`output` would never run: no transition has an `#[output]`";
                self.error(&signature.ident, message, "add one to the model, or remove the method");
            } else {
                methods.push(self.method(kind, signature, &two_targets));
            }
        }
        let needs_output = |method: &Method<'_>| {
            matches!(method.kind, MethodKind::Action(action) if has_output[action])
                && method.returns_nothing()
        };
        if !methods.iter().any(needs_output) {
            missing.remove(&output);
        }
        for method in methods.iter().filter(|method| needs_output(method)) {
            if self.output_looks_ahead(method, &methods) {
                break;
            }
        }

        let signatures =
            Signatures::from_iter(methods.iter().map(|method| (method.kind, method.takes(self.model))));
        if !missing.is_empty() {
            let stubs = harness::stubs(&choices, &self.model_path(), &signatures, missing);
            self.missing_methods(item, &stubs);
        } else if self.errors.is_empty() {
            // After another error, the parameter that would see a choice may only be misspelt.
            for unseen in harness::unseen(&choices, &signatures, &self.model_path()) {
                self.unseen_choice(item, &methods, &unseen);
            }
        }
        methods
    }

    /// Reports an `output` that takes the model's state, if `asking` leaves it to tell a choice of the system.
    fn output_looks_ahead(&mut self, asking: &Method<'_>, methods: &[Method<'_>]) -> bool {
        let MethodKind::Action(action) = asking.kind else { return false };
        let output = methods.iter().find(|method| method.kind == MethodKind::Hook(Hook::Output));
        let Some(parameter) = output.and_then(Method::model_state) else { return false };
        let action = &self.model[action];
        if action.is_observed {
            let name = identifier(&action.name);
            let message = format!(
                "`output` tells which transition the system took for `{name}`, so it cannot take what follows from that"
            );
            let help = format!("take it in `invariant`, or let `{name}` return its answer");
            self.error(&parameter.pat, &message, &help);
        }
        action.is_observed
    }

    /// Blames the method that should be told the choice, or else the type.
    fn unseen_choice(&mut self, item: &Impl, methods: &[Method<'_>], unseen: &Unseen) {
        match methods.iter().find(|method| method.kind == unseen.method) {
            Some(method) => self.error(&method.signature.ident, &unseen.message, &unseen.help),
            None => self.error(&item.ty, &unseen.message, &unseen.help),
        }
    }

    fn unknown_method(&mut self, signature: &Signature, meant: Option<&str>) {
        let cure = "move it to a second impl, without the attribute";
        let help = match meant {
            Some(meant) => format!("did you mean `{}`? If it is a helper, {cure}", identifier(meant)),
            None => format!(
                "the tests also call `start`, `invariant`, `end` and `teardown`, so name it as one of those. If it is a helper, {cure}"
            ),
        };
        let name = signature.ident.unraw();
        let message = format!("`{name}` names no action, decision or state of `{}`", self.model.name);
        self.error(&signature.ident, &message, &help);
    }

    fn missing_methods(&mut self, item: &Impl, stubs: &[String]) {
        let (some, them) = match stubs.len() {
            1 => ("a method".to_owned(), "it"),
            count => (format!("{count} methods"), "them"),
        };
        let stubs = stubs.join("\n\n");
        let message = format!("`{}` needs {some} that this impl lacks", self.model.name);
        self.error(&item.ty, &message, &format!("add {them}:\n\n{stubs}\n"));
    }

    /// The model's path, as the attribute writes it.
    fn model_path(&self) -> String {
        self.attribute.path.to_string().replace(' ', "")
    }

    fn method<'i>(
        &mut self,
        kind: MethodKind,
        signature: &'i Signature,
        two_targets: &[Option<NodeId>],
    ) -> Method<'i> {
        let errors_before = self.errors.len();
        let mut parameters = Vec::new();
        for input in &signature.inputs {
            match input {
                FnArg::Typed(parameter) => {
                    parameters.extend(self.parameter(kind, parameter).map(|filling| (filling, parameter)))
                }
                FnArg::Receiver(receiver) if kind == MethodKind::Hook(Hook::Start) => {
                    self.error(
                        receiver,
                        "`start` builds the value, so it has no `self`",
                        "write `fn start() -> Self`",
                    );
                }
                FnArg::Receiver(receiver)
                    if matches!(receiver.kind, ReceiverKind::Value)
                        && kind != MethodKind::Hook(Hook::Teardown) =>
                {
                    self.error(receiver, "only `teardown` can take `self` by value", "write `&mut self`");
                }
                FnArg::Receiver(_) => {}
            }
        }
        if let MethodKind::Node(decision) = kind
            && self.is_observed(kind)
            && matches!(signature.output, ReturnType::Default)
        {
            let name = &self.model[decision].name;
            self.error(
                &signature.ident,
                &format!("`{name}` is observed, so its method must return the outcome that the system chose"),
                &format!("add `-> {}::{}`, or a `Result` of that", self.model_path(), type_name(name)),
            );
        }
        if let MethodKind::Action(action) = kind
            && let Some(state) = two_targets[action.index()]
            && self.errors.len() == errors_before
            && !parameters.iter().any(|(filling, _)| matches!(filling, Filling::NextState | Filling::Step))
        {
            let message = format!(
                "`{}` has two targets from `{}`, and the test must make the choice",
                self.model[action].name, self.model[state].name
            );
            let path = self.model_path();
            self.error(
                &signature.ident,
                &message,
                &format!("take `next_state: {path}::State`, or `step: &ritedap::Step`"),
            );
        }
        Method { kind, signature, parameters }
    }

    fn parameter(&mut self, kind: MethodKind, parameter: &PatType) -> Option<Filling> {
        let Some(ident) = parameter_name(parameter) else {
            self.error(
                &parameter.pat,
                "parameters are filled by name, and this one has none",
                "name it, with a `_` in front if it is unused",
            );
            return None;
        };
        let name = ident.unraw().to_string();
        let named =
            self.names.get(&name).or_else(|| self.names.get(&spelling(name.strip_prefix('_')?))).copied();
        let is_fixture = parameter.attrs.iter().any(fixtures::is_mark);
        let found = match named {
            Some(Named::Argument(argument)) if !is_fixture => return self.argument(kind, argument, ident),
            Some(Named::Filling(filling)) => Some(filling),
            _ => None,
        };
        let is_start = kind == MethodKind::Hook(Hook::Start);
        let (message, help) = match found {
            _ if is_fixture => match (is_start, &self.attribute.test) {
                (true, Some(_)) => return Some(Filling::Fixture),
                (true, None) => (
                    "a plain `#[test]` has no fixtures".to_owned(),
                    "add an option such as `test = sqlx::test` or `test = rstest`".to_owned(),
                ),
                (false, _) => (
                    "only `start` takes fixtures".to_owned(),
                    "take it there, and keep it in `self`".to_owned(),
                ),
            },
            None => {
                let help = suggest(name.trim_start_matches('_'), self.names.keys().map(String::as_str));
                let fixture =
                    if is_start { " (a parameter for the test itself is marked `#[fixture]`)" } else { "" };
                (
                    format!("`{name}` names no argument, variable or decision of `{}`", self.model.name),
                    help + fixture,
                )
            }
            Some(Filling::Variable(id)) if self.model[id].array.is_some() && !can_be_array(&parameter.ty) => {
                (
                    format!(
                        "`{}` is an array, which a method takes whole and by value",
                        self.model[id].declared_name()
                    ),
                    format!("take `{ident}: {}`", harness::variable_type(self.model, &self.model_path(), id)),
                )
            }
            Some(Filling::NextState) if !matches!(kind, MethodKind::Action(_)) => {
                ("only an action has a `next_state`".to_owned(), "take `state`".to_owned())
            }
            Some(Filling::NextState) if self.is_observed(kind) => (
                "this action is observed, so its `next_state` is not known before it answers".to_owned(),
                "remove it: the output tells the target, which `invariant` can take as `state`".to_owned(),
            ),
            Some(Filling::Decision(decision, _)) if self.model[decision].is_observed => {
                let name = identifier(&self.model[decision].name);
                (
                    format!("`{name}` is observed: the system picks its outcome, so no method is told it"),
                    format!("remove it: `fn {name}` returns the outcome, and can keep it in `self`"),
                )
            }
            Some(Filling::Decision(..)) if matches!(kind, MethodKind::Hook(_)) && !is_start => (
                "only `start`, actions and decisions are told an outcome".to_owned(),
                "take it in one of those, and keep it in `self`".to_owned(),
            ),
            Some(Filling::Decision(decision, _)) => match self.outcome(kind, decision, &parameter.ty) {
                Ok(filling) => return Some(filling),
                Err(error) => error,
            },
            found => return found,
        };
        self.error(ident, &message, &help);
        None
    }

    /// Whether a method is that of an observed action or decision.
    fn is_observed(&self, kind: MethodKind) -> bool {
        match kind {
            MethodKind::Action(action) => self.model[action].is_observed,
            MethodKind::Node(node) => self.model[node].is_observed,
            MethodKind::Hook(_) => false,
        }
    }

    /// The argument `name` as a parameter of a method, unless that cannot take it.
    fn argument(&mut self, kind: MethodKind, name: &str, parameter: &Ident) -> Option<Filling> {
        match self.arguments.find(kind, name) {
            Ok(argument) => Some(Filling::Argument(argument)),
            Err((message, help)) => {
                self.error(parameter, &message, &help);
                None
            }
        }
    }

    /// A decision as a parameter of this type, or the message and the help.
    fn outcome(&self, kind: MethodKind, decision: NodeId, ty: &Type) -> Result<Filling, (String, String)> {
        let name = &self.model[decision].name;
        if let Some(observed) = harness::observed_before(self.explored, kind, decision) {
            let observed = &self.model[observed].name;
            return Err((
                format!(
                    "the outcome of `{name}` is not settled when this method runs: the system may first choose at `{observed}`"
                ),
                format!("take it in a method after `{observed}`, or in `fn {}` itself", identifier(name)),
            ));
        }
        let is_bare =
            last_segment(ty).is_some_and(|last| last.ident == type_name(name) && last.arguments.is_none());
        match harness::availability(self.explored, kind, decision) {
            Availability::Never => Err((
                format!(
                    "a method is told the outcome that comes next, and `{name}` never comes after this one"
                ),
                format!(
                    "take it in a method before `{name}`, or in `fn {name}` itself, and keep it in `self`"
                ),
            )),
            Availability::Sometimes if is_bare => Err((
                format!(
                    "a method is told the outcome that comes next, and some scenarios end or run this again before they come to `{name}`"
                ),
                format!("take `Option<{}>`", ty.to_token_stream().to_string().replace(' ', "")),
            )),
            availability => Ok(Filling::Decision(decision, availability == Availability::Sometimes)),
        }
    }
}
