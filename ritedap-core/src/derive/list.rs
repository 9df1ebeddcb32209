//! Lists paths by depth-first search: all of an acyclic graph's, or the similarity paper's.

use super::Dag;
use crate::graph::{Graph, Path, ROOT};
use crate::model::Target;
use crate::{Error, Explored, Model};

pub(super) fn all<T>(model: &Model, dag: &Dag, convert: impl Fn(&[u32]) -> T) -> Result<Vec<T>, Error> {
    let (count, limits) = (&dag.counts[ROOT], &model.limits);
    let help = "narrow the space with `repeats`, `avoid` or `through`; `order` with a `budget` needs no list";
    if *count > limits.listed.into() {
        return Err(Error::limit(
            format!("listing {count} scenarios is past the limit of {}", limits.listed),
            help,
        ));
    }
    if count * dag.mean_length() > limits.listed_edges().into() {
        let message = format!(
            "listing {count} scenarios is past the limit of {} transitions in all",
            limits.listed_edges()
        );
        return Err(Error::limit(message, help));
    }
    let mut paths = Vec::new();
    walk(&dag.graph, None, |path| {
        paths.push(convert(path));
        true
    });
    Ok(paths)
}

/// Every path from the initial state to one with no way out, or to one that is already on the path.
pub(super) fn until_revisit(
    explored: &Explored<'_>,
    graph: &Graph,
    through: &[Target],
) -> Result<Vec<Path>, Error> {
    let model = explored.model;
    let (mut paths, mut edges, limits) = (Vec::new(), 0, &model.limits);
    let is_whole = walk(graph, Some(explored.graph().len()), |path| {
        edges += path.len();
        paths.extend((path.len() > 1).then(|| path.to_vec()));
        paths.len() <= limits.listed && edges <= limits.listed_edges()
    });
    if is_whole {
        // A path may stop at a revisit before it has passed all of `through`.
        let passes = |path: &Path, target: &Target| {
            path.iter().any(|&edge| target.is_passed(model, explored.graph().edges[edge as usize].transition))
        };
        paths.retain(|path| through.iter().all(|target| passes(path, target)));
        return Ok(paths);
    }
    let message = format!(
        "`until_revisit` gives more than {} scenarios, past the limit of {} or {} transitions in all",
        paths.len() - 1,
        limits.listed,
        limits.listed_edges()
    );
    Err(Error::limit(message, "use `derive = transitions`, or narrow the model with `avoid` or `through`"))
}

/// Shows `found` each path that cannot go on, for as long as it returns true. Given the number of explored
/// states, a path also ends where it meets one of them again.
fn walk(graph: &Graph, states: Option<usize>, mut found: impl FnMut(&[u32]) -> bool) -> bool {
    let mut on_path = vec![false; states.unwrap_or(0)];
    let (mut path, mut stack) = (Path::new(), vec![(0, graph.exits(ROOT))]);
    while let Some((state, exits)) = stack.last_mut() {
        let Some(edge) = exits.next().map(|edge| &graph.edges[edge]) else {
            on_path.get_mut(*state).map(std::mem::take);
            stack.pop();
            path.pop();
            continue;
        };
        let (state, exits) = (graph.nodes[edge.to as usize].state as usize, graph.exits(edge.to as usize));
        path.push(edge.origin);
        if exits.is_empty() || on_path.get_mut(state).is_some_and(|seen| std::mem::replace(seen, true)) {
            if !found(&path) {
                return false;
            }
            path.pop();
        } else {
            stack.push((state, exits));
        }
    }
    true
}
