//! Single slips in seeded machines with guards, effects and outputs.

use anyhow::Result;
use fastrand::Rng;
use ritedap_core::{Model, Planned};

use super::mutant::{Mutant, Slip, mutants};
use super::random::{self, Shape};
use super::{share, steps};
use crate::{LEAST_TOUR, Table};

const MACHINES: u64 = 40;

const SHAPE: Shape = Shape {
    states: 3,
    actions: 3,
    top: 5,
    has_input: false,
    has_outputs: true,
    has_final_states: false,
    is_partial: false,
    has_plain_guards: true,
};

pub fn run(first_seed: u64) -> Result<()> {
    let table = Table::new(
        &format!("Single slips in {MACHINES} machines with guards"),
        &["plan", "revealed", "mean steps", "missed: limits", "conditions", "effects", "targets"],
    );
    for (name, options) in [("the default", ""), ("`derive = transitions`", LEAST_TOUR)] {
        let mut revealable = 0;
        let mut missed = Vec::new();
        let mut all_steps = 0;
        for seed in first_seed..first_seed + MACHINES {
            let sketch = random::lts(&mut Rng::with_seed(seed), SHAPE);
            let model: Model = sketch.to_string().parse()?;
            let plan = model.plan(&options.parse()?)?;
            all_steps += steps(&plan);
            for mutant in mutants(&sketch).iter().filter(|mutant| mutant.shortest_failure().is_some()) {
                revealable += 1;
                if !plan.scenarios().iter().any(|scenario| reveals(scenario, mutant)) {
                    missed.push(mutant.slip);
                }
            }
        }
        let count = |slip| missed.iter().filter(|&&other| other == slip).count();
        table.row(&[
            &name,
            &share(revealable - missed.len(), revealable),
            &format!("{:.1}", all_steps as f64 / MACHINES as f64),
            &count(Slip::LimitOffByOne),
            &count(Slip::ConditionLeftOut),
            &count(Slip::EffectLeftOut),
            &count(Slip::WrongTarget),
        ]);
    }
    Ok(())
}

fn reveals(scenario: &Planned<'_>, mutant: &Mutant<'_>) -> bool {
    let model = mutant.model;
    let mut right = model.start(0);
    let mut wrong = right;
    for action in scenario.steps() {
        let edge = model.edge_named(right, &model.name(right.node), Some(action)).expect("a plan is legal");
        right = model.take(right, edge);
        match mutant.follow(wrong, edge) {
            Some((next, output)) if output == model.edges[edge].output => wrong = next,
            _ => return true,
        }
    }
    false
}
