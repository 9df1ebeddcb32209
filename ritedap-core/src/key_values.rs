//! The values of inputs and arguments that a plan takes, and how many of them it combines.
//!
//! Named and listed values and narrow ranges are taken whole. Of a wide range, the key values are both ends, both
//! sides of each limit that is a constant, and one value inside. Limits that move with the state are goals of guards.

use ritedap_machine::{Domain, Exit, Guard, Program, Term, TransitionId};

use crate::combine::Combinations;
use crate::{Map, Set};

/// Past so many combinations in one group, or in all, or so many rows to hold them, fewer values are combined.
const MOST_IN_A_GROUP: u64 = 60_000;
const MOST_IN_ALL: u64 = 100_000;
const MOST_ROWS: u64 = 4000;

#[derive(Debug)]
pub(crate) struct KeyValues {
    pub inputs: Group,
    /// By action.
    pub arguments: Vec<Group>,
}

/// Values that are chosen together: the inputs, or the arguments of one action.
#[derive(Debug)]
pub(crate) struct Group {
    /// The key values of each, in ascending order.
    pub values: Vec<Vec<i64>>,
    /// How many are combined.
    pub strength: usize,
    /// Whether that is fewer than was asked for, because they are too many.
    pub is_cut: bool,
}

impl KeyValues {
    pub fn new(program: &Program, combine: usize) -> Self {
        let mut limits = ConstantLimits::in_guards(program, TransitionId::all(program.transitions.len()));
        for assumption in &program.assumptions {
            limits.add(&assumption.term);
        }
        let mut room = MOST_IN_ALL;
        let mut inputs = Vec::new();
        for (cell, variable) in program.variables.iter().enumerate() {
            if variable.first.is_none() {
                inputs.push(limits.key_values(&variable.domain, Some(cell)));
            }
        }
        let inputs = Group::new(inputs, combine, &mut room);
        let mut arguments = Vec::new();
        let mut exits = vec![Vec::new(); program.actions.len()];
        for &exit in &program.exits {
            if let Some(action) = program.transitions[exit.transition].action
                && !program.actions[action].arguments.is_empty()
            {
                exits[action].push(exit);
            }
        }
        for (action, exits) in program.actions.iter().zip(exits) {
            let limits = ConstantLimits::in_guards(program, up_to_the_next_action(program, &exits));
            let own = action.arguments.iter();
            let values = own.map(|argument| limits.key_values(&argument.domain, argument.cell));
            arguments.push(Group::new(values.collect(), combine, &mut room));
        }
        Self { inputs, arguments }
    }
}

impl Group {
    fn new(values: Vec<Vec<i64>>, combine: usize, room: &mut u64) -> Self {
        let mut sizes = Vec::from_iter(values.iter().map(|each| each.len() as u64));
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        let wanted = combine.min(values.len());
        let mut strength = wanted;
        while strength > 1 {
            let count = Combinations::count(&values, strength);
            if count <= MOST_IN_A_GROUP.min(*room) && sizes[..strength].iter().product::<u64>() <= MOST_ROWS {
                *room -= count;
                break;
            }
            strength -= 1;
        }
        Self { values, strength, is_cut: strength < wanted }
    }

    pub fn has(&self, position: usize, value: i64) -> bool {
        self.values[position].binary_search(&value).is_ok()
    }

    /// Its combinations, unless single values are all that it has.
    pub fn combinations(&self) -> Option<Combinations> {
        (self.strength > 1).then(|| Combinations::new(&self.values, self.strength))
    }
}

/// By cell, the comparisons in some conditions that read no other cell.
#[derive(Default)]
struct ConstantLimits<'p>(Map<usize, Vec<&'p Term>>);

impl<'p> ConstantLimits<'p> {
    fn in_guards(program: &'p Program, transitions: impl IntoIterator<Item = TransitionId>) -> Self {
        let mut limits = Self::default();
        for id in transitions {
            if let Guard::If(term) = &program.transitions[id].guard {
                limits.add(term);
            }
        }
        limits
    }

    fn add(&mut self, condition: &'p Term) {
        condition.visit(&mut |term| {
            if !matches!(term, Term::Binary(operator, ..) if operator.compares()) {
                return;
            }
            let mut read = Vec::new();
            term.cells_read(&mut |cells| read.push(cells));
            read.dedup();
            if let [only] = &read[..]
                && only.len() == 1
            {
                self.0.entry(only.start).or_default().push(term);
            }
        });
    }

    fn key_values(&self, domain: &Domain, cell: Option<usize>) -> Vec<i64> {
        if !domain.is_wide() {
            return domain.values().collect();
        }
        let mut values = vec![domain.low, domain.high];
        if let Some(cell) = cell {
            for comparison in self.0.get(&cell).into_iter().flatten() {
                values.extend(comparison.limit_values(&mut vec![0; cell + 1], cell, domain));
            }
        }
        values.sort_unstable();
        values.dedup();
        let widest_gap = values.windows(2).max_by_key(|pair| pair[1].abs_diff(pair[0]));
        let inside = widest_gap.map(|pair| pair[0].midpoint(pair[1]));
        values.extend(inside);
        values.sort_unstable();
        values.dedup();
        values
    }
}

/// The transitions that see the arguments of some exits: their own, and all up to the next action.
fn up_to_the_next_action(program: &Program, exits: &[Exit]) -> Set<TransitionId> {
    let mut transitions = Set::from_iter(exits.iter().map(|exit| exit.transition));
    let mut sites = Set::from_iter(exits.iter().map(|exit| exit.to));
    let mut next = 0;
    while let Some(&site) = sites.get_index(next) {
        next += 1;
        let site = &program.sites[site];
        sites.extend(&site.onward);
        for exit in site.exits.iter().filter(|_| site.role.is_passing()).map(|&exit| program.exits[exit]) {
            transitions.insert(exit.transition);
            sites.insert(exit.to);
        }
    }
    transitions
}
