//! A list of candidates as rules: a row is legal if it is one of them.
//!
//! Each level of each position has the set of candidates with it. To complete a row, the sets of the wanted values
//! are intersected, and then that of each preferred value, unless it would leave no candidate.

use super::Rules;
use super::combinations::{Combinations, NO_LEVEL};
use crate::Map;
use crate::solve::{Setting, Solution};

pub(super) struct Candidates<'c> {
    combinations: &'c Combinations,
    rows: &'c [Vec<i64>],
    /// The first place of each row.
    places: Map<&'c [i64], usize>,
    /// For each position and level, the places of the rows with it.
    with_level: Box<[Box<[Vec<Block>]>]>,
    /// Where the next completion begins to keep preferred values, so that no position always comes last.
    first_position: usize,
}

/// 64 places. A set is an ascending list of those blocks that are not empty.
#[derive(Clone, Copy)]
struct Block {
    number: usize,
    bits: u64,
}

impl<'c> Candidates<'c> {
    pub fn new(combinations: &'c Combinations, rows: &'c [Vec<i64>]) -> Self {
        let mut places = Map::with_capacity_and_hasher(rows.len(), Default::default());
        for (place, row) in rows.iter().enumerate() {
            places.entry(row.as_slice()).or_insert(place);
        }
        let with_level = (0..combinations.factors.len()).map(|at| sets_at(combinations, rows, at)).collect();
        Self { combinations, rows, places, with_level, first_position: 0 }
    }

    /// The place of a legal row in the list.
    pub fn place(&self, row: &[i64]) -> usize {
        self.places[row]
    }

    fn with_value(&self, position: usize, value: i64) -> &[Block] {
        match self.combinations.level(position, value) {
            NO_LEVEL => &[],
            level => &self.with_level[position][level],
        }
    }
}

impl Rules for Candidates<'_> {
    fn allows(&mut self, row: &[i64]) -> bool {
        self.places.contains_key(row)
    }

    fn complete(&mut self, wanted: &[Setting], preferred: &[i64]) -> Solution {
        let Some((&(position, value), others)) = wanted.split_first() else {
            return self.rows.first().map_or(Solution::Impossible, |row| Solution::Found(row.clone()));
        };
        let mut left = self.with_value(position, value).to_vec();
        for &(position, value) in others {
            left = intersect(&left, self.with_value(position, value));
        }
        if left.is_empty() {
            return Solution::Impossible;
        }
        self.first_position += 1;
        for offset in 0..self.with_level.len() {
            let position = (self.first_position + offset) % self.with_level.len();
            let nearer = intersect(&left, self.with_value(position, preferred[position]));
            if !nearer.is_empty() {
                left = nearer;
            }
        }
        Solution::Found(self.rows[left[0].number * 64 + left[0].bits.trailing_zeros() as usize].clone())
    }
}

/// For each level of a position, the places of the rows with it.
fn sets_at(combinations: &Combinations, rows: &[Vec<i64>], position: usize) -> Box<[Vec<Block>]> {
    let level_count = combinations.factors[position].len();
    let mut sets: Box<[Vec<Block>]> = vec![Vec::new(); level_count].into();
    let bits: &mut [u64] = &mut vec![0; level_count];
    let mut levels_seen = Vec::new();
    for (number, rows) in rows.chunks(64).enumerate() {
        let mut bit = 0;
        while bit < rows.len() {
            let level = combinations.level(position, rows[bit].as_slice()[position]);
            if level != NO_LEVEL {
                if bits[level] == 0 {
                    levels_seen.push(level);
                }
                bits[level] |= 1 << bit;
            }
            bit += 1;
        }
        while let Some(level) = levels_seen.pop() {
            sets[level].push(Block { number, bits: bits[level] });
            bits[level] = 0;
        }
    }
    sets
}

fn intersect(first: &[Block], second: &[Block]) -> Vec<Block> {
    let mut both = Vec::new();
    let (mut i, mut j) = (0, 0);
    while i < first.len() && j < second.len() {
        if first[i].number < second[j].number {
            i += 1;
        } else if first[i].number > second[j].number {
            j += 1;
        } else {
            let bits = first[i].bits & second[j].bits;
            if bits != 0 {
                both.push(Block { number: first[i].number, bits });
            }
            i += 1;
            j += 1;
        }
    }
    both
}
