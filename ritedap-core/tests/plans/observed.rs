//! Models that leave choices to the system: their errors, what methods can be told, and what a plan claims.

use std::collections::BTreeSet;

use ritedap_core::draft::Draft;
use ritedap_core::harness;
use ritedap_core::machine::MethodKind;
use ritedap_core::{Model, Options};

use crate::{model, verified};

fn lts(rest: &str) -> String {
    format!("lts m {{ state s, t; start -> s; {rest} }}")
}

fn is_ambiguous(rest: &str) -> bool {
    let Err(error) = verified(&lts(rest)) else { return false };
    assert!(error.to_string().contains("no test could tell"), "{error}");
    true
}

#[test]
fn transitions_that_are_open_together_must_differ_in_their_output() {
    assert!(is_ambiguous("#[observed] action a; s -[a]-> s; s -[a]-> t;"));
    assert!(is_ambiguous(
        r#"#[observed] action a; #[output("x")] _ -[a]-> _; #[output("x")] _ -[a if true]-> t;"#
    ));
    assert!(is_ambiguous(r#"#[observed] action a; #[output("x")] s | t -[a]-> s; s -[a]-> t;"#));
    assert!(!is_ambiguous(r#"#[observed] action a; #[output("x")] s -[a]-> s; #[output("y")] s -[a]-> t;"#));
    assert!(!is_ambiguous("#[observed] action a(n: 0..=3); s -[a if n < 2]-> s; s -[a else]-> t;"));
}

#[test]
fn guards_that_overlap_at_one_value_are_found_in_a_whole_model_and_in_a_part() {
    for high in [9, 4_000_000_000_i64] {
        let edges = |overlap: i64| {
            let limit = high / 2;
            format!(
                "#[observed] action a(n: 0..={high}, m: 0..={high});
                s -[a if n <= {limit}]-> s; s -[a if n > {limit} - {overlap} && m == 7]-> t;"
            )
        };
        assert_eq!(model(&lts(&edges(0))).explore().unwrap().is_whole(), high == 9);
        assert!(is_ambiguous(&edges(1)));
    }
}

const CACHE: &str = r#"#[observed] action get; action put; s -[put]-> t;
    #[output("miss")] s -[get]-> s; #[output("hit [1]-> (\"a\", b")] s -[get]-> s; #[output("stale")] s -[get]-> s;"#;

#[test]
fn transitions_that_differ_only_in_their_output_have_ids_and_names_of_their_own() {
    let cache = model(&lts(CACHE));
    let explored = cache.explore().unwrap();
    let program = explored.program();
    let mut ids = BTreeSet::new();
    for &choice in &program.enabled(&program.start(&[])).unwrap() {
        let name = program.names(choice).pop().unwrap();
        let pinned = model(&lts(&format!("{CACHE} scenario one: {name};")));
        let plan = pinned.plan(&Options::default()).unwrap();
        let pin = plan.scenarios().iter().find(|planned| planned.pin.is_some()).unwrap();
        assert_eq!(pin.scenario.trace().choices, [choice], "{name}");
        ids.insert(pin.scenario.id().to_string());
    }
    assert_eq!(ids.len(), 4);

    let text = explored.plan(&Options::default()).unwrap().to_string();
    assert_eq!(explored.plan_from(&Options::default(), &text.parse().unwrap()).unwrap().to_string(), text);
}

#[test]
fn a_draft_prints_it_and_the_json_shows_it_but_no_id_changes() {
    let plan = |is_observed: bool| {
        let mut draft = Draft::activity("pay");
        draft.action("charge");
        let gateway = draft.decision("gateway");
        if is_observed {
            gateway.observed();
        }
        draft.flow(["start", "charge", "gateway"]);
        draft.edge("gateway", "end").label("approved");
        draft.edge("gateway", "end").label("declined");
        let model: Model = draft.to_string().parse().unwrap();
        serde_json::to_string(&model.plan(&Options::default()).unwrap()).unwrap()
    };
    let mark = r#","observed":true"#;
    assert_eq!(plan(true).matches(mark).count(), 2);
    assert_eq!(plan(true).replace(mark, ""), plan(false));
}

/// Whether `method` cannot take the decision `d`, because of the observed `o`. A part must say as the whole does.
fn looks_ahead(edges: &str, method: &str) -> bool {
    let [whole, part] =
        ["", "var big: i64; var large: i64; always big == big || large == large;"].map(|data| {
            let model = model(&format!(
                "activity m {{ action a, b; #[observed] decision o; decision d; {data} {edges} }}"
            ));
            let explored = model.explore().unwrap();
            assert_eq!(explored.is_whole(), data.is_empty());
            let kinds = harness::method_kinds(&model);
            let MethodKind::Node(decision) = kinds["d"] else { unreachable!() };
            harness::observed_before(&explored, kinds[method], decision).is_some()
        });
    assert_eq!(whole, part);
    whole
}

#[test]
fn no_method_is_told_an_outcome_that_lies_past_an_observed_choice() {
    let after = "start -> a -> o; o -[x]-> b -> d; o -[y]-> end; d -[x | y]-> end;";
    for (method, expected) in [("start", true), ("a", true), ("o", true), ("b", false), ("d", false)] {
        assert_eq!(looks_ahead(after, method), expected, "{method}");
    }
    let before = "start -> a -> d; d -[x | y]-> b -> o; o -[again]-> a; o -[done]-> end;";
    for (method, expected) in [("start", false), ("a", false), ("b", true)] {
        assert_eq!(looks_ahead(before, method), expected, "{method}");
    }
    let beside = "action c; fork f; join j; start -> f; f -> c -> o; o -[x | y]-> j -> end;
        f -> a -> b -> d; d -[x | y]-> j;";
    for (method, expected) in [("a", true), ("b", false), ("c", true)] {
        assert_eq!(looks_ahead(beside, method), expected, "{method}");
    }
}

/// How many goals of one kind there are if the test chooses, and if the system does.
fn goals(text: &str, kind: &str) -> [usize; 2] {
    [text.replace("#[observed]", ""), text.to_owned()].map(|text| {
        let model = model(&text);
        let plan = model.plan(&Options::default()).unwrap();
        assert_eq!(plan.uncovered().count(), 0);
        plan.scenarios().iter().flat_map(|planned| &planned.adds).filter(|goal| goal.kind() == kind).count()
    })
}

#[test]
fn a_slip_is_no_goal_if_the_system_can_hide_it_with_answers_that_are_allowed() {
    // A system that is in `t` when it should be in `s` gives an answer that `s` allows too.
    let subset = lts(r#"#[observed] action a;
        #[output("x")] s -[a]-> t; #[output("y")] s -[a]-> s; #[output("y")] t -[a]-> t;"#);
    assert_eq!(goals(&subset, "targets"), [1, 0]);

    // With no guard it may answer "y" where that is wrong, but it need not.
    let wider = lts(r#"#[observed] action a; var vip: bool;
        #[output("x")] s -[a]-> t; #[output("y")] s -[a if vip]-> t;"#);
    assert_eq!(goals(&wider, "guard slips"), [1, 0]);
}
