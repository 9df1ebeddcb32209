//! Guards and effects, by precedence climbing.

use proc_macro2::{Delimiter, TokenTree};

use super::{Cursor, Parse};
use crate::draft::{Aggregate, Effect, Expr, ExprKind, Name, Operator};
use crate::limits::{MAX_DEPTH, too_deep};
use crate::{Diagnostic, Span};

const HELP: &str = "use variables, constants, integers, named values without quotes, Rust's operators, `a.min(b)` and `a.max(b)`";
const METHOD_HELP: &str =
    "an integer has `.min(b)` and `.max(b)`, and an array has `.sum()`, `.count()`, `.any()` and `.all()`";
const IF_HELP: &str = "write `if condition { a } else { b }`";

pub(super) fn expr(cursor: &mut Cursor<'_>) -> Parse<Expr> {
    Ok(binary(cursor, 0, 0)?.expr)
}

pub(super) fn effect(cursor: &mut Cursor<'_>) -> Parse<Effect> {
    let help = "write an effect as `n = 0` or `n += 1`";
    let variable = cursor.name(help)?;
    let index = index(cursor, 0)?.map(|index| index.expr);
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
    Ok(Effect { variable, index, operator, value: expr(cursor)? })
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
        // The least integer has no positive counterpart to negate.
        if let Some(syn::Lit::Int(literal)) = cursor.literal()
            && literal.base10_parse().ok() == Some(i64::MIN.unsigned_abs())
        {
            cursor.position += 1;
            return Tree::new(ExprKind::Integer(i64::MIN), span, 0);
        }
        let inner = unary(cursor, depth + 1)?;
        return Tree::new(ExprKind::Negate(Box::new(inner.expr)), span, inner.height);
    }
    let operand = primary(cursor, span, depth)?;
    if cursor.sees("::") || cursor.sees_group(Delimiter::Parenthesis) {
        return Err(Diagnostic::new(span, "a model has no paths or calls", HELP));
    }
    method_calls(cursor, operand, depth)
}

/// An expression in parentheses, an `if`, a name, an element or a number, which starts at `span`.
fn primary(cursor: &mut Cursor<'_>, span: Span, depth: usize) -> Parse<Tree> {
    if let Some(mut inside) = cursor.group(Delimiter::Parenthesis) {
        inside.whole(HELP, |inside| binary(inside, 0, depth + 1))
    } else if sees_conditional(cursor) {
        conditional(cursor, depth)
    } else if cursor.word(0).is_some() {
        let name = cursor.name(HELP)?;
        match index(cursor, depth)? {
            Some(index) => Tree::new(ExprKind::Element(name, Box::new(index.expr)), span, index.height),
            None => Ok(Tree { expr: name.into(), height: 1 }),
        }
    } else if let Some(syn::Lit::Int(_) | syn::Lit::Float(_)) = cursor.literal() {
        Tree::new(ExprKind::Integer(integer(cursor, HELP)?), span, 0)
    } else if cursor.sees_group(Delimiter::Bracket) {
        Err(cursor
            .expected("a value", "one value fills a whole array, as in `var slots: [bool; 4] = false;`"))
    } else {
        Err(cursor.expected("a value", HELP))
    }
}

/// The index in brackets, if one comes next.
fn index(cursor: &mut Cursor<'_>, depth: usize) -> Parse<Option<Tree>> {
    let Some(mut inside) = cursor.group(Delimiter::Bracket) else { return Ok(None) };
    let index = inside.whole("write one index: `slots[i]`", |inside| binary(inside, 0, depth + 1))?;
    if cursor.sees_group(Delimiter::Bracket) {
        let help = "use one longer array, and work out the index: `cells[row * 3 + column]`";
        return Err(Diagnostic::new(cursor.span(), "an array has one index", help));
    }
    Ok(Some(index))
}

/// Whether `if` and an operand come next. Without one, `if` is a name.
fn sees_conditional(cursor: &Cursor<'_>) -> bool {
    if cursor.word(0).as_deref() != Some("if") {
        return false;
    }
    match (cursor.peek(1), cursor.peek(2)) {
        (Some(TokenTree::Punct(_)), Some(TokenTree::Punct(second))) if second.as_char() == '=' => false,
        (Some(TokenTree::Punct(first)), _) => matches!(first.as_char(), '!' | '-'),
        (next, _) => next.is_some(),
    }
}

/// `if condition { a } else { b }`, with any `else if` in it.
fn conditional(cursor: &mut Cursor<'_>, depth: usize) -> Parse<Tree> {
    let span = cursor.span();
    cursor.eat_word("if");
    let condition = binary(cursor, 0, depth + 1)?;
    let then = block(cursor, depth)?;
    if !cursor.eat_word("else") {
        return Err(Diagnostic::new(span, "this `if` has no `else`", IF_HELP));
    }
    let otherwise =
        if sees_conditional(cursor) { conditional(cursor, depth + 1)? } else { block(cursor, depth)? };
    let height = condition.height.max(then.height).max(otherwise.height);
    let kind = ExprKind::If(Box::new(condition.expr), Box::new(then.expr), Box::new(otherwise.expr));
    Tree::new(kind, span, height)
}

/// One arm of an `if`.
fn block(cursor: &mut Cursor<'_>, depth: usize) -> Parse<Tree> {
    let mut inside = cursor.group(Delimiter::Brace).ok_or_else(|| cursor.expected("`{`", IF_HELP))?;
    let help = "an arm holds one value: write `n = if condition { a } else { b }`";
    inside.whole(help, |inside| binary(inside, 0, depth + 1))
}

/// The rest of `array.sum()`, where `name` is the method's.
fn aggregate(cursor: &mut Cursor<'_>, receiver: Expr, method: Aggregate, name: &Name) -> Parse<Tree> {
    let help = format!("write `array.{name}()`");
    let ExprKind::Name(array) = receiver.kind else {
        return Err(Diagnostic::new(name.span, format!("only an array has `.{name}()`"), help));
    };
    cursor.arguments(&help, |_| Ok(()))?;
    Tree::new(ExprKind::Aggregate(method, Name::at(array, receiver.span)), name.span, 1)
}

/// Each call of a method that follows `tree`.
fn method_calls(cursor: &mut Cursor<'_>, mut tree: Tree, depth: usize) -> Parse<Tree> {
    while !cursor.sees("..") && cursor.eat(".") {
        let name = cursor.name(HELP)?;
        if let Some(method) = Aggregate::ALL.into_iter().find(|method| method.name() == name.text) {
            tree = aggregate(cursor, tree.expr, method, &name)?;
            continue;
        }
        let Some(&method) = Operator::ALL.iter().find(|operator| operator.symbol() == name.text) else {
            return Err(Diagnostic::new(name.span, format!("unknown method `{name}`"), METHOD_HELP));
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
