//! The generated code: a table of calls, one function that dispatches them, and a test for each scenario.
//!
//! All that names the user's type or model stands beside the impl, where those names are valid.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use ritedap_core::harness::{Hook, Moment};
use ritedap_core::model::Type;
use ritedap_core::model::rust::{identifier, type_name};
use ritedap_core::syntax::{Attribute, Parser};
use ritedap_core::{Model, Plan, some_of};
use syn::spanned::Spanned;
use syn::{PatType, ReceiverKind};

use super::bind::{Argument, Bound, Method, is_fixture_mark, parameter_name};
use super::script::{Call, Script};
use crate::{ident, span};

/// Crates whose test attribute needs an `async fn`, whatever the steps are.
const RUNTIMES: [&str; 7] = ["tokio", "sqlx", "async_std", "actix_rt", "actix_web", "smol_potat", "compio"];

pub(super) fn expand(
    ritedap: &TokenStream,
    plan: &Plan<'_>,
    bound: &Bound<'_>,
    attribute: &Attribute,
    parser: &Parser,
) -> TokenStream {
    let (model, private, module_name) = (plan.model(), quote!(#ritedap::__private), attribute.module());
    let module = ident(
        &identifier(&module_name),
        span(parser, attribute.name.as_ref().unwrap_or(&attribute.model).place),
    );
    let run = format_ident!("__ritedap_{module_name}");

    let fixtures = bound
        .methods
        .iter()
        .flat_map(|method| &method.parameters)
        .filter(|(argument, _)| *argument == Argument::Fixture);
    let fixtures = Vec::from_iter(fixtures.map(|(_, parameter)| *parameter));
    let names = Vec::from_iter(fixtures.iter().filter_map(|fixture| parameter_name(fixture)));
    let types = fixtures.iter().map(|fixture| &fixture.ty);
    let parameters =
        TokenStream::from_iter(fixtures.iter().zip(&names).map(|(PatType { attrs, ty, .. }, name)| {
            let attrs = attrs.iter().filter(|attribute| !is_fixture_mark(attribute));
            quote!(#(#attrs)* #name: #ty,)
        }));

    let (test, attrs) =
        (attribute.test.clone().unwrap_or_else(|| quote!(::core::prelude::v1::test)), &attribute.attrs);
    let mut words = attribute.test.iter().chain(attrs).flat_map(TokenStream::clone);
    let is_async = attribute.test.is_some()
        && (bound.methods.iter().any(|method| method.signature.asyncness.is_some())
            || words.any(|word| matches!(word, TokenTree::Ident(word) if RUNTIMES.iter().any(|runtime| word == runtime))));

    let mut script = Script::new(model, bound);
    let tests = TokenStream::from_iter(plan.scenarios().iter().map(|planned| {
        let calls = script.of(planned).into_iter().map(Literal::u32_unsuffixed);
        let inputs = some_of(
            planned.inputs().map(|(input, value)| format!("{} = {}", input.name, input.show(value))),
            usize::MAX,
        );
        let (name, id) = (Ident::new(&planned.name, Span::call_site()), &planned.id);
        let filter = if planned.pin.is_some() { &planned.name } else { id };
        let future =
            quote!(super::#run(#private::Scenario(#id, #filter, #inputs, &[#(#calls),*]), (#(#names,)*)));
        match is_async {
            true => quote!(#[#test] #(#[#attrs])* async fn #name(#parameters) { #future.await; }),
            false => quote!(#[#test] #(#[#attrs])* fn #name(#parameters) { #private::block_on(#future); }),
        }
    }));
    let snapshot = attribute.snapshot.as_ref().map(|_| {
        let text = plan.to_string();
        quote!(#[::core::prelude::v1::test] fn snapshot() { #private::snapshot!(#text); })
    });
    let uncovered = Some(some_of(plan.uncovered().map(|goal| goal.describe(model)), 50)).filter(|goals| !goals.is_empty()).map(|goals| {
        let reason = format!("not covered: {goals}");
        quote!(#[::core::prelude::v1::test] #[ignore = #reason] fn uncovered() { ::core::panic!("{}", #reason); })
    });

    let mut dispatch = Dispatch {
        model,
        attribute,
        private: &private,
        ty: &bound.ty,
        enums: BTreeMap::new(),
        checks: TokenStream::new(),
    };
    let arms = TokenStream::from_iter(
        bound.methods.iter().enumerate().map(|(index, method)| dispatch.arm(index, method)),
    );
    let position = |hook| bound.methods.iter().position(|method| method.moment == Moment::Hook(hook));
    let ty = &bound.ty;
    let fallback = match position(Hook::Start) {
        Some(_) => quote!(::core::unreachable!()),
        None => quote!(*__system = ::core::option::Option::Some(#private::fresh::<#ty>())),
    };
    let (checks, enums, teardown) =
        (dispatch.checks, dispatch.enums.into_values(), method(position(Hook::Teardown)));
    let (calls, model_name) = (script.calls.iter().map(call), &model.name);
    quote! {
        #[allow(dead_code, unused, non_snake_case, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        async fn #run(__scenario: #private::Scenario, __fixtures: (#(#types,)*)) {
            use #private::{Call as __Call, Returned as __Returned, Role as __Role, Shown as _};
            static __SUITE: #private::Suite = #private::Suite {
                model: #model_name,
                module: #module_name,
                package: ::core::option_env!("CARGO_PKG_NAME"),
                teardown: #teardown,
                calls: &[#(#calls),*],
            };
            #checks
            #(#enums)*
            let mut __fixtures = ::core::option::Option::Some(__fixtures);
            #private::run(&__SUITE, __scenario, async |__system: &mut ::core::option::Option<#ty>, __call: &__Call, __step: &#ritedap::Step| {
                match __call.method() {
                    #arms
                    _ => #fallback,
                }
            })
            .await
        }

        #[cfg(test)]
        #[allow(unused_imports, non_snake_case, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        mod #module {
            use super::*;
            #tests
            #snapshot
            #uncovered
        }
    }
}

fn method(position: Option<usize>) -> Literal {
    Literal::i64_unsuffixed(position.map_or(-1, |position| position as i64))
}

fn call(call: &Call<'_>) -> TokenStream {
    let Call { text, way: [source, target, rule], output, .. } = call;
    let (method, role) = (method(call.method), Ident::new(&format!("{:?}", call.role), Span::call_site()));
    let [arguments, leftovers] =
        [&call.arguments, &call.leftovers].map(|values| values.iter().copied().map(Literal::i64_unsuffixed));
    quote!(__Call(#method, __Role::#role, #text, [#source, #target, #rule], &[#(#arguments),*], &[#(#leftovers),*], #output))
}

struct Dispatch<'a> {
    model: &'a Model,
    attribute: &'a Attribute,
    private: &'a TokenStream,
    ty: &'a TokenStream,
    /// For each enum in use, a constant that lists its variants.
    enums: BTreeMap<String, TokenStream>,
    /// Assertions that integer parameters hold their variables' ranges.
    checks: TokenStream,
}

impl Dispatch<'_> {
    /// Calls one method and checks its result. The checks carry the method's span, so that an `Err` points at it.
    fn arm(&mut self, index: usize, Method { moment, signature, parameters }: &Method<'_>) -> TokenStream {
        let (ty, name) = (self.ty, &signature.ident);
        let mut fixtures = 0..;
        let arguments =
            Vec::from_iter(parameters.iter().enumerate().map(|(position, (argument, parameter))| {
                match argument {
                    Argument::Fixture => {
                        let field = fixtures.next().map(syn::Index::from);
                        quote!(__fixtures.#field)
                    }
                    _ => self.argument(position, *argument, parameter),
                }
            }));
        let receiver = signature.receiver().map(|receiver| match receiver.kind {
            ReceiverKind::Value => quote!(__system.take().unwrap(),),
            _ => quote!(__system.as_mut().unwrap(),),
        });
        let wait = signature.asyncness.map(|_| quote!(.await));
        let result = quote_spanned!(name.span()=> <#ty>::#name(#receiver #(#arguments),*) #wait);
        let (index, call) = (Literal::usize_unsuffixed(index), quote!(__call));
        let returned = quote_spanned!(name.span()=> __Returned(#result));
        let body = match moment {
            Moment::Hook(Hook::Start) => {
                let started = quote_spanned!(name.span()=> #returned.started::<#ty>());
                quote!({ let __fixtures = __fixtures.take().unwrap(); *__system = ::core::option::Option::Some(#started); })
            }
            Moment::Hook(Hook::Output) => quote_spanned!(name.span()=> #call.compare(&#returned.shown())),
            _ => quote_spanned!(name.span()=> #returned.checked()),
        };
        quote!(#index => #body,)
    }

    fn argument(&mut self, position: usize, argument: Argument, parameter: &PatType) -> TokenStream {
        let (model, private, ty, at) = (self.model, self.private, &parameter.ty, parameter.ty.span());
        let call = Ident::new("__call", Span::call_site().located_at(at));
        let (variants, optional) = match argument {
            Argument::Step | Argument::Fixture => return quote!(__step),
            Argument::State | Argument::NextState => {
                (self.variants("state", model.nodes.iter().map(|state| &state.name)), false)
            }
            Argument::Decision(id, optional) => (
                self.variants(
                    &model[id].name,
                    model[id].exits.iter().filter_map(|&exit| model[exit].label.as_ref()),
                ),
                optional,
            ),
            Argument::Variable(id) => match &model[id].ty {
                Type::Values(values) => (self.variants(&model[id].name, values.iter()), false),
                Type::Bool => return quote_spanned!(at=> #call.flag(#position)),
                Type::Integer => {
                    let (name, low, high) = (&model[id].name, model[id].low, model[id].high);
                    let message = format!(
                        "this type cannot hold every value of `{name}`, which ranges over {low}..={high}: use a wider integer"
                    );
                    self.checks.extend(quote_spanned!(at=> const _: () = ::core::assert!(#private::holds::<#ty>(#low, #high), #message);));
                    return quote_spanned!(at=> #call.integer(#position));
                }
            },
        };
        match optional {
            true => quote_spanned!(at=> #call.choice(#position, #variants)),
            false => quote_spanned!(at=> #call.case(#position, #variants)),
        }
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
