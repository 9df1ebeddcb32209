//! Labels without the markup that styles them.

use winnow::ascii::alpha1;
use winnow::combinator::{delimited, opt};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::take_till;

/// The tags of HTML and Creole that only style text. Any other, such as `<user>`, is text itself.
const STYLES: [&str; 27] = [
    "a", "b", "back", "center", "code", "color", "del", "div", "em", "font", "hr", "i", "img", "o", "plain",
    "s", "size", "small", "span", "strike", "strong", "sub", "sup", "table", "tt", "u", "w",
];

/// `html` without its tags and entities, and with a line break for each `<br>`.
pub(super) fn plain(html: &str) -> String {
    html_escape::decode_html_entities(&without_tags(html)).into_owned()
}

fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match tag.parse_peek(piece).map(|(rest, name)| (name.to_lowercase(), rest)) {
            Ok((name, rest)) if matches!(name.as_str(), "br" | "p" | "tr") => text.extend(["\n", rest]),
            Ok((name, rest)) if matches!(name.as_str(), "td" | "th") => {
                if !piece.starts_with('/') && !text.is_empty() && !text.ends_with(char::is_whitespace) {
                    text.push(' ');
                }
                text.push_str(rest);
            }
            Ok((name, rest)) if STYLES.contains(&name.as_str()) => text.push_str(rest),
            _ => text.extend(["<", piece]),
        }
    }
    text
}

/// The name of a tag whose `<` has been read.
fn tag<'i>(input: &mut &'i str) -> Result<&'i str, EmptyError> {
    // `a <b and c> d` is no tag: attributes have values.
    let attributes = take_till(0.., '>')
        .verify(|rest: &str| rest.trim_matches([' ', '/']).is_empty() || rest.contains(['=', ':', '#']));
    delimited(opt('/'), alpha1, (attributes, '>')).parse_next(input)
}
