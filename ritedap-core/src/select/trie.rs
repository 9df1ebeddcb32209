//! Finds a scenario's most similar other by branch and bound.
//!
//! Similarity ignores order, so each scenario becomes a sorted set of elements: a transition, and which time
//! it is taken. In a trie of those sets, a prefix shows both what a scenario has too much of and what it has
//! missed for good, which bounds all that lie below it.

use std::ops::Range;

use crate::limits::Meter;
use crate::{Error, Model, Scenario};

ritedap_machine::ids! {
    /// One of [`Trie::nodes`].
    TrieNodeId;
}

/// A transition and which time it is taken, as its rank in the order of all sets.
type Element = u32;

/// Ends each set, so that none is a prefix of another.
const END: Element = Element::MAX;

pub(super) struct Trie {
    /// Each scenario's elements, without those that all have.
    sets: Vec<Box<[Element]>>,
    /// How many elements all have.
    shared: usize,
    /// The scenarios, sorted by their sets.
    sorted: Vec<usize>,
    /// The root is the first.
    nodes: Vec<Node>,
    labels: Vec<Element>,
    leaf_of: Vec<TrieNodeId>,
    is_present: Vec<bool>,
    /// Scratch space.
    stack: Vec<Visit>,
    meter: Meter,
}

/// The position of the most similar scenario, and how similar it is.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub index: usize,
    pub similarity: f64,
}

struct Node {
    parent: Option<TrieNodeId>,
    /// The elements since the parent, in `labels`.
    label: Range<usize>,
    /// The count of all elements from the root.
    depth: usize,
    /// Nodes; or for a leaf, positions in `sorted`.
    below: Range<usize>,
    is_leaf: bool,
    /// How many scenarios below have not been removed.
    present: u32,
    /// The sizes of the smallest and the largest set below.
    min_size: usize,
    max_size: usize,
}

#[derive(Clone, Copy)]
struct Visit {
    /// No scenario below is more similar.
    bound: f64,
    node: TrieNodeId,
    progress: Progress,
}

/// How many of the query's elements are behind, and how many of those were matched.
#[derive(Clone, Copy)]
struct Progress {
    passed: usize,
    matched: usize,
}

