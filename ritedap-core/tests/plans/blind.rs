//! Which choices the methods of an impl cannot see.

use ritedap_core::Model;
use ritedap_core::harness::{self, Blind, Choices, Parameters, Signatures};

use crate::model;

/// Every action's method, and `methods`, which are written as `pay(n, step) invariant()`.
fn signatures(model: &Model, methods: &str) -> Signatures {
    let kinds = harness::method_kinds(model);
    let mut signatures =
        Signatures::from_iter(harness::required_methods(model).map(|kind| (kind, Parameters::default())));
    for method in methods.split_terminator(')') {
        let (name, parameters) = method.split_once('(').unwrap();
        let takes = signatures.entry(kinds[name.trim()]).or_default();
        for parameter in parameters.split_terminator(", ") {
            match (parameter, model.variable(parameter)) {
                ("step", _) => takes.step = true,
                ("state", _) => takes.state = true,
                (_, Some(variable)) => takes.variables.push(variable),
                _ => takes.decisions.extend(model.node_ids().find(|&node| model[node].name == parameter)),
            }
        }
    }
    signatures
}

fn blind(text: &str, options: &str, methods: &str) -> Vec<Blind> {
    let model = model(text);
    let explored = model.explore().unwrap();
    Choices::new(&explored, &options.parse().unwrap()).blind(&signatures(&model, methods))
}

/// Asserts that each of the impls `blind_with` misses one choice, and each of `seen_with` none.
#[track_caller]
fn check(text: &str, blind_with: &[&str], seen_with: &[&str]) {
    for methods in blind_with {
        assert_eq!(blind(text, "", methods).len(), 1, "with {methods:?}");
    }
    for methods in seen_with {
        assert_eq!(blind(text, "", methods), [], "with {methods:?}");
    }
}

fn activity(edges: &str) -> String {
    format!("activity m {{ action a, b; decision d; var n: 0..=1 = 0; start -> a -> d; {edges} }}")
}

#[test]
fn outcomes_with_one_next_action_need_a_method_that_sees_them() {
    let plain = activity("d -[x]-> b; d -[y]-> b -> end;");
    check(&plain, &["", "d()", "d(step)", "b(step, n) invariant(step)"], &["a(d)", "start(d)", "d(d)"]);
    check(&activity("d -[x]-> end; d -[y]-> end; d -[z]-> b -> end;"), &["", "end()"], &["a(d)"]);

    let effect = activity("d -[x => n = 1]-> b; d -[y]-> b -> end;");
    check(
        &effect,
        &["", "a(n)", "d(n)", "start(n)"],
        &["b(n)", "invariant(n)", "end(n)", "teardown(n)", "d(step)", "invariant(step)"],
    );
    check(&activity("d -[x => n = 1]-> b; d -[y]-> b -[=> n = 0]-> end;"), &["end(n)"], &["b(n)"]);

    let detour = activity("decision e; d -[x]-> e -[on]-> b; d -[y]-> b -> end;");
    check(&detour, &[""], &["e()", "a(e)", "d(step)"]);
}

#[test]
fn menus_interleavings_and_later_actions_are_seen() {
    check(&activity("d -[x]-> a; d -[y]-> b -> end;"), &[], &[""]);
    check(
        &activity(
            "d -[x if n == 0]-> b; d -[y else]-> b; b -> e; decision e; e -[z if n == 0 => n = 1]-> a; e -[w else]-> end;",
        ),
        &[],
        &[""],
    );
    check(
        &activity(
            "d -[x => n = 1]-> b; d -[y]-> b -> e; decision e; action c; e -[z if n == 1]-> c -> end; e -[w else]-> end;",
        ),
        &[],
        &[""],
    );
    check(
        "activity m { action a; fork f; join j; call x: p; call y: p; start -> f -> x -> j -> end; f -> y -> j; activity p { start -> a -> end; } }",
        &[],
        &[""],
    );
}

#[test]
fn twins_need_a_method_or_an_output_that_differs() {
    let bank = |more: &str| {
        format!(
            "lts m {{ action put; state s; var n: 0..=2 = 0; start -> s; s -[put if n < 2 => n += 1]-> s; s -[put if n < 1 => n += 2]-> s; {more} }}"
        )
    };
    check(
        &bank(""),
        &["", "s()", "invariant(state)", "start(n)"],
        &["put(step)", "put(n)", "s(n)", "invariant(step)"],
    );
    check(&bank("action reset; s -[reset => n = 0]-> s;"), &["", "reset(step)"], &["reset(n)"]);
    check(&bank("action spend; s -[spend if n == 2]-> s;"), &[], &[""]);
    check(
        &bank(
            r#"action ask; #[output("full")] s -[ask if n == 2]-> s; #[output("room")] s -[ask else]-> s;"#,
        ),
        &[],
        &[""],
    );
    check(&bank(r#"#[output("full")] s -[put else]-> s;"#), &[], &[""]);
    check(
        &bank("action go; state t; s -[go if n == 2]-> t; s -[go else]-> s; t -[go]-> t;"),
        &[],
        &["t()", "go(state)"],
    );
}

#[test]
fn an_input_must_be_taken() {
    let text = "lts m { action a; state s; var vip: bool; var one: 1..=1; start -> s -[a]-> s; }";
    check(text, &[""], &["start(vip)", "a(vip)"]);
}

#[test]
fn what_the_options_rule_out_is_no_choice() {
    let text = activity("d -[x]-> b; d -[y]-> b -> end;");
    assert_eq!(blind(&text, "avoid = d.x", ""), []);
    assert_eq!(blind(&text, "through = d.x", ""), []);
    let text = activity("var vip: bool; d -[x if vip]-> b -> end; d -[y else]-> end;");
    assert_eq!(blind(&text, "", "").len(), 1);
    assert_eq!(blind(&text, "avoid = b", ""), []);
}

#[test]
fn a_large_graph_is_checked_too() {
    let text = "lts m { action put; state s; var n: 0..=40000 = 0; var mark: bool = false; start -> s;
        s -[put if n < 40000 => n += 1]-> s; s -[put if n == 39990 => n += 1, mark = true]-> s; }";
    check(text, &[""], &["end(mark)"]);
}

#[test]
fn a_choice_of_the_system_needs_no_telling_but_one_that_it_can_lead_to_does() {
    let pay = "activity pay { action charge; #[observed] decision gateway; decision mood;
        start -> charge -> gateway; gateway -[approved | late]-> end; gateway -[declined]-> mood;
        mood -[calm | angry]-> end; }";
    check(pay, &[""], &["mood(mood)"]);
    for options in ["avoid = [gateway.declined]", "avoid = [mood]", "through = [gateway.approved]"] {
        assert_eq!(blind(pay, options, "").len(), 1, "{options}");
    }
    assert_eq!(blind(pay, "avoid = [mood.angry]", ""), []);
}
