//! What the model keeps a plan from showing by itself.

use crate::Space;

pub(super) fn notes(space: &Space<'_>) -> Vec<String> {
    let (model, goals) = (space.model, &space.goals);
    let mut notes = Vec::new();
    if !space.explored.is_whole() {
        notes.push(
            "the model was explored in part: its checks saw only that part, and an uncovered goal may be reachable"
                .to_owned(),
        );
    }
    for &transition in &goals.marks.untried {
        let arrow = model.arrow(transition);
        notes.push(format!("guard of {arrow} is not tried past its limit: an `else` would test it"));
    }
    let watches = goals.watches();
    for goal in watches.goals().filter(|&goal| watches.relies_on_checks(goal)) {
        let effect = goals.table[goal.index()].describe(model);
        notes.push(format!("{effect} changes no later transition or output: it relies on your checks"));
    }
    notes
}
