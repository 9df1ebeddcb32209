//! The arms that turn an invocation into a call of the user's method, with typed arguments.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use ritedap_core::machine::{Hook, MethodKind};
use ritedap_core::model::Type;
use ritedap_core::spelling::type_name;
use ritedap_core::syntax::SuiteAttribute;
use ritedap_core::{Model, harness};
use syn::spanned::Spanned;
use syn::{PatType, ReceiverKind};

use super::bind::{Argument, Bound, Method};
use crate::ident;

pub(super) struct Dispatch<'a> {
    model: &'a Model,
    attribute: &'a SuiteAttribute,
    ty: &'a TokenStream,
    has_output_method: bool,
    /// For each action, whether a transition of it has an `#[output]`.
    has_output: Vec<bool>,
    /// For each enum in use, a constant that lists its variants.
    enums: BTreeMap<String, TokenStream>,
    /// For each integer parameter, a constant that converts to its type.
    narrowings: Vec<TokenStream>,
}

impl<'a> Dispatch<'a> {
    pub fn new(model: &'a Model, attribute: &'a SuiteAttribute, bound: &'a Bound<'_>) -> Self {
        Self {
            model,
            attribute,
            ty: &bound.ty,
            has_output_method: bound.has(MethodKind::Hook(Hook::Output)),
            has_output: harness::actions_with_output(model),
            enums: BTreeMap::new(),
            narrowings: Vec::new(),
        }
    }

    /// The items that the arms need beside them.
    pub fn into_items(self) -> TokenStream {
        self.narrowings.into_iter().chain(self.enums.into_values()).collect()
    }

    /// Calls one method and checks its result. The checks carry the method's span, so that an `Err` points at it.
    pub fn arm(&mut self, number: usize, Method { kind, signature, parameters }: &Method<'_>) -> TokenStream {
        let (ty, name) = (self.ty, &signature.ident);
        let mut fixtures = (0..).map(syn::Index::from);
        let mut arguments = Vec::new();
        for &(argument, parameter) in parameters {
            arguments.push(if argument == Argument::Fixture {
                let field = fixtures.next();
                quote!(__fixtures.#field)
            } else {
                self.argument(argument, parameter)
            });
        }
        let receiver = signature.receiver().map(|receiver| match receiver.kind {
            ReceiverKind::Value => quote!(__system.take().unwrap(),),
            _ => quote!(__system.as_mut().unwrap(),),
        });
        let wait = signature.asyncness.map(|_| quote!(.await));
        let result = quote_spanned!(name.span()=> <#ty>::#name(#receiver #(#arguments),*) #wait);
        let number = Literal::usize_unsuffixed(number);
        let call = quote!(__call);
        let returned = quote_spanned!(name.span()=> __Returned(#result));
        let compare_answer =
            quote_spanned!(name.span()=> #call.compare(::core::option::Option::Some(#returned.shown())));
        let body = match *kind {
            MethodKind::Hook(Hook::Start) => {
                let started = quote_spanned!(name.span()=> #returned.started::<#ty>());
                // Fixtures can be moved only once, and then the driver starts no second scenario.
                let has_fixtures = parameters.iter().any(|(argument, _)| *argument == Argument::Fixture);
                let fixtures = has_fixtures.then(|| quote!(let __fixtures = __fixtures.take().unwrap();));
                quote!({ #fixtures *__system = ::core::option::Option::Some(#started); })
            }
            MethodKind::Hook(Hook::Output) => compare_answer,
            MethodKind::Action(action) if self.has_output[action] => {
                if self.has_output_method {
                    quote_spanned!(name.span()=> #call.compare(#returned.answer()))
                } else {
                    compare_answer
                }
            }
            _ => quote_spanned!(name.span()=> #returned.checked()),
        };
        quote!(#number => #body,)
    }

    fn argument(&mut self, argument: Argument, parameter: &PatType) -> TokenStream {
        let (model, ty, at) = (self.model, &parameter.ty, parameter.ty.span());
        let value = match argument {
            Argument::Step | Argument::Fixture => quote!(&__call.step()),
            Argument::State | Argument::NextState => {
                let variants = self.variants("state", model.nodes.iter().map(|state| &state.name));
                if argument == Argument::State {
                    quote!(#variants[__call.state()])
                } else {
                    quote!(#variants[__call.next_state()])
                }
            }
            Argument::Decision(id, is_optional) => {
                let outcomes = model[id].exits.iter().filter_map(|&exit| model[exit].label.as_ref());
                let variants = self.variants(&model[id].name, outcomes);
                let decision = id.index();
                let outcome = quote!(__call.outcome(#decision, #variants));
                if is_optional { outcome } else { quote!(#outcome.unwrap()) }
            }
            Argument::Variable(id) => match (&model[id].ty, id.index()) {
                (Type::Values(values), variable) => {
                    let variants = self.variants(&model[id].name, values.iter());
                    quote!(#variants[__call.variable(#variable) as ::core::primitive::usize])
                }
                (Type::Bool, variable) => quote!(__call.variable(#variable) != 0),
                (Type::Integer, variable) => {
                    let (name, low, high) = (&model[id].name, model[id].low, model[id].high);
                    let message = format!(
                        "this type cannot hold every value of `{name}`, which ranges over {low}..={high}: use a wider integer"
                    );
                    // A constant, so that `cargo check` shows a type that is too narrow.
                    let constant = format_ident!("__NARROW_{}", self.narrowings.len());
                    self.narrowings.push(quote_spanned! {at=>
                        const #constant: fn(i64) -> #ty = __narrowing::<#ty>(#low, #high).expect(#message);
                    });
                    return quote!(#constant(__call.variable(#variable)));
                }
            },
        };
        // The span puts the error of a wrong type on the parameter.
        quote_spanned!(at=> __fill(#value))
    }

    fn variants<'n>(&mut self, owner: &str, names: impl Iterator<Item = &'n String>) -> Ident {
        let (path, constant) = (&self.attribute.path, format_ident!("__VARIANTS_{owner}"));
        self.enums.entry(owner.to_owned()).or_insert_with(|| {
            let spell = |name: &str| ident(&type_name(name), Span::call_site());
            let (ty, variants) = (spell(owner), names.map(|name| spell(name)));
            quote!(#[allow(non_upper_case_globals)] const #constant: &[#path::#ty] = &[#(#path::#ty::#variants),*];)
        });
        constant
    }
}
