//! Runs the command as a user does, in a folder of its own.

#![allow(dead_code, reason = "each test target uses a part")]

#[path = "../scratch/mod.rs"]
mod scratch;

use std::path::PathBuf;
use std::process::{Command, Output};

use scratch::Ran;
pub use scratch::assert_has;

pub const SHOP: &str = include_str!("shop.rs");

/// A folder that holds `model.rs`.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new(model: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("model.rs", model);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, command: &str, flags: &str) -> Command {
        let mut call = Command::new(env!("CARGO_BIN_EXE_cargo-ritedap"));
        call.current_dir(self.0.path()).args([command, "model.rs"]).args(flags.split_whitespace());
        call.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        call
    }

    pub fn run(&self, command: &str, flags: &str) -> Output {
        self.command(command, flags).output().unwrap()
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn stdout(&self, command: &str, flags: &str) -> String {
        Ran::from(self.run(command, flags)).stdout()
    }

    #[track_caller]
    pub fn markdown(&self, flags: &str) -> String {
        self.stdout("report", &format!("-o risk.md {flags}"));
        self.read("risk.md")
    }

    #[track_caller]
    pub fn html(&self, flags: &str) -> String {
        self.stdout("report", &format!("-o risk.html {flags}"));
        self.read("risk.html")
    }

    pub fn scenarios(&self, flags: &str) -> Vec<Scenario> {
        #[derive(serde::Deserialize)]
        struct Plan {
            scenarios: Vec<Scenario>,
        }
        serde_json::from_str::<Plan>(&self.stdout("plan", &format!("--json {flags}"))).unwrap().scenarios
    }
}

#[derive(serde::Deserialize)]
pub struct Scenario {
    pub id: String,
    pub name: String,
    pub steps: Vec<String>,
}

/// An activity with so many decisions in a row, and so two to that power of scenarios.
pub fn chain(decisions: usize) -> String {
    let stage = |n: usize| {
        let next = if n + 1 == decisions { "end".to_owned() } else { format!("d{}", n + 1) };
        format!(
            "decision d{n}; #[risk({})] action left_{n}; #[cost(2s)] action right_{n};
             d{n} -[left]-> left_{n} -> {next}; d{n} -[right]-> right_{n} -> {next};",
            n + 1
        )
    };
    format!("model! {{ activity chain {{ start -> d0; {} }} }}", String::from_iter((0..decisions).map(stage)))
}
