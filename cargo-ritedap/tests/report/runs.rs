//! A scratch crate whose tests are really run, and the reports on those runs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::desk::scratch::{Ran, Scratch};
use crate::desk::{SHOP, assert_has};

/// From the crate's folder. All crates share it, so that ritedap is built once.
const TARGET: &str = "../../report-target";

const NEXTEST: &str = r#"
[profile.default]
fail-fast = false
junit.path = "junit.xml"

[profile.stored]
junit.store-success-output = true

[profile.quiet]
junit.store-failure-output = false

[profile.strict]
flaky-result = "fail"

[profile.impatient]
slow-timeout = { period = "1s", terminate-after = 1 }
junit.store-success-output = true

[profile.lenient]
slow-timeout = { period = "1s", terminate-after = 1, on-timeout = "pass" }
junit.store-success-output = true

[profile.hasty]
fail-fast = { max-fail = 1, terminate = "immediate" }
junit.store-success-output = true

[profile.tight]
leak-timeout = { period = "200ms", result = "fail" }
junit.store-success-output = true
"#;

pub struct Runs {
    pub scratch: Scratch,
    /// The last run in the target folder must be this crate's.
    _lock: File,
}

impl Runs {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let lock = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("report.lock")).unwrap();
        lock.lock().unwrap();
        let runs = Self { scratch: Scratch::new(files), _lock: lock };
        runs.scratch.write(".config/nextest.toml", NEXTEST);
        runs.forget();
        runs
    }

    pub fn of_shop() -> Self {
        Self::new(&[("tests/shop.rs", SHOP)])
    }

    /// Runs cargo, which must come as far as the tests.
    #[track_caller]
    pub fn cargo(&self, line: &str) -> Ran {
        let ran = self.scratch.cargo(&format!("CARGO_TARGET_DIR={TARGET} {line}"));
        assert!(ran.err.contains("Finished"), "{}", ran.err);
        ran
    }

    /// Runs nextest with a bug planted, and copies its JUnit file to `junit.xml`.
    #[track_caller]
    pub fn nextest(&self, bug: &str, profile: &str, flags: &str) -> Ran {
        let ran = self.cargo(&format!("SHOP_BUG={bug} nextest run --profile {profile} {flags}"));
        let junit = self.scratch.path(&format!("target/nextest/{profile}/junit.xml"));
        assert!(fs::copy(junit, self.scratch.path("junit.xml")).is_ok(), "{}", ran.err);
        ran
    }

    /// `cargo ritedap report`, with Markdown to `risk.md`.
    pub fn run_report(&self, flags: &str) -> Ran {
        let mut command = self.scratch.ritedap_command(&format!("report -o risk.md {flags}"));
        command.env("CARGO_TARGET_DIR", TARGET).output().unwrap().into()
    }

    /// The report, which must have these parts.
    #[track_caller]
    pub fn report(&self, flags: &str, parts: &[&str]) -> String {
        self.run_report(flags).expect(0, &[]);
        let report = self.scratch.read("risk.md");
        assert_has(&report, parts);
        report
    }

    /// The folder of the records.
    pub fn results(&self) -> PathBuf {
        self.scratch.path(TARGET).join("ritedap")
    }

    /// The records of the last run, the earliest first.
    pub fn records(&self) -> Vec<PathBuf> {
        let folder = ritedap_record::last_run(&[self.results()]).remove(0);
        let mut records = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
        records.retain(|path| path.to_string_lossy().ends_with(ritedap_record::EXTENSION));
        records.sort();
        records
    }

    /// Moves the records into the crate, as CI gathers them from a machine.
    pub fn gather(&self, folder: &str) {
        fs::create_dir_all(self.scratch.path(folder)).unwrap();
        fs::rename(self.results(), self.scratch.path(folder).join("ritedap")).unwrap();
    }

    /// Removes the records, as if the tests had run on another machine.
    pub fn forget(&self) {
        let _ = fs::remove_dir_all(self.results());
        let _ = fs::remove_file(self.results());
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

/// What a report says only if nothing is failing or untested.
pub const NOTHING_LEFT: &str = " 0% of the risk is failing or untested";

/// In the shop `pack` fails, so `ship`, which comes only after it, never runs.
pub const PACK_FAILS: [&str; 3] =
    ["| failing | 16% | 200 of 1250 |", "| pack | 200 | failing |", "| ship | 40 | untested |"];

/// A model with two scenarios: `pay, ship` and `leave`. Each step calls `bug` with its name.
pub const TILL: &str = include_str!("till.rs");
