//! Mutants of the examples' systems: how many each order kills, and after how much cost.
//!
//! cargo-mutants runs the whole space once against each mutant. Any order can then be scored from which tests failed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow};
use cargo_ritedap::Sources;
use cargo_ritedap::rust::Found;
use ritedap_core::options::Order;
use ritedap_core::{Model, Options, Scenario, ScenarioId};
use xshell::{Shell, cmd};

use crate::Table;

const SEEDS: u64 = 200;
const EVERYTHING: &str = "order = total_risk";

pub fn run(shell: &Shell) -> Result<()> {
    let columns = [
        "system",
        "order",
        "killed at the default plan's cost",
        "mean cost to kill",
        "killed by the whole space",
    ];
    let (table, mut survivors) = (Table::new("Mutants", &columns), Vec::new());
    for example in ["checkout", "orders"] {
        let (mut sources, mut found) = (Sources::default(), Found::default());
        let file = sources.add(example, &shell.read_file(format!("examples/{example}/tests/{example}.rs"))?);
        found.scan(&mut sources, file).map_err(|failure| anyhow!(failure.0))?;
        let model = found.models.swap_remove(0)?.check()?;
        let (mutants, plan) = (killers(shell, example, &model)?, model.plan(&Options::default())?);
        let killable = Vec::from_iter(mutants.values().filter(|killers| !killers.is_empty()));
        survivors.extend(
            mutants
                .iter()
                .filter(|(_, killers)| {
                    !plan.scenarios().iter().any(|each| killers.contains(&each.scenario.id()))
                })
                .map(|(name, _)| format!("- {example}: {name}")),
        );

        let space = model.space(&Options::default())?;
        let whole = |order| space.order(order).collect::<Result<Vec<_>, _>>();
        let default = model
            .plan(&"budget = all".parse()?)?
            .scenarios()
            .iter()
            .map(|each| each.scenario.clone())
            .collect();
        let random = (0..SEEDS).map(|seed| whole(Order::Random { seed })).collect::<Result<_, _>>()?;
        for (name, orders) in
            [("default", vec![default]), ("ARSP", vec![whole(Order::AdditionalRisk)?]), ("random", random)]
        {
            let costs = Vec::from_iter(
                orders.iter().flat_map(|order| killable.iter().map(|killers| cost_to_kill(order, killers))),
            );
            let killed = costs.iter().filter(|&&cost| cost <= plan.cost().seconds() + 1e-9).count() as f64
                / orders.len() as f64;
            table.row(&[
                &format!(
                    "{example} ({} mutants, {} of {} scenarios, {})",
                    mutants.len(),
                    plan.scenarios().len(),
                    plan.space(),
                    plan.cost()
                ),
                &name,
                &format!("{:.0}%", 100.0 * killed / mutants.len() as f64),
                &format!("{:.3} s", costs.iter().sum::<f64>() / costs.len() as f64),
                &format!("{:.0}%", 100.0 * killable.len() as f64 / mutants.len() as f64),
            ]);
        }
    }
    println!("\nThese survive the default plan:\n\n{}", survivors.join("\n"));
    Ok(())
}

fn cost_to_kill(order: &[Scenario<'_>], killers: &BTreeSet<ScenarioId>) -> f64 {
    let misses = order.iter().take_while(|scenario| !killers.contains(&scenario.id())).count();
    order.iter().take(misses + 1).map(|scenario| scenario.cost().seconds()).sum()
}

/// For each mutant that builds, the scenarios that fail on it.
fn killers(shell: &Shell, example: &str, model: &Model) -> Result<BTreeMap<String, BTreeSet<ScenarioId>>> {
    let tests = shell.read_file(format!("examples/{example}/tests/{example}.rs"))?;
    let copy = copy_of(shell, example)?;
    copy.write_file("tests/all.rs", tests.replace(", snapshot", &format!(", {EVERYTHING}")))?;
    let all = model.plan(&EVERYTHING.parse()?)?;
    let mut mutants = BTreeMap::new();
    for (name, log) in logs(&copy, &[])? {
        let failed =
            all.scenarios().iter().filter(|each| log.contains(&format!("::{} ... FAILED", each.name)));
        mutants.insert(name, failed.map(|each| each.scenario.id()).collect());
    }
    Ok(mutants)
}

/// Copies an example without its tests to a workspace of its own, and returns a shell in there.
pub fn copy_of(shell: &Shell, example: &str) -> Result<Shell> {
    let (root, copy) = (shell.current_dir(), shell.clone());
    copy.change_dir(shell.create_dir(format!("target/benches/mutants/{example}"))?);
    copy.set_var("CARGO_TARGET_DIR", root.join("target/benches/mutants/target"));
    copy.set_var("RUST_BACKTRACE", "0");

    let read = |file: &str| shell.read_file(format!("examples/{example}/{file}"));
    let workspace = shell.read_file("Cargo.toml")?.replace("path = \".\"", &format!("path = {root:?}"));
    let shared = workspace
        .split_once("[workspace.package]")
        .and_then(|(_, rest)| rest.split_once("[package]"))
        .context("no workspace")?
        .0;
    copy.write_file(
        "Cargo.toml",
        format!("{}\n[profile.dev]\ndebug = false\n[workspace.package]{shared}", read("Cargo.toml")?),
    )?;
    copy.write_file("src/lib.rs", read("src/lib.rs")?)?;
    shell.copy_file("Cargo.lock", copy.current_dir())?;
    Ok(copy)
}

/// Runs cargo-mutants with these further arguments, and returns the tests' output for each mutant that builds.
pub fn logs(copy: &Shell, arguments: &[&str]) -> Result<Vec<(String, String)>> {
    if cmd!(copy, "cargo mutants --version").ignore_stderr().read().is_err() {
        cmd!(copy, "cargo install --quiet --locked cargo-mutants").quiet().run()?;
    }
    // It exits with an error whenever a mutant survives.
    cmd!(copy, "cargo mutants --in-place --no-shuffle {arguments...}")
        .quiet()
        .ignore_status()
        .ignore_stdout()
        .ignore_stderr()
        .run()?;
    let report: serde_json::Value = serde_json::from_str(&copy.read_file("mutants.out/outcomes.json")?)?;
    let mut logs = Vec::new();
    for outcome in report["outcomes"].as_array().context("no outcomes")? {
        let Some(name) =
            outcome["scenario"]["Mutant"]["name"].as_str().filter(|_| outcome["summary"] != "Unviable")
        else {
            continue;
        };
        let log =
            copy.read_file(format!("mutants.out/{}", outcome["log_path"].as_str().context("no log")?))?;
        logs.push((name.to_owned(), log));
    }
    let folder = copy.current_dir().join("mutants.out");
    anyhow::ensure!(!logs.is_empty(), "cargo-mutants tested nothing: see {}", folder.display());
    Ok(logs)
}
