//! Snapshots in the first layout, as the examples had them, with the models that they were planned from.

use std::collections::BTreeMap;

use crate::model;

/// The lines for the inputs and steps of each scenario, by its id.
fn scenarios(snapshot: &str) -> BTreeMap<&str, Vec<String>> {
    let mut scenarios = BTreeMap::new();
    for block in snapshot.split("\n\n").filter_map(|block| block.strip_prefix("scenario ")) {
        let id = block.lines().next().unwrap();
        let lines = block.lines().filter(|line| line.starts_with("  - ") || line.starts_with("  input: "));
        scenarios.insert(id, lines.map(without_rule).collect());
    }
    scenarios
}

/// The layouts differ in when they show the guard and effects of a transition.
fn without_rule(line: &str) -> String {
    let Some((from, rest)) = line.split_once("-[") else { return line.to_owned() };
    let (inside, to) = rest.split_once("]->").unwrap();
    format!("{from}-[{}]->{to}", inside.split(' ').next().unwrap())
}

fn assert_all_kept(text: &str, options: &str, snapshot: &str, count: usize) {
    let model = model(text);
    let plan = model.explore().unwrap().plan_from(&options.parse().unwrap(), &snapshot.parse().unwrap());
    let plan = plan.unwrap();
    for planned in plan.scenarios() {
        // An id is the hash of a scenario's transitions, until the scenario is repaired.
        assert!(planned.id().to_string().starts_with(&planned.short_id), "{} was repaired", planned.name);
    }
    let planned = plan.to_string();
    let (old, new) = (scenarios(snapshot), scenarios(&planned));
    assert_eq!(old.len(), count);
    for (id, lines) in &old {
        assert_eq!(new.get(id), Some(lines), "scenario {id}");
    }
}

#[test]
fn the_snapshot_of_checkout_opens() {
    let options = "require = [actions, transitions, requirements]";
    let snapshot = include_str!("format_1/checkout.plan.txt");
    assert_all_kept(include_str!("format_1/checkout.model.txt"), options, snapshot, 6);
}

#[test]
fn the_snapshot_of_orders_opens() {
    assert_all_kept(
        include_str!("format_1/orders.model.txt"),
        "",
        include_str!("format_1/orders.plan.txt"),
        5,
    );
}

#[test]
fn the_snapshot_of_sqlite_opens() {
    assert_all_kept(
        include_str!("format_1/sqlite.model.txt"),
        "",
        include_str!("format_1/sqlite.plan.txt"),
        2,
    );
}

#[test]
fn the_snapshot_of_tcp_opens() {
    let options = "avoid = [abort, syn_sent.close, syn_received.close], require = [transitions]";
    assert_all_kept(
        include_str!("format_1/tcp.model.txt"),
        options,
        include_str!("format_1/tcp.plan.txt"),
        15,
    );
}
