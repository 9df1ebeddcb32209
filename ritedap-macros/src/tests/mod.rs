//! `#[tests]`: parse the impl, bind its methods to the model, script each scenario, and expand.

mod ast;
mod bind;
mod expand;
mod script;

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use ritedap_core::Limits;
use ritedap_core::syntax::Parser;

use crate::{combine, compile_error, span};
use ast::Impl;

/// The impl as it was written, and a call of the model's carrier. The impl stays whatever else fails, so an
/// editor keeps its completion and navigation.
pub(crate) fn forward(arguments: &TokenStream, item: &TokenStream) -> TokenStream {
    let parser = Parser::default();
    let mut output = without_fixture_marks(item);
    output.extend(match parser.attribute(arguments.clone()) {
        Ok(attribute) => {
            let (path, carrier) =
                (attribute.path, syn::Ident::new("ritedap_model", span(&parser, attribute.model.place)));
            quote!(#path::#carrier! { (#arguments) #item })
        }
        Err(error) => compile_error(&parser, &error).into_compile_error(),
    });
    output
}

/// Rust knows no `#[fixture]`, so the last of our attributes on an impl takes those marks away.
fn without_fixture_marks(item: &TokenStream) -> TokenStream {
    let is_ours = |attribute: &syn::Attribute| {
        attribute.path().segments.last().is_some_and(|last| last.ident == "tests")
    };
    if !item.to_string().contains("fixture")
        || syn::parse2::<Impl>(item.clone()).is_ok_and(|item| item.attrs.iter().any(is_ours))
    {
        return item.clone();
    }
    let inside = |tokens: TokenStream, delimiter, change: &dyn Fn(TokenStream) -> TokenStream| {
        TokenStream::from_iter(tokens.into_iter().map(|token| match token {
            TokenTree::Group(group) if group.delimiter() == delimiter => {
                let mut changed = Group::new(delimiter, change(group.stream()));
                changed.set_span(group.span());
                changed.into()
            }
            other => other,
        }))
    };
    let unmarked = |parameters: TokenStream| {
        let mut kept = Vec::new();
        for token in parameters {
            match (kept.last(), &token) {
                (Some(TokenTree::Punct(hash)), TokenTree::Group(mark))
                    if hash.as_char() == '#' && mark.stream().to_string() == "fixture" =>
                {
                    drop(kept.pop())
                }
                _ => kept.push(token),
            }
        }
        kept.into_iter().collect()
    };
    inside(item.clone(), Delimiter::Brace, &|methods| inside(methods, Delimiter::Parenthesis, &unmarked))
}

pub(crate) fn generate(input: TokenStream) -> syn::Result<TokenStream> {
    let mut input = input.into_iter();
    let (Some(ritedap), Some(TokenTree::Group(source)), Some(TokenTree::Group(arguments))) =
        (input.next(), input.next(), input.next())
    else {
        return Err(syn::Error::new(Span::call_site(), "only `#[ritedap::tests]` calls this macro"));
    };
    let item: Impl = syn::parse2(input.collect())?;
    // Methods that `#[cfg]` turns off are still here. Only rustc knows which, so it picks one of two calls.
    if let Some((condition, with, without)) = item.split_by_cfg() {
        let again = |item: Impl| quote!(#ritedap::__private::generate! { #ritedap #source #arguments #item });
        let (with, without) = (again(with), again(without));
        return Ok(quote!(#[cfg(all(#condition))] #with #[cfg(not(all(#condition)))] #without));
    }

    let parser = Parser::default();
    let attribute = parser.attribute(arguments.stream()).map_err(|error| compile_error(&parser, &error))?;
    let failed = |error: ritedap_core::Error| compile_error(&parser, &error.or_at(attribute.model.place));
    let model = parser
        .model(source.stream())
        .and_then(|parsed| parsed.draft.check_within(Limits::MACRO))
        .map_err(failed)?;
    match (model.plan(&attribute.options).map_err(failed), bind::bind(&model, &item, &attribute, &parser)) {
        (Ok(plan), Ok(bound)) => {
            Ok(expand::expand(&ritedap.into_token_stream(), &plan, &bound, &attribute, &parser))
        }
        (plan, bound) => Err(combine(plan.err().into_iter().chain(bound.err())).expect("one of them failed")),
    }
}
