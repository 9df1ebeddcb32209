//! The chart of risk covered against cost, with the table that is also its legend.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use maud::{Markup, html};
use ritedap_core::Cost;
use ritedap_core::text::join;

use crate::figures::time;
use crate::report::Report;
use crate::report::curves::Curves;

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 240.0;
/// The distance between curves that agree.
const LANE: f64 = 2.6;
const MAX_TICKS: u64 = 7;

pub(super) fn section(report: &Report<'_>) -> Markup {
    let rows = html! {
        @for (index, curve) in report.curves.all.iter().enumerate() {
            @let (name, meaning) = report.order_name(curve.order);
            tr data-order=(index) {
                td {
                    label {
                        input type="radio" autocomplete="off" name="order" value=(name) checked[index == 0];
                        (key(index)) (name) " " small { (meaning) }
                    }
                }
                @for cell in report.order_cells(curve) { td { (cell) } }
            }
        }
    };
    html! {
        section #orders {
            h2 { "What the time buys" }
            p { (report.cost_summary()) }
            p.hint {
                "An order decides which scenario runs next. The sooner its curve rises, the more a short run covers. "
                "Curves that agree are drawn side by side. "
                "For exact figures, point at the chart or use the arrow keys on it."
            }
            div.orders {
                div {
                    (chart(report))
                    (readout(report))
                }
                div role="radiogroup" aria-label="Orders" { (super::table(&report.order_heads(), rows)) }
            }
            template #readings { (readings(report)) }
        }
    }
}

/// The script fills in the time and the shares.
fn readout(report: &Report<'_>) -> Markup {
    html! {
        div #readout {
            p { "Covered after " time {} ":" }
            @for (index, curve) in report.curves.all.iter().enumerate() {
                span { (key(index)) b {} " " (curve.order.name()) }
            }
        }
    }
}

fn key(index: usize) -> Markup {
    html! { svg.key viewBox="0 0 36 10" aria-hidden="true" { path.curve data-order=(index) d="M0 5H36" {} } }
}

/// What every order has covered, at each place where the chart can be read: where a curve rises or ends, and at the
/// budget. Of those within one unit of its width, the last stands for all.
fn readings(report: &Report<'_>) -> Markup {
    let curves = &report.curves;
    let rises = curves.all.iter().flat_map(|curve| &curve.points).map(|point| point.cost);
    let ends = curves.all.iter().map(|curve| curve.end);
    let budget = curves.budget.map(|budget| budget.min(curves.horizon));
    let mut costs = BTreeMap::new();
    for cost in BTreeSet::from_iter(rises.chain(ends).chain(budget)) {
        costs.insert(x(cost, curves.horizon).ceil() as u32, cost);
    }
    // The page opens on the budget, or else on the time that its summary names.
    let own = &curves.all[0];
    let first = budget.or(own.reaching(90).map(|point| point.cost)).unwrap_or(own.end);
    let first = costs.values().copied().find(|&cost| cost >= first);
    html! {
        @for cost in costs.into_values() {
            @let shares = curves.all.iter().map(|curve| curve.at(cost).map_or("unknown".to_owned(), |share| share.to_string()));
            data value=(x(cost, curves.horizon)) data-shares=(join(shares, " ")) data-first[Some(cost) == first] { (time(cost)) }
        }
    }
}

fn chart(report: &Report<'_>) -> Markup {
    let curves = &report.curves;
    let x = |cost: Cost| x(cost, curves.horizon);
    let measure = curves.all[0].points[0].covered.measure();
    html! {
        svg.chart viewBox={ "-56 -26 " (WIDTH + 84.0) " " (HEIGHT + 78.0) }
            tabindex="0" role="slider" aria-label="Declared cost" aria-valuemin="0" aria-valuemax=(WIDTH) aria-valuenow="0" {
            @for percent in [0, 25, 50, 75, 100] {
                @let y = y(f64::from(percent) / 100.0);
                path.grid d={ "M0 " (y) "H" (WIDTH) } {}
                text x="-6" y=(y + 4.0) text-anchor="end" { (percent) "%" }
            }
            @for tick in ticks(curves.horizon) {
                path.grid d={ "M" (x(tick)) " " (HEIGHT) "v16" } {}
                text x=(x(tick)) y=(HEIGHT + 28.0) text-anchor="middle" { (time(tick)) }
            }
            text x=(WIDTH / 2.0) y=(HEIGHT + 46.0) text-anchor="middle" { "declared cost" }
            text transform={ "translate(-45 " (HEIGHT / 2.0) ") rotate(-90)" } text-anchor="middle" { (measure) " covered" }
            // The plan's own curve comes last, and so lies on top.
            @for (index, path) in staircases(curves).iter().enumerate().rev() {
                path.curve data-order=(index) d=(path) {}
            }
            path #cursor d={ "M0 0V" (HEIGHT) } {}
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

/// The path of each curve. A scenario covers nothing until it has ended, so a curve rises in steps. Where it would
/// hide an earlier curve, it runs just below or after that.
fn staircases(curves: &Curves) -> Vec<String> {
    let mut columns = Lanes::default();
    let mut levels = Lanes::default();
    let mut paths = Vec::new();
    for (order, curve) in curves.all.iter().enumerate() {
        let mut right = 0.0;
        let mut top = levels.place(HEIGHT, order);
        let mut path = format!("M0 {top}");
        for point in &curve.points[1..] {
            // Giving way must not make a curve fall, or turn back.
            right = columns.place(x(point.cost, curves.horizon), order).max(right);
            top = levels.place(y(point.covered.fraction()), order).min(top);
            path += &format!("H{right}V{top}");
        }
        paths.push(format!("{path}H{}", x(curve.end, curves.horizon).max(right)));
    }
    paths
}

/// Which orders have a line at each coordinate.
#[derive(Default)]
struct Lanes(BTreeMap<u32, BTreeSet<usize>>);

impl Lanes {
    /// The coordinate, moved on by one lane for each earlier order that has a line there.
    fn place(&mut self, coordinate: f64, order: usize) -> f64 {
        let orders = self.0.entry(coordinate.round() as u32).or_default();
        orders.insert(order);
        tenths(coordinate + LANE * (orders.len() - 1) as f64)
    }
}

fn x(cost: Cost, horizon: Cost) -> f64 {
    tenths(WIDTH * (cost.seconds() / horizon.seconds().max(1e-6)).min(1.0))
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
