//! How a model's names are spelled in Rust.

use heck::ToUpperCamelCase;

use crate::text::one_line;

const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else",
    "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro",
    "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait",
    "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The integer types of Rust that a model can name, with their least and greatest values. Narrower ones come first.
pub const INTEGER_TYPES: [(&str, i64, i64); 7] = [
    ("u8", 0, u8::MAX as i64),
    ("i8", i8::MIN as i64, i8::MAX as i64),
    ("u16", 0, u16::MAX as i64),
    ("i16", i16::MIN as i64, i16::MAX as i64),
    ("u32", 0, u32::MAX as i64),
    ("i32", i32::MIN as i64, i32::MAX as i64),
    ("i64", i64::MIN, i64::MAX),
];

/// Whether `text` can be a name in a model.
pub fn is_name(text: &str) -> bool {
    let mut chars = text.chars();
    let starts = chars.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first));
    starts && chars.all(unicode_ident::is_xid_continue) && text != "_"
}

/// The identifier of a method, parameter, constant or module: `r#type` for a keyword, and `self_` for one
/// of the four that cannot be raw.
pub fn identifier(name: &str) -> String {
    match name {
        "self" | "Self" | "crate" | "super" => format!("{name}_"),
        keyword if KEYWORDS.contains(&keyword) => format!("r#{name}"),
        _ => name.to_owned(),
    }
}

/// The identifier of an enum or a variant.
pub fn type_name(name: &str) -> String {
    match name.to_upper_camel_case() {
        camel if is_name(&camel) => identifier(&camel),
        _ => identifier(name),
    }
}

/// `text` as the lines of a doc comment, with whatever Rust refuses in a comment made a blank.
pub fn doc_comment(text: &str) -> Vec<String> {
    text.lines().map(|line| format!("/// {}", one_line(line)).trim_end().to_owned()).collect()
}
