//! A fingerprint of the code under test, so that results of other code do not count.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ritedap_machine::hash::Fnv;

use crate::folder::is_target;
use crate::manifest::path_dependencies;

/// The source files of one package, each by its path from the package's folder, in order.
type Files = Vec<(String, PathBuf)>;

/// A hash of the sources of the package in a folder, and of its path dependencies. It is the same wherever they lie,
/// and with either line ending.
///
/// A package's sources are its manifest, its `.rs` files, and all in `src` but snapshots and hidden files. Those of a
/// dependency leave out its tests, examples and benchmarks.
///
/// # Errors
/// If a manifest or a source file cannot be read.
pub fn sources_fingerprint(package: &Path) -> io::Result<String> {
    fingerprint(&all_files(package)?)
}

/// [`sources_fingerprint`] as the first test of a run found it, which leaves it in the run's folder. A run builds once,
/// so a later edit is not in its binaries. It also spares nextest, which starts a process for each test.
pub(crate) fn fingerprint_of_run(package: &Path, run_folder: Option<&Path>) -> io::Result<String> {
    let Some(folder) = run_folder else { return sources_fingerprint(package) };
    let file = folder.join(format!("sources-{:016x}", Fnv::EMPTY.text(&package.to_string_lossy()).0));
    // Only a line that another test has written whole has its end.
    if let Some(known) = fs::read_to_string(&file).unwrap_or_default().strip_suffix('\n') {
        return Ok(known.to_owned());
    }
    let fingerprint = sources_fingerprint(package)?;
    if let Ok(mut file) = fs::File::create_new(file) {
        let _ = file.write_all(format!("{fingerprint}\n").as_bytes());
    }
    Ok(fingerprint)
}

fn fingerprint(packages: &[Files]) -> io::Result<String> {
    let mut hashes = Vec::new();
    for files in packages {
        let mut hash = Fnv::EMPTY;
        for (name, path) in files {
            let text = String::from_utf8(fs::read(path)?).map(|text| text.replace("\r\n", "\n").into_bytes());
            hash = hash.text(name).bytes(&text.unwrap_or_else(|binary| binary.into_bytes())).text("");
        }
        hashes.push(hash.0);
    }
    hashes.sort_unstable();
    let hash = hashes.iter().fold(Fnv::EMPTY, |hash, each| hash.bytes(&each.to_le_bytes()));
    Ok(format!("{:016x}", hash.0))
}

fn all_files(package: &Path) -> io::Result<Vec<Files>> {
    let mut folders = vec![package.canonicalize()?];
    let mut packages = Vec::new();
    while let Some(folder) = folders.get(packages.len()).cloned() {
        let is_tested = packages.is_empty();
        for dependency in path_dependencies(&folder, is_tested)? {
            let dependency = dependency.canonicalize()?;
            if !folders.contains(&dependency) {
                folders.push(dependency);
            }
        }
        packages.push(files_of(&folder, is_tested)?);
    }
    Ok(packages)
}

fn files_of(package: &Path, is_tested: bool) -> io::Result<Files> {
    let mut files = Files::new();
    let mut pending = vec![(String::new(), package.to_owned())];
    // Links may lead round in a circle.
    let mut linked = BTreeSet::new();
    while let Some((prefix, folder)) = pending.pop() {
        // A folder of data that cannot be listed holds nothing that was compiled.
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let (name, path, kind) = (entry.file_name(), entry.path(), entry.file_type()?);
            let name = name.to_string_lossy();
            if name.starts_with('.') || name.ends_with('~') {
                continue;
            }
            let name = format!("{prefix}{name}");
            if kind.is_dir() || (kind.is_symlink() && path.is_dir()) {
                let is_left_out = name.ends_with("node_modules")
                    || (!is_tested && matches!(name.as_str(), "tests" | "examples" | "benches"))
                    || path.join("Cargo.toml").exists()
                    || is_target(&path)
                    || (kind.is_symlink() && !linked.insert(path.canonicalize()?));
                if !is_left_out {
                    pending.push((name + "/", path));
                }
            } else if is_source(&name) && (kind.is_file() || path.is_file()) {
                files.push((name, path));
            }
        }
    }
    files.sort();
    Ok(files)
}

fn is_source(name: &str) -> bool {
    let is_snapshot = name.ends_with(".snap") || name.ends_with(".snap.new");
    name == "Cargo.toml" || name.ends_with(".rs") || (name.starts_with("src/") && !is_snapshot)
}
