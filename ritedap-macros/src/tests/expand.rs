//! The generated code: a table of calls, one function that dispatches them, and a test for each scenario.
//!
//! All that names the user's type or model stands beside the impl, where those names are valid.

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use ritedap_core::harness::spelling::identifier;
use ritedap_core::harness::{Hook, Moment};

use ritedap_core::Plan;
use ritedap_core::syntax::{Attribute, Parser};
use ritedap_core::text::{join, some_of};

use syn::PatType;

use super::bind::{Argument, Bound, parameter_name};
use super::dispatch::Dispatch;
use super::fixtures;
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
            let attrs = attrs.iter().filter(|attribute| !fixtures::is_mark(attribute));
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
        let inputs = join(planned.inputs().map(|(input, value)| input.setting(value)), ", ");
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
    let position = |hook| bound.methods.iter().position(|method| method.moment == Moment::Hook(hook));
    // `until_revisit` may stop every scenario short of the final states.
    let idle_end =
        position(Hook::End).filter(|&end| script.calls.iter().all(|call| call.method != Some(end)));
    let idle_end = idle_end.map(|_| "method end, as no scenario stops in a final state".to_owned());
    let goals = some_of(idle_end.into_iter().chain(plan.uncovered().map(|goal| goal.describe(model))), 50);
    let uncovered = (!goals.is_empty()).then(|| {
        let reason = format!("not covered: {goals}");
        quote!(#[::core::prelude::v1::test] #[ignore = #reason] fn uncovered() { ::core::panic!("{}", #reason); })
    });

    let mut dispatch = Dispatch::new(model, attribute, &bound.ty);
    let arms = TokenStream::from_iter(
        bound.methods.iter().enumerate().map(|(index, method)| dispatch.arm(index, method)),
    );
    let ty = &bound.ty;
    let fallback = match position(Hook::Start) {
        Some(_) => quote!(::core::unreachable!()),
        None => quote!(*__system = ::core::option::Option::Some(#private::fresh::<#ty>())),
    };
    let (items, teardown) = (dispatch.into_items(), method(position(Hook::Teardown)));
    let (calls, model_name) = (script.calls.iter().map(call), &model.name);
    quote! {
        #[allow(dead_code, unused, non_snake_case, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        async fn #run(__scenario: #private::Scenario, __fixtures: (#(#types,)*)) {
            use #private::{Call as __Call, Returned as __Returned, Role as __Role, Shown as _};
            use #private::{fill as __fill, narrowing as __narrowing};
            static __SUITE: #private::Suite = #private::Suite {
                model: #model_name,
                module: #module_name,
                package: ::core::option_env!("CARGO_PKG_NAME"),
                teardown: #teardown,
                calls: &[#(#calls),*],
            };
            #items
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
