//! Room in a picture for the numbers of the steps, which `picture.js` writes for the chosen scenario.

use std::collections::BTreeMap;

use maud::{Markup, html};
use ritedap_core::Plan;
use ritedap_core::model::TransitionId;

use super::label::SMALL_COLUMN;

/// Numbers that need more are counted: `3,17,25 +4`.
const MAX_COLUMNS: usize = 17;
const PADDING: f64 = 10.0;

/// For each transition, the most columns that its numbers take in any scenario.
pub(super) struct NumberRoom(Vec<usize>);

impl NumberRoom {
    pub fn of(plan: &Plan<'_>) -> Self {
        let model = plan.model();
        let mut widest = vec![0; model.transitions.len()];
        for planned in plan.scenarios() {
            let mut columns = BTreeMap::<TransitionId, usize>::new();
            let steps = planned.transitions().filter(|&id| model[id].action.is_some());
            for (number, id) in (1usize..).zip(steps) {
                let digits = number.ilog10() as usize + 1;
                columns.entry(id).and_modify(|sum| *sum += ",".len() + digits).or_insert(digits);
            }
            for (id, columns) in columns {
                widest[id] = columns.clamp(widest[id], MAX_COLUMNS);
            }
        }
        Self(widest)
    }

    pub fn width(&self, id: TransitionId) -> f64 {
        match self.0[id] {
            0 => 0.0,
            columns => (columns as f64 * SMALL_COLUMN + PADDING).ceil(),
        }
    }

    /// An empty place for a transition's numbers, by the middle of its left side.
    pub fn place(&self, id: TransitionId, x: f64, y: f64) -> Markup {
        html! {
            @if self.0[id] > 0 {
                g.numbers data-step=(id.index()) data-columns=(self.0[id])
                    transform=(format!("translate({x:.0} {y:.0})")) {}
            }
        }
    }
}
