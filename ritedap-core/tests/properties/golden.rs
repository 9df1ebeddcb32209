//! Which scenarios the planner chooses, where several would do. Users commit the choice in their snapshots, so a
//! change here needs a line in the changelog. Only a new release of `fastrand`, which draws the models, does not.

use ritedap_core::Model;

use crate::{generate, options};

/// One line for each plan: its cost, and the start of each id.
fn choices(texts: impl Iterator<Item = String>, settings: &[&str]) -> String {
    let models = texts.enumerate().filter_map(|(seed, text)| Some((seed, text.parse::<Model>().ok()?)));
    String::from_iter(models.flat_map(|(seed, model)| {
        let plans = settings.iter().enumerate().filter_map(|(index, settings)| {
            let plan = model.plan(&options(settings)).ok()?;
            let ids = Vec::from_iter(plan.scenarios().iter().map(|planned| &planned.short_id[..3]));
            Some(format!("{seed}.{index} {}: {}\n", plan.cost(), ids.join(" ")))
        });
        Vec::from_iter(plans)
    }))
}

#[test]
fn activities() {
    let settings =
        ["", "budget = 12", "order = additional_risk, budget = 6", "repeats = 0, select = diverse(4)"];
    insta::assert_snapshot!(choices((0..48).map(generate::activity), &settings));
}

#[test]
fn state_machines() {
    let settings =
        ["", "derive = transition_pairs, max_steps = 6", "derive = until_revisit, select = similarity(3)"];
    insta::assert_snapshot!(choices((0..48).map(generate::lts), &settings));
}

#[test]
fn large_state_machines() {
    insta::assert_snapshot!(choices((0..12).map(generate::large_lts), &["max_steps = 12"]));
}
