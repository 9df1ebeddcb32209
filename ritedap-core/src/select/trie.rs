//! Finds a scenario's most similar other by branch and bound.
//!
//! Similarity ignores order, so each scenario becomes a sorted set of elements: a transition, and which time
//! it is taken. In a trie of those sets, a prefix shows both what a scenario has too much of and what it has
//! missed for good, which bounds all that lie below it.

use std::ops::Range;

use crate::limits::Meter;
use crate::{Error, Model, Scenario};

/// Ends each set, so that none is the start of another.
const END: u32 = u32::MAX;

pub(super) struct Trie {
    /// Each scenario's elements, without those that all have.
    sets: Vec<Box<[u32]>>,
    shared: u32,
    /// The scenarios, sorted by their sets.
    sorted: Vec<usize>,
    nodes: Vec<Node>,
    labels: Vec<u32>,
    leaf: Vec<u32>,
    is_there: Vec<bool>,
    stack: Vec<Visit>,
    meter: Meter,
}

struct Node {
    parent: u32,
    /// The elements since the parent, in `labels`, and the count of all from the root.
    label: Range<u32>,
    depth: u32,
    /// Nodes; or for a leaf, positions in `sorted`.
    below: Range<u32>,
    is_leaf: bool,
    left: u32,
    /// The sizes of the smallest and the largest set below.
    sizes: (u32, u32),
}

#[derive(Clone, Copy)]
struct Visit {
    bound: f64,
    node: u32,
    /// How many of the query's elements are behind, and how many of those were matched.
    passed: u32,
    matched: u32,
}

