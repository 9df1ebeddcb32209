//! A goal counts only if the plan would show a mistake in it. Each model here is one that a weaker plan passes.

use std::collections::BTreeSet;

use ritedap_core::{Goal, Model, Plan};

use crate::{model, steps};

fn planned<'m>(model: &'m Model, options: &str) -> Plan<'m> {
    model.plan(&options.parse().unwrap()).unwrap()
}

fn scenarios<'m>(plan: &Plan<'m>) -> Vec<Vec<&'m str>> {
    plan.scenarios().iter().map(|planned| planned.steps().collect()).collect()
}

fn uncovered(plan: &Plan<'_>) -> Vec<String> {
    plan.uncovered().map(|goal| goal.describe(plan.model())).collect()
}

/// The goals of one kind that the plan meets, sorted.
fn covered(plan: &Plan<'_>, kind: &str) -> Vec<String> {
    let goals = plan.scenarios().iter().flat_map(|planned| &planned.adds).filter(|goal| goal.kind() == kind);
    let mut goals = Vec::from_iter(goals.map(|goal| goal.describe(plan.model())));
    goals.sort();
    goals
}

/// How many goals of one kind are covered, and how many there are.
fn counts(plan: &Plan<'_>, kind: &str) -> (usize, usize) {
    let coverage = plan.coverage().into_iter().find(|each| each.kind == kind).unwrap();
    (coverage.covered, coverage.total)
}

#[test]
fn each_condition_of_a_guard_is_tried_where_it_alone_decides() {
    let bank = model(
        r#"lts bank {
            action login, verify, transfer;
            state s;
            var logged_in: bool = false;
            var verified: bool = false;
            start -> s;
            s -[login => logged_in = true]-> s;
            s -[verify => verified = true]-> s;
            #[output("ok")] s -[transfer if logged_in && verified]-> s;
            #[output("refused")] s -[transfer else]-> s;
        }"#,
    );
    let plan = planned(&bank, "");
    let mut tried = BTreeSet::new();
    for steps in scenarios(&plan) {
        for at in (0..steps.len()).filter(|&at| steps[at] == "transfer") {
            tried.insert((steps[..at].contains(&"login"), steps[..at].contains(&"verify")));
        }
    }
    assert!(tried.is_superset(&[(true, true), (true, false), (false, true)].into()), "{plan}");
    assert_eq!(counts(&plan, "guard limits"), (4, 4));
    assert!(uncovered(&plan).is_empty() && plan.notes().is_empty(), "{plan}");
}

const STACK: &str = "lts stack {
    action push, pop;
    state open;
    var size: 0..=2 = 0;
    start -> open;
    open -[push if size < 2 => size += 1]-> open;
    open -[pop if size > 0 => size -= 1]-> open;
}";

#[test]
fn a_shut_guard_that_nothing_tries_is_a_note_and_no_goal() {
    let stack = model(STACK);
    let plan = planned(&stack, "");
    assert_eq!(counts(&plan, "guard limits"), (2, 2));
    assert!(covered(&plan, "guard limits").iter().all(|goal| goal.contains("open at the limit")));
    assert_eq!(
        plan.notes(),
        ["pop", "push"].map(|action| format!(
            "guard of open -[{action}]-> open is not tried past its limit: an `else` would test it"
        ))
    );

    let with_else =
        model(&STACK.replace("start", "open -[push else]-> open; open -[pop else]-> open; start"));
    let plan = planned(&with_else, "");
    assert_eq!(counts(&plan, "guard limits"), (4, 4));
    assert!(plan.notes().is_empty(), "{plan}");
}

#[test]
fn a_scenario_goes_on_until_a_missed_reset_would_show() {
    let login = model(
        "lts m {
            action fail, ok;
            state open, locked;
            var n: 0..=3 = 0;
            start -> open;
            open -[fail if n < 2 => n += 1]-> open;
            open -[fail else]-> locked;
            open -[ok => n = 0]-> open;
        }",
    );
    let plan = planned(&login, "");
    // Without the reset, the third failure locks, whatever came between.
    let shows_it = |steps: &Vec<&str>| {
        let failures = Vec::from_iter((0..steps.len()).filter(|&at| steps[at] == "fail"));
        failures.len() >= 3 && steps[failures[0]..failures[2]].contains(&"ok")
    };
    assert!(scenarios(&plan).iter().any(shows_it), "{plan}");
    assert_eq!(counts(&plan, "effects"), (2, 2));
    assert!(plan.notes().is_empty(), "{plan}");
}