impl Trie {
    pub fn new(model: &Model, list: &[Scenario<'_>], tie_breaks: &[u64], meter: Meter) -> Self {
        let (sets, shared) = sets(model, list);
        let mut sorted = Vec::from_iter(0..list.len());
        // Of equal sets, the last to be dropped stands first.
        sorted.sort_by(|&a, &b| sets[a].cmp(&sets[b]).then(tie_breaks[b].cmp(&tie_breaks[a])));
        let root = TrieNodeId::new(0);
        let mut trie = Self {
            sets,
            shared,
            sorted,
            nodes: Vec::new(),
            labels: Vec::new(),
            leaf_of: vec![root; list.len()],
            is_present: vec![true; list.len()],
            stack: Vec::new(),
            meter,
        };
        trie.add_node(None, 0, 0..list.len());
        let mut open = vec![root];
        while let Some(id) = open.pop() {
            if trie.nodes[id].is_leaf {
                for &index in &trie.sorted[trie.nodes[id].below.clone()] {
                    trie.leaf_of[index] = id;
                }
            } else {
                trie.add_children(id);
                open.extend(trie.nodes[id].below.clone().rev().map(TrieNodeId::new));
            }
        }
        // Children come after their parents.
        for id in TrieNodeId::all(trie.nodes.len()).rev() {
            if let Node { parent: Some(parent), min_size, max_size, .. } = trie.nodes[id] {
                let parent = &mut trie.nodes[parent];
                parent.min_size = parent.min_size.min(min_size);
                parent.max_size = parent.max_size.max(max_size);
            }
        }
        trie
    }

    /// Adds the node of these positions in `sorted`, whose sets agree on their first `from` elements.
    fn add_node(&mut self, parent: Option<TrieNodeId>, from: usize, members: Range<usize>) {
        let first = &self.sets[self.sorted[members.start]];
        let last = &self.sets[self.sorted[members.end - 1]];
        let size = first.len() - 1;
        let first_difference = (from..first.len()).find(|&at| first[at] != last[at]);
        let depth = first_difference.unwrap_or(size);
        let label_start = self.labels.len();
        self.labels.extend_from_slice(&first[from..depth]);
        self.nodes.push(Node {
            parent,
            label: label_start..self.labels.len(),
            depth,
            is_leaf: first_difference.is_none(),
            present: members.len() as u32,
            below: members,
            min_size: size,
            max_size: size,
        });
    }

    /// Splits a new node's scenarios by their next element. Its `below` then holds its children.
    fn add_children(&mut self, id: TrieNodeId) {
        let depth = self.nodes[id].depth;
        let mut members = self.nodes[id].below.clone();
        let first_child = self.nodes.len();
        while !members.is_empty() {
            let element = self.sets[self.sorted[members.start]][depth];
            let same =
                self.sorted[members.clone()].partition_point(|&index| self.sets[index][depth] == element);
            self.add_node(Some(id), depth, members.start..members.start + same);
            members.start += same;
        }
        self.nodes[id].below = first_child..self.nodes.len();
    }

    /// All scenarios, with like ones side by side.
    pub fn scenarios(&self) -> Vec<usize> {
        self.sorted.clone()
    }

    pub fn has(&self, index: usize) -> bool {
        self.is_present[index]
    }

    pub fn remove(&mut self, index: usize) {
        self.is_present[index] = false;
        let mut above = Some(self.leaf_of[index]);
        while let Some(id) = above {
            let node = &mut self.nodes[id];
            node.present -= 1;
            above = node.parent;
        }
    }

    /// A most similar other scenario, of any length or of at least this one's. None is above `ceiling`.
    pub fn nearest(
        &mut self,
        index: usize,
        at_least_as_long: bool,
        ceiling: f64,
    ) -> Result<Option<Nearest>, Error> {
        let elements = &self.sets[index][..];
        let size = elements.len() - 1;
        let min_size = if at_least_as_long { size } else { 0 };
        let mut query = Query {
            nodes: &self.nodes,
            labels: &self.labels,
            shared: self.shared,
            elements,
            size,
            min_size,
            best: -1.0,
            work: 0,
        };
        let mut partner = None;
        self.stack.clear();
        query.push_promising(0..1, Progress { passed: 0, matched: 0 }, &mut self.stack);
        while query.best < ceiling
            && let Some(visit) = self.stack.pop()
        {
            if visit.bound <= query.best {
                continue;
            }
            let node = &self.nodes[visit.node];
            let below = node.below.start..node.below.end;
            if !node.is_leaf {
                query.push_promising(below, visit.progress, &mut self.stack);
                continue;
            }
            // At a leaf, the bound is the similarity.
            for &other in &self.sorted[below] {
                if other != index && self.is_present[other] {
                    partner = Some(Nearest { index: other, similarity: visit.bound });
                    query.best = visit.bound;
                    break;
                }
            }
        }
        let help = "narrow the space with `repeats` or `avoid`, or select with `random`";
        self.meter.spend(query.work, "comparing scenarios", help)?;
        Ok(partner)
    }
}

/// One search for the set that is most similar to `elements`.
struct Query<'t> {
    nodes: &'t [Node],
    labels: &'t [Element],
    shared: usize,
    elements: &'t [Element],
    size: usize,
    /// Smaller sets are passed over.
    min_size: usize,
    /// The highest similarity so far.
    best: f64,
    work: usize,
}

