//! How `plan` reads on a terminal of 80 columns.

#[path = "report/desk.rs"]
mod desk;

use desk::{Desk, SHOP, assert_has, chain};
use unicode_width::UnicodeWidthStr;

#[track_caller]
fn assert_fits(text: &str) {
    assert_eq!(text.lines().find(|line| line.width() > 80), None);
}

#[test]
fn a_short_plan_shows_its_steps() {
    insta::assert_snapshot!(Desk::new(SHOP).stdout("plan", "--order total_risk --budget 2"));
}

#[test]
fn a_plan_of_500_has_one_aligned_line_for_each() {
    let desk = Desk::new(&chain(12));
    let flags = "--order total_risk --budget 500";
    let (plan, scenarios) = (desk.stdout("plan", flags), desk.scenarios(flags));
    assert_fits(&plan);
    let rows = Vec::from_iter(plan.lines().filter(|line| line.contains("%  r")));
    assert_eq!((rows.len(), scenarios.len()), (500, 500));
    for (row, scenario) in rows.iter().zip(&scenarios) {
        assert_eq!((row.find(&scenario.id), row.find('%')), (Some(5), rows[0].find('%')), "{row}");
    }
    assert!(plan.lines().count() < 560);

    let full = desk.stdout("plan", &format!("{flags} --full"));
    assert_fits(&full);
    assert_eq!(full.matches("d0.left,").count() + full.matches("d0.right,").count(), 500);
}

#[test]
fn many_uncovered_goals_are_counted_and_named_on_request() {
    let desk = Desk::new(&chain(60));
    let [brief, full] =
        ["", "--full"].map(|flag| desk.stdout("plan", &format!("--order total_risk --budget 1 {flag}")));
    assert_fits(&brief);
    assert_has(&brief, &["and 30 more of the actions", "1 of about 1.15e18 scenarios"]);
    assert_eq!([&brief, &full].map(|plan| plan.matches("  action right_").count()), [30, 60]);
}

#[test]
fn long_and_wide_names_fit() {
    let name = "注文".repeat(30);
    let model = format!("model! {{ activity wide {{ action {name}; start -> {name} -> end; }} }}");
    let plan = Desk::new(&model).stdout("plan", "");
    assert_fits(&plan);
    assert_has(&plan, &["r01_注文", "…"]);
}

#[test]
fn colour_is_for_terminals_only() {
    let desk = Desk::new(SHOP);
    let plain = desk.stdout("plan", "");
    let forced = desk.ritedap_command("plan model.rs").env("CLICOLOR_FORCE", "1").output().unwrap().stdout;
    assert!(!plain.contains('\x1b') && forced.contains(&0x1b));
    assert_eq!(anstream::adapter::strip_bytes(&forced).into_vec(), plain.as_bytes());
}
