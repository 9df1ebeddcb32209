//! Finds the inline modules around an attribute. It reads tokens only, so the rest of the file need not parse.

use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

use crate::Position;

/// Tokens that a macro lexes have no positions, so this word is put in at the attribute's.
const MARKER: &str = "__ritedap_is_here";

/// What stands around an attribute.
pub(crate) enum Nesting {
    Modules(InlineModules),
    /// The definition of a macro.
    MacroRules,
    /// The file does not hold the attribute at that position, as when an editor has not saved it.
    Unknown,
}

pub(crate) struct InlineModules {
    /// Those around the attribute, from the outside in.
    pub around: Vec<String>,
    /// All in the file.
    pub all: Vec<String>,
}

pub(crate) fn nesting(file: &Path, position: Position) -> Nesting {
    let Some(tokens) = marked_tokens(file, position) else { return Nesting::Unknown };
    let mut all = Vec::new();
    let mut marked = None;
    // Each group of tokens comes with the modules around it, or with `None` in the definition of a macro.
    let mut open = vec![(tokens, Some(Vec::new()))];
    while let Some((tokens, around)) = open.pop() {
        let tokens = Vec::from_iter(tokens);
        for end in 1..=tokens.len() {
            match &tokens[..end] {
                [.., word] if is(word, MARKER) => marked = Some(around.clone()),
                [.., word, _, _, TokenTree::Group(body)] if is(word, "macro_rules") => {
                    open.push((body.stream(), None));
                }
                [.., word, TokenTree::Ident(name), TokenTree::Group(body)] if is(word, "mod") => {
                    let name = name.to_string().replace("r#", "");
                    all.push(name.clone());
                    let inside = around.clone().map(|outer| [outer, vec![name]].concat());
                    open.push((body.stream(), inside));
                }
                [.., TokenTree::Group(body)] => open.push((body.stream(), around.clone())),
                _ => {}
            }
        }
    }
    match marked {
        Some(Some(around)) => Nesting::Modules(InlineModules { around, all }),
        Some(None) => Nesting::MacroRules,
        None => Nesting::Unknown,
    }
}

fn marked_tokens(file: &Path, position: Position) -> Option<TokenStream> {
    let text = std::fs::read_to_string(file).ok()?;
    let text = text.trim_start_matches('\u{feff}');
    let line_start: usize =
        text.split_inclusive('\n').take(position.line.checked_sub(1)?).map(str::len).sum();
    let (in_line, _) = text[line_start..].char_indices().nth(position.column.checked_sub(1)?)?;
    let (before, rest) = text.split_at(line_start + in_line);
    let after = rest.strip_prefix("snapshot")?;
    format!("{before}{MARKER}{after}").parse().ok()
}

fn is(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}
