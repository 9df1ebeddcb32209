//! The macros behind `ritedap`, which is the crate to depend on.
//!
//! An attribute cannot look at another item, so `model!` leaves a `macro_rules!` in its module that carries its
//! tokens. `#[tests]` calls that carrier, and the carrier calls `generate!` with both the model and the impl.

mod graphs;
mod model;
mod suite;

use proc_macro::TokenStream;
use proc_macro2::{Ident, Span};
use ritedap_core::Error;
use ritedap_core::syntax::Parser;

/// Expands `ritedap::model!`, which passes `$crate` first.
#[proc_macro]
pub fn model(input: TokenStream) -> TokenStream {
    model::expand(input.into()).into()
}

/// Turns a model into tests that run the methods of this impl.
#[proc_macro_attribute]
pub fn tests(arguments: TokenStream, item: TokenStream) -> TokenStream {
    suite::forward(&arguments.into(), &item.into()).into()
}

/// What a model's carrier calls: `$crate { model } ( arguments ) impl`.
#[proc_macro]
pub fn generate(input: TokenStream) -> TokenStream {
    suite::generate(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn token_span(parser: &Parser, span: ritedap_core::Span) -> Span {
    parser.token_span(span).unwrap_or_else(Span::call_site)
}

/// One compile error for each diagnostic, on its token.
fn compile_error(parser: &Parser, error: &Error) -> syn::Error {
    let errors = error.diagnostics().iter().map(|each| syn::Error::new(token_span(parser, each.span), each));
    combine(errors).unwrap_or_else(|| syn::Error::new(Span::call_site(), error))
}

fn combine(errors: impl IntoIterator<Item = syn::Error>) -> Option<syn::Error> {
    errors.into_iter().reduce(|mut all, next| {
        all.combine(next);
        all
    })
}

/// An identifier from its spelling, which may be raw.
fn ident(spelling: &str, token_span: Span) -> Ident {
    spelling
        .strip_prefix("r#")
        .map_or_else(|| Ident::new(spelling, token_span), |raw| Ident::new_raw(raw, token_span))
}
