//! Risk covered against cost, for every order.

use ritedap_core::options::{Budget, Order};
use ritedap_core::{Cost, Error, Plan, Scenario, Space};

use crate::figures::{Share, Tally, Weight};

/// An order is followed no further than this. A space may be endless in practice, and scenarios may be free.
const MAX_SCENARIOS: usize = 20_000;

/// The shares whose cost a report states.
pub(super) const MILESTONES: [u8; 3] = [50, 90, 100];

pub(super) struct Curves {
    /// The plan's own order, and then the others.
    pub all: Vec<Curve>,
    /// Where they end: the cost of the plan without its budget.
    pub horizon: Cost,
    /// Where the budget ends, if there is one.
    pub budget: Option<Cost>,
    /// What all scenarios cover together, which no order can pass.
    pub ceiling: Share,
}

pub(super) struct Curve {
    pub order: Order,
    /// The start, and each end of a scenario that covered more.
    pub points: Vec<Point>,
    /// How far it is known. That is the horizon, unless a limit came first.
    pub end: Cost,
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub cost: Cost,
    pub covered: Share,
}

impl Curves {
    pub fn of(plan: &Plan<'_>) -> Result<Self, Error> {
        let options = plan.options();
        let budget = match options.budget {
            None | Some(Budget::All) => None,
            Some(Budget::Cost(cost)) => Some(cost),
            Some(_) => Some(plan.cost()),
        };
        let mut horizon = plan.cost();
        if budget.is_some()
            && let Some(cost) = unbudgeted(plan)
        {
            horizon = horizon.max(cost);
        }
        let space = plan.explored().space(options)?;
        let others = Order::ALL.into_iter().filter(|order| order.name() != options.order.name());
        let orders = [options.order].into_iter().chain(others);
        Ok(Self {
            all: orders.map(|order| Curve::of(plan, &space, order, horizon)).collect(),
            horizon,
            budget,
            ceiling: ceiling(plan, &space),
        })
    }
}

fn ceiling(plan: &Plan<'_>, space: &Space<'_>) -> Share {
    let mut taken = space.transitions();
    // A pin, or a scenario that was kept, may lie outside the space.
    taken.extend(plan.scenarios().iter().flat_map(|planned| planned.transitions()));
    let weight = Weight { transitions: taken.len(), risk: plan.model().risk_of(taken) };
    weight.share_of(Weight::of(plan.model()))
}

/// Whether a share is at least this percentage, without rounding up.
pub(super) fn reaches(share: Share, percent: u8) -> bool {
    match percent {
        100 => share.is_whole(),
        _ => share.fraction() >= f64::from(percent) / 100.0,
    }
}

/// The cost of the plan without its budget. Where that is too large to plan, the default order's stands in:
/// it ends when its goals are met.
fn unbudgeted(plan: &Plan<'_>) -> Option<Cost> {
    for order in [plan.options().order, Order::default()] {
        let mut options = plan.options().clone();
        options.order = order;
        options.budget = None;
        options.require = Vec::new();
        if let Ok(whole) = plan.explored().plan(&options) {
            return Some(whole.cost());
        }
    }
    None
}

impl Curve {
    fn of<'m>(plan: &Plan<'m>, space: &Space<'m>, order: Order, horizon: Cost) -> Self {
        // Scenarios that were kept from a snapshot need not be those that their order would choose now.
        let is_kept = plan.fresh_cost().is_some() && order.name() == plan.options().order.name();
        let first = plan.scenarios().iter().filter(|planned| is_kept || planned.pin.is_some());
        let first: Vec<Scenario<'m>> = first.map(|planned| planned.scenario.clone()).collect();
        let scenarios = first.iter().cloned().map(Ok).chain(space.order_after(order, &first));

        let mut tally = Tally::new(plan.model());
        let start = Point { cost: Cost::ZERO, covered: tally.covered() };
        let mut curve = Self { order, points: vec![start], end: horizon };
        for (index, scenario) in scenarios.enumerate() {
            let scenario = match scenario {
                Ok(scenario) if index < MAX_SCENARIOS => scenario,
                _ => {
                    curve.end = tally.spent;
                    break;
                }
            };
            let is_new = tally.add(&scenario);
            if tally.spent > horizon {
                break;
            }
            if is_new {
                curve.points.push(Point { cost: tally.spent, covered: tally.covered() });
            }
            if tally.covered().is_whole() {
                break;
            }
        }
        curve
    }

    /// What this cost buys, if the curve is known that far.
    pub fn at(&self, cost: Cost) -> Option<Share> {
        if cost > self.end {
            return None;
        }
        self.points.iter().rfind(|point| point.cost <= cost).map(|point| point.covered)
    }

    /// The first point that covers this percentage.
    pub fn reaching(&self, percent: u8) -> Option<Point> {
        self.points.iter().copied().find(|point| reaches(point.covered, percent))
    }
}
