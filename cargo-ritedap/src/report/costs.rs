//! The declared costs that are far from the measured times. A test machine is seldom as fast as the model says, so each
//! is judged by how the others compare.

use std::time::Duration;

use indexmap::IndexMap;
use ritedap_core::{Cost, Model};
use ritedap_record::Tally;

use crate::figures::time;

/// A time is far off if it is so many times what the others suggest, or that part of it.
const FAR: f64 = 4.0;

/// Below this, in seconds, a difference is noise.
const LEAST_DIFFERENCE: f64 = 0.002;

/// One sentence for each action whose cost is far off.
pub(super) fn far_off(model: &Model, tallies: &[Tally]) -> Vec<String> {
    let mut totals = IndexMap::<(&str, Cost), (u64, u64)>::new();
    for tally in tallies {
        let Some(transition) = model.transitions.get(tally.transition) else { continue };
        if let Some(action) = transition.action.filter(|_| transition.cost > Cost::ZERO && tally.count > 0) {
            let (count, micros) = totals.entry((&model[action].name, transition.cost)).or_default();
            *count = count.saturating_add(tally.count);
            *micros = micros.saturating_add(tally.micros);
        }
    }
    totals.sort_keys();
    let measured = |&(count, micros): &(u64, u64)| micros as f64 / count as f64 / 1e6;
    let mut ratios = Vec::from_iter(totals.iter().map(|((_, cost), total)| measured(total) / cost.seconds()));
    // Of two, neither is the odd one.
    if ratios.len() < 3 {
        return Vec::new();
    }
    ratios.sort_by(f64::total_cmp);
    let usual = ratios[(ratios.len() - 1) / 2];

    let shown = |seconds: f64| time(Cost::from(Duration::try_from_secs_f64(seconds).unwrap_or_default()));
    let mut sentences = Vec::new();
    for (&(name, cost), total) in &totals {
        let (took, expected) = (measured(total), usual * cost.seconds());
        if (took - expected).abs() >= LEAST_DIFFERENCE && (took >= FAR * expected || FAR * took <= expected) {
            sentences.push(format!(
                "{name} is declared as {} and takes {}. At the pace of the other actions, it would take {}.",
                time(cost),
                shown(took),
                shown(expected)
            ));
        }
    }
    sentences
}
