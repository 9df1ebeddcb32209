//! Lists paths by depth-first search: all of an acyclic graph's, or the similarity paper's.

use super::Dag;
use crate::graph::{EdgeId, Graph, Path, ROOT};
use crate::model::Target;
use crate::{Error, Explored, Model};

pub(super) fn all<T>(model: &Model, dag: &Dag, convert: impl Fn(&[EdgeId]) -> T) -> Result<Vec<T>, Error> {
    let count = &dag.counts[ROOT];
    let limits = &model.limits;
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
    depth_first(&dag.graph, None, |path| {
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
    let limits = &model.limits;
    let mut paths = Vec::new();
    let mut edges = 0;
    let is_complete = depth_first(graph, Some(explored.graph().len()), |path| {
        edges += path.len();
        // The first edge only chooses the inputs.
        if path.len() > 1 {
            paths.push(path.to_vec());
        }
        paths.len() <= limits.listed && edges <= limits.listed_edges()
    });
    if is_complete {
        // A path may stop at a revisit before it has passed all of `through`.
        let passes = |path: &Path, target: &Target| {
            path.iter().any(|&edge| target.is_passed(model, explored.graph().edges[edge].transition))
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

/// Calls `found` with each path that cannot go on, for as long as it returns true. Given the number of explored
/// states, a path also ends where it meets one of them again. Returns whether all paths were found.
fn depth_first(graph: &Graph, states: Option<usize>, mut found: impl FnMut(&[EdgeId]) -> bool) -> bool {
    let ends_at_revisit = states.is_some();
    let mut is_on_path = vec![false; states.unwrap_or(0)];
    let mut path = Path::new();
    // The state of each node on the path, and its exits that are still to be tried.
    let mut stack = vec![(ROOT, graph.exits(ROOT))];
    while let Some((state, untried)) = stack.last_mut() {
        let Some(id) = untried.next() else {
            if ends_at_revisit {
                is_on_path[*state] = false;
            }
            stack.pop();
            path.pop();
            continue;
        };
        let edge = &graph.edges[id];
        let state = graph.nodes[edge.to].state;
        let exits = graph.exits(edge.to);
        path.push(edge.origin);
        if exits.is_empty() || (ends_at_revisit && is_on_path[state]) {
            if !found(&path) {
                return false;
            }
            path.pop();
        } else {
            if ends_at_revisit {
                is_on_path[state] = true;
            }
            stack.push((state, exits));
        }
    }
    true
}
