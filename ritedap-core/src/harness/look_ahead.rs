//! What a method cannot be told, because the system has yet to choose.

use ritedap_machine::{Hook, MethodKind, SiteId};

use super::edges_with_call;
use crate::lower::Branch;
use crate::model::NodeId;
use crate::{Explored, Set};

/// An observed decision that the system may have to make before the outcome of `decision` is settled for a call of the
/// method `kind`. That may be `decision` itself.
pub fn observed_before(explored: &Explored<'_>, kind: MethodKind, decision: NodeId) -> Option<NodeId> {
    let model = explored.model;
    if model[decision].is_observed {
        return Some(decision);
    }
    if kind == MethodKind::Node(decision) || !model.has_observed() {
        return None;
    }
    let in_graph = observed_in_graph(explored, kind, decision);
    if in_graph.is_some() || explored.is_whole() {
        return in_graph;
    }
    // The system and the walk go beyond the part, so what the control flow allows counts too.
    observed_in_flow(explored, kind, decision)
}

/// Breadth first from each call, with the first observed decision on the way.
fn observed_in_graph(explored: &Explored<'_>, kind: MethodKind, decision: NodeId) -> Option<NodeId> {
    let (model, program, graph) = (explored.model, explored.program(), explored.graph());
    let own = own_decision(explored, kind);
    let mut found = Set::from_iter(edges_with_call(explored, kind).map(|edge| (edge.to, own)));
    let mut next = 0;
    while let Some(&(node, observed)) = found.get_index(next) {
        next += 1;
        for edge in graph.edges_from(node) {
            let Some(id) = edge.transition else { continue };
            let source = model[id].from;
            if source == decision && observed.is_some() {
                return observed;
            }
            if source != decision && !kind.comes_with(&program.transitions[id]) {
                found.insert((edge.to, observed.or(model[source].is_observed.then_some(source))));
            }
        }
    }
    None
}

/// The same whatever the guards say. Wherever a token waits, a concurrent branch may come to its observed decision.
fn observed_in_flow(explored: &Explored<'_>, kind: MethodKind, decision: NodeId) -> Option<NodeId> {
    let (model, program) = (explored.model, explored.program());
    let sites_where = |is_wanted: &dyn Fn(NodeId) -> bool| {
        Vec::from_iter(SiteId::all(program.sites.len()).filter(|&site| is_wanted(program.sites[site].node)))
    };
    let targets = sites_where(&|node| node == decision);
    let calls = program.exits.iter().filter(|exit| kind.comes_with(&program.transitions[exit.transition]));
    let sources = Vec::from_iter(calls.clone().map(|exit| exit.from));
    let is_beside =
        |site, others: &[SiteId]| others.iter().any(|&other| are_concurrent(explored, site, other));
    let concurrent = sites_where(&|node| model[node].is_observed)
        .into_iter()
        .find(|&site| is_beside(site, &sources) || is_beside(site, &targets))
        .map(|site| program.sites[site].node);

    let own = own_decision(explored, kind);
    let mut found = Set::from_iter(calls.map(|exit| (exit.to, own)));
    if kind == MethodKind::Hook(Hook::Start) {
        found.insert((program.first_site, None));
    }
    // No edge leads from a call to the branches beside it, and their tokens may stand anywhere.
    for site in sites_where(&|_| true) {
        if !program.sites[site].role.is_passing() && is_beside(site, &sources) {
            found.insert((site, own));
        }
    }
    let mut next = 0;
    while let Some(&(id, mut observed)) = found.get_index(next) {
        next += 1;
        let site = &program.sites[id];
        if site.node == decision {
            if observed.is_some() {
                return observed;
            }
            continue;
        }
        if model[site.node].is_observed {
            observed = observed.or(Some(site.node));
        } else if !site.role.is_passing() {
            observed = observed.or(concurrent);
        }
        found.extend(site.onward.iter().map(|&onward| (onward, observed)));
        for exit in site.exits.iter().map(|&exit| program.exits[exit]) {
            if !kind.comes_with(&program.transitions[exit.transition]) {
                found.insert((exit.to, observed));
            }
        }
    }
    None
}

/// The observed decision that a method reports, if it does.
fn own_decision(explored: &Explored<'_>, kind: MethodKind) -> Option<NodeId> {
    match kind {
        MethodKind::Node(node) if explored.model[node].is_observed => Some(node),
        _ => None,
    }
}

/// Whether two sites are in different branches of one fork.
fn are_concurrent(explored: &Explored<'_>, one: SiteId, other: SiteId) -> bool {
    let states = explored.states();
    let is_rival = |own: Branch| states.branches_of(other).any(|its| its.fork == own.fork && its != own);
    states.branches_of(one).any(is_rival)
}
