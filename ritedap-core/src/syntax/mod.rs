//! The parser of the model language and of options, shared by the macros, the library and the command line.
//!
//! It reads tokens by hand, because `syn::Expr` rejects `50%` and `n<-1` and has no limit on depth.

mod attributes;
mod cursor;
mod domain;
mod expr;
mod model;
mod options;

pub use options::SuiteAttribute;

use std::cell::{Cell, RefCell};
use std::str::FromStr;

use proc_macro2::{Span as TokenSpan, TokenStream};

use crate::draft::{Draft, Expr};
use crate::options::OptionName;
use crate::{Diagnostic, Error, ErrorKind, Options, Span};
use cursor::Cursor;

/// Parses tokens, and remembers the token span behind each [`Span`] that it hands out.
#[derive(Debug, Default)]
pub struct Parser {
    first: usize,
    token_spans: RefCell<Vec<TokenSpan>>,
    /// The parts that copies of attributes and edges have added.
    copied: Cell<usize>,
}

/// The contents of one `model!`.
#[derive(Debug)]
pub struct Parsed {
    /// The model. Statements that did not parse are reported when it is checked.
    pub draft: Draft,
    /// The visibility of its module.
    pub visibility: TokenStream,
}

type Parse<T> = Result<T, Diagnostic>;

impl Parser {
    /// A parser that numbers its spans from `first`, for a reader of several files.
    pub fn starting_at(first: usize) -> Self {
        Self { first, ..Self::default() }
    }

    /// The token span behind each [`Span`] that it has handed out, in order.
    pub fn into_spans(self) -> Vec<TokenSpan> {
        self.token_spans.into_inner()
    }

    /// Parses the contents of a `model!`.
    ///
    /// # Errors
    /// If not even the model's kind and name can be read.
    pub fn model(&self, tokens: TokenStream) -> Result<Parsed, Error> {
        model::model(&mut Cursor::new(self, tokens, TokenSpan::call_site()))
            .map_err(|error| Error::new(ErrorKind::Model, [error]))
    }

    /// Parses the arguments of `#[ritedap::tests(..)]`.
    ///
    /// # Errors
    /// With every option that is unknown, repeated or malformed.
    pub fn attribute(&self, tokens: TokenStream) -> Result<SuiteAttribute, Error> {
        options::attribute(&mut Cursor::new(self, tokens, TokenSpan::call_site()))
    }

    /// The token span that a [`Span`] from this parser stands for.
    pub fn token_span(&self, span: Span) -> Option<TokenSpan> {
        let index = span.0?.checked_sub(self.first)?;
        self.token_spans.borrow().get(index).copied()
    }

    fn span(&self, token_span: TokenSpan) -> Span {
        let mut token_spans = self.token_spans.borrow_mut();
        token_spans.push(token_span);
        Span(Some(self.first + token_spans.len() - 1))
    }

    /// Parses all of `text` with `rule`.
    fn text<T>(
        &self,
        text: &str,
        kind: ErrorKind,
        rule: impl FnOnce(&mut Cursor<'_>) -> Parse<T>,
    ) -> Result<T, Error> {
        let Ok(tokens) = text.parse() else {
            let help = "close every bracket and quote, and use only characters that Rust allows";
            return Err(Error::new(kind, [Diagnostic::new(Span(None), "the text is not Rust tokens", help)]));
        };
        let mut cursor = Cursor::new(self, tokens, TokenSpan::call_site());
        let parsed = cursor.whole("remove it, or add what is missing before it", rule);
        parsed.map_err(|error| Error::new(kind, [error]))
    }

    /// The draft in the text of a `model!`. Statements that did not parse are reported when it is checked.
    pub(crate) fn draft(&self, text: &str) -> Result<Draft, Error> {
        Ok(self.text(text, ErrorKind::Model, model::model)?.draft)
    }

    /// Sets one of the planning options from its text, such as `random(seed = 7)` for the order.
    ///
    /// # Errors
    /// If the value is not one that the option takes.
    pub fn option(&self, options: &mut Options, name: OptionName, value: &str) -> Result<(), Error> {
        self.text(value, ErrorKind::Options, |cursor| options::planning(options, name, cursor))
    }
}

/// Parses the contents of a `model!`.
impl FromStr for Draft {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let draft = Parser::default().draft(text)?;
        if !draft.syntax_errors.is_empty() {
            return Err(Error::new(ErrorKind::Model, draft.syntax_errors));
        }
        Ok(draft)
    }
}

/// Parses a guard or a value, such as `n < 3 && vip`.
impl FromStr for Expr {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Parser::default().text(text, ErrorKind::Model, expr::expr)
    }
}

/// Parses options as `#[ritedap::tests]` takes them, such as `order = total_risk, budget = 10min`.
impl FromStr for Options {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Parser::default().text(text, ErrorKind::Options, options::list)
    }
}