impl Trie {
    pub fn new(model: &Model, list: &[Scenario<'_>], lots: &[u64], meter: Meter) -> Self {
        let (sets, shared) = sets(model, list);
        let mut sorted = Vec::from_iter(0..list.len());
        // Of equal sets, the last to be dropped stands first.
        sorted.sort_by(|&a, &b| sets[a].cmp(&sets[b]).then(lots[b].cmp(&lots[a])));
        let (leaf, is_there) = (vec![0; list.len()], vec![true; list.len()]);
        let mut trie = Self {
            sets,
            shared,
            sorted,
            nodes: Vec::new(),
            labels: Vec::new(),
            leaf,
            is_there,
            stack: Vec::new(),
            meter,
        };
        trie.add_node(END, 0, 0..list.len());
        let mut open = vec![0];
        while let Some(id) = open.pop() {
            let Node { depth, is_leaf, ref below, .. } = trie.nodes[id];
            let (mut members, first) = (below.start as usize..below.end as usize, trie.nodes.len());
            if is_leaf {
                trie.sorted[members].iter().for_each(|&index| trie.leaf[index] = id as u32);
                continue;
            }
            while !members.is_empty() {
                let element = |index: &usize| trie.sets[*index][depth as usize];
                let same = trie.sorted[members.clone()]
                    .partition_point(|index| element(index) == element(&trie.sorted[members.start]));
                trie.add_node(id as u32, depth as usize, members.start..members.start + same);
                members.start += same;
            }
            trie.nodes[id].below = first as u32..trie.nodes.len() as u32;
            open.extend((first..trie.nodes.len()).rev());
        }
        for id in (1..trie.nodes.len()).rev() {
            let Node { parent, sizes: (least, most), .. } = trie.nodes[id];
            let sizes = &mut trie.nodes[parent as usize].sizes;
            *sizes = (sizes.0.min(least), sizes.1.max(most));
        }
        trie
    }

    fn add_node(&mut self, parent: u32, from: usize, members: Range<usize>) {
        let [first, last] = [members.start, members.end - 1].map(|at| &self.sets[self.sorted[at]]);
        let size = first.len() - 1;
        let parting = (from..first.len()).find(|&at| first[at] != last[at]);
        let (start, depth) = (self.labels.len() as u32, parting.unwrap_or(size));
        self.labels.extend_from_slice(&first[from..depth]);
        self.nodes.push(Node {
            parent,
            label: start..self.labels.len() as u32,
            depth: depth as u32,
            is_leaf: parting.is_none(),
            left: members.len() as u32,
            below: members.start as u32..members.end as u32,
            sizes: (size as u32, size as u32),
        });
    }

    /// All scenarios, with like ones side by side.
    pub fn scenarios(&self) -> Vec<usize> {
        self.sorted.clone()
    }

    pub fn has(&self, index: usize) -> bool {
        self.is_there[index]
    }

    pub fn remove(&mut self, index: usize) {
        self.is_there[index] = false;
        let mut id = self.leaf[index];
        while let Some(node) = self.nodes.get_mut(id as usize) {
            node.left -= 1;
            id = node.parent;
        }
    }

    /// A most similar other scenario, of any length or of at least this one's. None is above `ceiling`.
    pub fn nearest(
        &mut self,
        index: usize,
        as_long: bool,
        ceiling: f64,
    ) -> Result<Option<(usize, f64)>, Error> {
        let (nodes, labels, stack, query) =
            (&self.nodes[..], &self.labels[..], &mut self.stack, &self.sets[index][..]);
        let size = query.len() as u32 - 1;
        let least = if as_long { size } else { 0 };
        let (mut partner, mut best, mut work) = (None, -1.0, 0);
        let (mut children, mut from) = (0..1, Visit { bound: 1.0, node: END, passed: 0, matched: 0 });
        stack.clear();
        'search: loop {
            let first = stack.len();
            while children.start < children.end {
                let (id, node) = (children.start, &nodes[children.start as usize]);
                children.start += 1;
                work += 1;
                if node.left == 0 || node.sizes.1 < least {
                    continue;
                }
                let (mut passed, mut matched, mut at) =
                    (from.passed, from.matched, node.label.start as usize);
                while at < node.label.end as usize {
                    let (mine, theirs) = (query[passed as usize], labels[at]);
                    passed += (mine <= theirs) as u32;
                    matched += (mine == theirs) as u32;
                    at += (mine >= theirs) as usize;
                }
                // At best, the set below goes on with just the query's own remaining elements.
                let rest = size - passed;
                let length = (node.depth + rest).clamp(node.sizes.0.max(least), node.sizes.1);
                let common = self.shared + matched + rest.min(length - node.depth);
                let bound = (2 * common) as f64 / (2 * self.shared + size + length) as f64;
                if bound > best {
                    stack.push(Visit { bound, node: id, passed, matched });
                    let last = stack.len() - 1;
                    if last > first && stack[last - 1].bound > bound {
                        stack.swap(last - 1, last);
                    }
                }
            }
            loop {
                let Some(visit) = stack.pop().filter(|_| best < ceiling) else { break 'search };
                let node = &nodes[visit.node as usize];
                if visit.bound > best && !node.is_leaf {
                    (children, from) = (node.below.clone(), visit);
                    break;
                }
                if visit.bound > best {
                    let mut members = self.sorted[node.below.start as usize..node.below.end as usize].iter();
                    if let Some(&other) = members.find(|&&other| other != index && self.is_there[other]) {
                        (partner, best) = (Some(other), visit.bound);
                    }
                }
            }
        }
        self.meter.spend(
            work,
            "comparing scenarios",
            "narrow the space with `repeats` or `avoid`, or select with `random`",
        )?;
        Ok(partner.map(|partner| (partner, best)))
    }
}

/// Each scenario's set, and the number of elements that were left out because all have them.
/// Elements sort by their mean position, so that the branches of one decision lie side by side.
fn sets(model: &Model, list: &[Scenario<'_>]) -> (Vec<Box<[u32]>>, u32) {
    let (mut elements, mut times) =
        (vec![Vec::new(); model.transitions.len()], vec![0; model.transitions.len()]);
    // For each element, its number of scenarios and the sum of its positions in them.
    let mut seen = Vec::<(usize, u64)>::new();
    let mut sets = Vec::with_capacity(list.len());
    for scenario in list {
        let mut set = Vec::with_capacity(scenario.len() + 1);
        for (position, id) in scenario.transitions().enumerate() {
            let (known, time) = (&mut elements[id.index()], &mut times[id.index()]);
            if known.len() == *time {
                known.push(seen.len() as u32);
                seen.push((0, 0));
            }
            set.push(known[*time]);
            let (count, positions) = &mut seen[known[*time] as usize];
            (*count, *positions, *time) = (*count + 1, *positions + position as u64, *time + 1);
        }
        scenario.transitions().for_each(|id| times[id.index()] = 0);
        sets.push(set);
    }
    let mut telling = Vec::from_iter((0..seen.len()).filter(|&element| seen[element].0 < list.len()));
    telling.sort_by_key(|&element| seen[element].1 * 16 / seen[element].0 as u64);
    let mut ranks = vec![END; seen.len()];
    telling.iter().enumerate().for_each(|(rank, &element)| ranks[element] = rank as u32);
    let sets = sets.into_iter().map(|mut set| {
        set.retain_mut(|element| {
            *element = ranks[*element as usize];
            *element != END
        });
        set.sort_unstable();
        set.push(END);
        set.into_boxed_slice()
    });
    (sets.collect(), (seen.len() - telling.len()) as u32)
}
