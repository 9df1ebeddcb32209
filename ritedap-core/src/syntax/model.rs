//! Statements. One that does not parse is noted and skipped, so that one build shows every error.

use proc_macro2::{Delimiter, TokenTree};

use super::attributes::attributes;
use super::domain::{arguments, domain, list_constants};
use super::expr::{effect, expr};
use super::{Cursor, Parse, Parsed};
use crate::draft::{
    Attributes, Declared, Draft, Edge, Effect, Expr, Guard, Kind, Name, Pin, Property, PropertyKind,
    UnparsedOutcome, Waypoint,
};
use crate::limits::{MAX_DEPTH, too_deep, too_many_parts};
use crate::text::suggest;
use crate::{Diagnostic, Limits};

const KEYWORDS: [&str; 13] = [
    "action", "decision", "state", "fork", "join", "call", "activity", "var", "const", "type", "always",
    "assume", "scenario",
];

pub(super) fn model(cursor: &mut Cursor<'_>) -> Parse<Parsed> {
    let help = "write `activity name { ... }` or `lts name { ... }`";
    let mut errors = Vec::new();
    let attributes = attributes(cursor, &mut errors);
    let start = cursor.position;
    if cursor.eat_word("pub") {
        let _restriction = cursor.group(Delimiter::Parenthesis);
    }
    let visibility = cursor.since(start).iter().cloned().collect();
    let kind = if cursor.eat_word("activity") {
        Kind::Activity
    } else if cursor.eat_word("lts") {
        Kind::Lts
    } else {
        return Err(cursor.expected("`activity` or `lts`", help));
    };
    let mut draft = Draft { attributes, ..Draft::new(kind, cursor.name(help)?) };
    let mut body = cursor.group(Delimiter::Brace).ok_or_else(|| cursor.expected("`{`", help))?;
    statements(&mut body, &mut draft, 0);
    if cursor.is_past_limit() {
        return Err(too_many_parts(draft.name.span, Limits::DEFAULT.parts));
    }
    list_constants(&mut draft);
    cursor.eat(";");
    if !cursor.is_empty() {
        let help = if cursor.word(0).as_deref() == Some("scenario") {
            "move the pin inside the model's braces"
        } else {
            "give each model a `model!` of its own"
        };
        errors.push(cursor.expected("nothing after the model", help));
        while !cursor.is_empty() {
            cursor.position += 1;
        }
    }
    draft.syntax_errors.append(&mut errors);
    Ok(Parsed { draft, visibility })
}

