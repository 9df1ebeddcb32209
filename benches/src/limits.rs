//! Each stated limit from just below and from far above, through the command line and the macros.

use anyhow::Result;
use ritedap_core::Limits;
use ritedap_core::limits::MAX_DEPTH;
use xshell::Shell;

use crate::Table;
use crate::builds::{SCRATCH, command_line, scratch};
use crate::models::{self, activity, each, lts};
use crate::timing::{capped, seconds};

/// How far past a limit is far. At a hundred times the nesting, rustc overflows its own stack.
const FAR: usize = 10;

/// A model that uses about so much of something, its options, and the limit on that.
type Case = (&'static str, fn(usize) -> String, &'static str, fn(Limits) -> usize);

const CASES: [Case; 9] = [
    ("parts", parts, "", |limits| limits.parts),
    ("states", counter, "", |limits| limits.states),
    ("edges", |edges| models::counters(((edges / 6) as f64).cbrt() as usize), "", |limits| 4 * limits.states),
    ("listed scenarios", paths, "select = random(10)", |limits| limits.listed),
    ("listed transitions", long_paths, "select = random(10)", |limits| 64 * limits.listed),
    ("planned scenarios", paths, "order = total_risk", |limits| limits.planned),
    ("nesting of a guard", guard, "", |_| MAX_DEPTH),
    ("nesting of activities", activities, "", |_| MAX_DEPTH),
    ("named values", values, "", |_| 1000),
];

/// A file's name, what it starts with, and a line with `@` for its number. The last is the limit, in MiB.
const FILES: [(&str, &str, &str, usize); 6] = [
    ("a.rs", "ritedap::model! { lts m { action a; state s; start -> s -[a]-> s; } }", "m!(a,a,a,a,a,a);", 8),
    ("a.mmd", "stateDiagram\n[*] --> s", "s --> @:a", 2),
    ("a.aut", "des (0, 1, 1)", "(0,a,0)", 32),
    ("a.dot", "digraph {", "a;a;a;a;", 32),
    ("a.puml", "@startuml", ":a;", 32),
    ("a.json", "{\"models\": [", "0,0,0,0,", 32),
];

pub fn run(shell: &Shell) -> Result<()> {
    scratch(shell)?;
    let command = command_line(shell)?.display().to_string();
    let _inside = shell.push_dir(SCRATCH);
    let build = ["cargo", "test", "--lib", "--no-run", "--target-dir", "target"];
    shell.cmd(build[0]).args(&build[1..]).quiet().ignore_stderr().run()?;
    let outcome = |call: &[&str]| {
        let timed = capped(shell, call)?;
        Ok::<_, anyhow::Error>(format!(
            "{} in {}, {:.0} MB",
            timed.result,
            seconds(timed.seconds),
            timed.megabytes
        ))
    };

    let columns = ["limit", "command line, below", "far above", "macro, below", "far above"];
    let table = Table::new("At the limits", &columns);
    for (name, model, options, limit) in CASES {
        let mut cells = Vec::new();
        // With an attribute, the command line would have the macro's limits.
        let flag = format!("--{}", options.replace(" = ", "="));
        let mut plan = vec![command.as_str(), "plan", "src/lib.rs"];
        if !options.is_empty() {
            plan.push(&flag);
        }
        for size in [limit(Limits::DEFAULT), FAR * limit(Limits::DEFAULT)] {
            shell.write_file("src/lib.rs", format!("ritedap::model! {{ {} }}", model(size)))?;
            cells.push(outcome(&plan)?);
        }
        for size in [limit(Limits::MACRO), FAR * limit(Limits::MACRO)] {
            shell.write_file("src/lib.rs", source(&model(size), options))?;
            cells.push(outcome(&build)?);
        }
        table.row(&[&name, &cells[0], &cells[1], &cells[2], &cells[3]]);
    }

    let table = Table::new("The largest files", &["file", "filled with tokens", "one byte more"]);
    for (name, head, line, mib) in FILES {
        let line = |number: usize| line.replace('@', &format!("s{number:06}")) + "\n";
        let lines = ((mib << 20) - head.len() - 1) / line(0).len();
        let mut text = format!("{head}\n{}", String::from_iter((0..lines).map(line)));
        let cells = [0, 1].map(|more| {
            text += &" ".repeat((mib << 20) + more - text.len());
            shell.write_file(name, &text)?;
            outcome(&[&command, "plan", name])
        });
        let [full, over] = cells;
        table.row(&[&format!("`{name}`, {mib} MiB"), &full?, &over?]);
    }
    Ok(())
}

/// A model with an impl that has a method for each of its actions. Each takes the input, if there is one.
fn source(model: &str, options: &str) -> String {
    let actions = model.split("action ").skip(1).filter_map(|rest| Some(rest.split_once(';')?.0));
    let input = if model.contains("var v: {") { "v: bench::V" } else { "" };
    let methods = String::from_iter(actions.map(|action| format!("fn {action}(&self, {input}) {{}}\n")));
    format!(
        "#![cfg(test)]\nritedap::model! {{ {model} }}\n#[derive(Default)] struct Steps;\n\
         #[ritedap::tests(bench, {options})]\nimpl Steps {{\n{methods}}}"
    )
}

/// A ring of states, and wildcards that make up the rest.
fn parts(parts: usize) -> String {
    let states = parts.isqrt();
    let ring = each(states, |i, _| format!("state s{i}; s{i} -[a]-> s{};\n", (i + 1) % states));
    let wild = each(states - 4, |i, _| format!("action a{i}; _ -[a{i}]-> _;\n"));
    lts(&format!("action a; start -> s0;\n{ring}{wild}"))
}

fn counter(states: usize) -> String {
    lts(&format!(
        "action a; state s; var n: 1..={states} = 1; start -> s -[a if n < {states} => n += 1]-> s;"
    ))
}

fn paths(paths: usize) -> String {
    models::chain(paths.ilog2() as usize)
}

/// Scenarios of 256 transitions each.
fn long_paths(transitions: usize) -> String {
    let decisions = (transitions / 256).ilog2() as usize;
    let last = 252 - 2 * decisions;
    let run_up = each(last, |i, _| format!("action p{i}; p{i} -> p{};\n", i + 1));
    let head = format!("{run_up} action p{last}; start -> p0; p{last} ->");
    models::chain(decisions).replacen("start ->", &head, 1)
}

fn guard(depth: usize) -> String {
    let (open, close) = ("(".repeat(depth), ")".repeat(depth));
    lts(&format!("action a; state s; var v: bool = true; start -> s -[a if {open}v{close}]-> s;"))
}

fn activities(depth: usize) -> String {
    let open = each(depth, |i, _| format!("call c{i}: x{i}; start -> c{i} -> end; activity x{i} {{\n"));
    activity(&format!("action a; {open} start -> a -> end; {}", "}".repeat(depth)))
}

fn values(count: usize) -> String {
    let values = each(count, |i, _| format!("v{i},\n"));
    lts(&format!("action a; state s; var v: {{ {values} }}; start -> s -[a]-> s;"))
}
