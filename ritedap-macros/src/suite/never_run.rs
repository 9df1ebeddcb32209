//! Errors for code that would silently never run. Only rustc can see these, so each is a check in generated code.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use ritedap_core::machine::{Hook, MethodKind};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::ast::Impl;
use super::bind::Bound;

/// The hooks that an impl may leave out, so that nothing else would miss them.
const OPTIONAL_HOOKS: [Hook; 4] = [Hook::Start, Hook::Invariant, Hook::End, Hook::Teardown];

/// The constant that says that a hook stands in an impl with `#[tests]`.
fn mark(hook: Hook) -> Ident {
    format_ident!("__ritedap_runs_{}", hook.name())
}

/// The impl with a mark for each of its hooks. One type may run two models, from an impl for each, and then the
/// hooks of one are no mistake to the other.
pub(super) fn with_hooks_marked(item: TokenStream) -> TokenStream {
    let Ok(parsed) = syn::parse2::<Impl>(item.clone()) else { return item };
    let mut tokens = Vec::from_iter(item.clone());
    let Some(TokenTree::Group(body)) = tokens.pop() else { return item };
    if body.delimiter() != Delimiter::Brace || body.to_string().contains("__ritedap_runs_") {
        return item;
    }
    let mut members = body.stream();
    for hook in OPTIONAL_HOOKS {
        if parsed.methods.iter().any(|method| method.signature.ident.unraw() == hook.name()) {
            let mark = mark(hook);
            members.extend(quote!(pub(crate) const #mark: ::core::primitive::bool = true;));
        }
    }
    let mut marked = Group::new(Delimiter::Brace, members);
    marked.set_span(body.span());
    tokens.push(marked.into());
    tokens.into_iter().collect()
}

/// Fails to compile for each hook that the impl lacks, and that a plain inherent impl of its type has.
///
/// The check stands in a module of its own, where none of the user's traits is in scope.
pub(super) fn second_impl_check(private: &TokenStream, bound: &Bound<'_>) -> TokenStream {
    let ty = &bound.ty;
    let mut checks = TokenStream::new();
    for hook in OPTIONAL_HOOKS {
        if bound.has(MethodKind::Hook(hook)) {
            continue;
        }
        let (name, mark) = (Ident::new(hook.name(), Span::call_site()), mark(hook));
        let message = format!(
            "`{name}` is in a second impl of this type, where it would never run\nhelp: move it into the impl with `#[ritedap::tests]`, or rename it if it is a helper"
        );
        let is_fine = quote!(!#private::is_function(&Steps::#name) || Steps::#mark);
        checks.extend(quote_spanned!(ty.span()=> const _: () = ::core::assert!(#is_fine, #message);));
    }
    quote! {
        #[allow(dead_code, unused, deprecated, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        const _: () = {
            impl __ritedap_hooks::Subject for () {
                type Steps = <fn(&'static ()) -> #ty as #private::WithStatic>::Type;
            }
            mod __ritedap_hooks {
                use #private::NoHooks as _;
                pub(super) trait Subject {
                    type Steps;
                }
                type Steps = <() as Subject>::Steps;
                #checks
            }
        };
    }
}

/// Statements for the body of a test, which fail to compile if the attribute `test` does not make it one.
///
/// Whatever makes a test also uses its function, or removes it. Otherwise it is dead code, with all that it calls.
/// rustc reports that only for the user's own tokens, and inside a dead function only for the items of a module.
pub(super) fn test_attribute_check(test: &TokenStream) -> TokenStream {
    let first = test.clone().into_iter().next();
    // A condition may well be meant to leave no test.
    let Some(first) = first.filter(|first| first.to_string() != "cfg_attr") else {
        return TokenStream::new();
    };
    let reason = "the attribute in `test = ..` makes no test, so nothing would run\nhelp: move it to `attrs = [..]`, or name one that does, such as `test = tokio::test`";
    quote_spanned! {first.span()=>
        mod __ritedap_check {
            #[deny(dead_code, reason = #reason)]
            pub(super) fn each_generated_test() {}
        }
        __ritedap_check::each_generated_test();
    }
}
