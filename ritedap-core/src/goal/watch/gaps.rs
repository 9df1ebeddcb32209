//! The gaps between two consecutive actions of a branch. Each rival branch must run an action in each, which is what
//! shows a lost update.

use ritedap_machine::{Role, SiteId};

use super::{Fate, Progress, Track, Watched, Watches};
use crate::explore::StateGraph;
use crate::goal::Overlap;
use crate::graph::{EdgeId, GoalId};
use crate::lower::Branch;
use crate::model::{NodeId, TransitionId};
use crate::{Goal, Model, Set};

/// One gap and one rival, in any call of the activity that holds their fork.
#[derive(Clone, Debug)]
pub(super) struct Gap {
    /// The transition out of the first action.
    pub transition: TransitionId,
    second: NodeId,
    fork: NodeId,
    /// Positions among the fork's transitions.
    own: usize,
    rival: usize,
}

impl Gap {
    /// What an edge does to the gap. `is_filled` is `None` while the gap is not open.
    pub fn follow(&self, states: &StateGraph, goal: GoalId, is_filled: Option<bool>, edge: EdgeId) -> Fate {
        let program = &states.program;
        let exit = program.exits[states.details[edge].choice.exit];
        let open = |is_filled| Fate::Tracked(Track { goal, at: Progress::InGap(is_filled) });
        if program.sites[exit.from].role != Role::Rest {
            return is_filled.map_or(Fate::Untracked, open);
        }
        let branch =
            states.branches_of(exit.from).find(|branch| program.sites[branch.fork].node == self.fork);
        match (branch.map(|branch| branch.index), is_filled) {
            (Some(index), Some(true))
                if index == self.own && program.sites[exit.from].node == self.second =>
            {
                Fate::Met
            }
            (Some(index), _) if index == self.own && exit.transition == self.transition => open(false),
            (Some(index), Some(is_filled)) if index != self.own => open(is_filled || index == self.rival),
            _ => Fate::Untracked,
        }
    }
}

impl Watches {
    pub(super) fn add_gaps(&mut self, model: &Model) -> Vec<Goal> {
        let states = self.states.clone();
        let sites = &states.program.sites;
        let mut seen = Set::default();
        let mut goals = Vec::new();
        for site in SiteId::all(sites.len()).filter(|&site| sites[site].role == Role::Rest) {
            for branch in states.branches_of(site) {
                let (first, fork) = (sites[site].node, sites[branch.fork].node);
                let entries = &model[fork].exits;
                for second in next_actions(&states, site, branch) {
                    for rival in (0..entries.len()).filter(|&rival| rival != branch.index) {
                        let overlap =
                            Overlap { first, second, branch: entries[branch.index], rival: entries[rival] };
                        let gap =
                            Gap { transition: model[first].exits[0], second, fork, own: branch.index, rival };
                        let transition = gap.transition;
                        if seen.insert(overlap) && self.add_if_possible(Watched::Gap(gap)) {
                            self.starting_on[transition]
                                .push(GoalId::new(self.first + self.watched.len() - 1));
                            goals.push(Goal::Between(overlap));
                        }
                    }
                }
            }
        }
        goals
    }
}

/// The actions that control flow leads to next from an action, within one of its branches.
fn next_actions(states: &StateGraph, action: SiteId, branch: Branch) -> Set<NodeId> {
    let program = &states.program;
    let successors = |site: SiteId| {
        let site = &program.sites[site];
        site.exits.iter().map(|&exit| program.exits[exit].to).chain(site.onward.iter().copied())
    };
    let mut reached = Set::from_iter(successors(action));
    let mut actions = Set::default();
    let mut next = 0;
    while let Some(&site) = reached.get_index(next) {
        next += 1;
        let is_inside = states.branches_of(site).any(|own| own == branch);
        match program.sites[site].role {
            Role::Rest if is_inside => actions.extend([program.sites[site].node]),
            _ if is_inside => reached.extend(successors(site)),
            _ => {}
        }
    }
    actions
}
