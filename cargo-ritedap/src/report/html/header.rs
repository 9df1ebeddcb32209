//! The top of a page: the headline, what qualifies it, and its figures.

use maud::{Markup, html};
use ritedap_core::text::{join, some_of};

use super::wording::Wording;
use crate::figures::Share;
use crate::report::Report;
use crate::report::standing::Standing;

/// How many uncovered goals are named at the top.
const MAX_GOALS: usize = 3;

pub(super) fn of_model(report: &Report<'_>) -> Markup {
    let model = report.plan.model();
    let headline = report.headline();
    html! {
        header.(headline.standing.word()) {
            p.model { b { (model.name) } @if let Some(doc) = &model.doc { " " (doc) } }
            h1 { (headline.text) }
            @for caveat in report.caveats() { p.caveat { (caveat) } }
            (left_out(report))
            (figures(&report.split(), &report.facts()))
        }
    }
}

pub(super) fn figures(split: &[(Standing, Share)], facts: &[(&str, String)]) -> Markup {
    html! {
        (bar(split))
        dl {
            @for (part, share) in split {
                div.part.(part.word()) {
                    dt { span.swatch {} (part.word()) " " (share.measure()) }
                    dd { b { (share) } " " (share.amounts()) }
                }
            }
            @for (name, value) in facts { div { dt { (name) } dd { (value) } } }
        }
    }
}

pub(super) fn bar(split: &[(Standing, Share)]) -> Markup {
    html! {
        div.bar aria-hidden="true" {
            @for (part, share) in split.iter().filter(|(_, share)| !share.is_zero()) {
                span.(part.word()) style={ "flex-grow:" (1000.0 * share.fraction()) } {}
            }
        }
    }
}

/// A plan can cover all the risk and still leave goals out, which the bar would not show.
fn left_out(report: &Report<'_>) -> Markup {
    let wording = Wording::of(report.plan.model());
    let goals = Vec::from_iter(report.uncovered().iter().map(|goal| wording.phrase(goal)));
    let kinds = report.plan.coverage().into_iter().filter(|each| each.covered < each.total);
    let kinds = kinds.map(|each| format!("{} of {} {}", each.total - each.covered, each.total, each.kind));
    html! {
        @if !goals.is_empty() {
            p #left-out .caveat {
                "The plan leaves out " (join(kinds, ", ")) ": " (some_of(&goals, MAX_GOALS)) ". "
                @if goals.len() > MAX_GOALS { a href="#coverage" { "See all" } }
            }
        }
    }
}
