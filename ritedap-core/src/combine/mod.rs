//! Covering arrays: few rows that together have every legal value, pair of values, or triple.
//!
//! `greedy` builds rows until each combination is covered or settled by the rules, and `reduce` then drops rows by
//! local search. Rules may be dear to ask. If they have refused no row, the search runs without them and they see
//! only its result. Otherwise they are asked before each change, and only so often.

mod among;
mod combinations;
mod greedy;
mod reduce;
mod table;
#[cfg(test)]
mod tests;

use crate::Map;
use crate::solve::{Setting, Solution};
use among::Candidates;
pub(crate) use combinations::Combinations;
use greedy::{FirstCovering, first_covering};
use reduce::reduce;

/// How many questions the local search puts to the rules.
const MOST_QUESTIONS: usize = 3000;
/// Few candidates answer quickly, so they may get more questions: this many, divided by their number.
const CANDIDATE_QUESTIONS: usize = 200_000_000;

/// Which rows are legal.
pub(crate) trait Rules {
    fn allows(&mut self, row: &[i64]) -> bool;

    /// A legal row with the `wanted` values, near `preferred`, which is a whole row.
    fn complete(&mut self, wanted: &[Setting], preferred: &[i64]) -> Solution;
}

/// Rules that allow everything.
pub(crate) struct AllRows;

impl Rules for AllRows {
    fn allows(&mut self, _: &[i64]) -> bool {
        true
    }

    fn complete(&mut self, wanted: &[Setting], preferred: &[i64]) -> Solution {
        let mut row = preferred.to_vec();
        for &(position, value) in wanted {
            row[position] = value;
        }
        Solution::Found(row)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Covering {
    /// Legal rows, in ascending order.
    pub rows: Vec<Vec<i64>>,
    /// The combinations in no row that were not shown to be impossible.
    pub unknown: Vec<Vec<Setting>>,
}

/// What is known of a combination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Open,
    Covered,
    Impossible,
    Unknown,
}

/// Few legal rows with every legal combination. `factors` has the sorted values of each position that are to be
/// combined; the rules may put others into a row. If there is nothing to combine, there is one row, if any is legal.
pub(crate) fn cover(factors: &[Vec<i64>], strength: usize, rules: &mut dyn Rules) -> Covering {
    cover_with(&Combinations::new(factors, strength), rules, MOST_QUESTIONS)
}

/// The places, in ascending order, of few candidates that have every combination which any candidate has.
pub(crate) fn cover_among(factors: &[Vec<i64>], strength: usize, candidates: &[Vec<i64>]) -> Vec<usize> {
    let combinations = Combinations::new(factors, strength);
    let mut rules = Candidates::new(&combinations, candidates);
    let most_questions = MOST_QUESTIONS.max(CANDIDATE_QUESTIONS / candidates.len().max(1));
    let covering = cover_with(&combinations, &mut rules, most_questions);
    let mut places = Vec::from_iter(covering.rows.iter().map(|row| rules.place(row)));
    places.sort_unstable();
    places
}

fn cover_with(combinations: &Combinations, rules: &mut dyn Rules, most_questions: usize) -> Covering {
    if combinations.len() == 0 {
        return Covering { rows: Vec::from_iter(any_row(combinations, rules)), unknown: Vec::new() };
    }
    let mut first = first_covering(combinations, rules);
    let mut rows = fewer_rows(combinations, &first, rules, most_questions);
    rows.sort_unstable();
    rows.dedup();
    Covering { unknown: unknown_combinations(combinations, &mut first.statuses, &rows), rows }
}

fn any_row(combinations: &Combinations, rules: &mut dyn Rules) -> Option<Vec<i64>> {
    let row = Vec::from_iter(combinations.factors.iter().map(|factor| factor.first().copied().unwrap_or(0)));
    if rules.allows(&row) {
        return Some(row);
    }
    match rules.complete(&[], &row) {
        Solution::Found(row) => Some(row),
        Solution::Impossible | Solution::Unknown => None,
    }
}

fn fewer_rows(
    combinations: &Combinations,
    first: &FirstCovering,
    rules: &mut dyn Rules,
    most_questions: usize,
) -> Vec<Vec<i64>> {
    let answers = Map::from_iter(first.rows.iter().map(|row| (row.clone(), true)));
    let mut rules = Rationed { rules, answers, questions_left: most_questions };
    if !first.was_refused {
        let rows = reduce(combinations, &first.statuses, &first.rows, &mut AllRows);
        // These questions are not rationed, or a covering of many rows could never be accepted.
        if rows.iter().all(|row| rules.answers.contains_key(row) || rules.rules.allows(row)) {
            return rows;
        }
    }
    reduce(combinations, &first.statuses, &first.rows, &mut rules)
}

/// Rules that are asked only so often. After that, only the rows that are known to be legal are allowed.
struct Rationed<'r> {
    rules: &'r mut dyn Rules,
    answers: Map<Vec<i64>, bool>,
    questions_left: usize,
}

impl Rules for Rationed<'_> {
    fn allows(&mut self, row: &[i64]) -> bool {
        if let Some(&answer) = self.answers.get(row) {
            return answer;
        }
        if self.questions_left == 0 {
            return false;
        }
        self.questions_left -= 1;
        let answer = self.rules.allows(row);
        self.answers.insert(row.to_vec(), answer);
        answer
    }

    fn complete(&mut self, wanted: &[Setting], preferred: &[i64]) -> Solution {
        if self.questions_left == 0 {
            return Solution::Unknown;
        }
        self.questions_left -= 1;
        self.rules.complete(wanted, preferred)
    }
}

fn unknown_combinations(
    combinations: &Combinations,
    statuses: &mut [Status],
    rows: &[Vec<i64>],
) -> Vec<Vec<Setting>> {
    if !statuses.contains(&Status::Unknown) {
        return Vec::new();
    }
    // The local search may have covered some by chance.
    for row in rows {
        combinations.of_row(row, &mut |number| statuses[number] = Status::Covered);
    }
    let unknown = (0..statuses.len()).filter(|&number| statuses[number] == Status::Unknown);
    unknown.map(|number| combinations.settings(number)).collect()
}
