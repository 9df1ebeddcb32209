//! The orders, on the graph and on a list, against their definitions.

use std::collections::{BTreeMap, BTreeSet};

use ritedap_core::options::Order;
use ritedap_core::{Faults, Model, Risk, Scenario, Space};

use crate::{few, for_models, generate, options};

fn run<'m>(space: &Space<'m>, order: Order) -> Vec<Scenario<'m>> {
    space.order(order).collect::<Result<_, _>>().unwrap()
}

fn ids(scenarios: &[Scenario<'_>]) -> BTreeSet<String> {
    scenarios.iter().map(|scenario| scenario.id().to_string()).collect()
}

fn risk<'m>(model: &'m Model) -> impl Fn(&str) -> Risk + 'm {
    |step| model[model.action(step).unwrap()].risk
}

#[test]
fn each_of_the_papers_orders_takes_a_best_scenario_next() {
    for_models(80, generate::activity, |model, _| {
        let Some(all) = few(model, &options(""), 60) else { return false };
        let explored = model.explore().unwrap();
        for space in [model.space(&options("")).unwrap(), Space::of(&explored, all.clone())] {
            for order in Order::ALL {
                let ordered = run(&space, order);
                assert_eq!((ordered.len(), ids(&ordered)), (all.len(), ids(&all)));
                let mut has_run = BTreeSet::new();
                for (index, next) in ordered.iter().enumerate() {
                    let new = |scenario: &Scenario<'_>| {
                        Vec::from_iter(
                            scenario.steps().filter(|step| !has_run.contains(step)).map(risk(model)),
                        )
                    };
                    let score = |scenario: &Scenario<'_>| match order {
                        Order::TotalRisk => (scenario.risk(), 0),
                        Order::TotalCoverage => (Risk::ZERO, scenario.steps().count()),
                        Order::AdditionalRisk => (new(scenario).into_iter().sum(), 0),
                        Order::AdditionalCoverage => (Risk::ZERO, new(scenario).len()),
                        _ => (Risk::ZERO, 1),
                    };
                    assert_eq!(Some(score(next)), ordered[index..].iter().map(score).max(), "{order}");
                    if score(next) == (Risk::ZERO, 0) {
                        assert_eq!(
                            Some(next.risk()),
                            ordered[index..].iter().map(Scenario::risk).max(),
                            "{order}"
                        );
                    }
                    has_run.extend(next.steps());
                }
            }
        }
        true
    });
}

/// Each action that a scenario runs, and each context: an action with one that has run before it.
fn items<'m>(scenario: &Scenario<'m>) -> BTreeSet<(Option<&'m str>, &'m str)> {
    let steps = Vec::from_iter(scenario.steps().filter(|&step| step != "pad"));
    (0..steps.len())
        .flat_map(|at| {
            steps[..at]
                .iter()
                .copied()
                .map(Some)
                .chain([None])
                .map(|before| (before, steps[at]))
                .collect::<Vec<_>>()
        })
        .collect()
}

fn values<'m>(model: &'m Model, all: &[Scenario<'m>]) -> BTreeMap<(Option<&'m str>, &'m str), f64> {
    let all = BTreeSet::from_iter(all.iter().flat_map(items));
    let contexts =
        |action| all.iter().filter(|(before, other)| before.is_some() && *other == action).count() as f64;
    all.iter()
        .map(|&(before, action)| {
            ((before, action), risk(model)(action).to_f64() * before.map_or(1.0, |_| 0.3 / contexts(action)))
        })
        .collect()
}

#[test]
fn listed_risk_per_cost_takes_the_best_ratio_that_meets_a_new_goal() {
    for_models(80, generate::activity, |model, _| {
        let Some(all) = few(model, &options(""), 40) else { return false };
        let explored = model.explore().unwrap();
        let plan_of = |scenarios: &[Scenario<'_>]| {
            Space::of(&explored, scenarios.to_vec())
                .plan(&options(""))
                .unwrap()
                .scenarios()
                .iter()
                .flat_map(|planned| planned.adds.clone())
                .collect::<BTreeSet<_>>()
        };
        let ordered = run(&Space::of(&explored, all.clone()), Order::RiskPerCost);
        let goals = Vec::from_iter(ordered.iter().map(|scenario| plan_of(std::slice::from_ref(scenario))));
        let (mut open, mut met) = (values(model, &all), BTreeSet::new());
        for index in 0..ordered.len() {
            let score = |at: usize| {
                let value: f64 = items(&ordered[at]).iter().filter_map(|item| open.get(item)).sum();
                (!goals[at].is_subset(&met), value / ordered[at].cost().seconds())
            };
            let (is_new, ratio) = score(index);
            assert!((index..ordered.len()).all(|other| score(other) <= (is_new, ratio + 1e-9)));
            items(&ordered[index]).iter().for_each(|item| _ = open.remove(item));
            met.extend(goals[index].clone());
        }
        true
    });
}

