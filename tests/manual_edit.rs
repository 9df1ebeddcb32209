//! The edit in the manual gives the diff that the manual shows.

use ritedap::{Model, Options};

/// The text of a diff before or after it, by the sign of the lines to leave out.
fn side(diff: &str, other_sign: char) -> String {
    let lines = diff.lines().filter(|line| !line.starts_with(other_sign));
    lines.map(|line| format!("{}\n", line.get(1..).unwrap_or(""))).collect()
}

#[test]
fn the_manual_shows_the_whole_diff_of_its_edit() {
    let manual = include_str!("../docs/reviewing.md").replace('\r', "");
    let diffs =
        Vec::from_iter(manual.split("```diff\n").skip(1).map(|rest| rest.split("```").next().unwrap()));
    let [model, snapshot] = diffs[..] else {
        panic!("the manual has a diff of the model and one of the plan")
    };

    let before: Model = side(model, '+').parse().unwrap();
    let accepted = before.plan(&Options::default()).unwrap().to_string();
    assert_eq!(accepted, side(snapshot, '+'));

    let after: Model = side(model, '-').parse().unwrap();
    let kept = after.explore().unwrap().plan_from(&Options::default(), &accepted.parse().unwrap()).unwrap();
    assert_eq!(kept.to_string(), side(snapshot, '-'));
}
