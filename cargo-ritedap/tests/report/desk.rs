//! Runs the command as a user does, in a folder of its own.

#![allow(dead_code, reason = "each test target uses a part")]

#[path = "../scratch/mod.rs"]
pub mod scratch;

use std::ops::Deref;

pub use scratch::assert_has;
use scratch::{Ran, Scratch};

pub const SHOP: &str = include_str!("shop.rs");

/// A crate whose one test is `model.rs`, the file that every command is given.
pub struct Desk(Scratch);

impl Deref for Desk {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Desk {
    pub fn new(model: &str) -> Self {
        let scratch = Scratch::new(&[("model.rs", model)]);
        scratch.manifest(
            "2024",
            "[[test]]\nname = 'shop'\npath = 'model.rs'\n[dev-dependencies]\nritedap.path = RITEDAP",
        );
        Self(scratch)
    }

    pub fn run(&self, command: &str, flags: &str) -> Ran {
        self.ritedap(&format!("{command} model.rs {flags}"))
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn stdout(&self, command: &str, flags: &str) -> String {
        self.run(command, flags).stdout()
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
