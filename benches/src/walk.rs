//! What the walk itself costs, with steps that do nothing, in cargo's default profile.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ritedap_core::Model;
use xshell::{Shell, cmd};

use crate::timing::{seconds, wall};
use crate::{Table, models, scratch};

/// A test whose name sorts after the walk's. `getrusage` would count the parent's memory from before the `exec`.
const STATUS_TEST: &str =
    r#"#[test] fn then_status() { println!("{}", std::fs::read_to_string("/proc/self/status").unwrap()) }"#;

/// Prints the time of 20,000 steps, and the peak memory of a walk that lasts `duration`, such as `1min`.
pub fn run(shell: &Shell, seed: u64, duration: &str) -> Result<()> {
    let memory = format!("peak memory in {duration} (target 100 MB)");
    let table = Table::new("The walk", &["model", "20,000 empty steps (target 0.5 s)", &memory]);
    for (name, model) in [
        ("an LTS of 27 explored states", models::counters(3)),
        ("an LTS of 5,832 explored states", models::counters(18)),
        ("an LTS of 1,500 transitions", models::random_lts(1500)),
        ("an activity of 30 actions", models::workflow(seed, 30, false)),
    ] {
        let binary = build(shell, &model)?;
        let time = wall(|| {
            let said = cmd!(shell, "{binary} ::walk").env("RITEDAP_WALK", "20000").read()?;
            ensure!(said.contains(" 1 passed"), "the walk did not run:\n{said}");
            Ok(())
        })?;
        let megabytes = peak_megabytes(shell, &binary, duration)?;
        table.row(&[&name, &seconds(time), &format!("{megabytes:.0} MB")]);
    }
    Ok(())
}

fn peak_megabytes(shell: &Shell, binary: &Path, duration: &str) -> Result<f64> {
    let tests = cmd!(shell, "{binary} ::walk then_status --test-threads=1 --show-output");
    let said = tests.env("RITEDAP_WALK", duration).read()?;
    let kilobytes =
        said.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).context("no peak memory")?;
    Ok(kilobytes.parse::<f64>()? / 1024.0)
}

/// The test binary of a model whose every action has an empty method.
fn build(shell: &Shell, text: &str) -> Result<PathBuf> {
    let model: Model = text.parse()?;
    let methods =
        String::from_iter(model.actions.iter().map(|action| format!("fn {}(&mut self) {{}}\n", action.name)));
    let manifest = format!(
        "[package]\nname = \"walk\"\nedition = \"2024\"\n[workspace]\n[dev-dependencies]\nritedap.path = {:?}\n",
        shell.current_dir()
    );
    let tests = format!(
        "#![cfg(test)]\nritedap::model! {{ {text} }}\n#[derive(Default)] struct Steps;\n\
         #[ritedap::tests(bench)]\nimpl Steps {{\n{methods}}}\n{STATUS_TEST}"
    );
    let root = Path::new("target/benches/walk");
    scratch::write(shell, &root.join("Cargo.toml"), &manifest)?;
    scratch::write(shell, &root.join("src/lib.rs"), &tests)?;
    scratch::test_binary(shell, root, &["--target-dir", "target"])
}
