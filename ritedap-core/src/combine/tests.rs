//! Coverings against a list of all legal rows, and their sizes against known ones.

use std::collections::BTreeSet;

use ritedap_machine::hash::Rng;

use super::{AllRows, Combinations, Rules, cover, cover_among};
use crate::solve::{Setting, Solution};

/// For each `(size, count)`, that many factors of that size.
fn factors(shape: &[(i64, usize)]) -> Vec<Vec<i64>> {
    shape.iter().flat_map(|&(size, count)| vec![Vec::from_iter(0..size); count]).collect()
}

fn all_rows(factors: &[Vec<i64>]) -> Vec<Vec<i64>> {
    let mut rows = vec![Vec::new()];
    for factor in factors {
        let mut longer = Vec::new();
        for row in &rows {
            longer.extend(factor.iter().map(|&value| [row.as_slice(), &[value]].concat()));
        }
        rows = longer;
    }
    rows
}

fn naive_combinations(factors: &[Vec<i64>], strength: usize, rows: &[Vec<i64>]) -> BTreeSet<Vec<Setting>> {
    let mut found = BTreeSet::new();
    for subset in 1..1usize << factors.len() {
        if subset.count_ones() as usize != strength.min(factors.len()) {
            continue;
        }
        let positions = Vec::from_iter((0..factors.len()).filter(|position| subset >> position & 1 == 1));
        for row in rows {
            if positions.iter().all(|&position| factors[position].contains(&row[position])) {
                found.insert(positions.iter().map(|&position| (position, row[position])).collect());
            }
        }
    }
    found
}

/// Rules that look through a list.
struct Listed {
    legal: Vec<Vec<i64>>,
    /// They cannot complete a row with this.
    too_hard: Option<Setting>,
    questions: usize,
}

impl Rules for Listed {
    fn allows(&mut self, row: &[i64]) -> bool {
        self.questions += 1;
        self.legal.iter().any(|legal| legal == row)
    }

    fn complete(&mut self, wanted: &[Setting], preferred: &[i64]) -> Solution {
        self.questions += 1;
        if self.too_hard.is_some_and(|setting| wanted.contains(&setting)) {
            return Solution::Unknown;
        }
        let fitting = self.legal.iter().filter(|row| wanted.iter().all(|&(at, value)| row[at] == value));
        let nearest = fitting.min_by_key(|row| row.iter().zip(preferred).filter(|(a, b)| a != b).count());
        nearest.map_or(Solution::Impossible, |row| Solution::Found(row.clone()))
    }
}

/// Factors, and some rows of them in a random order. Rows may also have the value 1, which no factor has.
fn random_problem(rng: &mut Rng) -> (Vec<Vec<i64>>, Vec<Vec<i64>>) {
    let (mut factors, mut values) = (Vec::new(), Vec::new());
    for _ in 0..rng.below(6) {
        let size = [0, 1, 2, 2, 2, 3, 3, 3][rng.below(8)];
        let mut factor = [-5, 0, 7][..size].to_vec();
        factors.push(factor.clone());
        if size == 0 || rng.below(4) == 0 {
            factor.push(1);
        }
        values.push(factor);
    }
    let percent = [5, 30, 70, 95, 100][rng.below(5)];
    let mut rows = Vec::new();
    for row in all_rows(&values) {
        if rng.below(100) < percent {
            rows.insert(rng.below(rows.len() + 1), row);
        }
    }
    (factors, rows)
}

#[test]
fn each_combination_has_one_number() {
    for seed in 0..150 {
        let (factors, rows) = random_problem(&mut Rng(seed));
        let strength = 1 + seed as usize % 3;
        let combinations = Combinations::new(&factors, strength);
        let all = BTreeSet::from_iter((0..combinations.len()).map(|number| combinations.settings(number)));
        assert_eq!(all.len(), combinations.len());
        assert_eq!(all.len() as u64, Combinations::count(&factors, strength));
        let mut found = BTreeSet::new();
        for row in &rows {
            combinations.of_row(row, &mut |number| _ = found.insert(combinations.settings(number)));
        }
        assert_eq!(found, naive_combinations(&factors, strength, &rows), "seed {seed}");
    }
}

