//! The tests that failed, each with all that is needed to run it again and to mend it.

use maud::{Markup, html};

use super::link;
use super::wording::Wording;
use crate::report::Report;
use crate::report::failed::FailedAttempt;
use crate::report::summary::FailedTest;

/// How many tests are listed before the rest are folded away.
const MAX_LISTED: usize = 8;

pub(super) fn section(report: &Report<'_>) -> Markup {
    let wording = Wording::of(report.plan.model());
    let tests = report.failures();
    let (first, rest) = tests.split_at(tests.len().min(MAX_LISTED));
    html! {
        @if !tests.is_empty() {
            section #failures {
                h2 { "Failures" }
                @for (index, test) in first.iter().enumerate() { (failed_test(&wording, test, index == 0)) }
                @if !rest.is_empty() {
                    details.more {
                        summary { (rest.len()) " more" }
                        @for test in rest { (failed_test(&wording, test, false)) }
                    }
                }
            }
        }
    }
}

/// The panic, and the command that brings it back.
pub(super) fn cause(attempt: &FailedAttempt) -> Markup {
    html! {
        pre.message { (attempt.message) }
        @if let Some(location) = &attempt.location { p { "Panicked at " code.location { (location) } } }
        @if !attempt.command.is_empty() { p { "Rerun it with " code.command { (attempt.command) } } }
    }
}

fn failed_test(wording: &Wording<'_>, test: &FailedTest<'_>, is_open: bool) -> Markup {
    html! {
        @for attempt in &test.run.failed_attempts {
            article.failure {
                h3 {
                    @if let Some(planned) = test.planned { (link(planned, test.name)) } @else { (test.name) }
                    " " b.failing { (test.run.verdict.word()) } " " (wording.place(attempt))
                }
                details open[is_open] {
                    summary { span.gist { (attempt.message.trim().lines().next().unwrap_or_default()) } }
                    (cause(attempt))
                    (story(attempt))
                }
            }
        }
    }
}

/// The steps that led to a failure, beside the shortest that do.
fn story(attempt: &FailedAttempt) -> Markup {
    html! {
        div.story {
            @if !attempt.steps.is_empty() { div { h4 { "Steps" } pre.taken { (attempt.steps.join("\n")) } } }
            @if let Some(shrunk) = &attempt.shrunk {
                div.shrunk {
                    h4 { (shrunk.summary) }
                    @if let Some(text) = &shrunk.text { pre { (text) } }
                    @if !shrunk.pin.is_empty() {
                        h4 { "To keep it as a test, paste this pin into the model" }
                        pre.pin { (shrunk.pin) }
                    }
                }
            }
        }
    }
}
