//! Which scenario comes next. Each order has a version for listed scenarios and one for a graph's paths.

mod best;
mod listed;
mod search;
mod value;

use num_bigint::BigUint;

use crate::derive::Scenarios;
use crate::graph::Path;
use crate::machine::hash::Rng;
use crate::options::Order;
use crate::{Error, Map, Risk, Scenario, Set, Space};

/// Paths that an order puts first, because each adds something.
type Lead<'s> = Box<dyn Iterator<Item = Result<Path, Error>> + 's>;

impl<'m> Space<'m> {
    /// Every scenario, in this order. Each is worked out as it is asked for, so the space may be of any size.
    /// An error, which says that the work is past a limit, is the last item.
    pub fn order(&self, order: Order) -> impl Iterator<Item = Result<Scenario<'m>, Error>> {
        self.order_after(order, &[])
    }

    /// The order that follows `pins`, without them. They must be scenarios of the same model.
    pub fn order_after<'s>(
        &'s self,
        order: Order,
        pins: &[Scenario<'m>],
    ) -> impl Iterator<Item = Result<Scenario<'m>, Error>> + use<'s, 'm> {
        let pins = Vec::from_iter(pins.iter().map(|pin| self.path(pin)));
        self.ordered_paths(order, &pins).map(|path| Ok(self.scenario(&path?)))
    }

    pub(crate) fn ordered_paths<'s>(
        &'s self,
        order: Order,
        pins: &[Path],
    ) -> impl Iterator<Item = Result<Path, Error>> + use<'s, 'm> {
        let (model, graph) = (self.model, self.explored.graph());
        let scores = match order {
            Order::TotalCoverage | Order::AdditionalCoverage => vec![Risk::ONE; model.risks.len()],
            _ => model.risks.clone(),
        };
        let mut unscored = scores.clone();
        pins.iter()
            .flat_map(|pin| graph.risk_ids(pin))
            .for_each(|risk_id| unscored[risk_id.index()] = Risk::ZERO);
        let is_additional = matches!(order, Order::AdditionalRisk | Order::AdditionalCoverage);

        let lead: Lead<'s> = match (&self.scenarios, order) {
            (scenarios, Order::RiskPerCost) => match (value::Value::new(self, pins), scenarios) {
                (Ok(value), Scenarios::Paths(dag)) => Box::new(search::Search::new(self, dag, value)),
                (Ok(value), Scenarios::Listed(list)) => Box::new(listed::risk_per_cost(self, list, value)),
                (Err(error), _) => Box::new(std::iter::once(Err(error))),
            },
            (Scenarios::Paths(dag), _) if is_additional => Box::new(best::additional(self, dag, unscored)),
            (Scenarios::Listed(list), _) if is_additional => {
                Box::new(listed::additional(self, list, unscored))
            }
            _ => Box::new(std::iter::empty()),
        };
        let scores = if is_additional { model.risks.clone() } else { scores };
        let mut rest = std::iter::once_with(move || -> Box<dyn Iterator<Item = Path> + 's> {
            match (&self.scenarios, order) {
                (_, Order::Random { seed }) => Box::new(self.shuffled(seed)),
                (Scenarios::Paths(dag), _) => Box::new(best::Ranked::new(dag, scores)),
                (Scenarios::Listed(list), _) => Box::new(listed::ranked(graph, list, &scores)),
            }
        })
        .flatten();

        let mut given = Some(Set::from_iter(pins.iter().cloned()));
        let mut lead = lead.fuse();
        std::iter::from_fn(move || {
            let path = match lead.next() {
                Some(Ok(path)) => {
                    given.as_mut()?.insert(path.clone());
                    path
                }
                Some(Err(error)) => return given.take().map(|_| Err(error)),
                None => given.as_ref().and_then(|given| rest.find(|path| !given.contains(path)))?,
            };
            Some(Ok(path))
        })
    }

    /// A Fisher-Yates shuffle of the positions, which stores only those that have been swapped.
    fn shuffled(&self, seed: u64) -> impl Iterator<Item = Path> {
        let (mut rng, mut left, mut swapped) = (Rng(seed), self.size(), Map::<BigUint, BigUint>::default());
        std::iter::from_fn(move || {
            let drawn = (left != BigUint::ZERO).then(|| random_below(&mut rng, &left))?;
            left -= 1u8;
            let last = swapped.get(&left).unwrap_or(&left).clone();
            let position = swapped.insert(drawn.clone(), last).unwrap_or(drawn);
            Some(match &self.scenarios {
                Scenarios::Paths(dag) => dag.path_at(position),
                Scenarios::Listed(list) => list[usize::try_from(position).ok()?].clone(),
            })
        })
    }
}

/// A number below `bound`. The 64 spare bits put the remainder's bias below 2^-64.
fn random_below(rng: &mut Rng, bound: &BigUint) -> BigUint {
    let words = bound.bits() / 64 + 2;
    BigUint::from_bytes_le(&Vec::from_iter((0..words).flat_map(|_| rng.next_u64().to_le_bytes()))) % bound
}
