//! The files that a command has read, and the spans in them.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use ritedap_core::Span;
use ritedap_core::draft::Name;
use ritedap_core::syntax::Parser;
use ritedap_core::text::one_line;

use crate::Failure;

/// Larger files are refused. Rust and Mermaid take far more memory for each byte, and have lower limits.
const MAX_MIB: usize = 32;

/// The files that a command has read, as UTF-8 with `\n` for each line break.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<File>,
    spans: Vec<(FileId, Range<usize>)>,
}

#[derive(Debug)]
struct File {
    name: String,
    text: String,
}

/// One of the [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(usize);

impl Sources {
    /// Reads a file of UTF-8, or of UTF-16 with a byte-order mark.
    ///
    /// # Errors
    /// If it cannot be read, is too large, or is in another encoding.
    pub fn read(&mut self, path: &Path) -> Result<FileId, Failure> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take((MAX_MIB << 20) as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|error| {
            Failure::call(
                format!("cannot read {name}: {error}"),
                "name a file that exists and that you may read",
            )
        })?;
        limit_size(&name, bytes.len(), MAX_MIB)?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let file = self.add(&name, &text);
        if is_malformed && let Some(at) = self.text(file).find(char::REPLACEMENT_CHARACTER) {
            let span = self.span(file, at..at + 1);
            return Err(Failure::model(span, format!("{name} is not UTF-8"), "save it as UTF-8"));
        }
        Ok(file)
    }

    /// Adds a file from memory.
    pub fn add(&mut self, name: &str, text: &str) -> FileId {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.files.push(File { name: name.to_owned(), text });
        FileId(self.files.len() - 1)
    }

    /// A file's path, as it was given.
    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.0].name
    }

    /// A file's text.
    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0].text
    }

    /// A span for these bytes of a file.
    pub fn span(&mut self, file: FileId, bytes: Range<usize>) -> Span {
        let text = self.text(file);
        let bytes =
            text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.end.max(bytes.start));
        self.spans.push((file, bytes));
        Span(Some(self.spans.len() - 1))
    }

    /// A span for a whole line, counted from 1.
    pub(crate) fn line_span(&mut self, file: FileId, line: usize) -> Span {
        let text = self.text(file);
        let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let length = text[start..].lines().next().map_or(0, str::len);
        self.span(file, start..start + length)
    }

    /// The file and the bytes that a span stands for.
    pub fn locate(&self, span: Span) -> Option<(FileId, Range<usize>)> {
        self.spans.get(span.0?).cloned()
    }

    /// `file:line`.
    pub fn position(&self, span: Span) -> Option<String> {
        let (file, bytes) = self.locate(span)?;
        Some(format!("{}:{}", self.name(file), self.text(file)[..bytes.start].matches('\n').count() + 1))
    }

    /// A name with its position, which is worked out only if it is shown.
    pub(crate) fn cite(&self, name: &Name) -> impl fmt::Display {
        fmt::from_fn(|f| {
            write!(f, "`{}` ({})", one_line(&name.text), self.position(name.span).unwrap_or_default())
        })
    }

    /// Runs a parser over tokens of `file`, and takes over the spans that it hands out.
    pub(crate) fn parse<T>(&mut self, file: FileId, parse: impl FnOnce(&Parser) -> T) -> T {
        let parser = Parser::starting_at(self.spans.len());
        let parsed = parse(&parser);
        for span in parser.into_spans() {
            self.span(file, span.byte_range());
        }
        parsed
    }
}

/// Refuses a text of more than so many MiB.
pub(crate) fn limit_size(what: &str, bytes: usize, mib: usize) -> Result<(), Failure> {
    if bytes <= mib << 20 {
        return Ok(());
    }
    Err(Failure::call(format!("{what} is past the limit of {mib} MiB"), "split it"))
}
