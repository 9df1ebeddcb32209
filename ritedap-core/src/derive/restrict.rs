//! `avoid` and `through`, which act on the graph before anything is derived from it.

use crate::graph::{Edge, Graph, Node, ROOT, TooLarge};
use crate::model::{Target, Targets};
use crate::options::OptionName;
use crate::text::join;
use crate::{Error, Explored, Options};

/// One bit for each waypoint of `through` says whether a path has passed it.
type Passed = u64;

pub(crate) struct Restricted {
    /// The graph of the scenarios that the options allow, unless they allow all.
    pub graph: Option<Graph>,
    pub through: Vec<Target>,
}

pub(crate) fn restrict(
    explored: &Explored<'_>,
    options: &Options,
    stops_anywhere: bool,
) -> Result<Restricted, Error> {
    let model = explored.model;
    if options.avoid.is_empty() && options.through.is_empty() {
        return Ok(Restricted { graph: None, through: Vec::new() });
    }
    let mut avoid = Targets::of(model).find_all(options.avoid.iter().chain(&options.through))?;
    let through = avoid.split_off(options.avoid.len());
    let too_large = || {
        let message = format!(
            "following {} stops of `through` is past the limit of {} states or {} stops",
            through.len(),
            model.limits.states,
            Passed::BITS
        );
        Error::limit(message, "name fewer, or use a pin").or_at(options.span(OptionName::Through))
    };
    if through.len() > Passed::BITS as usize {
        return Err(too_large());
    }

    let step = |mut passed: Passed, edge: &Edge, _: &mut _| {
        if avoid.iter().any(|target| target.is_passed(model, edge.transition)) {
            return None;
        }
        for (index, target) in through.iter().enumerate() {
            if target.is_passed(model, edge.transition) {
                passed |= 1 << index;
            }
        }
        Some(passed)
    };
    let can_stop = |passed: Passed, node: &Node| {
        let is_end = node.can_stop || (stops_anywhere && node.state != ROOT);
        is_end && passed.count_ones() as usize == through.len()
    };
    let allowed = explored.graph().product(&model.limits, 0, step, can_stop);
    let allowed = allowed.map_err(|TooLarge| too_large())?.trimmed();
    if allowed.exits(ROOT).is_empty() {
        return Err(nothing_left(options));
    }
    Ok(Restricted { graph: Some(allowed), through })
}

pub(super) fn nothing_left(options: &Options) -> Error {
    use OptionName::{Avoid, Derive, Repeats, Through};
    let mut causes = options.settings();
    causes.retain(|(name, _)| matches!(name, Avoid | Through | Repeats | Derive));
    let span = causes.last().map(|&(name, _)| options.span(name)).unwrap_or_default();
    let causes = join(causes.iter().map(|(name, value)| format!("`{name} = {value}`")), " and ");
    Error::options(
        span,
        format!("no scenario is left with {causes}, so the plan would be empty"),
        "rule out less; a scenario that must go round a loop more often needs more `repeats`",
    )
}
