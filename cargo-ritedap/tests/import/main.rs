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

/// What a command printed, and how it ended.
struct Run {
    status: i32,
    out: String,
    err: String,
}

/// Runs a command on a file, from the file's folder.
fn run(command: &str, file: &Path, flags: &[&str]) -> Run {
    let output = Command::new(env!("CARGO_BIN_EXE_cargo-ritedap"))
        .current_dir(file.parent().unwrap())
        .env("NO_COLOR", "1")
        .arg(command)
        .arg(file.file_name().unwrap())
        .args(flags)
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().expect("no signal ends it"), out, err }
}

fn run_on_text(command: &str, name: &str, text: &str, flags: &[&str]) -> Run {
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

impl Run {
    /// The output of a command that must succeed.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }
}

/// Holds a file to what every good one does: it plans to full coverage, and as its `model!` does.
fn assert_plans_fully(file: &Path, flags: &[&str]) {
    let plan =
        run("plan", file, &[flags, &["--json", "--require", "actions,transitions,requirements"]].concat());
    let source = run("import", file, flags).ok();
    let again = run_on_text("plan", "model.rs", &source, &["--json"]).json();
    let plan = plan.json();
    for key in ["model", "titles", "uncovered", "scenarios"] {
        assert_eq!(plan[key], again[key], "`{key}` of {}", file.display());
    }
}
