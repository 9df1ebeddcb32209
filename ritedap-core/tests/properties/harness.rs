//! What the macros are told of a model, against its listed scenarios.

use std::collections::BTreeSet;

use ritedap_core::harness::{Availability, Choices, availability, method_kinds};
use ritedap_core::machine::{Hook, MethodKind};
use ritedap_core::model::{NodeId, NodeKind};
use ritedap_core::{Model, Scenario};

use crate::{few, for_models, generate, options};

/// Each time that a scenario comes to `kind`, whether it takes `decision` before it comes there again.
fn told(model: &Model, scenario: &Scenario<'_>, kind: MethodKind, decision: NodeId) -> Vec<bool> {
    let path = Vec::from_iter(scenario.transitions().map(|id| &model[id]));
    let mut stretches = path.split(|transition| match kind {
        MethodKind::Action(action) => transition.action == Some(action),
        MethodKind::Node(node) => transition.from == node,
        MethodKind::Hook(_) => false,
    });
    if kind != MethodKind::Hook(Hook::Start) {
        stretches.next();
    }
    stretches.map(|stretch| stretch.iter().any(|transition| transition.from == decision)).collect()
}

#[test]
fn a_method_is_promised_an_outcome_as_often_as_scenarios_have_one() {
    for_models(60, generate::activity, |model, _| {
        let Some(all) = few(model, &options(""), 200) else { return false };
        let explored = model.explore().unwrap();
        let is_told = |kind: &MethodKind| !matches!(kind, MethodKind::Hook(hook) if *hook != Hook::Start);
        for decision in model.node_ids().filter(|&node| model[node].kind == NodeKind::Decision) {
            for kind in method_kinds(model).into_values().filter(is_told) {
                let seen = BTreeSet::from_iter(all.iter().flat_map(|each| told(model, each, kind, decision)));
                let expected = match (seen.contains(&true), seen.contains(&false)) {
                    _ if kind == MethodKind::Node(decision) => Availability::Always,
                    (true, true) => Availability::Sometimes,
                    (true, false) => Availability::Always,
                    (false, _) => Availability::Never,
                };
                assert_eq!(
                    availability(&explored, kind, decision),
                    expected,
                    "{kind:?}, {}",
                    model[decision].name
                );
            }
        }
        true
    });
}

#[test]
fn an_action_is_an_open_choice_where_it_has_two_targets() {
    // Even seeds have no guards, so every transition is open.
    for_models(
        60,
        |seed| generate::lts(2 * seed),
        |model, _| {
            let explored = model.explore().unwrap();
            let two_targets = Choices::new(&explored, &options("")).two_targets();
            for (action, open) in model.actions.iter().zip(two_targets) {
                let runs = |state: NodeId| {
                    model[state]
                        .exits
                        .iter()
                        .filter(|&&exit| model[exit].label.as_ref() == Some(&action.name))
                        .count()
                };
                assert_eq!(open.is_some(), model.node_ids().any(|state| runs(state) > 1));
                assert!(open.is_none_or(|state| runs(state) > 1));
            }
            true
        },
    );
}
