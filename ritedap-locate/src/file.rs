//! One file of insta's: its name, its header and its text.

use std::path::{Path, PathBuf};

/// A snapshot file, as it was read.
#[derive(Debug)]
pub struct SnapshotFile {
    /// Where it is.
    pub path: PathBuf,
    /// All of it, with the header.
    pub text: Result<String, Unreadable>,
}

/// Why a file has no text.
#[derive(Debug)]
pub enum Unreadable {
    /// It cannot be opened or read.
    Io(std::io::Error),
    /// It is in another encoding.
    NotUtf8 {
        /// The first line that shows it, from 1.
        line: usize,
    },
}

impl SnapshotFile {
    /// Reads the file at `path`.
    pub fn read(path: PathBuf) -> Self {
        let text = std::fs::read(&path).map_err(Unreadable::Io).and_then(|bytes| {
            String::from_utf8(bytes).map_err(|error| {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                Unreadable::NotUtf8 { line: valid.split(|&byte| byte == b'\n').count() }
            })
        });
        Self { path, text }
    }

    /// The text after the header, as insta compares it.
    pub fn plan(&self) -> Option<String> {
        let text = self.text.as_ref().ok()?.replace("\r\n", "\n");
        Some(text.split_once("\n---\n")?.1.trim_end().to_owned())
    }

    /// The source file that the header names, beside the snapshot's folder. insta leaves the header as it is when
    /// that file is moved or renamed.
    pub(crate) fn source(&self) -> Option<PathBuf> {
        let mut header = self.text.as_ref().ok()?.lines().skip(1).take_while(|line| *line != "---");
        let source = header.find_map(|line| line.strip_prefix("source: "))?;
        let name = source.trim_matches(['"', '\'']).rsplit(['/', '\\']).next()?;
        Some(self.path.parent()?.with_file_name(name))
    }
}

/// The module path in the name of a plan's snapshot, with `__` between its parts and no `r#`.
pub(crate) fn module_path(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_str()?.strip_suffix("__plan.snap")?.replace("r#", ""))
}
