fn reverse(g: &mut Graph) -> bool {
    g.reverse();
    true
}
