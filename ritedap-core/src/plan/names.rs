//! Short ids, and the names of tests.

use heck::ToSnakeCase;

use super::Planned;
use crate::model::{NodeKind, Outline};
use crate::{Goal, ScenarioId};

/// Six hex digits of each id, and more of those that clash.
pub(super) fn short_ids(ids: &[ScenarioId]) -> Vec<String> {
    let mut sorted = ids.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    let short = |id: &ScenarioId| {
        let at = sorted.partition_point(|other| other < id);
        let neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| sorted.get(at));
        let digits =
            neighbours.map(|other| (id.0 ^ other.0).leading_zeros() as usize / 4 + 1).fold(6, usize::max);
        format!("{:0digits$x}", id.0 >> (64 - 4 * digits))
    };
    ids.iter().map(short).collect()
}

pub(super) fn name(model: &Outline, plan: &mut [Planned<'_>], with_rank: bool) {
    let ids = short_ids(&Vec::from_iter(plan.iter().map(|planned| planned.scenario.id())));
    // An action that every scenario runs tells none from another.
    let mut runs = vec![0; model.actions.len()];
    for (index, planned) in plan.iter().enumerate() {
        for action in planned.transitions().filter_map(|id| model[id].action) {
            runs[action.index()] += usize::from(runs[action.index()] == index);
        }
    }
    let is_telling = Vec::from_iter(runs.into_iter().map(|runs| runs < plan.len()));
    let width = (plan.len() - model.pins.len()).to_string().len().max(2);
    for (index, (planned, id)) in plan.iter_mut().zip(ids).enumerate() {
        planned.name = match planned.pin {
            Some(pin) => format!("pin_{pin}"),
            None if with_rank => format!(
                "r{:0width$}_{}_{id}",
                index + 1 - model.pins.len(),
                slug(&adds(model, planned, &is_telling))
            ),
            None => format!("s_{}_{id}", slug(planned.steps().last().unwrap_or("idle"))),
        };
        planned.id = id;
    }
}

/// The most telling of a scenario's new goals, in a few words.
fn adds(model: &Outline, planned: &Planned<'_>, is_telling: &[bool]) -> String {
    let rank = |goal: &&Goal| match **goal {
        Goal::Action(id) if is_telling[id.index()] => (5, model[id].risk),
        Goal::Transition(id) if model[id].label.is_some() => (4, model[id].risk),
        Goal::Input(..) => (3, crate::Risk::ZERO),
        Goal::Action(id) => (2, model[id].risk),
        Goal::Transition(_) | Goal::Requirement(_) => (0, crate::Risk::ZERO),
        _ => (1, crate::Risk::ZERO),
    };
    let way = |id| {
        let transition: &crate::model::Transition = &model[id];
        let (from, label) = (&model[transition.from], transition.label.as_deref().unwrap_or(""));
        if let NodeKind::State { .. } = from.kind {
            format!("{label} from {}", from.name)
        } else {
            format!("{} {label}", from.name)
        }
    };
    match planned.adds.iter().max_by_key(rank).copied() {
        None => "more".to_owned(),
        Some(Goal::Action(id)) => model[id].name.clone(),
        Some(Goal::Transition(id)) => way(id),
        Some(Goal::Requirement(id)) => model[id].replace(|c: char| !c.is_ascii_alphanumeric(), " "),
        Some(Goal::Input(id, value)) => {
            format!("{} {}", model[id].name, model[id].show(value).replace('-', "minus "))
        }
        Some(Goal::Assignment(id, effect)) => {
            format!("changes {}", model[model[id].effects[effect].variable].name)
        }
        Some(Goal::Guard(id, limit)) => {
            format!("{} {}", way(id), if limit.is_open { "at limit" } else { "shut" })
        }
        Some(Goal::Loop(head, repeats)) => {
            format!("{} {}", model[head].name, ["once", "twice", "thrice"][repeats as usize])
        }
        Some(Goal::Before(first, second)) => format!("{} before {}", model[first].name, model[second].name),
        Some(Goal::Pair(first, second)) => {
            format!("{} then {}", model[first].label.as_deref().unwrap_or(""), way(second))
        }
    }
}

fn slug(words: &str) -> String {
    let short = String::from_iter(
        words.to_snake_case().chars().filter(|&c| unicode_ident::is_xid_continue(c)).take(40),
    );
    Some(short.trim_matches('_')).filter(|short| !short.is_empty()).unwrap_or("more").to_owned()
}
