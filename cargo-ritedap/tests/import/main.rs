//! `import`, as a user runs it: text in, and text out.

mod crates;
mod files;
mod folder;
mod refusals;
#[path = "../scratch/mod.rs"]
mod scratch;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use scratch::Ran;

/// Runs a command on a file, from the file's folder.
fn run(command: &str, file: &Path, flags: &[&str]) -> Ran {
    Command::new(env!("CARGO_BIN_EXE_cargo-ritedap"))
        .current_dir(file.parent().unwrap())
        .env("NO_COLOR", "1")
        .arg(command)
        .arg(file.file_name().unwrap())
        .args(flags)
        .output()
        .unwrap()
        .into()
}

fn run_on_text(command: &str, name: &str, text: &str, flags: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    run(command, &folder.path().join(name), flags)
}

/// The files in a folder, by name.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    files.sort();
    files
}

fn samples() -> Vec<PathBuf> {
    files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/import/samples"))
}

fn name(file: &Path) -> &str {
    file.file_name().unwrap().to_str().unwrap()
}

/// Holds a file to what every good one does: it plans to full coverage, and as its `model!` does.
fn assert_plans_fully(file: &Path, flags: &[&str]) {
    let source = run("import", file, flags).stdout();
    let has_requirements = source.contains("#[covers(");
    let required = if has_requirements { "actions,transitions,requirements" } else { "actions,transitions" };
    let plan = run("plan", file, &[flags, &["--json", "--require", required]].concat());
    let again = run_on_text("plan", "model.rs", &source, &["--json"]).json();
    let plan = plan.json();
    for key in ["model", "titles", "uncovered", "scenarios"] {
        assert_eq!(plan[key], again[key], "`{key}` of {}", file.display());
    }
}