#[test]
fn legal_rows_cover_every_legal_combination() {
    for seed in 0..150 {
        let (factors, legal) = random_problem(&mut Rng(seed));
        let strength = 1 + seed as usize % 3;
        let expected = naive_combinations(&factors, strength, &legal);

        let places = cover_among(&factors, strength, &legal);
        let chosen = Vec::from_iter(places.iter().map(|&place| legal[place].clone()));
        assert_eq!(naive_combinations(&factors, strength, &chosen), expected, "seed {seed}");

        let too_hard = (seed % 4 == 0).then_some((0, 0));
        let mut rules = Listed { legal, too_hard, questions: 0 };
        let covering = cover(&factors, strength, &mut rules);
        assert!(covering.rows.iter().all(|row| rules.allows(row)), "seed {seed}");
        let covered = naive_combinations(&factors, strength, &covering.rows);
        assert!(expected.difference(&covered).all(|left| covering.unknown.contains(left)), "seed {seed}");
        for unknown in &covering.unknown {
            assert!(!covered.contains(unknown) && unknown.contains(&too_hard.unwrap()), "seed {seed}");
        }
    }
}

#[test]
fn no_factors_have_one_empty_row() {
    assert_eq!(cover(&[], 2, &mut AllRows).rows, [[0; 0]]);
    assert_eq!(cover_among(&[], 2, &[Vec::new()]), [0]);
}

fn checked_size(shape: &[(i64, usize)], strength: usize) -> usize {
    let factors = factors(shape);
    let rows = cover(&factors, strength, &mut AllRows).rows;
    let combinations = Combinations::new(&factors, strength);
    let mut is_covered = vec![false; combinations.len()];
    for row in &rows {
        combinations.of_row(row, &mut |number| is_covered[number] = true);
    }
    assert!(!is_covered.contains(&false));
    rows.len()
}

#[test]
fn it_needs_no_more_rows_than_pict() {
    assert_eq!(checked_size(&[(3, 4)], 2), 9);
    assert!(checked_size(&[(3, 13)], 2) <= 18);
    assert!(checked_size(&[(4, 15), (3, 17), (2, 29)], 2) <= 37);
    assert!(checked_size(&[(4, 1), (3, 39), (2, 35)], 2) <= 27);
    assert!(checked_size(&[(2, 100)], 2) <= 15);
    assert!(checked_size(&[(10, 20)], 2) <= 210);
}

#[test]
fn it_reaches_the_lower_bound_where_that_is_easy() {
    assert_eq!(checked_size(&[(7, 2), (3, 5)], 1), 7);
    assert_eq!(checked_size(&[(5, 2), (3, 1)], 2), 25);
    assert_eq!(checked_size(&[(50, 2), (3, 1)], 2), 2500);
    assert_eq!(checked_size(&[(2, 4)], 3), 8);
    let factors = factors(&[(3, 4)]);
    assert_eq!(cover_among(&factors, 2, &all_rows(&factors)).len(), 9);
}

#[test]
fn rules_that_refuse_nothing_are_asked_little() {
    let factors = factors(&[(3, 5)]);
    let mut rules = Listed { legal: all_rows(&factors), too_hard: None, questions: 0 };
    let covering = cover(&factors, 2, &mut rules);
    assert!(rules.questions <= 3 * covering.rows.len());
}

#[test]
fn an_impossible_value_is_not_asked_about_in_each_pair() {
    let mut rules = Listed { legal: vec![vec![0; 10]], too_hard: None, questions: 0 };
    assert_eq!(cover(&factors(&[(5, 10)]), 2, &mut rules).rows.len(), 1);
    // There are 1,125 pairs.
    assert!(rules.questions < 200);
}

/// The first option is colour. The next seven apply only with it, the last only without, and 0 is "does not apply".
fn print_job() -> (Vec<Vec<i64>>, Vec<Vec<i64>>) {
    let factors = factors(&[(2, 1), (5, 1), (3, 1), (4, 1), (3, 3), (4, 1), (3, 1)]);
    let mut legal = all_rows(&factors);
    legal.retain(|row| row[1..8].iter().all(|&value| value.min(1) == row[0]) && row[8].min(1) != row[0]);
    (factors, legal)
}

#[test]
fn few_legal_rows_still_give_a_small_covering() {
    let (factors, legal) = print_job();
    assert!(cover_among(&factors, 2, &legal).len() <= 15);
    let rows = cover(&factors, 2, &mut Listed { legal, too_hard: None, questions: 0 }).rows;
    assert_eq!(naive_combinations(&factors, 2, &rows).len(), 218);
    assert!(rows.len() <= 15);
}

#[test]
fn rules_that_tie_positions_together_still_give_a_small_covering() {
    // No change of one cell is legal here. Taking the best of all candidates each time gives 54 rows.
    let factors = factors(&[(6, 6)]);
    let mut legal = all_rows(&factors);
    legal.retain(|row| row.iter().sum::<i64>() == 15);
    assert!(cover_among(&factors, 2, &legal).len() <= 60);
}
