//! The `#[fixture]` marks on parameters of `start`.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

pub(super) fn is_mark(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("fixture")
}

/// An impl without its marks. It need not parse.
pub(super) fn unmarked(item: &TokenStream) -> TokenStream {
    if !item.to_string().contains("fixture") {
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
                    kept.pop();
                }
                _ => kept.push(token),
            }
        }
        kept.into_iter().collect()
    };
    inside(item.clone(), Delimiter::Brace, &|methods| inside(methods, Delimiter::Parenthesis, &unmarked))
}
