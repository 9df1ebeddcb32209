use sut::stable_graph::{EdgeIndex, NodeIndex};
type Graph = sut::stable_graph::StableDiGraph<u32, u32>;
#[derive(Default)]
pub struct S {
    g: Graph,
    nodes: Vec<(NodeIndex, u32)>,
    holes: Vec<NodeIndex>,
    /// Source, target and a weight that no other edge has.
    edges: Vec<(NodeIndex, NodeIndex, u32)>,
    next: u32,
}
impl S {
    fn fresh(&mut self) -> u32 {
        self.next += 1;
        self.next
    }
    fn ends(&self) -> (NodeIndex, NodeIndex) {
        (self.nodes[0].0, self.nodes.last().unwrap().0)
    }
    fn link(&mut self, a: NodeIndex, b: NodeIndex) -> (NodeIndex, NodeIndex, u32) {
        let e = (a, b, self.fresh());
        self.edges.push(e);
        e
    }
    fn id(&self, w: u32) -> EdgeIndex {
        self.g.edge_indices().find(|e| self.g[*e] == w).unwrap()
    }
    fn forget(&mut self, i: usize) -> (NodeIndex, u32) {
        let (n, w) = self.nodes.remove(i);
        self.edges.retain(|e| e.0 != n && e.1 != n);
        self.holes.push(n);
        (n, w)
    }
    fn take(&mut self, i: usize) {
        let (n, w) = self.forget(i);
        assert_eq!(self.g.remove_node(n), Some(w))
    }
}
#[ritedap::tests(stable)]
impl S {
    fn add_node(&mut self) {
        let w = self.fresh();
        let n = self.g.add_node(w);
        self.nodes.push((n, w));
        self.holes.retain(|h| *h != n);
    }
    fn remove_oldest_node(&mut self) {
        self.take(0)
    }
    fn remove_newest_node(&mut self) {
        self.take(self.nodes.len() - 1)
    }
    fn remove_vacant_node(&mut self) {
        assert_eq!(self.g.remove_node(self.holes[0]), None)
    }
    fn add_edge(&mut self) {
        let (a, b) = self.ends();
        let w = self.link(a, b).2;
        self.g.add_edge(a, b, w);
    }
    fn add_loop(&mut self) {
        let a = self.ends().1;
        let w = self.link(a, a).2;
        self.g.add_edge(a, a, w);
    }
    fn update_edge(&mut self) {
        let (b, a) = self.ends();
        let old = self.g.find_edge(a, b).map(|e| self.g[e]);
        assert_eq!(old.is_some(), self.edges.iter().any(|e| (e.0, e.1) == (a, b)));
        self.edges.retain(|e| Some(e.2) != old);
        let w = self.link(a, b).2;
        self.g.update_edge(a, b, w);
    }
    fn remove_edge(&mut self) {
        if self.edges.is_empty() {
            assert_eq!(self.g.remove_edge(EdgeIndex::new(0)), None)
        } else {
            let w = self.edges.remove(0).2;
            assert_eq!(self.g.remove_edge(self.id(w)), Some(w))
        }
    }
    fn extend_between_live(&mut self) {
        let e = self.link(self.nodes[0].0, self.nodes[1].0);
        self.g.extend_with_edges([e]);
    }
    fn extend_to_vacant(&mut self) {
        let n = self.holes.remove(0);
        let e = self.link(self.nodes[0].0, n);
        self.g.extend_with_edges([e]);
        self.nodes.push((n, 0));
    }
    fn retain_newest_node(&mut self) {
        let keep = self.ends().1;
        self.g.retain_nodes(|_, n| n == keep);
        while self.nodes.len() > 1 {
            self.forget(0);
        }
    }
    fn retain_loops(&mut self) {
        self.g.retain_edges(|g, e| g.edge_endpoints(e).is_some_and(|(a, b)| a == b));
        self.edges.retain(|e| e.0 == e.1);
    }
    fn reverse(&mut self) {
        if reverse(&mut self.g) {
            self.edges.iter_mut().for_each(|e| *e = (e.1, e.0, e.2))
        }
    }
    fn clear_edges(&mut self) {
        self.g.clear_edges();
        self.edges.clear();
    }
    fn clear(&mut self) {
        self.g.clear();
        self.nodes.clear();
        self.holes.clear();
        self.edges.clear();
    }
    fn invariant(&mut self) {
        assert_eq!((self.g.node_count(), self.g.edge_count()), (self.nodes.len(), self.edges.len()));
        assert!(self.holes.iter().all(|n| !self.g.contains_node(*n)));
        assert!(self.edges.iter().all(|e| self.g.edge_endpoints(self.id(e.2)) == Some((e.0, e.1))));
        for &(n, w) in &self.nodes {
            assert_eq!(self.g[n], w);
            assert_eq!(
                self.g.neighbors_directed(n, sut::Outgoing).take(999).count(),
                self.edges.iter().filter(|e| e.0 == n).count()
            );
            assert_eq!(
                self.g.neighbors_directed(n, sut::Incoming).take(999).count(),
                self.edges.iter().filter(|e| e.1 == n).count()
            );
        }
    }
}
