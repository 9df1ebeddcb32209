//! Makes a covering smaller, by local search.
//!
//! The row that alone covers least is dropped. Then, until nothing is missing, a missing combination is drawn and
//! put into a row by changing one cell: the one that gains most and loses least. A cell that just changed must rest,
//! so that the search does not go round in circles. If the rules refuse the change, they are asked for a legal row
//! near it, which is taken unless more would be missing. The search ends at the lower bound, or when its work is used
//! up, with the last rows that missed nothing.

use ritedap_machine::hash::Rng;

use super::combinations::{Combination, Combinations};
use super::table::Table;
use super::{Rules, Status};
use crate::solve::Solution;

/// A unit of work is about one look at a row or a combination. This much takes about 0.2 s unoptimised.
const MOST_WORK: usize = 12_000_000;
/// How much work may go into saving one row, for each combination. Small problems thus give up soon.
const PATIENCE: usize = 1000;
/// A cell stays as it was set for at most this many steps. The number is drawn, which breaks longer circles.
const LONGEST_REST: usize = 3;

/// At most as many rows, which still have each combination whose status is `Covered`.
pub(super) fn reduce(
    combinations: &Combinations,
    statuses: &[Status],
    rows: &[Vec<i64>],
    rules: &mut dyn Rules,
) -> Vec<Vec<i64>> {
    let fewest = lower_bound(combinations, statuses);
    if rows.len() <= fewest {
        return rows.to_vec();
    }
    let mut search = Search {
        combinations,
        statuses,
        rows: rows.to_vec(),
        has_impossible: statuses.contains(&Status::Impossible),
        table: Table::new(combinations, statuses, rows),
        kept: Vec::from_iter(0..rows.len()),
        rests_until: vec![0; rows.len() * combinations.factors.len()].into(),
        changed: Vec::new(),
        step: 0,
        work: 0,
        rng: Rng(0),
    };
    let mut best_rows = rows.to_vec();
    let mut best_kept = search.kept.clone();
    while search.kept.len() > fewest && search.work < MOST_WORK {
        search.drop_row();
        if !search.repair(rules) {
            break;
        }
        best_kept.clone_from(&search.kept);
        for row in search.changed.drain(..) {
            best_rows[row].clone_from(&search.rows[row]);
        }
    }
    best_kept.into_iter().map(|row| std::mem::take(&mut best_rows[row])).collect()
}

/// No row has two combinations of one group.
fn lower_bound(combinations: &Combinations, statuses: &[Status]) -> usize {
    let mut bound = 0;
    for group in &combinations.groups {
        let statuses = &statuses[group.first..group.first + group.len];
        bound = bound.max(statuses.iter().filter(|status| matches!(status, Status::Covered)).count());
    }
    bound
}

/// A new level for one cell.
#[derive(Clone, Copy)]
struct Change {
    row: usize,
    position: usize,
    level: usize,
    /// How many combinations it covers, less those that it uncovers.
    score: isize,
    rests_until: usize,
}

struct Search<'c> {
    combinations: &'c Combinations,
    statuses: &'c [Status],
    /// The rows of `table`, with the values that have no level.
    rows: Vec<Vec<i64>>,
    /// The rows that have changed since nothing was missing.
    changed: Vec<usize>,
    has_impossible: bool,
    table: Table<'c>,
    /// The rows that have not been dropped.
    kept: Vec<usize>,
    /// For each cell, the first step that may change it.
    rests_until: Box<[usize]>,
    step: usize,
    work: usize,
    rng: Rng,
}

