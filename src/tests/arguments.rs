//! The values that a walk gives to arguments and inputs.

use std::collections::BTreeSet;

use ritedap_machine::Replay;
use ritedap_machine::hash::Fnv;

use super::walks::{record, steps};
use super::{Fake, Subject};
use crate::walk::{Ending, walk};

pub(super) const BANK: &str = "lts bank {
    type Who = { ann, ben, cy, di, ed };
    action deposit(who: Who, amount: 1..=50_000), pay(from: Who, to: Who, amount: 1..=50_000);
    action freeze(who: Who), audit;
    state open;
    var balance: [0..=100_000; Who] = 0;
    var frozen: [bool; Who] = false;
    start -> open -[audit]-> open -[freeze => frozen[who] = !frozen[who]]-> open;
    open -[deposit if balance[who] + amount <= 100_000 => balance[who] += amount]-> open;
    open -[pay if amount <= balance[from] && from != to && !frozen[from] && balance[to] + amount <= 100_000
        => balance[from] -= amount, balance[to] += amount]-> open;
}";

/// The scenarios of a walk that takes all its steps. Each is legal and whole.
pub(super) fn walked(subject: &Subject, count: u64) -> Vec<Replay<'static>> {
    let (walked, _, traces) = record(subject, steps(count), 0);
    assert!(matches!(walked.ending, Ending::Steps));
    let replays = Vec::from_iter(traces.into_iter().map(|trace| subject.program.replay(trace).unwrap()));
    assert!(replays.iter().all(Replay::is_complete));
    replays
}

/// The arguments of each step of an action, and the variables before it.
pub(super) fn steps_of<'r>(replays: &'r [Replay<'_>], name: &str) -> Vec<(&'r [i64], &'r [i64])> {
    let mut found = Vec::new();
    for replay in replays {
        let program = replay.program();
        for (position, &choice) in replay.trace().choices.iter().enumerate() {
            if program.transition(choice).action.is_some_and(|action| program.actions[action].name == name) {
                found.push((replay.arguments(position), replay.states()[position].values()));
            }
        }
    }
    found
}

fn first_arguments(replays: &[Replay<'_>], name: &str) -> BTreeSet<i64> {
    steps_of(replays, name).iter().map(|(arguments, _)| arguments[0]).collect()
}

#[test]
fn the_bank_is_walked_at_its_limits_and_no_action_is_crowded_out() {
    let replays = walked(&Subject::unplanned(BANK, "", "audit"), 4000);
    for action in ["deposit", "pay", "freeze", "audit"] {
        let count = steps_of(&replays, action).len();
        assert!(count > 400, "`{action}` ran {count} times");
    }
    let pays = steps_of(&replays, "pay");
    let left = Vec::from_iter(pays.iter().map(|(pay, balance)| balance[pay[0] as usize] - pay[2]));
    assert!(left.iter().filter(|&&left| left == 0).count() > 40 && left.contains(&1));
    assert!(left.iter().filter(|&&left| left > 100).count() > 100);
    let deposits = steps_of(&replays, "deposit");
    assert!(deposits.iter().any(|(deposit, balance)| balance[deposit[0] as usize] + deposit[1] == 100_000));
}

#[test]
fn one_state_sees_the_whole_range_and_the_same_on_every_platform() {
    let text = "lts m { action put(n: 1..=200), seed(n: i64); state s; start -> s -[put]-> s -[seed]-> s; }";
    let subject = Subject::unplanned(text, "", "put(1)");
    let replays = walked(&subject, 8000);
    assert_eq!(first_arguments(&replays, "put").len(), 200);
    let seeds = first_arguments(&replays, "seed");
    assert!([i64::MIN, -1, 0, 1, i64::MAX].iter().all(|seed| seeds.contains(seed)) && seeds.len() > 500);
    let digest = replays.iter().fold(Fnv::EMPTY, |hash, replay| hash.text(&replay.text()));
    assert_eq!(digest.0, 16_836_761_905_943_578_951);
}

#[test]
fn narrow_guards_are_entered_and_limits_are_met_from_both_sides() {
    let text = "lts m {
        action lucky(n: u32), round(n: u32), both(a: u32, b: u32), triple(n: u32), fill(n: u32);
        state s;
        var level: 0..=5_000_000_000 = 0;
        start -> s -[lucky if n == 777]-> s -[round if n % 1000 == 0]-> s -[both if a == 5555 && b == a * 3]-> s;
        s -[triple if n * 3 > 100_000]-> s -[triple else]-> s;
        s -[fill => level = (n + 4_000_000_000).min(5_000_000_000)]-> s;
    }";
    let replays = walked(&Subject::unplanned(text, "", "lucky(777)"), 2000);
    for action in ["lucky", "round", "both"] {
        assert!(steps_of(&replays, action).len() > 100, "{action}");
    }
    assert!(first_arguments(&replays, "triple").is_superset(&[33_333, 33_334].into()));
    assert!(first_arguments(&replays, "fill").contains(&1_000_000_000));
}

#[test]
fn an_activity_meets_the_limits_of_the_decisions_after_an_action() {
    let text = "activity m {
        action weigh(grams: u32), post, refuse;
        decision heavy;
        var total: 0..=5_000_000_000 = 123;
        start -> weigh -[=> total += grams]-> heavy -[no if total <= 20_000]-> post -> end;
        heavy -[yes else]-> refuse -> end;
    }";
    let replays = walked(&Subject::unplanned(text, "", "weigh(0), heavy.no, post"), 600);
    assert!(first_arguments(&replays, "weigh").is_superset(&[19_877, 19_878].into()));
}

