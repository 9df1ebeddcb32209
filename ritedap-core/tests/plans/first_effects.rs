//! Branches of a fork whose first effects conflict go in any order.

use std::collections::BTreeSet;

use crate::model;

const TWINS: &str = "f -[=> v = 1]-> j; f -[=> v = 2]-> j;";
const CALLS: &str =
    "action b; call x: p; call y: p; f -> x -> j; f -> y -> j; activity p { start -[=> v += 1]-> b -> end; }";
const CALL_AND_EDGE: &str =
    "call c: p; f -> c -> j; f -[=> v = 2]-> j; activity p { start -[=> v = 1]-> end; }";
const NESTED: &str =
    "fork g; join k; f -> g; g -[=> w = 1]-> k; g -> k; k -[=> w = v]-> j; f -[=> v = 1]-> j;";

fn text(edges: &str, pin: &str) -> String {
    let head = "action a; fork f; join j; var v: 0..=4 = 0; var w: 0..=4 = 0; start -> f; j -> a -> end;";
    format!("activity m {{ {head} {edges} {pin} }}")
}

/// Each scenario as a pin writes it. Each has an id of its own, and replays as that pin.
fn scenarios(edges: &str) -> Vec<String> {
    let whole = model(&text(edges, ""));
    let plan = whole.plan(&"budget = all".parse().unwrap()).unwrap();
    let ids = BTreeSet::from_iter(plan.scenarios().iter().map(|each| each.scenario.id()));
    assert_eq!(ids.len(), plan.scenarios().len());
    let mut pins = Vec::new();
    for planned in plan.scenarios() {
        let pin = planned.scenario.replay().text();
        let pinned = model(&text(edges, &format!("scenario pin: {pin};")));
        let plan = pinned.plan(&Default::default()).unwrap();
        assert_eq!(plan.scenarios()[0].scenario.trace(), planned.scenario.trace(), "{pin}");
        pins.push(pin);
    }
    pins.sort();
    pins
}

#[test]
fn two_writes_go_in_both_orders() {
    assert_eq!(
        scenarios("action b, c; f -[=> v = 1]-> b -> j; f -[=> v = 2]-> c -> j;"),
        ["f -> b, b, c, a", "f -> b, c, b, a", "f -> c, b, c, a", "f -> c, c, b, a"]
    );
    assert_eq!(scenarios(TWINS), ["f[=> v = 1] -> j, a", "f[=> v = 2] -> j, a"]);
}

#[test]
fn a_write_races_with_a_read_behind_decisions_and_calls() {
    assert_eq!(
        scenarios("decision d; f -[=> v = 1]-> j; f -> d; d -[early if v == 0]-> j; d -[late else]-> j;"),
        ["f -> d, d.early, a", "f -> j, d.late, a"]
    );
    // Beside the two orders, there is that in which both branches start before either goes on.
    assert_eq!(scenarios(CALLS).len(), 6);
    assert_eq!(scenarios(CALL_AND_EDGE).len(), 3);
    assert_eq!(scenarios(NESTED).len(), 5);
}

#[test]
fn other_branches_keep_their_one_order() {
    assert_eq!(scenarios("f -[=> v = 1]-> j; f -[=> w = 2]-> j;"), ["a"]);
    assert_eq!(scenarios("action b; f -[=> v = 1]-> j; f -> b -[=> v = 2]-> j;"), ["b, a"]);
}

#[test]
fn the_order_of_the_first_release_keeps_its_id() {
    let cases: [(&str, &[&str]); 5] = [
        ("action b, c; f -[=> v = 1]-> b -> j; f -[=> v = 2]-> c -> j;", &["a54416", "4c0966"]),
        (TWINS, &["76dd7f"]),
        (
            "action b, c, d; f -[=> v = 1]-> b -> j; f -[=> v = 2]-> j; f -> d -> c -> j;",
            &["6d7190", "a702c8", "079869"],
        ),
        (CALLS, &["0a4288", "86d06d"]),
        (NESTED, &["9abf89"]),
    ];
    for (edges, released) in cases {
        let whole = model(&text(edges, ""));
        let plan = whole.plan(&"budget = all".parse().unwrap()).unwrap();
        let ids = Vec::from_iter(plan.scenarios().iter().map(|each| each.short_id.as_str()));
        for id in released {
            assert!(ids.contains(id), "{edges}: {id} is not in {ids:?}");
        }
    }
}

#[test]
fn the_default_plan_runs_both_orders() {
    let two_calls = "call x: p; call y: q; f -> x -> j; f -> y -> j;
        activity p { start -[=> v = 1]-> end; } activity q { start -[=> v = 2]-> end; }";
    let with_actions = "action b, c; f -[=> v = 1]-> b -> j; f -[=> v = 2]-> c -> j;";
    for edges in [TWINS, CALL_AND_EDGE, two_calls, with_actions] {
        let whole = model(&text(edges, ""));
        let plan = whole.plan(&Default::default()).unwrap();
        let mut last_values = BTreeSet::new();
        for planned in plan.scenarios() {
            last_values.insert(planned.scenario.replay().states().last().unwrap().values()[0]);
        }
        assert_eq!(last_values, BTreeSet::from([1, 2]), "{edges}");
    }
}
