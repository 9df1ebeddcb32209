//! An activity's loops, and how each edge of the explored graph repeats or leaves them.

use petgraph::graph::NodeIndex;
use petgraph::visit::{Dfs, Walker};
use ritedap_machine::{Exit, Program, SiteId, State};

use crate::graph::{cycles, digraph};
use crate::limits::{MAX_DEPTH, too_deep};
use crate::model::NodeId;
use crate::{Error, ErrorKind, Model, Set};

ritedap_machine::ids! {
    /// One of [`Loops::all`].
    pub(crate) LoopId;
    /// One of the distinct [`Turn`]s of a graph.
    pub(crate) TurnId;
}

impl TurnId {
    /// The turn that does nothing to any loop.
    pub const NONE: Self = Self::new(0);
}

/// A strongly connected component. Its inner loops are those that are left without its head.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    /// Its first node in the depth-first search from `start`.
    pub head: NodeId,
    /// Whether a transition in it has an effect.
    pub writes: bool,
    head_site: SiteId,
    outer: Option<LoopId>,
}

/// What one edge does to the loops.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Turn {
    pub repeats: Option<LoopId>,
    pub leaves: Vec<LoopId>,
}

/// How often each loop has been repeated in its current stay. Sorted, and without zeros.
pub(crate) type Repeats = Vec<(LoopId, u32)>;

impl Turn {
    /// Applies the turn, and tells `left` of each loop that it leaves and its repeats.
    pub fn apply(&self, repeats: &mut Repeats, mut left: impl FnMut(LoopId, u32)) {
        let find = |repeats: &Repeats, id| repeats.binary_search_by_key(&id, |&(id, _)| id);
        for &id in &self.leaves {
            match find(repeats, id) {
                Ok(position) => left(id, repeats.remove(position).1),
                Err(_) => left(id, 0),
            }
        }
        if let Some(id) = self.repeats {
            match find(repeats, id) {
                Ok(position) => repeats[position].1 += 1,
                Err(position) => repeats.insert(position, (id, 1)),
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Loops {
    pub all: Vec<Loop>,
    /// The innermost loop around each site.
    innermost: Vec<Option<LoopId>>,
}

/// Sites among which to look for loops, in the order of the depth-first search.
struct Region {
    sites: Set<SiteId>,
    outer: Option<LoopId>,
    depth: usize,
}

impl Loops {
    pub(super) fn find(model: &Model, program: &Program) -> Result<Self, Error> {
        let whole = flow_among(program, &SiteId::all(program.sites.len()).collect());
        // petgraph visits a node's edges in the order in which they were added, which is that of their names.
        let visited = Dfs::new(&whole, NodeIndex::new(program.first_site.index())).iter(&whole);
        let sites = visited.map(|node| SiteId::new(node.index())).collect();

        let mut loops = Self { all: Vec::new(), innermost: vec![None; program.sites.len()] };
        let mut regions = vec![Region { sites, outer: None, depth: 0 }];
        while let Some(Region { sites, outer, depth }) = regions.pop() {
            for cycle in cycles(&flow_among(program, &sites)) {
                let mut members = Set::from_iter(cycle.into_iter().map(|index| sites[index]));
                let head_site = members[0];
                let head = program.sites[head_site].node;
                if depth >= MAX_DEPTH {
                    return Err(Error::new(ErrorKind::Limit, [too_deep(model[head].span)]));
                }
                let id = LoopId::new(loops.all.len());
                let exits = members.iter().flat_map(|&site| &program.sites[site].exits);
                let writes = exits
                    .map(|&exit| program.exits[exit])
                    .any(|exit| members.contains(&exit.to) && !model[exit.transition].effects.is_empty());
                loops.all.push(Loop { head, writes, head_site, outer });
                for &site in &members {
                    loops.innermost[site] = Some(id);
                }
                members.shift_remove_index(0);
                regions.push(Region { sites: members, outer: Some(id), depth: depth + 1 });
            }
        }
        Ok(loops)
    }

    /// The loops around a site, from the innermost outwards.
    fn around(&self, site: SiteId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost[site], |&id| self.all[id].outer)
    }

    /// The turn of taking `exit`, which changes the state from `before` to `after`.
    pub(super) fn turn(&self, exit: Exit, before: &State, after: &State) -> Turn {
        let mut leaves = Vec::new();
        for id in before.tokens().flat_map(|token| self.around(token)) {
            let is_still_held = after.tokens().any(|token| self.around(token).any(|other| other == id));
            if !is_still_held {
                leaves.push(id);
            }
        }
        leaves.sort_unstable();
        leaves.dedup();
        Turn { repeats: self.around(exit.from).find(|&id| self.all[id].head_site == exit.to), leaves }
    }
}

/// The control flow among some sites. Its nodes are their positions.
fn flow_among(program: &Program, sites: &Set<SiteId>) -> petgraph::graph::DiGraph<(), ()> {
    let mut edges = Vec::new();
    for (from, &site) in sites.iter().enumerate() {
        let site = &program.sites[site];
        let targets =
            site.exits.iter().map(|&exit| program.exits[exit].to).chain(site.onward.iter().copied());
        edges.extend(targets.filter_map(|target| sites.get_index_of(&target)).map(|to| (from, to)));
    }
    digraph(sites.len(), edges)
}
