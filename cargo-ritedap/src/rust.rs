//! Finds `model!` and `#[tests(..)]` in Rust source. It reads tokens only, so the rest of a file need not parse.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use ritedap_core::draft::Draft;
use ritedap_core::syntax::SuiteAttribute;
use ritedap_core::{Error, Span};

use crate::sources::limit_size;
use crate::{Failure, FileId, Sources};

/// Tokens take up to two hundred times the room of their text.
const MAX_MIB: usize = 8;

/// What Rust files hold.
#[derive(Debug, Default)]
pub struct Found {
    /// Each `model!`.
    pub models: Vec<Result<Draft, Error>>,
    /// Each `#[tests(..)]`.
    pub attributes: Vec<Tests>,
    aliases: Vec<Alias>,
}

/// `use .. original as alias`.
#[derive(Debug)]
struct Alias {
    original: String,
    alias: String,
}

/// One `#[tests(..)]`.
#[derive(Debug)]
pub struct Tests {
    /// Where it stands.
    pub span: Span,
    /// Its arguments.
    pub attribute: Result<SuiteAttribute, Error>,
    /// The last name in its model's path, which is known even if the options have errors.
    model: String,
    /// The inline modules around it, each followed by `::`.
    prefix: String,
}

impl Tests {
    /// The path of its module from the top of its file, unless its arguments have errors.
    pub(crate) fn path(&self) -> Option<String> {
        Some(format!("{}{}", self.prefix, self.attribute.as_ref().ok()?.module()))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Code,
    Attribute,
    Use,
}

impl Found {
    /// Adds what one file holds.
    ///
    /// # Errors
    /// If the file is too large, or is not Rust tokens.
    pub fn scan(&mut self, sources: &mut Sources, file: FileId) -> Result<(), Failure> {
        limit_size(sources.name(file), sources.text(file).len(), MAX_MIB)?;
        let tokens = sources.text(file).parse::<TokenStream>().map_err(|error| {
            let help = "close every bracket, quote and comment, and use only characters that Rust allows";
            Failure::model(sources.span(file, error.span().byte_range()), "this is not Rust", help)
        })?;
        let mut open = vec![(tokens, Within::Code, String::new())];
        while let Some((tokens, outer, prefix)) = open.pop() {
            let tokens = Vec::from_iter(tokens);
            let mut within = outer;
            for end in 1..=tokens.len() {
                match &tokens[..end] {
                    [.., name, bang, TokenTree::Group(body)] if is(name, "model") && is(bang, "!") => {
                        let parsed = sources.parse(file, |parser| parser.model(body.stream()));
                        self.models.push(parsed.map(|parsed| parsed.draft));
                    }
                    [.., name, TokenTree::Group(arguments)]
                        if within == Within::Attribute && is(name, "tests") =>
                    {
                        let span = sources.span(file, name.span().byte_range());
                        let attribute = sources.parse(file, |parser| parser.attribute(arguments.stream()));
                        let model = model_name(arguments);
                        self.attributes.push(Tests { span, attribute, model, prefix: prefix.clone() });
                    }
                    [.., hash, TokenTree::Group(inside)]
                        if is(hash, "#") && inside.delimiter() == Delimiter::Bracket =>
                    {
                        open.push((inside.stream(), Within::Attribute, prefix.clone()));
                    }
                    [.., word, name, TokenTree::Group(inside)] if is(word, "mod") => {
                        open.push((inside.stream(), within, format!("{prefix}{}::", unraw(name))));
                    }
                    [.., TokenTree::Group(inside)] => open.push((inside.stream(), within, prefix.clone())),
                    [.., original, word, alias] if within == Within::Use && is(word, "as") => {
                        self.aliases.push(Alias { original: unraw(original), alias: unraw(alias) });
                    }
                    [.., word] if is(word, "use") => within = Within::Use,
                    [.., end] if is(end, ";") => within = outer,
                    _ => {}
                }
            }
        }
        self.attributes
            .sort_by_key(|tests| sources.locate(tests.span).map(|(file, bytes)| (file, bytes.start)));
        Ok(())
    }

    /// Whether the attribute tests the model with this name.
    pub fn tests(&self, tests: &Tests, model: &str) -> bool {
        tests.model == model
            || self.aliases.iter().any(|each| each.original == model && each.alias == tests.model)
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(ident) => ident == text,
        TokenTree::Punct(punct) => text.len() == 1 && text.starts_with(punct.as_char()),
        _ => false,
    }
}

fn unraw(token: &TokenTree) -> String {
    if let TokenTree::Ident(ident) = token {
        ident.to_string().trim_start_matches("r#").to_owned()
    } else {
        String::new()
    }
}

fn model_name(arguments: &Group) -> String {
    arguments
        .stream()
        .into_iter()
        .take_while(|token| !is(token, ","))
        .last()
        .map(|token| unraw(&token))
        .unwrap_or_default()
}
