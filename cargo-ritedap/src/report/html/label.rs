//! The lines of text on a node or an edge, and the room that they need.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::layout::Size;
use crate::figures::shorten;

/// Labels are set in a monospace font, so that their width is known without a browser.
const COLUMN: f64 = 7.3;
pub(super) const SMALL_COLUMN: f64 = 6.4;
const LINE: f64 = 15.0;
/// The whole text is in the tooltip.
pub(super) const MAX_COLUMNS: usize = 32;
const JOINED_COLUMNS: usize = 22;

#[derive(Default)]
pub(super) struct Label {
    lines: Vec<Line>,
}

struct Line {
    text: String,
    is_small: bool,
}

impl Label {
    pub fn new(text: &str) -> Self {
        Self { lines: vec![Line { text: shorten(text, MAX_COLUMNS), is_small: false }] }
    }

    /// Adds small print, on the last line if that has room.
    pub fn note(mut self, text: &str) -> Self {
        let text = shorten(text, MAX_COLUMNS);
        if text.is_empty() {
            return self;
        }
        if let Some(last) = self.lines.last_mut()
            && last.is_small
            && last.text.width() + text.width() <= JOINED_COLUMNS
        {
            last.text += &format!(" · {text}");
        } else {
            self.lines.push(Line { text, is_small: true });
        }
        self
    }

    pub fn size(&self) -> Size {
        let width = |line: &Line| {
            let column = if line.is_small { SMALL_COLUMN } else { COLUMN };
            line.text.width() as f64 * column
        };
        Size::new(self.lines.iter().map(width).fold(0.0, f64::max).ceil(), LINE * self.lines.len() as f64)
    }

    /// The text, centred on the origin.
    pub fn render(&self) -> Markup {
        let top = (LINE - self.size().height) / 2.0;
        html! {
            @for (index, line) in self.lines.iter().enumerate() {
                text.small[line.is_small] y=(top + LINE * index as f64) { (line.text) }
            }
        }
    }
}

/// A doc comment, unless it is the name in the same or another spelling.
pub(super) fn informative_doc<'d>(name: &str, doc: &'d Option<String>) -> Option<&'d str> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let is_new =
        |doc: &&str| !letters(name).contains(&letters(doc.trim_start_matches("v_").trim_start_matches("e_")));
    doc.as_deref().filter(is_new)
}
