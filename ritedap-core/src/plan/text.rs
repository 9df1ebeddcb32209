//! The text of a plan's snapshot. It has one fact a line, scenarios sorted by id, and their order last. Risks, costs
//! and totals stay out, since they would move with every edit. `keep/accepted.rs` reads it.

use std::fmt;

use ritedap_machine::{Guard, Replay};

use super::{Coverage, Plan, Planned};
use crate::Model;
use crate::draft::Kind;
use crate::model::Pin;
use crate::options::{Derive, MAX_STEPS, OptionName, REPEATS};
use crate::text::join;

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
        writeln!(f, "\ncovered")?;
        for Coverage { kind, covered, total } in self.coverage() {
            if covered == total {
                writeln!(f, "  {kind}: all")?;
            } else {
                writeln!(f, "  {kind}: {covered} of {total}")?;
            }
        }
        for (index, goal) in self.uncovered().enumerate() {
            if index == 0 {
                writeln!(f, "\nuncovered")?;
            }
            writeln!(f, "  {}", one_line(&goal.describe(model)))?;
        }

        if !self.notes.is_empty() {
            writeln!(f, "\nnotes\n  {}", self.notes.join("\n  "))?;
        }

        let mut by_id = Vec::from_iter(&self.scenarios);
        by_id.sort_by_key(|planned| (&planned.short_id, planned.pin));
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
    if let Some(label) = &planned.label {
        writeln!(f, "  label: {label}")?;
    }
    if let Some(pin) = model.pins.iter().find(|pin| planned.pin == Some(&pin.name)) {
        writeln!(f, "  pin: {}", pin.name)?;
        if let Some(stops) = stops(model, pin) {
            writeln!(f, "  stops: {stops}")?;
        }
    }
    for (input, value) in planned.inputs() {
        writeln!(f, "  input: {}", input.setting(value))?;
    }
    let replay = planned.scenario.replay();
    let length = replay.trace().choices.len();
    let steps = match model.kind {
        Kind::Activity => replay.words(length),
        Kind::Lts => (0..length).map(|position| transition_line(&replay, position)).collect(),
    };
    for step in steps {
        writeln!(f, "  - {step}")?;
    }
    Ok(())
}

/// A pin as the model writes it, so that a later plan can tell whether it has changed.
pub(super) fn stops(model: &Model, pin: &Pin) -> Option<String> {
    let inputs = pin.inputs.iter().map(|&(input, value)| model[input].setting(value));
    let stops = join(inputs.chain(pin.targets.iter().map(|target| target.text.clone())), ", ");
    if stops.is_empty() { None } else { Some(stops) }
}

/// A step of an LTS. It has its rule only where a twin is open too, so that a change of a guard touches few lines.
fn transition_line(replay: &Replay<'_>, position: usize) -> String {
    let program = replay.program();
    let transition = program.transition(replay.trace().choices[position]);
    let action = &program.actions[transition.action.expect("each transition of an LTS has one")];
    let mut inside = format!("{}{}", action.name, action.arguments_text(replay.arguments(position)));
    if transition.guard == Guard::Else {
        inside += " else";
    } else if let Some(rule) = &transition.rule {
        let open = replay.alternatives(position).0.into_iter().map(|choice| program.transition(choice));
        if open.filter(|other| other.action == transition.action && other.to == transition.to).count() > 1 {
            inside = format!("{inside} {rule}");
        }
    }
    let (from, to) = (&program.nodes[transition.from].name, &program.nodes[transition.to].name);
    match &transition.output {
        Some(output) => format!("{from} -[{inside}]-> {to}, output {}", quoted(output)),
        None => format!("{from} -[{inside}]-> {to}"),
    }
}

/// Not `{:?}`, whose escapes change with the compiler's version of Unicode.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", one_line(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

fn one_line(text: &str) -> String {
    text.replace('\n', "\\n").replace('\r', "\\r")
}
