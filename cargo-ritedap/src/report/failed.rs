//! One failed run of a test.

use std::fmt;

use ritedap_core::Model;
use ritedap_core::model::TransitionId;
use ritedap_record::{Shrunk, Step};

use super::evidence::Attempt;
use super::junit::Ending;

/// One failed run of a test.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct FailedAttempt {
    /// How many steps of the planned scenario had begun. `None` if it had gone another way, or no step is to blame.
    pub position: Option<usize>,
    /// The transition of the step that is to blame. For the walk, that of the shortest failure.
    pub transition: Option<TransitionId>,
    /// Where it stopped, in words: `at step 2 of 3: charge_card`.
    place: String,
    /// The steps around that, with the choices of the system.
    pub steps: Vec<String>,
    pub message: String,
    /// The `file:line:column` of the panic.
    pub location: Option<String>,
    /// The command that reruns the test.
    pub command: String,
    pub shrunk: Option<Shrunk>,
}

impl FailedAttempt {
    /// `None` if it did not fail.
    pub fn of(model: &Model, attempt: &Attempt) -> Option<Self> {
        let Attempt { record, ending, .. } = attempt;
        if !attempt.has_failed() {
            return None;
        }
        let transition = |step: Option<Step>| model.transition_ids().nth(step?.transition?);
        let position = |step: Option<Step>| step.filter(|step| step.is_planned).map(|step| step.number);
        if let Some(failure) = record.failure.clone() {
            let shortest = record.shrunk.as_ref().and_then(|shrunk| shrunk.step);
            let is_planned = position(failure.step).is_some();
            return Some(Self {
                position: position(failure.step),
                transition: transition(if is_planned { failure.step } else { shortest.or(failure.step) }),
                place: failure.place,
                steps: failure.steps,
                message: failure.message,
                location: failure.location,
                command: failure.command,
                shrunk: record.shrunk.clone(),
            });
        }

        let command = record.began.command.clone();
        let cause = if let Ending::Failed(cause) = ending { Some(cause.clone()) } else { None };
        if record.ended.is_some() {
            let place = "after its last step".to_owned();
            return Some(Self { place, message: cause.unwrap_or_default(), command, ..Self::default() });
        }
        let transition = transition(record.step);
        let place = match (record.step, transition.and_then(|id| model[id].action)) {
            (Some(step), Some(action)) => format!("in or after step {}: {}", step.number, model[action].name),
            _ => String::new(),
        };
        let message = cause.unwrap_or_else(|| "it began, and never ended".to_owned());
        Some(Self { position: position(record.step), transition, place, message, command, ..Self::default() })
    }
}

impl fmt::Display for FailedAttempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.place)
    }
}
