//! The generated code: one function that dispatches calls to the impl, and a test for each scenario.
//!
//! All that names the user's type or model stands beside the impl, where those names are valid.

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use ritedap_core::draft::Name;
use ritedap_core::machine::{Hook, MethodKind, TransitionId};
use ritedap_core::options::Require;
use ritedap_core::spelling::identifier;
use ritedap_core::syntax::{Parser, SuiteAttribute};
use ritedap_core::text::some_of;
use ritedap_core::{Plan, Planned, harness};
use syn::PatType;

use super::accepted::Lookup;
use super::bind::{Bound, Filling, parameter_name};
use super::dispatch::Dispatch;
use super::{fixtures, never_run};
use crate::{ident, token_span};

/// Crates whose test attribute needs an `async fn`, whatever the steps are.
const RUNTIMES: [&str; 7] = ["tokio", "sqlx", "async_std", "actix_rt", "actix_web", "smol_potat", "compio"];

struct Expansion<'e> {
    /// The path of `ritedap::__private`.
    private: TokenStream,
    plan: &'e Plan<'e>,
    bound: &'e Bound<'e>,
    attribute: &'e SuiteAttribute,
    /// The function that every test calls.
    run: Ident,
    /// The constant that says where the tests were built.
    origin: Ident,
    fixtures: Vec<&'e PatType>,
    is_async: bool,
}

