//! Pairs each fork with its join, and each node with its branch.

use std::collections::VecDeque;

use super::Checker;
use crate::limits::{MAX_DEPTH, too_deep};
use crate::model::{NodeId, NodeKind};
use crate::{Diagnostic, Map, Set};

const NESTING: &str = "keep each branch to itself, from its fork up to that fork's one join";

impl Checker<'_> {
    pub(super) fn forks(&mut self) {
        if let Err(error) = self.pair_forks() {
            self.runs = false;
            self.errors.push(error);
        }
    }

    /// Stops at the first fault, because every branch after it would be a guess.
    fn pair_forks(&mut self) -> Result<(), Diagnostic> {
        let model = &mut self.model;
        let mut seen = vec![false; model.nodes.len()];
        let mut joins = Map::default();
        let mut joined = Set::default();
        let mut queue =
            VecDeque::from_iter(model.activities.iter().map(|activity| (activity.start, None, 0)));
        while let Some((id, mut branch, mut depth)) = queue.pop_front() {
            let node = &model[id];
            let (name, span) = (node.name.clone(), node.span);
            match (node.kind, branch) {
                // A join outside every fork waits for ever, which exploring shows with a path.
                (NodeKind::End, _) | (NodeKind::Join(_), None) => continue,
                (NodeKind::Join(paired), Some((fork, index))) => {
                    if *joins.entry(fork).or_insert(id) != id || paired.is_some_and(|paired| paired != fork) {
                        let message =
                            format!("`{name}` does not pair with fork `{}` alone", model[fork].name);
                        return Err(Diagnostic::new(span, message, NESTING));
                    }
                    joined.insert((fork, index));
                    (branch, depth) = (model[fork].branch, depth - 1);
                    model.nodes[id.index()].kind = NodeKind::Join(Some(fork));
                }
                _ if depth > MAX_DEPTH => return Err(too_deep(span)),
                _ => {}
            }
            if std::mem::replace(&mut seen[id.index()], true) {
                if let Some((fork, _)) = branch.or(model[id].branch).filter(|_| model[id].branch != branch) {
                    let message = format!(
                        "`{name}` is both in a branch of fork `{}` and outside that branch",
                        model[fork].name
                    );
                    return Err(Diagnostic::new(
                        span,
                        message,
                        format!("{NESTING}; branches meet in a `join`"),
                    ));
                }
                continue;
            }
            model.nodes[id.index()].branch = branch;
            for (index, &exit) in model[id].exits.iter().enumerate() {
                queue.push_back(match model[id].kind {
                    NodeKind::Fork => (model[exit].to, Some((id, index)), depth + 1),
                    _ => (model[exit].to, branch, depth),
                });
            }
        }
        let is_open =
            |&fork: &NodeId| (0..model[fork].exits.len()).any(|index| !joined.contains(&(fork, index)));
        match model.node_ids().filter(|&node| model[node].kind == NodeKind::Fork).find(is_open) {
            None => Ok(()),
            Some(fork) => {
                let message = format!("the branches of fork `{}` never all join", model[fork].name);
                Err(Diagnostic::new(model[fork].span, message, "lead every branch to one `join`"))
            }
        }
    }
}
