//! Reads a line of JSON that may be damaged.

use nanoserde::DeJson;

pub(crate) fn parse<T: DeJson>(line: &str) -> Option<T> {
    if !is_safe(line) {
        return None;
    }
    T::deserialize_json(line).ok()
}

/// nanoserde skips a field that it does not know. It hangs if the value never closes, and panics if there is none.
fn is_safe(line: &str) -> bool {
    let mut chars = line.chars();
    let mut depth = 0;
    let mut previous = ' ';
    while let Some(c) = chars.next() {
        match c {
            ' ' | '\t' | '\r' => continue,
            ',' | ':' | ']' | '}' if previous == ':' => return false,
            '[' | '{' => depth += 1,
            ']' | '}' if depth > 0 => depth -= 1,
            '"' => skip_string(&mut chars),
            ',' | ':' | '0'..='9' | 'a'..='z' => {}
            _ => return false,
        }
        previous = c;
    }
    depth == 0 && previous == '}'
}

fn skip_string(chars: &mut std::str::Chars<'_>) {
    while let Some(c) = chars.next() {
        if c == '"' {
            return;
        }
        if c == '\\' {
            chars.next();
        }
    }
}
