//! Finds the accepted snapshot of a `#[ritedap::tests]`, for the macro and the command line alike. It may change in
//! any release.
//!
//! insta keeps it beside the source file, as `snapshots/{module path}__plan.snap`. Neither caller can see the module
//! path, so the files that exist are matched against what can be known of it: the crate's name, the source file's
//! path, and the inline modules around the attribute.

mod file;
mod folders;
mod inline;
mod owner;

use std::path::{Path, PathBuf};

pub use file::{SnapshotFile, Unreadable};
use inline::Nesting;

/// What is known of one attribute.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// The module that holds its tests.
    pub module: String,
    /// The name of its crate.
    pub crate_name: Option<String>,
    /// The folder of its package.
    pub package: Option<PathBuf>,
    /// Its source file. An editor may not tell.
    pub file: Option<PathBuf>,
    /// Where its word `snapshot` stands in that file.
    pub position: Position,
}

/// A place in a source file. Both numbers start at 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
}

/// The snapshots of modules with the attribute's name, sorted by path.
#[derive(Debug, Default)]
pub struct Found {
    /// Those that may be the attribute's.
    pub candidates: Vec<SnapshotFile>,
    /// Those that seem to belong to another attribute.
    pub others: Vec<SnapshotFile>,
}

impl Site {
    /// Looks beside the source file. Where that is not known, or a `macro_rules!` holds the attribute and may be
    /// called anywhere, it looks in the whole package.
    pub fn find(&self) -> Found {
        let Some(file) = self.file.as_deref().and_then(with_real_folder) else {
            return self.find_in_package();
        };
        let inline = match inline::nesting(&file, self.position) {
            Nesting::Modules(modules) => Some(modules),
            Nesting::Unknown => None,
            Nesting::MacroRules => return self.find_in_package(),
        };
        let snapshots = self.snapshots_in(&[file.with_file_name("snapshots")]);
        let fit = |snapshot: &SnapshotFile| owner::fit(snapshot, &file, inline.as_ref(), &self.module);
        let best = snapshots.iter().filter_map(fit).max();
        let (candidates, others) =
            snapshots.into_iter().partition(|each| best.is_some() && fit(each) == best);
        Found { candidates, others }
    }

    fn find_in_package(&self) -> Found {
        let folders = self.package.as_deref().map(folders::snapshot_folders).unwrap_or_default();
        Found { candidates: self.snapshots_in(&folders), others: Vec::new() }
    }

    /// The snapshots in these folders that are named after the attribute's crate and module.
    fn snapshots_in(&self, folders: &[PathBuf]) -> Vec<SnapshotFile> {
        let start = self.crate_name.as_ref().map(|name| format!("{name}__")).unwrap_or_default();
        let end = format!("__{}", self.module);
        let is_named = |path: &PathBuf| {
            file::module_path(path).is_some_and(|name| name.starts_with(&start) && name.ends_with(&end))
        };
        let paths = folders.iter().flat_map(|folder| folders::entries(folder));
        paths.filter(is_named).map(SnapshotFile::read).collect()
    }
}

/// The one snapshot among these. Several that hold the same plan are as good as one.
pub fn unambiguous<'f>(files: impl IntoIterator<Item = &'f SnapshotFile>) -> Option<&'f SnapshotFile> {
    let mut files = files.into_iter();
    let first = files.next()?;
    files.all(|other| other.plan().is_some() && other.plan() == first.plan()).then_some(first)
}

/// An absolute path with no `..`. The file itself may be a link, whose snapshots lie beside the link.
fn with_real_folder(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?))
}
