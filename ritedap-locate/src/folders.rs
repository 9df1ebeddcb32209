//! Lists folders. One that cannot be read counts as empty.

use std::path::{Path, PathBuf};

/// What a folder holds, sorted.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.sort();
    paths
}

/// Every folder named `snapshots` in a package.
pub(crate) fn snapshot_folders(package: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in entries(package) {
        if path.ends_with("snapshots") {
            found.push(path.clone());
        }
        if may_hold_source(&path) {
            found.extend(snapshot_folders(&path));
        }
    }
    found
}

/// Not so for links, hidden folders, build output and other packages.
fn may_hold_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
        && !name.starts_with('.')
        && name != "node_modules"
        && !path.join("CACHEDIR.TAG").exists()
        && !path.join("Cargo.toml").exists()
}
