//! Finds values for which a condition holds, or proves that there are none, by branch and prune.
//!
//! The condition is cut at each `&&` into clauses, and clauses that share no open cell are solved apart. The search
//! keeps a region, and the point in it that is nearest to the preferred values. A clause that fails at the point
//! narrows the region, which moves the point. When that no longer helps, the cell that the failing clauses read most
//! is split: first it keeps its value, and then it tries the rest of its interval in two parts.

mod interval;
mod narrow;
mod region;
#[cfg(test)]
mod tests;

use ritedap_machine::{Domain, Operator, Term};

use interval::Interval;
use region::Region;

/// How often the clauses narrow a region before it is split. `a < b && b < a` would go on for each value.
const NARROWING_ROUNDS: usize = 4;

/// A position and its value.
pub(crate) type Setting = (usize, i64);

/// What a search for values found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Solution {
    /// A value for each position.
    Found(Vec<i64>),
    /// It is proved that there is none.
    Impossible,
    /// The search gave up.
    Unknown,
}

/// Solves conditions on some cells. A term holds where it is defined and not 0. A fixed value outside its
/// cell's domain makes nothing hold.
#[derive(Clone, Debug)]
pub(crate) struct Solver {
    domains: Vec<Domain>,
    /// The ends of each domain, ready to be copied.
    whole: Vec<Interval>,
}

impl Solver {
    /// Takes a domain for each cell that terms can read.
    pub(crate) fn new(domains: Vec<Domain>) -> Self {
        Self { whole: domains.iter().map(ends).collect(), domains }
    }

    /// One evaluation with intervals. `false` proves that the term holds nowhere.
    pub(crate) fn may_hold(&self, term: &Term, fixed: &[Setting]) -> bool {
        let Some(region) = self.region(fixed) else { return false };
        region.eval(term).is_some_and(|values| !values.is_only(0))
    }

    /// A value for each cell, with which the condition holds. `preferred` is empty or has a value for each cell,
    /// and no cell differs from it that could alone be set back. Each group of clauses that share cells is given
    /// up after `most_tries` dead ends.
    pub(crate) fn solve(
        &self,
        condition: &Term,
        fixed: &[Setting],
        preferred: &[i64],
        most_tries: usize,
    ) -> Solution {
        let Some(region) = self.region(fixed) else { return Solution::Impossible };
        let mut search = Search::new(region, preferred);
        let mut clauses = Vec::new();
        add_clauses(condition, &mut clauses);
        // Most calls end here, before the cost of grouping.
        let Some(failing) = search.narrow(&clauses) else { return Solution::Impossible };
        if failing.is_empty() {
            return Solution::Found(search.point);
        }
        let mut is_solved = true;
        for group in independent_groups(&clauses, &search.region) {
            match search.run(&group, most_tries) {
                Outcome::Solved => {}
                Outcome::Impossible => return Solution::Impossible,
                Outcome::GaveUp => is_solved = false,
            }
        }
        if is_solved { Solution::Found(search.point) } else { Solution::Unknown }
    }

    fn region(&self, fixed: &[Setting]) -> Option<Region<'_>> {
        let mut region = Region::new(&self.domains, &self.whole);
        for &(cell, value) in fixed {
            region.restrict(cell, Interval::only(value))?;
        }
        Some(region)
    }
}

fn ends(domain: &Domain) -> Interval {
    Interval::new(domain.low.into(), domain.high.into())
}

fn add_clauses<'t>(condition: &'t Term, clauses: &mut Vec<&'t Term>) {
    if let Term::Binary(Operator::And, left, right) = condition {
        add_clauses(left, clauses);
        add_clauses(right, clauses);
    } else {
        clauses.push(condition);
    }
}

/// The clauses in groups, of which no two read the same cell, unless it has only one value left.
fn independent_groups<'t>(clauses: &[&'t Term], region: &Region) -> Vec<Vec<&'t Term>> {
    let mut joined = petgraph::unionfind::UnionFind::<usize>::new(clauses.len());
    let mut first_reader = vec![None; region.intervals.len()];
    for (number, clause) in clauses.iter().enumerate() {
        clause.cells_read(&mut |cells| {
            for cell in cells {
                match first_reader[cell] {
                    _ if region.intervals[cell].is_single() => {}
                    Some(first) => _ = joined.union(first, number),
                    None => first_reader[cell] = Some(number),
                }
            }
        });
    }
    let mut groups = vec![Vec::new(); clauses.len()];
    for (number, &clause) in clauses.iter().enumerate() {
        groups[joined.find_mut(number)].push(clause);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

enum Outcome {
    Solved,
    Impossible,
    GaveUp,
}

/// A part of a region that is yet to be searched.
struct Branch {
    /// How many changes the region had when it was split.
    change_count: usize,
    cell: usize,
    part: Interval,
    /// Whether the part is just the value that the cell had at the point.
    keeps_value: bool,
}

struct Search<'d> {
    region: Region<'d>,
    preferred: Vec<i64>,
    /// The values in the region that are nearest to the preferred ones.
    point: Vec<i64>,
}

