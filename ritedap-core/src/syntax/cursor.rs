//! A position in a flat list of tokens.

use proc_macro2::{Delimiter, Group, Spacing, Span as TokenSpan, TokenStream, TokenTree};

use super::{Parse, Parser};
use crate::draft::{Attributes, Edge, Name};
use crate::{Diagnostic, Limits, Span};

pub(super) struct Cursor<'p> {
    parser: &'p Parser,
    tokens: Vec<TokenTree>,
    pub position: usize,
    /// What to blame when the tokens run out.
    end: TokenSpan,
}

impl<'p> Cursor<'p> {
    pub fn new(parser: &'p Parser, stream: TokenStream, end: TokenSpan) -> Self {
        let tokens = without_invisible_groups(stream);
        let end = tokens.last().map_or(end, TokenTree::span);
        Self { parser, tokens, position: 0, end }
    }

    pub fn peek(&self, ahead: usize) -> Option<&TokenTree> {
        self.tokens.get(self.position + ahead)
    }

    pub fn is_empty(&self) -> bool {
        self.position >= self.tokens.len()
    }

    /// The tokens from `start` up to here.
    pub fn since(&self, start: usize) -> &[TokenTree] {
        &self.tokens[start..self.position]
    }

    pub fn span(&self) -> Span {
        self.parser.span(self.peek(0).map_or(self.end, TokenTree::span))
    }

    /// Attributes for one of the names or edges of a statement. Copies could fill the memory, so past the
    /// limit on parts they are empty, and the model is refused.
    pub fn copy(&self, attributes: &Attributes) -> Attributes {
        if self.is_past_limit() {
            return Attributes::default();
        }
        self.parser.copied.update(|parts| parts + attributes.parts());
        attributes.clone()
    }

    /// An edge for a further label of its statement, or `None` past the limit on parts.
    pub fn copy_edge(&self, edge: &Edge) -> Option<Edge> {
        if self.is_past_limit() {
            return None;
        }
        self.parser.copied.update(|parts| parts.saturating_add(edge.parts(1)));
        Some(edge.clone())
    }

    /// Whether the copies alone are past the limit on parts.
    pub fn is_past_limit(&self) -> bool {
        self.parser.copied.get() > Limits::DEFAULT.parts
    }

    pub fn expected(&self, what: &str, help: &str) -> Diagnostic {
        let found = match self.peek(0) {
            None => String::new(),
            Some(TokenTree::Group(_)) => ", found a bracket".to_owned(),
            Some(token) => format!(", found `{token}`"),
        };
        Diagnostic::new(self.span(), format!("expected {what}{found}"), help)
    }

    /// Applies `rule`, which must use up the tokens.
    pub fn whole<T>(&mut self, help: &str, rule: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        let value = rule(self)?;
        if self.is_empty() { Ok(value) } else { Err(self.expected("nothing more", help)) }
    }

    /// Whether the punctuation `symbol` comes next.
    pub fn sees(&self, symbol: &str) -> bool {
        for (i, &byte) in symbol.as_bytes().iter().enumerate() {
            let Some(TokenTree::Punct(punct)) = self.peek(i) else { return false };
            if punct.as_char() != char::from(byte) {
                return false;
            }
            let is_last = i + 1 == symbol.len();
            if !is_last && punct.spacing() != Spacing::Joint {
                return false;
            }
        }
        true
    }

    /// Moves past the punctuation `symbol` if it comes next, and says whether it did.
    pub fn eat(&mut self, symbol: &str) -> bool {
        let seen = self.sees(symbol);
        if seen {
            self.position += symbol.len();
        }
        seen
    }

    pub fn expect(&mut self, symbol: &str, help: &str) -> Parse<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"), help)) }
    }

    pub fn word(&self, ahead: usize) -> Option<String> {
        match self.peek(ahead)? {
            TokenTree::Ident(ident) => Some(ident.to_string()),
            _ => None,
        }
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let seen = self.word(0).is_some_and(|next| next == word);
        if seen {
            self.position += 1;
        }
        seen
    }

    /// Moves past the next token, which `text` stands for.
    fn take(&mut self, text: String) -> Name {
        let name = Name::at(text, self.span());
        self.position += 1;
        name
    }

    pub fn name(&mut self, help: &str) -> Parse<Name> {
        let word = self.word(0).ok_or_else(|| self.expected("a name", help))?;
        match word.strip_prefix("r#") {
            Some(raw) => Ok(self.take(raw.to_owned())),
            None => Ok(self.take(word)),
        }
    }

    /// A literal as it is written, with its sign and suffix.
    pub fn number(&mut self, help: &str) -> Parse<Name> {
        let sign = if self.eat("-") { "-" } else { "" };
        match self.peek(0) {
            Some(TokenTree::Literal(literal)) => Ok(self.take(format!("{sign}{literal}"))),
            _ => Err(self.expected("a number", help)),
        }
    }

    pub fn literal(&self) -> Option<syn::Lit> {
        match self.peek(0)? {
            TokenTree::Literal(literal) => Some(syn::Lit::new(literal.clone())),
            _ => None,
        }
    }

    pub fn string(&mut self, help: &str) -> Parse<Name> {
        match self.literal() {
            Some(syn::Lit::Str(text)) => Ok(self.take(text.value())),
            _ => Err(self.expected("text in double quotes", help)),
        }
    }

    /// Whether the next token is such a group.
    pub fn sees_group(&self, delimiter: Delimiter) -> bool {
        matches!(self.peek(0), Some(TokenTree::Group(group)) if group.delimiter() == delimiter)
    }

    /// The inside of the next token, if it is such a group.
    pub fn group(&mut self, delimiter: Delimiter) -> Option<Self> {
        let inside = match self.peek(0)? {
            TokenTree::Group(group) if group.delimiter() == delimiter => {
                Self::new(self.parser, group.stream(), group.span())
            }
            _ => return None,
        };
        self.position += 1;
        Some(inside)
    }

    /// The inside of the parentheses that must come next, parsed with `rule`.
    pub fn arguments<T>(&mut self, help: &str, rule: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        let mut inside = self.group(Delimiter::Parenthesis).ok_or_else(|| self.expected("`(`", help))?;
        inside.whole(help, rule)
    }

    /// One or more items with commas between them, and perhaps one after them.
    pub fn commas<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") && !self.is_empty() && !self.sees(";") {
            items.push(item(self)?);
        }
        Ok(items)
    }
}

/// Unwraps the invisible groups that `macro_rules!` puts around what it substitutes. An expression gets parentheses
/// instead, so that it stays one operand.
fn without_invisible_groups(stream: TokenStream) -> Vec<TokenTree> {
    let mut tokens = Vec::new();
    let mut stack = vec![stream.into_iter()];
    while let Some(stream) = stack.last_mut() {
        match stream.next() {
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::None => {
                if let Ok(syn::Expr::Binary(_) | syn::Expr::Unary(_)) = syn::parse2(group.stream()) {
                    let mut operand = Group::new(Delimiter::Parenthesis, group.stream());
                    operand.set_span(group.span());
                    tokens.push(operand.into());
                } else {
                    stack.push(group.stream().into_iter());
                }
            }
            Some(token) => tokens.push(token),
            None => {
                stack.pop();
            }
        }
    }
    tokens
}