fn statements(cursor: &mut Cursor<'_>, draft: &mut Draft, depth: usize) {
    while !cursor.is_empty() && !cursor.is_past_limit() {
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
    while !cursor.is_empty() && !cursor.eat(";") {
        if cursor.position > start && sees_declaration(cursor) {
            break;
        }
        let Ok(node) = cursor.name("") else {
            cursor.position += 1;
            continue;
        };
        if cursor.eat("-")
            && let Some(mut inside) = cursor.group(Delimiter::Bracket)
            && let Ok(outcome) = inside.name("")
        {
            draft.unparsed_outcomes.push(UnparsedOutcome { decision: node.text, outcome });
        }
    }
    collect_words(cursor.since(start), &mut draft.unparsed_names);
}

/// Whether a keyword and a name come next.
fn sees_declaration(cursor: &Cursor<'_>) -> bool {
    cursor.word(0).is_some_and(|word| KEYWORDS.contains(&word.as_str())) && cursor.word(1).is_some()
}

fn collect_words(tokens: &[TokenTree], words: &mut Vec<String>) {
    let mut tokens = tokens.to_vec();
    while let Some(token) = tokens.pop() {
        match token {
            TokenTree::Group(group) => tokens.extend(group.stream()),
            token => words.push(token.to_string()),
        }
    }
}

fn statement(cursor: &mut Cursor<'_>, draft: &mut Draft, attributes: Attributes, depth: usize) -> Parse<()> {
    if let Some(kind) = property_kind(cursor) {
        cursor.position += 1;
        let condition = expr(cursor)?;
        cursor.expect(";", "compare with `==`, join conditions with `&&` and `||`, and end with `;`")?;
        draft.properties.push(Property { kind, condition, attributes });
        return Ok(());
    }
    // Only a declaration opens with two words, which leaves the keywords free as names.
    if cursor.word(0).is_none() || cursor.word(1).is_none() {
        edges(cursor, draft, &attributes)?;
        let help = if cursor.sees(":") {
            "put the label in the arrow: `a -[label]-> b;`"
        } else if cursor.sees(",") || cursor.sees("|") {
            "give each target an edge of its own"
        } else {
            "end each statement with `;`, and join nodes with `->`"
        };
        return cursor.expect(";", help);
    }
    let keyword = cursor.name("")?;
    match keyword.text.as_str() {
        "action" => actions(cursor, draft, &attributes),
        "decision" => name_list(cursor, draft, &attributes, &Declared::Decision),
        "state" => name_list(cursor, draft, &attributes, &Declared::State),
        "fork" => name_list(cursor, draft, &attributes, &Declared::Fork),
        "join" => name_list(cursor, draft, &attributes, &Declared::Join),
        "activity" => nested_activity(cursor, draft, attributes, depth),
        _ => definition(cursor, draft, attributes, &keyword),
    }
}

/// Which property comes next, if one does. Before an arrow or a `|`, its keyword is the name of a node.
fn property_kind(cursor: &Cursor<'_>) -> Option<PropertyKind> {
    let kind = match cursor.word(0)?.as_str() {
        "always" => PropertyKind::Always,
        "assume" => PropertyKind::Assume,
        _ => return None,
    };
    let is_edge = match (cursor.peek(1), cursor.peek(2)) {
        (Some(TokenTree::Punct(first)), second) if first.as_char() == '-' => match second {
            Some(TokenTree::Punct(second)) => second.as_char() == '>',
            Some(TokenTree::Group(second)) => second.delimiter() == Delimiter::Bracket,
            _ => false,
        },
        (Some(TokenTree::Punct(first)), _) => first.as_char() == '|',
        _ => false,
    };
    if is_edge { None } else { Some(kind) }
}

/// The rest of `action a, b(n: 0..=3);`.
fn actions(cursor: &mut Cursor<'_>, draft: &mut Draft, attributes: &Attributes) -> Parse<()> {
    let action = |cursor: &mut Cursor<'_>| {
        Ok((cursor.name("list names with commas between them")?, arguments(cursor)?))
    };
    for (name, arguments) in cursor.commas(action)? {
        let arguments = arguments.into_iter().map(|argument| (argument.name, argument.domain));
        *draft.action_with(name, arguments) = cursor.copy(attributes);
    }
    let help = match cursor.peek(0) {
        Some(TokenTree::Group(_)) => "an action has no body here: that is its method, in the impl",
        _ => "end each statement with `;`, and put commas between names",
    };
    cursor.expect(";", help)
}

/// The rest of a statement such as `state a, b;`.
fn name_list(
    cursor: &mut Cursor<'_>,
    draft: &mut Draft,
    attributes: &Attributes,
    what: &Declared,
) -> Parse<()> {
    for name in cursor.commas(|cursor| cursor.name("list names with commas between them"))? {
        *draft.declare(name, what.clone()) = cursor.copy(attributes);
    }
    let help = match cursor.peek(0) {
        Some(TokenTree::Group(_)) => "declare the name alone: only an action has arguments",
        _ => "end each statement with `;`, and put commas between names",
    };
    cursor.expect(";", help)
}

/// The rest of `activity name { ... }`.
fn nested_activity(
    cursor: &mut Cursor<'_>,
    draft: &mut Draft,
    attributes: Attributes,
    depth: usize,
) -> Parse<()> {
    let name = cursor.name("")?;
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
    Ok(())
}

