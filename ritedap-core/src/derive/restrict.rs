//! `avoid` and `through`, which act on the graph before anything is derived from it.

use std::borrow::Cow;

use crate::draft::Waypoint;
use crate::graph::{Edge, Graph, Node, ROOT, TooLarge};
use crate::model::{Stop, Stops};
use crate::{Error, ErrorKind, Model, Options};

/// The graph of the scenarios that the options allow, and the stops that `through` names.
pub(super) fn restrict<'m>(
    model: &'m Model,
    options: &Options,
    stops_anywhere: bool,
) -> Result<(Cow<'m, Graph>, Vec<Stop>), Error> {
    let graph = &model.explored.graph;
    if options.avoid.is_empty() && options.through.is_empty() {
        return Ok((Cow::Borrowed(graph), Vec::new()));
    }
    let mut through = stops(model, options.avoid.iter().chain(&options.through))?;
    let avoid = Vec::from_iter(through.drain(..options.avoid.len()));
    let too_large = || {
        let message = format!(
            "following {} stops of `through` is past the limit of {} states or 64 stops",
            through.len(),
            model.limits.states
        );
        Error::limit(message, "name fewer, or use a pin").or_at(options.place("through"))
    };
    if through.len() > 64 {
        return Err(too_large());
    }
    let step = |seen: u64, edge: &Edge, _: &mut _| {
        let is_passed = |stop: &Stop| stop.is_passed(model, edge.transition);
        let passed = through.iter().enumerate().map(|(i, stop)| u64::from(is_passed(stop)) << i);
        (!avoid.iter().any(is_passed)).then(|| passed.fold(seen, |seen, stop| seen | stop))
    };
    let can_stop = |seen: u64, node: &Node| {
        seen.count_ones() as usize == through.len()
            && (node.can_stop || (stops_anywhere && node.state as usize != ROOT))
    };
    let allowed = graph.product(&model.limits, 0, step, can_stop);
    let allowed = allowed.map_err(|TooLarge| too_large())?.trimmed();
    if allowed.exits(ROOT).is_empty() {
        return Err(nothing_left(options));
    }
    Ok((Cow::Owned(allowed), through))
}

pub(super) fn stops<'w>(
    model: &Model,
    waypoints: impl Iterator<Item = &'w Waypoint>,
) -> Result<Vec<Stop>, Error> {
    let (known, mut faults) = (Stops::of(model), Vec::new());
    let stops = waypoints
        .filter_map(|waypoint| known.find(waypoint).map_err(|fault| faults.push(fault)).ok())
        .collect();
    if faults.is_empty() { Ok(stops) } else { Err(Error::new(ErrorKind::Options, faults)) }
}

pub(super) fn nothing_left(options: &Options) -> Error {
    let mut causes = options.settings();
    causes.retain(|(key, _)| ["avoid", "through", "repeats", "derive"].contains(key));
    let place = causes.last().map(|(key, _)| options.place(key)).unwrap_or_default();
    let causes = crate::text::join(causes.iter().map(|(key, value)| format!("`{key} = {value}`")), " and ");
    Error::options(
        place,
        format!("no scenario is left with {causes}, so the plan would be empty"),
        "rule out less; a scenario that must go round a loop more often needs more `repeats`",
    )
}
