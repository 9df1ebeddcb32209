//! Walks on models that no search can see whole.

use super::Subject;
use super::arguments::{BANK, steps_of, walked};
use super::walks::{record, steps};
use crate::walk::Ending;

/// Five branches side by side, each with a loop: millions of states.
fn retrying_branches() -> String {
    let branches = String::from_iter((0..5).map(|i| {
        format!(
            "action a{i}, b{i}, c{i}; decision d{i}; var t{i}: 0..=3 = 0;
            f -> a{i} -> b{i} -> c{i} -> d{i} -[done]-> j; d{i} -[again if t{i} < 3 => t{i} += 1]-> a{i};"
        )
    }));
    format!("activity m {{ fork f; join j; start -> f; j -> end; {branches} }}")
}

#[test]
fn an_activity_with_millions_of_states_is_finished() {
    assert!(walked(&Subject::unplanned(&retrying_branches(), "", ""), 1200).len() > 10);
}

#[test]
fn avoid_and_through_hold_with_arguments() {
    let subject =
        Subject::unplanned(BANK, "avoid = freeze, through = pay", "deposit(ann, 1), pay(ann, ben, 1)");
    let replays = walked(&subject, 1500);
    assert!(steps_of(&replays, "freeze").is_empty());
    assert!(replays.chunks(1).all(|replay| !steps_of(replay, "pay").is_empty()));
}

#[test]
fn an_end_behind_a_guard_is_found() {
    let text = "lts m {
        action deposit(who: 0..=4, amount: 1..=50_000), withdraw(who: 0..=4, amount: 1..=100_000), close;
        state open, closed;
        var balance: [0..=100_000; 5] = 0;
        start -> open -[close if balance.sum() == 0]-> closed -> end;
        open -[deposit if balance[who] + amount <= 100_000 => balance[who] += amount]-> open;
        open -[withdraw if amount <= balance[who] => balance[who] -= amount]-> open;
    }";
    let replays = walked(&Subject::unplanned(text, "", "close"), 1000);
    let withdrawals = steps_of(&replays, "withdraw");
    assert!(withdrawals.iter().any(|(_, balance)| balance.iter().all(|&each| each > 0)));
}

const MAZE: &str = "lts m {
    action turn(n: u32), leave;
    state inside, outside;
    var code: 0..=1_000_000_006 = 1;
    start -> inside -[turn => code = (code * 31 + n * 7919) % 1_000_000_007]-> inside;
    inside -[leave if code * code % 1_000_000_007 == 4]-> outside -> end;
}";

#[test]
fn where_no_search_finds_the_end_the_plan_shows_it_or_the_walk_stops() {
    let mut key = (0..7919).map(|laps| laps * 1_000_000_007i64 + 2 - 31).filter(|sum| sum % 7919 == 0);
    let pin = format!("turn({}), leave", key.next().unwrap() / 7919);
    walked(&Subject::unplanned(MAZE, "", &pin), 2);
    let (walked, ..) = record(&Subject::unplanned(MAZE, "", ""), steps(100), 0);
    assert!(matches!(walked.ending, Ending::NoWayOut));
}
