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
use trie::{Nearest, Trie};

/// A scenario that `select` dropped, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dropped<'m> {
    /// The scenario.
    pub scenario: Scenario<'m>,
    /// The most similar one that was still there, and their similarity. `None` for `random`.
    pub like: Option<(ScenarioId, f64)>,
}

pub(crate) struct Selection<'m> {
    pub kept: Vec<Scenario<'m>>,
    /// In the order of dropping.
    pub dropped: Vec<Dropped<'m>>,
}

/// The position of a scenario to drop, and the one that makes it redundant.
struct Removal {
    index: usize,
    like: Option<Nearest>,
}

pub(crate) fn select<'m>(
    model: &Model,
    list: Vec<Scenario<'m>>,
    select: Select,
) -> Result<Selection<'m>, Error> {
    let keep = usize::try_from(select.keep.of(&list.len().into())).unwrap_or(usize::MAX);
    if keep == 0 {
        return Err(Error::options(
            Span::default(),
            format!("`{select}` keeps no scenario"),
            "keep at least one",
        ));
    }
    let ids = Vec::from_iter(list.iter().map(Scenario::id));
    let tie_breaks = Vec::from_iter(ids.iter().map(|&id| tie_break(id, select.seed)));
    let surplus = list.len().saturating_sub(keep);
    let removals = if select.rule == Rule::Random || surplus == 0 {
        let mut shuffled = Vec::from_iter(0..list.len());
        shuffled.sort_by_key(|&index| tie_breaks[index]);
        shuffled[..surplus].iter().map(|&index| Removal { index, like: None }).collect()
    } else {
        let trie = Trie::new(model, &list, &tie_breaks, Meter::new(&model.limits));
        let mut selector =
            Selector { model, list: &list, tie_breaks: &tie_breaks, surplus, trie, removals: Vec::new() };
        if select.rule == Rule::Diverse {
            let passed = |scenario: &Scenario<'_>| scenario.transitions().map(|id| id.index()).collect();
            let mut transitions = Uses::new(model.transitions.len(), &list, passed);
            selector.drop_most_similar(Some(&mut transitions))?;
            selector.drop_least_loss(&mut transitions)?;
        } else {
            selector.drop_most_similar(None)?;
        }
        selector.removals
    };

    let mut slots = Vec::from_iter(list.into_iter().map(Some));
    let mut dropped = Vec::with_capacity(removals.len());
    for Removal { index, like } in removals {
        let scenario = slots[index].take().expect("a scenario is dropped only once");
        dropped.push(Dropped { scenario, like: like.map(|like| (ids[like.index], like.similarity)) });
    }
    Ok(Selection { kept: slots.into_iter().flatten().collect(), dropped })
}

/// A number that orders ids without bias, and differently for each seed.
fn tie_break(id: ScenarioId, seed: u64) -> u64 {
    Rng(id.0 ^ Rng(seed).next_u64()).next_u64()
}

struct Selector<'s> {
    model: &'s Model,
    list: &'s [Scenario<'s>],
    tie_breaks: &'s [u64],
    /// How many to drop.
    surplus: usize,
    /// Those that are left.
    trie: Trie,
    removals: Vec<Removal>,
}

/// A scenario with its most similar partner. The greatest is dropped first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    /// The bits of a float that is not negative, which sort as the floats do.
    similarity: u64,
    /// The scenario's place among equally similar ones.
    turn: Reverse<usize>,
    partner: usize,
}

/// What only one scenario covers.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Loss {
    risk: Risk,
    transitions: usize,
}

impl Selector<'_> {
    fn is_done(&self) -> bool {
        self.removals.len() >= self.surplus
    }

    /// Given the uses of `transitions`, this is `diverse`, which spares the last scenario through each.
    fn drop_most_similar(&mut self, mut transitions: Option<&mut Uses>) -> Result<(), Error> {
        let list = self.list;
        // `diverse` may drop the longer of a pair, so it asks for partners of any length, and starts with the shortest.
        let any_length = transitions.is_some();
        let mut by_turn = Vec::from_iter(0..list.len());
        if any_length {
            by_turn
                .sort_by_cached_key(|&index| (list[index].len(), list[index].risk(), self.tie_breaks[index]));
        } else {
            by_turn.sort_by_key(|&index| self.tie_breaks[index]);
        }
        let mut turn_of = vec![0; list.len()];
        for (turn, &index) in by_turn.iter().enumerate() {
            turn_of[index] = turn;
        }
        let pair = |index: usize, nearest: Nearest| Pair {
            similarity: nearest.similarity.to_bits(),
            turn: Reverse(turn_of[index]),
            partner: nearest.index,
        };

        let mut queue = BinaryHeap::with_capacity(list.len());
        for index in self.trie.scenarios() {
            if let Some(nearest) = self.trie.nearest(index, !any_length, 1.0)? {
                queue.push(pair(index, nearest));
            }
        }
        while !self.is_done()
            && let Some(Pair { similarity, turn: Reverse(turn), partner }) = queue.pop()
        {
            let index = by_turn[turn];
            let similarity = f64::from_bits(similarity);
            if let Some(transitions) = &transitions
                && transitions.only_by(&list[index]).next().is_some()
            {
                continue;
            }
            if self.trie.has(partner) {
                self.trie.remove(index);
                if let Some(transitions) = &mut transitions {
                    transitions.remove(&list[index]);
                }
                self.removals.push(Removal { index, like: Some(Nearest { index: partner, similarity }) });
            } else if let Some(nearest) = self.trie.nearest(index, !any_length, similarity)? {
                queue.push(pair(index, nearest));
            }
        }
        Ok(())
    }

    /// For when each scenario is the last through some transition: gives up the least risk, then the fewest
    /// transitions. A loss only grows, so one in the queue is a lower bound.
    fn drop_least_loss(&mut self, transitions: &mut Uses) -> Result<(), Error> {
        if self.is_done() {
            return Ok(());
        }
        let risks = &self.model.risks;
        let left = Vec::from_iter((0..self.list.len()).filter(|&index| self.trie.has(index)));
        let passed = |scenario: &Scenario<'_>| scenario.risk_ids().map(|id| id.index()).collect();
        let mut actions = Uses::new(risks.len(), left.iter().map(|&index| &self.list[index]), passed);
        let mut queue = BinaryHeap::new();
        for index in left {
            queue.push(Reverse((Loss::default(), self.tie_breaks[index], index)));
        }
        while !self.is_done()
            && let Some(Reverse((bound, tie_break, index))) = queue.pop()
        {
            let scenario = &self.list[index];
            let loss = Loss {
                risk: actions.only_by(scenario).map(|action| risks[action]).sum(),
                transitions: transitions.only_by(scenario).count(),
            };
            if loss > bound {
                queue.push(Reverse((loss, tie_break, index)));
                continue;
            }
            self.removals.push(Removal { index, like: self.trie.nearest(index, false, 1.0)? });
            self.trie.remove(index);
            actions.remove(scenario);
            transitions.remove(scenario);
        }
        Ok(())
    }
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
        for scenario in list {
            for item in passed(scenario) {
                counts[item] += 1;
            }
        }
        Self { counts, passed }
    }

    /// What no other scenario passes.
    fn only_by(&self, scenario: &Scenario<'_>) -> impl Iterator<Item = usize> + use<'_> {
        (self.passed)(scenario).into_iter().filter(|&item| self.counts[item] == 1)
    }

    fn remove(&mut self, scenario: &Scenario<'_>) {
        for item in (self.passed)(scenario) {
            self.counts[item] -= 1;
        }
    }
}
