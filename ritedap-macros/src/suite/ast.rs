//! An impl, down to its methods' signatures. Bodies are never parsed, so a half-typed one does no harm.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Generics, Signature, Token, Type, Visibility};

#[derive(Clone)]
pub(super) struct Impl {
    pub generics: Generics,
    pub ty: Type,
    pub methods: Vec<Method>,
}

#[derive(Clone)]
pub(super) struct Method {
    /// The conditions of its `#[cfg]` attributes.
    conditions: Vec<TokenStream>,
    pub signature: Signature,
}

const INHERENT: &str = "`#[ritedap::tests]` stands on an inherent impl\nhelp: put it on `impl YourType { ... }`, which holds the steps";

impl Parse for Impl {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        Attribute::parse_outer(input)?;
        input.parse::<Token![impl]>().map_err(|error| syn::Error::new(error.span(), INHERENT))?;
        let generics = if input.peek(Token![<]) { input.parse()? } else { Generics::default() };
        let ty = input.parse()?;
        if input.peek(Token![for]) {
            return Err(input.error(INHERENT));
        }
        input.parse::<Option<syn::WhereClause>>()?;
        let body;
        syn::braced!(body in input);
        Attribute::parse_inner(&body)?;
        let mut methods = Vec::new();
        while !body.is_empty() {
            methods.extend(member(&body)?);
        }
        Ok(Self { generics, ty, methods })
    }
}

/// A method, or `None` for a constant.
fn member(input: ParseStream<'_>) -> syn::Result<Option<Method>> {
    let attrs = Attribute::parse_outer(input)?;
    input.parse::<Visibility>()?;
    if input.peek(Token![const]) && input.peek3(Token![:]) {
        while input.parse::<Option<Token![;]>>()?.is_none() {
            input.parse::<TokenTree>()?;
        }
        return Ok(None);
    }
    if input.peek(syn::Ident) && (input.peek2(Token![!]) || input.peek2(Token![::])) {
        return Err(input.error("the methods that a macro makes cannot be seen from here\nhelp: write steps out, and move the rest to a second impl"));
    }
    let signature = input.parse()?;
    match input.parse()? {
        TokenTree::Group(body) if matches!(body.delimiter(), Delimiter::Brace | Delimiter::None) => {}
        other => return Err(syn::Error::new(other.span(), "expected the method's body")),
    }
    let cfgs = attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let conditions =
        cfgs.map(|cfg| Ok(cfg.meta.require_list()?.tokens.clone())).collect::<syn::Result<_>>()?;
    Ok(Some(Method { conditions, signature }))
}

impl Impl {
    /// The first `#[cfg]` condition on a method, and the impl as it is with that condition true, and false.
    pub fn split_by_cfg(&self) -> Option<(&TokenStream, Self, Self)> {
        let condition = self.methods.iter().find_map(|method| method.conditions.first())?;
        let is_same = |other: &TokenStream| other.to_string() == condition.to_string();
        let (mut with, mut without) = (self.clone(), self.clone());
        for method in &mut with.methods {
            method.conditions.retain(|other| !is_same(other));
        }
        without.methods.retain(|method| !method.conditions.iter().any(is_same));
        Some((condition, with, without))
    }
}

impl ToTokens for Impl {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { generics, ty, methods } = self;
        let methods = methods
            .iter()
            .map(|Method { conditions, signature }| quote!(#(#[cfg(#conditions)])* #signature {}));
        tokens.extend(quote!(impl #generics #ty { #(#methods)* }));
    }
}
