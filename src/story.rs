//! A scenario and its failure in words.

use std::cmp::Ordering;
use std::io::Write;
use std::ops::RangeInclusive;

use ritedap_machine::{Call, Choice, Hook, Kind, MethodKind, Program, Replay};

use crate::driver::{Failure, Outcome, Scenario};

/// How many steps of the first failure are shown up to the one that failed, and after it.
const SHOWN_BEFORE: usize = 50;
const SHOWN_AFTER: usize = 10;

/// The id of each scenario of a walk.
pub(crate) const WALKED: &str = "walk";

impl Scenario {
    pub fn title(&self) -> String {
        let name =
            if self.id == WALKED { "a walked scenario".to_owned() } else { format!("scenario {}", self.id) };
        let title = format!("{name} of `{}`", self.replay.program().name);
        match self.replay.inputs_text().as_str() {
            "" => title,
            inputs => format!("{title} with {inputs}"),
        }
    }

    /// `None` stands for dropping the value.
    pub fn method_name(&self, method: Option<MethodKind>) -> &'static str {
        method.map_or("drop", |method| self.replay.program().method_name(method))
    }

    /// An action, and in an LTS its two states.
    fn step_text(&self, call: Call) -> String {
        let program = self.replay.program();
        let name = action_text(&self.replay, call.choice.expect("a step is a choice"));
        match self.replay.transition_at(call) {
            Some(transition) if program.kind == Kind::Lts => {
                let target = if self.is_open_at(call) { "?" } else { &program.nodes[transition.to].name };
                format!("{name} ({} -> {target})", program.nodes[transition.from].name)
            }
            _ => name,
        }
    }

    /// A call in a list of steps.
    pub fn line(&self, call: Call) -> String {
        match call.method {
            MethodKind::Action(_) => format!("{:>4}. {}", call.step, self.step_text(call)),
            method => format!("      [{}]", self.replay.program().method_name(method)),
        }
    }

    /// Whether a call is that of a decision, or of an action whose transition the system chooses.
    pub fn makes_a_choice(&self, call: Call) -> bool {
        match (call.method, self.replay.program().kind) {
            (MethodKind::Node(_), Kind::Activity) => true,
            (MethodKind::Action(_), Kind::Lts) => {
                self.replay.transition_at(call).is_some_and(|transition| transition.is_observed)
            }
            _ => false,
        }
    }

    /// The way that such a call went, once that is known.
    pub fn choice_line(&self, call: Call) -> Option<String> {
        if !self.makes_a_choice(call) || self.is_open_at(call) {
            return None;
        }
        let (program, transition) = (self.replay.program(), self.replay.transition_at(call)?);
        let had_a_choice = transition.is_observed && self.replay.open_rivals(call.choice?).len() > 1;
        let what = match program.kind {
            Kind::Activity => {
                format!("{}.{}", program.nodes[transition.from].name, transition.label.as_ref()?)
            }
            Kind::Lts if had_a_choice => format!("{:?}", transition.output.as_ref()?),
            Kind::Lts => return None,
        };
        Some(if had_a_choice { format!("      the system chose {what}") } else { format!("      {what}") })
    }

    /// The choice at a position of the trace, with the step that makes it or that it follows.
    pub fn choice_with_place(&self, position: usize) -> String {
        let name = choice_name(self.replay.program(), self.replay.trace().choices[position]);
        let Some(step) = self.calls.iter().rfind(|call| is_step(call) && call.state <= position) else {
            return format!("{name} before step 1");
        };
        let place = if step.state == position { "at" } else { "after" };
        format!("{name} {place} step {}, {}", step.step, action_text(&self.replay, step.state))
    }

    /// Its inputs, actions and outcomes on one line.
    pub fn summary(&self) -> String {
        let program = self.replay.program();
        let mut words = Vec::new();
        for (position, &choice) in self.replay.trace().choices.iter().enumerate() {
            let transition = program.transition(choice);
            match (transition.action, &transition.label) {
                (Some(_), _) => words.push(action_text(&self.replay, position)),
                (None, Some(outcome)) => {
                    words.push(format!("{}.{outcome}", program.nodes[transition.from].name))
                }
                (None, None) => {}
            }
        }
        format!("{}: {}", self.title(), words.join(", "))
    }

    /// Where it failed, the steps that passed and those that never ran, and the message.
    pub fn failure_text(&self, outcome: &Outcome) -> String {
        let (title, place, steps) = (self.title(), self.place(outcome), self.steps_around_failure(outcome));
        let head = [format!("{title} failed {place}"), String::new()];
        Vec::from_iter(head.into_iter().chain(steps).chain([String::new(), self.messages(outcome)]))
            .join("\n")
    }

    pub fn steps_around_failure(&self, outcome: &Outcome) -> Vec<String> {
        let reached = self.calls[outcome.reached].step;
        let mut lines = Vec::new();
        if reached > SHOWN_BEFORE {
            lines.push(format!("  {} passed", plural(reached - SHOWN_BEFORE, "earlier step")));
        }
        let first = if reached > SHOWN_BEFORE { reached - SHOWN_BEFORE + 1 } else { 0 };
        lines.extend(self.verdicts(outcome, first..=reached + SHOWN_AFTER));
        if self.steps() > reached + SHOWN_AFTER {
            lines.push(format!("  and {} more", self.steps() - reached - SHOWN_AFTER));
        }
        lines
    }

    /// The message of the failure, and of any that followed it.
    pub fn messages(&self, outcome: &Outcome) -> String {
        let mut lines = vec![outcome.failures[0].panic.message().to_owned()];
        for later in &outcome.failures[1..] {
            lines.push(format!(
                "`{}` then failed too: {}",
                self.method_name(later.method),
                later.panic.message()
            ));
        }
        lines.join("\n")
    }

    /// Every step up to the failure, and the user's panic, which shrinking has kept quiet.
    pub fn shortest_text(&self, outcome: &Outcome) -> String {
        let mut lines = Vec::new();
        if !self.replay.trace().inputs.is_empty() {
            lines.push(format!("  with {}", self.replay.inputs_text()));
        }
        lines.extend(self.verdicts(outcome, 0..=self.calls[outcome.reached].step));
        let Failure { method, panic } = &outcome.failures[0];
        let at = panic.location.as_ref().map(|location| format!(" at {location}")).unwrap_or_default();
        lines.push(format!("\n`{}` failed{at}:\n{}", self.method_name(*method), panic.message()));
        lines.join("\n")
    }

    /// How many choices it takes to name a failure exactly.
    pub fn choices_to_pin(&self, outcome: &Outcome) -> usize {
        let choices = &self.replay.trace().choices;
        if outcome.failures[0].is_at_the_end() {
            return choices.len();
        }
        // The outcome that was hoped for has not come, and the decision is next whichever a pin takes.
        if self.is_open_at(self.calls[outcome.reached]) && self.replay.program().kind == Kind::Activity {
            return (choices.len() - 1).max(1);
        }
        // Which values `invariant` sees depends on all the effects up to the next action.
        let program = self.replay.program();
        let is_step = |position: &usize| program.transition(choices[*position]).action.is_some();
        let next_step = (outcome.choices_seen..choices.len()).find(is_step).unwrap_or(choices.len());
        let states = self.replay.states();
        let changes = |position: &usize| states[*position].values() != states[position + 1].values();
        let is_invariant = outcome.failures[0].method == Some(MethodKind::Hook(Hook::Invariant));
        let has_effects_ahead = (outcome.choices_seen..next_step).any(|position| changes(&position));
        if is_invariant || has_effects_ahead { next_step } else { outcome.choices_seen }
    }

    /// The statement that replays the scenario up to its failure. It is empty if no step or outcome came before that.
    pub fn pin(&self, outcome: &Outcome) -> String {
        let text = self.replay.text_up_to(self.choices_to_pin(outcome));
        let name = format!("failure_{:.6}", self.replay.id().to_string());
        pin_statement(&self.replay, &name, &text).unwrap_or_default()
    }

    /// `at step 2 of 3: pay`
    pub fn place(&self, outcome: &Outcome) -> String {
        let culprit = outcome.failures[0].method;
        let name = self.method_name(culprit);
        let Some(&last) = self.calls[..=outcome.reached].iter().rfind(|call| is_step(call)) else {
            return format!("in `{name}` before step 1");
        };
        let step = format!("step {} of {}: {}", last.step, self.steps(), self.step_text(last));
        match culprit {
            Some(MethodKind::Action(_)) => format!("at {step}"),
            _ => format!("in `{name}` after {step}"),
        }
    }

    /// A line for each of `steps` and for each outcome among them, with what became of it.
    fn verdicts(&self, outcome: &Outcome, steps: RangeInclusive<usize>) -> Vec<String> {
        let failed = match outcome.failures[0].method {
            None | Some(MethodKind::Hook(Hook::Teardown)) => self.calls.len(),
            Some(_) => outcome.reached,
        };
        let mut lines = Vec::new();
        for (position, &call) in self.calls.iter().enumerate() {
            if !steps.contains(&call.step) {
                continue;
            }
            let (verdict, line) = match (position.cmp(&failed), is_step(&call), self.choice_line(call)) {
                (Ordering::Less, true, _) => ("passed", self.line(call) + &self.changes(call)),
                (Ordering::Less, false, Some(line)) => ("", line + &self.changes(call)),
                (Ordering::Equal, true, _) => ("FAILED", self.line(call) + &self.changes(call)),
                (Ordering::Equal, false, _) => ("FAILED", self.line(call)),
                (Ordering::Greater, true, _) => ("not run", self.line(call)),
                _ => continue,
            };
            lines.push(format!("  {verdict:<7}{line}"));
            if is_step(&call) && position <= failed {
                lines.extend(self.choice_line(call).map(|line| format!("  {:<7}{line}", "")));
            }
        }
        lines
    }

    /// `  => n = 2`: the variables that a step or an outcome changes, with the control flow that follows it.
    fn changes(&self, call: Call) -> String {
        if self.is_open_at(call) {
            return String::new();
        }
        let (program, choices) = (self.replay.program(), &self.replay.trace().choices);
        let is_named = |position: &usize| {
            let transition = program.transition(choices[*position]);
            transition.action.is_some() || transition.label.is_some()
        };
        let next = (call.state + 1..choices.len()).find(is_named).unwrap_or(choices.len());
        let (before, after) =
            (self.replay.states()[call.state].values(), self.replay.states()[next].values());
        let changed = (0..before.len()).filter(|&variable| before[variable] != after[variable]);
        let settings =
            Vec::from_iter(changed.map(|variable| program.variables[variable].setting(after[variable])));
        if settings.is_empty() { String::new() } else { format!("  => {}", settings.join(", ")) }
    }
}

