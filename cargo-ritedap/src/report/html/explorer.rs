//! The list of scenarios beside the diagram, and the templates from which the page shows the chosen one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use ritedap_core::draft::Kind;
use ritedap_core::model::TransitionId;
use ritedap_core::{Goal, Model, Planned, Risk};

use super::diagram::{Painter, SHADES};
use super::label::informative_doc;
use super::wording::Wording;
use super::{badge, failures, table, verdict};
use crate::figures::{Share, Tally, arguments, count, inputs, measured, time, title};
use crate::report::Report;
use crate::report::failed::FailedAttempt;
use crate::report::results::{Run, Verdict};
use crate::report::standing::{Standing, standings_along};

/// More than one attribute can generate.
pub(super) const MAX_SCENARIOS: usize = 5000;

/// A model with more arrows cannot be read as one picture.
const MAX_ARROWS: usize = 160;
/// In a picture of more pixels across, a path cannot be followed, so each scenario gets its own.
const MAX_WIDTH: f64 = 2400.0;
/// How many transitions that a scenario passes by are drawn beside its path.
const MAX_BESIDE: usize = 8;
/// The most transitions in one drawing, and in all of them.
const MAX_IN_DRAWING: usize = 2000;
const MAX_IN_DRAWINGS: usize = 12_000;

pub(super) fn section(report: &Report<'_>) -> Markup {
    let model = report.plan.model();
    let painter = Painter::new(report);
    let wording = Wording::of(model);
    let all = BTreeSet::from_iter((0..model.transitions.len()).map(TransitionId::new));
    let arrows = BTreeSet::from_iter(model.transitions.iter().map(|each| (each.from, each.to)));
    let whole = (arrows.len() <= MAX_ARROWS && all.len() <= MAX_IN_DRAWING).then(|| painter.draw(&all));
    let is_large = whole.as_ref().is_none_or(|whole| whole.width > MAX_WIDTH);
    let drawings = if is_large { drawings(report, &painter) } else { BTreeMap::new() };

    let mut tally = Tally::new(model);
    let rows = html! {
        @for (index, (planned, run)) in report.runs().take(MAX_SCENARIOS).enumerate() {
            @let _ = tally.add(&planned.scenario);
            (row(model, &wording, planned, run, tally.covered(), drawings.get(&index)))
        }
    };
    let mut heads = vec!["Scenario", "Covered", "Cost"];
    if report.results.is_some() {
        heads.extend(["Took", "Result"]);
    }
    html! {
        section #scenarios {
            div.heading {
                h2 { "Scenarios" }
                input #search type="search" autocomplete="off" aria-label="Search the scenarios"
                    placeholder="Search for a state, a step or a name";
                span #found .hint role="status" {}
                // Only the script reads these. As suggestions, hundreds of them make typing slow.
                datalist #nodes { @for id in model.node_ids() { option value=(model[id].name) label=(wording.node(id)) {} } }
            }
            p #unknown .caveat role="alert" hidden {}
            p.hint {
                "Choose one, with a click or the arrow keys, to see its path. A click on a node lists those through it."
                @if is_large {
                    " With " (count(model.nodes.len(), "node")) " and " (count(all.len(), "transition"))
                    ", the model is drawn around that path."
                }
                @if report.plan.scenarios().len() > MAX_SCENARIOS { " The first " (MAX_SCENARIOS) " are listed." }
            }
            div.explorer {
                div #list role="radiogroup" aria-label="Scenarios" { (table(&heads, rows)) }
                div #detail tabindex="0" aria-live="polite" {}
                figure {
                    figcaption { (legend(report, painter.highest_risk)) (tools(whole.is_some())) }
                    div #canvas tabindex="0" { @if let Some(whole) = &whole { (whole.markup) } }
                }
            }
            svg #markers aria-hidden="true" {
                @for id in ["head", "head-lit"] {
                    marker id=(id) viewBox="0 0 10 10" refX="9" refY="5" markerWidth="10" markerHeight="10"
                        markerUnits="userSpaceOnUse" orient="auto" { path d="M0 0L10 5L0 10z" {} }
                }
            }
            template #transitions { @for &id in &all { (step(model, &wording, id)) } }
        }
    }
}

/// The surroundings of as many scenarios as there is room for, those that failed first.
fn drawings(report: &Report<'_>, painter: &Painter<'_>) -> BTreeMap<usize, Markup> {
    let mut scenarios = Vec::from_iter(report.runs().take(MAX_SCENARIOS).enumerate());
    scenarios.sort_by_key(|(_, (_, run))| run.is_none_or(|run| run.failed_attempts.is_empty()));
    let mut room = MAX_IN_DRAWINGS;
    let mut drawings = BTreeMap::new();
    for (index, (planned, _)) in scenarios {
        let part = surroundings(report.plan.model(), planned);
        if part.len() > MAX_IN_DRAWING {
            continue;
        }
        if part.len() > room {
            break;
        }
        room -= part.len();
        drawings.insert(index, painter.draw(&part).markup);
    }
    drawings
}

/// A scenario's transitions, and the riskiest of the other ways out of its nodes.
fn surroundings(model: &Model, planned: &Planned<'_>) -> BTreeSet<TransitionId> {
    let path = BTreeSet::from_iter(planned.transitions());
    let exits = BTreeSet::from_iter(path.iter().flat_map(|&id| &model[model[id].from].exits).copied());
    let mut beside = Vec::from_iter(exits.difference(&path).copied());
    beside.sort_by_key(|&id| Reverse(model[id].risk));
    beside.into_iter().take(MAX_BESIDE).chain(path).collect()
}

