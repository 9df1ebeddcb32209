//! Guards and effects, by precedence climbing.

use proc_macro2::{Delimiter, TokenTree};

use super::{Cursor, Parse};
use crate::draft::{Effect, Expr, ExprKind, Operator};
use crate::limits::{MAX_DEPTH, too_deep};
use crate::{Diagnostic, Span};

const HELP: &str = "use variables, constants, integers, named values without quotes, Rust's operators, `a.min(b)` and `a.max(b)`";

pub(super) fn expr(cursor: &mut Cursor<'_>) -> Parse<Expr> {
    binary(cursor, 0, 0).map(|(expr, _)| expr)
}

pub(super) fn effect(cursor: &mut Cursor<'_>) -> Parse<Effect> {
    let help = "write an effect as `n = 0` or `n += 1`";
    let variable = cursor.name(help)?;
    let assigns =
        |operator: &Operator| !operator.compares() && operator.precedence() > Operator::And.precedence();
    let operator = infix(cursor).filter(assigns);
    cursor.position += operator.map_or(0, |operator| operator.symbol().len());
    if cursor.sees("==") {
        return Err(Diagnostic::new(cursor.span(), "`==` compares, but an effect assigns", help));
    }
    cursor.expect("=", help)?;
    Ok(Effect { variable, operator, value: expr(cursor)? })
}

/// An expression and the height of its tree, which bounds every later recursion over it.
type Tree = (Expr, usize);

fn node(kind: ExprKind, span: Span, height: usize) -> Parse<Tree> {
    if height > MAX_DEPTH { Err(too_deep(span)) } else { Ok((Expr { kind, span }, height + 1)) }
}

fn infix(cursor: &Cursor<'_>) -> Option<Operator> {
    Operator::ALL.iter().copied().find(|operator| cursor.sees(operator.symbol()))
}

fn binary(cursor: &mut Cursor<'_>, loosest: u8, depth: usize) -> Parse<Tree> {
    let mut left = unary(cursor, depth)?;
    let mut compared = false;
    while let Some(operator) = infix(cursor).filter(|operator| operator.precedence() >= loosest) {
        let span = cursor.span();
        if compared && operator.compares() {
            return Err(Diagnostic::new(span, "comparisons cannot be chained", "write `a < b && b < c`"));
        }
        compared = operator.compares();
        cursor.position += operator.symbol().len();
        left = combine(operator, span, left, binary(cursor, operator.precedence() + 1, depth + 1)?)?;
    }
    Ok(left)
}

fn combine(operator: Operator, span: Span, left: Tree, right: Tree) -> Parse<Tree> {
    node(ExprKind::Binary(operator, Box::new(left.0), Box::new(right.0)), span, left.1.max(right.1))
}

fn unary(cursor: &mut Cursor<'_>, depth: usize) -> Parse<Tree> {
    let span = cursor.span();
    if depth > MAX_DEPTH {
        return Err(too_deep(span));
    }
    for (symbol, wrap) in [("!", ExprKind::Not as fn(_) -> _), ("-", ExprKind::Negate)] {
        if cursor.eat(symbol) {
            let (inner, height) = unary(cursor, depth + 1)?;
            return node(wrap(Box::new(inner)), span, height);
        }
    }
    let mut tree = if let Some(mut inside) = cursor.group(Delimiter::Parenthesis) {
        inside.whole(HELP, |inside| binary(inside, 0, depth + 1))?
    } else if cursor.word(0).is_some() {
        (cursor.name(HELP)?.into(), 1)
    } else if let Some(syn::Lit::Int(_) | syn::Lit::Float(_)) = cursor.literal() {
        node(ExprKind::Integer(integer(cursor, HELP)?), span, 0)?
    } else {
        return Err(cursor.expected("a value", HELP));
    };
    if cursor.sees("::") || matches!(cursor.peek(0), Some(TokenTree::Group(_))) {
        return Err(Diagnostic::new(span, "a model has no paths, calls or indices", HELP));
    }
    while !cursor.sees("..") && cursor.eat(".") {
        let name = cursor.name(HELP)?;
        let Some(&method) = Operator::ALL.iter().find(|operator| operator.symbol() == name.text) else {
            return Err(Diagnostic::new(name.span, format!("unknown method `{name}`"), HELP));
        };
        tree =
            combine(method, name.span, tree, cursor.arguments(HELP, |inside| binary(inside, 0, depth + 1))?)?;
    }
    Ok(tree)
}

pub(super) fn integer<T: std::str::FromStr<Err: std::fmt::Display>>(
    cursor: &mut Cursor<'_>,
    help: &str,
) -> Parse<T> {
    let literal = match cursor.literal() {
        Some(syn::Lit::Int(literal)) if literal.suffix().is_empty() => literal,
        _ => return Err(cursor.expected("a whole number", help)),
    };
    let value = literal.base10_parse();
    let value = value.map_err(|_| {
        Diagnostic::new(cursor.span(), format!("`{literal}` is out of range"), "use a smaller number")
    });
    cursor.position += 1;
    value
}
