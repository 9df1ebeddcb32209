//! The arms that turn a row of the table into a call of the user's method, with typed arguments.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use ritedap_core::Model;
use ritedap_core::harness::spelling::type_name;
use ritedap_core::harness::{Hook, Moment};
use ritedap_core::model::Type;
use ritedap_core::syntax::Attribute;
use syn::spanned::Spanned;
use syn::{PatType, ReceiverKind};

use super::bind::{Argument, Method};
use crate::ident;

pub(super) struct Dispatch<'a> {
    model: &'a Model,
    attribute: &'a Attribute,
    private: &'a TokenStream,
    ty: &'a TokenStream,
    /// For each enum in use, a constant that lists its variants.
    enums: BTreeMap<String, TokenStream>,
    /// Assertions that integer parameters hold their variables' ranges.
    checks: TokenStream,
}

impl<'a> Dispatch<'a> {
    pub fn new(
        model: &'a Model,
        attribute: &'a Attribute,
        private: &'a TokenStream,
        ty: &'a TokenStream,
    ) -> Self {
        Self { model, attribute, private, ty, enums: BTreeMap::new(), checks: TokenStream::new() }
    }

    /// The items that the arms need beside them.
    pub fn into_items(self) -> TokenStream {
        [self.checks].into_iter().chain(self.enums.into_values()).collect()
    }

    /// Calls one method and checks its result. The checks carry the method's span, so that an `Err` points at it.
    pub fn arm(
        &mut self,
        index: usize,
        Method { moment, signature, parameters }: &Method<'_>,
    ) -> TokenStream {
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
