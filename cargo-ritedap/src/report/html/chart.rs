//! The chart of risk covered against cost, with the table that is also its legend.

use std::time::Duration;

use maud::{Markup, html};
use ritedap_core::Cost;

use crate::figures::time;
use crate::report::Report;
use crate::report::curves::Curve;

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 240.0;
const MAX_TICKS: u64 = 7;

pub(super) fn section(report: &Report<'_>) -> Markup {
    let rows = html! {
        @for (index, curve) in report.curves.all.iter().enumerate() {
            @let (name, meaning) = report.order_name(curve.order);
            tr data-order=(index) {
                td {
                    svg.key viewBox="0 0 36 10" aria-hidden="true" { path.curve data-order=(index) d="M0 5H36" {} }
                    (name) " " small { (meaning) }
                }
                @for cell in report.order_cells(curve) { td { (cell) } }
            }
        }
    };
    html! {
        section #orders {
            h2 { "What the time buys" }
            p { (report.cost_summary()) }
            div.orders { (chart(report)) (super::table(&report.order_heads(), rows)) }
        }
    }
}

fn chart(report: &Report<'_>) -> Markup {
    let curves = &report.curves;
    let x = |cost: Cost| tenths(WIDTH * (cost.seconds() / curves.horizon.seconds().max(1e-6)).min(1.0));
    let measure = curves.all[0].points[0].covered.measure();
    html! {
        svg.chart viewBox={ "-56 -26 " (WIDTH + 84.0) " " (HEIGHT + 70.0) } role="img" aria-label=(report.cost_summary()) {
            @for percent in [0, 25, 50, 75, 100] {
                @let y = y(f64::from(percent) / 100.0);
                path.grid d={ "M0 " (y) "H" (WIDTH) } {}
                text x="-6" y=(y + 4.0) text-anchor="end" { (percent) "%" }
            }
            @for tick in ticks(curves.horizon) {
                path.grid d={ "M" (x(tick)) " " (HEIGHT) "v5" } {}
                text x=(x(tick)) y=(HEIGHT + 18.0) text-anchor="middle" { (time(tick)) }
            }
            text x=(WIDTH / 2.0) y=(HEIGHT + 38.0) text-anchor="middle" { "declared cost" }
            text transform={ "translate(-45 " (HEIGHT / 2.0) ") rotate(-90)" } text-anchor="middle" { (measure) " covered" }
            // The plan's own curve comes last, and so lies on top.
            @for (index, curve) in curves.all.iter().enumerate().rev() {
                path.curve data-order=(index) d=(staircase(curve, x)) { title { (curve.order.name()) } }
            }
            @if let Some(budget) = curves.budget {
                @let anchor = if x(budget) > WIDTH * 0.8 { "end" } else { "middle" };
                g.budget {
                    path d={ "M" (x(budget)) " -8V" (HEIGHT) } {}
                    text x=(x(budget)) y="-13" text-anchor=(anchor) {
                        "budget: " (time(budget)) @if budget > curves.horizon { ", more than the plan needs" }
                    }
                }
            }
        }
    }
}

/// A scenario covers nothing until it has ended, so the curve rises in steps.
fn staircase(curve: &Curve, x: impl Fn(Cost) -> f64) -> String {
    let steps =
        curve.points.iter().map(|point| format!("H{}V{}", x(point.cost), y(point.covered.fraction())));
    format!("M0 {HEIGHT}{}H{}", String::from_iter(steps), x(curve.end))
}

fn y(fraction: f64) -> f64 {
    tenths(HEIGHT * (1.0 - fraction))
}

fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

/// Round times from zero to the horizon.
fn ticks(horizon: Cost) -> impl Iterator<Item = Cost> {
    const SECOND: u64 = 1_000_000;
    let decimal =
        |unit: u64, powers| (0..powers).flat_map(move |power| [1, 2, 5].map(|n| n * unit * 10u64.pow(power)));
    let clock = [SECOND, 60 * SECOND].into_iter().flat_map(|unit| [1, 2, 5, 10, 15, 30].map(|n| n * unit));
    let micros = Duration::from(horizon).as_micros() as u64;
    let mut steps = decimal(1, 6).chain(clock).chain(decimal(3600 * SECOND, 10));
    let step = steps.find(|step| micros / step < MAX_TICKS).unwrap_or(u64::MAX);
    (0..=micros / step).map(move |index| Duration::from_micros(index * step).into())
}
