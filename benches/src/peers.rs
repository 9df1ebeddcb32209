//! Other people's models: steps beside GraphWalker's, beside the least, and up to a real fault.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_ritedap::{Sources, import};
use ritedap_core::model::{NodeId, Transition};
use ritedap_core::{Model, Options};
use xshell::{Shell, cmd};

use crate::timing::{seconds, wall};
use crate::{LEAST_TOUR, LIFTED, Table, builds, least};

/// GraphWalker's random generators are averaged over so many seeds, and each run has so many seconds.
const SEEDS: u64 = 10;
const PATIENCE: &str = "20";

pub fn files(shell: &Shell, folder: &Path) -> Vec<PathBuf> {
    shell.read_dir(folder).unwrap_or_default()
}

pub fn name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

pub fn load(path: &Path) -> Option<Model> {
    let mut sources = Sources::default();
    let file = sources.read(path).ok()?;
    let model = import::read(&mut sources, &[file], &import::Choice::default()).ok()?.check().ok()?;
    model.explore().is_ok().then_some(model)
}

fn steps(model: &Model, options: &str) -> Result<usize> {
    Ok(model.plan(&options.parse()?)?.scenarios().iter().map(|scenario| scenario.steps().count()).sum())
}

pub fn run(shell: &Shell, folder: &Path) -> Result<()> {
    graphwalker(shell, &folder.join("graphwalker"))?;
    let table = Table::new(
        "Steps against the least",
        &[
            "model",
            "transitions",
            "least",
            "`derive = transitions`",
            "over",
            "`max_steps` lifted",
            "the default",
        ],
    );
    for path in
        ["mealy/mqtt", "mealy/tls", "aut"].into_iter().flat_map(|part| files(shell, &folder.join(part)))
    {
        let Some(model) = load(&path) else { continue };
        let (least, ours) = (least::cost(&model), steps(&model, LEAST_TOUR)?);
        let over = format!("{:+.1}%", 100.0 * (ours as f64 / least - 1.0));
        table.row(&[
            &name(&path),
            &model.transitions.len(),
            &least,
            &ours,
            &over,
            &steps(&model, LIFTED)?,
            &steps(&model, "")?,
        ]);
    }
    for family in ["mqtt", "tls"] {
        real_faults(
            family,
            &Vec::from_iter(
                files(shell, &folder.join("mealy").join(family)).iter().filter_map(|path| load(path)),
            ),
        )?;
    }
    Ok(())
}

