//! What `report` writes for models and JUnit files, good and bad.

mod desk;
mod nextest;

use cargo_ritedap::Sources;
use cargo_ritedap::report::Junit;
use desk::{Desk, SHOP, Scenario, assert_has, chain};
use pulldown_cmark::{Event, Parser, Tag};

fn junit(cases: impl IntoIterator<Item = String>) -> String {
    let cases = String::from_iter(cases);
    format!(
        "<?xml version=\"1.0\"?>\n<testsuites>\n<testsuite name=\"shop\">\n{cases}</testsuite>\n</testsuites>\n"
    )
}

fn case(name: &str, inside: &str) -> String {
    format!("<testcase name=\"{name}\" time=\"0.25\">{inside}</testcase>\n")
}

fn passed(scenario: &Scenario) -> String {
    case(&format!("checkout_tests::{}", scenario.name), "")
}

/// A failure as the runner reports it.
fn failed(model: &str, scenario: &Scenario, position: usize) -> String {
    let (title, steps) = (format!("scenario {} of `{model}`", scenario.id), &scenario.steps);
    let span = format!("step {position} of {}: {}", steps.len(), steps[position - 1]);
    let output =
        format!("{title}\n\n{title} failed at {span}\n\n  FAILED\n\nno luck\n\nrerun it with: cargo test");
    case(
        &format!("{model}_tests::{}", scenario.name),
        &format!("<failure/><system-out>{output}</system-out>"),
    )
}

fn shop() -> (Desk, Vec<Scenario>) {
    let desk = Desk::new(SHOP);
    let scenarios = desk.scenarios("");
    desk.write("passes.xml", &junit(scenarios.iter().map(passed)));
    (desk, scenarios)
}

#[test]
fn a_budgeted_plan_with_a_failure() {
    let desk = Desk::new(SHOP);
    let flags = "--order total_risk --budget 2";
    let scenarios = desk.scenarios(flags);
    desk.write("junit.xml", &junit([failed("checkout", &scenarios[0], 3)]));
    let report = desk.markdown(&format!("{flags} --junit junit.xml"));
    let (summary, picture) = report.split_once("## Model").unwrap();
    assert_has(picture, &["```mermaid\n", "charge_card"]);
    insta::assert_snapshot!(summary);
}

#[test]
fn curves_go_past_the_budget_and_count_each_risk_once() {
    let desk = Desk::new(
        "model! { activity fan {
            #[risk(60)] #[cost(10min)] action slow;
            #[risk(30)] #[cost(1min)] action quick;
            #[risk(10)] #[cost(2min)] action small;
            decision way;
            start -> way;
            way -[a]-> slow -> end; way -[b]-> quick -> end; way -[c]-> small -> end;
        } }",
    );
    assert_has(
        &desk.markdown("--budget 90s"),
        &[
            "1 scenario covers 30% of the risk in 1min",
            "| Order | Covered in 1min 30s | 50% after | 90% after | 100% after |",
            "| risk_per_cost (this plan: first what adds the most for its time) | 30% | 11min | 11min | 13min |",
            "| total_risk (the riskiest first, even if it adds nothing) | 0% | 10min | 11min | 13min |",
            "| slow | 60 | uncovered |",
            "- uncovered: action small",
        ],
    );
    assert_has(&desk.html("--budget 90s"), &["budget: 1min 30s", "11min of 13min buy 90% of the risk"]);
}

#[test]
fn a_space_too_large_to_list_has_its_curves() {
    let report = Desk::new(&chain(200)).markdown("--order total_coverage --budget 1");
    assert_has(
        &report,
        &["1 of about 1.60e60 possible", "| total_risk (the riskiest first, even if it adds nothing) |"],
    );
}

#[test]
fn with_no_risks_transitions_are_counted() {
    let desk = Desk::new("model! { lts line { action a, b; state x, y, z; start -> x -[a]-> y -[b]-> z; } }");
    assert_has(&desk.markdown(""), &["1 scenario covers 100% of the transitions in 2s"]);
    desk.write("junit.xml", &junit([failed("line", &desk.scenarios("")[0], 2)]));
    assert_has(
        &desk.markdown("--junit junit.xml"),
        &["failed: 50% of the transitions are", "| failing | 50% | 1 of 2 |"],
    );
}

#[test]
fn a_transition_with_its_own_risk_fails_alone() {
    let desk = Desk::new(
        "model! { lts line {
            #[risk(1)] action go;
            state w, x, y, z;
            start -> w -[go]-> x;
            #[risk(1)] x -[go]-> y;
            #[risk(9998)] y -[go]-> z;
        } }",
    );
    desk.write("junit.xml", &junit([failed("line", &desk.scenarios("")[0], 2)]));
    assert_has(
        &desk.markdown("--junit junit.xml"),
        &[
            r"| passed | \<1% | 1 of 10000 |",
            r"| failing | \<1% | 1 of 10000 |",
            r"| untested | \>99% | 9998 of 10000 |",
        ],
    );
}

#[test]
fn a_failure_with_no_risk_still_leads_the_headline() {
    let (desk, scenarios) = shop();
    desk.write("again.xml", &junit([failed("checkout", &scenarios[0], 1)]));
    for files in ["passes.xml again.xml", "again.xml passes.xml"] {
        let headline = format!("# checkout: 1 of {} scenarios failed, at a place", scenarios.len());
        assert_has(&desk.markdown(&format!("--junit {files}")), &[&headline]);
    }
}