fn row(
    model: &Model,
    wording: &Wording<'_>,
    planned: &Planned<'_>,
    run: Option<&Run>,
    covered: Share,
    drawing: Option<&Markup>,
) -> Markup {
    let path = Vec::from_iter(planned.transitions().map(|id| id.index().to_string()));
    let standings = run
        .is_some()
        .then(|| String::from_iter(standings_along(model, planned, run).into_iter().map(Standing::sign)));
    // No argument's text has a `;` in it.
    let has_arguments = !planned.scenario.trace().arguments.is_empty();
    let arguments = has_arguments.then(|| arguments(&planned.scenario).join(";"));
    html! {
        tr data-failed[run.is_some_and(|run| !run.failed_attempts.is_empty())] {
            td {
                label title=(planned.name) {
                    input type="radio" name="scenario" value={ "s-" (planned.short_id) } data-path=(path.join(" "))
                        data-signs=[standings] data-arguments=[arguments];
                    (title(planned))
                }
                template.detail { (detail(model, wording, planned, run)) }
                @if let Some(drawing) = drawing { template.drawing { (drawing) } }
            }
            td { (covered) }
            td { (time(planned.cost())) }
            @if let Some(run) = run {
                td { (run.time.map(measured).unwrap_or_default()) }
                td { (verdict(run.verdict)) }
            }
        }
    }
}

fn detail(model: &Model, wording: &Wording<'_>, planned: &Planned<'_>, run: Option<&Run>) -> Markup {
    let mut adds = planned.adds.clone();
    // The path shows the transitions anyway, so they come last.
    adds.sort_by_key(|&goal| (matches!(goal, Goal::Transition(_)), goal));
    html! {
        h3 { (planned.name) }
        p.hint {
            (count(planned.steps().count(), "step")) ", cost " (time(planned.cost()))
            @if planned.risk() > Risk::ZERO { ", risk " (planned.risk()) }
            @if let Some(inputs) = inputs(&planned.scenario) { ", " (inputs) }
        }
        @for attempt in run.iter().flat_map(|run| &run.failed_attempts) { (stop(model, wording, attempt)) }
        @if let Some(run) = run && run.verdict == Verdict::NotReached && let Some(why) = &run.not_reached {
            p.caveat { "Not reached: " (why) }
        }
        ol.steps aria-label="Steps" {}
        h4 { "What it adds" }
        @if adds.is_empty() { p { "No new goal: it runs known steps in another context." } }
        ul { @for goal in adds { li { (wording.phrase(&goal.describe(model))) } } }
    }
}

/// A failure in a scenario's list. Where no planned step is to blame, it brings the steps that did run.
fn stop(model: &Model, wording: &Wording<'_>, attempt: &FailedAttempt) -> Markup {
    let from = attempt.transition.map(|id| model[id].from.index());
    html! {
        div.stop data-step=[attempt.position] data-transition=[attempt.transition.map(|id| id.index())] data-nodes=[from] {
            strong.failing { "Failed " (wording.place(attempt)) }
            @if attempt.position.is_none() && !attempt.steps.is_empty() { pre.taken { (attempt.steps.join("\n")) } }
            (failures::cause(attempt))
        }
    }
}

/// A transition in a scenario's list. One that is neither a step nor an outcome only lights the diagram.
fn step(model: &Model, wording: &Wording<'_>, id: TransitionId) -> Markup {
    let transition = &model[id];
    let from = transition.from;
    let to = transition.to;
    let name = transition.action.map(|action| &model[action].name).or(transition.label.as_ref());
    let label = transition.action.map(|action| wording.action(action)).or(wording.transition(id));
    html! {
        li.step[transition.action.is_some()] hidden[transition.action.is_none() && transition.label.is_none()]
            data-nodes={ (from.index()) " " (to.index()) } data-name=[name]
            data-label=[label] {
            @if let Some(action) = transition.action {
                b { (wording.action(action)) }
                @if model.kind == Kind::Lts { " → " (wording.node(to)) }
                @if let Some(output) = &transition.output {
                    ", answers " @if output.is_empty() { "nothing" } @else { q { (output) } }
                }
                @if transition.risk > Risk::ZERO { " " small { "risk " (transition.risk) } }
                @if let Some(doc) = informative_doc(wording.action(action), &model[action].doc) { " " small { "— " (doc) } }
            } @else if let Some(outcome) = wording.transition(id) {
                (wording.node(from)) ": " (outcome)
            }
            @if model.is_choice_of_system(id) { " " small { "(the system chooses)" } }
        }
    }
}

fn legend(report: &Report<'_>, highest_risk: Risk) -> Markup {
    html! {
        @if highest_risk > Risk::ZERO {
            span.shades { "risk 0" @for shade in 0..=SHADES { i data-shade=(shade) {} } (highest_risk) }
        }
        @for (part, _) in report.split() {
            @if part != Standing::Covered && report.standings.transitions.contains(&part) { (badge(part, part.word())) }
        }
        span #stopped-key .failing { "this scenario stopped here" }
    }
}

fn tools(has_whole: bool) -> Markup {
    html! {
        span.tools {
            @if has_whole { button #clear type="button" { "Overview" } }
            button #smaller type="button" aria-label="Zoom out" { "−" }
            button #larger type="button" aria-label="Zoom in" { "+" }
            button #fit type="button" { "Fit" }
            button #full type="button" { "Full screen" }
        }
    }
}
