//! Short names from labels, each of them free in the model and in Rust.

use std::collections::HashMap;

use heck::ToSnakeCase;
use ritedap_core::draft::Name;
use ritedap_core::machine::Hook;
use ritedap_core::spelling::{is_name, type_name};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::label::Label;

const MAX_WORDS: usize = 5;
const MAX_CHARS: usize = 48;

/// Without these, `n < 3` and `n > 3` would have one name. Longer ones come first.
const SYMBOLS: [(&str, &str); 13] = [
    ("->", "to"),
    ("=>", "then"),
    ("==", "is"),
    ("!=", "not"),
    ("≠", "not"),
    ("<=", "at most"),
    ("≤", "at most"),
    (">=", "at least"),
    ("≥", "at least"),
    (" < ", "below"),
    (" > ", "above"),
    ("&&", "and"),
    ("||", "or"),
];
const ARTICLES: [&str; 3] = ["a", "an", "the"];
/// A name that was cut short does not end in one of these.
const LINKS: [&str; 14] =
    ["and", "as", "at", "be", "by", "for", "from", "in", "is", "of", "on", "or", "to", "with"];
/// A model is a module, which would hide these.
const CRATES: [&str; 3] = ["core", "ritedap", "std"];
const PARAMETERS: [&str; 6] = ["step", "state", "next_state", "true", "false", "model"];

/// One namespace.
#[derive(Default)]
pub(super) struct Names {
    /// By the name's spelling as a type.
    taken: HashMap<String, Taken>,
}

#[derive(Default)]
struct Taken {
    /// What kind of thing has the name.
    kind: &'static str,
    /// The last number that was put after it.
    last_number: usize,
}

impl Names {
    /// A new name for a thing of this kind, such as `action`. An exact label is a name already.
    pub fn name(&mut self, label: &Label, kind: &'static str, is_exact: bool) -> Name {
        if is_exact && is_name(&label.words) {
            return Name::at(&label.words, label.span);
        }
        let mut stem = match shorten(&label.words) {
            stem if stem.is_empty() => kind.to_owned(),
            stem if is_name(&stem) => stem,
            stem if kind == "state" => format!("s{stem}"),
            stem => format!("{kind}_{stem}"),
        };
        let is_reserved = match kind {
            "outcome" => false,
            "model" => CRATES.contains(&stem.as_str()),
            "action" | "state" => Hook::named(&stem).is_some(),
            _ => Hook::named(&stem).is_some() || PARAMETERS.contains(&stem.as_str()),
        };
        let is_of_other_kind = self.taken.get(&type_name(&stem)).is_some_and(|taken| taken.kind != kind);
        if is_reserved || is_of_other_kind {
            stem = format!("{stem}_{kind}");
        }
        let mut name = stem.clone();
        let key = type_name(&stem);
        while self.taken.contains_key(&type_name(&name)) {
            let taken = self.taken.entry(key.clone()).or_default();
            taken.last_number += 1;
            name = format!("{stem}_{}", taken.last_number);
        }
        self.taken.insert(type_name(&name), Taken { kind, last_number: 1 });
        Name::at(name, label.span)
    }
}

/// Whether importing `label` could have given `name`: `c_2` for `C++`, or `home_page` for `v_HomePage`.
pub(crate) fn is_made_from(name: &str, label: &str) -> bool {
    let is_added = |word: &str| {
        word.chars().all(|c| c.is_ascii_digit())
            || matches!(word, "s" | "state" | "action" | "decision" | "outcome")
    };
    let without_prefix = label.strip_prefix("v_").or(label.strip_prefix("e_"));
    [label].into_iter().chain(without_prefix).any(|label| {
        let stem = shorten(label);
        let Some((before, after)) = name.rsplit_once(&stem) else { return false };
        before.split('_').chain(after.split('_')).all(is_added)
    })
}

/// The first words of a label, in snake case.
pub(super) fn shorten(label: &str) -> String {
    // Rust composes the accents in an identifier, so a name must come composed.
    let label = &String::from_iter(label.nfc().take(16 * MAX_CHARS));
    let is_heading = |line: &&str| line.split_whitespace().count() > 2 && !line.ends_with([':', ',']);
    let mut text = label.lines().next().filter(is_heading).unwrap_or(label).replace(['\'', '’'], "");
    for (symbol, word) in SYMBOLS {
        text = text.replace(symbol, &format!(" {word} "));
    }
    text = with_signs_as_words(&text);
    // Together they are brackets, as in `<user>`.
    if text.contains('<') != text.contains('>') {
        text = text.replace('<', " below ").replace('>', " above ");
    }
    let words = text.split_whitespace().map(|word| {
        let is_in_a_name = |c: char| is_name(&format!("a{c}"));
        if word.chars().any(|c| is_combining_mark(c) && !c.is_alphanumeric()) {
            // Snake case would take the marks of Thai or Hindi for punctuation.
            let parts = word.split(|c: char| c == '_' || !is_in_a_name(c)).filter(|part| !part.is_empty());
            return Vec::from_iter(parts).join("_").to_lowercase();
        }
        word.to_snake_case().replace(|c| !is_in_a_name(c), "").trim_matches('_').to_owned()
    });
    let mut words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let last = words.pop();
    if words.len() > 1 {
        words.retain(|word| !ARTICLES.contains(&word.as_str()));
    }
    words.extend(last);
    // One word more reads better than a sentence that lacks its last.
    let is_long = words.len() > MAX_WORDS + 1;
    if is_long {
        words.truncate(MAX_WORDS);
    }
    if is_long || label.lines().nth(1).is_some() {
        while words.len() > 1 && words.last().is_some_and(|word| LINKS.contains(&word.as_str())) {
            words.pop();
        }
    }
    let mut name = words.join("_");
    if let Some((end, _)) = name.char_indices().nth(MAX_CHARS) {
        name.truncate(name[..end].rfind('_').unwrap_or(end));
    }
    name
}

/// Without these, `!valid`, `-1`, `C++` and `C#` would have the names of `valid`, `1` and `C`.
fn with_signs_as_words(text: &str) -> String {
    let mut words = String::new();
    for (at, sign) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + sign.len_utf8()..]);
        let follows_a_word = before.trim_end_matches(sign).ends_with(char::is_alphanumeric);
        let ends_a_word = follows_a_word
            && after.trim_start_matches(sign).chars().next().is_none_or(|c| " ),\n".contains(c));
        let signs_a_number = !follows_a_word && after.starts_with(|c: char| c.is_ascii_digit());
        // Elsewhere, as in `SEND !1`, a `!` offers a value.
        let opens_a_condition =
            before.trim_end().rsplit(' ').next().is_some_and(|last| ["", "and", "or", "if"].contains(&last))
                || before.ends_with(['(', '[']);
        match sign {
            '!' if opens_a_condition && after.starts_with(|c: char| c.is_alphabetic() || c == '(') => {
                words += " not "
            }
            '¬' => words += " not ",
            '+' if ends_a_word || signs_a_number => words += " plus ",
            '-' | '−' if signs_a_number || (ends_a_word && !after.starts_with('\n')) => words += " minus ",
            '#' if ends_a_word => words += " sharp ",
            other => words.push(other),
        }
    }
    words
}