#[test]
fn values_and_their_neighbours_are_used_again_in_other_actions() {
    let text = "lts m { action put(key: u32), get(id: u32); state s; start -> s -[put]-> s -[get]-> s; }";
    let replays = walked(&Subject::unplanned(text, "", "put(0)"), 6000);
    for offset in [-1, 0, 1] {
        let has_it = |replay: &Replay<'_>| {
            let replay = std::slice::from_ref(replay);
            let (puts, gets) = (first_arguments(replay, "put"), first_arguments(replay, "get"));
            puts.range(3_000_000_000..4_000_000_000).any(|key| gets.contains(&(key + offset)))
        };
        assert!(replays.iter().any(has_it), "{offset}");
    }
}

/// The steps that ten walks take to insert, remove, insert and get one key, with nothing else done to that key.
fn steps_to_the_fault(subject: &Subject) -> u64 {
    let mut seen = String::new();
    let mut system = Fake::new(|method, invocation| {
        let Some(invocation) = invocation else { return };
        let key = invocation.replay.argument_at(invocation.call, "key");
        match (method, key) {
            ("start" | "clear", _) => seen.clear(),
            ("insert" | "remove" | "get", Some(1)) => seen += method,
            _ => seen += method.strip_suffix('1').unwrap_or_default(),
        }
        if seen.ends_with("insertremoveinsertget") {
            seen.clear();
            std::panic::resume_unwind(Box::new("the fault"));
        }
    });
    let steps_of_seed = |seed| {
        pollster::block_on(walk(&subject.suite, subject.program, &mut system, steps(5000), seed)).steps
    };
    (0..10).map(steps_of_seed).sum()
}

#[test]
fn a_few_keys_find_faults_as_soon_as_one_action_for_each() {
    let with_arguments = "lts m {
        action insert(key: 0..=2), remove(key: 0..=2), get(key: 0..=2), clear;
        state s;
        var has: [bool; 3] = false;
        start -> s -[insert => has[key] = true]-> s -[remove if has[key] => has[key] = false]-> s -[get]-> s;
        s -[clear => has = false]-> s;
    }";
    let copies = String::from_iter((0..3).map(|k| {
        format!(
            "action insert{k}, remove{k}, get{k}; var has{k}: bool = false;
            s -[insert{k} => has{k} = true]-> s -[remove{k} if has{k} => has{k} = false]-> s -[get{k}]-> s;"
        )
    }));
    let copies = format!(
        "lts m {{ action clear; state s; start -> s -[clear => has0 = false, has1 = false, has2 = false]-> s; {copies} }}"
    );
    let ours = steps_to_the_fault(&Subject::unplanned(with_arguments, "", "clear"));
    let theirs = steps_to_the_fault(&Subject::unplanned(&copies, "", "clear"));
    assert!(ours < 2 * theirs, "{ours} steps against {theirs}");
}

#[test]
fn inputs_are_legal_and_varied_where_hardly_any_are() {
    let text = "lts m {
        action go;
        state s, t;
        var a: 0..=9999;
        var b: 0..=9999;
        var c: 0..=9999;
        var size: { 0, 1, 4096 };
        assume a + b == 5000 && c * c % 997 == 4;
        start -> s -[go]-> t;
    }";
    let replays = walked(&Subject::unplanned(text, "", "(a = 0, b = 5000, c = 2, size = 0): go"), 300);
    let values =
        |input: usize| BTreeSet::from_iter(replays.iter().map(|replay| replay.trace().inputs[input]));
    assert!(values(0).len() > 50 && values(2).len() > 2);
    assert_eq!(values(3), [0, 1, 4096].into());
}

#[test]
fn a_pin_with_arguments_reads_back_and_its_id_depends_on_them() {
    let activity = "activity m {
        action scan(code: -5..=500, kind: { food, toy }, gift: bool), pay;
        decision more;
        start -> scan -> more -[yes if code > 0]-> scan;
        more -[no]-> pay -> end;
    }";
    let twins = "lts m {
        action put(n: 0..=99, size: { 0, 4096 });
        state a, b;
        start -> a -[put if n > 10]-> a -[put if n < 50]-> b -[put]-> a;
    }";
    let pins =
        [(activity, "scan(-5, toy, true), more.no, pay"), (twins, "put(20, 4096) -> b"), (BANK, "audit")];
    for (text, pin) in pins {
        let subject = Subject::unplanned(text, "", pin);
        assert_eq!(subject.scenario(subject.suite.planned[0].trace()).replay.text(), pin);
        let replays = walked(&subject, 400);
        for replay in &replays {
            assert_eq!(&subject.program.parse_trace(&replay.text()).unwrap(), replay.trace());
        }
        let texts = BTreeSet::from_iter(replays.iter().map(Replay::text));
        assert_eq!(BTreeSet::from_iter(replays.iter().map(Replay::id)).len(), texts.len());
    }
    let bank = Subject::unplanned(BANK, "", "audit");
    let id = |pin| bank.scenario(bank.program.parse_trace(pin).unwrap()).replay.id();
    assert_ne!(id("deposit(ann, 5)"), id("deposit(ann, 6)"));
}
