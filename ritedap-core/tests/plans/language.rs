//! What the language and the builder mean.

use std::time::Duration;

use ritedap_core::draft::{Declared, Domain, Draft, Expr};
use ritedap_core::{Cost, Model, Options, Risk};

use crate::{DOOR, MENU, model};
use ritedap_core::model::TransitionId;
use ritedap_core::spelling::type_name;

#[test]
fn operators_mean_what_they_do_in_rust() {
    macro_rules! agree {
        ($($expr:expr),*) => {$(
            let printed = stringify!($expr).replace("_i64", "").parse::<Expr>().unwrap().to_string();
            let text = format!("lts m {{ action a; state s; start -> s -[a]-> s; const K = {printed}; }}");
            assert_eq!(model(&text).constants[0].1, { #[allow(clippy::all)] { $expr } }, "{printed}");
        )*};
    }
    agree!(
        7 - 2 - 1,
        7 - (2 - 1),
        2 + 3 * 4,
        (2 + 3) * 4,
        -7 / 2,
        -7 % 3,
        -(3 - 5),
        1 << 2 + 1,
        64 >> 2 << 1,
        12 | 10 ^ 6 & 3,
        12 ^ 10,
        12 | 10
    );
    agree!(-3_i64.min(2), (-3_i64).max(-5), (1 + 4_i64).min(3) * 2, 0x10 + 1_000);

    let open = |guard: &str| {
        let model = model(&format!(
            "lts m {{ action a, b; state s; var n: -2..=2; start -> s -[a if {guard}]-> s -[b]-> s; }}"
        ));
        let space = model.space(&"derive = until_revisit, through = a".parse().unwrap()).unwrap();
        let mut values =
            Vec::from_iter(space.scenarios().unwrap().iter().map(|scenario| scenario.trace().inputs[0]));
        values.sort_unstable();
        values
    };
    assert_eq!(["n<-1", "n <= -2", "n > 1", "n >= 2", "!(n != 0)"].map(open), [[-2], [-2], [2], [2], [0]]);
    assert_eq!(
        ["n != 0 && 2 / n == 1 || n == -1", "(n > 1) ^ (n == -1)", "(n < 0 && n > -2 || n > 1) == true"]
            .map(open),
        [[-1, 2]; 3]
    );
}

#[test]
fn a_cost_is_written_in_its_largest_whole_unit() {
    let micros = [
        0,
        1,
        1500,
        999_999,
        1_000_000,
        59_000_000,
        60_000_000,
        90_000_000,
        1_000_060,
        120_000_000,
        3_600_000_000,
        5_400_000_000,
    ];
    let written = micros.map(|micros| Cost::from(Duration::from_micros(micros)).to_string());
    assert_eq!(written.join(" "), "0s 0.001ms 1.5ms 999.999ms 1s 59s 1min 90s 1.00006s 2min 1h 90min");
}

#[test]
fn a_second_model_in_one_text_is_one_error() {
    let error = format!("{MENU} {MENU}").parse::<Model>().unwrap_err();
    assert_eq!(
        error.to_string(),
        "expected nothing after the model, found `activity`\nhelp: give each model a `model!` of its own"
    );
}

#[test]
fn the_library_builds_a_model_with_no_text() {
    let mut draft = Draft::lts("tray");
    draft.attributes.cost(Duration::from_millis(1500));
    draft.state("open").doc("Takes sheets.").covers("T-1");
    draft.action("add").risk(0.1, 3).cost(Duration::from_secs(60));
    draft.declare("n", Declared::Variable(Domain::Range(0.into(), 2.into()), Some(0.into())));
    draft.edge("start", "open");
    draft
        .edge("open", "_")
        .label("add")
        .guard("n < 2".parse().unwrap())
        .assign("n", "n + 1".parse().unwrap())
        .attributes
        .output("ok");
    let tray = draft.check().unwrap();
    let plan = tray.plan(&Options::default()).unwrap();
    assert_eq!(
        (plan.risk().to_f64(), Duration::from(plan.cost()), plan.coverage()[2].total),
        (0.3, Duration::from_millis(121_500), 1)
    );
    assert_eq!((tray.titles()["open"], tray.transitions[0].output.as_deref()), ("Takes sheets.", Some("ok")));
    assert_eq!(
        (Cost::ZERO.to_string(), Risk::ZERO.to_string(), format!("{:?}", plan.scenarios()[0].scenario)),
        ("0s".into(), "0".into(), r#"["open -[add]-> open", "open -[add]-> open"]"#.into())
    );

    draft.action("two words");
    assert!(
        format!("{:?}", draft.check().unwrap_err())
            .starts_with("Model error: `two words` cannot be a name\nhelp: ")
    );
}

#[test]
fn each_guard_is_met_on_both_sides_of_each_limit() {
    let text = "lts m { action set, go; state s, refused; var n: 0..=9 = 0; var on: bool; start -> s -[set if n < 9 => n += 1]-> s -[go if n == 2 && on || n > 6]-> s -[go else]-> refused; }";
    let model = model(text);
    let plan = model.plan(&Options::default()).unwrap();
    let mut goals = Vec::from_iter(
        plan.scenarios().iter().flat_map(|planned| &planned.adds).map(|goal| goal.describe(&model)),
    );
    goals.retain(|goal| goal.starts_with("guard of s -[go]"));
    goals.sort();
    insta::assert_snapshot!(goals.join("\n"));
    let goes = |values: [i64; 2]| {
        plan.scenarios().iter().any(|planned| {
            let replay = planned.scenario.replay();
            planned.transitions().zip(replay.states()).any(|(transition, before)| {
                model.arrow(transition) == "s -[go]-> s" && before.values() == values
            })
        })
    };
    assert!(goes([2, 1]) && (goes([7, 0]) || goes([7, 1])));

    // Neither flag alone ever shuts this guard.
    let both = self::model(
        "lts m { action go, flip; state s; var a: bool = false; var b: bool = false; start -> s -[go if a && b]-> s -[go else]-> s -[flip => a = !a, b = a]-> s; }",
    );
    let coverage = both.plan(&Options::default()).unwrap().coverage();
    assert!(coverage.iter().any(|each| (each.kind, each.covered, each.total) == ("guard limits", 3, 3)));
}

#[test]
fn an_activity_in_an_lts_is_one_error() {
    let text = "lts m { action a; state s; start -> s; _ -[a]-> _; activity i { state t; _ -[a]-> u; } }";
    let error = text.parse::<Model>().unwrap_err().to_string();
    assert_eq!(error, "an lts has no `activity`\nhelp: use `state`, or make the model an `activity`");
}

#[test]
fn a_name_is_reserved_only_where_a_parameter_could_mean_it() {
    model(
        "lts m { action state, step; state next_state; start -> next_state -[state]-> next_state -[step]-> next_state; }",
    );
    model("activity m { action a; var state: bool; start -> a -> end; }");
    let error =
        "lts m { action a; state s; var state: bool; start -> s -[a]-> s; }".parse::<Model>().unwrap_err();
    assert!(error.to_string().contains("has a meaning of its own"), "{error}");
}

#[test]
fn names_keep_a_spelling_that_rust_takes() {
    assert_eq!(["give_up", "_1", "self"].map(type_name), ["GiveUp", "_1", "Self_"]);
}

#[test]
fn only_arithmetic_and_bit_operators_assign() {
    let with = |effect: &str| {
        format!("lts m {{ action a; state s; var on: bool; start -> s -[a => on {effect} true]-> s; }}")
    };
    model(&with("|="));
    for effect in ["&&=", "||=", "<="] {
        assert!(with(effect).parse::<Draft>().is_err(), "{effect}");
    }
}

#[test]
fn a_long_list_is_printed_on_several_lines() {
    let names = Vec::from_iter((0..30).map(|i| format!("step{i:02}"))).join(", ");
    let printed = format!("activity m {{ action {names}; }}").parse::<Draft>().unwrap().to_string();
    assert_eq!(Vec::from_iter(printed.lines().map(str::len)), [16, 90, 90, 90, 0, 1]);
}

#[test]
fn a_transition_scores_for_itself_only_with_a_risk_of_its_own() {
    let door = model(DOOR);
    let own = (0..door.transitions.len()).map(TransitionId::new).filter(|&id| door.has_own_risk(id));
    assert_eq!(Vec::from_iter(own.map(|id| door.arrow(id))), ["shut -[open]-> shut"]);
}

#[test]
fn the_slips_of_a_newcomer_get_help_that_fits() {
    let model = |statement: &str| format!("lts m {{ action a; state s; start -> s -[a]-> s; {statement} }}");
    for (text, help) in [
        (model("") + " scenario kept: a;", "move the pin inside"),
        (model("invariant true;"), "`always condition;`"),
        (model("always 1 < CAP;"), "`const CAP = 3;`"),
        (model("var all: [0..=3; 2] = [0; 2];"), "one value fills a whole array"),
    ] {
        let error = text.parse::<Model>().unwrap_err().to_string();
        assert!(error.contains(help), "{error}");
    }
}
