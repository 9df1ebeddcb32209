//! The graphs that `model!` has explored, kept for the attributes that follow, so that a build explores each once.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use ritedap_core::{Error, Explored, Model, SharedGraph};

/// An editor keeps this process alive over many edits, so only the latest graphs stay.
const MOST_KEPT: usize = 8;

/// Each graph with the text of its model, which is all that it depends on.
static GRAPHS: Mutex<VecDeque<(String, SharedGraph)>> = Mutex::new(VecDeque::new());

/// Explores a model, unless one with the same `text` was explored lately.
pub(crate) fn explore<'m>(model: &'m Model, text: &str) -> Result<Explored<'m>, Error> {
    let mut graphs = GRAPHS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, graph)) = graphs.iter().find(|(known, _)| known == text) {
        return Ok(graph.clone().with_model(model));
    }
    let explored = model.explore()?;
    graphs.push_front((text.to_owned(), explored.shared()));
    graphs.truncate(MOST_KEPT);
    Ok(explored)
}
