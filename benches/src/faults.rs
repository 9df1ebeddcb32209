//! The cost of finding risk-weighted faults: the default order against RiteDAP's best, ARSP.

use std::collections::BTreeMap;

use anyhow::Result;
use ritedap_core::options::Order;
use ritedap_core::{Error, Model, Options, Scenario, Space};

use crate::{Table, models};

const WORKFLOWS: usize = 30;
const SHUFFLES: u64 = 10;

/// Faults and their weights. A fault is an action, or with a second name, a context: that one has run before.
type Faults<'m> = BTreeMap<(&'m str, Option<&'m str>), f64>;

fn revealed<'m>(scenario: &Scenario<'m>) -> Vec<(&'m str, Option<&'m str>)> {
    let steps = Vec::from_iter(scenario.steps());
    let at = |at: usize| {
        Vec::from_iter(steps[..at].iter().copied().map(Some).chain([None]).map(|before| (steps[at], before)))
    };
    (0..steps.len()).flat_map(at).collect()
}

/// The action faults, and the context faults. An action's contexts share its risk.
fn faults<'m>(model: &'m Model, all: &[Scenario<'m>]) -> [Faults<'m>; 2] {
    let risk = |name| model.action(name).map_or(0.0, |id| model[id].risk.to_f64());
    let every =
        all.iter().flat_map(revealed).map(|fault| (fault, risk(fault.0))).filter(|(_, risk)| *risk > 0.0);
    let (actions, mut contexts): (Faults<'_>, Faults<'_>) = every.partition(|(fault, _)| fault.1.is_none());
    let keys = Vec::from_iter(contexts.keys().copied());
    contexts
        .iter_mut()
        .for_each(|(fault, risk)| *risk /= keys.iter().filter(|other| other.0 == fault.0).count() as f64);
    [actions, contexts]
}

/// The weighted mean of the cost spent when the first scenario that reveals a fault has finished.
fn wait<'m>(
    mut order: impl Iterator<Item = Result<Scenario<'m>, Error>>,
    faults: &Faults<'m>,
) -> Result<f64> {
    let (mut open, mut spent, mut wait) = (faults.clone(), 0.0, 0.0);
    while let Some(scenario) = order.next().filter(|_| !open.is_empty()).transpose()? {
        spent += scenario.cost().seconds();
        wait += spent * revealed(&scenario).iter().filter_map(|fault| open.remove(fault)).sum::<f64>();
    }
    Ok(wait / faults.values().sum::<f64>())
}

/// ARSP with every tie going to the earlier scenario, also once none adds any risk. With a shuffled list, that
/// finds contexts sooner than the library's own ending, by total risk.
fn arsp_of<'m>(model: &'m Model, all: &[Scenario<'m>]) -> Result<Vec<Scenario<'m>>> {
    let mut lead = Vec::<Scenario<'m>>::new();
    for scenario in Space::of(&model.explore()?, all.to_vec()).order(Order::AdditionalRisk) {
        if model.risk_of(lead.iter().flat_map(Scenario::transitions)) == model.total_risk() {
            break;
        }
        lead.push(scenario?);
    }
    Ok(lead.iter().chain(all.iter().filter(|scenario| !lead.contains(scenario))).cloned().collect())
}

#[derive(Default)]
struct Figures {
    against_arsp: Vec<f64>,
    against_listed: Vec<f64>,
    revealed: Vec<f64>,
    scenarios: Vec<f64>,
}

pub fn run(first_seed: u64) -> Result<()> {
    let table = Table::new(
        "Cost to find faults",
        &[
            "costs",
            "faults",
            "times less than ARSP",
            "at worst",
            "cost against the listed order",
            "revealed by the default plan",
            "its scenarios",
        ],
    );
    for equal_costs in [false, true] {
        let mut figures = [Figures::default(), Figures::default()];
        for seed in first_seed.. {
            let model: Model = models::workflow(seed, 20, equal_costs).parse()?;
            let space = model.space(&Options::default())?;
            if !space.count().to_u64().is_some_and(|count| (100..=3000).contains(&count)) {
                continue;
            }
            let (mut all, plan) = (space.scenarios()?, model.plan(&Options::default())?);
            for (figures, faults) in figures.iter_mut().zip(faults(&model, &all)) {
                let (ours, mut arsp) = (wait(space.order(Order::RiskPerCost), &faults)?, 0.0);
                for shuffle in 0..SHUFFLES {
                    fastrand::Rng::with_seed(shuffle).shuffle(&mut all);
                    arsp += wait(arsp_of(&model, &all)?.into_iter().map(Ok), &faults)? / SHUFFLES as f64;
                }
                figures.against_arsp.push(arsp / ours);
                figures.against_listed.push(
                    ours / wait(
                        Space::of(&model.explore()?, all.clone()).order(Order::RiskPerCost),
                        &faults,
                    )?,
                );
                let mut hidden = faults.clone();
                plan.scenarios()
                    .iter()
                    .flat_map(|planned| revealed(&planned.scenario))
                    .for_each(|fault| _ = hidden.remove(&fault));
                figures.revealed.push(1.0 - hidden.values().sum::<f64>() / faults.values().sum::<f64>());
                figures.scenarios.push(plan.scenarios().len() as f64);
            }
            if figures[0].scenarios.len() == WORKFLOWS {
                break;
            }
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let geometric = |values: &[f64]| mean(&Vec::from_iter(values.iter().map(|value| value.ln()))).exp();
        for (kind, figures) in ["actions", "contexts"].into_iter().zip(figures) {
            table.row(&[
                &if equal_costs { "equal" } else { "drawn" },
                &kind,
                &format!("{:.2}", geometric(&figures.against_arsp)),
                &format!("{:.2}", figures.against_arsp.iter().copied().fold(f64::MAX, f64::min)),
                &format!("{:+.1}%", 100.0 * (geometric(&figures.against_listed) - 1.0)),
                &format!("{:.0}%", 100.0 * mean(&figures.revealed)),
                &format!("{:.1}", mean(&figures.scenarios)),
            ]);
        }
    }
    Ok(())
}
