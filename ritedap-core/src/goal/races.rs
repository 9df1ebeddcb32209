//! Any two concurrent actions in both orders.
//!
//! No single edge meets such a goal. A scenario raises a flag when it runs an action in a fork's branch, and
//! lowers the fork's flags when it enters the fork anew. An action comes after each flag of another branch.
//!
//! Branches whose first effects conflict are wanted in both orders too. The state says which of them has gone.

use fixedbitset::FixedBitSet;

use ritedap_machine::{Role, SiteId};

use super::Goal;
use crate::explore::StateGraph;
use crate::graph::{Edge, EdgeId, GoalId};
use crate::lower::Branch;
use crate::model::{ActionId, NodeKind};
use crate::{Map, Model, Set};

ritedap_machine::ids! {
    /// A position in a set of flags.
    pub(crate) FlagId;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Races {
    flag_count: usize,
    by_site: Vec<Option<FlagRules>>,
    /// For the edges that start a racing branch, in place of the rules of their site.
    by_edge: Map<EdgeId, FlagRules>,
}

/// What leaving one site does to the flags, and which goals it can meet.
#[derive(Clone, Debug, Default)]
pub(crate) struct FlagRules {
    pub raises: Vec<FlagId>,
    pub lowers: Vec<FlagId>,
    pub rivals: Vec<Rival>,
}

/// An action of another branch. Running while its flag is raised meets the goal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rival {
    pub flag: FlagId,
    pub goal: GoalId,
}

/// Says that an action has run in a branch of a fork.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Flag {
    fork: SiteId,
    branch: usize,
    action: ActionId,
}

impl Races {
    pub fn new(model: &Model, states: &StateGraph, mut intern: impl FnMut(Goal) -> GoalId) -> Self {
        let sites = &states.program.sites;
        let mut flags = Set::default();
        let mut raised_at = Vec::new();
        for (id, site) in SiteId::all(sites.len()).zip(sites) {
            let NodeKind::Action(action) = model[site.node].kind else { continue };
            let mut enclosing = states.branches[id];
            while let Some(Branch { fork, index: branch }) = enclosing {
                let (index, _) = flags.insert_full(Flag { fork, branch, action });
                raised_at.push((id, FlagId::new(index)));
                enclosing = states.branches[fork];
            }
        }
        let has_race = sites.iter().any(|site| site.role == Role::Race);
        if flags.is_empty() && !has_race {
            return Self::default();
        }
        let flags = Vec::from_iter(flags);

        // For each fork, the flags of each of its branches.
        let mut of_fork = Map::<SiteId, Map<usize, Vec<FlagId>>>::default();
        for (id, flag) in FlagId::all(flags.len()).zip(&flags) {
            of_fork.entry(flag.fork).or_default().entry(flag.branch).or_default().push(id);
        }
        let mut by_site = vec![None::<FlagRules>; sites.len()];
        for (&fork, branches) in &of_fork {
            for &entry in &sites[fork].onward {
                by_site[entry].get_or_insert_default().lowers =
                    branches.values().flatten().copied().collect();
            }
        }
        for (site, id) in raised_at {
            let Flag { fork, branch, action } = flags[id];
            let rules = by_site[site].get_or_insert_default();
            rules.raises.push(id);
            for (&other_branch, other_flags) in &of_fork[&fork] {
                if other_branch == branch {
                    continue;
                }
                for &flag in other_flags {
                    let earlier = flags[flag].action;
                    let entries = &model[sites[fork].node].exits;
                    let goal = if earlier == action {
                        Goal::Ahead(action, entries[other_branch], entries[branch])
                    } else {
                        Goal::Before(earlier, action)
                    };
                    rules.rivals.push(Rival { flag, goal: intern(goal) });
                }
            }
        }
        let mut races = Self { flag_count: flags.len(), by_site, by_edge: Map::default() };
        if has_race {
            races.add_first_effects(states, intern);
        }
        races
    }

    /// A racing branch comes after each rival that is done with its first effects. One flag says that any has started.
    fn add_first_effects(&mut self, states: &StateGraph, mut intern: impl FnMut(Goal) -> GoalId) {
        let program = &states.program;
        let flag = FlagId::new(self.flag_count);
        self.flag_count += 1;
        let mut forks = Map::default();
        for (fork, site) in SiteId::all(program.sites.len()).zip(&program.sites) {
            for &entry in site.onward.iter().filter(|&&entry| program.sites[entry].role == Role::Race) {
                forks.insert(entry, fork);
            }
        }
        for id in states.graph.edge_ids() {
            let edge = &states.graph.edges[id];
            let Some(later) = edge.transition else { continue };
            let entry = program.exits[states.details[id].choice.exit].from;
            let Some(&fork) = forks.get(&entry) else { continue };
            let mut rules = self.by_site[entry].clone().unwrap_or_default();
            rules.raises.push(flag);
            for &rival in &program.sites[fork].onward {
                let is_under_way =
                    |token: SiteId| token == rival || program.sites[token].role == Role::Follow(rival);
                if program.sites[rival].role == Role::Race
                    && !states.state(edge.from).tokens().any(is_under_way)
                {
                    let earlier = program.exits[program.sites[rival].exits[0]].transition;
                    rules.rivals.push(Rival { flag, goal: intern(Goal::FirstEffects(earlier, later)) });
                }
            }
            self.by_edge.insert(id, rules);
        }
    }

    pub fn no_flags(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.flag_count)
    }

    /// The rules of the site that an edge leaves.
    #[inline(always)]
    pub fn at(&self, states: &StateGraph, edge: &Edge) -> Option<&FlagRules> {
        if self.flag_count == 0 || edge.transition.is_none() {
            return None;
        }
        if let Some(rules) = self.by_edge.get(&edge.origin) {
            return Some(rules);
        }
        let exit = states.details[edge.origin].choice.exit;
        self.by_site[states.program.exits[exit].from].as_ref()
    }
}

impl FlagRules {
    /// The goals that running here meets.
    pub fn goals_met(&self, flags: &FixedBitSet) -> impl Iterator<Item = GoalId> {
        self.rivals.iter().filter(|rival| flags.contains(rival.flag.index())).map(|rival| rival.goal)
    }

    pub fn apply(&self, flags: &mut FixedBitSet) {
        for flag in &self.lowers {
            flags.remove(flag.index());
        }
        for flag in &self.raises {
            flags.insert(flag.index());
        }
    }
}
