//! Builds a first covering, one row at a time.
//!
//! A row starts with an open combination from the group that has most of them. Each other position, in a random
//! order, takes the value that covers most open combinations with the values chosen so far. If the rules refuse the
//! row, they are asked for a legal one near it. If there is none, they are asked about each value that no
//! row has yet, since one impossible value settles many combinations.

use ritedap_machine::hash::Rng;

use super::combinations::{Combination, Combinations, NO_LEVEL};
use super::{Rules, Status};
use crate::solve::Solution;

pub(super) struct FirstCovering {
    pub rows: Vec<Vec<i64>>,
    /// For each combination. None is open.
    pub statuses: Box<[Status]>,
    /// Whether the rules refused any row.
    pub was_refused: bool,
}

pub(super) fn first_covering(combinations: &Combinations, rules: &mut dyn Rules) -> FirstCovering {
    let mut greedy = Greedy::new(combinations);
    let mut rows = Vec::new();
    let mut was_refused = false;
    while let Some(group) = greedy.most_open_group() {
        let start = greedy.open_combination(group);
        let mut row = greedy.best_row(&start);
        if !rules.allows(&row) {
            was_refused = true;
            let Some(legal) = greedy.complete(group, start, &row, rules) else { continue };
            row = legal;
        }
        greedy.cover(&row);
        rows.push(row);
    }
    FirstCovering { rows, statuses: greedy.statuses, was_refused }
}

struct Greedy<'c> {
    combinations: &'c Combinations,
    statuses: Box<[Status]>,
    /// How many combinations are open in each group.
    open_in_group: Box<[usize]>,
    /// How many are open with each level of each position.
    open_with_level: Box<[Box<[usize]>]>,
    /// Whether a row has had each level of each position, or the rules were asked about it.
    is_level_tried: Box<[Box<[bool]>]>,
    rng: Rng,
}

impl<'c> Greedy<'c> {
    fn new(combinations: &'c Combinations) -> Self {
        let mut open_with_level = Vec::new();
        for (factor, groups) in combinations.factors.iter().zip(&combinations.groups_at) {
            let open = groups.iter().map(|group| group.len / factor.len()).sum();
            open_with_level.push(vec![open; factor.len()].into());
        }
        Self {
            combinations,
            statuses: vec![Status::Open; combinations.len()].into(),
            open_in_group: combinations.groups.iter().map(|group| group.len).collect(),
            open_with_level: open_with_level.into(),
            is_level_tried: combinations
                .factors
                .iter()
                .map(|factor| vec![false; factor.len()].into())
                .collect(),
            rng: Rng(0),
        }
    }

    fn most_open_group(&self) -> Option<usize> {
        let (mut best, mut most) = (None, 0);
        let mut group = 0;
        while group < self.open_in_group.len() {
            if self.open_in_group[group] > most {
                (best, most) = (Some(group), self.open_in_group[group]);
            }
            group += 1;
        }
        best
    }

    /// A random open combination of a group that has one.
    fn open_combination(&mut self, group: usize) -> Combination {
        let group = &self.combinations.groups[group];
        loop {
            let number = group.first + self.rng.below(group.len);
            if matches!(self.statuses[number], Status::Open) {
                return self.combinations.get_in(group, number);
            }
        }
    }

    fn best_row(&mut self, start: &Combination) -> Vec<i64> {
        let width = self.combinations.factors.len();
        let mut levels = vec![NO_LEVEL; width];
        for slot in 0..self.combinations.strength {
            levels[start.positions[slot]] = start.levels[slot];
        }
        let mut positions = Vec::from_iter(0..width);
        while !positions.is_empty() {
            let position = positions.swap_remove(self.rng.below(positions.len()));
            if levels[position] == NO_LEVEL {
                levels[position] = self.best_level(&mut levels, position);
            }
        }
        let mut row = vec![0; width];
        self.combinations.write_values(&levels, &mut row);
        row
    }

