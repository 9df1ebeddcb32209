//! The doc comment and the attributes before a statement.

use proc_macro2::Delimiter;

use super::{Cursor, Parse};
use crate::Diagnostic;
use crate::draft::{Name, Notes};
use crate::text::suggest;

pub(super) fn notes(cursor: &mut Cursor<'_>, errors: &mut Vec<Diagnostic>) -> Notes {
    let mut notes = Notes::default();
    while cursor.eat("#") {
        let inside = cursor.group(Delimiter::Bracket);
        let inside = inside
            .ok_or_else(|| cursor.expected("`[`", "write `#[risk(5)]` or `/// text` before a statement"));
        errors.extend(
            inside
                .and_then(|mut inside| {
                    inside
                        .whole("give each attribute a `#[..]` of its own", |inside| note(inside, &mut notes))
                })
                .err(),
        );
    }
    notes.doc = notes.doc.map(|doc| doc.trim().to_owned()).filter(|doc| !doc.is_empty());
    notes
}

fn note(cursor: &mut Cursor<'_>, notes: &mut Notes) -> Parse<()> {
    let key = cursor.name("write `#[risk(..)]`, `#[cost(..)]`, `#[covers(..)]` or `#[output(..)]`")?;
    let once = |slot: &mut Option<Name>, value| match slot.replace(value) {
        None => Ok(()),
        Some(_) => Err(Diagnostic::new(key.place, format!("`{key}` is given twice"), "remove one of them")),
    };
    match key.text.as_str() {
        "doc" => {
            cursor.expect("=", "write `/// text`")?;
            let text = cursor.string("write `/// text`")?.text;
            let doc = notes.doc.get_or_insert_default();
            for line in text.split('\n') {
                doc.extend([line.strip_prefix(' ').unwrap_or(line).trim_end(), "\n"]);
            }
            Ok(())
        }
        "risk" => {
            let (p, damage) = cursor.arguments(RISK, risk)?;
            notes.p = p;
            once(&mut notes.damage, damage)
        }
        "cost" => {
            let help = "write `#[cost(30s)]`, in `ms`, `s`, `min` or `h`";
            once(&mut notes.cost, cursor.arguments(help, |inside| inside.number(help))?)
        }
        "covers" => {
            let help = r#"write `#[covers("REQ-7", "REQ-9")]`"#;
            notes
                .covers
                .extend(cursor.arguments(help, |inside| inside.commas(|inside| inside.string(help)))?);
            Ok(())
        }
        "output" => {
            let help = r#"write `#[output("ConnAck")]`"#;
            once(&mut notes.output, cursor.arguments(help, |inside| inside.string(help))?)
        }
        other => {
            let help = suggest(other, ["risk", "cost", "covers", "output"]);
            Err(Diagnostic::new(key.place, format!("unknown attribute `{other}`"), help))
        }
    }
}

const RISK: &str = "write `#[risk(p = 0.2, damage = 500)]` or `#[risk(100)]`";

fn risk(cursor: &mut Cursor<'_>) -> Parse<(Option<Name>, Name)> {
    if cursor.word(0).is_none() {
        return Ok((None, cursor.number(RISK)?));
    }
    let place = cursor.place();
    let fields = cursor.commas(|cursor| {
        let key = cursor.name(RISK)?;
        cursor.expect("=", RISK)?;
        let number = cursor.number(RISK)?;
        if cursor.sees("%") {
            return Err(Diagnostic::new(cursor.place(), "a risk takes no percentage", "write 20% as `0.2`"));
        }
        Ok((key.text, number))
    })?;
    let field = |name| fields.iter().find(|(key, _)| key == name).map(|(_, value)| value.clone());
    match (field("p"), field("damage"), fields.len()) {
        (p @ Some(_), Some(damage), 2) => Ok((p, damage)),
        _ => Err(Diagnostic::new(place, "a risk takes one `p` and one `damage`", RISK)),
    }
}
