//! Which scenario comes next. Each order has a version for listed scenarios and one for a graph's paths.

mod best;
mod fill;
mod listed;
mod search;
mod value;

use num_bigint::BigUint;

use crate::derive::Scenarios;
use crate::graph::Path;
use crate::machine::hash::Rng;
use crate::options::Order;
use crate::{Cost, Error, Map, Risk, Scenario, Set, Space};

/// Paths that an order puts first, because each adds something.
type Prefix<'s> = Box<dyn Iterator<Item = Result<Path, Error>> + 's>;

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
        let pins = Vec::from_iter(pins.iter().filter_map(|pin| self.find_path(pin)));
        self.ordered_paths(order, &pins).map(|path| Ok(self.scenario(&path?)))
    }

    pub(crate) fn ordered_paths<'s>(
        &'s self,
        order: Order,
        pins: &[Path],
    ) -> impl Iterator<Item = Result<Path, Error>> + use<'s, 'm> {
        let mut prefix = self.greedy_prefix(order, pins).fuse();
        // The rest is often not needed, so it is set up only when it is first asked for.
        let mut rest = std::iter::once_with(move || self.all_paths(order)).flatten();
        let mut yielded = Set::from_iter(pins.iter().cloned());
        let mut has_failed = false;
        std::iter::from_fn(move || {
            if has_failed {
                return None;
            }
            match prefix.next() {
                Some(Ok(path)) => {
                    yielded.insert(path.clone());
                    Some(Ok(path))
                }
                Some(Err(error)) => {
                    has_failed = true;
                    Some(Err(error))
                }
                None => rest.find(|path| !yielded.contains(path)).map(Ok),
            }
        })
    }

    /// Any paths of the graph, as `risk_per_cost` orders them after `pins`.
    pub(crate) fn in_order(&self, paths: Set<Path>, pins: &[Path]) -> Result<Set<Path>, Error> {
        let list = self.explored.cheapest_first(paths.into_iter().collect());
        let prefix = listed::risk_per_cost(self, &list, value::Value::new(self, pins)?, Cost(u64::MAX));
        let mut ordered = prefix.collect::<Result<Set<Path>, Error>>()?;
        ordered.extend(listed::ranked(self.explored.graph(), &list, &self.model.risks));
        Ok(ordered)
    }

    /// The paths that each add something to the pins and to those before them. Only greedy orders have any.
    fn greedy_prefix<'s>(&'s self, order: Order, pins: &[Path]) -> Prefix<'s> {
        match order {
            Order::RiskPerCost => {
                let value = match value::Value::new(self, pins) {
                    Ok(value) => value,
                    Err(error) => return Box::new(std::iter::once(Err(error))),
                };
                match &self.scenarios {
                    Scenarios::Paths(dag) => Box::new(search::Search::new(self, dag, value)),
                    Scenarios::Listed(list) => listed::risk_per_cost(self, list, value, Cost(u64::MAX)),
                }
            }
            Order::AdditionalRisk | Order::AdditionalCoverage => {
                let mut scores = self.scores(order == Order::AdditionalCoverage);
                for pin in pins {
                    for action in self.explored.graph().risk_ids(pin) {
                        scores[action] = Risk::ZERO;
                    }
                }
                match &self.scenarios {
                    Scenarios::Paths(dag) => Box::new(best::additional(self, dag, scores)),
                    Scenarios::Listed(list) => listed::additional(self, list, scores),
                }
            }
            _ => Box::new(std::iter::empty()),
        }
    }

    /// Every path, as the order has them after its greedy prefix.
    fn all_paths(&self, order: Order) -> Box<dyn Iterator<Item = Path> + '_> {
        if let Order::Random { seed } = order {
            return Box::new(self.shuffled(seed));
        }
        let scores = self.scores(order == Order::TotalCoverage);
        match &self.scenarios {
            Scenarios::Paths(dag) => Box::new(best::Ranked::new(dag, scores)),
            Scenarios::Listed(list) => Box::new(listed::ranked(self.explored.graph(), list, &scores)),
        }
    }

    /// What each action scores: its risk, or for coverage, one.
    fn scores(&self, for_coverage: bool) -> Vec<Risk> {
        if for_coverage { vec![Risk::ONE; self.model.risks.len()] } else { self.model.risks.clone() }
    }

    /// A Fisher-Yates shuffle of the positions, which stores only those that have been swapped.
    fn shuffled(&self, seed: u64) -> impl Iterator<Item = Path> {
        let mut rng = Rng(seed);
        let mut left = self.size();
        let mut swapped = Map::<BigUint, BigUint>::default();
        std::iter::from_fn(move || {
            if left == BigUint::ZERO {
                return None;
            }
            let drawn = random_below(&mut rng, &left);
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
