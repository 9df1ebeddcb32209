//! The report as one HTML page that needs nothing else. All of it is rendered here, where `maud` escapes every
//! text; the page's script only moves and marks elements.

mod chart;
mod diagram;
mod explorer;
mod failures;
mod findings;
mod header;
mod label;
mod layout;
mod numbers;
mod wording;
mod workspace;

pub(super) use workspace::render_total;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use ritedap_core::Planned;

use super::Report;
use super::results::Verdict;
use super::standing::Standing;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

const STYLES: [&str; 4] = [
    include_str!("page.css"),
    include_str!("picture.css"),
    include_str!("chart.css"),
    include_str!("print.css"),
];

/// `direction.js` comes first, so that what the others copy is isolated.
/// `page.js` comes last, so that the others hear of the first scenario that it shows.
const SCRIPTS: [&str; 5] = [
    include_str!("direction.js"),
    include_str!("picture.js"),
    include_str!("chart.js"),
    include_str!("search.js"),
    include_str!("page.js"),
];

pub(super) fn render(report: &Report<'_>) -> String {
    let title = format!("{}: {}", report.plan.model().name, report.headline().text);
    document(&title, &html! { (model_page(report)) (scripts()) })
}

fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { @for style in STYLES { (PreEscaped(style)) } }
            }
            body { (body) }
        }
    };
    page.into_string()
}

fn model_page(report: &Report<'_>) -> Markup {
    html! {
        (header::of_model(report))
        main {
            div.findings { (failures::section(report)) (findings::risks_left(report)) (findings::not_reached(report)) }
            (explorer::section(report))
            (chart::section(report))
            div.findings { (findings::requirements(report)) (findings::coverage(report)) }
            div.findings { (findings::walk(report)) (findings::costs_far_off(report)) }
        }
        footer { (report.options()) }
    }
}

fn scripts() -> Markup {
    html! { @for script in SCRIPTS { script type="module" { (PreEscaped(script)) } } }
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

fn verdict(verdict: Verdict) -> Markup {
    let standing = match verdict {
        Verdict::NeverRan | Verdict::Cancelled | Verdict::NotReached => Standing::Untested,
        Verdict::Passed => Standing::Passed,
        Verdict::Flaky | Verdict::Failed => Standing::Failing,
    };
    badge(standing, verdict.word())
}

/// A link that chooses a scenario.
fn link(planned: &Planned<'_>, text: &str) -> Markup {
    html! { a href={ "#s-" (planned.short_id) } { (text) } }
}
