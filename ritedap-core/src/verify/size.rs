//! The error of a model that is too large to explore.

use std::cmp::Reverse;

use crate::explore::StateGraph;
use crate::model::NodeKind;
use crate::text::some_of;
use crate::{Error, Model, Set};

/// Names what makes the states so many: the variables with the most values, or the branches of forks.
pub(super) fn too_large(model: &Model, states: &StateGraph, limit: &str) -> Error {
    let stride = (states.len() + 1) / 1000 + 1;
    let sample = Vec::from_iter(states.found_nodes().step_by(stride).map(|node| states.state(node)));

    let mut spreads = Vec::new();
    for (index, variable) in model.variables.iter().enumerate() {
        let values = Set::from_iter(sample.iter().map(|state| state.values()[index])).len();
        if values > 1 {
            spreads.push((values, variable));
        }
    }
    spreads.sort_by_key(|&(values, _)| Reverse(values));
    let branches = sample.iter().map(|state| state.tokens().len()).max().unwrap_or(0);
    let forks = model.nodes.iter().filter(|node| node.kind == NodeKind::Fork);
    let widest_fork = forks.max_by_key(|fork| fork.exits.len());

    let (span, help) = match (spreads.first(), widest_fork) {
        (widest, Some(fork)) if widest.is_none_or(|&(values, _)| values < 10 * branches) => {
            let name = &fork.name;
            (
                fork.span,
                format!("{branches} branches run side by side from fork `{name}`: use fewer or shorter ones"),
            )
        }
        (Some((_, widest)), _) => {
            let names = some_of(spreads.iter().map(|(_, variable)| format!("`{}`", variable.name)), 4);
            (
                widest.span,
                format!("the values of {names} multiply the states: use smaller ranges, or fewer variables"),
            )
        }
        _ => (model.span, "split it into several models".to_owned()),
    };
    let message = format!(
        "`{}` is past the {limit}: exploring stopped at {} states and {} edges",
        model.name,
        states.len(),
        states.graph.edges.len()
    );
    Error::limit(message, help).or_at(span)
}
