//! Where a scenario failed, read from what the runner printed.

use std::fmt;

use ritedap_core::Planned;

use crate::figures;

/// How much of a failure's message is kept, in characters.
const MAX_MESSAGE: usize = 2000;

/// One failed run of a scenario.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct FailedAttempt {
    /// How many steps had begun. It is unknown if the output was not stored.
    pub position: Option<usize>,
    /// The same in words: `at step 2 of 3: charge_card`.
    location: String,
    pub message: String,
}

impl FailedAttempt {
    /// `cause` is what the test runner says of the failure. It is all there is after a timeout or an abort.
    pub fn read(planned: &Planned<'_>, output: &str, cause: &str) -> Self {
        let steps = Vec::from_iter(planned.steps());
        let report = reported(&planned.short_id, output).filter(|report| report.position <= steps.len());
        let position = match &report {
            Some(report) => Some(report.position),
            None => last_begun(&planned.short_id, &steps, output),
        };
        let check = report.as_ref().and_then(|report| report.check);
        let message = report.map_or(cause, |report| report.message);
        let shown = figures::steps(&planned.scenario);
        let step = |position: usize| format!("step {position} of {}: {}", shown.len(), shown[position - 1]);
        let location = match (position, check) {
            (None, _) => "at an unknown step".to_owned(),
            (Some(0), None) => "before step 1".to_owned(),
            (Some(0), Some(check)) => format!("in {check} before step 1"),
            (Some(position), None) => format!("at {}", step(position)),
            (Some(position), Some(check)) => format!("in {check} after {}", step(position)),
        };
        Self { position, location, message: message.trim().chars().take(MAX_MESSAGE).collect() }
    }
}

/// The id in the line with which the runner opens a scenario.
pub(super) fn printed_id(output: &str) -> Option<&str> {
    output.lines().find_map(|line| line.split_once(" of `")?.0.rsplit_once("scenario ")).map(|(_, id)| id)
}

/// The runner's own report of a failure.
struct Reported<'o> {
    /// How many steps had begun.
    position: usize,
    /// The check that failed, if it was not a step.
    check: Option<&'o str>,
    message: &'o str,
}

fn reported<'o>(id: &str, output: &'o str) -> Option<Reported<'o>> {
    output.split(&format!("scenario {id} of `")).skip(1).find_map(|report| {
        let (first, rest) = report.split_once('\n').unwrap_or((report, ""));
        let number = |text: &str| text.split(' ').next()?.parse().ok();
        let (position, check) = match first.split_once(" failed in `") {
            None => (number(first.split_once(" failed at step ")?.1)?, None),
            Some((_, location)) => match location.split_once("` ")? {
                (check, "before step 1") => (0, Some(check)),
                (check, after) => (number(after.strip_prefix("after step ")?)?, Some(check)),
            },
        };
        // The list of steps comes first, and what came of shrinking last.
        let message = rest.split_once("\n\n").map_or("", |(_, message)| message);
        let ends = ["\n\nshrinking the failure\n", "\n\nnot shrunk: ", "\nrerun it with: "];
        let message =
            &message[..ends.iter().filter_map(|end| message.rfind(end)).min().unwrap_or(message.len())];
        Some(Reported { position, check, message })
    })
}

/// A scenario that was killed has no report, but each step was printed as it began.
fn last_begun(id: &str, steps: &[&str], output: &str) -> Option<usize> {
    let (_, mut rest) = output.split_once(&format!("scenario {id} of `"))?;
    let mut begun = 0;
    for step in steps {
        let Some((_, after)) = rest.split_once(&format!("{:>4}. {step}", begun + 1)) else { break };
        rest = after;
        begun += 1;
    }
    Some(begun)
}

impl fmt::Display for FailedAttempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.location)
    }
}