#[test]
fn an_effect_that_no_guard_reads_is_followed_by_a_step_and_noted() {
    let lamp =
        model("lts m { action on; state s; var lit: bool = false; start -> s -[on => lit = true]-> s; }");
    let plan = planned(&lamp, "");
    assert_eq!(scenarios(&plan), [["on", "on"]]);
    assert_eq!(
        plan.notes(),
        ["effect lit = true of s -[on]-> s changes no later transition or output: it relies on your checks"]
    );
}

#[test]
fn a_guard_on_inputs_is_tried_at_its_limit_inside_it_and_past_it() {
    let card = model(
        "lts m {
            action capture;
            state held, paid;
            var hold: 1..=2;
            var amount: 1..=3;
            start -> held;
            held -[capture if amount <= hold]-> paid;
            held -[capture else]-> held;
        }",
    );
    let plan = planned(&card, "");
    let excess = BTreeSet::from_iter(plan.scenarios().iter().map(|planned| {
        let input = |name: &str| planned.inputs().find(|(variable, _)| variable.name == name).unwrap().1;
        input("amount") - input("hold")
    }));
    assert!(excess.is_superset(&[-1, 0, 1].into()), "{plan}");
    assert_eq!(counts(&plan, "guard interiors"), (1, 1));
    assert!(uncovered(&plan).is_empty(), "{plan}");
}

const TWO_CLIENTS: &str = "activity two {
    #[risk(100)] action read, write;
    activity client { start -> read -> write -> end; }
    call x: client;
    call y: client;
    fork f;
    join j;
    start -> f -> x -> j -> end;
    f -> y -> j;
}";

#[test]
fn branches_overlap_so_that_a_lost_update_shows() {
    let two = model(TWO_CLIENTS);
    let plan = planned(&two, "");
    assert!(scenarios(&plan).contains(&vec!["read", "read", "write", "write"]), "{plan}");
    assert!(uncovered(&plan).is_empty(), "{plan}");
}

#[test]
fn of_two_branches_that_call_one_activity_each_goes_first() {
    let two = model(TWO_CLIENTS);
    assert_eq!(
        covered(&planned(&two, ""), "concurrent orders"),
        [
            "branch 1 of f between read and write of branch 2",
            "branch 2 of f between read and write of branch 1",
            "order read before write",
            "order read in branch 1 before branch 2",
            "order read in branch 2 before branch 1",
            "order write before read",
            "order write in branch 1 before branch 2",
            "order write in branch 2 before branch 1",
        ]
    );

    let once = model(&TWO_CLIENTS.replace(", write", "").replace("-> write ", ""));
    assert_eq!(steps(&once, ""), "read read, read read");
    assert_eq!(counts(&planned(&once, "budget = 1"), "concurrent orders"), (1, 2));
}

#[test]
fn a_loop_count_that_repeats_rules_out_is_named() {
    let retry = model(
        "activity m { action send; decision reply; start -> send -> reply -[lost]-> send; reply -[fine]-> end; }",
    );
    let plan = planned(&retry, "repeats = 1");
    assert_eq!(uncovered(&plan), ["loop at send left after two repeats"]);
    assert_eq!(counts(&plan, "loop counts"), (2, 3));
}

#[test]
fn pairs_that_avoid_rules_out_are_named() {
    let both = model("lts m { action a, b; state s; start -> s -[a]-> s -[b]-> s; }");
    let plan = planned(&both, "derive = transition_pairs, avoid = [b]");
    assert_eq!(scenarios(&plan), [["a", "a"]]);
    assert_eq!(
        uncovered(&plan),
        [
            "action b",
            "transition s -[b]-> s",
            "pair s -[a]-> s then s -[b]-> s",
            "pair s -[b]-> s then s -[a]-> s",
            "pair s -[b]-> s then s -[b]-> s",
        ]
    );
}

#[test]
fn a_tour_that_adds_nothing_to_a_pin_is_neither_planned_nor_counted() {
    let shop = model(
        "lts m {
            action pay, ship;
            state s, t;
            var paid: bool = false;
            start -> s -[pay => paid = true]-> s -[ship if paid]-> t;
            scenario again: pay, pay, ship;
        }",
    );
    let plan = planned(&shop, "");
    assert_eq!(scenarios(&plan), [["pay", "pay", "ship"]]);
    assert_eq!(plan.space(), 1);
    assert!(uncovered(&plan).is_empty(), "{plan}");
}

