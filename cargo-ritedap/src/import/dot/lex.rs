//! DOT's tokens.

use winnow::ascii::{digit0, digit1, multispace1, till_line_ending};
use winnow::combinator::{alt, delimited, opt, repeat, separated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, one_of, take_till, take_until, take_while};

use crate::Failure;
use crate::import::source::Source;

type Lexed<T> = Result<T, EmptyError>;

/// A token as it is written: an id with its quotes or angle brackets, a keyword, or punctuation.
#[derive(Clone, Copy)]
pub(super) struct Token<'a>(pub &'a str);

/// The tokens of a file, and an empty one after them.
pub(super) fn tokens<'a>(source: &mut Source<'a>) -> Result<Vec<Token<'a>>, Failure> {
    let mut input = source.text;
    let mut tokens = Vec::new();
    while blanks(&mut input).is_ok() && !input.is_empty() {
        let (rest, token) = token.parse_peek(input).map_err(|_| {
            let help = "close every `\"`, `<` and `/*`, and put quotes around an id that is not one word";
            source.error(input, "this is not DOT", help)
        })?;
        tokens.push(Token(token));
        input = rest;
    }
    tokens.push(Token(&source.text[source.text.trim_end().len()..][..0]));
    Ok(tokens)
}

impl Token<'_> {
    /// Whether it is this keyword or punctuation.
    pub fn is(self, word: &str) -> bool {
        self.0.eq_ignore_ascii_case(word)
    }

    pub fn is_id(self) -> bool {
        let is_keyword =
            ["node", "edge", "graph", "digraph", "subgraph", "strict"].iter().any(|word| self.is(word));
        !is_keyword && !self.is("->") && !self.is("--") && !"{}[];,=:".contains(self.0)
    }

    pub fn is_html(self) -> bool {
        self.0.starts_with('<')
    }

    /// The id that it stands for. Only `\"` is an escape here: the others belong to labels.
    pub fn text(self) -> String {
        if self.is_html() {
            return self.0[1..self.0.len() - 1].to_owned();
        }
        let pieces = strings.parse(self.0).map(|pieces| pieces.concat());
        pieces.map_or_else(|_| self.0.to_owned(), |text| text.replace("\\\"", "\"").replace("\\\n", ""))
    }
}

fn blanks(input: &mut &str) -> Lexed<()> {
    let line = (alt(("//", "#")), till_line_ending).void();
    repeat(0.., alt((multispace1.void(), line, ("/*", take_until(0.., "*/"), "*/").void()))).parse_next(input)
}

fn token<'i>(input: &mut &'i str) -> Lexed<&'i str> {
    let numeral = (opt('-'), alt((('.', digit1).void(), (digit1, opt(('.', digit0))).void())));
    let word = take_while(1.., |c: char| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii());
    let punctuation = alt(("->", "--", one_of(['{', '}', '[', ']', ';', ',', '=', ':']).take()));
    alt((punctuation, numeral.take(), word, strings.take(), html.take())).parse_next(input)
}

/// `"a" + "b"`.
fn strings<'i>(input: &mut &'i str) -> Lexed<Vec<&'i str>> {
    let inside = repeat::<_, _, (), _, _>(0.., alt((take_till(1.., ['"', '\\']).void(), ('\\', any).void())));
    separated(1.., delimited('"', inside.take(), '"'), (blanks, '+', blanks)).parse_next(input)
}

fn html(input: &mut &str) -> Lexed<()> {
    '<'.parse_next(input)?;
    let mut depth = 1_usize;
    while depth > 0 {
        let (_, bracket) = (take_till(0.., ['<', '>']), any).parse_next(input)?;
        depth = if bracket == '<' { depth + 1 } else { depth - 1 };
    }
    Ok(())
}
