//! Numbers the combinations of values densely, so that searches can keep tables of them.
//!
//! A *level* is the place of a value in its factor. A *group* is as many positions as the strength says. The
//! combinations of one group lie side by side, numbered by their levels as by digits.

use crate::solve::Setting;

/// The level of a value that is not in its factor, or not chosen yet.
pub(super) const NO_LEVEL: usize = usize::MAX;

const MOST_STRENGTH: usize = 3;

/// Every way to give values to as many positions as the strength says. With no factors, there are none.
#[derive(Clone, Debug)]
pub(crate) struct Combinations {
    pub(super) factors: Box<[Box<[i64]>]>,
    pub(super) strength: usize,
    pub(super) groups: Box<[Group]>,
    /// For each position, the groups that it is in.
    pub(super) groups_at: Box<[Box<[Group]>]>,
    len: usize,
}

/// Some positions, and the numbers of their combinations.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub first: usize,
    pub len: usize,
    /// In ascending order. Below strength 3 the last is repeated with a stride of 0, so that no loop is needed.
    pub positions: [usize; MOST_STRENGTH],
    strides: [usize; MOST_STRENGTH],
}

impl Group {
    /// The number of the combination that a row has here.
    #[inline(always)]
    pub fn number(&self, levels: &[usize]) -> Option<usize> {
        let (a, b, c) = (levels[self.positions[0]], levels[self.positions[1]], levels[self.positions[2]]);
        if a == NO_LEVEL || b == NO_LEVEL || c == NO_LEVEL {
            return None;
        }
        Some(self.first + a * self.strides[0] + b * self.strides[1] + c * self.strides[2])
    }

    /// How far apart two combinations are that differ by one level at one of its positions.
    #[inline(always)]
    pub fn stride(&self, position: usize) -> usize {
        let mut slot = 0;
        while self.positions[slot] != position {
            slot += 1;
        }
        self.strides[slot]
    }
}

/// A combination as levels. As in a [`Group`], the last position may be repeated.
#[derive(Clone, Copy, Debug)]
pub(super) struct Combination {
    pub number: usize,
    pub positions: [usize; MOST_STRENGTH],
    pub levels: [usize; MOST_STRENGTH],
}

impl Combinations {
    /// Each factor is sorted. The strength is from 1 to 3, and is cut to the number of factors.
    pub(crate) fn new(factors: &[Vec<i64>], strength: usize) -> Self {
        let strength = cut_strength(factors, strength);
        let mut groups = Vec::new();
        let mut groups_at = vec![Vec::new(); factors.len()];
        let mut first = 0;
        for chosen in choose_positions(factors.len(), strength) {
            let last = chosen[strength - 1];
            let mut group =
                Group { first, len: 1, positions: [last; MOST_STRENGTH], strides: [0; MOST_STRENGTH] };
            for (slot, &position) in chosen.iter().enumerate().rev() {
                group.positions[slot] = position;
                group.strides[slot] = group.len;
                group.len *= factors[position].len();
            }
            if group.len > 0 {
                first += group.len;
                groups.push(group);
                for position in chosen {
                    groups_at[position].push(group);
                }
            }
        }
        Self {
            factors: factors.iter().map(|factor| factor.as_slice().into()).collect(),
            strength,
            groups: groups.into(),
            groups_at: groups_at.into_iter().map(Vec::into_boxed_slice).collect(),
            len: first,
        }
    }

    /// What [`Combinations::len`] would be, or `u64::MAX` if that is less.
    pub(crate) fn count(factors: &[Vec<i64>], strength: usize) -> u64 {
        if factors.is_empty() {
            return 0;
        }
        // How many combinations of each size the factors so far have.
        let mut counts: [u64; MOST_STRENGTH + 1] = [1, 0, 0, 0];
        for factor in factors {
            for size in (1..=MOST_STRENGTH).rev() {
                counts[size] =
                    counts[size].saturating_add(counts[size - 1].saturating_mul(factor.len() as u64));
            }
        }
        counts[cut_strength(factors, strength)]
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The values of a combination, by ascending position.
    pub(crate) fn settings(&self, number: usize) -> Vec<Setting> {
        let Combination { positions, levels, .. } = self.get(number);
        (0..self.strength)
            .map(|slot| (positions[slot], self.factors[positions[slot]][levels[slot]]))
            .collect()
    }

    /// Calls `visit` with the number of each combination in a row, in ascending order.
    pub(crate) fn of_row(&self, row: &[i64], visit: &mut dyn FnMut(usize)) {
        let levels: &[usize] = &self.levels(row);
        for group in &self.groups {
            if let Some(number) = group.number(levels) {
                visit(number);
            }
        }
    }

    pub(super) fn get(&self, number: usize) -> Combination {
        // A plain bisection, since `partition_point` is many times slower when it is not optimised.
        let (mut low, mut high) = (0, self.groups.len());
        while high - low > 1 {
            let middle = (low + high) / 2;
            if self.groups[middle].first <= number { low = middle } else { high = middle }
        }
        self.get_in(&self.groups[low], number)
    }

    /// The same, for a caller that knows the group.
    pub(super) fn get_in(&self, group: &Group, number: usize) -> Combination {
        let mut levels = [0; MOST_STRENGTH];
        let mut rest = number - group.first;
        let mut slot = 0;
        while slot < MOST_STRENGTH {
            if slot < self.strength {
                levels[slot] = rest / group.strides[slot];
                rest %= group.strides[slot];
            } else {
                levels[slot] = levels[slot - 1];
            }
            slot += 1;
        }
        Combination { number, positions: group.positions, levels }
    }

    pub(super) fn levels(&self, row: &[i64]) -> Vec<usize> {
        (0..self.factors.len()).map(|position| self.level(position, row[position])).collect()
    }

    pub(super) fn level(&self, position: usize, value: i64) -> usize {
        let factor = &self.factors[position];
        let (mut low, mut high) = (0, factor.len());
        while low < high {
            let middle = (low + high) / 2;
            if factor[middle] == value {
                return middle;
            }
            if factor[middle] < value { low = middle + 1 } else { high = middle }
        }
        NO_LEVEL
    }

    /// Puts the value of each level into `row`. A position with no level keeps its value.
    pub(super) fn write_values(&self, levels: &[usize], row: &mut [i64]) {
        for (position, &level) in levels.iter().enumerate() {
            if level != NO_LEVEL {
                row[position] = self.factors[position][level];
            }
        }
    }
}

fn cut_strength(factors: &[Vec<i64>], strength: usize) -> usize {
    assert!(strength <= MOST_STRENGTH, "the strength is at most {MOST_STRENGTH}");
    strength.max(1).min(factors.len())
}

/// Each ascending list of `size` positions below `count`. None for a size of 0.
fn choose_positions(count: usize, size: usize) -> Vec<Vec<usize>> {
    let mut lists = Vec::from_iter((0..count).map(|position| vec![position]));
    for length in 1..size {
        let mut longer = Vec::new();
        for list in &lists {
            for next in list[length - 1] + 1..count {
                let mut list = list.clone();
                list.push(next);
                longer.push(list);
            }
        }
        lists = longer;
    }
    lists
}
