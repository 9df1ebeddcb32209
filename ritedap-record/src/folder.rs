//! Where records go: `target/ritedap/`, in a folder for each run.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use ritedap_machine::hash::Fnv;

/// The folder for records, within cargo's target folder.
pub const FOLDER: &str = "ritedap";

/// How the name of a record ends.
pub const EXTENSION: &str = "ritedap.jsonl";

/// How many runs are kept. Some may be running side by side.
const KEPT_RUNS: usize = 8;

/// The [`FOLDER`] in the target folder that holds the running test binary.
pub(crate) fn results_folder() -> Option<PathBuf> {
    let binary = env::current_exe().ok()?;
    let mut target = binary.ancestors().find(|folder| is_target(folder))?;
    // `--target` makes one inside the other.
    if !target.join(".rustc_info.json").exists() {
        target = target.parent().filter(|parent| is_target(parent)).unwrap_or(target);
    }
    Some(target.join(FOLDER))
}

pub(crate) fn is_target(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists() || folder.join(".rustc_info.json").exists()
}

/// What the tests of one run share.
pub(crate) fn run_id() -> Option<String> {
    env::var("NEXTEST_RUN_ID").ok().or_else(cargo_process)
}

/// `cargo test` is the parent of all its binaries. Its start time tells it from an earlier one with the same id.
#[cfg(unix)]
fn cargo_process() -> Option<String> {
    env::var_os("CARGO")?;
    let parent = std::os::unix::process::parent_id();
    let status = fs::read_to_string(format!("/proc/{parent}/stat")).unwrap_or_default();
    let started = status.rsplit(") ").next().and_then(|fields| fields.split(' ').nth(19));
    Some(format!("{parent}-{}", started.unwrap_or_default()))
}

#[cfg(not(unix))]
fn cargo_process() -> Option<String> {
    None
}

/// Makes the folder of a run, and removes those of old ones. With no id, a run is that of this binary alone.
pub(crate) fn run_folder(results: &Path, run: Option<&str>) -> Option<PathBuf> {
    fs::create_dir_all(results).ok()?;
    let Some(run) = run else {
        let binary = Fnv::EMPTY.text(&env::current_exe().ok()?.to_string_lossy());
        let folder = results.join(format!("binary-{:016x}", binary.0));
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).ok()?;
        return Some(folder);
    };
    let folder = results.join(format!("run-{:016x}", Fnv::EMPTY.text(run).0));
    if fs::create_dir(&folder).is_ok() {
        remove_old_runs(results);
    }
    Some(folder)
}

fn remove_old_runs(results: &Path) {
    let mut runs = Vec::new();
    for entry in fs::read_dir(results).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with("run-")
            && let Ok(modified) = entry.metadata().and_then(|metadata| metadata.modified())
        {
            runs.push((modified, entry.path()));
        }
    }
    runs.sort();
    for (_, folder) in runs.iter().rev().skip(KEPT_RUNS) {
        let _ = fs::remove_dir_all(folder);
    }
}
