//! The text of a plan's snapshot. One fact a line, scenarios sorted by id, and their order last: a small
//! change of the model is a small diff.

use std::fmt;

use super::{Plan, Planned};
use crate::Model;
use crate::draft::Kind;
use crate::options::{Derive, MAX_STEPS, OptionName, REPEATS};

impl Plan<'_> {
    /// Every option that shaped the plan, defaults included, with its value as it is written.
    pub fn settings(&self) -> Vec<(OptionName, String)> {
        let mut options = self.options.clone();
        if self.is_derived {
            options.derive = options.derivation(self.model().kind).ok();
        }
        if options.derive == Some(Derive::BoundaryInterior) {
            options.repeats.get_or_insert(REPEATS);
        } else if options.derive.is_some_and(Derive::makes_tours) {
            options.max_steps.get_or_insert(MAX_STEPS);
        }
        let setting = |name| match (name, options.value(name), self.raised) {
            (OptionName::Order, ..) => Some(options.order.to_string()),
            (OptionName::Repeats, Some(value), Some(bound)) => {
                Some(format!("{value} (raised to {bound} in loops that write variables)"))
            }
            (OptionName::MaxSteps, Some(value), Some(bound)) => Some(format!("{value} (raised to {bound})")),
            (_, value, _) => value,
        };
        OptionName::ALL.into_iter().filter_map(|name| Some((name, setting(name)?))).collect()
    }
}

impl fmt::Display for Plan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = self.model();
        writeln!(f, "{} {}", model.kind, model.name)?;
        for (key, value) in self.settings() {
            writeln!(f, "  {key} = {value}")?;
        }
        writeln!(f, "\ncovered\n  scenarios: {} of {}", self.scenarios.len(), self.derived)?;
        for coverage in self.coverage() {
            writeln!(f, "  {}: {} of {}", coverage.kind, coverage.covered, coverage.total)?;
        }
        for (index, goal) in self.uncovered().enumerate() {
            if index == 0 {
                writeln!(f, "\nuncovered")?;
            }
            writeln!(f, "  {}", goal.describe(model))?;
        }

        if !self.notes.is_empty() {
            writeln!(f, "\nnotes\n  {}", self.notes.join("\n  "))?;
        }

        let mut by_id = Vec::from_iter(&self.scenarios);
        by_id.sort_by_key(|planned| &planned.short_id);
        for planned in by_id {
            write_scenario(f, model, planned)?;
        }
        writeln!(f, "\norder")?;
        for planned in &self.scenarios {
            writeln!(f, "  {}", planned.short_id)?;
        }
        Ok(())
    }
}

fn write_scenario(f: &mut fmt::Formatter<'_>, model: &Model, planned: &Planned<'_>) -> fmt::Result {
    writeln!(f, "\nscenario {}", planned.short_id)?;
    if let Some(pin) = planned.pin {
        writeln!(f, "  pin: {pin}")?;
    }
    writeln!(f, "  risk: {}\n  cost: {}", planned.risk(), planned.cost())?;
    for (input, value) in planned.inputs() {
        writeln!(f, "  input: {}", input.setting(value))?;
    }
    let mut transitions = planned.transitions();
    for line in planned.story() {
        write!(f, "  - {line}")?;
        // The story of an LTS has one line for each transition.
        if model.kind == Kind::Lts
            && let Some(id) = transitions.next()
            && let Some(output) = &model[id].output
        {
            write!(f, ", output \"{}\"", escaped(output))?;
        }
        writeln!(f)?;
    }
    Ok(())
}

/// Not `{:?}`, whose escapes change with the compiler's version of Unicode.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r")
}
