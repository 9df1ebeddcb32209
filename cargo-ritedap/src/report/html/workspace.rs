//! The page of a whole workspace: the total, and a table of its models.
//!
//! The page of each model waits in a template, which costs a browser little. `workspace.js` swaps one in.

use std::cmp::Reverse;
use std::collections::HashSet;

use maud::{Markup, PreEscaped, html};

use super::{badge, document, header, model_page, scripts, table};
use crate::figures::{Share, count};
use crate::report::Report;
use crate::report::standing::Standing;
use crate::report::total::{Row, Total};

/// How many of an attribute's failures are named in the table.
const MAX_FAILURES: usize = 3;

/// A model in the table.
struct Entry<'t> {
    row: &'t Row<'t>,
    /// For each of its reports, what follows the `#` in its address.
    addresses: Vec<String>,
}

pub(in crate::report) fn render_total(total: &Total<'_>) -> String {
    let headline = total.headline();
    let entries = entries(total);
    let body = html! {
        header.(headline.standing.word()) {
            p.model { b { "Workspace" } " " (count(total.rows.len(), "model")) }
            h1 { (headline.text) }
            @for note in &total.notes { p.caveat { (note) } }
            (header::figures(&split(total, |part| total.share(|standing| standing == part)), &[]))
        }
        main {
            section #models {
                h2 { "Models" }
                p #unknown .caveat role="alert" hidden {}
                noscript { p.caveat { "The page of each model needs JavaScript." } }
                (table(&["Model", total.heads()[2], "Summary"], html! { @for entry in &entries { (row(total, entry)) } }))
            }
            @if !total.other_failures.is_empty() {
                section #outside {
                    h2 { "Failed outside the plans" }
                    ul { @for name in &total.other_failures { li { code { (name) } } } }
                }
            }
        }
        @for entry in &entries {
            @for (report, address) in entry.row.reports.iter().zip(&entry.addresses) {
                template data-address=(address) { (page(report, &headline.text)) }
            }
        }
        template #scripts { (scripts()) }
        style { (PreEscaped(include_str!("workspace.css"))) }
        script type="module" { (PreEscaped(include_str!("workspace.js"))) }
    };
    document(&headline.text, &body)
}

/// The worst first: what fails, then what is untested, each by the share that is left.
fn entries<'t>(total: &'t Total<'t>) -> Vec<Entry<'t>> {
    let mut taken = HashSet::new();
    let mut entries = Vec::new();
    for row in &total.rows {
        let addresses = row.reports.iter().map(|report| address(total, report, &mut taken)).collect();
        entries.push(Entry { row, addresses });
    }
    let left = |entry: &Entry<'_>| entry.row.standings.share(Standing::is_left).fraction();
    entries.sort_by(|a, b| left(b).total_cmp(&left(a)));
    entries.sort_by_cached_key(|entry| Reverse(entry.row.reports.iter().map(severity).max()));
    entries
}

fn severity(report: &Report<'_>) -> u8 {
    match report.headline().standing {
        Standing::Failing => 2,
        Standing::Untested | Standing::Uncovered => 1,
        Standing::Passed | Standing::Covered => 0,
    }
}

/// The model's name, and its tests where that is not enough. No result has a say, so a link outlives a run.
fn address(total: &Total<'_>, report: &Report<'_>, taken: &mut HashSet<String>) -> String {
    let name = &report.plan.model().name;
    let is_shared = total.reports().filter(|other| other.plan.model().name == *name).count() > 1;
    let text = if is_shared { format!("{name} {}", report.tests) } else { name.clone() };
    let words = text.split(|each: char| !each.is_alphanumeric() && each != '_');
    let mut address = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    while !taken.insert(address.clone()) {
        address.push('-');
    }
    address
}

/// The parts that add up to a whole, each with its `share`.
fn split(total: &Total<'_>, share: impl Fn(Standing) -> Share) -> Vec<(Standing, Share)> {
    let parts: &[Standing] = if total.has_results() {
        &[Standing::Passed, Standing::Failing, Standing::Untested]
    } else {
        &[Standing::Covered, Standing::Uncovered]
    };
    parts.iter().map(|&part| (part, share(part))).collect()
}

fn row(total: &Total<'_>, Entry { row, addresses }: &Entry<'_>) -> Markup {
    let left = row.standings.share(Standing::is_left);
    html! {
        tr {
            td { a.name href={ "#" (addresses[0]) "/" } { (row.model()) } }
            td {
                @if total.has_results() && left.is_zero() && row.has_anything_left() {
                    "some, with no declared risk"
                } @else {
                    b { (left) } " " small { (left.amounts()) " " (left.measure()) }
                }
                (header::bar(&split(total, |part| row.standings.share(|standing| standing == part))))
            }
            td { @for (report, address) in row.reports.iter().zip(addresses) { (summary(report, address)) } }
        }
    }
}

fn summary(report: &Report<'_>, address: &str) -> Markup {
    let headline = report.headline();
    let failures = report.failures();
    html! {
        div.suite {
            (badge(headline.standing, &headline.text))
            @for caveat in report.caveats() { div { (caveat) } }
            ul.links {
                @for test in failures.iter().take(MAX_FAILURES) {
                    @let place = test.planned.map_or("failures".to_owned(), |planned| format!("s-{}", planned.short_id));
                    li { a href={ "#" (address) "/" (place) } { (test.name) } " " (test.run.failed_attempts[0]) }
                }
                @if failures.len() > MAX_FAILURES {
                    li { a href={ "#" (address) "/failures" } { (failures.len() - MAX_FAILURES) " more" } }
                }
            }
            small { "Tests: " a href={ "#" (address) "/" } { (report.tests) } }
        }
    }
}

fn page(report: &Report<'_>, total: &str) -> Markup {
    html! {
        nav { a #back href="#" { "← All models" } " " (total) " · " (report.tests) }
        (model_page(report))
    }
}
