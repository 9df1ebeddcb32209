//! Seeded property tests. Each fast algorithm is held to a naive one on random models.

mod budgets;
mod data;
mod derivation;
mod edits;
mod generate;
mod harness;
mod interpreter;
mod kept;
mod ordering;
mod repairs;
mod robustness;
mod selection;
mod tours;
mod traces;

use ritedap_core::{Model, Options, Scenario};

fn options(text: &str) -> Options {
    text.parse().unwrap()
}

/// Runs `check` on each sound model that the seeds give, and makes sure that enough of them were.
fn for_models(seeds: u64, generate: impl Fn(u64) -> String, mut check: impl FnMut(&Model, &str) -> bool) {
    let checked = (0..seeds).map(generate).filter(|text| {
        let Ok(model) = text.parse::<Model>() else { return false };
        if model.explore().is_err() {
            return false;
        }
        let run = std::panic::AssertUnwindSafe(|| check(&model, text));
        std::panic::catch_unwind(run).unwrap_or_else(|_| panic!("on this model:\n{text}"))
    });
    let checked = checked.count() as u64;
    assert!(checked >= seeds / 4, "only {checked} of {seeds} models were checked");
}

/// All scenarios, unless they are too many for a naive algorithm.
fn few<'m>(model: &'m Model, options: &Options, most: usize) -> Option<Vec<Scenario<'m>>> {
    let space = model.space(options).ok()?;
    (space.count() <= most as u64).then(|| space.scenarios().unwrap())
}
