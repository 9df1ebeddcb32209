//! Rows that are being changed, and what they cover. Each change keeps up to date which combinations are missing and
//! what each cell alone covers, so that a search can judge a change without making it.

use super::Status;
use super::combinations::{Combination, Combinations, Group, NO_LEVEL};

pub(super) struct Table<'c> {
    combinations: &'c Combinations,
    pub width: usize,
    /// The level in each cell, row after row.
    pub levels: Box<[usize]>,
    /// For each cell, how many combinations would be missing if it changed.
    pub losses: Box<[usize]>,
    /// For each row, how many combinations would be missing without it.
    pub unique_counts: Box<[usize]>,
    /// The combinations that the first rows covered and these do not.
    pub missing: Vec<Combination>,
    /// For each combination.
    entries: Box<[Entry]>,
}

#[derive(Clone, Copy)]
struct Entry {
    is_required: bool,
    /// How many rows have it.
    row_count: usize,
    /// The numbers of those rows, joined by xor. When one row is left, this is its number.
    rows: usize,
    /// Its place in `missing`, while it is there.
    place: usize,
}

impl<'c> Table<'c> {
    pub fn new(combinations: &'c Combinations, statuses: &[Status], rows: &[Vec<i64>]) -> Self {
        let width = combinations.factors.len();
        let mut table = Self {
            combinations,
            width,
            levels: rows.iter().flat_map(|row| combinations.levels(row)).collect(),
            losses: vec![0; rows.len() * width].into(),
            unique_counts: vec![0; rows.len()].into(),
            missing: Vec::new(),
            entries: vec![Entry { is_required: false, row_count: 0, rows: 0, place: 0 }; statuses.len()]
                .into(),
        };
        for (row, levels) in table.levels.chunks(width).enumerate() {
            for group in &combinations.groups {
                if let Some(number) = group.number(levels) {
                    table.entries[number].row_count += 1;
                    table.entries[number].rows ^= row;
                }
            }
        }
        for group in &combinations.groups {
            for (offset, &status) in statuses[group.first..group.first + group.len].iter().enumerate() {
                let entry = &mut table.entries[group.first + offset];
                if status == Status::Covered {
                    entry.is_required = true;
                    if entry.row_count == 1 {
                        let row = entry.rows;
                        table.add_unique(row, group);
                    }
                }
            }
        }
        table
    }

    pub fn row(&self, row: usize) -> &[usize] {
        &self.levels[row * self.width..(row + 1) * self.width]
    }

    /// Empties a row.
    pub fn clear(&mut self, row: usize) {
        for position in 0..self.width {
            self.set(row, position, NO_LEVEL);
        }
    }

    pub fn set(&mut self, row: usize, position: usize, level: usize) {
        let levels: &mut [usize] = &mut self.row(row).to_vec();
        let old_level = levels[position];
        levels[position] = 0;
        let groups = &self.combinations.groups_at[position];
        let mut index = 0;
        while index < groups.len() {
            let group = &groups[index];
            if let Some(first) = group.number(levels) {
                let stride = group.stride(position);
                if old_level != NO_LEVEL {
                    self.remove(row, group, first + old_level * stride);
                }
                if level != NO_LEVEL {
                    self.add(row, group, first + level * stride);
                }
            }
            index += 1;
        }
        self.levels[row * self.width + position] = level;
    }

    fn add(&mut self, row: usize, group: &Group, number: usize) {
        let before = self.entries[number];
        self.entries[number].row_count += 1;
        self.entries[number].rows ^= row;
        if !before.is_required {
            return;
        }
        if before.row_count == 0 {
            self.add_unique(row, group);
            let last = self.missing.pop().expect("a combination in no row is missing");
            if last.number != number {
                self.entries[last.number].place = before.place;
                self.missing[before.place] = last;
            }
        } else if before.row_count == 1 {
            self.remove_unique(before.rows, group);
        }
    }

    fn remove(&mut self, row: usize, group: &Group, number: usize) {
        self.entries[number].row_count -= 1;
        self.entries[number].rows ^= row;
        let after = self.entries[number];
        if !after.is_required {
            return;
        }
        if after.row_count == 0 {
            self.remove_unique(row, group);
            self.entries[number].place = self.missing.len();
            self.missing.push(self.combinations.get_in(group, number));
        } else if after.row_count == 1 {
            self.add_unique(after.rows, group);
        }
    }

    fn add_unique(&mut self, row: usize, group: &Group) {
        self.unique_counts[row] += 1;
        let mut slot = 0;
        while slot < self.combinations.strength {
            self.losses[row * self.width + group.positions[slot]] += 1;
            slot += 1;
        }
    }

    fn remove_unique(&mut self, row: usize, group: &Group) {
        self.unique_counts[row] -= 1;
        let mut slot = 0;
        while slot < self.combinations.strength {
            self.losses[row * self.width + group.positions[slot]] -= 1;
            slot += 1;
        }
    }
}
