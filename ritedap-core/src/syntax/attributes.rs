//! The doc comment and the attributes before a statement.

use proc_macro2::Delimiter;

use super::{Cursor, Parse};
use crate::Diagnostic;
use crate::draft::{Attributes, Name};
use crate::text::suggest;

pub(super) fn attributes(cursor: &mut Cursor<'_>, errors: &mut Vec<Diagnostic>) -> Attributes {
    let mut attributes = Attributes::default();
    while cursor.eat("#") {
        let inside = cursor.group(Delimiter::Bracket);
        let inside = inside
            .ok_or_else(|| cursor.expected("`[`", "write `#[risk(5)]` or `/// text` before a statement"));
        errors.extend(
            inside
                .and_then(|mut inside| {
                    inside.whole("give each attribute a `#[..]` of its own", |inside| {
                        note(inside, &mut attributes)
                    })
                })
                .err(),
        );
    }
    attributes.doc = attributes.doc.map(|doc| doc.trim().to_owned()).filter(|doc| !doc.is_empty());
    attributes
}

fn note(cursor: &mut Cursor<'_>, attributes: &mut Attributes) -> Parse<()> {
    let key = cursor.name("write `#[risk(..)]`, `#[cost(..)]`, `#[covers(..)]` or `#[output(..)]`")?;
    let once = |slot: &mut Option<Name>, value| match slot.replace(value) {
        None => Ok(()),
        Some(_) => Err(Diagnostic::new(key.span, format!("`{key}` is given twice"), "remove one of them")),
    };
    match key.text.as_str() {
        "doc" => {
            cursor.expect("=", "write `/// text`")?;
            let text = cursor.string("write `/// text`")?.text;
            let doc = attributes.doc.get_or_insert_default();
            for line in text.split('\n') {
                doc.extend([line.strip_prefix(' ').unwrap_or(line).trim_end(), "\n"]);
            }
            Ok(())
        }
        "risk" => {
            let (p, damage) = cursor.arguments(RISK, risk)?;
            attributes.p = p;
            once(&mut attributes.damage, damage)
        }
        "cost" => {
            let help = "write `#[cost(30s)]`, in `ms`, `s`, `min` or `h`";
            once(&mut attributes.cost, cursor.arguments(help, |inside| inside.number(help))?)
        }
        "covers" => {
            let help = r#"write `#[covers("REQ-7", "REQ-9")]`"#;
            attributes
                .covers
                .extend(cursor.arguments(help, |inside| inside.commas(|inside| inside.string(help)))?);
            Ok(())
        }
        "output" => {
            let help = r#"write `#[output("ConnAck")]`"#;
            once(&mut attributes.output, cursor.arguments(help, |inside| inside.string(help))?)
        }
        other => {
            let help = suggest(other, ["risk", "cost", "covers", "output"]);
            Err(Diagnostic::new(key.span, format!("unknown attribute `{other}`"), help))
        }
    }
}

const RISK: &str = "write `#[risk(p = 0.2, damage = 500)]` or `#[risk(100)]`";

fn risk(cursor: &mut Cursor<'_>) -> Parse<(Option<Name>, Name)> {
    if cursor.word(0).is_none() {
        return Ok((None, cursor.number(RISK)?));
    }
    let span = cursor.span();
    let fields = cursor.commas(|cursor| {
        let key = cursor.name(RISK)?;
        cursor.expect("=", RISK)?;
        let number = cursor.number(RISK)?;
        if cursor.sees("%") {
            return Err(Diagnostic::new(cursor.span(), "a risk takes no percentage", "write 20% as `0.2`"));
        }
        Ok((key.text, number))
    })?;
    let field = |name| fields.iter().find(|(key, _)| key == name).map(|(_, value)| value.clone());
    match (field("p"), field("damage"), fields.len()) {
        (p @ Some(_), Some(damage), 2) => Ok((p, damage)),
        _ => Err(Diagnostic::new(span, "a risk takes one `p` and one `damage`", RISK)),
    }
}
