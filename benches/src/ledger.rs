//! Mutants of `examples/ledger`: what its ritedap tests kill, beside its proptest-state-machine test.
//!
//! cargo-mutants runs both against each mutant, and the output says which tests failed.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::{Table, mutants, timing};

struct Suite {
    name: &'static str,
    /// The test target, and its file in `tests`.
    target: &'static str,
    /// How the names of its tests start.
    prefixes: &'static [&'static str],
}

const SUITES: [Suite; 3] = [
    Suite { name: "ritedap, the plan alone", target: "ledger", prefixes: &["payments_tests::r"] },
    Suite {
        name: "ritedap, plan and walk",
        target: "ledger",
        prefixes: &["payments_tests::r", "payments_tests::walk"],
    },
    Suite { name: "proptest-state-machine", target: "peer", prefixes: &["agrees_with_model"] },
];

impl Suite {
    fn fails_in(&self, log: &str) -> bool {
        let mut failed =
            log.lines().filter_map(|line| line.strip_prefix("test ")?.strip_suffix(" ... FAILED"));
        failed.any(|test| self.prefixes.iter().any(|prefix| test.starts_with(prefix)))
    }

    /// The time of a passing run on one thread, once built.
    fn seconds(&self, copy: &Shell) -> Result<f64> {
        let (target, prefixes) = (self.target, self.prefixes);
        let build =
            cmd!(copy, "cargo test --quiet --features peer --test {target} --no-run --message-format=json");
        let binary = build.read()?.lines().find_map(|line| {
            let message: serde_json::Value = serde_json::from_str(line).ok()?;
            message["executable"].as_str().map(str::to_owned)
        });
        let binary = binary.context("cargo built no test binary")?;
        timing::wall(|| {
            Ok(cmd!(copy, "{binary} --test-threads=1 {prefixes...}").quiet().ignore_stdout().run()?)
        })
    }
}

pub fn run(shell: &Shell) -> Result<()> {
    let source = |target: &str| shell.read_file(format!("examples/ledger/tests/{target}.rs"));
    let copy = mutants::copy_of(shell, "ledger")?;
    copy.write_file("tests/ledger.rs", source("ledger")?.replace(", snapshot", ""))?;
    copy.write_file("tests/peer.rs", source("peer")?)?;
    for (name, value) in [
        // Neither tool shrinks, and no failure is replayed on the next mutant.
        ("RITEDAP_SHRINK", "off"),
        ("PROPTEST_MAX_SHRINK_ITERS", "0"),
        ("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1"),
        // These keep the counts the same in every run, and on a slow machine.
        ("RITEDAP_WALK", "20000"),
        ("RITEDAP_SEED", "0"),
        ("PROPTEST_RNG_SEED", "0"),
    ] {
        copy.set_var(name, value);
    }

    let logs =
        mutants::logs(&copy, &["--features=peer", "--timeout=120", "--cargo-test-arg=--no-fail-fast"])?;
    for (mutant, log) in &logs {
        ensure!(log.matches("test result:").count() == 2, "a test did not finish on {mutant}");
    }
    let table = Table::new("A ledger beside proptest", &["test", "mutants killed", "lines", "a passing run"]);
    let mut survivors = Vec::new();
    for suite in &SUITES {
        let missed = Vec::from_iter(logs.iter().filter(|(_, log)| !suite.fails_in(log)));
        table.row(&[
            &suite.name,
            &format!("{} of {}", logs.len() - missed.len(), logs.len()),
            &lines_of_code(&source(suite.target)?),
            &timing::seconds(suite.seconds(&copy)?),
        ]);
        survivors.extend(missed.iter().map(|(mutant, _)| format!("- {}: {mutant}", suite.name)));
    }
    if !survivors.is_empty() {
        println!("\nThese survive:\n\n{}", survivors.join("\n"));
    }
    Ok(())
}

fn lines_of_code(source: &str) -> usize {
    source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")).count()
}
