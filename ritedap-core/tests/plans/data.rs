//! Which values a plan takes, and what it says of a model that it explored in part.

use std::collections::BTreeSet;

use ritedap_core::draft::Draft;
use ritedap_core::{ErrorKind, Limits, Model, Plan};

use crate::{model, plan};

const BANK: &str = r#"lts bank {
    type Who = { ann, ben, cy, di, ed };
    action deposit(who: Who, amount: 1..=50_000), pay(from: Who, to: Who, amount: 1..=50_000), toggle(who: Who);
    var balance: [0..=100_000; Who] = 0;
    var frozen: [bool; Who] = false;
    state open;
    start -> open -[toggle => frozen[who] = !frozen[who]]-> open;
    #[output("ok")] open -[deposit if balance[who] + amount <= 100_000 => balance[who] += amount]-> open;
    #[output("ok")]
    open -[pay if from != to && !frozen[from] && balance[from] >= amount && balance[to] + amount <= 100_000
        => balance[from] -= amount, balance[to] += amount]-> open;
    #[output("refused")] open -[deposit | pay else]-> open;
}"#;

/// The model in a file of `data`, within the limits of a macro.
fn case(file: &str) -> Model {
    let text = file.split_once("model! {").unwrap().1.split("#[derive").next().unwrap();
    in_a_macro(text.trim_end().strip_suffix('}').unwrap())
}

fn in_a_macro(text: &str) -> Model {
    text.parse::<Draft>().unwrap().check_within(Limits::MACRO).unwrap()
}

fn planned<'m>(model: &'m Model, options: &str) -> Plan<'m> {
    model.plan(&options.parse().unwrap()).unwrap()
}

fn uncovered(plan: &Plan<'_>) -> Vec<String> {
    plan.uncovered().map(|goal| goal.describe(plan.model())).collect()
}

fn rows(plan: &Plan<'_>) -> Vec<Vec<i64>> {
    plan.scenarios().iter().map(|each| each.scenario.trace().inputs.clone()).collect()
}

fn values(plan: &Plan<'_>, position: usize) -> Vec<i64> {
    Vec::from_iter(BTreeSet::from_iter(rows(plan).iter().map(|row| row[position])))
}

fn pairs(rows: &[Vec<i64>]) -> usize {
    let of_row = |row: &Vec<i64>| {
        Vec::from_iter(
            (0..row.len())
                .flat_map(|second| (0..second).map(move |first| (first, second)))
                .map(|(a, b)| (a, row[a], b, row[b])),
        )
    };
    BTreeSet::from_iter(rows.iter().flat_map(of_row)).len()
}

#[test]
fn a_wide_input_is_taken_at_its_ends_and_limits_and_once_inside() {
    assert_eq!(values(&planned(&case(include_str!("data/scale.txt")), ""), 0), [1, 100, 200]);
    assert_eq!(values(&planned(&case(include_str!("data/cents.txt")), ""), 0), [0, 1, 500, 1000, 1001]);
    let age = case(include_str!("data/age.txt"));
    let plan = planned(&age, "");
    assert_eq!((values(&plan, 0), values(&plan, 1)), (vec![0, 17, 18, 69, 120], vec![1, 10, 11, 55, 100]));
    assert_eq!((plan.scenarios().len(), pairs(&rows(&plan))), (25, 25));
}

#[test]
fn every_legal_pair_is_taken_within_avoid_or_assume_whole_or_in_part() {
    let text = include_str!("data/print_job.txt");
    let guards = Vec::from_iter(text.lines().filter_map(|line| line.split_once(" if ")?.1.split_once("]->")));
    let assumed = text
        .replace("start -> legal;", &format!("start -> legal; assume {} || {};", guards[0].0, guards[1].0));
    let assumed = assumed.replace("legal -[illegal else]-> end;", "");
    let whole: Model =
        text.split_once("model! {").unwrap().1.trim_end().strip_suffix('}').unwrap().parse().unwrap();
    let avoid = "avoid = legal.illegal";
    for (model, options, is_whole) in
        [(&whole, avoid, true), (&case(text), avoid, false), (&case(&assumed), "", true)]
    {
        let plan = planned(model, options);
        assert_eq!((plan.explored().is_whole(), pairs(&rows(&plan))), (is_whole, 218));
        assert!(
            plan.scenarios().len() <= 16 && plan.scenarios().iter().all(|each| each.steps().eq(["print"]))
        );
    }
}

#[test]
fn combine_sets_how_many_values_meet() {
    let inputs = model("activity m { var v: [{ a, b, c }; 4]; action go; start -> go -> end; }");
    let arguments =
        model("lts m { action go(w: 0..=2, x: 0..=2, y: 0..=2, z: 0..=2); state s; start -> s -[go]-> s; }");
    for (strength, least, most) in [(1, 3, 3), (2, 9, 9), (3, 27, 33)] {
        for model in [&inputs, &arguments] {
            let plan = planned(model, &format!("combine = {strength}"));
            let steps: usize = plan.scenarios().iter().map(|each| each.steps().count()).sum();
            assert!((least..=most).contains(&steps) && uncovered(&plan).is_empty(), "{plan}");
        }
    }
    assert!(plan(&inputs, "combine = 4").unwrap_err().to_string().starts_with("`combine` is 1, 2 or 3"));
}

