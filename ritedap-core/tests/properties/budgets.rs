//! How `risk_per_cost` spends a budget, against the other orders and against every scenario that it leaves out.

use ritedap_core::options::Order;
use ritedap_core::{ErrorKind, Model, Plan, Space};

use crate::derivation::legal_run;
use crate::interpreter::Interpreter;
use crate::{few, for_models, generate, options};

/// The plan, unless nothing fits in the budget.
fn plan_within<'m>(model: &'m Model, order: Order, budget: &str) -> Option<Plan<'m>> {
    match model.plan(&options(&format!("order = {order}, budget = {budget}"))) {
        Ok(plan) => Some(plan),
        Err(error) => {
            assert!(
                error.kind() == ErrorKind::Options && error.to_string().contains("no scenario fits"),
                "{error}"
            );
            None
        }
    }
}

/// The plan of `risk_per_cost`, once it is shown to be legal and to cover as much risk as any other order's.
fn best_plan<'m>(model: &'m Model, interpreter: &Interpreter, budget: &str) -> Option<Plan<'m>> {
    let plan = plan_within(model, Order::RiskPerCost, budget);
    for planned in plan.iter().flat_map(Plan::scenarios) {
        legal_run(interpreter, &planned.scenario);
    }
    let risk = plan.as_ref().map(Plan::risk);
    for order in Order::ALL.into_iter().filter(|&order| order != Order::RiskPerCost) {
        let other = plan_within(model, order, budget).map(|plan| plan.risk());
        assert!(risk >= other, "with a budget of {budget}, {order} covers {other:?} against {risk:?}");
    }
    plan
}

#[test]
fn a_count_budget_covers_the_risk_of_any_other_order() {
    for_models(80, generate::either, |model, text| {
        if few(model, &options(""), 300).is_none() {
            return false;
        }
        let interpreter = Interpreter::new(text);
        for count in 1..=3 {
            let plan = best_plan(model, &interpreter, &count.to_string()).unwrap();
            assert!(plan.scenarios().len() <= count);
        }
        true
    });
}

#[test]
fn a_time_budget_covers_the_risk_of_any_other_order_and_leaves_no_room_for_more() {
    for_models(80, generate::either, |model, text| {
        let Some(all) = few(model, &options(""), 100) else { return false };
        let (interpreter, explored) = (Interpreter::new(text), model.explore().unwrap());
        let whole = model.plan(&options("")).unwrap().cost().seconds();
        for share in [0.1, 0.3, 0.6] {
            let seconds = (whole * share).ceil();
            let Some(plan) = best_plan(model, &interpreter, &format!("{seconds}s")) else {
                assert!(
                    all.iter().all(|each| each.cost().seconds() > seconds),
                    "a scenario fits in {seconds}s"
                );
                continue;
            };
            let left = seconds - plan.cost().seconds();
            assert!(left >= 0.0, "{} is past {seconds}s", plan.cost());

            let mut with_more =
                Vec::from_iter(plan.scenarios().iter().map(|planned| planned.scenario.clone()));
            with_more.extend(all.iter().filter(|each| each.cost().seconds() <= left).cloned());
            let with_more = Space::of(&explored, with_more).plan(&options("order = total_risk")).unwrap();
            assert_eq!(with_more.risk(), plan.risk(), "more would fit in {seconds}s");
        }
        true
    });
}
