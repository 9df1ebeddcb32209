//! Models with data: how long they take to plan, how few scenarios hold all pairs, and what a part misses.

#[path = "../../ritedap-core/tests/properties/data/compare.rs"]
mod compare;
#[path = "../../ritedap-core/tests/properties/data/models.rs"]
mod random;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use ritedap_core::{Model, Options, Plan};
use xshell::{Shell, cmd};

use crate::Table;
use crate::builds::{SCRATCH, added, command_line, scratch};
use crate::timing::{seconds, wall};

/// The sets of pairwise.org, as so many values and so many inputs with them, and PICT's scenarios.
const SETS: [(&[(usize, usize)], usize); 6] = [
    (&[(3, 4)], 9),
    (&[(3, 13)], 18),
    (&[(4, 15), (3, 17), (2, 29)], 37),
    (&[(4, 1), (3, 39), (2, 35)], 27),
    (&[(2, 100)], 15),
    (&[(10, 20)], 210),
];

/// How many seeds give random models of each kind.
const SEEDS: u64 = 2000;

pub fn run(shell: &Shell) -> Result<()> {
    scratch(shell)?;
    let command = command_line(shell)?;
    let on_the_command_line = |text: &str| {
        let file = format!("{SCRATCH}/model.rs");
        shell.write_file(&file, format!("ritedap::model! {{ {text} }}"))?;
        wall(|| Ok(cmd!(shell, "{command} plan {file}").quiet().ignore_stdout().ignore_stderr().run()?))
    };

    let columns = [
        "accounts",
        "guard limits",
        "goals uncovered",
        "scenarios",
        "steps",
        "command line",
        "added to a rebuild",
    ];
    let table = Table::new("A bank", &columns);
    for accounts in [5, 50] {
        let text = bank(accounts);
        let model: Model = text.parse()?;
        let plan = model.plan(&Options::default())?;
        let limits = plan.coverage().into_iter().filter(|each| each.kind == "guard limits");
        let limits = String::from_iter(limits.map(|each| format!("{} of {}", each.covered, each.total)));
        let steps: usize = plan.scenarios().iter().map(|planned| planned.steps().count()).sum();
        let time = seconds(on_the_command_line(&text)?);
        table.row(&[
            &accounts,
            &limits,
            &plan.uncovered().count(),
            &plan.scenarios().len(),
            &steps,
            &time,
            &added(shell, &text)?,
        ]);
    }

    let table =
        Table::new("All pairs of inputs", &["inputs", "PICT", "scenarios", "time", "with `assume`", "time"]);
    for (set, pict) in SETS {
        let sizes = Vec::from_iter(set.iter().flat_map(|&(values, count)| vec![values; count]));
        let mut cells = Vec::new();
        for is_constrained in [false, true] {
            let text = inputs(&sizes, is_constrained);
            let model: Model = text.parse()?;
            let plan = model.plan(&Options::default())?;
            check_pairs(&plan, &sizes, is_constrained)?;
            cells.extend([plan.scenarios().len().to_string(), seconds(on_the_command_line(&text)?)]);
        }
        let name = Vec::from_iter(set.iter().map(|(values, count)| format!("{values}^{count}"))).join(" ");
        table.row(&[&name, &pict, &cells[0], &cells[1], &cells[2], &cells[3]]);
    }
    Ok(())
}

pub fn parts(first_seed: u64) {
    let columns = [
        "models",
        "goals",
        "reached",
        "claimed falsely",
        "named, but impossible",
        "steps against the whole's",
    ];
    let table = Table::new("Small models, explored in part by force", &columns);
    let lts: fn(u64) -> String = |seed| random::lts(seed, false);
    for (kind, generate) in [("LTSs", lts), ("activities", random::activity)] {
        let all = Vec::from_iter(
            (first_seed..first_seed + SEEDS).filter_map(|seed| compare::compare(&generate(seed))),
        );
        let sum = |count: fn(&compare::Comparison) -> usize| all.iter().map(count).sum::<usize>() as f64;
        let goals = sum(|each| each.goals);
        table.row(&[
            &format!("{} {kind}", all.len()),
            &goals,
            &format!("{:.2}%", 100.0 * (1.0 - sum(|each| each.missed.len()) / goals)),
            &sum(|each| each.false_claims.len()),
            &sum(|each| each.needless),
            &format!("{:.2}x", sum(|each| each.steps[1]) / sum(|each| each.steps[0])),
        ]);
    }
}

fn bank(accounts: usize) -> String {
    let names = Vec::from_iter((0..accounts).map(|number| format!("c{number}"))).join(", ");
    format!(
        r#"lts bench {{
            type Who = {{ {names} }};
            action deposit(who: Who, amount: 1..=50_000), pay(from: Who, to: Who, amount: 1..=50_000), toggle(who: Who);
            var balance: [0..=100_000; Who] = 0;
            var frozen: [bool; Who] = false;
            state open;
            start -> open -[toggle => frozen[who] = !frozen[who]]-> open;
            #[output("ok")] open -[deposit if balance[who] + amount <= 100_000 => balance[who] += amount]-> open;
            #[output("ok")]
            open -[pay if from != to && !frozen[from] && balance[from] >= amount && balance[to] + amount <= 100_000
                => balance[from] -= amount, balance[to] += amount]-> open;
            #[output("refused")] open -[deposit | pay else]-> open;
        }}"#
    )
}

/// The constraints forbid that two neighbours both have their first value.
fn inputs(sizes: &[usize], is_constrained: bool) -> String {
    let mut lines = Vec::new();
    for (position, &size) in sizes.iter().enumerate() {
        let values = Vec::from_iter((0..size).map(|value| value.to_string())).join(", ");
        lines.push(format!("var v{position:03}: {{ {values} }};"));
        if is_constrained && position > 0 {
            lines.push(format!("assume v{:03} != 0 || v{position:03} != 0;", position - 1));
        }
    }
    format!("activity bench {{ {} action run; start -> run -> end; }}", lines.join("\n"))
}

/// Counts the pairs itself, and so takes nothing on the plan's word.
fn check_pairs(plan: &Plan<'_>, sizes: &[usize], is_constrained: bool) -> Result<()> {
    let (mut seen, mut legal) = (BTreeSet::new(), 0);
    for second in 0..sizes.len() {
        for first in 0..second {
            let is_tied = is_constrained && first + 1 == second;
            legal += sizes[first] * sizes[second] - usize::from(is_tied);
            for planned in plan.scenarios() {
                let row = &planned.scenario.trace().inputs;
                ensure!(!is_tied || row[first] != 0 || row[second] != 0, "an illegal row: {row:?}");
                seen.insert((first, row[first], second, row[second]));
            }
        }
    }
    ensure!(seen.len() == legal, "{} of {legal} pairs", seen.len());
    Ok(())
}
