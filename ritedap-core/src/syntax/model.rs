//! Statements. One that does not parse is noted and skipped, so that one build shows every fault.

use proc_macro2::{Delimiter, TokenTree};

use super::attributes::attributes;
use super::expr::{effect, expr};
use super::{Cursor, Parse, Parsed};
use crate::draft::{Attributes, Declared, Domain, Draft, Edge, Expr, Guard, Kind, Operator, Waypoint};
use crate::limits::{MAX_DEPTH, too_deep, too_many_parts};
use crate::text::suggest;
use crate::{Diagnostic, Limits};

const KEYWORDS: [&str; 10] =
    ["action", "decision", "state", "fork", "join", "call", "activity", "var", "const", "scenario"];

pub(super) fn model(cursor: &mut Cursor<'_>) -> Parse<Parsed> {
    let help = "write `activity name { ... }` or `lts name { ... }`";
    let mut errors = Vec::new();
    let attributes = attributes(cursor, &mut errors);
    let start = cursor.position;
    if cursor.eat_word("pub") {
        let _restriction = cursor.group(Delimiter::Parenthesis);
    }
    let visibility = cursor.since(start).iter().cloned().collect();
    let kind = match () {
        () if cursor.eat_word("activity") => Kind::Activity,
        () if cursor.eat_word("lts") => Kind::Lts,
        () => return Err(cursor.expected("`activity` or `lts`", help)),
    };
    let mut draft = Draft { attributes, ..Draft::new(kind, cursor.name(help)?) };
    let mut body = cursor.group(Delimiter::Brace).ok_or_else(|| cursor.expected("`{`", help))?;
    statements(&mut body, &mut draft, 0);
    if cursor.is_overgrown() {
        return Err(too_many_parts(draft.name.span, Limits::DEFAULT.parts));
    }
    cursor.eat(";");
    if !cursor.is_empty() {
        errors.push(cursor.expected("nothing after the model", "give each model a `model!` of its own"));
        while !cursor.is_empty() {
            cursor.position += 1;
        }
    }
    draft.syntax_errors.append(&mut errors);
    Ok(Parsed { draft, visibility })
}

fn statements(cursor: &mut Cursor<'_>, draft: &mut Draft, depth: usize) {
    while !cursor.is_empty() && !cursor.is_overgrown() {
        if cursor.eat(";") {
            continue;
        }
        let attributes = attributes(cursor, &mut draft.syntax_errors);
        let start = cursor.position;
        if let Err(error) = statement(cursor, draft, attributes, depth) {
            draft.syntax_errors.push(error);
            cursor.position = start;
            skip(cursor, draft);
        }
    }
}

/// Moves past a statement that did not parse, and keeps what can be known of it. One that is still being typed
/// has no `;`, so it also ends at the next declaration.
fn skip(cursor: &mut Cursor<'_>, draft: &mut Draft) {
    let start = cursor.position;
    let is_declaration = |cursor: &Cursor<'_>| {
        cursor.word(0).is_some_and(|word| KEYWORDS.contains(&word.as_str())) && cursor.word(1).is_some()
    };
    while !cursor.is_empty() && !cursor.eat(";") && (cursor.position == start || !is_declaration(cursor)) {
        let Ok(node) = cursor.name("") else {
            cursor.position += 1;
            continue;
        };
        let inside = if cursor.eat("-") { cursor.group(Delimiter::Bracket) } else { None };
        draft
            .unparsed_outcomes
            .extend(inside.and_then(|mut inside| Some((node.text, inside.name("").ok()?))));
    }
    note_words(cursor.since(start), &mut draft.unparsed_names);
}

fn note_words(tokens: &[TokenTree], words: &mut Vec<String>) {
    let mut tokens = tokens.to_vec();
    while let Some(token) = tokens.pop() {
        match token {
            TokenTree::Group(group) => tokens.extend(group.stream()),
            token => words.push(token.to_string()),
        }
    }
}