    /// Of the levels that cover most, the one that has most left to cover.
    fn best_level(&mut self, levels: &mut [usize], position: usize) -> usize {
        let open = &self.open_with_level[position];
        if open.is_empty() {
            return NO_LEVEL;
        }
        let groups = &self.combinations.groups_at[position];
        let gains: &mut [isize] = &mut vec![0; open.len()];
        levels[position] = 0;
        for group in groups {
            let Some(first) = group.number(levels) else { continue };
            let stride = group.stride(position);
            let mut level = 0;
            while level < gains.len() {
                match self.statuses[first + level * stride] {
                    Status::Open => gains[level] += 1,
                    Status::Impossible => gains[level] -= groups.len() as isize,
                    Status::Covered | Status::Unknown => {}
                }
                level += 1;
            }
        }
        let mut best = self.rng.below(gains.len());
        for level in 0..gains.len() {
            if gains[level] > gains[best] || (gains[level] == gains[best] && open[level] > open[best]) {
                best = level;
            }
        }
        best
    }

    /// A legal row near `refused`, with `start` or else with another open combination of its group.
    /// Trying those at once spares building a row for each impossible one.
    fn complete(
        &mut self,
        group: usize,
        mut start: Combination,
        refused: &[i64],
        rules: &mut dyn Rules,
    ) -> Option<Vec<i64>> {
        loop {
            let wanted = self.combinations.settings(start.number);
            let mut preferred = refused.to_vec();
            for &(position, value) in &wanted {
                preferred[position] = value;
            }
            match rules.complete(&wanted, &preferred) {
                Solution::Found(row) => {
                    assert!(
                        wanted.iter().all(|&(at, value)| row[at] == value),
                        "rules keep the wanted values"
                    );
                    return Some(row);
                }
                Solution::Impossible => {
                    self.settle(group, start.number, Status::Impossible);
                    if wanted.len() > 1 {
                        for slot in 0..wanted.len() {
                            self.try_level(start.positions[slot], start.levels[slot], &preferred, rules);
                        }
                    }
                }
                Solution::Unknown => self.settle(group, start.number, Status::Unknown),
            }
            if self.open_in_group[group] == 0 {
                return None;
            }
            start = self.open_combination(group);
        }
    }

    /// Settles every combination with a level, if the rules say that no row can have it.
    fn try_level(&mut self, position: usize, level: usize, preferred: &[i64], rules: &mut dyn Rules) {
        if self.is_level_tried[position][level] {
            return;
        }
        self.is_level_tried[position][level] = true;
        let factor = &self.combinations.factors[position];
        if rules.complete(&[(position, factor[level])], preferred) != Solution::Impossible {
            return;
        }
        for (index, group) in self.combinations.groups.iter().enumerate() {
            if !group.positions.contains(&position) {
                continue;
            }
            let stride = group.stride(position);
            for start in (level * stride..group.len).step_by(stride * factor.len()) {
                for offset in start..start + stride {
                    self.settle(index, group.first + offset, Status::Impossible);
                }
            }
        }
    }

    fn cover(&mut self, row: &[i64]) {
        let levels: &[usize] = &self.combinations.levels(row);
        for (position, &level) in levels.iter().enumerate() {
            if level != NO_LEVEL {
                self.is_level_tried[position][level] = true;
            }
        }
        let groups = &self.combinations.groups;
        let mut group = 0;
        while group < groups.len() {
            if let Some(number) = groups[group].number(levels) {
                self.settle(group, number, Status::Covered);
            }
            group += 1;
        }
    }

    fn settle(&mut self, group: usize, number: usize, status: Status) {
        if matches!(self.statuses[number], Status::Open) {
            self.open_in_group[group] -= 1;
            let combination = self.combinations.get_in(&self.combinations.groups[group], number);
            for slot in 0..self.combinations.strength {
                self.open_with_level[combination.positions[slot]][combination.levels[slot]] -= 1;
            }
        }
        self.statuses[number] = status;
    }
}
