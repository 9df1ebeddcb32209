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
    /// The other files that they bring into the crate.
    pub(crate) modules: Vec<Module>,
    aliases: Vec<Alias>,
    /// Whether to pass over the body of a `macro_rules!`, whose models are not whole until it is called.
    skips_macros: bool,
}

/// `mod name;`, or an `include!`.
#[derive(Debug)]
pub(crate) struct Module {
    pub name: String,
    /// The inline modules around it, each followed by `::`.
    pub prefix: String,
    /// That of its `#[path]`.
    pub path: Option<String>,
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
    /// A number that only the attributes of one impl share.
    pub(crate) item: usize,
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
    /// One that takes nothing from within a `macro_rules!`.
    pub(crate) fn outside_macros() -> Self {
        Self { skips_macros: true, ..Self::default() }
    }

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
        let mut items = 0;
        let mut open = vec![(tokens, Within::Code, String::new(), 0)];
        while let Some((tokens, outer, prefix, outer_item)) = open.pop() {
            items += 1;
            let mut item = if outer == Within::Attribute { outer_item } else { items };
            let mut path = None;
            let tokens = Vec::from_iter(tokens);
            let mut within = outer;
            for end in 1..=tokens.len() {
                match &tokens[..end] {
                    [.., word, bang, _, TokenTree::Group(_)]
                        if self.skips_macros && is(word, "macro_rules") && is(bang, "!") => {}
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
                        self.attributes.push(Tests { span, attribute, item, model, prefix: prefix.clone() });
                    }
                    [.., hash, TokenTree::Group(inside)]
                        if is(hash, "#") && inside.delimiter() == Delimiter::Bracket =>
                    {
                        if let [key, _, value] = &Vec::from_iter(inside.stream())[..]
                            && is(key, "path")
                        {
                            path = string(value);
                        }
                        open.push((inside.stream(), Within::Attribute, prefix.clone(), item));
                    }
                    [.., word, name, TokenTree::Group(inside)] if is(word, "mod") => {
                        open.push((inside.stream(), within, format!("{prefix}{}::", unraw(name)), item));
                        path = None;
                    }
                    [.., word, name, end] if is(word, "mod") && is(end, ";") => {
                        self.modules.push(Module {
                            name: unraw(name),
                            prefix: prefix.clone(),
                            path: path.take(),
                        });
                    }
                    [.., name, bang, TokenTree::Group(inside)] if is(name, "include") && is(bang, "!") => {
                        if let Some(path) = inside.stream().into_iter().next().as_ref().and_then(string) {
                            self.modules.push(Module {
                                name: String::new(),
                                prefix: String::new(),
                                path: Some(path),
                            });
                        }
                    }
                    [.., TokenTree::Group(inside)] => {
                        open.push((inside.stream(), within, prefix.clone(), item))
                    }
                    [.., word] if is(word, "impl") => {
                        items += 1;
                        item = items;
                    }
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

fn string(token: &TokenTree) -> Option<String> {
    syn::parse2::<syn::LitStr>(token.clone().into()).ok().map(|literal| literal.value())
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