impl Query<'_> {
    /// Pushes the `children` that could beat the best so far, with the most promising on top.
    #[inline(always)]
    fn push_promising(&mut self, mut children: Range<usize>, from: Progress, stack: &mut Vec<Visit>) {
        let first = stack.len();
        // Not `for`, which makes calls for each item in an unoptimised build.
        while children.start < children.end {
            let id = TrieNodeId::new(children.start);
            let node = &self.nodes[id.index()];
            children.start += 1;
            self.work += 1;
            if node.present == 0 || node.max_size < self.min_size {
                continue;
            }
            let progress = self.merge_label(node, from);
            let bound = self.bound(node, progress);
            if bound > self.best {
                stack.push(Visit { bound, node: id, progress });
                let last = stack.len() - 1;
                if last > first && stack[last - 1].bound > bound {
                    stack.swap(last - 1, last);
                }
            }
        }
    }

    /// Walks along the node's label and the query's elements, both of which are sorted.
    #[inline(always)]
    fn merge_label(&self, node: &Node, mut progress: Progress) -> Progress {
        let mut at = node.label.start;
        while at < node.label.end {
            let mine = self.elements[progress.passed];
            let theirs = self.labels[at];
            if mine <= theirs {
                progress.passed += 1;
            }
            if mine == theirs {
                progress.matched += 1;
            }
            if mine >= theirs {
                at += 1;
            }
        }
        progress
    }

    /// At best, a set below the node goes on with just the query's own remaining elements.
    #[inline(always)]
    fn bound(&self, node: &Node, progress: Progress) -> f64 {
        let rest = self.size - progress.passed;
        let their_size = (node.depth + rest).clamp(node.min_size.max(self.min_size), node.max_size);
        let common = self.shared + progress.matched + rest.min(their_size - node.depth);
        (2 * common) as f64 / (2 * self.shared + self.size + their_size) as f64
    }
}

/// Where one element occurs.
#[derive(Default)]
struct Occurrences {
    scenarios: u64,
    sum_of_positions: u64,
}

/// Each scenario's set, and the number of elements that were left out because all have them.
/// Elements sort by their mean position, so that the branches of one decision lie side by side.
fn sets(model: &Model, list: &[Scenario<'_>]) -> (Vec<Box<[Element]>>, usize) {
    // Elements are first numbered as they are found. For each transition, the number of each time it is taken.
    let mut numbers: Vec<Vec<Element>> = vec![Vec::new(); model.transitions.len()];
    let mut times_taken = vec![0; model.transitions.len()];
    let mut occurrences = Vec::<Occurrences>::new();
    let mut sets = Vec::with_capacity(list.len());
    for scenario in list {
        let mut set = Vec::with_capacity(scenario.len() + 1);
        for (position, id) in scenario.transitions().enumerate() {
            let known = &mut numbers[id];
            let time = &mut times_taken[id];
            if known.len() == *time {
                known.push(occurrences.len() as Element);
                occurrences.push(Occurrences::default());
            }
            let number = known[*time];
            *time += 1;
            set.push(number);
            let seen = &mut occurrences[number as usize];
            seen.scenarios += 1;
            seen.sum_of_positions += position as u64;
        }
        for id in scenario.transitions() {
            times_taken[id] = 0;
        }
        sets.push(set);
    }

    let mut unshared = Vec::from_iter(0..occurrences.len());
    unshared.retain(|&number| occurrences[number].scenarios < list.len() as u64);
    unshared.sort_by_key(|&number| occurrences[number].sum_of_positions * 16 / occurrences[number].scenarios);
    let mut ranks = vec![None; occurrences.len()];
    for (rank, &number) in (0..).zip(&unshared) {
        ranks[number] = Some(rank);
    }
    let mut ranked = Vec::with_capacity(sets.len());
    for mut set in sets {
        set.retain_mut(|element| {
            let Some(rank) = ranks[*element as usize] else { return false };
            *element = rank;
            true
        });
        set.sort_unstable();
        set.push(END);
        ranked.push(set.into_boxed_slice());
    }
    (ranked, occurrences.len() - unshared.len())
}
