//! Finds the attributes of a source file, and the inline modules around each. It reads tokens only, so the rest of
//! the file need not parse.

use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::Position;

/// Tokens that a macro lexes have no positions, so this word is put in at the attribute's.
const MARKER: &str = "__ritedap_is_here";

/// What a source file holds.
#[derive(Default)]
pub(crate) struct Outline {
    /// The names of all its inline modules.
    pub modules: Vec<String>,
    /// Each attribute with the word `snapshot`.
    pub attributes: Vec<Attribute>,
}

pub(crate) struct Attribute {
    /// The inline modules around it, from the outside in. `None` in a `macro_rules!`.
    pub around: Option<Vec<String>>,
    /// Its [`words`].
    pub words: Vec<String>,
}

impl Outline {
    /// Marks the attribute whose word `snapshot` stands at `position`. A file that cannot be read holds nothing.
    pub fn read(file: &Path, position: Option<Position>) -> Self {
        let text = std::fs::read_to_string(file).unwrap_or_default();
        let text = text.trim_start_matches('\u{feff}');
        let marked = position.and_then(|position| with_marker(text, position));
        let mut outline = Self::default();
        if let Ok(tokens) = marked.as_deref().unwrap_or(text).parse() {
            outline.scan(tokens);
        }
        outline
    }

    /// `None` if the file has no attribute at that position, as when an editor has not saved it.
    pub fn marked(&self) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.words.iter().any(|word| word == MARKER))
    }

    fn scan(&mut self, tokens: TokenStream) {
        let mut open = vec![(tokens, Some(Vec::new()))];
        while let Some((tokens, around)) = open.pop() {
            let tokens = Vec::from_iter(tokens);
            for end in 1..=tokens.len() {
                match &tokens[..end] {
                    [.., word, _, _, TokenTree::Group(body)] if is(word, "macro_rules") => {
                        open.push((body.stream(), None));
                    }
                    [.., word, TokenTree::Ident(name), TokenTree::Group(body)] if is(word, "mod") => {
                        let name = name.to_string().replace("r#", "");
                        self.modules.push(name.clone());
                        let inside = around.clone().map(|outer| [outer, vec![name]].concat());
                        open.push((body.stream(), inside));
                    }
                    [.., TokenTree::Punct(hash), TokenTree::Group(body)] if hash.as_char() == '#' => {
                        let inside = identifiers(body.stream());
                        // The attribute may be imported under any name, or stand in a `cfg_attr`.
                        if inside.iter().any(|word| word == "snapshot" || word == MARKER) {
                            let name = inside.iter().position(|word| word == "tests").unwrap_or(0);
                            let words =
                                [&inside[name + 1..], &impl_words(tokens[end..].iter().cloned())].concat();
                            self.attributes.push(Attribute { around: around.clone(), words });
                        }
                    }
                    [.., TokenTree::Group(body)] => open.push((body.stream(), around.clone())),
                    _ => {}
                }
            }
        }
    }
}

/// The identifiers of an attribute's arguments and then of its impl, by which it is known in a source file.
pub(crate) fn words(arguments: &TokenStream, item: &TokenStream) -> Vec<String> {
    [identifiers(arguments.clone()), impl_words(item.clone())].concat()
}

/// The identifiers of the first impl in `tokens`.
fn impl_words(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<String> {
    let mut words = Vec::new();
    for token in tokens.into_iter().skip_while(|token| !is(token, "impl")) {
        let is_body = matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        words.extend(identifiers(token.into()));
        if is_body {
            break;
        }
    }
    words
}

fn identifiers(tokens: TokenStream) -> Vec<String> {
    let mut words = Vec::new();
    let mut open = vec![tokens.into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Ident(word)) => words.push(word.to_string()),
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    words
}

fn with_marker(text: &str, position: Position) -> Option<String> {
    let lines_before = text.split_inclusive('\n').take(position.line.checked_sub(1)?);
    let line_start: usize = lines_before.map(str::len).sum();
    let (in_line, _) = text[line_start..].char_indices().nth(position.column.checked_sub(1)?)?;
    let (before, rest) = text.split_at(line_start + in_line);
    Some(format!("{before}{MARKER}{}", rest.strip_prefix("snapshot")?))
}

fn is(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}
