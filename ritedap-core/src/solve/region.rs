//! The part of all values that is being searched: an interval for each cell, and the values of terms there.
//! Each change is noted, so that a search can go back without copying.

use std::ops::Range;

use ritedap_machine::{Array, Domain, Operator, Term};

use super::interval::{Interval, deciding_value};

pub(super) struct Region<'d> {
    domains: &'d [Domain],
    /// Both ends of each are values of its cell's domain.
    pub intervals: Box<[Interval]>,
    /// Each cell that changed, with what it was before.
    changes: Vec<(usize, Interval)>,
}

impl<'d> Region<'d> {
    /// `whole` has the ends of each domain.
    pub fn new(domains: &'d [Domain], whole: &[Interval]) -> Self {
        Self { domains, intervals: whole.into(), changes: Vec::new() }
    }

    /// Keeps the values of a cell that are in `wanted`. `None` if there are none.
    pub fn restrict(&mut self, cell: usize, wanted: Interval) -> Option<()> {
        let before = self.intervals[cell];
        let mut after = before.intersect(wanted)?;
        if after == before {
            return Some(());
        }
        let listed = &self.domains[cell].listed;
        if !listed.is_empty() {
            let start = listed.partition_point(|&value| i128::from(value) < after.low);
            let end = listed.partition_point(|&value| i128::from(value) <= after.high);
            if start == end {
                return None;
            }
            after = Interval::new(listed[start].into(), listed[end - 1].into());
        }
        self.changes.push((cell, before));
        self.intervals[cell] = after;
        Some(())
    }

    pub fn change_count(&self) -> usize {
        self.changes.len()
    }

    /// The cell of a change.
    pub fn changed_cell(&self, change: usize) -> usize {
        self.changes[change].0
    }

    /// Takes back the last change, and returns its cell.
    pub fn undo(&mut self) -> usize {
        let (cell, before) = self.changes.pop().expect("there is a change to take back");
        self.intervals[cell] = before;
        cell
    }

    /// `value` if the cell can have it, and else a value next to it.
    pub fn nearest(&self, cell: usize, value: i64) -> i64 {
        let interval = self.intervals[cell];
        if value as i128 <= interval.low {
            return interval.low as i64;
        }
        if value as i128 >= interval.high {
            return interval.high as i64;
        }
        let listed = &self.domains[cell].listed;
        if listed.is_empty() { value } else { listed[listed.partition_point(|&each| each < value)] }
    }

    /// An interval with every value of the term. `None` if it is undefined everywhere.
    #[inline(always)]
    pub fn eval(&self, term: &Term) -> Option<Interval> {
        self.eval_noting(term, &mut None)
    }

    /// Adds the cells that the undecided parts of a term read, once for each time that they do.
    pub fn undecided_cells(&self, term: &Term, cells: &mut Vec<usize>) {
        self.eval_noting(term, &mut Some(cells));
    }

    /// The cells that an index in this interval can stand for.
    pub fn cells_at(array: Array, index: Interval) -> Option<Range<usize>> {
        let inside = index.intersect(Interval::new(0, array.length as i128 - 1))?;
        Some(array.first.index() + inside.low as usize..array.first.index() + inside.high as usize + 1)
    }

    fn eval_noting(&self, term: &Term, undecided: &mut Option<&mut Vec<usize>>) -> Option<Interval> {
        let Some(cells) = undecided else { return self.eval_parts(term, undecided) };
        let count_before = cells.len();
        let result = self.eval_parts(term, undecided);
        if let Some(cells) = undecided
            && result.is_none_or(Interval::is_single)
        {
            cells.truncate(count_before);
        }
        result
    }

    fn eval_parts(&self, term: &Term, undecided: &mut Option<&mut Vec<usize>>) -> Option<Interval> {
        match term {
            Term::Constant(value) => Some(Interval::only(*value)),
            Term::Variable(variable) => Some(self.read(variable.index(), undecided)),
            Term::Argument(cell) => Some(self.read(*cell, undecided)),
            Term::Element(element) => {
                let index = self.eval_noting(&element.index, undecided)?;
                // An element is not worth splitting until the index has settled on it.
                let undecided = if index.is_single() { undecided } else { &mut None };
                let mut result = None;
                for cell in Self::cells_at(element.array, index)? {
                    result = Interval::hull(result, Some(self.read(cell, undecided)));
                }
                result
            }
            Term::Sum(array) => {
                let mut sum = Interval::only(0);
                for cell in array.cells() {
                    sum = sum.plus(self.read(cell, undecided)).intersect(Interval::ALL)?;
                }
                Some(sum)
            }
            Term::If(condition, then, otherwise) => {
                let condition = self.eval_noting(condition, undecided)?;
                let then = if condition.is_only(0) { None } else { self.eval_noting(then, undecided) };
                let otherwise =
                    if condition.contains(0) { self.eval_noting(otherwise, undecided) } else { None };
                Interval::hull(then, otherwise)
            }
            Term::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let left = self.eval_noting(left, undecided)?;
                if left.is_only(deciding_value(*operator)) {
                    return Some(left);
                }
                left.short_circuit(*operator, self.eval_noting(right, undecided))
            }
            Term::Binary(operator, left, right) => {
                self.eval_noting(left, undecided)?.apply(*operator, self.eval_noting(right, undecided)?)
            }
        }
    }

    #[inline(always)]
    fn read(&self, cell: usize, undecided: &mut Option<&mut Vec<usize>>) -> Interval {
        let interval = self.intervals[cell];
        if let Some(cells) = undecided
            && !interval.is_single()
        {
            cells.push(cell);
        }
        interval
    }
}
