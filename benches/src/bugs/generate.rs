//! Writes and builds the scratch crate of a corpus: the files of `benches/bugs/harness`, and each bug's tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::corpus::{Bug, Corpus, identifier};
use super::rename::{RENAMINGS, Renaming};
use crate::scratch;

const HARNESS: &str = "benches/bugs/harness";

/// Returns the test binary. It has the tests of proptest and hegeltest only `with_peers`.
pub fn build(shell: &Shell, corpus: &Corpus, with_peers: bool) -> Result<PathBuf> {
    let root = PathBuf::from("target/benches/bugs").join(&corpus.name);
    scratch::write(shell, &root.join("Cargo.toml"), &manifest(shell, corpus)?)?;
    for file in shell.read_dir(HARNESS)? {
        let name = file.file_name().context("a file has a name")?;
        let mut text = shell.read_file(&file)?;
        if name == "lib.rs" {
            for bug in &corpus.bugs {
                text += &modules(shell, corpus, bug)?;
                text += &renamed_modules(shell, corpus, bug)?;
            }
        }
        scratch::write(shell, &root.join("src").join(name), &text)?;
    }
    // Cargo caps the lints of a registry's crates, but not those of a path dependency.
    let _flags = shell.push_env("RUSTFLAGS", "--cap-lints allow");
    let features = if with_peers { "peers" } else { "" };
    scratch::test_binary(shell, &root, &["--target-dir", "../target", "--features", features])
}

fn manifest(shell: &Shell, corpus: &Corpus) -> Result<String> {
    let mut text = format!(
        r#"[package]
name = "bugs-{name}"
edition = "2024"
[workspace]
[features]
peers = ["dep:hegeltest", "dep:proptest", "dep:proptest-state-machine"]
[dependencies]
ritedap.path = {ritedap:?}
fastrand = "2"
hegeltest = {{ version = "0.51", features = ["static-engine"], optional = true }}
proptest = {{ version = "1", optional = true }}
proptest-state-machine = {{ version = "0.9", optional = true }}
tokio = {{ version = "1", features = ["rt", "time", "test-util", "sync"] }}
"#,
        name = corpus.name,
        ritedap = shell.current_dir(),
    );
    let mut releases: BTreeMap<(&str, &str), BTreeSet<&str>> = BTreeMap::new();
    for bug in &corpus.bugs {
        for version in [&bug.buggy, &bug.fixed] {
            releases
                .entry((&bug.package, version))
                .or_default()
                .extend(bug.features.iter().map(String::as_str));
        }
    }
    for ((package, version), mut features) in releases {
        let has_defaults = features.remove("default");
        text += &format!(
            "{} = {{ package = {package:?}, path = {:?}, default-features = {has_defaults}, features = {:?} }}\n",
            dependency_name(package, version),
            source_of(shell, package, version)?,
            Vec::from_iter(features),
        );
    }
    Ok(text)
}

fn dependency_name(package: &str, version: &str) -> String {
    identifier(&format!("{package}_{version}"))
}

/// Where cargo unpacks a release. As path dependencies, releases that semver would unify can share a build.
fn source_of(shell: &Shell, package: &str, version: &str) -> Result<PathBuf> {
    let cargo_home = match std::env::var_os("CARGO_HOME") {
        Some(folder) => PathBuf::from(folder),
        None => std::env::home_dir().context("there is no home folder")?.join(".cargo"),
    };
    let find = || {
        let registries = shell.read_dir(cargo_home.join("registry/src")).ok()?;
        registries
            .iter()
            .map(|registry| registry.join(format!("{package}-{version}")))
            .find(|path| path.exists())
    };
    if find().is_none() {
        let _outside = shell.push_dir(std::env::temp_dir());
        cmd!(shell, "cargo info --quiet {package}@{version}").quiet().ignore_stdout().run()?;
    }
    find().with_context(|| format!("cargo did not unpack {package} {version}"))
}

