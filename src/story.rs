//! A scenario and its failure in words. `cargo ritedap report` reads the first line of a failure.

use ritedap_machine::{Call, Hook, Kind, MethodKind};

use crate::driver::{Outcome, Scenario};

/// How many steps are shown after the one that failed.
const SHOWN_AFTER: usize = 10;

impl Scenario {
    pub fn title(&self) -> String {
        let title = format!("scenario {} of `{}`", self.id, self.replay.program().name);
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
        let name = program.method_name(call.method);
        match self.replay.transition_at(call) {
            Some(transition) if program.kind == Kind::Lts => {
                format!(
                    "{name} ({} -> {})",
                    program.nodes[transition.from].name, program.nodes[transition.to].name
                )
            }
            _ => name.to_owned(),
        }
    }

    /// A call in a list of steps.
    pub fn line(&self, call: Call) -> String {
        match call.method {
            MethodKind::Action(_) => format!("{:>4}. {}", call.step, self.step_text(call)),
            method => format!("      [{}]", self.replay.program().method_name(method)),
        }
    }

    /// The way that a decision goes, if this is the call of one.
    pub fn outcome_line(&self, call: Call) -> Option<String> {
        let program = self.replay.program();
        let (MethodKind::Node(decision), Kind::Activity) = (call.method, program.kind) else { return None };
        let outcome = self.replay.transition_at(call)?.label.as_ref()?;
        Some(format!("      {}.{outcome}", program.nodes[decision].name))
    }

    fn steps(&self) -> Vec<Call> {
        self.calls.iter().copied().filter(|call| matches!(call.method, MethodKind::Action(_))).collect()
    }

    /// Where it failed, the steps that passed and those that never ran, and the message.
    pub fn failure_text(&self, outcome: &Outcome) -> String {
        let cause = &outcome.failures[0];
        let mut lines = vec![format!("{} failed {}", self.title(), self.place(outcome)), String::new()];
        lines.extend(self.verdicts(outcome));
        lines.extend([String::new(), cause.message().to_owned()]);
        for later in &outcome.failures[1..] {
            lines.push(format!("`{}` then failed too: {}", self.method_name(later.method), later.message()));
        }
        lines.join("\n")
    }

    /// `at step 2 of 3: pay`
    fn place(&self, outcome: &Outcome) -> String {
        let culprit = outcome.failures[0].method;
        let steps = self.steps();
        let name = self.method_name(culprit);
        let Some(&last) = steps[..self.calls[outcome.reached].step].last() else {
            return format!("in `{name}` before step 1");
        };
        let step = format!("step {} of {}: {}", last.step, steps.len(), self.step_text(last));
        match culprit {
            Some(MethodKind::Action(_)) => format!("at {step}"),
            _ => format!("in `{name}` after {step}"),
        }
    }

    fn verdicts(&self, outcome: &Outcome) -> Vec<String> {
        let failed = match outcome.failures[0].method {
            None | Some(MethodKind::Hook(Hook::Teardown)) => self.calls.len(),
            Some(_) => outcome.reached,
        };
        let last_shown = self.calls[outcome.reached].step + SHOWN_AFTER;
        let mut lines = Vec::new();
        let mut add = |verdict: &str, line: String| lines.push(format!("  {verdict:<7}{line}"));
        for (position, &call) in self.calls.iter().enumerate() {
            let is_step = matches!(call.method, MethodKind::Action(_));
            if position == failed {
                add("FAILED", self.line(call));
            } else if position > failed {
                if is_step && call.step <= last_shown {
                    add("not run", self.line(call));
                }
            } else if is_step {
                add("passed", self.line(call));
            } else if let Some(line) = self.outcome_line(call) {
                add("", line);
            }
        }
        let hidden = self.steps().len().saturating_sub(last_shown);
        if hidden > 0 {
            lines.push(format!("  and {hidden} more"));
        }
        lines
    }
}
