//! `model!`: the module that a model becomes. A model with errors still gets one, so that its users show no echoes.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicUsize, Ordering};

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use ritedap_core::draft::{Declared, Draft, Name, enums};
use ritedap_core::spelling::{identifier, is_name, type_name};
use ritedap_core::syntax::{Parsed, Parser};
use ritedap_core::{Limits, Model};

use crate::{compile_error, graphs, ident, token_span};

/// The enums of a model with errors stop here, because rustc takes minutes over one that is far past a limit.
const STUB_VARIANTS: usize = 2000;

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let (ritedap, tokens) = (input.next(), TokenStream::from_iter(input));
    let parser = Parser::default();
    let Parsed { draft, visibility } = match parser.model(tokens.clone()) {
        Ok(parsed) => parsed,
        Err(error) => return compile_error(&parser, &error).into_compile_error(),
    };
    // Printed from the draft, because the text of tokens loses what `macro_rules!` has grouped.
    let text = draft.to_string();
    let checked = draft.check_with_all_errors(Limits::MACRO).and_then(|model| {
        let program = graphs::explore(&model, &text)?.program().serialize();
        Ok((model, program))
    });
    let (model, program, errors) = match checked {
        Ok((model, program)) => (Some(model), program, None),
        Err(error) => (None, String::new(), Some(compile_error(&parser, &error).into_compile_error())),
    };
    if !is_name(&draft.name.text) {
        return errors.unwrap_or_default();
    }

    // Carriers are exported at the crate's root, so each needs a name of its own.
    static CARRIERS: AtomicUsize = AtomicUsize::new(0);
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&text);
    let carrier = format_ident!("__ritedap_{hash:x}_{}", CARRIERS.fetch_add(1, Ordering::Relaxed));
    let carried =
        model.is_some().then(|| quote!(#ritedap::__private::generate! { #ritedap { #tokens } $($tests)* }));

    let name = ident(&identifier(&draft.name.text), token_span(&parser, draft.name.span));
    let doc = doc(draft.attributes.doc.as_deref(), "model", &draft.name);
    let enums = expand_enums(&parser, &draft, if model.is_some() { usize::MAX } else { STUB_VARIANTS });
    let constants = constants(&parser, &draft, model.as_ref());
    // A constant may have taken the name.
    let has_clash = model.iter().flat_map(|model| &model.constants).any(|(name, _)| name == "program");
    let public_program = (!has_clash).then(|| {
        quote! {
            /// The model, ready to be stepped.
            pub fn program() -> &'static #ritedap::machine::Program {
                __ritedap_program()
            }
        }
    });
    quote! {
        #doc
        #[allow(dead_code, unreachable_pub, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
        #visibility mod #name {
            #errors
            #enums
            #constants

            #public_program
            #ritedap::__private::model_fn!(#text);

            #[doc(hidden)]
            pub fn __ritedap_program() -> &'static #ritedap::machine::Program {
                static SOURCE: #ritedap::__private::Source<#ritedap::machine::Program> =
                    #ritedap::__private::Source::new(#program);
                SOURCE.get()
            }

            #[doc(hidden)]
            #[macro_export]
            #[allow(non_local_definitions)]
            macro_rules! #carrier {
                ($($tests:tt)*) => { #carried };
            }
            #[doc(hidden)]
            #[allow(unused_imports)]
            pub use #carrier as ritedap_model;
        }
    }
}

fn doc(text: Option<&str>, what: &str, name: &Name) -> TokenStream {
    let text = text.map_or_else(|| format!("The {what} `{name}`."), str::to_owned);
    quote!(#[doc = #text])
}

/// The identifier for `name`, unless it can have none or it is taken. The checker has reported either.
fn fresh(
    taken: &mut BTreeSet<String>,
    name: &Name,
    spell: fn(&str) -> String,
    token_span: Span,
) -> Option<syn::Ident> {
    let spelling = spell(&name.text);
    (is_name(&name.text) && taken.insert(spelling.clone())).then(|| ident(&spelling, token_span))
}

fn expand_enums(parser: &Parser, draft: &Draft, most_variants: usize) -> TokenStream {
    let mut types = BTreeSet::new();
    let enums = enums(draft).into_iter().filter_map(|each| {
        let name = fresh(&mut types, &each.name, type_name, token_span(parser, each.name.span))?;
        let mut taken = BTreeSet::new();
        let variants = each.variants.iter().take(most_variants).filter_map(|(variant, text)| {
            let name = fresh(&mut taken, variant, type_name, token_span(parser, variant.span))?;
            let doc = doc(text.as_deref(), "case", variant);
            Some(quote!(#doc #name))
        });
        let doc = doc(each.doc.as_deref(), "cases of", &each.name);
        Some(quote! {
            #doc
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord)]
            pub enum #name { #(#variants),* }
        })
    });
    enums.collect()
}

fn constants(parser: &Parser, draft: &Draft, model: Option<&Model>) -> TokenStream {
    let mut taken = BTreeSet::from(["model".to_owned()]);
    let values = BTreeMap::from_iter(model.into_iter().flat_map(|model| model.constants.iter().cloned()));
    let declarations = draft.scopes().into_iter().flat_map(|scope| &scope.declarations);
    let constants =
        declarations.filter(|each| matches!(each.what, Declared::Constant(_))).filter_map(|each| {
            let name = fresh(&mut taken, &each.name, identifier, token_span(parser, each.name.span))?;
            let known = values.get(&each.name.text).copied();
            let (doc, value) =
                (doc(each.attributes.doc.as_deref(), "constant", &each.name), known.unwrap_or(0));
            Some(quote!(#doc pub const #name: ::core::primitive::i64 = #value;))
        });
    constants.collect()
}