/// One bug's tests: ritedap's in `bug_ID`, and those of the other tools in `others_ID`.
fn modules(shell: &Shell, corpus: &Corpus, bug: &Bug) -> Result<String> {
    let read = |folder: &str, name: &str| shell.read_file(corpus.folder.join(format!("{folder}/{name}.rs")));
    let (id, model) = (bug.identifier(), &bug.model);
    let model_text = read("models", model)?;
    let system = read("systems", model)?;
    let (head, steps) = system
        .split_once(&format!("#[ritedap::tests({model})]"))
        .with_context(|| format!("the system of {} lacks `#[ritedap::tests({model})]`", bug.id))?;
    let shim = match &bug.shim {
        Some(name) => read("systems", name)?,
        None => String::new(),
    };

    let release = |module: &str, version: &str| {
        format!(
            "pub mod {module} {{
use crate::prelude::*;
use ::{dependency} as sut;
fn on(check: &str) -> bool {{ !{checks_off:?}.contains(&check) }}
{shim}{head}{public_steps}}}\n",
            dependency = dependency_name(&bug.package, version),
            checks_off = bug.checks_off,
            public_steps = steps.replace("\n    fn ", "\n    pub fn "),
        )
    };
    let releases = release("buggy", &bug.buggy) + &release("fixed", &bug.fixed);

    let (mut methods, mut arms, mut check) = (String::new(), String::new(), "");
    let mut actions = Vec::new();
    for name in steps.lines().filter_map(method_name) {
        methods += &judged_method(name, name);
        if name == "invariant" {
            check = "self.invariant()";
        } else {
            arms += &format!("{name:?} => Both::{name}(self),\n");
            actions.push(format!("{name:?}"));
        }
    }
    let actions = actions.join(", ");

    Ok(format!(
        r#"
mod bug_{id} {{
{model_text}{releases}
#[derive(Default)]
struct Both(crate::judge::Judge<buggy::S, fixed::S>);
#[ritedap::tests(self::{model})]
impl Both {{
{methods}}}
impl crate::subject::System for Both {{
fn act(&mut self, action: &str) {{ match action {{
{arms}_ => panic!("`{{action}}` has no method"),
}} }}
fn check(&mut self) {{ {check} }}
}}
pub fn subject() -> crate::subject::Subject {{
crate::subject::Subject::new(self::{model}::program(), &[{actions}], || Box::new(Both::default()))
}}
}}
mod others_{id} {{
use crate::bug_{id}::subject;
#[test] fn uniform() {{ crate::uniform::run(subject()) }}
#[cfg(feature = "peers")] #[test] fn proptest() {{ crate::with_proptest::run(subject()) }}
#[cfg(feature = "peers")] #[test] fn hegel() {{ crate::with_hegel::run(subject(), hegel_rules!({actions})) }}
}}
"#
    ))
}

/// One bug's tests under each renaming of the actions, in `renamed_SEED_ID`.
fn renamed_modules(shell: &Shell, corpus: &Corpus, bug: &Bug) -> Result<String> {
    let (id, model) = (bug.identifier(), &bug.model);
    let statements = corpus.statements(shell, model)?;
    let system = shell.read_file(corpus.folder.join(format!("systems/{model}.rs")))?;
    let (_, steps) = system.split_once("#[ritedap::tests(").context("a system has an attribute")?;
    let names = Vec::from_iter(steps.lines().filter_map(method_name));
    let actions = Vec::from_iter(names.iter().copied().filter(|&name| name != "invariant"));

    let mut text = String::new();
    for seed in 1..=RENAMINGS {
        let renaming = Renaming::new(&actions, seed);
        let methods = String::from_iter(names.iter().map(|name| judged_method(&renaming.word(name), name)));
        text += &format!(
            "mod renamed_{seed}_{id} {{
use crate::bug_{id}::{{buggy, fixed}};
ritedap::model! {{ pub lts {model} {{{statements}}} }}
#[derive(Default)]
struct Both(crate::judge::Judge<buggy::S, fixed::S>);
#[ritedap::tests(self::{model}, walk = off)]
impl Both {{
{methods}}}
}}
",
            statements = renaming.statements(&statements),
        );
    }
    Ok(text)
}

/// A method called `name` that has the judge run `inner` on both releases.
fn judged_method(name: &str, inner: &str) -> String {
    let judge = if inner == "invariant" { "check" } else { "step" };
    format!("fn {name}(&mut self) {{ self.0.{judge}(|buggy| buggy.{inner}(), |fixed| fixed.{inner}()) }}\n")
}

/// The name of the method that this line declares, if that takes only `self`.
fn method_name(line: &str) -> Option<&str> {
    let (name, parameters) = line.strip_prefix("    fn ")?.split_once('(')?;
    (parameters.starts_with("&mut self)") || parameters.starts_with("&self)")).then_some(name)
}
