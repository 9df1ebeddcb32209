//! Any two concurrent actions in both orders.
//!
//! No single edge meets such a goal. A scenario raises a flag when it runs an action in a fork's branch, and
//! lowers the fork's flags when it enters the fork anew. An action comes after each flag of another branch.

use fixedbitset::FixedBitSet;

use ritedap_machine::SiteId;

use super::Goal;
use crate::explore::StateGraph;
use crate::graph::{Edge, GoalId};
use crate::lower::Branch;
use crate::model::NodeKind;
use crate::{Map, Model, Set};

#[derive(Clone, Debug, Default)]
pub(crate) struct Races {
    flags: usize,
    by_site: Vec<Option<Racer>>,
}

/// What leaving one site does to the flags.
#[derive(Clone, Debug, Default)]
pub(crate) struct Racer {
    pub raises: Vec<usize>,
    pub lowers: Vec<usize>,
    rivals: Vec<(usize, GoalId)>,
}

impl Races {
    pub fn new(model: &Model, states: &StateGraph, mut intern: impl FnMut(Goal) -> GoalId) -> Self {
        let sites = &states.program.sites;
        let mut flags = Set::default();
        let mut runs = Vec::new();
        for (id, site) in SiteId::all(sites.len()).zip(sites) {
            let NodeKind::Action(action) = model[site.node].kind else { continue };
            for Branch { fork, index: branch } in
                std::iter::successors(states.branches[id], |branch| states.branches[branch.fork])
            {
                runs.push((id, flags.insert_full((fork, branch, action)).0));
            }
        }
        if flags.is_empty() {
            return Self::default();
        }
        let mut by_site = vec![None::<Racer>; sites.len()];
        let mut of_fork = Map::<SiteId, Map<usize, Vec<usize>>>::default();
        for (flag, &(fork, branch, _)) in flags.iter().enumerate() {
            of_fork.entry(fork).or_default().entry(branch).or_default().push(flag);
        }
        for (&fork, branches) in &of_fork {
            for &entry in &sites[fork].onward {
                by_site[entry].get_or_insert_default().lowers =
                    branches.values().flatten().copied().collect();
            }
        }
        for (site, flag) in runs {
            let (fork, branch, action) = flags[flag];
            let others =
                of_fork[&fork].iter().filter(|&(&other, _)| other != branch).flat_map(|(_, flags)| flags);
            let rivals = others.filter(|&&rival| flags[rival].2 != action);
            let racer = by_site[site].get_or_insert_default();
            racer.raises.push(flag);
            racer.rivals.extend(rivals.map(|&rival| (rival, intern(Goal::Before(flags[rival].2, action)))));
        }
        Self { flags: flags.len(), by_site }
    }

    pub fn no_flags(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.flags)
    }

    #[inline(always)]
    pub fn at(&self, states: &StateGraph, edge: &Edge) -> Option<&Racer> {
        if self.flags == 0 || edge.transition.is_none() {
            return None;
        }
        let exit = states.details[edge.origin as usize].choice.exit;
        self.by_site[states.program.exits[exit].from].as_ref()
    }
}

impl Racer {
    /// The goals that running here meets, each with the flag that makes it so.
    pub fn won(&self, flags: &FixedBitSet) -> impl Iterator<Item = (usize, GoalId)> {
        self.rivals.iter().copied().filter(|&(flag, _)| flags.contains(flag))
    }

    pub fn pass(&self, flags: &mut FixedBitSet) {
        self.lowers.iter().for_each(|&flag| flags.remove(flag));
        self.raises.iter().for_each(|&flag| flags.insert(flag));
    }
}
