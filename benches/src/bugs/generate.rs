//! Writes and builds the scratch crate of a corpus: the files of `benches/bugs/harness`, and each bug's tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::corpus::{Bug, Corpus, identifier, parse_model};
use super::rename::{RENAMINGS, Renaming};
use crate::scratch;

const HARNESS: &str = "benches/bugs/harness";

/// Returns the test binary. It has the tests of proptest and hegeltest only `with_peers`.
pub fn build(shell: &Shell, corpus: &Corpus, with_peers: bool) -> Result<PathBuf> {
    let mut tests = String::new();
    for bug in &corpus.bugs {
        tests += &modules(shell, corpus, bug)?;
        tests += &renamed_modules(shell, corpus, bug)?;
    }
    build_crate(shell, corpus, &corpus.name, &tests, with_peers)
}

/// Returns a test binary with ritedap's tests of these bugs, on their models with arguments.
pub fn build_with_arguments(shell: &Shell, corpus: &Corpus, bugs: &[Bug]) -> Result<PathBuf> {
    let mut tests = String::new();
    for bug in bugs {
        tests += &module_with_arguments(shell, corpus, bug)?;
    }
    build_crate(shell, corpus, &format!("{}_with_arguments", corpus.name), &tests, false)
}

fn build_crate(shell: &Shell, corpus: &Corpus, name: &str, tests: &str, with_peers: bool) -> Result<PathBuf> {
    let root = PathBuf::from("target/benches/bugs").join(name);
    scratch::write(shell, &root.join("Cargo.toml"), &manifest(shell, corpus, name)?)?;
    for file in shell.read_dir(HARNESS)? {
        let name = file.file_name().context("a file has a name")?;
        let mut text = shell.read_file(&file)?;
        if name == "lib.rs" {
            text += tests;
        }
        scratch::write(shell, &root.join("src").join(name), &text)?;
    }
    // Cargo caps the lints of a registry's crates, but not those of a path dependency.
    let _flags = shell.push_env("RUSTFLAGS", "--cap-lints allow");
    let features = if with_peers { "peers" } else { "" };
    scratch::test_binary(shell, &root, &["--target-dir", "../target", "--features", features])
}

fn manifest(shell: &Shell, corpus: &Corpus, name: &str) -> Result<String> {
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

/// The text of a bug's system.
struct System {
    /// Its shim, and all that stands before the attribute.
    head: String,
    /// The impl that has the actions.
    steps: String,
}

impl System {
    fn read(shell: &Shell, corpus: &Corpus, bug: &Bug) -> Result<Self> {
        let read = |name: &str| shell.read_file(corpus.folder.join(format!("systems/{name}.rs")));
        let attribute = format!("#[ritedap::tests({})]", bug.model);
        let text = read(&bug.model)?;
        let (head, steps) = text
            .split_once(&attribute)
            .with_context(|| format!("the system of {} lacks `{attribute}`", bug.id))?;
        let shim = match &bug.shim {
            Some(name) => read(name)?,
            None => String::new(),
        };
        Ok(Self { head: shim + head, steps: steps.to_owned() })
    }

    fn method_names(&self) -> impl Iterator<Item = &str> {
        self.steps.lines().filter_map(method_name)
    }

    /// The modules `buggy` and `fixed`, each with the system and these further items.
    fn releases(&self, bug: &Bug, items: &str) -> String {
        let release = |module: &str, version: &str| {
            format!(
                "pub mod {module} {{
use crate::prelude::*;
use ::{dependency} as sut;
fn on(check: &str) -> bool {{ !{checks_off:?}.contains(&check) }}
{head}{public_steps}}}\n",
                dependency = dependency_name(&bug.package, version),
                checks_off = bug.checks_off,
                head = self.head,
                public_steps = format!("{}{items}", self.steps).replace("\n    fn ", "\n    pub fn "),
            )
        };
        release("buggy", &bug.buggy) + &release("fixed", &bug.fixed)
    }
}

/// One bug's tests: ritedap's in `bug_ID`, and those of the other tools in `others_ID`.
fn modules(shell: &Shell, corpus: &Corpus, bug: &Bug) -> Result<String> {
    let (id, model) = (bug.identifier(), &bug.model);
    let model_text = shell.read_file(corpus.folder.join(format!("models/{model}.rs")))?;
    let system = System::read(shell, corpus, bug)?;
    let releases = system.releases(bug, "");

    let (mut methods, mut arms, mut check) = (String::new(), String::new(), "");
    let mut actions = Vec::new();
    for name in system.method_names() {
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
    let system = System::read(shell, corpus, bug)?;
    let names = Vec::from_iter(system.method_names());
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

/// One bug's tests on its model with arguments, in `bug_ID`. An action with no arguments keeps its method.
fn module_with_arguments(shell: &Shell, corpus: &Corpus, bug: &Bug) -> Result<String> {
    let (id, model) = (bug.identifier(), &bug.model);
    let (model_text, new_steps) = corpus.rewritten(shell, model)?;
    let parsed = parse_model(&model_text)?;
    let system = System::read(shell, corpus, bug)?;

    let mut methods = String::from_iter(new_steps.lines().filter_map(judged_method_with_arguments));
    let mut kept_steps = String::new();
    for name in system.method_names() {
        if name == "invariant" || parsed.action(name).is_some() {
            kept_steps += &format!("pub fn {name}(&mut self) {{ self.0.{name}() }}\n");
            methods += &judged_method(name, name);
        }
    }
    let items = format!(
        "use super::{model};
#[derive(Default)]
pub struct WithArguments(S);
impl WithArguments {{
{kept_steps}}}
{new_steps}"
    );
    let releases = system.releases(bug, &items);
    Ok(format!(
        "mod bug_{id} {{
{model_text}{releases}
#[derive(Default)]
struct Both(crate::judge::Judge<buggy::WithArguments, fixed::WithArguments>);
#[ritedap::tests(self::{model})]
impl Both {{
{methods}}}
}}
"
    ))
}

/// A method that has the judge run the one that this line declares, if that takes arguments.
fn judged_method_with_arguments(line: &str) -> Option<String> {
    let (name, rest) = line.strip_prefix("    fn ")?.split_once("(&mut self, ")?;
    let (parameters, _) = rest.split_once(')')?;
    let names = parameters.split(", ").filter_map(|parameter| Some(parameter.split_once(':')?.0));
    let call = format!("{name}({})", Vec::from_iter(names).join(", "));
    Some(format!(
        "fn {name}(&mut self, {parameters}) {{ self.0.step(|buggy| buggy.{call}, |fixed| fixed.{call}) }}\n"
    ))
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
