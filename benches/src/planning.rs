//! Planning time through the library, beside xstate where it does the same work.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::timing::{Timed, library, seconds};
use crate::{LEAST_TOUR, LIFTED, Table, least, models};

fn row(table: &Table, work: &str, timed: &Timed, target: &str) {
    table.row(&[
        &work,
        &timed.result,
        &seconds(timed.seconds),
        &format!("{:.0} MB", timed.megabytes),
        &target,
    ]);
}

const COLUMNS: [&str; 5] = ["work", "result", "time", "peak memory", "target"];

pub fn run(shell: &Shell, seed: u64) -> Result<()> {
    let table = Table::new("Planning time", &COLUMNS);

    for (work, model, options, target) in [
        ("default plan, 200 actions", models::workflow(seed, 200, false), "", "0.1 s"),
        ("default plan, 2,000 actions", models::workflow(seed, 2000, false), "", "10 s, 500 MB"),
        ("`total_risk`, 100 of 2^200", models::chain(200), "order = total_risk, budget = 100", "0.1 s"),
        (
            "`additional_risk`, 100 of 2^200",
            models::chain(200),
            "order = additional_risk, budget = 100",
            "0.1 s",
        ),
        ("`similarity(50%)` of 32,768", models::chain(15), "select = similarity(50%)", "0.5 s"),
        ("`similarity(50%)` of 262,144", models::chain(18), "select = similarity(50%)", "5 s, 500 MB"),
        ("`diverse(50)` of 262,144", models::chain(18), "select = diverse(50)", ""),
        ("tours of 10,000 transitions, `max_steps` lifted", models::random_lts(10_000), LIFTED, "1 s"),
        ("tours of 100,000 transitions, `max_steps` lifted", models::random_lts(100_000), LIFTED, ""),
        ("LTS of three counters", models::counters(47), "", "1 s"),
        ("activity of three counters", models::counting_menu(30), "", "1 s"),
        ("fork of four branches, five actions each", models::fork(4, 5), "", "0.1 s"),
    ] {
        row(&table, work, &library(shell, &model, options)?, target);
    }

    let table = Table::new(
        "Cost of tours",
        &["transitions", "least", "`max_steps` lifted", "`max_steps = 50`", "the default"],
    );
    for transitions in [100, 1000, 10_000] {
        let model: ritedap_core::Model = models::random_lts(transitions).parse()?;
        let least = least::cost(&model);
        let over = |options: &str| {
            Ok::<_, ritedap_core::Error>(format!(
                "{:+.1}%",
                100.0 * (model.plan(&options.parse()?)?.cost().seconds() / least - 1.0)
            ))
        };
        table.row(&[&transitions, &format!("{least} s"), &over(LIFTED)?, &over(LEAST_TOUR)?, &over("")?]);
    }
    Ok(())
}

pub fn refusals(shell: &Shell) -> Result<()> {
    let table = Table::new("Work past a limit", &COLUMNS);
    let inputs = String::from_iter((0..20).map(|i| format!("var flag{i}: bool;")));
    for (work, model, options) in [
        ("a range of two billion values", models::counters(2_000_000_000), ""),
        ("twenty boolean inputs", models::menu(2).replacen('{', &format!("{{ {inputs}"), 1), ""),
        ("ten branches of five actions", models::fork(10, 5), ""),
        ("twenty nested loops", models::nested_loops(20), ""),
        ("`select` among 2^200", models::chain(200), "select = similarity(50%)"),
        ("all of 2^200", models::chain(200), "order = total_risk"),
        ("a budget that holds millions", models::chain(200), "order = total_risk, budget = 10000000h"),
        ("`until_revisit` on 1,000 transitions", models::random_lts(1000), "derive = until_revisit"),
        ("default plan, 20,000 actions", models::workflow(1, 20_000, false), ""),
    ] {
        row(&table, work, &library(shell, &model, options)?, "5 s, 1 GB");
    }
    Ok(())
}

pub fn xstate(shell: &Shell) -> Result<()> {
    let _inside = shell.push_dir("benches/xstate");
    cmd!(shell, "npm ci --omit=dev --silent").quiet().run()?;
    let table = Table::new(
        "Listing the 2^16 paths of a chain",
        &["tool", "result", "time", "peak memory", "against xstate"],
    );
    let same = Timed::of(|| cmd!(shell, "node paths.js 16 actions").read())?;
    row(&table, "xstate `getSimplePaths`, the same graph", &same, "");
    let smallest = Timed::of(|| cmd!(shell, "node paths.js 16").read())?;
    row(&table, "xstate `getSimplePaths`, the decisions alone", &smallest, "");
    for (work, options) in [
        ("`Space::scenarios`", "list"),
        ("a whole plan by `total_risk`, with ids and names", "order = total_risk"),
    ] {
        let ours = library(shell, &models::chain(16), options)?;
        row(
            &table,
            work,
            &ours,
            &format!(
                "{:.0}x and {:.0}x faster",
                same.seconds / ours.seconds,
                smallest.seconds / ours.seconds
            ),
        );
    }
    Ok(())
}
