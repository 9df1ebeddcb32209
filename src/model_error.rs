//! An error of the model in words, for a walk that has met one.

use ritedap_machine::{Kind, Program, Replay, Role, State, StepError, TransitionId};

use crate::routes::{ModelError, Problem};
use crate::story::{action_text, pin_statement};

/// How many variables are shown.
const MOST_SHOWN: usize = 24;

/// What is wrong, the variables there, the way to it as a pin, and the command that reruns the walk.
pub(crate) fn text(program: &Program, error: &ModelError, command: &str) -> String {
    let replay = program.replay_unchecked(error.trace.clone());
    let length = error.trace.choices.len();
    // A step with an error has no state after it, unless all that is wrong is that state.
    let is_after = match error.problem {
        Problem::Guard(_) | Problem::Stuck | Problem::Effect(StepError::Broken(_)) => true,
        Problem::Arguments(_) | Problem::Effect(_) => false,
    };
    let state = &replay.states()[if is_after { length } else { length - 1 }];
    let (what, help) = match error.problem {
        Problem::Guard(error) | Problem::Arguments(error) | Problem::Effect(error) => {
            step_error(program, error)
        }
        Problem::Stuck => stuck(program, state),
    };

    let mut lines = vec![
        format!("the model `{}` has an error. The system under test is not the cause.", program.name),
        String::new(),
        format!("  {what}"),
    ];
    if !program.variables.is_empty() {
        lines.push(format!("  when {}", variables(program, state)));
    }
    lines.push(format!("  help: {help}"));
    lines.push(format!("\nrerun it with: {command}"));
    lines.push(match pin(&replay, error.problem) {
        Some(pin) => format!("this pin leads to it:\n\n{pin}"),
        None => "it comes before the first step".to_owned(),
    });
    lines.join("\n")
}

/// What is wrong, and what to do.
fn step_error(program: &Program, error: StepError) -> (String, &'static str) {
    let guard_it = "add a guard that rules these values out";
    match error {
        StepError::Undefined(id) => {
            (format!("`{}` overflows or divides by zero", arrow(program, id)), guard_it)
        }
        StepError::OutOfBounds { transition, index, .. } => {
            (format!("the index {index} is out of bounds in `{}`", arrow(program, transition)), guard_it)
        }
        StepError::OutOfRange { transition, variable, value, .. } => {
            let (variable, arrow) = (&program.variables[variable], arrow(program, transition));
            let what = format!(
                "`{}` leaves its range {}: `{arrow}` makes it {value}",
                variable.name, variable.domain
            );
            (what, "add a guard, or widen the range")
        }
        StepError::Broken(property) => (
            format!("`always {}` does not hold", program.always[property].text),
            "guard the step that breaks it, or weaken it",
        ),
    }
}

fn stuck(program: &Program, state: &State) -> (String, &'static str) {
    let sites = Vec::from_iter(program.movable(state));
    if let Some(&join) = sites.iter().find(|&&site| matches!(program.sites[site].role, Role::Gather(_))) {
        return (format!("join `{}` waits for ever", program.site_name(join)), "let every branch arrive");
    }
    let name = program.site_name(sites[0]);
    match program.kind {
        Kind::Activity => {
            (format!("the activity is stuck at `{name}`"), "add an outcome with `else`, or widen a guard")
        }
        Kind::Lts => {
            (format!("state `{name}` is not final, and has no way on"), "widen a guard, or make it final")
        }
    }
}

/// `open -[pay if n < 3 => n += 1]-> open`
fn arrow(program: &Program, id: TransitionId) -> String {
    let transition = &program.transitions[id];
    let (from, to) = (&program.nodes[transition.from].name, &program.nodes[transition.to].name);
    let words =
        Vec::from_iter([&transition.label, &transition.rule].into_iter().flatten().map(String::as_str));
    format!("{from} -[{}]-> {to}", words.join(" "))
}

/// Where there are too many, those that have left their first value come first.
fn variables(program: &Program, state: &State) -> String {
    let mut values = Vec::from_iter(program.variables.iter().zip(state.values()));
    if values.len() > MOST_SHOWN {
        values.sort_by_key(|&(variable, &value)| variable.first == Some(value));
    }
    let mut settings =
        Vec::from_iter(values.iter().take(MOST_SHOWN).map(|(variable, value)| variable.setting(**value)));
    if values.len() > MOST_SHOWN {
        settings.push(format!("and {} more", values.len() - MOST_SHOWN));
    }
    settings.join(", ")
}

/// `None` if the way has no step or outcome.
fn pin(replay: &Replay<'_>, problem: Problem) -> Option<String> {
    let length = replay.trace().choices.len();
    let text = if let Problem::Arguments(_) = problem {
        // The last step is not open, so the replay cannot name it.
        let before = replay.text_up_to(length - 1);
        let separator = if before == replay.text_up_to(0) { "" } else { ", " };
        format!("{before}{separator}{}", action_text(replay, length - 1))
    } else {
        replay.text()
    };
    pin_statement(replay, "model_error", &text)
}
