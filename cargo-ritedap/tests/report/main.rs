//! What `report` writes for models and JUnit files, good and bad.

mod desk;
mod nextest;
mod origins;
mod runs;
mod standings;

use cargo_ritedap::Sources;
use cargo_ritedap::report::Junit;
use desk::{Desk, SHOP, assert_has, chain};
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
}

#[test]
fn a_junit_file_with_no_fingerprint_is_refused() {
    let desk = Desk::new(SHOP);
    let prose =
        "<failure/><system-out>scenario 0badc0 of `checkout` failed at step 1 of 1: pack</system-out>";
    for inside in ["", prose] {
        desk.write("old.xml", &junit([case("checkout_tests::r01_pack_0badc0", inside)]));
        desk.run("report", "-o risk.md --junit old.xml")
            .expect(1, &["old.xml has no fingerprint", "rerun the tests"]);
    }
}

#[test]
fn a_junit_file_of_skipped_or_other_tests_shows_nothing_as_passed() {
    let desk = Desk::new(SHOP);
    desk.write(
        "other.xml",
        &junit([case("checkout_tests::r01_pack_0badc0", "<skipped/>"), case("login", "")]),
    );
    assert_has(
        &desk.markdown("--junit other.xml"),
        &["never ran: 100% of the risk", "other.xml holds no test of a model"],
    );
}

#[test]
fn bad_results_are_errors_that_leave_the_old_report() {
    let desk = Desk::new(SHOP);
    let good = junit([case("login", "")]);
    for (text, message) in [
        (&good[..good.len() / 2], "it is cut short"),
        ("", "it has no <testsuites>"),
        ("{\"type\": \"suite\"}", "it has no <testsuites>"),
        ("<html><body/></html>", "it has no <testsuites>"),
        (&good.repeat(2), "it goes on after its end"),
        (&good.replace("0.25", "soon"), "invalid duration: soon"),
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
fn text_stays_text() {
    let desk = Desk::new(include_str!("labels.rs"));
    let (page, markdown) = (desk.html(""), desk.markdown(""));
    let own_scripts = page.matches(r#"<script type="module">"#).count();
    assert_eq!((page.matches("</script>").count(), page.matches("<img").count()), (own_scripts, 0));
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
    let runs = runs::Runs::of_shop();
    runs.cargo("SHOP_BUG=panic test");
    runs.gather("machine");
    let page = || runs.scratch.ritedap("report -o - --results machine").stdout();
    assert!(page() == page());
}
