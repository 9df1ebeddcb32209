//! Chooses the inputs that a part starts with: few rows that hold every legal combination of key values.

use super::conditions::{TRUE, all_of};
use super::keeper::Keeper;
use super::search::{Found, Search};
use super::stepper::{Place, Point};
use super::way::Way;
use crate::combine::{Rules, cover};
use crate::goal::Combination;
use crate::model::VariableId;
use crate::solve::{Setting, Solution, Solver};
use crate::{Goal, Map};

use ritedap_machine::Term;

/// How hard the solver looks for one row.
const MOST_TRIES: usize = 5000;

/// Within `avoid` or `through`, a combination is tried in so many rows that are known to be legal.
const MOST_KNOWN: usize = 8;

/// How many random moves follow each row.
const MOVES_IN_AN_LTS: usize = 6;
const MOVES_IN_AN_ACTIVITY: usize = 300;

/// Which inputs are legal: by the assumptions, and by whether `avoid` and `through` leave a scenario with them.
pub(super) struct Starts<'k, 's> {
    pub keeper: &'k mut Keeper<'s>,
    solver: Solver,
    assumptions: Term,
    /// The cell of each input.
    pub cells: Vec<usize>,
    is_restricted: bool,
    can_finish: Map<Vec<i64>, bool>,
}

impl<'k, 's> Starts<'k, 's> {
    pub fn new(keeper: &'k mut Keeper<'s>) -> Self {
        let (program, needs) = (keeper.stepper.program, keeper.stepper.subject.needs);
        Self {
            solver: Solver::new(program.variables.iter().map(|variable| variable.domain.clone()).collect()),
            assumptions: all_of(program.assumptions.iter().map(|each| each.term.clone()).collect()),
            cells: (0..program.variables.len())
                .filter(|&cell| program.variables[cell].first.is_none())
                .collect(),
            is_restricted: needs.is_restricted(),
            can_finish: Map::default(),
            keeper,
        }
    }

    /// Keeps the rows, each with a scenario. Returns their points, and adds what is in none to `unreached`.
    pub fn keep_rows(&mut self, unreached: &mut Vec<Goal>) -> Vec<Point> {
        let group = &self.keeper.stepper.subject.key_values.inputs;
        let covering = cover(&group.values, group.strength, self);
        let mut points = Vec::new();
        let combinations = group.combinations();
        for row in covering.rows {
            if let Some(point) = self.keep(&row) {
                points.push(point);
                self.keeper.part.rows.push(row);
            } else if let Some(combinations) = &combinations {
                let goal = |number| Goal::Inputs(Combination::new(&combinations.settings(number)));
                combinations.of_row(&row, &mut |number| unreached.push(goal(number)));
            }
        }
        let unknown = covering.unknown.iter().filter(|settings| settings.len() > 1);
        unreached.extend(unknown.map(|settings| Goal::Inputs(Combination::new(settings))));

        // A value may be legal only beside values that are no key values.
        for (position, values) in group.values.iter().enumerate() {
            for &value in values {
                if self.keeper.part.rows.iter().any(|row| row[position] == value) {
                    continue;
                }
                let preferred = self.random_inputs();
                match self.complete(&[(position, value)], &preferred) {
                    Solution::Impossible => {}
                    Solution::Found(row) if self.keep(&row).is_some() => {}
                    _ => unreached.push(Goal::Input(VariableId::new(self.cells[position]), value)),
                }
            }
        }
        points
    }

    /// Keeps a start with a few random moves, or else with any scenario.
    fn keep(&mut self, row: &[i64]) -> Option<Point> {
        let keeper = &mut *self.keeper;
        if keeper.has_error {
            return None;
        }
        let origin = keeper.stepper.start(row);
        let is_lts = keeper.stepper.program.kind == crate::draft::Kind::Lts;
        let length = if is_lts { MOVES_IN_AN_LTS } else { MOVES_IN_AN_ACTIVITY };
        if !keeper.is_spent() && keeper.keep_wandering(&origin, length).is_some_and(|end| end.depth > 0) {
            return Some(origin);
        }
        // A scenario has a step, if there is one to take.
        for exit in keeper.stepper.exits(&origin.state) {
            let place = Place::Transition(keeper.stepper.transition(exit));
            if keeper.reach(&[&origin], place, &TRUE, &[], keeper.patience(0, false)).is_some() {
                return Some(origin);
            }
        }
        keeper.keep_finished(&Found { origin: origin.clone(), moves: Vec::new() })?;
        Some(origin)
    }

    /// Mostly key values. They may break an assumption.
    pub fn random_inputs(&mut self) -> Vec<i64> {
        let stepper = &mut self.keeper.stepper;
        let keys = &stepper.subject.key_values.inputs.values;
        keys.iter().map(|values| values[stepper.rng.below(values.len())]).collect()
    }

    /// Inputs that meet the assumptions, with the `wanted` values, and near `preferred`.
    pub fn solve(&mut self, wanted: &[Setting], preferred: &[i64]) -> Solution {
        let program = self.keeper.stepper.program;
        let mut row = preferred.to_vec();
        for &(position, value) in wanted {
            row[position] = value;
        }
        if program.allows_inputs(&row) {
            return Solution::Found(row);
        }
        let fixed = Vec::from_iter(wanted.iter().map(|&(position, value)| (self.cells[position], value)));
        match self.solver.solve(&self.assumptions, &fixed, program.start(&row).values(), MOST_TRIES) {
            Solution::Found(cells) => Solution::Found(self.cells.iter().map(|&cell| cells[cell]).collect()),
            other => other,
        }
    }
}

impl Rules for Starts<'_, '_> {
    fn allows(&mut self, row: &[i64]) -> bool {
        let program = self.keeper.stepper.program;
        if !program.assumptions.is_empty() && !program.allows_inputs(row) {
            return false;
        }
        if !self.is_restricted {
            return true;
        }
        *self.can_finish.entry(row.to_vec()).or_insert_with(|| {
            let start = self.keeper.stepper.start(row);
            !self.keeper.is_spent() && self.keeper.ending(&start).is_some()
        })
    }

    fn complete(&mut self, wanted: &[Setting], preferred: &[i64]) -> Solution {
        let row = match self.solve(wanted, preferred) {
            Solution::Found(row) if !self.allows(&row) => row,
            other => return other,
        };
        let known = Vec::from_iter(self.keeper.part.starts.iter().take(MOST_KNOWN).cloned());
        for known in known {
            if let Solution::Found(row) = self.solve(wanted, &known)
                && self.allows(&row)
            {
                return Solution::Found(row);
            }
        }
        let patience = self.keeper.patience(2, false);
        let stepper = &mut self.keeper.stepper;
        let way = Way::new(stepper, Place::Stop, &TRUE, &[]);
        let found = Search::new(stepper, &way).start_with_inputs(row, wanted).run(patience);
        match found.map(|found| self.keeper.stepper.inputs(&found.origin)) {
            Some(row) if self.allows(&row) => Solution::Found(row),
            _ => Solution::Unknown,
        }
    }
}
