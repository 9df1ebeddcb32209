//! Arguments, arrays, inputs and properties against a naive interpreter, and parts against wholes.

mod compare;
mod interpreter;
mod models;

use std::collections::BTreeSet;

use compare::{compare, in_part};
use interpreter::{Interpreter, Reach, State, Values};
use ritedap_core::{Model, Options, Plan};

/// The naive interpreter is slow.
const MOST_STATES: usize = 150;

fn for_reaches(seeds: u64, may_err: bool, mut check: impl FnMut(&str, &Interpreter, &Reach) -> bool) {
    let mut checked = 0;
    for text in (0..seeds).map(|seed| models::lts(seed, may_err)) {
        let interpreter = Interpreter(text.parse().unwrap());
        let Some(reach) = interpreter.reach(MOST_STATES) else { continue };
        let run = std::panic::AssertUnwindSafe(|| check(&text, &interpreter, &reach));
        checked +=
            u64::from(std::panic::catch_unwind(run).unwrap_or_else(|_| panic!("on this model:\n{text}")));
    }
    assert!(checked >= seeds / 8, "only {checked} of {seeds} models were checked");
}

type Setting = (String, String);

fn pairs(settings: &[Setting]) -> impl Iterator<Item = [Setting; 2]> {
    (0..settings.len()).flat_map(move |first| {
        (first..settings.len()).map(move |second| [settings[first].clone(), settings[second].clone()])
    })
}

fn inputs(state: &State) -> Vec<Setting> {
    ["size", "tier"].map(|name| (name.to_owned(), state.values[name].clone())).to_vec()
}

/// Runs a plan on the interpreter, which must agree on every value. Returns the pairs of values that it takes.
fn replay(plan: &Plan<'_>, interpreter: &Interpreter) -> BTreeSet<(String, [Setting; 2])> {
    let model = plan.model();
    let mut taken = BTreeSet::new();
    for planned in plan.scenarios() {
        let replay = planned.scenario.replay();
        let values_at = |position: usize| {
            let values = model.variables.iter().zip(replay.states()[position].values());
            Values::from_iter(values.map(|(variable, &value)| (variable.name.clone(), variable.show(value))))
        };
        let mut state = interpreter
            .starts()
            .into_iter()
            .find(|start| start.values == values_at(0))
            .expect("legal inputs");
        taken.extend(pairs(&inputs(&state)).map(|pair| (String::new(), pair)));
        for (position, (transition, values)) in planned.scenario.transitions_with_arguments().enumerate() {
            let action = &model[model[transition].action.unwrap()];
            let shown = action
                .arguments
                .iter()
                .zip(values)
                .map(|(each, &value)| (each.name.clone(), each.domain.ty.show(value)));
            let arguments = Vec::from_iter(shown);
            let step = interpreter
                .steps(&state)
                .into_iter()
                .find(|step| step.action == action.name && step.arguments == arguments);
            state = step.expect("a legal step").next.unwrap();
            assert_eq!(
                (&state.node, &state.values),
                (&model[model[transition].to].name, &values_at(position + 1))
            );
            taken.extend(pairs(&arguments).map(|pair| (action.name.clone(), pair)));
        }
    }
    taken
}

#[test]
fn plans_are_legal_and_take_every_legal_pair_of_values() {
    for_reaches(60, false, |text, interpreter, reach| {
        let (whole, part): (Model, Model) = (text.parse().unwrap(), in_part(text));
        let Ok(explored) = whole.explore() else { return false };
        assert_eq!(explored.state_count(), reach.states.len());

        // Of the one wide range, only the ends are sure to be key values.
        let is_key = |(name, value): &Setting| name != "k" || value == "1" || value == "9";
        let mut legal = BTreeSet::new();
        for start in interpreter.starts() {
            legal.extend(pairs(&inputs(&start)).map(|pair| (String::new(), pair)));
        }
        for (action, arguments) in &reach.steps {
            legal.extend(
                pairs(arguments).filter(|pair| pair.iter().all(is_key)).map(|pair| (action.clone(), pair)),
            );
        }
        for model in [&whole, &part] {
            let taken = replay(&model.plan(&Options::default()).unwrap(), interpreter);
            assert_eq!(Vec::from_iter(legal.difference(&taken)), [] as [&_; 0]);
        }
        true
    });
}

#[test]
fn an_error_of_data_is_found_with_its_shortest_path_and_in_a_part_too() {
    let words = ["leaves its range", "out of bounds", "divides by zero", "does not hold"];
    let mut seen = BTreeSet::<&str>::new();
    for_reaches(200, true, |text, _, reach| {
        let error = text.parse::<Model>().unwrap().explore().err();
        let of_data = error.iter().flat_map(|error| error.diagnostics());
        let of_data =
            Vec::from_iter(of_data.filter(|each| words.iter().any(|word| each.message.contains(word))));
        seen.extend(words.iter().filter(|&word| of_data.iter().any(|each| each.message.contains(word))));
        let steps = |path: &String| {
            path.split(" (with ")
                .next()
                .unwrap()
                .split(' ')
                .filter(|word| word.starts_with('a') && word.as_bytes()[1].is_ascii_digit())
                .count()
        };
        assert_eq!(of_data.iter().filter_map(|each| each.path.as_ref()).map(steps).min(), reach.error_after);
        assert_eq!(in_part(text).explore().is_err(), reach.error_after.is_some());
        reach.error_after.is_some()
    });
    assert_eq!(seen.len(), words.len());
}

#[test]
fn a_part_reaches_nearly_all_goals_of_the_whole_and_claims_none_falsely() {
    let (mut goals, mut missed) = (0, Vec::new());
    for text in (0..40).flat_map(|seed| [models::lts(seed, false), models::activity(seed)]) {
        let Some(comparison) = compare(&text) else { continue };
        assert_eq!(comparison.false_claims, [""; 0], "on this model:\n{text}");
        // Both plans have steps, and the part names few goals that do not exist.
        assert!(comparison.steps[1] > 0 && comparison.needless <= comparison.goals, "on this model:\n{text}");
        goals += comparison.goals;
        missed.extend(comparison.missed);
    }
    assert!(goals > 1000 && missed.len() * 100 <= goals, "of {goals} goals, it missed {missed:#?}");
}
