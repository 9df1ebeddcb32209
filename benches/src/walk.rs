//! What the walk itself costs, with steps that do nothing, in cargo's default profile.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ritedap_core::Model;
use xshell::{Shell, cmd};

use crate::timing::{self, seconds, wall};
use crate::{Table, models, scratch};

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
        let _duration = shell.push_env("RITEDAP_WALK", duration);
        let long_walk = timing::uncapped(shell, &[&binary.to_string_lossy(), "::walk"])?;
        ensure!(long_walk.result == "done", "a walk of `{duration}` failed on {name}");
        table.row(&[&name, &seconds(time), &format!("{:.0} MB", long_walk.megabytes)]);
    }
    Ok(())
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
         #[ritedap::tests(bench)]\nimpl Steps {{\n{methods}}}\n"
    );
    let root = Path::new("target/benches/walk");
    scratch::write(shell, &root.join("Cargo.toml"), &manifest)?;
    scratch::write(shell, &root.join("src/lib.rs"), &tests)?;
    scratch::test_binary(shell, root, &["--target-dir", "target"])
}
