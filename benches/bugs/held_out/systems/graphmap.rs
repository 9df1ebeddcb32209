#[derive(Default)]
pub struct S {
    g: sut::graphmap::DiGraphMap<char, u32>,
    nodes: std::collections::BTreeSet<char>,
    edges: std::collections::BTreeMap<(char, char), u32>,
    next: u32,
}
fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut all: Vec<_> = items.collect();
    all.sort();
    all
}
impl S {
    fn add(&mut self, n: char) {
        self.g.add_node(n);
        self.nodes.insert(n);
    }
    fn remove(&mut self, n: char) {
        assert_eq!(self.g.remove_node(n), self.nodes.remove(&n));
        self.edges.retain(|e, _| e.0 != n && e.1 != n);
    }
    fn link(&mut self, a: char, b: char) {
        self.next += 1;
        assert_eq!(self.g.add_edge(a, b, self.next), self.edges.insert((a, b), self.next));
        self.nodes.extend([a, b]);
    }
    fn unlink(&mut self, a: char, b: char) {
        assert_eq!(self.g.remove_edge(a, b), self.edges.remove(&(a, b)))
    }
}
#[ritedap::tests(graphmap)]
impl S {
    fn add_a(&mut self) {
        self.add('a')
    }
    fn add_b(&mut self) {
        self.add('b')
    }
    fn add_c(&mut self) {
        self.add('c')
    }
    fn remove_a(&mut self) {
        self.remove('a')
    }
    fn remove_b(&mut self) {
        self.remove('b')
    }
    fn remove_c(&mut self) {
        self.remove('c')
    }
    fn link_ab(&mut self) {
        self.link('a', 'b')
    }
    fn link_ba(&mut self) {
        self.link('b', 'a')
    }
    fn link_bc(&mut self) {
        self.link('b', 'c')
    }
    fn link_cc(&mut self) {
        self.link('c', 'c')
    }
    fn unlink_ab(&mut self) {
        self.unlink('a', 'b')
    }
    fn unlink_ba(&mut self) {
        self.unlink('b', 'a')
    }
    fn unlink_bc(&mut self) {
        self.unlink('b', 'c')
    }
    fn unlink_cc(&mut self) {
        self.unlink('c', 'c')
    }
    fn bump_weights(&mut self) {
        self.g.all_edges_mut().for_each(|e| *e.2 += 1000);
        self.edges.values_mut().for_each(|w| *w += 1000);
    }
    fn clear(&mut self) {
        self.g.clear();
        self.nodes.clear();
        self.edges.clear();
    }
    fn invariant(&mut self) {
        assert_eq!(sorted(self.g.nodes()), sorted(self.nodes.iter().copied()));
        assert_eq!(
            sorted(self.g.all_edges().map(|(a, b, w)| ((a, b), *w))),
            sorted(self.edges.clone().into_iter())
        );
        for &n in &self.nodes {
            assert_eq!(
                sorted(self.g.neighbors(n)),
                sorted(self.edges.keys().filter(|e| e.0 == n).map(|e| e.1))
            );
        }
    }
}
