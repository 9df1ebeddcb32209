//! Drops redundant scenarios, after Cartaxo, Neto and Machado, with no matrix.
//!
//! The paper takes a most similar pair and drops its shorter scenario. That is the scenario which is most
//! similar to one at least as long, so a heap of scenarios by that similarity gives the same result. It only
//! falls as others go, so an entry is looked at again only when it is on top and its partner has gone.

mod trie;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::limits::Meter;
use crate::machine::hash::Rng;
use crate::options::{Rule, Select};
use crate::{Error, Model, Risk, Scenario, ScenarioId, Set, Span};
use trie::Trie;

/// A scenario that `select` dropped, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dropped<'m> {
    /// The scenario.
    pub scenario: Scenario<'m>,
    /// The most similar one that was still there, and their similarity. `None` for `random`.
    pub like: Option<(ScenarioId, f64)>,
}

/// Each dropped scenario's position, with its partner's and their similarity.
type Drops = Vec<(usize, Option<(usize, f64)>)>;

pub(crate) fn select<'m>(
    model: &Model,
    list: Vec<Scenario<'m>>,
    select: Select,
) -> Result<(Vec<Scenario<'m>>, Vec<Dropped<'m>>), Error> {
    let keep = usize::try_from(select.keep.of(&list.len().into())).unwrap_or(usize::MAX);
    if keep == 0 {
        return Err(Error::options(
            Span::default(),
            format!("`{select}` keeps no scenario"),
            "keep at least one",
        ));
    }
    let ids = Vec::from_iter(list.iter().map(Scenario::id));
    let lots = Vec::from_iter(ids.iter().map(|id| lot(*id, select.seed)));
    let surplus = list.len().saturating_sub(keep);
    let drops = if select.rule == Rule::Random || surplus == 0 {
        let mut drops = Drops::from_iter((0..list.len()).map(|index| (index, None)));
        drops.sort_by_key(|&(index, _)| lots[index]);
        drops.truncate(surplus);
        drops
    } else {
        most_similar(model, &list, &lots, surplus, select.rule == Rule::Diverse)?
    };
    let mut list = Vec::from_iter(list.into_iter().map(Some));
    let dropped = drops.into_iter().filter_map(|(index, like)| {
        Some(Dropped {
            scenario: list[index].take()?,
            like: like.map(|(other, similarity)| (ids[other], similarity)),
        })
    });
    let dropped = dropped.collect();
    Ok((list.into_iter().flatten().collect(), dropped))
}

/// A number that orders ids without bias, and differently for each seed.
fn lot(id: ScenarioId, seed: u64) -> u64 {
    Rng(id.0 ^ Rng(seed).next_u64()).next_u64()
}

fn most_similar(
    model: &Model,
    list: &[Scenario<'_>],
    lots: &[u64],
    surplus: usize,
    spares: bool,
) -> Result<Drops, Error> {
    let mut trie = Trie::new(model, list, lots, Meter::new(&model.limits));
    // `diverse` may drop the longer of a pair, so it asks for partners of any length, and starts with the shortest.
    let mut turns = Vec::from_iter(0..list.len());
    turns.sort_by_cached_key(|&index| (spares.then(|| (list[index].len(), list[index].risk())), lots[index]));
    let mut uses = spares.then(|| {
        Uses::new(model.transitions.len(), list, |scenario| {
            scenario.transitions().map(|id| id.index()).collect()
        })
    });

    let mut queue = BinaryHeap::with_capacity(list.len());
    let mut turn_of = vec![0; list.len()];
    turns.iter().enumerate().for_each(|(turn, &index)| turn_of[index] = turn);
    // The bits of floats that are not negative sort as the floats do.
    let entry = |index: usize, (partner, similarity): (usize, f64)| {
        (similarity.to_bits(), Reverse(turn_of[index]), partner)
    };
    for index in trie.scenarios() {
        queue.extend(trie.nearest(index, !spares, 1.0)?.map(|nearest| entry(index, nearest)));
    }
    let mut drops = Drops::new();
    while drops.len() < surplus
        && let Some((similarity, Reverse(turn), partner)) = queue.pop()
    {
        let (index, similarity) = (turns[turn], f64::from_bits(similarity));
        if uses.as_ref().is_some_and(|uses| uses.only_by(&list[index]).next().is_some()) {
            continue;
        }
        if trie.has(partner) {
            trie.remove(index);
            uses.iter_mut().for_each(|uses| uses.remove(&list[index]));
            drops.push((index, Some((partner, similarity))));
        } else {
            queue.extend(trie.nearest(index, !spares, similarity)?.map(|nearest| entry(index, nearest)));
        }
    }
    if let Some(mut transitions) = uses.filter(|_| drops.len() < surplus) {
        // Each scenario is now the last through some transition: give up the least risk, then the fewest transitions.
        let left = Vec::from_iter((0..list.len()).filter(|&index| trie.has(index)));
        let mut actions = Uses::new(model.risks.len(), left.iter().map(|&index| &list[index]), |scenario| {
            scenario.risk_ids().map(|id| id.index()).collect()
        });
        let mut queue = BinaryHeap::from_iter(
            left.into_iter().map(|index| Reverse(((Risk::ZERO, 0), lots[index], index))),
        );
        while drops.len() < surplus
            && let Some(Reverse((bound, lot, index))) = queue.pop()
        {
            let scenario = &list[index];
            let loss = (
                actions.only_by(scenario).map(|action| model.risks[action]).sum(),
                transitions.only_by(scenario).count(),
            );
            if loss > bound {
                queue.push(Reverse((loss, lot, index)));
                continue;
            }
            drops.push((index, trie.nearest(index, false, 1.0)?));
            trie.remove(index);
            actions.remove(scenario);
            transitions.remove(scenario);
        }
    }
    Ok(drops)
}

/// How many scenarios pass each transition, or each action.
struct Uses {
    counts: Vec<u32>,
    passed: fn(&Scenario<'_>) -> Set<usize>,
}

impl Uses {
    fn new<'a, 'm: 'a>(
        size: usize,
        list: impl IntoIterator<Item = &'a Scenario<'m>>,
        passed: fn(&Scenario<'_>) -> Set<usize>,
    ) -> Self {
        let mut counts = vec![0; size];
        list.into_iter().flat_map(passed).for_each(|item| counts[item] += 1);
        Self { counts, passed }
    }

    fn only_by(&self, scenario: &Scenario<'_>) -> impl Iterator<Item = usize> + use<'_> {
        (self.passed)(scenario).into_iter().filter(|&item| self.counts[item] == 1)
    }

    fn remove(&mut self, scenario: &Scenario<'_>) {
        (self.passed)(scenario).into_iter().for_each(|item| self.counts[item] -= 1);
    }
}
