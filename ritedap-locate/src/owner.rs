//! Judges whether a snapshot beside a source file belongs to an attribute in that file.

use std::path::Path;

use crate::file::{SnapshotFile, module_path};
use crate::inline::InlineModules;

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

/// `None` if the snapshot is another attribute's. Its name is known to end in `module`.
pub(crate) fn fit(
    snapshot: &SnapshotFile,
    file: &Path,
    inline: Option<&InlineModules>,
    module: &str,
) -> Option<Fit> {
    let source = snapshot.source_name().map(|name| file.with_file_name(name));
    let names_this_file = source.as_deref() == Some(file);
    if !names_this_file && source.is_some_and(|source| source.exists()) {
        return None;
    }
    let Some(inline) = inline else { return Some(Fit::Header) };

    let within_file = String::from_iter(inline.around.iter().map(|name| format!("__{name}")));
    let name = module_path(&snapshot.path)?;
    let file_module = name.strip_suffix(&format!("{within_file}__{module}"))?;
    if is_usual_module_path(file_module, file) {
        return Some(Fit::Name);
    }
    let is_further_in = inline.all.iter().any(|name| file_module.ends_with(&format!("__{name}")));
    // In `pay.rs`, `shop__pay` is the file's own module, and not a `mod pay` within it.
    let is_further_out = is_usual_module_path(&format!("{file_module}{within_file}"), file);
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
