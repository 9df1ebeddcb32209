//! Lists, suggestions and users' text, as messages show them.

use std::fmt;

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let max_distance = (name.chars().count() + 1) / 3;
    let mut near = Vec::new();
    for candidate in candidates {
        // Measuring takes quadratic time, so lengths go first. A character has up to four bytes.
        if candidate.len() > 256 || candidate.len().abs_diff(name.len()) > 4 * max_distance {
            continue;
        }
        let distance = strsim::osa_distance(&name, &candidate.to_lowercase());
        if distance <= max_distance {
            near.push((distance, candidate));
        }
    }
    let (_, nearest) = near.into_iter().min()?;
    Some(nearest)
}

/// Help for an unknown name: the nearest candidate, or else the candidates.
pub fn suggest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates = Vec::from_iter(candidates);
    match nearest(name, candidates.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if candidates.is_empty() => "remove it: there is nothing that it could name".to_owned(),
        None => {
            let distinct = crate::Set::from_iter(candidates);
            format!("use one of {}", some_of(distinct.iter().map(|name| format!("`{name}`")), 16))
        }
    }
}

/// The first `most` items, and a count of the rest.
pub fn some_of(items: impl IntoIterator<Item: fmt::Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = join(items.by_ref().take(most), ", ");
    match items.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// The items, with `separator` between them.
pub fn join(items: impl IntoIterator<Item: fmt::Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// `text` with a blank for each line break, control character and change of writing direction.
pub fn one_line(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
        " ",
    )
}