/// The rest of a `call`, `var`, `type`, `const` or `scenario`.
fn definition(
    cursor: &mut Cursor<'_>,
    draft: &mut Draft,
    attributes: Attributes,
    keyword: &Name,
) -> Parse<()> {
    let name = cursor.name("")?;
    let what = match keyword.text.as_str() {
        "call" => {
            let help = "write `call node: activity;` or `call node: action;`";
            cursor.expect(":", help)?;
            Declared::Call(cursor.name(help)?)
        }
        "var" => {
            let help = "write `var n: 0..=3 = 0;`, `var vip: bool = false;` or `var tier: { basic, gold } = basic;`, or leave out the `= ..` to try every value";
            cursor.expect(":", help)?;
            let domain = domain(cursor, help)?;
            let first = if cursor.eat("=") { Some(expr(cursor)?) } else { None };
            Declared::Variable(domain, first)
        }
        "type" => {
            let help = "write `type Who = { ann, ben };` or `type Cents = 0..=500;`";
            cursor.expect("=", help)?;
            Declared::Type(domain(cursor, help)?)
        }
        "const" => {
            cursor.expect("=", "write `const LIMIT = 3;`, with no type")?;
            Declared::Constant(expr(cursor)?)
        }
        "scenario" => Declared::Pin(pin(cursor)?),
        "invariant" => {
            let help = "write `always condition;` to check the model, or `fn invariant` in the impl to check the system";
            return Err(Diagnostic::new(keyword.span, "unknown statement `invariant`", help));
        }
        word => {
            let help = format!("{} (an edge needs `->` between its nodes)", suggest(word, KEYWORDS));
            return Err(Diagnostic::new(keyword.span, format!("unknown statement `{word}`"), help));
        }
    };
    let help = match what {
        Declared::Pin(_) => "put commas between the stops, and `;` after them",
        _ => "end each statement with `;`",
    };
    *draft.declare(name, what) = attributes;
    cursor.expect(";", help)
}

pub(super) fn waypoint(cursor: &mut Cursor<'_>) -> Parse<Waypoint> {
    let help = "name an action, a node, `decision.outcome` or `state.action`";
    let name = cursor.name(help)?;
    let label = if cursor.eat(".") { Some(cursor.name(help)?) } else { None };
    let mut waypoint = Waypoint { name, label, ..Waypoint::default() };
    if let Some(mut inside) = cursor.group(Delimiter::Parenthesis)
        && !inside.is_empty()
    {
        let help = "give each argument a value, or `_` for any: `pay(ann, _, 5)`";
        waypoint.arguments = inside.whole(help, |inside| inside.commas(pinned_argument))?;
    }
    if let Some(mut inside) = cursor.group(Delimiter::Bracket) {
        let output = inside.string("").ok().map(|output| output.text);
        let mut edge = Edge::default();
        rule(&mut inside, &mut edge)?;
        waypoint.rule = Waypoint::rule_text(output.as_deref(), edge.rule().as_deref());
    }
    if cursor.eat("->") {
        waypoint.target = Some(cursor.name("name the transition's target: `insert -> printed`")?);
    }
    Ok(waypoint)
}

/// A value, or `None` for `_`.
fn pinned_argument(cursor: &mut Cursor<'_>) -> Parse<Option<Expr>> {
    if cursor.eat_word("_") { Ok(None) } else { expr(cursor).map(Some) }
}

/// What follows the name of a pin.
fn pin(cursor: &mut Cursor<'_>) -> Parse<Pin> {
    let mut pin = Pin::default();
    if let Some(mut inside) = cursor.group(Delimiter::Parenthesis) {
        let help = "give inputs their values: `scenario name(tier = gold, vip = true): ..`";
        let input = |cursor: &mut Cursor<'_>| {
            let variable = cursor.name(help)?;
            let index = match cursor.group(Delimiter::Bracket) {
                Some(mut inside) => Some(inside.whole(help, expr)?),
                None => None,
            };
            cursor.expect("=", help)?;
            Ok(Effect { variable, index, operator: None, value: expr(cursor)? })
        };
        for setting in inside.whole(help, |inside| inside.commas(input))? {
            match setting.index {
                Some(_) => pin.elements.push(setting),
                None => pin.inputs.push((setting.variable, setting.value)),
            }
        }
    }
    cursor.expect(":", "write `scenario name: action, decision.outcome;`")?;
    if !cursor.sees(";") {
        pin.waypoints = cursor.commas(waypoint_in_calls)?;
    }
    Ok(pin)
}

