//! The report as one HTML page that needs nothing else. All of it is rendered here, where `maud` escapes every
//! text; the page's script only moves and marks elements.

mod chart;
mod diagram;
mod explorer;
mod label;
mod layout;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use ritedap_core::Planned;

use super::Report;
use super::standing::Standing;
use super::total::Total;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

const STYLES: [&str; 3] = [include_str!("page.css"), include_str!("picture.css"), include_str!("chart.css")];

/// `page.js` comes last, so that the others hear of the first scenario that it shows.
const SCRIPTS: [&str; 3] = [include_str!("picture.js"), include_str!("chart.js"), include_str!("page.js")];

/// How many scenarios are named beside a requirement before the rest are folded away.
const MAX_LINKS: usize = 12;

pub(super) fn render(report: &Report<'_>) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (report.plan.model().name) ": " (report.headline().text) }
                style { @for style in STYLES { (PreEscaped(style)) } }
            }
            body {
                (header(report))
                main {
                    div.findings { (failures(report)) (risks_left(report)) }
                    (explorer::section(report))
                    (chart::section(report))
                    div.findings { (requirements(report)) (coverage(report)) }
                }
                footer { (report.options()) }
                @for script in SCRIPTS { script type="module" { (PreEscaped(script)) } }
            }
        }
    };
    page.into_string()
}

/// The table of all models, and then the page of each.
pub(super) fn render_total(total: &Total<'_>) -> String {
    let headline = total.headline();
    let rows = html! { @for cells in total.cells() { tr { @for cell in cells { td { (cell) } } } } };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (headline.text) }
                style { @for style in STYLES { (PreEscaped(style)) } }
            }
            body {
                header.(headline.standing.word()) {
                    h1 { (headline.text) }
                    @for note in total.notes.iter().chain(&total.other_failures) { p.caveat { (note) } }
                }
                main {
                    (table(&total.heads(), rows))
                    @for report in total.reports() {
                        iframe title=(report.tests) width="100%" height="900" srcdoc=(render(report)) {}
                    }
                }
            }
        }
    };
    page.into_string()
}

fn header(report: &Report<'_>) -> Markup {
    let model = report.plan.model();
    let headline = report.headline();
    let split = report.split();
    html! {
        header.(headline.standing.word()) {
            p.model { b { (model.name) } @if let Some(doc) = &model.doc { " " (doc) } }
            h1 { (headline.text) }
            @for caveat in report.caveats() { p.caveat { (caveat) } }
            div.bar aria-hidden="true" {
                @for (part, share) in split.iter().filter(|(_, share)| !share.is_zero()) {
                    span.(part.word()) style={ "flex-grow:" (1000.0 * share.fraction()) } {}
                }
            }
            dl {
                @for (part, share) in &split {
                    div.part.(part.word()) {
                        dt { span.swatch {} (part.word()) " " (share.measure()) }
                        dd { b { (share) } " " (share.amounts()) }
                    }
                }
                @for (name, value) in report.facts() { div { dt { (name) } dd { (value) } } }
            }
        }
    }
}

fn failures(report: &Report<'_>) -> Markup {
    let failures = report.failures();
    let rows = html! {
        @for test in &failures {
            @for attempt in &test.run.failed_attempts {
                tr {
                    td { @if let Some(planned) = test.planned { (link(planned, test.name)) } @else { (test.name) } }
                    td { b.failing { (test.run.verdict.word()) } " " (attempt) div.message { (attempt.message) } }
                }
            }
        }
    };
    html! {
        @if !failures.is_empty() {
            section #failures { h2 { "Failures" } (table(&["Scenario", "Stopped"], rows)) }
        }
    }
}

fn risks_left(report: &Report<'_>) -> Markup {
    let left = report.risks_left();
    let rows = html! {
        @for item in &left {
            tr {
                td { (item.name) @if let Some(doc) = &item.doc { " " small { (doc) } } }
                td { (item.left) }
                td { (badge(item.standing, &item.words())) }
            }
        }
    };
    html! {
        @if !left.is_empty() {
            section #left { h2 { "Risk that is left" } (table(&["Action", "Risk", "Standing"], rows)) }
        }
    }
}

fn requirements(report: &Report<'_>) -> Markup {
    let links = |positions: &[usize]| {
        let scenarios = positions.iter().map(|&index| &report.plan.scenarios()[index]);
        html! { @for planned in scenarios { (link(planned, &planned.short_id)) " " } }
    };
    let rows = html! {
        @for requirement in &report.standings.requirements {
            @let listed = requirement.scenarios.partition_point(|&index| index < explorer::MAX_SCENARIOS);
            @let (first, rest) = requirement.scenarios[..listed].split_at(listed.min(MAX_LINKS));
            tr {
                td { (requirement.name) }
                td { (badge(requirement.standing, requirement.standing.word())) }
                td {
                    (links(first))
                    @if requirement.scenarios.is_empty() { "none" }
                    @if !rest.is_empty() { details { summary { (rest.len()) " more" } (links(rest)) } }
                }
            }
        }
    };
    html! {
        @if !report.standings.requirements.is_empty() {
            section #requirements {
                h2 { "Requirements" }
                (table(&["Requirement", "Standing", "Scenarios"], rows))
            }
        }
    }
}

fn coverage(report: &Report<'_>) -> Markup {
    let uncovered = report.uncovered();
    html! {
        section #coverage {
            h2 { "Coverage" }
            p { (report.coverage()) @if uncovered.is_empty() { " Nothing is uncovered." } }
            @if !uncovered.is_empty() {
                (table(&["Uncovered"], html! { @for goal in &uncovered { tr { td { (goal) } } } }))
            }
        }
    }
}

fn table(heads: &[impl AsRef<str>], rows: Markup) -> Markup {
    html! {
        div.scroll {
            table { thead { tr { @for head in heads { th { (head.as_ref()) } } } } tbody { (rows) } }
        }
    }
}

fn badge(standing: Standing, word: &str) -> Markup {
    html! { span.badge.(standing.word()) { (standing.sign()) " " (word) } }
}

/// A link that chooses a scenario.
fn link(planned: &Planned<'_>, text: &str) -> Markup {
    html! { a href={ "#s-" (planned.short_id) } { (text) } }
}
