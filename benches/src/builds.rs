//! What users wait for: a first build, a rebuild, and the command line.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use ritedap_core::Model;
use xshell::{Shell, cmd};

use crate::timing::{library, seconds, wall};
use crate::{Table, models};

pub const SCRATCH: &str = "target/benches/user";

/// A crate whose only dependency is the last commit of ritedap, as the README adds it, with cargo's default profile.
pub fn scratch(shell: &Shell) -> Result<()> {
    depend_on(shell, &format!("git = \"file://{}\"", shell.current_dir().display()))
}

fn depend_on(shell: &Shell, source: &str) -> Result<()> {
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[dev-dependencies]\nritedap.{source}\n"
    );
    shell.write_file(format!("{SCRATCH}/Cargo.toml"), manifest)?;
    shell.write_file(format!("{SCRATCH}/src/lib.rs"), "")?;
    Ok(shell.copy_file("Cargo.lock", SCRATCH)?)
}

/// The time to rebuild the tests after one step has been edited, with the macros or with one plain test.
fn rebuild(shell: &Shell, text: &str, with_macros: bool) -> Result<Option<f64>> {
    let model: Model = text.parse()?;
    let mut methods = String::new();
    for action in &model.actions {
        let parameters = action.arguments.iter().filter(|_| with_macros).map(|argument| {
            let ty = argument.enum_name.as_ref().map_or("i64".to_owned(), |name| format!("bench::{name}"));
            format!(", _{}: {ty}", argument.name)
        });
        methods +=
            &format!("fn {}(&mut self{}) {{ self.0 += 1; }}\n", action.name, String::from_iter(parameters));
    }
    if model.transitions.iter().any(|transition| transition.output.is_some()) {
        methods += "fn output(&mut self) -> u64 { self.0 }\n";
    }
    let calls = String::from_iter(model.actions.iter().map(|action| format!("steps.{}();", action.name)));
    let head = match with_macros {
        true => format!("ritedap::model! {{ {text} }}\n#[ritedap::tests(bench)]"),
        false => format!("#[test] fn plain() {{ let mut steps = Steps::default(); {calls} }}"),
    };
    let (_inside, mut edits) = (shell.push_dir(SCRATCH), 1..);
    let mut build = || {
        let methods = methods.replacen("+= 1", &format!("+= {}", edits.next().unwrap_or(0)), 1);
        shell.write_file(
            "src/lib.rs",
            format!(
                "#![cfg(test)]\n#[derive(Default)] struct Steps(u64);\n{head}\nimpl Steps {{\n{methods}}}"
            ),
        )?;
        Ok(cmd!(shell, "cargo test --lib --no-run --target-dir target").quiet().ignore_stderr().run()?)
    };
    build().ok().map(|()| wall(build)).transpose()
}

pub fn added(shell: &Shell, model: &str) -> Result<String> {
    let (with, without) = (rebuild(shell, model, true)?, rebuild(shell, model, false)?);
    Ok(with.zip(without).map_or("refused".to_owned(), |(with, without)| seconds(with - without)))
}

fn first_build(shell: &Shell) -> Result<String> {
    let _inside = shell.push_dir(SCRATCH);
    shell.remove_path("target")?;
    cmd!(shell, "cargo fetch --quiet").quiet().run()?;
    let start = Instant::now();
    cmd!(shell, "cargo test --lib --no-run --target-dir target").quiet().ignore_stderr().run()?;
    Ok(seconds(start.elapsed().as_secs_f64()))
}

pub fn run(shell: &Shell, seed: u64) -> Result<()> {
    let table = Table::new("Build time", &["work", "time", "target"]);
    // Cargo builds a path dependency incrementally, which makes it slower to build and to link.
    depend_on(shell, &format!("path = {:?}", shell.current_dir()))?;
    table.row(&[&"first build, by path", &first_build(shell)?, &"12 s"]);
    let small = added(shell, &models::workflow(seed, 30, false))?;
    table.row(&[&"added to a rebuild, by path: 30 actions", &small, &"0.1 s"]);
    scratch(shell)?;
    table.row(&[&"first build", &first_build(shell)?, &"12 s"]);
    for (work, model, target) in [
        ("30 actions", models::workflow(seed, 30, false), "0.1 s"),
        ("200 actions", models::workflow(seed, 200, false), "1 s"),
        ("a Mealy machine of 200 transitions", models::mealy(seed, 40), "1 s"),
        ("an LTS of 5,832 explored states", models::counters(18), "2 s"),
        ("an activity of 5,000 explored states", models::counting_menu(11), "2 s"),
        ("an LTS of 1,500 transitions", models::random_lts(1500), "5 s"),
    ] {
        table.row(&[&format!("added to a rebuild: {work}"), &added(shell, &model)?, &target]);
    }
    Ok(())
}

/// Builds `cargo-ritedap` beside this program.
pub fn command_line(shell: &Shell) -> Result<PathBuf> {
    cmd!(shell, "cargo build --quiet --release -p cargo-ritedap -p benches").quiet().run()?;
    Ok(std::env::current_exe()?.with_file_name("cargo-ritedap"))
}

pub fn shapes(shell: &Shell, seed: u64) -> Result<()> {
    scratch(shell)?;
    let command = command_line(shell)?;
    let table =
        Table::new("Other shapes", &["shape", "result", "library", "command line", "added to a rebuild"]);
    let workflow = models::workflow(seed, 200, false);
    for (shape, model) in [
        ("one loop around 200 actions", models::one_loop(200)),
        ("a 20-way menu", models::menu(20)),
        ("five nested loops", models::nested_loops(5)),
        ("500 decisions in a row", models::chain(500)),
        ("200 actions, no risks", models::with_risk(&workflow, "")),
        ("200 actions, equal risks", models::with_risk(&workflow, "#[risk(1)]")),
        ("fork of four branches, five actions each", models::fork(4, 5)),
    ] {
        let (timed, file) = (library(shell, &model, "")?, format!("{SCRATCH}/shape.rs"));
        shell.write_file(&file, format!("ritedap::model! {{ {model} }}"))?;
        let command_line =
            wall(|| Ok(cmd!(shell, "{command} plan --json {file}").quiet().ignore_stdout().run()?))?;
        table.row(&[
            &shape,
            &timed.result,
            &seconds(timed.seconds),
            &seconds(command_line),
            &added(shell, &model)?,
        ]);
    }
    Ok(())
}