#[test]
fn max_steps_is_not_raised_for_a_cheaper_way_to_a_goal() {
    // The effect shows after three steps by `jump`, and after four by the cheaper `walk`.
    let detour = model(
        "lts m {
            action set, walk, go;
            #[cost(1h)] action jump;
            state a, b, c, d;
            var on: bool = false;
            start -> a -[set => on = true]-> b -[jump]-> d;
            b -[walk]-> c -[walk]-> d -[go if on]-> d;
        }",
    );
    let plan = planned(&detour, "max_steps = 3");
    assert!(uncovered(&plan).is_empty() && scenarios(&plan).iter().all(|steps| steps.len() <= 3), "{plan}");
}

#[test]
fn max_steps_is_not_raised_for_a_cheaper_way_to_a_final_state() {
    // `set, go, jump` and `skip, walk, walk` meet every goal.
    let detour = model(
        "lts m {
            action set, go, skip, walk;
            #[cost(1h)] action jump;
            state a, b, c, d, done;
            var on: bool = false;
            start -> a -[set => on = true]-> b -[go if on]-> c -[jump]-> done -> end;
            a -[skip]-> c -[walk]-> d -[walk]-> done;
        }",
    );
    for derive in ["transitions", "conformance"] {
        let plan = planned(&detour, &format!("derive = {derive}, max_steps = 3"));
        assert!(
            uncovered(&plan).is_empty() && scenarios(&plan).iter().all(|steps| steps.len() <= 3),
            "{plan}"
        );
    }
}

#[test]
fn a_time_budget_goes_to_what_covers_most_risk() {
    let menu = model(
        "activity m {
            #[risk(10)] #[cost(1s)] action a;
            #[risk(200)] #[cost(30s)] action b;
            #[risk(100)] #[cost(20s)] action c;
            decision d;
            start -> d;
            d -[x]-> a -> end;
            d -[y]-> b -> end;
            d -[z]-> c -> end;
        }",
    );
    for (budget, expected, risk) in [("29s", "a, c", 110.0), ("30s", "b", 200.0), ("31s", "a, b", 210.0)] {
        let options = format!("budget = {budget}");
        assert_eq!(steps(&menu, &options), expected);
        assert_eq!(planned(&menu, &options).risk().to_f64(), risk);
    }
}

#[test]
fn requiring_the_requirements_of_a_model_with_none_is_an_error() {
    let text = "lts d { action a; state s; start -> s -[a]-> s; }";
    let options = "require = [requirements]";
    assert_eq!(steps(&model(text), options), "Options: the model has no requirements to require");
    assert_eq!(steps(&model(&text.replace("action", r#"#[covers("R1")] action"#)), options), "a");
}

#[test]
fn targets_past_the_limit_are_named_and_the_rest_are_planned() {
    // 330 transitions with 329 wrong targets each are past 100,000.
    let size = 330;
    let ring = String::from_iter(
        (0..size).map(|i| format!(r#"state s{i}; #[output("{i}")] s{i} -[a]-> s{};"#, (i + 1) % size)),
    );
    let ring = model(&format!("lts m {{ action a; start -> s0; {ring} }}"));
    let plan = planned(&ring, "");
    assert_eq!(counts(&plan, "transitions"), (size, size));
    assert_eq!(counts(&plan, "targets"), (100_000 / (size - 1), size));
    assert!(plan.uncovered().all(|goal| matches!(goal, Goal::Target(_))));
}

#[test]
fn a_plan_that_would_pass_a_limit_names_the_further_goals_as_uncovered() {
    let text = "activity m {
        var n: 0..=5;
        action a, b;
        decision d;
        start -> d;
        d -[x]-> a -> end;
        d -[y]-> b -> end;
    }";
    let mut limits = ritedap_core::Limits::DEFAULT;
    limits.planned = 8;
    let model = text.parse::<ritedap_core::draft::Draft>().unwrap().check_within(limits).unwrap();
    let plan = model.plan(&ritedap_core::Options::default()).unwrap();
    assert_eq!(plan.scenarios().len(), 6);
    assert_eq!(Vec::from_iter(plan.uncovered().map(|goal| goal.kind())), ["input values"; 6]);
}