impl<'d> Search<'d> {
    fn new(region: Region<'d>, preferred: &[i64]) -> Self {
        let preferred =
            if preferred.is_empty() { vec![0; region.intervals.len()] } else { preferred.to_vec() };
        let mut point = preferred.clone();
        for (cell, value) in point.iter_mut().enumerate() {
            *value = region.nearest(cell, *value);
        }
        Self { region, preferred, point }
    }

    /// Searches depth first, and leaves the point at the solution.
    fn run(&mut self, clauses: &[&Term], most_tries: usize) -> Outcome {
        let mut branches = Vec::new();
        let mut dead_ends = 0;
        let mut failing = self.narrow(clauses);
        let mut keeps_value = false;
        loop {
            let cell = match &failing {
                Some(failing) if failing.is_empty() => return Outcome::Solved,
                Some(failing) => self.cell_to_split(failing),
                None => None,
            };
            match cell {
                Some(cell) => self.split(cell, &mut branches),
                // This happens at most once for each split, and is the only way to get past `a != 5`.
                None if keeps_value => {}
                None => dead_ends += 1,
            }
            let Some(branch) = branches.pop() else { return Outcome::Impossible };
            if dead_ends >= most_tries.max(1) {
                return Outcome::GaveUp;
            }
            keeps_value = branch.keeps_value;
            failing = self.enter(&branch).and_then(|()| self.narrow(clauses));
        }
    }

    /// Narrows the region, and returns the clauses that still fail at the point. `None` if nothing is left.
    /// A clause that holds at the point could not move it, so it is passed over.
    fn narrow<'t>(&mut self, clauses: &[&'t Term]) -> Option<Vec<&'t Term>> {
        let mut round = 0;
        loop {
            let mut failing = Vec::new();
            let mut has_narrowed = false;
            for &clause in clauses {
                if !matches!(clause.eval(&self.point), None | Some(0)) {
                    continue;
                }
                failing.push(clause);
                if round < NARROWING_ROUNDS {
                    let count_before = self.region.change_count();
                    self.region.require(clause)?;
                    for change in count_before..self.region.change_count() {
                        self.move_point(self.region.changed_cell(change));
                        has_narrowed = true;
                    }
                }
            }
            if !has_narrowed {
                return Some(failing);
            }
            round += 1;
        }
    }

    /// The cell that is read most, and of those the one with fewest values. `None` if a clause fails everywhere.
    fn cell_to_split(&self, failing: &[&Term]) -> Option<usize> {
        let intervals = &self.region.intervals;
        let mut cells = Vec::new();
        for clause in failing {
            let count_before = cells.len();
            if self.region.eval(clause)?.is_only(0) {
                return None;
            }
            self.region.undecided_cells(clause, &mut cells);
            if cells.len() == count_before {
                // Its value is decided, but not whether it is defined.
                clause
                    .cells_read(&mut |read| cells.extend(read.filter(|&cell| !intervals[cell].is_single())));
            }
            if cells.len() == count_before {
                return None;
            }
        }
        let mut reads = vec![0; intervals.len()];
        for &cell in &cells {
            reads[cell] += 1;
        }
        cells.into_iter().min_by_key(|&cell| (-reads[cell], intervals[cell].high - intervals[cell].low))
    }

    /// Adds the parts of a cell's interval, so that those nearest to the point are taken first.
    fn split(&self, cell: usize, branches: &mut Vec<Branch>) {
        let Interval { low, high } = self.region.intervals[cell];
        let value = i128::from(self.point[cell]);
        let half = (high - low) / 2;
        let (near, far) = if value == low {
            (Interval::new(low + 1, low + half), Interval::new(low + half + 1, high))
        } else if value == high {
            (Interval::new(high - half, high - 1), Interval::new(low, high - half - 1))
        } else {
            (Interval::new(value + 1, high), Interval::new(low, value - 1))
        };
        for part in [far, near, Interval::new(value, value)] {
            if part.low <= part.high {
                let change_count = self.region.change_count();
                branches.push(Branch { change_count, cell, part, keeps_value: part.is_only(value) });
            }
        }
    }

    fn enter(&mut self, branch: &Branch) -> Option<()> {
        while self.region.change_count() > branch.change_count {
            let cell = self.region.undo();
            self.move_point(cell);
        }
        self.region.restrict(branch.cell, branch.part)?;
        self.move_point(branch.cell);
        Some(())
    }

    fn move_point(&mut self, cell: usize) {
        self.point[cell] = self.region.nearest(cell, self.preferred[cell]);
    }
}
