//! Selection against the paper's matrix.

use std::collections::BTreeSet;

use ritedap_core::{Model, Risk, Scenario};

use crate::generate::either;
use crate::{few, for_models, options};

fn derive(model: &Model) -> &'static str {
    if model.kind == ritedap_core::draft::Kind::Lts { "derive = until_revisit" } else { "repeats = 2" }
}

/// Follows the drops of `rule`, and asks of each whether it was allowed, given the matrix and what was left.
fn follow(
    model: &Model,
    rule: &str,
    is_allowed: impl Fn(&[Scenario<'_>], &[Vec<f64>], &[usize], usize) -> bool,
) -> bool {
    let Some(all) = few(model, &options(derive(model)), 50).filter(|all| all.len() > 2) else { return false };
    let matrix = model.space(&options(derive(model))).unwrap().similarity_matrix().unwrap();
    let space = model.space(&options(&format!("{}, select = {rule}(1)", derive(model)))).unwrap();
    let mut left = Vec::from_iter(0..all.len());
    for dropped in space.dropped() {
        let index = all.iter().position(|scenario| *scenario == dropped.scenario).unwrap();
        assert!(is_allowed(&all, &matrix, &left, index), "{:?} should not go yet", dropped.scenario);
        left.retain(|&other| other != index);
        let (like, similarity) = dropped.like.unwrap();
        assert!(left.iter().any(|&other| all[other].id() == like && matrix[index][other] == similarity));
    }
    assert_eq!(space.scenarios().unwrap(), [all[left[0]].clone()]);
    true
}

fn pairs(left: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    left.iter().flat_map(|&a| left.iter().filter(move |&&b| b != a).map(move |&b| (a, b)))
}

fn length(scenario: &Scenario<'_>) -> usize {
    scenario.transitions().count()
}

#[test]
fn similarity_drops_the_shorter_of_a_most_similar_pair() {
    for_models(200, either, |model, _| {
        follow(model, "similarity", |all, matrix, left, index| {
            let most = pairs(left).map(|(a, b)| matrix[a][b]).fold(0.0, f64::max);
            pairs(left).any(|(a, b)| a == index && matrix[a][b] == most && length(&all[a]) <= length(&all[b]))
        })
    });
}

#[test]
fn diverse_spares_the_last_through_a_transition_and_then_gives_up_the_least_risk() {
    for_models(200, either, |model, _| {
        follow(model, "diverse", |all, matrix, left, index| {
            let without = |gone: usize| {
                BTreeSet::from_iter(
                    left.iter().filter(|&&other| other != gone).flat_map(|&other| all[other].transitions()),
                )
            };
            let whole = without(usize::MAX);
            let free = BTreeSet::from_iter(left.iter().copied().filter(|&gone| without(gone) == whole));
            if free.is_empty() {
                return model.risk_of(without(index))
                    == left.iter().map(|&gone| model.risk_of(without(gone))).max().unwrap_or(Risk::ZERO);
            }
            let most =
                pairs(left).filter(|(a, _)| free.contains(a)).map(|(a, b)| matrix[a][b]).fold(0.0, f64::max);
            let gives_way = |b: usize| length(&all[index]) <= length(&all[b]) || !free.contains(&b);
            free.contains(&index)
                && pairs(left).any(|(a, b)| a == index && matrix[a][b] == most && gives_way(b))
        })
    });
}

#[test]
fn ties_favour_no_position() {
    let decisions = String::from_iter((0..10).map(|i| {
        format!(
            "decision d{i}; action x{i}, y{i}; d{i} -[x]-> x{i} -> d{0}; d{i} -[y]-> y{i} -> d{0};",
            i + 1
        )
    }));
    let model: Model =
        format!("activity chain {{ start -> d0; {decisions} action d10; d10 -> end; }}").parse().unwrap();
    for rule in ["similarity(20)", "random(20)", "diverse(4)"] {
        let plan = model.plan(&options(&format!("select = {rule}"))).unwrap();
        assert_eq!(plan.uncovered().count(), 0, "{rule}");
    }
}
