//! The control flow with every call inlined: the places where a token can stand.

use crate::model::{ActivityId, NodeId, NodeKind, Outline, TransitionId};
use crate::{Error, Limits, Map};

/// One node in one call of its activity. Forks, joins and calls have further sites for their tokens.
#[derive(Debug)]
pub(crate) struct Site {
    pub node: NodeId,
    pub role: Role,
    /// The transitions that a token here can take, and where each leads.
    pub exits: Vec<(TransitionId, usize)>,
    /// Where a token that arrives here goes at once.
    pub onward: Vec<usize>,
    /// The innermost fork's site and the branch, across calls.
    pub branch: Option<(usize, usize)>,
    /// The site of the call that this site's activity returns to.
    pub caller: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// A token stays until it is its turn: an action or a state.
    Rest,
    /// A token moves on before anything else happens.
    Pass,
    /// A token goes `onward`, once so many have arrived.
    Gather(usize),
    /// A token ends its activity.
    End,
}

/// Returns the sites, and that of the first token.
pub(super) fn inline(model: &Outline, limits: &Limits) -> Result<(Vec<Site>, usize), Error> {
    let mut sites: Vec<Site> = Vec::new();
    // Each call: its activity, and the sites at which it is entered and left.
    let mut calls = vec![(ActivityId::new(0), None::<(usize, usize)>)];
    let mut first = 0;
    while let Some((activity, call)) = calls.pop() {
        let nodes = &Vec::from_iter(model.nodes_of(activity));
        let at = Map::from_iter(nodes.iter().copied().zip(sites.len()..));
        let (caller, outer) = (call.map(|(_, back)| back), call.and_then(|(entry, _)| sites[entry].branch));
        let site = |node: NodeId, role, exits: &[TransitionId]| Site {
            exits: exits.iter().map(|&exit| (exit, at[&model[exit].to])).collect(),
            onward: Vec::new(),
            branch: model[node].branch.map(|(fork, index)| (at[&fork], index)).or(outer),
            node,
            role,
            caller,
        };
        sites.extend(nodes.iter().map(|&node| match model[node].kind {
            NodeKind::Action(_) | NodeKind::State { .. } => site(node, Role::Rest, &model[node].exits),
            NodeKind::Start | NodeKind::Decision => site(node, Role::Pass, &model[node].exits),
            NodeKind::Fork | NodeKind::Call(_) => site(node, Role::Gather(1), &[]),
            NodeKind::Join(fork) => {
                site(node, Role::Gather(fork.map_or(usize::MAX, |fork| model[fork].exits.len())), &[])
            }
            NodeKind::End => Site { onward: caller.into_iter().collect(), ..site(node, Role::End, &[]) },
        }));
        for &node in nodes {
            let here = at[&node];
            for exit in model[node].exits.chunks(1) {
                let next = sites.len();
                match model[node].kind {
                    NodeKind::Fork | NodeKind::Join(_) => sites[here].onward.push(next),
                    NodeKind::Call(callee) => calls.push((callee, Some((here, next)))),
                    _ => break,
                }
                sites.push(site(node, Role::Pass, exit));
            }
        }
        match (call, at[&model[activity].start]) {
            (Some((entry, _)), start) => sites[entry].onward.push(start),
            (None, start) => first = start,
        }
        if sites.len() > limits.states {
            let message =
                format!("with its calls spelled out, the model has more than {} nodes", limits.states);
            return Err(Error::limit(message, "call nested activities from fewer places"));
        }
    }
    Ok((sites, first))
}

/// Puts a token on `site`, and lets it go on for as long as it need not take a transition.
pub(super) fn arrive(sites: &[Site], tokens: &mut Vec<i64>, site: usize) {
    let Site { role, onward, caller, .. } = &sites[site];
    let token = site as i64;
    match *role {
        Role::End => tokens.retain(|&token| {
            let mut callers = std::iter::successors(sites[token as usize].caller, |&back| sites[back].caller);
            caller.is_some_and(|caller| !callers.any(|back| back == caller))
        }),
        Role::Gather(count) if tokens.iter().filter(|&&other| other == token).count() + 1 == count => {
            tokens.retain(|&other| other != token);
        }
        _ => return tokens.insert(tokens.partition_point(|&other| other < token), token),
    }
    for &next in onward {
        arrive(sites, tokens, next);
    }
}