#[test]
fn skipped_scenarios_are_untested() {
    let (desk, scenarios) = shop();
    let skipped = scenarios.iter().map(|each| case(&format!("checkout_tests::{}", each.name), "<skipped/>"));
    desk.write("skipped.xml", &junit(skipped));
    assert_has(&desk.markdown("--junit skipped.xml"), &["never ran: 100% of the risk", "| skipped |"]);
    assert_has(&desk.markdown("--junit passes.xml skipped.xml"), &["scenarios passed: 0% of the risk"]);
}

#[test]
fn no_pass_from_another_version_counts() {
    let (desk, scenarios) = shop();
    let stranger = case("checkout_tests::r09_refund_0badc0", "<failure/>");
    desk.write("old.xml", &junit(scenarios.iter().map(passed).chain([stranger])));
    assert_has(
        &desk.markdown("--junit old.xml"),
        &[
            "with 1 failure, are not counted",
            "old.xml is from another version",
            "r09_refund_0badc0",
            "| passed | 0% |",
        ],
    );
}

#[test]
fn a_pin_that_took_another_path_is_from_another_version() {
    let desk = Desk::new("model! { lts one { action a; state x; start -> x -[a]-> x; scenario once: a; } }");
    let output = "<system-out>scenario 0badc0 of `one`\n   1. a (x -> x)</system-out>";
    desk.write("old.xml", &junit([case("one_tests::pin_once", output)]));
    assert_has(&desk.markdown("--junit old.xml"), &["old.xml is from another version", "| passed | 0% |"]);
}

#[test]
fn tests_are_matched_by_their_module_at_any_depth() {
    let desk = Desk::new(&SHOP.replace("tests(checkout,", "tests(checkout, name = smoke,"));
    let scenarios = desk.scenarios("");
    let nested = scenarios.iter().map(|each| case(&format!("shop::smoke::{}::case_1", each.name), ""));
    let others = [case("smoke::snapshot", "<failure/>"), case("nightly::r09_refund_0badc0", "")];
    desk.write("smoke.xml", &junit(nested.chain(others)));
    desk.write("other.xml", &junit(scenarios.iter().map(passed)));
    assert_has(
        &desk.markdown("--junit smoke.xml other.xml"),
        &[
            "| passed | 100% |",
            "other.xml holds no test of smoke",
            "1 test failed: smoke::snapshot",
            "failing or untested. Outside the plan, 1 test failed\n",
        ],
    );
}

#[test]
fn bad_results_are_errors_that_leave_the_old_report() {
    let (desk, _) = shop();
    let good = desk.read("passes.xml");
    for (text, message) in [
        (&good[..good.len() / 2], "it is cut short"),
        ("", "it has no <testsuites>"),
        ("{\"type\": \"suite\"}", "it has no <testsuites>"),
        ("<html><body/></html>", "it has no <testsuites>"),
        (&good.repeat(2), "it goes on after its end"),
        (&good.replace("0.25", "soon"), "invalid duration: soon"),
        (&junit([case("test_login", "")]), "there is no test of `checkout_tests` in bad.xml"),
    ] {
        desk.write("bad.xml", text);
        desk.write("risk.html", "the old report");
        desk.run("report", "-o risk.html --junit bad.xml").expect(1, &[message, "bad.xml"]);
        assert_eq!(desk.read("risk.html"), "the old report");
    }
}

#[test]
fn every_truncation_is_refused() {
    let text = junit([case("é", "<failure/><system-err>é</system-err>")]);
    for (end, _) in text.char_indices() {
        let mut sources = Sources::default();
        let file = sources.add("junit.xml", &text[..end]);
        let read = Junit::read(&mut sources, file);
        assert_eq!(read.map_err(|failure| failure.render(&sources)).is_ok(), end == text.len() - 1);
    }
}

#[test]
fn an_input_is_never_replaced() {
    let (desk, attributes) = (Desk::new(SHOP), "```mermaid\ngraph TD\na --> b\n```");
    assert_eq!(desk.run("report", "-o ./model.rs").status, 2);
    assert_eq!(desk.read("model.rs"), SHOP);
    desk.write("notes.md", attributes);
    desk.ritedap("report notes.md -o ./notes.md").expect(2, &["would replace notes.md"]);
    assert_eq!(desk.read("notes.md"), attributes);
}

#[test]
fn the_model_may_come_after_the_results() {
    let (desk, _) = shop();
    desk.ritedap("report -o risk.md --junit passes.xml passes.xml model.rs").expect(0, &["scenarios passed"]);
}

#[test]
fn text_stays_text() {
    let desk = Desk::new(include_str!("labels.rs"));
    let (page, markdown) = (desk.html(""), desk.markdown(""));
    assert_eq!((page.matches("</script>").count(), page.matches("<img").count()), (1, 0));
    assert_has(
        &markdown,
        &[r#"| "R" \& 'S' \| \*T\* |"#, r"\*\*bold\*\* \| \[link\](x)", r"\</script\>\<img", "要件-1"],
    );
    let is_markup = |event: &Event<'_>| match event {
        Event::Start(tag) => {
            matches!(tag, Tag::Link { .. } | Tag::Emphasis | Tag::Strong | Tag::CodeBlock(_))
        }
        other => matches!(other, Event::Html(_) | Event::InlineHtml(_) | Event::Code(_)),
    };
    let markup = Vec::from_iter(Parser::new(&markdown).filter(is_markup));
    assert!(
        matches!(markup[..], [Event::Start(Tag::CodeBlock(_))]),
        "only the picture is markup: {markup:?}"
    );
}

#[test]
fn the_same_input_gives_the_same_page() {
    let (desk, _) = shop();
    assert!(desk.html("--junit passes.xml") == desk.html("--junit passes.xml"));
}
