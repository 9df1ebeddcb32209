/// These releases have no `StableGraph::reverse`.
fn reverse(_: &mut Graph) -> bool {
    false
}
