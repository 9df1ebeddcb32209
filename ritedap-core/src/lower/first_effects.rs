//! Finds the branches of a fork whose order matters before any of them has run an action.

use ritedap_machine::{Guard, Program, Role, SiteId, Transition, VariableId};

use crate::model::NodeKind;
use crate::{Map, Model, Set};

/// The new roles of the sites in racing branches. A branch races if, before its first action, it writes a variable
/// which another branch of its fork reads or writes by then, or reads one which another writes.
pub(super) fn racing_roles(model: &Model, program: &Program) -> Map<SiteId, Role> {
    let mut roles = Map::default();
    if program.variables.is_empty() {
        return roles;
    }
    for fork in &program.sites {
        if model[fork.node].kind != NodeKind::Fork || fork.onward.len() < 2 {
            continue;
        }
        let mut uses = Map::<VariableId, Uses>::default();
        let mut passed = Map::<SiteId, Vec<SiteId>>::default();
        for &branch in &fork.onward {
            let passed = passed.entry(branch).or_default();
            let mut scan = Scan { model, program, branch, caller: fork.caller, uses: &mut uses, passed };
            scan.follow(branch);
        }
        let mut racing = Set::<SiteId>::default();
        for variable in uses.values() {
            if variable.is_written && variable.branches.len() > 1 {
                racing.extend(&variable.branches);
            }
        }
        for branch in racing {
            roles.insert(branch, Role::Race);
            for &site in &passed[&branch] {
                roles.entry(site).or_insert(Role::Follow(branch));
            }
        }
    }
    roles
}

/// What the branches of one fork do with one variable.
#[derive(Default)]
struct Uses {
    branches: Set<SiteId>,
    is_written: bool,
}

/// Notes the variables that one branch may use before its first action.
struct Scan<'s> {
    model: &'s Model,
    program: &'s Program,
    branch: SiteId,
    /// The call that the fork is in. The `end` of that call ends the branch.
    caller: Option<SiteId>,
    uses: &'s mut Map<VariableId, Uses>,
    /// The sites that it passes through.
    passed: &'s mut Vec<SiteId>,
}

impl Scan<'_> {
    /// Follows a token from `first` up to its actions, and returns the joins that it can reach with none.
    fn follow(&mut self, first: SiteId) -> Set<SiteId> {
        let program = self.program;
        let mut joins = Set::default();
        let mut found = Set::from_iter([first]);
        let mut next = 0;
        while let Some(&id) = found.get_index(next) {
            next += 1;
            let site = &program.sites[id];
            match (site.role, self.model[site.node].kind) {
                (Role::Rest, _) => {}
                (Role::End, _) if site.caller == self.caller => {}
                (Role::Gather(_), NodeKind::Join(_)) => {
                    joins.insert(id);
                }
                (Role::Gather(_), NodeKind::Fork) => found.extend(self.follow_fork(id, &mut joins)),
                (Role::Gather(_) | Role::End, _) => found.extend(&site.onward),
                (Role::Pass | Role::Race | Role::Follow(_), _) => {
                    self.passed.push(id);
                    for &exit in &site.exits {
                        self.note(&program.transitions[program.exits[exit].transition]);
                        found.insert(program.exits[exit].to);
                    }
                }
            }
        }
        joins
    }

    /// Follows each branch of an inner fork. Returns the site after its join, if all can get there with no action.
    fn follow_fork(&mut self, fork: SiteId, outer_joins: &mut Set<SiteId>) -> Option<SiteId> {
        let sites = &self.program.sites;
        let mut arrivals = Vec::new();
        for &branch in &sites[fork].onward {
            for join in self.follow(branch) {
                if self.model[sites[join].node].kind == NodeKind::Join(Some(sites[fork].node)) {
                    arrivals.push(join);
                } else {
                    outer_joins.insert(join);
                }
            }
        }
        if arrivals.len() < sites[fork].onward.len() {
            return None;
        }
        sites[*arrivals.first()?].onward.first().copied()
    }

    fn note(&mut self, transition: &Transition) {
        let mut read = Vec::new();
        if let Guard::If(condition) = &transition.guard {
            condition.cells_read(&mut |cells| read.push(cells));
        }
        for effect in &transition.effects {
            effect.cells_read(&mut |cells| read.push(cells));
            self.note_use(effect.destination.variables().first).is_written = true;
        }
        for cells in read {
            self.note_use(VariableId::new(cells.start));
        }
    }

    fn note_use(&mut self, variable: VariableId) -> &mut Uses {
        // An array goes by its first element.
        let array = self.model.variables.get(variable.index()).and_then(|variable| variable.array);
        let uses = self.uses.entry(array.map_or(variable, |array| array.first)).or_default();
        uses.branches.insert(self.branch);
        uses
    }
}
