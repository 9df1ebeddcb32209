//! What a scenario prints. `cargo ritedap report` reads the first line of a failure's report.

use super::table::{Call, Role};
use super::{Panic, Progress};

/// How many steps are shown after the one that failed.
const SHOWN_AFTER: usize = 10;

pub(super) fn line(call: &Call, position: usize) -> String {
    match call.role() {
        Role::Step => format!("{position:>4}. {}", call.text()),
        Role::Outcome => format!("      {}", call.text()),
        Role::Check => format!("      [{}]", call.text()),
    }
}

fn message(panic: &Panic) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic with no message")
}

impl Progress<'_> {
    pub(super) fn title(&self) -> String {
        let title = format!("scenario {} of `{}`", self.scenario.id(), self.suite.model);
        match self.scenario.inputs() {
            "" => title,
            inputs => format!("{title} with {inputs}"),
        }
    }

    pub(super) fn report(&self) -> String {
        let steps = Vec::from_iter(self.calls().filter(|call| call.role() == Role::Step));
        let (culprit, cause) = &self.failures[0];
        let stopped = self.calls().nth(self.begun - 1).filter(|call| call.text() == *culprit);
        let step = steps[..self.position]
            .last()
            .map(|step| format!("step {} of {}: {}", self.position, steps.len(), step.text()));
        let place = match (stopped.map(Call::role), step) {
            (Some(Role::Step), Some(step)) => format!("at {step}"),
            (_, Some(step)) => format!("in `{culprit}` after {step}"),
            (_, None) => format!("in `{culprit}` before step 1"),
        };
        let mut lines = vec![format!("{} failed {place}", self.title()), String::new()];

        let mut position = 0;
        for (index, call) in self.calls().enumerate() {
            position += usize::from(call.role() == Role::Step);
            let verdict = match (call.role(), index + 1 < self.begun) {
                _ if index + 1 == self.begun && stopped.is_some() => "FAILED",
                (Role::Step, true) => "passed",
                (Role::Step, false) if position <= self.position + SHOWN_AFTER => "not run",
                (Role::Outcome, true) => "",
                _ => continue,
            };
            lines.push(format!("  {verdict:<7}{}", line(call, position)));
        }
        lines.extend(
            (steps.len() > self.position + SHOWN_AFTER)
                .then(|| format!("  and {} more", steps.len() - self.position - SHOWN_AFTER)),
        );
        lines.extend([String::new(), message(cause).to_owned()]);
        lines.extend(
            self.failures[1..]
                .iter()
                .map(|(later, panic)| format!("`{later}` then failed too: {}", message(panic))),
        );
        let package = self.suite.package.map(|package| format!(" -p {package}")).unwrap_or_default();
        lines.extend([
            String::new(),
            format!("rerun it with: cargo test {}{package}", self.scenario.filter()),
        ]);
        lines.join("\n")
    }
}
