//! Follows the steps of an accepted scenario, with no other between them.
//!
//! A snapshot of format 1 does not always say which of two like choices was made. So this is a depth-first search, and
//! the id settles it.

use ritedap_machine::{Choice, Program, State, Trace};

use super::remains::{Remains, Step};

/// The moves that a search may try beyond those of the scenario itself.
const SPARE_MOVES: usize = 20_000;

struct Pending {
    state: State,
    /// How many steps have been passed.
    passed: usize,
    /// The lengths of the trace before `choice`.
    choices: usize,
    arguments: usize,
    choice: Choice,
    values: Vec<i64>,
}

/// The trace with just these steps that ends where it `can_stop`, if the model allows one.
pub(super) fn exact(
    program: &Program,
    remains: &Remains,
    id: &str,
    can_stop: impl Fn(&State) -> bool,
) -> Option<Trace> {
    let inputs = remains.inputs.iter().copied().collect::<Option<Vec<i64>>>()?;
    if !program.allows_inputs(&inputs) {
        return None;
    }
    let mut state = program.start(&inputs);
    let mut trace = Trace::new(inputs);
    let mut passed = 0;
    let mut pending = Vec::new();
    let mut first = None;
    for _ in 0..SPARE_MOVES + 16 * remains.steps.len() {
        if passed == remains.steps.len() && can_stop(&state) && !trace.choices.is_empty() {
            let is_the_only_one = first.is_none() && pending.is_empty();
            if is_the_only_one || program.replay_unchecked(trace.clone()).id().to_string().starts_with(id) {
                return Some(trace);
            }
            first.get_or_insert_with(|| trace.clone());
        } else {
            for (choice, values, is_step) in
                moves(program, &state, remains.steps.get(passed)).into_iter().rev()
            {
                if let Ok(state) = program.apply(&state, choice, &values) {
                    let (choices, arguments) = (trace.choices.len(), trace.arguments.len());
                    let passed = passed + usize::from(is_step);
                    pending.push(Pending { state, passed, choices, arguments, choice, values });
                }
            }
        }
        let Some(next) = pending.pop() else { break };
        trace.choices.truncate(next.choices);
        trace.arguments.truncate(next.arguments);
        trace.push(next.choice, &next.values);
        (state, passed) = (next.state, next.passed);
    }
    first
}

/// The open choices that are `step`, and then plain control flow. Each has its arguments, and says which it is.
fn moves(program: &Program, state: &State, step: Option<&Step>) -> Vec<(Choice, Vec<i64>, bool)> {
    let enabled = program.enabled(state).unwrap_or_default();
    let mut moves = Vec::new();
    if let Some(step) = step
        && let Some(values) = step.arguments.iter().copied().collect::<Option<Vec<i64>>>()
    {
        let open = match program.transition(Choice::new(step.exits[0])).action {
            Some(action) if !values.is_empty() => {
                program.enabled_for(state, action, &values).unwrap_or_default()
            }
            _ => enabled.clone(),
        };
        for choice in step.exits.iter().copied().map(Choice::new) {
            if open.contains(&choice) {
                moves.push((choice, values.clone(), true));
            }
        }
    }
    for choice in enabled {
        let transition = program.transition(choice);
        if transition.action.is_none() && transition.label.is_none() {
            moves.push((choice, Vec::new(), false));
        }
    }
    moves
}
