//! A user's crate outside the workspace, and the commands that the user runs in it.

#![allow(dead_code, reason = "each test target uses a part")]

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Scratch {
    folder: PathBuf,
    pub package: String,
}

/// What a command printed, and its exit status.
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

impl Scratch {
    /// A crate of edition 2024 with ritedap as its dev-dependency, and these files.
    pub fn new(files: &[(&str, &str)]) -> Self {
        // Each crate is named after its test. All share one target folder, so ritedap is built once, and a
        // later run takes the place of an earlier one.
        thread_local!(static COUNT: Cell<usize> = const { Cell::new(0) });
        let test = std::thread::current().name().unwrap().replace("::", "_");
        let package = format!("{test}_{}", COUNT.replace(COUNT.get() + 1));
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(env!("CARGO_CRATE_NAME")).join(&package);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        let scratch = Self { folder, package };
        scratch.manifest("2024", "[dev-dependencies]\nritedap.path = RITEDAP");
        scratch.write("src/lib.rs", "");
        fs::copy(workspace().join("Cargo.lock"), scratch.path("Cargo.lock")).unwrap();
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    /// `RITEDAP` in `rest` stands for the path of that crate.
    pub fn manifest(&self, edition: &str, rest: &str) {
        let rest = rest.replace("RITEDAP", &format!("{:?}", workspace()));
        let head = "[workspace]\n[profile.dev]\ndebug = false\nincremental = false\n[lib]\ndoctest = false";
        self.write(
            "Cargo.toml",
            &format!("{head}\n[package]\nname = '{}'\nedition = '{edition}'\n{rest}\n", self.package),
        );
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces text that must be there.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert_has(&self.read(name), &[old]);
        self.write(name, &self.read(name).replace(old, new));
    }

    pub fn files(&self, folder: &str) -> Vec<String> {
        let mut names = Vec::from_iter(
            fs::read_dir(self.path(folder))
                .unwrap()
                .map(|entry| entry.unwrap().file_name().into_string().unwrap()),
        );
        names.sort();
        names
    }

    /// Runs cargo. Words such as `NAME=value` at the start of `line` set the environment.
    pub fn cargo(&self, line: &str) -> Ran {
        let mut command = self.command(env!("CARGO"));
        command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch-target"));
        let words = || line.split_whitespace();
        let settings = Vec::from_iter(words().map_while(|word| word.split_once('=')));
        command.args(words().skip(settings.len())).envs(settings).output().unwrap().into()
    }

    /// `cargo ritedap`, ready to run.
    pub fn ritedap_command(&self, line: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_cargo-ritedap"));
        command.arg("ritedap").args(line.split_whitespace());
        command
    }

    pub fn ritedap(&self, line: &str) -> Ran {
        self.ritedap_command(line).output().unwrap().into()
    }

    /// A command that sees none of the settings of the run that it is part of.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let is_ours = |name: &str| {
            [
                "NEXTEST",
                "INSTA",
                "RITEDAP_SEED",
                "RITEDAP_WALK",
                "RITEDAP_SHRINK",
                "CLICOLOR",
                "NO_COLOR",
                "RUST_BACKTRACE",
                "CARGO_TERM",
            ]
            .iter()
            .any(|start| name.starts_with(start))
        };
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| is_ours(&name.to_string_lossy()) || name == "CI")
        {
            command.env_remove(name);
        }
        command.current_dir(&self.folder);
        command
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().expect("no signal ends it"), out, err }
    }
}

impl Ran {
    /// Asserts the exit status, and that each of `parts` was printed.
    #[track_caller]
    pub fn expect(self, status: i32, parts: &[&str]) -> Self {
        let all = format!("{}\n{}", self.out, self.err);
        assert_eq!(self.status, status, "{all}");
        assert_has(&all, parts);
        self
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn stdout(self) -> String {
        self.expect(0, &[]).out
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.stdout()).unwrap()
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
