//! Imported models in a real crate. `.ci/models` runs these, because they take a build of their own.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use crate::{folder, name, run, samples};

const TURNSTILE: &str = r#"
#[derive(Default)]
struct Gate {
    is_open: bool,
    said: &'static str,
}

#[ritedap::tests(turnstile)]
impl Gate {
    fn coin(&mut self) {
        self.said = if self.is_open { "Refund & \"Beep\"" } else { "Click / Green" };
        self.is_open = true;
    }
    fn card(&mut self) {
        self.coin();
    }
    fn push(&mut self) {
        self.said = if std::mem::take(&mut self.is_open) { "Clack" } else { "Alarm" };
    }
    fn output(&self) -> &'static str {
        self.said
    }
}
"#;

/// Runs `cargo test` in a crate whose one test file is `source`.
fn cargo_test(package: &str, source: &str, flags: &[&str]) -> Output {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("imported");
    let folder = scratch.join(package);
    fs::create_dir_all(folder.join("tests")).unwrap();
    let manifest = format!(
        "[workspace]\n[package]\nname = {package:?}\nedition = \"2024\"\n\
         [dev-dependencies]\nritedap = {{ path = {root:?}, default-features = false }}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(folder.join("tests/imported.rs"), source).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", scratch.join("target"))
        .arg("test")
        .args(flags)
        .output()
        .unwrap()
}

#[test]
#[ignore = "builds a crate"]
fn a_mealy_machine_runs_as_tests_that_compare_outputs() {
    let file = samples().into_iter().find(|file| name(file) == "turnstile.dot").unwrap();
    let model = run("import", &file, &[]).ok();
    let right = cargo_test("mealy", &format!("{model}{TURNSTILE}"), &[]);
    assert!(right.status.success(), "{}", String::from_utf8_lossy(&right.stderr));

    let wrong = cargo_test("mealy", &format!("{model}{}", TURNSTILE.replace("Alarm", "Silence")), &[]);
    let report = String::from_utf8_lossy(&wrong.stdout);
    assert!(!wrong.status.success() && report.contains("Alarm") && report.contains("Silence"), "{report}");
}

#[test]
#[ignore = "builds a crate, and needs RITEDAP_MODELS"]
fn every_skeleton_compiles() {
    let calls = samples().into_iter().map(|file| (file, &[][..])).chain(folder::good());
    let modules = calls
        .enumerate()
        .map(|(index, (file, flags))| format!("mod m{index} {{\n{}}}\n", run("skeleton", &file, flags).ok()));
    let built = cargo_test("skeletons", &String::from_iter(modules), &["--no-run"]);
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
}
