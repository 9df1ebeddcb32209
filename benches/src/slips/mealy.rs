//! A Mealy machine as a table, and its Wp suite (Fujiwara et al., 1991).

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use anyhow::{Result, ensure};
use ritedap_core::Model;

/// Actions, by their positions in the model.
pub type Sequence = Vec<usize>;

#[derive(Clone)]
pub struct Mealy {
    pub start: usize,
    /// By state, and then by action.
    pub table: Vec<Vec<Reaction>>,
}

#[derive(Clone, Copy)]
pub struct Reaction {
    pub target: usize,
    /// Equal outputs have equal numbers.
    pub output: usize,
}

impl Mealy {
    /// Fails unless each state has one transition for each action.
    pub fn new(model: &Model) -> Result<Self> {
        let mut outputs = BTreeMap::new();
        let mut table = Vec::new();
        for node in &model.nodes {
            let mut exits = Vec::from_iter(node.exits.iter().map(|&exit| &model[exit]));
            exits.sort_by_key(|exit| exit.action);
            let actions = exits.iter().map(|exit| exit.action.map(|action| action.index()));
            ensure!(
                actions.eq((0..model.actions.len()).map(Some)),
                "`{}` lacks or repeats an action",
                node.name
            );
            let mut row = Vec::new();
            for exit in exits {
                let unused = outputs.len();
                let output = *outputs.entry(&exit.output).or_insert(unused);
                row.push(Reaction { target: exit.to.index(), output });
            }
            table.push(row);
        }
        Ok(Self { start: model.activities[0].start.index(), table })
    }

    /// Whether the sequence gives other outputs from `state` than from `other_state` of `other`.
    pub fn differs(
        &self,
        mut state: usize,
        other: &Self,
        mut other_state: usize,
        sequence: &[usize],
    ) -> bool {
        for &action in sequence {
            let (ours, theirs) = (self.table[state][action], other.table[other_state][action]);
            if ours.output != theirs.output {
                return true;
            }
            (state, other_state) = (ours.target, theirs.target);
        }
        false
    }

    /// A shortest sequence that [`Mealy::differs`], by a breadth-first search over pairs of states.
    pub fn shortest_difference(&self, state: usize, other: &Self, other_state: usize) -> Option<Sequence> {
        let mut seen = vec![vec![false; other.table.len()]; self.table.len()];
        let mut queue = VecDeque::from([(state, other_state, Sequence::new())]);
        while let Some((state, other_state, sequence)) = queue.pop_front() {
            for (action, (ours, theirs)) in
                self.table[state].iter().zip(&other.table[other_state]).enumerate()
            {
                if ours.output != theirs.output {
                    return Some([sequence, vec![action]].concat());
                }
                if !seen[ours.target][theirs.target] {
                    seen[ours.target][theirs.target] = true;
                    queue.push_back((ours.target, theirs.target, [sequence.as_slice(), &[action]].concat()));
                }
            }
        }
        None
    }

    /// The suite for no extra states. Each state's access sequence is followed by all of the characterizing set,
    /// and each other transition by the part of it that identifies its target. No sequence is a prefix of another.
    pub fn wp_suite(&self) -> Vec<Sequence> {
        let characterizing = self.characterizing_set();
        let mut suite = BTreeSet::new();
        for (state, access) in self.access_sequences() {
            for suffix in &characterizing {
                suite.insert([access.as_slice(), suffix].concat());
            }
            for (action, reaction) in self.table[state].iter().enumerate() {
                for suffix in self.identifying_set(reaction.target, &characterizing) {
                    suite.insert([access.as_slice(), &[action], suffix].concat());
                }
            }
        }
        // A sequence sorts right before those that it is a prefix of.
        let mut longest = Vec::<Sequence>::new();
        for sequence in suite {
            longest.pop_if(|last| sequence.starts_with(last));
            longest.push(sequence);
        }
        longest
    }

    /// A shortest way to each state.
    fn access_sequences(&self) -> BTreeMap<usize, Sequence> {
        let mut access = BTreeMap::new();
        let mut queue = VecDeque::from([(self.start, Sequence::new())]);
        while let Some((state, sequence)) = queue.pop_front() {
            if access.contains_key(&state) {
                continue;
            }
            for (action, reaction) in self.table[state].iter().enumerate() {
                queue.push_back((reaction.target, [sequence.as_slice(), &[action]].concat()));
            }
            access.insert(state, sequence);
        }
        access
    }

    /// For each two states that no earlier sequence tells apart, a shortest one that does.
    fn characterizing_set(&self) -> Vec<Sequence> {
        let mut set = Vec::<Sequence>::new();
        for state in 0..self.table.len() {
            for other in state + 1..self.table.len() {
                if !set.iter().any(|sequence| self.differs(state, self, other, sequence)) {
                    set.extend(self.shortest_difference(state, self, other));
                }
            }
        }
        set
    }

    /// Enough of `characterizing` to tell `state` from all others. Each is the one that rules out the most.
    fn identifying_set<'c>(&self, state: usize, characterizing: &'c [Sequence]) -> Vec<&'c Sequence> {
        let mut alike = Vec::from_iter(0..self.table.len());
        let mut set = Vec::new();
        loop {
            let left_by = |sequence: &Sequence| {
                Vec::from_iter(
                    alike.iter().copied().filter(|&other| !self.differs(state, self, other, sequence)),
                )
            };
            let best = characterizing.iter().min_by_key(|sequence| (left_by(sequence).len(), sequence.len()));
            match best {
                Some(best) if left_by(best).len() < alike.len() => {
                    alike = left_by(best);
                    set.push(best);
                }
                _ => return set,
            }
        }
    }
}
