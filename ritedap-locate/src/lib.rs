//! Finds the accepted snapshot of a `#[ritedap::tests]`, for the macro and the command line alike. It may change in
//! any release.
//!
//! insta keeps it beside the source file, as `snapshots/{module path}__plan.snap`. Neither caller can see the module
//! path, so the files that exist are matched against what can be known of it: the crate's name, the source file's
//! path, and the inline modules around the attribute.

mod file;
mod folders;
mod outline;
mod owner;

use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;

pub use file::{SnapshotFile, Unreadable};
use outline::Outline;

/// What is known of one attribute.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// The module that holds its tests.
    pub module: String,
    /// The name of its crate.
    pub crate_name: Option<String>,
    /// The folder of its package.
    pub package: Option<PathBuf>,
    /// Its source file. rust-analyzer does not tell.
    pub file: Option<PathBuf>,
    /// Where its word `snapshot` stands in that file.
    pub position: Position,
    /// Its arguments. With `item`, they tell it from others where its file is not known.
    pub arguments: TokenStream,
    /// The impl that it stands on.
    pub item: TokenStream,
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

impl Found {
    /// The candidates are those with the highest score, and never one with none.
    fn best<S: Ord + Copy>(snapshots: Vec<SnapshotFile>, score: impl Fn(&SnapshotFile) -> Option<S>) -> Self {
        let scores = Vec::from_iter(snapshots.iter().map(score));
        let best = scores.iter().copied().flatten().max();
        let mut found = Self::default();
        for (snapshot, score) in snapshots.into_iter().zip(scores) {
            if score.is_some() && score == best {
                found.candidates.push(snapshot);
            } else {
                found.others.push(snapshot);
            }
        }
        found
    }
}

impl Site {
    /// Looks beside the source file. Where that is not known, or a `macro_rules!` holds the attribute and may be
    /// called anywhere, it looks in the whole package.
    pub fn find(&self) -> Found {
        let Some(file) = self.file.as_deref().and_then(with_real_folder) else {
            let words = outline::words(&self.arguments, &self.item);
            return Found::best(self.snapshots_in_package(), |snapshot| {
                Some(self.likeness(snapshot, &words))
            });
        };
        let outline = Outline::read(&file, Some(self.position));
        let beside = self.snapshots_in(&[file.with_file_name("snapshots")]);
        match outline.marked().map(|attribute| &attribute.around) {
            Some(Some(around)) => {
                Found::best(beside, |snapshot| owner::fit(snapshot, &file, &outline, around, &self.module))
            }
            Some(None) => Found { candidates: self.snapshots_in_package(), others: Vec::new() },
            None => {
                let (others, candidates) =
                    beside.into_iter().partition(|snapshot| owner::is_of_another_file(snapshot, &file));
                Found { candidates, others }
            }
        }
    }

    /// How many of `words` the attribute that a snapshot belongs to starts with. An editor may have changed the rest
    /// since it saved the file.
    fn likeness(&self, snapshot: &SnapshotFile, words: &[String]) -> usize {
        let Some(file) = snapshot.source() else { return 0 };
        let outline = Outline::read(&file, None);
        let mut most = 0;
        for attribute in &outline.attributes {
            if let Some(around) = &attribute.around
                && owner::fit(snapshot, &file, &outline, around, &self.module).is_some()
            {
                let same = attribute.words.iter().zip(words).take_while(|(written, own)| written == own);
                most = most.max(same.count());
            }
        }
        most
    }

    fn snapshots_in_package(&self) -> Vec<SnapshotFile> {
        self.snapshots_in(&self.package.as_deref().map(folders::snapshot_folders).unwrap_or_default())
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
