//! The doc comment and the attributes before a statement.

use proc_macro2::Delimiter;

use super::{Cursor, Parse};
use crate::Diagnostic;
use crate::draft::{Attributes, Name};
use crate::text::suggest;

pub(super) fn attributes(cursor: &mut Cursor<'_>, errors: &mut Vec<Diagnostic>) -> Attributes {
    let mut attributes = Attributes::default();
    while cursor.eat("#") {
        let Some(mut inside) = cursor.group(Delimiter::Bracket) else {
            errors.push(cursor.expected("`[`", "write `#[risk(5)]` or `/// text` before a statement"));
            continue;
        };
        let help = "give each attribute a `#[..]` of its own";
        if let Err(error) = inside.whole(help, |inside| attribute(inside, &mut attributes)) {
            errors.push(error);
        }
    }
    attributes.doc = attributes.doc.map(|doc| doc.trim().to_owned()).filter(|doc| !doc.is_empty());
    attributes
}

/// The inside of one `#[..]`.
fn attribute(cursor: &mut Cursor<'_>, attributes: &mut Attributes) -> Parse<()> {
    let key = cursor.name("write `#[risk(..)]`, `#[cost(..)]`, `#[covers(..)]` or `#[output(..)]`")?;
    let given_twice = || Diagnostic::new(key.span, format!("`{key}` is given twice"), "remove one of them");
    let set_once = |slot: &mut Option<Name>, value| match slot.replace(value) {
        None => Ok(()),
        Some(_) => Err(given_twice()),
    };
    match key.text.as_str() {
        "doc" => {
            cursor.expect("=", "write `/// text`")?;
            let text = cursor.string("write `/// text`")?.text;
            let doc = attributes.doc.get_or_insert_default();
            for line in text.split('\n') {
                doc.push_str(line.strip_prefix(' ').unwrap_or(line).trim_end());
                doc.push('\n');
            }
            Ok(())
        }
        "risk" => {
            let WrittenRisk { p, damage } = cursor.arguments(RISK_HELP, risk)?;
            attributes.p = p;
            set_once(&mut attributes.damage, damage)
        }
        "cost" => {
            let help = "write `#[cost(30s)]`, in `ms`, `s`, `min` or `h`";
            set_once(&mut attributes.cost, cursor.arguments(help, |inside| inside.number(help))?)
        }
        "covers" => {
            let help = r#"write `#[covers("REQ-7", "REQ-9")]`"#;
            let requirements =
                cursor.arguments(help, |inside| inside.commas(|inside| inside.string(help)))?;
            attributes.covers.extend(requirements);
            Ok(())
        }
        "output" => {
            let help = r#"write `#[output("ConnAck")]`"#;
            set_once(&mut attributes.output, cursor.arguments(help, |inside| inside.string(help))?)
        }
        "observed" => {
            if attributes.observed.replace(key.span).is_some() {
                return Err(given_twice());
            }
            if !cursor.is_empty() && !cursor.sees(",") {
                let help = "write `#[observed]` alone";
                return Err(Diagnostic::new(cursor.span(), "`observed` takes no value", help));
            }
            Ok(())
        }
        other => {
            let help = suggest(other, ["risk", "cost", "covers", "output", "observed"]);
            Err(Diagnostic::new(key.span, format!("unknown attribute `{other}`"), help))
        }
    }
}

const RISK_HELP: &str = "write `#[risk(p = 0.2, damage = 500)]` or `#[risk(100)]`";

/// The arguments of `#[risk(..)]`. With no `p`, the damage is the risk.
struct WrittenRisk {
    p: Option<Name>,
    damage: Name,
}

fn risk(cursor: &mut Cursor<'_>) -> Parse<WrittenRisk> {
    if cursor.word(0).is_none() {
        return Ok(WrittenRisk { p: None, damage: cursor.number(RISK_HELP)? });
    }
    let span = cursor.span();
    let fields = cursor.commas(|cursor| {
        let key = cursor.name(RISK_HELP)?;
        cursor.expect("=", RISK_HELP)?;
        let number = cursor.number(RISK_HELP)?;
        if cursor.sees("%") {
            return Err(Diagnostic::new(cursor.span(), "a risk takes no percentage", "write 20% as `0.2`"));
        }
        Ok((key.text, number))
    })?;
    let field = |name| fields.iter().find(|(key, _)| key == name).map(|(_, value)| value.clone());
    if fields.len() == 2
        && let Some(p) = field("p")
        && let Some(damage) = field("damage")
    {
        return Ok(WrittenRisk { p: Some(p), damage });
    }
    Err(Diagnostic::new(span, "a risk takes one `p` and one `damage`", RISK_HELP))
}
