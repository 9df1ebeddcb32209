//! `#[tests]`: parse the impl, bind its methods to the model, plan, and expand.

mod accepted;
mod ast;
mod bind;
mod dispatch;
mod expand;
mod fixtures;
mod never_run;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use ritedap_core::Limits;
use ritedap_core::syntax::Parser;
use syn::parse::{ParseStream, Parser as _};

use crate::{combine, compile_error, graphs, token_span};
use ast::Impl;

/// The impl as it was written, and a call of the model's carrier. The impl stays whatever else fails, so an
/// editor keeps its completion and navigation.
pub(crate) fn forward(arguments: &TokenStream, item: &TokenStream) -> TokenStream {
    let (parser, later) = (Parser::default(), later_attributes(item));
    // Rust knows no `#[fixture]`, so the last of our attributes on an impl takes those marks away. It also
    // adds what must be added only once.
    let mut output =
        if later.is_empty() { never_run::with_hooks_marked(fixtures::unmarked(item)) } else { item.clone() };
    let mut modules =
        later.into_iter().filter_map(|arguments| Some(parser.attribute(arguments).ok()?.module()));
    output.extend(match parser.attribute(arguments.clone()) {
        Ok(attribute) if modules.any(|module| module == attribute.module()) => {
            let message = format!(
                "two attributes of this impl would put their tests in `{}`\nhelp: give each a name of its own, such as `name = smoke`",
                attribute.module()
            );
            syn::Error::new(token_span(&parser, attribute.name.unwrap_or(attribute.model).span), message).into_compile_error()
        }
        Ok(attribute) => {
            let carrier = syn::Ident::new("ritedap_model", token_span(&parser, attribute.model.span));
            let path = attribute.path;
            quote!(#path::#carrier! { (#arguments) #item })
        }
        Err(error) => compile_error(&parser, &error).into_compile_error(),
    });
    output
}

/// The arguments of the other `#[tests]` on an item, which rustc has yet to expand.
fn later_attributes(item: &TokenStream) -> Vec<TokenStream> {
    let outer =
        |input: ParseStream<'_>| Ok((syn::Attribute::parse_outer(input)?, input.parse::<TokenStream>()?));
    let attributes = outer.parse2(item.clone()).into_iter().flat_map(|(attributes, _)| attributes);
    attributes
        .filter(|attribute| attribute.path().segments.last().is_some_and(|last| last.ident == "tests"))
        .filter_map(|attribute| Some(attribute.meta.require_list().ok()?.tokens.clone()))
        .collect()
}

pub(crate) fn generate(input: TokenStream) -> syn::Result<TokenStream> {
    let mut input = input.into_iter();
    let (Some(ritedap), Some(TokenTree::Group(source)), Some(TokenTree::Group(arguments))) =
        (input.next(), input.next(), input.next())
    else {
        return Err(syn::Error::new(Span::call_site(), "only `#[ritedap::tests]` calls this macro"));
    };
    let item_tokens = TokenStream::from_iter(input);
    let item: Impl = syn::parse2(item_tokens.clone())?;
    // Methods that `#[cfg]` turns off are still here. Only rustc knows which, so it picks one of two calls.
    if let Some((condition, with, without)) = item.split_by_cfg() {
        let again = |item: Impl| quote!(#ritedap::__private::generate! { #ritedap #source #arguments #item });
        let (with, without) = (again(with), again(without));
        return Ok(quote!(#[cfg(all(#condition))] #with #[cfg(not(all(#condition)))] #without));
    }

    let parser = Parser::default();
    let attribute = parser.attribute(arguments.stream()).map_err(|error| compile_error(&parser, &error))?;
    let failed = |error: ritedap_core::Error| compile_error(&parser, &error.or_at(attribute.model.span));
    let draft = parser.model(source.stream()).map_err(failed)?.draft;
    let model = draft.check_within(Limits::MACRO).map_err(failed)?;
    let explored = graphs::explore(&model, &draft.to_string()).map_err(failed)?;
    let site = accepted::site(&attribute, &parser, arguments.stream(), item_tokens);
    let plan = accepted::plan(&explored, &attribute.options, site.as_ref()).map_err(failed);
    match (plan, bind::bind(&explored, &item, &attribute, &parser)) {
        (Ok((plan, lookup)), Ok(bound)) => Ok(expand::expand(
            &ritedap.into_token_stream(),
            &plan,
            lookup.as_ref(),
            &bound,
            &attribute,
            &parser,
        )),
        (plan, bound) => Err(combine(plan.err().into_iter().chain(bound.err())).expect("one of them failed")),
    }
}