fn statement(cursor: &mut Cursor<'_>, draft: &mut Draft, attributes: Attributes, depth: usize) -> Parse<()> {
    // Only a declaration opens with two words, which leaves the keywords free as names.
    if cursor.word(0).is_none() || cursor.word(1).is_none() {
        edges(cursor, draft, &attributes)?;
        let help = match () {
            () if cursor.sees(":") => "put the label in the arrow: `a -[label]-> b;`",
            () if cursor.sees(",") || cursor.sees("|") => "give each target an edge of its own",
            () => "end each statement with `;`, and join nodes with `->`",
        };
        return cursor.expect(";", help);
    }
    let keyword = cursor.name("")?;
    let plain = [Declared::Action, Declared::Decision, Declared::State, Declared::Fork, Declared::Join];
    if let Some(what) = plain.into_iter().find(|what| what.keyword() == keyword.text) {
        for name in cursor.commas(|cursor| cursor.name("list names with commas between them"))? {
            *draft.declare(name, what.clone()) = cursor.copy(&attributes);
        }
        let help = match cursor.peek(0) {
            Some(TokenTree::Group(_)) => {
                "declare the name alone: data goes in a `var`, which methods take by name"
            }
            _ => "end each statement with `;`, and put commas between names",
        };
        return cursor.expect(";", help);
    }
    let name = cursor.name("")?;
    let what = match keyword.text.as_str() {
        "activity" => {
            let help = "write `activity name { ... }`";
            let mut body = cursor.group(Delimiter::Brace).ok_or_else(|| cursor.expected("`{`", help))?;
            if depth >= MAX_DEPTH {
                return Err(too_deep(name.span));
            }
            let mut inner = Draft { attributes, ..Draft::activity(name.clone()) };
            statements(&mut body, &mut inner, depth + 1);
            draft.unparsed_names.extend(std::mem::take(&mut inner.unparsed_names));
            draft.syntax_errors.extend(std::mem::take(&mut inner.syntax_errors));
            draft.declare(name, Declared::Activity(Box::new(inner)));
            return Ok(());
        }
        "call" => {
            let help = "write `call node: activity;` or `call node: action;`";
            cursor.expect(":", help)?;
            Declared::Call(cursor.name(help)?)
        }
        "var" => Declared::Variable(domain(cursor)?, cursor.eat("=").then(|| expr(cursor)).transpose()?),
        "const" => {
            cursor.expect("=", "write `const LIMIT = 3;`, with no type")?;
            Declared::Constant(expr(cursor)?)
        }
        "scenario" => {
            cursor.expect(":", "write `scenario name: action, decision.outcome;`")?;
            Declared::Pin(cursor.commas(waypoint)?)
        }
        word => {
            let help = format!("{} (an edge needs `->` between its nodes)", suggest(word, KEYWORDS));
            return Err(Diagnostic::new(keyword.span, format!("unknown statement `{word}`"), help));
        }
    };
    let is_pin = matches!(what, Declared::Pin(_));
    *draft.declare(name, what) = attributes;
    cursor.expect(
        ";",
        if is_pin {
            "put commas between the stops, and `;` after them"
        } else {
            "end each statement with `;`"
        },
    )
}

fn domain(cursor: &mut Cursor<'_>) -> Parse<Domain> {
    let help = "write `var n: 0..=3 = 0;`, `var vip: bool = false;` or `var tier: { basic, gold } = basic;`, or leave out the `= ..` to try every value";
    cursor.expect(":", help)?;
    if cursor.eat_word("bool") {
        return Ok(Domain::Bool);
    }
    if let Some(mut values) = cursor.group(Delimiter::Brace) {
        return values.whole(help, |values| values.commas(|values| values.name(help))).map(Domain::Values);
    }
    let low = expr(cursor)?;
    if cursor.eat("..=") {
        return Ok(Domain::Range(low, expr(cursor)?));
    }
    if cursor.eat("..") {
        return Ok(Domain::Range(low, expr(cursor)?.binary(Operator::Subtract, Expr::from(1))));
    }
    Err(cursor.expected("`..=`", help))
}

pub(super) fn waypoint(cursor: &mut Cursor<'_>) -> Parse<Waypoint> {
    let help = "name an action, a node, `decision.outcome` or `state.action`";
    Ok(Waypoint { name: cursor.name(help)?, label: cursor.eat(".").then(|| cursor.name(help)).transpose()? })
}

fn edges(cursor: &mut Cursor<'_>, draft: &mut Draft, attributes: &Attributes) -> Parse<()> {
    let help = "write a declaration such as `action a;`, or an edge such as `a -> b;` or `a -[label]-> b;`";
    let mut from = vec![cursor.name(help)?];
    while cursor.eat("|") {
        from.push(cursor.name(help)?);
    }
    loop {
        let mut edge = Edge { from, attributes: cursor.copy(attributes), ..Edge::default() };
        if !cursor.eat("->") {
            if !cursor.eat("-") {
                return Err(cursor.expected("`->`", help));
            }
            let mut inside =
                cursor.group(Delimiter::Bracket).ok_or_else(|| cursor.expected("`[` or `>`", help))?;
            label(&mut inside, &mut edge)?;
            cursor.expect("->", help)?;
        }
        edge.to = cursor.name(help)?;
        from = vec![edge.to.clone()];
        draft.edges.push(edge);
        if !cursor.sees("-") {
            return Ok(());
        }
    }
}

fn label(cursor: &mut Cursor<'_>, edge: &mut Edge) -> Parse<()> {
    // `if` is a label unless a condition follows it.
    let guard_first = cursor.word(0).is_some_and(|word| word == "if")
        && match cursor.peek(1) {
            Some(TokenTree::Ident(word)) => word != "if" && word != "else",
            Some(TokenTree::Punct(punct)) => punct.as_char() != '=',
            other => other.is_some(),
        };
    if !guard_first && !cursor.sees("=>") {
        edge.label = Some(cursor.name("write `-[label if guard => effects]->`, or a plain `->`")?);
    }
    let span = cursor.span();
    if cursor.eat_word("if") {
        edge.guard = Guard::If(expr(cursor)?);
    } else if cursor.eat_word("else") {
        edge.guard = Guard::Else(span);
    }
    if cursor.eat("=>") {
        let help =
            "put commas between effects, and the guard before them: `-[go if n < 3 => n += 1, m = 0]->`";
        edge.effects = cursor.whole(help, |cursor| cursor.commas(effect))?;
    }
    match edge.guard {
        _ if cursor.is_empty() => Ok(()),
        Guard::If(_) => Err(cursor.expected(
            "an operator, `=>` or `]`",
            "a guard compares with `==`, and joins conditions with `&&` and `||`",
        )),
        _ => {
            Err(cursor
                .expected("`if`, `=>` or `]`", "an edge has one label: `-[label if guard => effects]->`"))
        }
    }
}