pub(super) fn expand(
    ritedap: &TokenStream,
    plan: &Plan<'_>,
    lookup: Option<&Lookup>,
    bound: &Bound<'_>,
    attribute: &SuiteAttribute,
    parser: &Parser,
) -> TokenStream {
    let parameters = bound.methods.iter().flat_map(|method| &method.parameters);
    let fixtures = parameters.filter(|(argument, _)| *argument == Filling::Fixture);
    let expansion = Expansion {
        private: quote!(#ritedap::__private),
        run: format_ident!("__ritedap_{}", attribute.module()),
        origin: format_ident!("__RITEDAP_{}", attribute.module()),
        fixtures: fixtures.map(|(_, parameter)| *parameter).collect(),
        is_async: is_async(bound, attribute),
        plan,
        bound,
        attribute,
    };
    let name = attribute.name.as_ref().unwrap_or(&attribute.model);
    let module = ident(&identifier(&attribute.module()), token_span(parser, name.span));
    let origin = expansion.origin_item();
    let run = expansion.run_function();
    let private = &expansion.private;
    let tests = plan.scenarios().iter().enumerate();
    let tests = tests.map(|(position, planned)| {
        // One error is enough.
        let check = match &attribute.test {
            Some(test) if position == 0 => never_run::test_attribute_check(test),
            _ => TokenStream::new(),
        };
        expansion.test(&planned.name, &quote!(#private::Test::Planned(#position)), &check)
    });
    let walk =
        attribute.walks().then(|| expansion.test("walk", &quote!(#private::Test::Walk), &TokenStream::new()));
    let snapshot = expansion.snapshot_test(lookup);
    let uncovered = expansion.uncovered_test();
    let second_impl_check = never_run::second_impl_check(private, bound);
    quote! {
        #origin
        #run
        #second_impl_check

        #[cfg(test)]
        #[allow(unused_imports, non_snake_case, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        mod #module {
            use super::*;
            #(#tests)*
            #snapshot
            #uncovered
            #walk
        }
    }
}

/// Whether each test is an `async fn`, for its attribute to run.
fn is_async(bound: &Bound<'_>, attribute: &SuiteAttribute) -> bool {
    let has_async_method = bound.methods.iter().any(|method| method.signature.asyncness.is_some());
    let mut words = attribute.test.iter().chain(&attribute.attrs).flat_map(TokenStream::clone);
    let is_runtime =
        |word| matches!(word, TokenTree::Ident(word) if RUNTIMES.iter().any(|runtime| word == runtime));
    attribute.test.is_some() && (has_async_method || words.any(is_runtime))
}

fn numbers(list: impl Iterator<Item = usize>) -> TokenStream {
    let list = list.map(Literal::usize_unsuffixed);
    quote!(&[#(#list),*])
}

impl Expansion<'_> {
    fn has(&self, hook: Hook) -> bool {
        self.bound.has(MethodKind::Hook(hook))
    }

    fn run_function(&self) -> TokenStream {
        let Self { private, run, bound, attribute, .. } = self;
        let ty = &bound.ty;
        let program = self.plan.explored().program();
        let mut numbers =
            Vec::from_iter(bound.methods.iter().map(|method| program.method_number(method.kind)));
        let mut dispatch = Dispatch::new(self.plan.model(), attribute, bound);
        let arms = bound.methods.iter().zip(&numbers).map(|(method, &number)| dispatch.arm(number, method));
        let arms = TokenStream::from_iter(arms);
        let items = dispatch.into_items();
        let fallback = if self.has(Hook::Start) {
            quote!(::core::unreachable!())
        } else {
            quote!(*__system = ::core::option::Option::Some(#private::fresh::<#ty>()))
        };
        numbers.sort_unstable();
        let suite = self.suite(&numbers);
        let fixture_types = self.fixtures.iter().map(|fixture| &fixture.ty);
        quote! {
            #[allow(dead_code, unused, non_snake_case, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
            async fn #run(__test: #private::Test, __fixtures: (#(#fixture_types,)*)) {
                use #private::{FallibleAnswer as _, PlainAnswer as _};
                use #private::{Returned as __Returned, Shown as _, fill as __fill, narrowing as __narrowing};
                static __SUITE: #private::Suite = #suite;
                #items
                let mut __fixtures = ::core::option::Option::Some(__fixtures);
                let mut __system = #private::system(
                    async |__system: &mut ::core::option::Option<#ty>, __call: &#private::Invocation<'_>| {
                        match __call.method() {
                            #arms
                            _ => #fallback,
                        }
                    },
                );
                #private::run(&__SUITE, __test, &mut __system).await
            }
        }
    }

    /// The `Suite` of the attribute, for an impl with the methods of these numbers.
    fn suite(&self, methods: &[usize]) -> TokenStream {
        let Self { private, plan, attribute, .. } = self;
        let (path, origin) = (&attribute.path, &self.origin);
        let methods = numbers(methods.iter().copied());
        let has_fixtures = !self.fixtures.is_empty();
        let planned = plan.scenarios().iter().map(|planned| self.planned(planned));
        let passing = |waypoint| harness::transitions_passing(plan.model(), waypoint);
        let avoid =
            numbers(plan.options().avoid.iter().filter_map(passing).flatten().map(TransitionId::index));
        let through = plan.options().through.iter().filter_map(passing);
        let through = through.map(|transitions| numbers(transitions.into_iter().map(TransitionId::index)));
        let requires_transitions = plan.options().require.contains(&Require::Transitions);
        let [walk, shrink, tries] =
            [&attribute.walk, &attribute.shrink, &attribute.tries].map(|effort| match effort {
                Some(Name { text, .. }) => quote!(::core::option::Option::Some(#text)),
                None => quote!(::core::option::Option::None),
            });
        quote! {
            #private::Suite {
                program: #path::__ritedap_program,
                origin: #origin,
                methods: #methods,
                has_fixtures: #has_fixtures,
                planned: &[#(#planned),*],
                avoid: #avoid,
                through: &[#(#through),*],
                walk: #walk,
                shrink: #shrink,
                tries: #tries,
                requires_transitions: #requires_transitions,
            }
        }
    }

    /// The `Origin` of the tests. It must stand beside the impl.
    fn origin_item(&self) -> TokenStream {
        let (private, module, plan) = (&self.private, self.attribute.module(), self.plan.fingerprint());
        let origin = &self.origin;
        quote! {
            #[allow(dead_code, non_upper_case_globals)]
            const #origin: #private::Origin = #private::Origin {
                package: ::core::option_env!("CARGO_PKG_NAME"),
                package_folder: ::core::option_env!("CARGO_MANIFEST_DIR"),
                is_program: ::core::option_env!("CARGO_BIN_NAME").is_some(),
                is_integration: ::core::option_env!("CARGO_TARGET_TMPDIR").is_some(),
                parent_path: ::core::module_path!(),
                module: #module,
                file: ::core::file!(),
                plan: #plan,
            };
        }
    }

    /// A test under the user's attributes, which starts with `check` and hands `what` and its fixtures to the run
    /// function.
    fn test(&self, name: &str, what: &TokenStream, check: &TokenStream) -> TokenStream {
        let Self { private, run, attribute, .. } = self;
        let name = Ident::new(name, Span::call_site());
        let test = attribute.test.clone().unwrap_or_else(|| quote!(::core::prelude::v1::test));
        let attrs = &attribute.attrs;
        let names = Vec::from_iter(self.fixtures.iter().filter_map(|fixture| parameter_name(fixture)));
        let parameters = self.fixtures.iter().zip(&names).map(|(PatType { attrs, ty, .. }, name)| {
            let attrs = attrs.iter().filter(|attribute| !fixtures::is_mark(attribute));
            quote!(#(#attrs)* #name: #ty)
        });
        let future = quote!(super::#run(#what, (#(#names,)*)));
        // rustc takes a function for used if dead code is allowed around it, and the check would then pass.
        let lint = (!check.is_empty()).then(|| quote!(#[warn(dead_code)]));
        if self.is_async {
            quote!(#[#test] #(#[#attrs])* #lint async fn #name(#(#parameters),*) { #check #future.await; })
        } else {
            quote!(#[#test] #(#[#attrs])* #lint fn #name(#(#parameters),*) { #check #private::block_on(#future); })
        }
    }

    fn planned(&self, planned: &Planned<'_>) -> TokenStream {
        let (private, id, trace) = (&self.private, &planned.short_id, planned.scenario.trace());
        let name = &planned.name;
        let filter = if planned.pin.is_some() { name } else { id };
        let inputs = trace.inputs.iter().copied().map(Literal::i64_unsuffixed);
        let arguments = trace.arguments.iter().copied().map(Literal::i64_unsuffixed);
        let exits = numbers(trace.choices.iter().map(|choice| choice.exit.index()));
        quote!(#private::Planned { id: #id, name: #name, filter: #filter, inputs: &[#(#inputs),*], exits: #exits, arguments: &[#(#arguments),*] })
    }

    fn snapshot_test(&self, lookup: Option<&Lookup>) -> Option<TokenStream> {
        self.attribute.snapshot.as_ref()?;
        let (private, text) = (&self.private, self.plan.to_string());
        let lookup = lookup.map(|lookup| lookup.expand(private));
        let origin = &self.origin;
        Some(
            quote!(#[::core::prelude::v1::test] fn snapshot() { super::#origin.snapshot_test(|| { #private::snapshot!(#text, #lookup); }); }),
        )
    }

    /// An ignored test whose reason names what the plan leaves out, so that every run shows it.
    fn uncovered_test(&self) -> Option<TokenStream> {
        let mut left_out = Vec::new();
        // `until_revisit` may stop every scenario short of the final states.
        if self.has(Hook::End)
            && !self.plan.scenarios().iter().any(|each| each.scenario.replay().is_complete())
        {
            left_out.push("method end, as no scenario stops in a final state".to_owned());
        }
        left_out.extend(self.plan.uncovered().map(|goal| goal.describe(self.plan.model())));
        if left_out.is_empty() {
            return None;
        }
        let reason = format!("not covered: {}", some_of(left_out, 50));
        Some(
            quote!(#[::core::prelude::v1::test] #[ignore = #reason] fn uncovered() { ::core::panic!("{}", #reason); }),
        )
    }
}