fn waypoint_in_calls(cursor: &mut Cursor<'_>) -> Parse<Waypoint> {
    let mut waypoint = waypoint(cursor)?;
    let mut has_more = cursor.eat_word("in");
    while has_more {
        waypoint.calls.push(cursor.name("name the call that the step is in: `read in first`")?);
        has_more = cursor.eat(".");
    }
    Ok(waypoint)
}

fn edges(cursor: &mut Cursor<'_>, draft: &mut Draft, attributes: &Attributes) -> Parse<()> {
    let help = "write a declaration such as `action a;`, or an edge such as `a -> b;` or `a -[label]-> b;`";
    let mut from = vec![cursor.name(help)?];
    while cursor.eat("|") {
        from.push(cursor.name(help)?);
    }
    loop {
        let mut edge = Edge { from, attributes: cursor.copy(attributes), ..Edge::default() };
        let mut further_labels = Vec::new();
        if !cursor.eat("->") {
            if !cursor.eat("-") {
                return Err(cursor.expected("`->`", help));
            }
            let mut inside =
                cursor.group(Delimiter::Bracket).ok_or_else(|| cursor.expected("`[` or `>`", help))?;
            further_labels = labels(&mut inside, &mut edge)?;
            cursor.expect("->", help)?;
        }
        edge.to = cursor.name(help)?;
        from = vec![edge.to.clone()];
        let first = draft.edges.len();
        draft.edges.push(edge);
        for label in further_labels {
            let Some(copy) = cursor.copy_edge(&draft.edges[first]) else { break };
            draft.edges.push(Edge { label: Some(label), ..copy });
        }
        if !cursor.sees("-") {
            return Ok(());
        }
    }
}

/// The inside of an arrow's brackets. The edge gets the first label, and those after a `|` are returned.
fn labels(cursor: &mut Cursor<'_>, edge: &mut Edge) -> Parse<Vec<Name>> {
    let mut further = Vec::new();
    if !sees_guard(cursor) && !cursor.sees("=>") {
        edge.label = Some(cursor.name("write `-[label if guard => effects]->`, or a plain `->`")?);
        while cursor.eat("|") {
            further.push(cursor.name("write `-[a | b]->`, and a guard after the last label")?);
        }
        if cursor.sees_group(Delimiter::Parenthesis) {
            let help = "remove them: the guard and the effects read the action's arguments by name";
            return Err(Diagnostic::new(cursor.span(), "an edge gives no arguments", help));
        }
    }
    rule(cursor, edge)?;
    Ok(further)
}

/// The guard and the effects, up to the end of the brackets.
fn rule(cursor: &mut Cursor<'_>, edge: &mut Edge) -> Parse<()> {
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
    if cursor.is_empty() {
        return Ok(());
    }
    if let Guard::If(_) = edge.guard {
        let help = "a guard compares with `==`, and joins conditions with `&&` and `||`";
        return Err(cursor.expected("an operator, `=>` or `]`", help));
    }
    Err(cursor.expected(
        "`if`, `=>` or `]`",
        "write `-[label if guard => effects]->`, or `-[a | b]->` for several labels",
    ))
}

/// Whether `if` and a condition come next. Without a condition, `if` is a label.
fn sees_guard(cursor: &Cursor<'_>) -> bool {
    if cursor.word(0).as_deref() != Some("if") {
        return false;
    }
    match cursor.peek(1) {
        Some(TokenTree::Ident(word)) if word == "if" => ifs_without_else(cursor) == 1,
        Some(TokenTree::Ident(word)) => word != "else",
        Some(TokenTree::Punct(punct)) => !matches!(punct.as_char(), '=' | '|'),
        Some(_) => true,
        None => false,
    }
}

/// How many of the `if`s that are left open no expression: one for a guard, and one more for a label `if`.
fn ifs_without_else(cursor: &Cursor<'_>) -> usize {
    let mut count = 0usize;
    let mut ahead = 0;
    while cursor.peek(ahead).is_some() {
        match cursor.word(ahead).as_deref() {
            Some("if") => count += 1,
            Some("else") => count = count.saturating_sub(1),
            _ => {}
        }
        ahead += 1;
    }
    count
}