#[test]
fn the_search_finds_value_almost_as_soon_as_the_listed_order() {
    let mut ratios = Vec::new();
    for_models(120, generate::activity, |model, _| {
        let Some(all) = few(model, &options(""), 300).filter(|_| model.total_risk() > Risk::ZERO) else {
            return false;
        };
        let explored = model.explore().unwrap();
        let wait = |space: &Space<'_>| {
            let (mut open, mut spent, mut wait, mut is_over) = (values(model, &all), 0.0, 0.0, false);
            let ordered = run(space, Order::RiskPerCost);
            let goals = Space::of(&explored, all.clone())
                .plan(&options(""))
                .unwrap()
                .scenarios()
                .iter()
                .map(|planned| planned.adds.len())
                .sum::<usize>();
            for (index, scenario) in ordered.iter().enumerate() {
                spent += scenario.cost().seconds();
                let value: f64 = items(scenario).iter().filter_map(|item| open.remove(item)).sum();
                assert!(!(is_over && value > 0.0), "value came after a scenario that added nothing");
                is_over |= value == 0.0 && index >= goals;
                wait += value * spent;
            }
            wait
        };
        ratios.push(wait(&model.space(&options("")).unwrap()) / wait(&Space::of(&explored, all.clone())));
        true
    });
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    assert!(mean < 1.02, "the search waits {mean} times as long");
}

/// The model after a thousand free steps, which make its graph so large that each node keeps one path.
fn padded(text: &str) -> String {
    let level = |name: &str, callee: &str| {
        let calls = String::from_iter(
            (0..10).map(|i| format!("call {name}{i}: {callee}; {name}{i} -> {name}{};", i + 1)),
        );
        format!("activity {name} {{ start -> {name}0; {calls} call {name}10: {callee}; {name}10 -> end; }}")
    };
    let levels = [level("x", "pad"), level("y", "x"), level("z", "y")].concat();
    text.replacen(
        "\nstart ->",
        &format!("\n#[cost(0s)] action pad; {levels} call first: z; start -> first ->"),
        1,
    )
}

#[test]
fn the_narrowest_search_misses_no_goal_and_no_context() {
    for_models(
        24,
        |seed| padded(&generate::activity(2 * seed)),
        |model, _| {
            let Some(all) = few(model, &options(""), 60) else { return false };
            let plan = model.plan(&options("budget = all")).unwrap();
            let (mut open, mut is_over) = (values(model, &all), false);
            for planned in plan.scenarios() {
                let value: f64 = items(&planned.scenario).iter().filter_map(|item| open.remove(item)).sum();
                let adds = value > 0.0 || !planned.adds.is_empty();
                assert!(!(is_over && adds), "something new came after a scenario that added nothing");
                is_over |= !adds;
            }
            true
        },
    );
}

#[test]
fn the_random_order_is_uniform() {
    let model: Model = "activity skewed { action a, b; decision d, e; start -> a -> d; d -[x]-> end; d -[y]-> b -> e; e -[x]-> end; e -[y]-> b; }".parse().unwrap();
    let (space, mut counts) = (model.space(&options("")).unwrap(), BTreeMap::<_, u32>::new());
    for seed in 0..4000 {
        let order = run(&space, Order::Random { seed });
        *counts.entry((order[0].id(), order[1].id())).or_default() += 1;
    }
    // Four scenarios give twelve starts of 333 each, with a deviation of 17.
    assert!(counts.len() == 12 && counts.values().all(|count| (270..400).contains(count)), "{counts:?}");
}

fn permutations<'m>(scenarios: &[Scenario<'m>]) -> Vec<Vec<Scenario<'m>>> {
    let Some((last, rest)) = scenarios.split_last() else { return vec![Vec::new()] };
    let orders = permutations(rest).into_iter();
    orders
        .flat_map(|order| {
            (0..=order.len()).map(move |at| [&order[..at], std::slice::from_ref(last), &order[at..]].concat())
        })
        .collect()
}

#[test]
fn the_optimal_order_and_the_expectation_agree_with_all_permutations() {
    for_models(60, generate::activity, |model, _| {
        let Some(mut all) = few(model, &options(""), 2000) else { return false };
        all = all.iter().step_by(all.len().div_ceil(5)).cloned().collect();
        let faulty = BTreeSet::from_iter(
            all.iter().flat_map(Scenario::steps).filter(|step| risk(model)(step) > Risk::ZERO),
        );
        let Ok(faults) = Faults::new(model, faulty.into_iter().take(4)) else { return false };
        let explored = model.explore().unwrap();
        let (space, size) = (Space::of(&explored, all.clone()), all.len());
        let scores = Vec::from_iter(permutations(&all).iter().map(|order| faults.score(order, size)));
        let mean = |figure: fn(&ritedap_core::Evaluation) -> f64| {
            scores.iter().map(figure).sum::<f64>() / scores.len() as f64
        };
        let expected = faults.evaluate(&space, Order::Random { seed: 0 }).unwrap();
        let best = scores.iter().map(|score| score.apdp).fold(0.0, f64::max);
        let optimal = faults.score(&faults.optimal(&space).unwrap(), size).apdp;
        for (found, naive) in [
            (expected.apdp, mean(|s| s.apdp)),
            (expected.scenarios, mean(|s| s.scenarios)),
            (expected.cost, mean(|s| s.cost)),
            (optimal, best),
        ] {
            assert!((found - naive).abs() < 1e-9, "{found} is not {naive}");
        }
        true
    });
}
