//! The arms that turn an invocation into a call of the user's method, with typed arguments.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use ritedap_core::machine::{Hook, MethodKind};
use ritedap_core::model::{Domain, NodeId, Type};
use ritedap_core::spelling::type_name;
use ritedap_core::syntax::SuiteAttribute;
use ritedap_core::{Model, harness};
use syn::spanned::Spanned;
use syn::{PatType, ReceiverKind};

use super::bind::{Bound, Filling, Method};
use crate::ident;

pub(super) struct Dispatch<'a> {
    model: &'a Model,
    attribute: &'a SuiteAttribute,
    ty: &'a TokenStream,
    has_output_method: bool,
    /// Whether that method takes variables or `state`, so that it cannot answer for an observed action.
    output_takes_state: bool,
    /// For each action, whether a transition of it has an `#[output]`.
    has_output: Vec<bool>,
    /// For each enum in use, a constant that lists its variants.
    enums: BTreeMap<String, TokenStream>,
    /// For each integer parameter, a constant that converts to its type.
    narrowings: Vec<TokenStream>,
}

/// A variable, an array or an argument.
struct Data<'d> {
    name: &'d str,
    domain: &'d Domain,
    enum_name: Option<&'d str>,
}

impl<'a> Dispatch<'a> {
    pub fn new(model: &'a Model, attribute: &'a SuiteAttribute, bound: &'a Bound<'_>) -> Self {
        let output = bound.method(MethodKind::Hook(Hook::Output));
        Self {
            model,
            attribute,
            ty: &bound.ty,
            has_output_method: output.is_some(),
            output_takes_state: output.and_then(Method::model_state).is_some(),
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
        for &(filling, parameter) in parameters {
            arguments.push(if filling == Filling::Fixture {
                let field = fixtures.next();
                quote!(__fixtures.#field)
            } else {
                self.filling(filling, parameter)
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
                let has_fixtures = parameters.iter().any(|(filling, _)| *filling == Filling::Fixture);
                let fixtures = has_fixtures.then(|| quote!(let __fixtures = __fixtures.take().unwrap();));
                quote!({ #fixtures *__system = ::core::option::Option::Some(#started); })
            }
            MethodKind::Hook(Hook::Output) => compare_answer,
            MethodKind::Action(action) if self.has_output[action] => {
                // Only rustc can tell an alias of `()` from an answer.
                let must_answer = self.output_takes_state && self.model[action].is_observed;
                if self.has_output_method && !must_answer {
                    quote_spanned!(name.span()=> #call.compare(#returned.answer()))
                } else {
                    compare_answer
                }
            }
            MethodKind::Node(decision) if self.model[decision].is_observed => {
                // Both have the method's span, so that the error of a wrong type points there.
                let mut variants = self.outcomes(decision);
                variants.set_span(name.span());
                let path = &self.attribute.path;
                let outcome = ident(&type_name(&self.model[decision].name), Span::call_site());
                quote_spanned!(name.span()=> {
                    type __Outcome = #path::#outcome;
                    #call.observe(#returned.outcome::<__Outcome>(#variants))
                })
            }
            _ => quote_spanned!(name.span()=> #returned.checked()),
        };
        quote!(#number => #body,)
    }

    fn filling(&mut self, filling: Filling, parameter: &PatType) -> TokenStream {
        let (model, ty, at) = (self.model, &parameter.ty, parameter.ty.span());
        let value = match filling {
            Filling::Step | Filling::Fixture => quote!(&__call.step()),
            Filling::State | Filling::NextState => {
                let variants = self.variants("state", model.nodes.iter().map(|state| &state.name));
                if filling == Filling::State {
                    quote!(#variants[__call.state()])
                } else {
                    quote!(#variants[__call.next_state()])
                }
            }
            Filling::Decision(id, is_optional) => {
                let variants = self.outcomes(id);
                let decision = id.index();
                let outcome = quote!(__call.outcome(#decision, #variants));
                if is_optional { outcome } else { quote!(#outcome.unwrap()) }
            }
            Filling::Argument(id) => {
                let argument = &model[id.action].arguments[id.position];
                let name = &argument.name;
                let data = Data { name, domain: &argument.domain, enum_name: argument.enum_name.as_deref() };
                self.typed(&data, &quote!(__call.argument(#name)), ty)
            }
            Filling::Variable(id) => {
                let (variable, first) = (&model[id], id.index());
                let (name, enum_name) = (variable.declared_name(), variable.enum_name.as_deref());
                let data = Data { name, domain: &variable.domain(), enum_name };
                match variable.array.map(|array| array.length) {
                    None => self.typed(&data, &quote!(__call.variable(#first)), ty),
                    Some(length) => {
                        let element =
                            self.typed(&data, &quote!(__call.variable(#first + __index)), &element_type(ty));
                        quote!(::core::array::from_fn::<_, #length, _>(|__index| #element))
                    }
                }
            }
        };
        // The span puts the error of a wrong type on the parameter.
        quote_spanned!(at=> __fill(#value))
    }

    /// Converts `raw`, which is an `i64`, to a `bool`, an enum, or the integer type `ty`.
    fn typed(&mut self, data: &Data<'_>, raw: &TokenStream, ty: &syn::Type) -> TokenStream {
        let Data { name, domain, enum_name } = *data;
        match &domain.ty {
            Type::Values(values) => {
                let variants = self.variants(enum_name.unwrap_or(name), values.iter());
                quote!(#variants[#raw as ::core::primitive::usize])
            }
            Type::Bool => quote!(#raw != 0),
            Type::Integer => {
                let (low, high) = (domain.low, domain.high);
                let message = format!(
                    "this type cannot hold every value of `{name}`, which ranges over {low}..={high}: use a wider integer"
                );
                // A constant, so that `cargo check` shows a type that is too narrow.
                let constant = format_ident!("__NARROW_{}", self.narrowings.len());
                self.narrowings.push(quote_spanned! {ty.span()=>
                    const #constant: fn(i64) -> #ty = __narrowing::<#ty>(#low, #high).expect(#message);
                });
                quote!(#constant(#raw))
            }
        }
    }

    fn outcomes(&mut self, decision: NodeId) -> Ident {
        let model = self.model;
        let outcomes = model[decision].exits.iter().filter_map(|&exit| model[exit].label.as_ref());
        self.variants(&model[decision].name, outcomes)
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

/// The type of the elements of an array, which may be written as an alias.
fn element_type(array: &syn::Type) -> syn::Type {
    match array {
        syn::Type::Array(array) => syn::Type::clone(&array.elem),
        alias => syn::parse_quote_spanned!(alias.span()=> <#alias as ::core::iter::IntoIterator>::Item),
    }
}
