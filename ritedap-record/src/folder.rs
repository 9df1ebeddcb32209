//! Where records go: `target/ritedap/`, in a folder for each run.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use ritedap_machine::hash::Fnv;

/// The folder for records, within cargo's target folder.
pub const FOLDER: &str = "ritedap";

/// How the name of a record ends.
pub const EXTENSION: &str = "ritedap.jsonl";

/// How the names of the folders start: that of a run, and that of a test binary whose run has no id.
const RUN: &str = "run-";
const BINARY: &str = "binary-";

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

/// The name of a record that began at `time`. `count` tells apart those of one process.
pub(crate) fn record_name(time: u64, count: usize) -> String {
    format!("{time}-{}-{count}.{EXTENSION}", std::process::id())
}

/// The folder of the run with this id, in a [`FOLDER`].
pub fn folder_of_run(results: &Path, run: &str) -> PathBuf {
    results.join(format!("{RUN}{:016x}", Fnv::EMPTY.text(run).0))
}

/// The folders of the last run in these [`FOLDER`]s. Where runs have no id, each test binary has left only its last.
///
/// It goes by the names of the records, so a run that cannot be read does not give way to an older one.
pub fn last_run(results: &[PathBuf]) -> Vec<PathBuf> {
    let folders = Vec::from_iter(results.iter().flat_map(|results| entries(results)));
    let mut last = None;
    for folder in &folders {
        for record in entries(folder) {
            let time = name(&record).split('-').next().and_then(|time| time.parse::<u64>().ok());
            last = last.max(time.map(|time| (time, folder)));
        }
    }
    match last {
        Some((_, folder)) if name(folder).starts_with(RUN) => vec![folder.clone()],
        _ => folders.iter().filter(|folder| name(folder).starts_with(BINARY)).cloned().collect(),
    }
}

/// Makes the folder of a run, and removes those of old ones. With no id, a run is that of this binary alone.
pub(crate) fn run_folder(results: &Path, run: Option<&str>) -> Option<PathBuf> {
    fs::create_dir_all(results).ok()?;
    let Some(run) = run else {
        let binary = Fnv::EMPTY.text(&env::current_exe().ok()?.to_string_lossy());
        let folder = results.join(format!("{BINARY}{:016x}", binary.0));
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).ok()?;
        return Some(folder);
    };
    let folder = folder_of_run(results, run);
    if fs::create_dir(&folder).is_ok() {
        remove_old_runs(results);
    }
    Some(folder)
}

fn remove_old_runs(results: &Path) {
    let mut runs = Vec::new();
    for folder in entries(results) {
        if name(&folder).starts_with(RUN)
            && let Ok(modified) = folder.metadata().and_then(|metadata| metadata.modified())
        {
            runs.push((modified, folder));
        }
    }
    runs.sort();
    for (_, folder) in runs.iter().rev().skip(KEPT_RUNS) {
        let _ = fs::remove_dir_all(folder);
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
