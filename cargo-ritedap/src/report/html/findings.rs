//! The short sections of a model's page. Most are left out where they have nothing to say.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::explorer::MAX_SCENARIOS;
use super::wording::Wording;
use super::{badge, link, table, verdict};
use crate::figures::title;
use crate::report::Report;
use crate::report::standing::Requirement;

/// How many scenarios are named beside a requirement before the rest are folded away.
const MAX_LINKS: usize = 6;

pub(super) fn risks_left(report: &Report<'_>) -> Markup {
    let wording = Wording::of(report.plan.model());
    let left = report.risks_left();
    let rows = html! {
        @for item in &left {
            tr {
                @let name = wording.names(&item.name);
                td { (name) @if let Some(doc) = &item.doc && *doc != name { " " small { (doc) } } }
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

pub(super) fn not_reached(report: &Report<'_>) -> Markup {
    let scenarios = report.not_reached();
    let rows = html! {
        @for (planned, why) in &scenarios { tr { td { (link(planned, &title(planned))) } td { (why) } } }
    };
    html! {
        @if !scenarios.is_empty() {
            section #not-reached {
                h2 { "Not reached" }
                p.hint { "These tests did not fail, but the system never made a choice that they need." }
                (table(&["Scenario", "Why"], rows))
            }
        }
    }
}

pub(super) fn walk(report: &Report<'_>) -> Markup {
    let Some(results) = &report.results else { return html! {} };
    let Some(run) = &results.walk else { return html! {} };
    let wording = Wording::of(report.plan.model());
    let rows = html! {
        @for walk in &results.walks {
            tr { td { (walk.seed) } td { (walk.scenarios) } td { (walk.steps) } td { (walk.ended_by) } }
        }
    };
    html! {
        section #walk {
            h2 { "The walk" }
            p {
                (verdict(run.verdict))
                @if let Some(why) = &run.not_reached { ": " (why) }
                @for attempt in &run.failed_attempts { " " a href="#failures" { (wording.place(attempt)) } }
            }
            @if !results.walks.is_empty() { (table(&["Seed", "Scenarios", "Steps", "Ended by"], rows)) }
        }
    }
}

pub(super) fn costs_far_off(report: &Report<'_>) -> Markup {
    let wording = Wording::of(report.plan.model());
    let sentences = report.costs_far_off();
    html! {
        @if !sentences.is_empty() {
            section #costs {
                h2 { "Costs that are far off" }
                div.scroll { @for sentence in &sentences { p { (wording.names(sentence)) } } }
            }
        }
    }
}

pub(super) fn requirements(report: &Report<'_>) -> Markup {
    let rows = html! {
        @for requirement in &report.standings.requirements {
            tr {
                td { (requirement.name) }
                td { (badge(requirement.standing, requirement.standing.word())) }
                td { (scenarios_of(report, requirement)) }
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

/// Links with their results. Failures come first, so that they are not folded away.
fn scenarios_of(report: &Report<'_>, requirement: &Requirement) -> Markup {
    let run = |index: usize| report.results.as_ref().map(|results| &results.runs[index]);
    let mut listed = requirement.scenarios.clone();
    listed.retain(|&index| index < MAX_SCENARIOS);
    listed.sort_by_key(|&index| Reverse(run(index).is_some_and(|run| !run.failed_attempts.is_empty())));
    let (first, rest) = listed.split_at(listed.len().min(MAX_LINKS));
    let links = |positions: &[usize]| {
        html! {
            ul.links {
                @for &index in positions {
                    @let planned = &report.plan.scenarios()[index];
                    li { (link(planned, &title(planned))) @if let Some(run) = run(index) { " " (verdict(run.verdict)) } }
                }
            }
        }
    };
    html! {
        @if requirement.scenarios.is_empty() { "none" } @else { (links(first)) }
        @if !rest.is_empty() { details { summary { (rest.len()) " more" } (links(rest)) } }
    }
}

pub(super) fn coverage(report: &Report<'_>) -> Markup {
    let wording = Wording::of(report.plan.model());
    let uncovered = report.uncovered();
    html! {
        section #coverage {
            h2 { "Coverage" }
            p { (report.coverage()) @if uncovered.is_empty() { " Nothing is uncovered." } }
            @if !uncovered.is_empty() {
                (table(&["Uncovered"], html! { @for goal in &uncovered { tr { td { (wording.phrase(goal)) } } } }))
            }
        }
    }
}