fn graphwalker(shell: &Shell, folder: &Path) -> Result<()> {
    let program = shell.current_dir().join("target/benches/graphwalker/bin/graphwalker");
    cmd!(shell, "cargo install --quiet graphwalker --version 1.0.4 --root target/benches/graphwalker")
        .quiet()
        .ignore_stderr()
        .run()?;
    let ritedap = builds::command_line(shell)?;
    let columns = [
        "model",
        "`derive = transitions`",
        "`random`",
        "`quick_random`",
        "times fewer",
        "`max_steps` lifted",
        "postman",
        "the default",
    ];
    let table = Table::new("Steps to take every transition, beside GraphWalker", &columns);
    for path in files(shell, folder) {
        // One file opens with a comment, which GraphWalker's own reader is left to judge.
        let text = shell.read_file(&path)?;
        let json: serde_json::Value =
            serde_json::from_str(text.split_once("*/").map_or(&text, |(_, rest)| rest))?;
        let models = json["models"].as_array().context("no models")?;
        let edges = BTreeSet::from_iter(
            models
                .iter()
                .filter_map(|model| model["edges"].as_array())
                .flatten()
                .filter_map(|edge| edge["id"].as_str()),
        );
        let walk = |generator: &str, seed: u64| {
            let seed = seed.to_string();
            let lines =
                cmd!(shell, "timeout {PATIENCE} {program} offline --seed {seed} -m {path} {generator}")
                    .ignore_stderr()
                    .read()
                    .ok()?;
            let is_edge = |line: &&str| {
                serde_json::from_str::<serde_json::Value>(line)
                    .is_ok_and(|step| step["currentElementId"].as_str().is_some_and(|id| edges.contains(id)))
            };
            Some(lines.lines().filter(is_edge).count()).filter(|&steps| steps > 0)
        };
        let means = ["random", "quick_random"].map(|generator| {
            let runs = (1..=SEEDS).map(|seed| walk(&format!("{generator}(edge_coverage(100))"), seed));
            runs.sum::<Option<usize>>().map(|sum| sum as f64 / SEEDS as f64)
        });
        let [random, quick] = means.map(|mean| mean.map_or("fails".to_owned(), |mean| format!("{mean:.0}")));
        let postman = "new_york_street_sweeper()";
        let theirs = match walk(postman, 1) {
            Some(steps) => {
                let time = wall(|| {
                    Ok(cmd!(shell, "{program} offline -m {path} {postman}")
                        .quiet()
                        .ignore_stdout()
                        .ignore_stderr()
                        .run()?)
                })?;
                format!("{steps} in {}", seconds(time))
            }
            None => "fails".to_owned(),
        };
        let Some(model) = load(&path) else {
            table.row(&[&name(&path), &"refused", &random, &quick, &"", &"", &theirs, &""]);
            continue;
        };
        let ours = steps(&model, LEAST_TOUR)?;
        let ratio =
            means.into_iter().flatten().reduce(f64::min).map(|best| format!("{:.1}", best / ours as f64));
        let time = wall(|| {
            Ok(cmd!(shell, "{ritedap} plan --json --derive transitions --max-steps 1000000000 {path}")
                .quiet()
                .ignore_stdout()
                .ignore_stderr()
                .run()?)
        })?;
        let lifted = format!("{} in {}", steps(&model, LIFTED)?, seconds(time));
        table.row(&[
            &name(&path),
            &ours,
            &random,
            &quick,
            &ratio.unwrap_or_default(),
            &lifted,
            &theirs,
            &steps(&model, "")?,
        ]);
    }
    Ok(())
}

/// Runs the specification's transitions on the system, and counts them up to the first wrong output.
fn first_wrong<'m>(system: &Model, runs: impl Iterator<Item = Vec<&'m Transition>>) -> Option<usize> {
    let mut steps = 0;
    for run in runs {
        let mut state = system.activities[0].start;
        for expected in run {
            steps += 1;
            let mut exits = system[state].exits.iter().map(|&exit| &system[exit]);
            match exits.find(|actual| actual.label == expected.label && actual.output == expected.output) {
                Some(actual) => state = actual.to,
                None => return Some(steps),
            }
        }
    }
    None
}

/// Each machine as the specification, and each other as the system.
fn real_faults(family: &str, machines: &[Model]) -> Result<()> {
    const WALKS: usize = 1000;
    let (mut rng, mut differing, mut told, mut ours, mut random) = (fastrand::Rng::with_seed(1), 0, 0, 0, 0);
    for (specification, system) in
        machines.iter().flat_map(|one| machines.iter().map(move |other| (one, other)))
    {
        let mut walk = || {
            let mut state: NodeId = specification.activities[0].start;
            let mut step = || {
                rng.choice(&specification[state].exits)
                    .map(|&exit| &specification[exit])
                    .inspect(|exit| state = exit.to)
            };
            Vec::from_iter((0..50).map_while(|_| step()))
        };
        let Some(sum) =
            (0..WALKS).map(|_| first_wrong(system, (0..2000).map(|_| walk()))).sum::<Option<usize>>()
        else {
            continue;
        };
        let plan = specification.plan(&Options::default())?;
        let runs = plan
            .scenarios()
            .iter()
            .map(|scenario| scenario.transitions().map(|id| &specification[id]).collect());
        let found = first_wrong(system, runs);
        (differing, told, ours, random) =
            (differing + 1, told + usize::from(found.is_some()), ours + found.unwrap_or(0), random + sum);
    }
    let table = Table::new(
        &format!("Steps to a real fault: {family}"),
        &["pairs that differ", "told apart", "ritedap", "random walk", "times fewer"],
    );
    let random = random as f64 / WALKS as f64;
    table.row(&[&differing, &told, &ours, &format!("{random:.0}"), &format!("{:.1}", random / ours as f64)]);
    Ok(())
}
