//! The risk that the default order covers within a budget, beside the best of the other orders.

use anyhow::Result;
use ritedap_core::options::Order;
use ritedap_core::{Explored, Model, Options, Plan};

use crate::{Table, models};

const WORKFLOWS: u64 = 20;
const PERCENTS: [u32; 5] = [5, 10, 20, 40, 60];
const COUNTS: [usize; 4] = [1, 2, 3, 5];

/// What the default order made of one budget on one model.
struct Trial {
    /// Its risk over that of the best other order.
    ratio: f64,
    /// The share of the budget that it spent.
    spent: f64,
}

pub fn run(seed: u64) -> Result<()> {
    let table = Table::new(
        "Risk covered within a budget, against the best other order",
        &["models", "budgets", "least ratio", "trials below 1", "mean share spent"],
    );
    let workflows = (seed..seed + WORKFLOWS).map(|seed| models::workflow(seed, 15, false));
    let ltss = (50..100).step_by(5).map(models::random_lts);
    for (name, texts) in [("workflows", Vec::from_iter(workflows)), ("LTSs", Vec::from_iter(ltss))] {
        let (mut by_time, mut by_count) = (Vec::new(), Vec::new());
        for text in texts {
            let model: Model = text.parse()?;
            let explored = model.explore()?;
            let full_seconds = explored.plan(&Options::default())?.cost().seconds();
            for percent in PERCENTS {
                let seconds = (full_seconds * f64::from(percent) / 100.0).ceil();
                by_time.extend(trial(&explored, &format!("{seconds}s"), |plan| {
                    plan.cost().seconds() / seconds
                })?);
            }
            for count in COUNTS {
                let spent = |plan: &Plan<'_>| plan.scenarios().len() as f64 / count as f64;
                by_count.extend(trial(&explored, &count.to_string(), spent)?);
            }
        }
        for (budgets, trials) in [("5% to 60% of the time", by_time), ("1 to 5 scenarios", by_count)] {
            let least = trials.iter().map(|trial| trial.ratio).fold(f64::INFINITY, f64::min);
            let below = trials.iter().filter(|trial| trial.ratio < 1.0).count();
            let spent = trials.iter().map(|trial| trial.spent).sum::<f64>() / trials.len() as f64;
            table.row(&[
                &name,
                &budgets,
                &format!("{least:.3}"),
                &format!("{below} of {}", trials.len()),
                &format!("{:.0}%", 100.0 * spent),
            ]);
        }
    }
    Ok(())
}

/// `None` if no other order covers any risk. An order that is refused, as when nothing fits, covers none.
fn trial(explored: &Explored<'_>, budget: &str, spent: impl Fn(&Plan<'_>) -> f64) -> Result<Option<Trial>> {
    let mut options: Options = format!("budget = {budget}").parse()?;
    let (risk, spent) = match explored.plan(&options) {
        Ok(plan) => (plan.risk().to_f64(), spent(&plan)),
        Err(_) => (0.0, 0.0),
    };
    let mut best = 0.0;
    for order in Order::ALL.into_iter().filter(|&order| order != Order::default()) {
        options.order = order;
        if let Ok(plan) = explored.plan(&options) {
            best = plan.risk().to_f64().max(best);
        }
    }
    Ok((best > 0.0).then(|| Trial { ratio: risk / best, spent }))
}
