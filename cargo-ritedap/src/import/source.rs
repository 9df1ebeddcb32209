//! The text that a reader works on, and the way from any slice of it back to a span in its file.

use std::ops::Range;
use std::path::Path;

use ritedap_core::Span;
use ritedap_core::draft::Name;

use winnow::stream::Offset;

use crate::{Failure, FileId, Sources};

/// A whole file, or a code block in Markdown.
pub(super) struct Excerpt {
    pub file: FileId,
    pub text: String,
    /// A block in a list or a quote has one piece for each line.
    pub pieces: Vec<Piece>,
}

/// Where a contiguous part of an excerpt starts, in bytes.
pub(super) struct Piece {
    pub in_text: usize,
    pub in_file: usize,
}

/// An excerpt that is being read.
pub(super) struct Source<'a> {
    pub text: &'a str,
    excerpt: &'a Excerpt,
    sources: &'a mut Sources,
}

impl Excerpt {
    pub fn whole(sources: &Sources, file: FileId) -> Self {
        Self { file, text: sources.text(file).to_owned(), pieces: vec![Piece { in_text: 0, in_file: 0 }] }
    }

    fn in_file(&self, at: usize) -> usize {
        let count = self.pieces.partition_point(|piece| piece.in_text <= at);
        self.pieces[..count].last().map_or(0, |piece| piece.in_file + at - piece.in_text)
    }
}

impl<'a> Source<'a> {
    pub fn new(excerpt: &'a Excerpt, sources: &'a mut Sources) -> Self {
        Self { text: &excerpt.text, excerpt, sources }
    }

    /// The span of these bytes of the text.
    pub fn at(&mut self, bytes: Range<usize>) -> Span {
        let start = self.excerpt.in_file(bytes.start);
        self.sources.span(self.excerpt.file, start..start + bytes.len())
    }

    /// The span of a slice of the text, up to its first line break.
    pub fn span(&mut self, slice: &str) -> Span {
        let start = slice.offset_from(&self.text);
        self.at(start..start + slice.find('\n').unwrap_or(slice.len()))
    }

    /// The diagram's title if it has one, and else the name of its file.
    pub fn title(&self, title: Option<&str>, span: Span) -> Name {
        let stem = Path::new(self.sources.name(self.excerpt.file)).file_stem().and_then(|stem| stem.to_str());
        Name::at(title.filter(|title| !title.trim().is_empty()).or(stem).unwrap_or_default(), span)
    }

    pub fn error(&mut self, slice: &str, message: impl Into<String>, help: impl Into<String>) -> Failure {
        Failure::model(self.span(slice), message, help)
    }
}
