//! An activity's loops, and how each edge of the explored graph repeats or leaves them.

use petgraph::graph::NodeIndex;
use petgraph::visit::{Dfs, Walker};

use super::sites::Site;
use crate::graph::{cycles, digraph};
use crate::limits::{MAX_DEPTH, too_deep};
use crate::model::{NodeId, Outline};
use crate::{Error, ErrorKind, Set};

/// A strongly connected component. Its inner loops are those that are left without its head.
#[derive(Debug)]
pub(crate) struct Loop {
    /// Its first node in the depth-first search from `start`.
    pub head: NodeId,
    /// Whether a transition in it has an effect.
    pub writes: bool,
    head_site: usize,
    outer: Option<usize>,
}

/// What one edge does to the loops.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Turn {
    pub repeats: Option<usize>,
    pub leaves: Vec<usize>,
}

/// How often each loop has been repeated in its current stay. Sorted, and without zeros.
pub(crate) type Repeats = Vec<(usize, u32)>;

impl Turn {
    /// Applies the turn, and tells `left` of each loop that it leaves and its repeats.
    pub fn apply(&self, repeats: &mut Repeats, mut left: impl FnMut(usize, u32)) {
        let find = |repeats: &Repeats, id| repeats.binary_search_by_key(&id, |&(id, _)| id);
        for &id in &self.leaves {
            left(id, find(repeats, id).map_or(0, |at| repeats.remove(at).1));
        }
        if let Some(id) = self.repeats {
            match find(repeats, id) {
                Ok(at) => repeats[at].1 += 1,
                Err(at) => repeats.insert(at, (id, 1)),
            }
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Loops {
    pub all: Vec<Loop>,
    /// The innermost loop around each site.
    around: Vec<Option<usize>>,
}

impl Loops {
    pub(super) fn find(model: &Outline, sites: &[Site], first: usize) -> Result<Self, Error> {
        let next = |site: usize| {
            sites[site].exits.iter().map(|&(_, to)| to).chain(sites[site].onward.iter().copied())
        };
        let graph =
            digraph(sites.len(), (0..sites.len()).flat_map(|site| next(site).map(move |to| (site, to))));
        // petgraph visits a node's edges in the order in which they were added, which is that of their names.
        let visited =
            Vec::from_iter(Dfs::new(&graph, NodeIndex::new(first)).iter(&graph).map(NodeIndex::index));

        let mut loops = Self { all: Vec::new(), around: vec![None; sites.len()] };
        let mut parts = vec![(Set::from_iter(visited), None, 0)];
        while let Some((part, outer, depth)) = parts.pop() {
            let inside =
                |(from, &site)| next(site).filter_map(|to| part.get_index_of(&to)).map(move |to| (from, to));
            for cycle in cycles(&digraph(part.len(), part.iter().enumerate().flat_map(inside))) {
                let mut members = Set::from_iter(cycle.into_iter().map(|index| part[index]));
                let (id, head_site) = (Some(loops.all.len()), members[0]);
                let head = sites[head_site].node;
                if depth >= MAX_DEPTH {
                    return Err(Error::new(ErrorKind::Limit, [too_deep(model[head].place)]));
                }
                let mut exits = members.iter().flat_map(|&site| &sites[site].exits);
                let writes = exits.any(|(exit, to)| members.contains(to) && !model[*exit].effects.is_empty());
                loops.all.push(Loop { head, writes, head_site, outer });
                members.iter().for_each(|&site| loops.around[site] = id);
                members.shift_remove_index(0);
                parts.push((members, id, depth + 1));
            }
        }
        Ok(loops)
    }

    fn around(&self, site: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.around[site], |&id| self.all[id].outer)
    }

    /// The turn of a token that goes from one site to another, and so changes the tokens `before` to `after`.
    pub(super) fn turn(&self, (from, to): (usize, usize), before: &[i64], after: &[i64]) -> Turn {
        let is_held = |id| after.iter().any(|&token| self.around(token as usize).any(|other| other == id));
        let mut leaves = Vec::from_iter(
            before.iter().flat_map(|&token| self.around(token as usize)).filter(|&id| !is_held(id)),
        );
        leaves.sort_unstable();
        leaves.dedup();
        Turn { repeats: self.around(from).find(|&id| self.all[id].head_site == to), leaves }
    }
}
