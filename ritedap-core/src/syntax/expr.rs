//! Guards and effects, by precedence climbing.

use proc_macro2::{Delimiter, TokenTree};

use super::{Cursor, Parse};
use crate::draft::{Effect, Expr, ExprKind, Operator};
use crate::limits::{MAX_DEPTH, too_deep};
use crate::{Diagnostic, Span};

const HELP: &str = "use variables, constants, integers, named values without quotes, Rust's operators, `a.min(b)` and `a.max(b)`";

pub(super) fn expr(cursor: &mut Cursor<'_>) -> Parse<Expr> {
    Ok(binary(cursor, 0, 0)?.expr)
}

pub(super) fn effect(cursor: &mut Cursor<'_>) -> Parse<Effect> {
    let help = "write an effect as `n = 0` or `n += 1`";
    let variable = cursor.name(help)?;
    let assigns =
        |operator: &Operator| !operator.compares() && operator.precedence() > Operator::And.precedence();
    let operator = infix(cursor).filter(assigns);
    if let Some(operator) = operator {
        cursor.position += operator.symbol().len();
    }
    if cursor.sees("==") {
        return Err(Diagnostic::new(cursor.span(), "`==` compares, but an effect assigns", help));
    }
    cursor.expect("=", help)?;
    Ok(Effect { variable, operator, value: expr(cursor)? })
}

/// An expression and the height of its tree, which bounds every later recursion over it.
struct Tree {
    expr: Expr,
    height: usize,
}

impl Tree {
    /// A node on top of operands, of which the highest has `operand_height`.
    fn new(kind: ExprKind, span: Span, operand_height: usize) -> Parse<Self> {
        if operand_height > MAX_DEPTH {
            return Err(too_deep(span));
        }
        Ok(Self { expr: Expr { kind, span }, height: operand_height + 1 })
    }

    fn binary(operator: Operator, span: Span, left: Self, right: Self) -> Parse<Self> {
        let kind = ExprKind::Binary(operator, Box::new(left.expr), Box::new(right.expr));
        Self::new(kind, span, left.height.max(right.height))
    }
}

fn infix(cursor: &Cursor<'_>) -> Option<Operator> {
    Operator::ALL.iter().copied().find(|operator| cursor.sees(operator.symbol()))
}

/// Operands, and the operators between them that have at least `min_precedence`.
fn binary(cursor: &mut Cursor<'_>, min_precedence: u8, depth: usize) -> Parse<Tree> {
    let mut left = unary(cursor, depth)?;
    let mut follows_comparison = false;
    while let Some(operator) = infix(cursor)
        && operator.precedence() >= min_precedence
    {
        let span = cursor.span();
        if follows_comparison && operator.compares() {
            return Err(Diagnostic::new(span, "comparisons cannot be chained", "write `a < b && b < c`"));
        }
        follows_comparison = operator.compares();
        cursor.position += operator.symbol().len();
        let right = binary(cursor, operator.precedence() + 1, depth + 1)?;
        left = Tree::binary(operator, span, left, right)?;
    }
    Ok(left)
}

fn unary(cursor: &mut Cursor<'_>, depth: usize) -> Parse<Tree> {
    let span = cursor.span();
    if depth > MAX_DEPTH {
        return Err(too_deep(span));
    }
    if cursor.eat("!") {
        let inner = unary(cursor, depth + 1)?;
        return Tree::new(ExprKind::Not(Box::new(inner.expr)), span, inner.height);
    }
    if cursor.eat("-") {
        let inner = unary(cursor, depth + 1)?;
        return Tree::new(ExprKind::Negate(Box::new(inner.expr)), span, inner.height);
    }
    let operand = primary(cursor, span, depth)?;
    if cursor.sees("::") || matches!(cursor.peek(0), Some(TokenTree::Group(_))) {
        return Err(Diagnostic::new(span, "a model has no paths, calls or indices", HELP));
    }
    method_calls(cursor, operand, depth)
}

/// An expression in parentheses, a name or a number, which starts at `span`.
fn primary(cursor: &mut Cursor<'_>, span: Span, depth: usize) -> Parse<Tree> {
    if let Some(mut inside) = cursor.group(Delimiter::Parenthesis) {
        inside.whole(HELP, |inside| binary(inside, 0, depth + 1))
    } else if cursor.word(0).is_some() {
        Ok(Tree { expr: cursor.name(HELP)?.into(), height: 1 })
    } else if let Some(syn::Lit::Int(_) | syn::Lit::Float(_)) = cursor.literal() {
        Tree::new(ExprKind::Integer(integer(cursor, HELP)?), span, 0)
    } else {
        Err(cursor.expected("a value", HELP))
    }
}

/// Each `.min(..)` and `.max(..)` that follows `tree`.
fn method_calls(cursor: &mut Cursor<'_>, mut tree: Tree, depth: usize) -> Parse<Tree> {
    while !cursor.sees("..") && cursor.eat(".") {
        let name = cursor.name(HELP)?;
        let Some(&method) = Operator::ALL.iter().find(|operator| operator.symbol() == name.text) else {
            return Err(Diagnostic::new(name.span, format!("unknown method `{name}`"), HELP));
        };
        let argument = cursor.arguments(HELP, |inside| binary(inside, 0, depth + 1))?;
        tree = Tree::binary(method, name.span, tree, argument)?;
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
