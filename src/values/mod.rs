//! Finds values for arguments and inputs. It reads terms and cells, and knows nothing of routes.

mod condition;
mod inputs;
mod limits;
mod picker;
mod rules;

use ritedap_machine::Argument;

pub(crate) use condition::gap;
pub(crate) use inputs::Inputs;
pub(crate) use limits::Limit;
pub(crate) use picker::{FEW, Picker};
pub(crate) use rules::Rules;

/// Values for some arguments, with the cells that a term would read if they were bound.
pub(crate) struct Binding<'a> {
    arguments: &'a [Argument],
    pub values: Vec<i64>,
    cells: Vec<i64>,
    /// Whether only wide arguments may change.
    keeps_narrow: bool,
}

impl<'a> Binding<'a> {
    /// `values` in the state that has these cells. Arguments past the last value are at their lowest.
    pub fn new(arguments: &'a [Argument], values: &[i64], cells: &[i64]) -> Self {
        let mut binding =
            Self { arguments, values: vec![0; arguments.len()], cells: cells.to_vec(), keeps_narrow: false };
        for index in 0..arguments.len() {
            binding
                .set(index, if index < values.len() { values[index] } else { arguments[index].domain.low });
        }
        binding
    }

    /// The same, but drawing changes its wide arguments only.
    pub fn keeping_narrow(self) -> Self {
        Self { keeps_narrow: true, ..self }
    }

    pub fn set(&mut self, index: usize, value: i64) {
        self.values[index] = value;
        if let Some(cell) = self.arguments[index].cell {
            self.cells[cell] = value;
        }
    }

    fn is_free(&self, index: usize) -> bool {
        !self.keeps_narrow || self.arguments[index].domain.is_wide()
    }
}