/// A transition, with the output that tells it from its rivals.
fn choice_name(program: &Program, choice: Choice) -> String {
    let transition = program.transition(choice);
    let (from, to) = (&program.nodes[transition.from].name, &program.nodes[transition.to].name);
    match (program.kind, &transition.label, &transition.output) {
        (Kind::Activity, Some(outcome), _) => format!("`{from}.{outcome}`"),
        (Kind::Lts, Some(action), Some(output)) => format!("{output:?} for `{from} -[{action}]-> {to}`"),
        (Kind::Lts, Some(action), None) => format!("`{from} -[{action}]-> {to}`"),
        (_, None, _) => format!("`{from} -> {to}`"),
    }
}

/// `pay(ann, ben, 6)`: the action at a position of a trace.
pub(crate) fn action_text(replay: &Replay<'_>, position: usize) -> String {
    let program = replay.program();
    let action = program.transition(replay.trace().choices[position]).action.expect("it is a step");
    let action = &program.actions[action];
    format!("{}{}", action.name, action.arguments_text(replay.arguments(position)))
}

/// The statement that pins `text`, which is what [`Replay::text_up_to`] gives. `None` if it has no step or outcome.
pub(crate) fn pin_statement(replay: &Replay<'_>, name: &str, text: &str) -> Option<String> {
    if text == replay.text_up_to(0) {
        return None;
    }
    let separator = if replay.trace().inputs.is_empty() { ": " } else { "" };
    Some(format!("scenario {name}{separator}{text};"))
}

fn is_step(call: &Call) -> bool {
    matches!(call.method, MethodKind::Action(_))
}

/// Prints a line past the capture of `cargo test`, where a green test would else seem to have done more than it did.
pub(crate) fn note(line: &str) {
    let _ = std::io::stderr().write_all(format!("note: {line}\n").as_bytes());
}

/// `1 step`, `2 steps`.
pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