#[test]
fn models_past_the_limit_of_a_macro_are_planned_from_a_part() {
    for file in [include_str!("data/twelve_flags.txt"), include_str!("data/retrying_branches.txt")] {
        let model = case(file);
        let plan = planned(&model, "");
        assert_eq!(uncovered(&plan), [""; 0]);
        assert!(
            plan.notes()[0].starts_with("the model was explored in part") && plan.scenarios().len() < 40,
            "{plan}"
        );
        let error = model.plan(&"select = random(5)".parse().unwrap()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Limit
                && error.to_string().starts_with("`select` needs every scenario")
        );
    }
}

#[test]
fn a_bank_is_tried_on_both_sides_of_every_limit() {
    let bank = in_a_macro(BANK);
    let plan = planned(&bank, "");
    assert_eq!(uncovered(&plan), [""; 0]);

    // What a `pay` comes to, where only one of its conditions can be what shuts it.
    let mut seen = BTreeSet::new();
    let mut steps = 0;
    for each in plan.scenarios() {
        let replay = each.scenario.replay();
        for (position, (_, arguments)) in each.scenario.transitions_with_arguments().enumerate() {
            steps += 1;
            let (&[from, to, amount], values) = (arguments, replay.states()[position].values()) else {
                continue;
            };
            let margins = [values[from as usize] - amount, 100_000 - values[to as usize] - amount];
            for own in [0, 1] {
                if from != to && values[5 + from as usize] == 0 && margins[1 - own] >= 0 {
                    seen.insert((own, margins[own]));
                }
            }
        }
    }
    assert!([(0, 0), (0, -1), (1, 0), (1, -1)].iter().all(|side| seen.contains(side)));
    assert!(steps <= 1000);
}

#[test]
fn a_part_follows_pins_avoid_and_through() {
    let pins = "scenario exact: deposit(ben, 777), pay(ben, cy, 778); scenario loose: pay(_, ed, 5), toggle;";
    let bank = in_a_macro(&BANK.replace("state open;", &format!("state open; {pins}")));
    let plan = planned(&bank, "");
    assert_eq!(plan.scenarios()[0].scenario.replay().text(), "deposit(ben, 777), pay(ben, cy, 778)");
    assert!(plan.scenarios()[1].scenario.replay().text().contains("ed, 5), toggle("));

    let plan = planned(&bank, "avoid = toggle, through = pay");
    assert!(
        plan.scenarios()
            .iter()
            .all(|each| each.steps().any(|step| step == "pay") && each.steps().all(|step| step != "toggle"))
    );
    assert!(
        uncovered(&plan)
            .iter()
            .all(|goal| ["toggle", "frozen", "pin loose"].iter().any(|word| goal.contains(word))),
        "{plan}"
    );
}

#[test]
fn a_goal_that_a_part_does_not_reach_is_uncovered_and_no_error() {
    let text = "lts m { action add(k: u32), open; state s; var n: 0..=1 << 40 = 0; var other: 0..=1 << 40 = 0; start -> s;
        s -[add if n < 1 << 30 => n += 2 * k]-> s; s -[open if n % 2 == 1]-> s; s -[open else]-> s; }";
    let model = model(text);
    let left = uncovered(&planned(&model, ""));
    assert!(left.contains(&"transition s -[open if n % 2 == 1]-> s".to_owned()), "{left:#?}");
    let error = model.plan(&"require = transitions".parse().unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Require);
}

#[test]
fn arguments_that_the_model_never_reads_add_no_states_and_show_in_json_and_ids() {
    let model = model(
        "lts m { action label(colour: { red, green }, seed: u32); state s; start -> s -[label]-> s; scenario p: label(green, 7); scenario q: label(green, 8); }",
    );
    let plan = planned(&model, "");
    assert!(plan.explored().is_whole() && plan.explored().state_count() == 1);
    assert_ne!(plan.scenarios()[0].id(), plan.scenarios()[1].id());
    assert!(plan.to_string().contains("\n  - s -[label(green, 7)]-> s\n"));
    let json = serde_json::to_value(&plan).unwrap();
    assert_eq!(
        json["scenarios"][0]["path"][0]["arguments"],
        serde_json::json!({ "colour": "green", "seed": 7 })
    );
    assert_eq!(json["scenarios"][0]["steps"], serde_json::json!(["label"]));
}

#[test]
fn too_many_combinations_are_named_and_not_planned() {
    let model = in_a_macro("activity m { var v: [bool; 1000]; action go; start -> go -> end; }");
    let plan = planned(&model, "");
    assert_eq!(uncovered(&plan), ["combinations of the inputs, which are too many to plan"]);
    assert_eq!(values(&plan, 999), [0, 1]);
}

#[test]
fn an_argument_has_the_limits_of_the_decisions_after_its_own_action() {
    let model = model(
        "activity m { action a(x: 1..=99), b(x: 1..=99); decision d, e; start -> a -> d;
        d -[big if x > 10]-> b; d -[small else]-> b; b -> e; e -[big if x > 90]-> end; e -[small else]-> end; }",
    );
    let plan = planned(&model, "");
    let goals = BTreeSet::from_iter(
        plan.scenarios().iter().flat_map(|each| &each.adds).map(|goal| goal.describe(&model)),
    );
    let of = |action| {
        Vec::from_iter(
            goals.iter().filter_map(|goal| goal.strip_prefix(&format!("action {action} with x = "))),
        )
    };
    assert_eq!((of("a"), of("b")), (vec!["1", "10", "11", "55", "99"], vec!["1", "45", "90", "91", "99"]));
}
