//! Pairs each fork with its join, and each node with its branch.

use std::collections::VecDeque;

use super::Checker;
use crate::limits::{MAX_DEPTH, too_deep};
use crate::model::{Model, NodeId, NodeKind};
use crate::{Diagnostic, Map, Set};

const NESTING: &str = "keep each branch to itself, from its fork up to that fork's one join";

/// A fork, and the position of one branch among its exits, as `Node::branch` has them.
type Branch = (NodeId, usize);

/// A node that the search has come to.
struct Visit {
    node: NodeId,
    /// The innermost branch that it came by.
    branch: Option<Branch>,
    /// How many forks are open there.
    depth: usize,
}

impl Checker<'_> {
    pub(super) fn forks(&mut self) {
        if let Err(error) = pair_forks(&mut self.model) {
            self.can_run = false;
            self.errors.push(error);
        }
    }
}

/// Searches breadth first from each `start`. Stops at the first error, because every branch after it would be a
/// guess.
fn pair_forks(model: &mut Model) -> Result<(), Diagnostic> {
    let mut seen = vec![false; model.nodes.len()];
    let mut join_of_fork = Map::default();
    let mut joined_branches = Set::default();
    let mut queue = VecDeque::new();
    for activity in &model.activities {
        queue.push_back(Visit { node: activity.start, branch: None, depth: 0 });
    }
    while let Some(Visit { node: id, mut branch, mut depth }) = queue.pop_front() {
        match model[id].kind {
            NodeKind::End => continue,
            NodeKind::Join(paired) => {
                // A join outside every fork waits for ever, which exploring shows with a path.
                let Some((fork, position)) = branch else { continue };
                let fork_has_other_join = *join_of_fork.entry(fork).or_insert(id) != id;
                let join_has_other_fork = paired.is_some_and(|paired| paired != fork);
                if fork_has_other_join || join_has_other_fork {
                    let message =
                        format!("`{}` does not pair with fork `{}` alone", model[id].name, model[fork].name);
                    return Err(Diagnostic::new(model[id].span, message, NESTING));
                }
                joined_branches.insert((fork, position));
                branch = model[fork].branch;
                depth -= 1;
                model.nodes[id.index()].kind = NodeKind::Join(Some(fork));
            }
            _ if depth > MAX_DEPTH => return Err(too_deep(model[id].span)),
            _ => {}
        }
        if seen[id.index()] {
            check_same_branch(model, id, branch)?;
            continue;
        }
        seen[id.index()] = true;
        model.nodes[id.index()].branch = branch;
        for (position, &exit) in model[id].exits.iter().enumerate() {
            let node = model[exit].to;
            if model[id].kind == NodeKind::Fork {
                queue.push_back(Visit { node, branch: Some((id, position)), depth: depth + 1 });
            } else {
                queue.push_back(Visit { node, branch, depth });
            }
        }
    }
    check_all_joined(model, &joined_branches)
}

/// A node that is reached a second time must be reached by the same branch.
fn check_same_branch(model: &Model, id: NodeId, branch: Option<Branch>) -> Result<(), Diagnostic> {
    let node = &model[id];
    if node.branch != branch
        && let Some((fork, _)) = branch.or(node.branch)
    {
        let message = format!(
            "`{}` is both in a branch of fork `{}` and outside that branch",
            node.name, model[fork].name
        );
        return Err(Diagnostic::new(node.span, message, format!("{NESTING}; branches meet in a `join`")));
    }
    Ok(())
}

fn check_all_joined(model: &Model, joined_branches: &Set<Branch>) -> Result<(), Diagnostic> {
    for id in model.node_ids() {
        let node = &model[id];
        if node.kind != NodeKind::Fork {
            continue;
        }
        let all_join = (0..node.exits.len()).all(|position| joined_branches.contains(&(id, position)));
        if !all_join {
            let message = format!("the branches of fork `{}` never all join", node.name);
            return Err(Diagnostic::new(node.span, message, "lead every branch to one `join`"));
        }
    }
    Ok(())
}