impl Search<'_> {
    fn drop_row(&mut self) {
        let (kept, unique_counts) = (self.kept.as_slice(), &self.table.unique_counts);
        let mut least = 0;
        for place in 1..kept.len() {
            if unique_counts[kept[place]] <= unique_counts[kept[least]] {
                least = place;
            }
        }
        self.work += kept.len() + self.combinations.groups.len();
        self.table.clear(self.kept.remove(least));
    }

    /// Changes rows until nothing is missing, and says whether it got there.
    fn repair(&mut self, rules: &mut dyn Rules) -> bool {
        let most_work = MOST_WORK.min(self.work + PATIENCE * self.combinations.len());
        while !self.table.missing.is_empty() && self.work < most_work {
            self.step += 1;
            let wanted = self.table.missing[self.rng.below(self.table.missing.len())];
            let mut changes = self.changes_for(&wanted);
            while let Some(change) = take_best(&mut changes) {
                let mut values = self.rows[change.row].clone();
                values[change.position] = self.combinations.factors[change.position][change.level];
                self.work += values.len();
                if !self.is_known_illegal(&change) && rules.allows(&values) {
                    self.set(change.row, change.position, change.level);
                    self.rows[change.row] = values;
                    break;
                }
                if self.try_completing(change.row, &wanted, &values, rules) {
                    break;
                }
            }
        }
        self.table.missing.is_empty()
    }

    /// Replaces a row by a legal one near `refused`, unless more would then be missing.
    fn try_completing(
        &mut self,
        row: usize,
        wanted: &Combination,
        refused: &[i64],
        rules: &mut dyn Rules,
    ) -> bool {
        self.work += 10 * refused.len();
        let settings = self.combinations.settings(wanted.number);
        let Solution::Found(values) = rules.complete(&settings, refused) else { return false };
        let missing_before = self.table.missing.len();
        let levels_before = self.table.row(row).to_vec();
        self.set_row(row, &self.combinations.levels(&values));
        if self.table.missing.len() > missing_before {
            self.set_row(row, &levels_before);
            return false;
        }
        self.rows[row] = values;
        true
    }

    fn set_row(&mut self, row: usize, levels: &[usize]) {
        for (position, &level) in levels.iter().enumerate() {
            if self.table.row(row)[position] != level {
                self.set(row, position, level);
            }
        }
    }

    fn set(&mut self, row: usize, position: usize, level: usize) {
        self.table.set(row, position, level);
        self.changed.push(row);
        self.rests_until[row * self.table.width + position] = self.step + 2 + self.rng.below(LONGEST_REST);
        self.work += 4 * self.combinations.groups_at[position].len();
    }

    /// Each change of one cell that covers `wanted`.
    fn changes_for(&mut self, wanted: &Combination) -> Vec<Change> {
        let Table { width, levels, losses, .. } = &self.table;
        let kept = self.kept.as_slice();
        let strength = self.combinations.strength;
        let mut changes = Vec::new();
        for slot in 0..strength {
            let (position, level) = (wanted.positions[slot], wanted.levels[slot]);
            let gainable: &[Needs] = &self.gainable(position, level);
            let needs = Needs::besides(wanted, slot, strength);
            let mut place = 0;
            while place < kept.len() {
                let row = kept[place];
                place += 1;
                let start = row * width;
                if !needs.are_met(levels, start) || self.rests_until[start + position] > self.step {
                    continue;
                }
                let mut score = -(losses[start + position] as isize);
                let mut index = 0;
                while index < gainable.len() {
                    if gainable[index].are_met(levels, start) {
                        score += 1;
                    }
                    index += 1;
                }
                self.work += 4 + gainable.len();
                changes.push(Change {
                    row,
                    position,
                    level,
                    score,
                    rests_until: self.rests_until[start + position],
                });
            }
            self.work += 20 + kept.len() + self.table.missing.len();
        }
        changes
    }

    /// What else each missing combination needs that has this level at this position.
    fn gainable(&self, position: usize, level: usize) -> Vec<Needs> {
        let missing = self.table.missing.as_slice();
        let strength = self.combinations.strength;
        let mut gainable = Vec::new();
        let mut index = 0;
        while index < missing.len() {
            let combination = &missing[index];
            let mut slot = 0;
            while slot < strength {
                if combination.positions[slot] == position && combination.levels[slot] == level {
                    gainable.push(Needs::besides(combination, slot, strength));
                }
                slot += 1;
            }
            index += 1;
        }
        gainable
    }

    /// Whether a change would give its row an impossible combination, which spares a question.
    fn is_known_illegal(&mut self, change: &Change) -> bool {
        if !self.has_impossible {
            return false;
        }
        let levels: &mut [usize] = &mut self.table.row(change.row).to_vec();
        levels[change.position] = change.level;
        for group in &self.combinations.groups_at[change.position] {
            self.work += 1;
            if let Some(number) = group.number(levels)
                && matches!(self.statuses[number], Status::Impossible)
            {
                return true;
            }
        }
        false
    }
}

/// Of the changes with the highest score, the one whose cell has stayed longest.
fn take_best(changes: &mut Vec<Change>) -> Option<Change> {
    let all = changes.as_slice();
    if all.is_empty() {
        return None;
    }
    let mut best = 0;
    let mut index = 1;
    while index < all.len() {
        let is_older = all[index].rests_until < all[best].rests_until;
        if all[index].score > all[best].score || (all[index].score == all[best].score && is_older) {
            best = index;
        }
        index += 1;
    }
    Some(changes.swap_remove(best))
}

/// What a combination asks of a row at its other positions.
struct Needs {
    count: usize,
    positions: [usize; 2],
    levels: [usize; 2],
}

impl Needs {
    fn besides(combination: &Combination, slot: usize, strength: usize) -> Self {
        let (a, b) = ((slot + 1) % strength, (slot + 2) % strength);
        let Combination { positions, levels, .. } = combination;
        Self { count: strength - 1, positions: [positions[a], positions[b]], levels: [levels[a], levels[b]] }
    }

    /// For the row that begins at `start`.
    #[inline(always)]
    fn are_met(&self, levels: &[usize], start: usize) -> bool {
        (self.count < 1 || levels[start + self.positions[0]] == self.levels[0])
            && (self.count < 2 || levels[start + self.positions[1]] == self.levels[1])
    }
}
