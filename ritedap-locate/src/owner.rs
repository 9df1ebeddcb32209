//! Judges whether a snapshot beside a source file belongs to an attribute in that file.

use std::path::Path;

use crate::file::{SnapshotFile, module_path};
use crate::outline::Outline;

/// Folders in which cargo takes each file for a crate.
const CRATE_FOLDERS: [&str; 4] = ["tests", "examples", "benches", "bin"];

/// The evidence for a snapshot, from weak to strong.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// Its header names the file. That is all there is under `#[path]`, or for a target with a name of its own.
    Header,
    /// Its name is the one that the file's path gives.
    Name,
}

/// Whether the header of a snapshot names another of the source files beside it.
pub(crate) fn is_of_another_file(snapshot: &SnapshotFile, file: &Path) -> bool {
    snapshot.source().is_some_and(|source| source != file && source.exists())
}

/// How well a snapshot fits the tests in `module`, within the inline modules `around`. `None` if it is another's.
pub(crate) fn fit(
    snapshot: &SnapshotFile,
    file: &Path,
    outline: &Outline,
    around: &[String],
    module: &str,
) -> Option<Fit> {
    if is_of_another_file(snapshot, file) {
        return None;
    }
    let within_file = String::from_iter(around.iter().map(|name| format!("__{name}")));
    let name = module_path(&snapshot.path)?;
    let file_module = name.strip_suffix(&format!("{within_file}__{module}"))?;
    if is_usual_module_path(file_module, file) {
        return Some(Fit::Name);
    }
    let is_further_in = outline.modules.iter().any(|name| file_module.ends_with(&format!("__{name}")));
    // In `pay.rs`, `shop__pay` is the file's own module, and not a `mod pay` within it.
    let is_further_out = is_usual_module_path(&format!("{file_module}{within_file}"), file);
    let names_this_file = snapshot.source().as_deref() == Some(file);
    (names_this_file && !is_further_in && !is_further_out).then_some(Fit::Header)
}

/// Whether a file has this module path by the conventions of cargo and rustc: `shop__pay__card` for
/// `src/pay/card.rs`, and `shop` for `tests/shop.rs`.
fn is_usual_module_path(module_path: &str, file: &Path) -> bool {
    let (crate_name, modules) = module_path.split_once("__").unwrap_or((module_path, ""));
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
    let folder = file.parent().unwrap_or(file);
    let is_own_crate = stem == crate_name && CRATE_FOLDERS.iter().any(|name| folder.ends_with(name));
    if is_own_crate || stem == "lib" || stem == "main" {
        return modules.is_empty();
    }
    let path = if stem == "mod" { folder.to_owned() } else { file.with_extension("") };
    !modules.is_empty() && path.ends_with(modules.replace("__", "/"))
}
