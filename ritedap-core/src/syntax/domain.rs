//! The types of variables and arguments.

use proc_macro2::Delimiter;

use super::expr::expr;
use super::{Cursor, Parse};
use crate::draft::{Argument, Declared, Domain, Draft, Expr, ExprKind, Name, Operator};
use crate::{Diagnostic, Set};

/// A type. `help` shows the statement that it stands in.
pub(super) fn domain(cursor: &mut Cursor<'_>, help: &str) -> Parse<Domain> {
    let Some(mut inside) = cursor.group(Delimiter::Bracket) else { return scalar(cursor, help) };
    if inside.sees_group(Delimiter::Bracket) {
        let help = "use one longer array, and work out the index: `cells[row * 3 + column]`";
        return Err(Diagnostic::new(inside.span(), "an array cannot hold arrays", help));
    }
    let help = "write an array as `[bool; 4]`, or as `[0..=9; Who]` for one element for each value of a type";
    inside.whole(help, |inside| {
        let element = scalar(inside, help)?;
        inside.expect(";", help)?;
        Ok(Domain::Array(Box::new(element), expr(inside)?))
    })
}

/// Any type but an array.
fn scalar(cursor: &mut Cursor<'_>, help: &str) -> Parse<Domain> {
    if cursor.eat_word("bool") {
        return Ok(Domain::Bool);
    }
    if let Some(mut inside) = cursor.group(Delimiter::Brace) {
        if inside.is_empty() {
            return Err(inside.expected("a name", help));
        }
        let values = inside.whole(help, |inside| inside.commas(expr))?;
        return Ok(match values.iter().map(as_name).collect() {
            Some(names) => Domain::Values(names),
            None => Domain::Listed(values),
        });
    }
    if cursor.is_empty() || cursor.sees(";") || cursor.sees("&") || sees_generic_type(cursor) {
        return Err(cursor.expected("a type of a model", help));
    }
    let low = expr(cursor)?;
    if cursor.eat("..=") {
        return Ok(Domain::Range(low, expr(cursor)?));
    }
    if cursor.eat("..") {
        return Ok(Domain::Range(low, expr(cursor)?.binary(Operator::Subtract, Expr::from(1))));
    }
    as_name(&low).map(Domain::Named).ok_or_else(|| cursor.expected("`..=`", help))
}

/// Whether something like `Vec<u8>` comes next.
fn sees_generic_type(cursor: &mut Cursor<'_>) -> bool {
    cursor.position += 1;
    let is_generic = cursor.sees("<") && !cursor.sees("<<");
    cursor.position -= 1;
    is_generic
}

fn as_name(expr: &Expr) -> Option<Name> {
    match &expr.kind {
        ExprKind::Name(name) => Some(Name::at(name, expr.span)),
        _ => None,
    }
}

/// The arguments in parentheses after the name of an action, if it has any.
pub(super) fn arguments(cursor: &mut Cursor<'_>) -> Parse<Vec<Argument>> {
    let help = "write `action pay(amount: 1..=500, fast: bool, card: { visa, amex });`";
    let Some(mut inside) = cursor.group(Delimiter::Parenthesis) else { return Ok(Vec::new()) };
    if inside.is_empty() {
        return Ok(Vec::new());
    }
    let argument = |cursor: &mut Cursor<'_>| {
        let name = cursor.name(help)?;
        cursor.expect(":", help)?;
        Ok(Argument { name, domain: domain(cursor, help)? })
    };
    inside.whole(help, |inside| inside.commas(argument))
}

/// Makes listed integers of each `{ LOW, HIGH }` whose names are all constants. That is known only once the whole
/// model has been read.
pub(super) fn list_constants(draft: &mut Draft) {
    let mut constants = Set::default();
    for declaration in draft.scopes().iter().flat_map(|scope| &scope.declarations) {
        if matches!(declaration.what, Declared::Constant(_)) {
            constants.insert(declaration.name.text.clone());
        }
    }
    let mut pending = vec![draft];
    while let Some(scope) = pending.pop() {
        for declaration in &mut scope.declarations {
            for argument in &mut declaration.arguments {
                list_if_constant(&mut argument.domain, &constants);
            }
            match &mut declaration.what {
                Declared::Variable(domain, _) | Declared::Type(domain) => {
                    list_if_constant(domain, &constants)
                }
                Declared::Activity(inner) => pending.push(inner),
                _ => {}
            }
        }
    }
}

fn list_if_constant(domain: &mut Domain, constants: &Set<String>) {
    match domain {
        Domain::Array(element, _) => list_if_constant(element, constants),
        Domain::Values(names) if names.iter().all(|name| constants.contains(&name.text)) => {
            *domain = Domain::Listed(names.drain(..).map(Expr::from).collect());
        }
        _ => {}
    }
}
