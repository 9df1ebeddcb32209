use sut::NodeId;
#[derive(Clone, Copy, PartialEq)]
enum Place {
    First,
    Last,
    Before,
    After,
}
#[derive(Default)]
pub struct S {
    a: sut::Arena<u32>,
    /// Each node's id, value and parent, from the oldest.
    live: Vec<(NodeId, u32, Option<NodeId>)>,
    /// Each run of siblings, in order.
    rows: Vec<Vec<NodeId>>,
    dead: Option<NodeId>,
    next: u32,
}
impl S {
    fn id(&self, i: usize) -> NodeId {
        self.live[i].0
    }
    fn newest(&self) -> NodeId {
        self.live.last().unwrap().0
    }
    fn parent(&self, n: NodeId) -> Option<NodeId> {
        self.live.iter().find(|e| e.0 == n).unwrap().2
    }
    fn adopt(&mut self, n: NodeId, parent: Option<NodeId>) {
        self.live.iter_mut().find(|e| e.0 == n).unwrap().2 = parent
    }
    fn spot(&self, n: NodeId) -> (usize, usize) {
        self.rows
            .iter()
            .enumerate()
            .find_map(|(r, row)| Some((r, row.iter().position(|x| *x == n)?)))
            .unwrap()
    }
    fn children(&self, n: NodeId) -> Option<usize> {
        self.rows.iter().position(|row| row.first().is_some_and(|x| self.parent(*x) == Some(n)))
    }
    fn born(&mut self, n: NodeId) {
        self.live.push((n, self.next, None));
        self.rows.push(vec![n]);
    }
    fn lift(&mut self, n: NodeId) {
        let (r, i) = self.spot(n);
        self.rows[r].remove(i);
        self.rows.retain(|row| !row.is_empty());
        self.adopt(n, None);
    }
    fn settle(&mut self, n: NodeId, place: Place, anchor: NodeId) {
        self.lift(n);
        if matches!(place, Place::Before | Place::After) {
            let (r, i) = self.spot(anchor);
            self.rows[r].insert(i + (place == Place::After) as usize, n);
            return self.adopt(n, self.parent(anchor));
        }
        match self.children(anchor) {
            None => self.rows.push(vec![n]),
            Some(r) if place == Place::First => self.rows[r].insert(0, n),
            Some(r) => self.rows[r].push(n),
        }
        self.adopt(n, Some(anchor))
    }
    /// A move that would put a node below itself must be refused.
    fn shift(&mut self, n: NodeId, place: Place, anchor: NodeId) {
        let is_cycle = std::iter::successors(Some(anchor), |x| self.parent(*x)).any(|x| x == n);
        if is_cycle && !on("cycle") {
            return;
        }
        let result = match place {
            Place::First => anchor.checked_prepend(n, &mut self.a),
            Place::Last => anchor.checked_append(n, &mut self.a),
            Place::Before => anchor.checked_insert_before(n, &mut self.a),
            Place::After => anchor.checked_insert_after(n, &mut self.a),
        };
        assert_eq!(result.is_err(), is_cycle);
        if !is_cycle {
            self.settle(n, place, anchor)
        }
    }
    /// The node's children take its place.
    fn take(&mut self, n: NodeId) {
        n.remove(&mut self.a);
        for child in self.children(n).map(|r| self.rows[r].clone()).unwrap_or_default() {
            self.settle(child, Place::Before, n);
        }
        self.lift(n);
        self.live.retain(|e| e.0 != n);
        self.dead = Some(n);
    }
}
#[ritedap::tests(tree)]
impl S {
    fn new_node(&mut self) {
        self.next += 1;
        let n = self.a.new_node(self.next);
        self.born(n);
    }
    fn append_value(&mut self) {
        self.next += 1;
        let parent = self.id(0);
        let n = parent.append_value(self.next, &mut self.a);
        self.born(n);
        self.settle(n, Place::Last, parent);
    }
    fn append_newest_to_oldest(&mut self) {
        self.shift(self.newest(), Place::Last, self.id(0))
    }
    fn append_oldest_to_newest(&mut self) {
        self.shift(self.id(0), Place::Last, self.newest())
    }
    fn prepend_newest_to_second(&mut self) {
        self.shift(self.newest(), Place::First, self.id(1))
    }
    fn newest_after_second(&mut self) {
        self.shift(self.newest(), Place::After, self.id(1))
    }
    fn oldest_after_newest(&mut self) {
        self.shift(self.id(0), Place::After, self.newest())
    }
    fn newest_before_oldest(&mut self) {
        self.shift(self.newest(), Place::Before, self.id(0))
    }
    fn detach_newest(&mut self) {
        let n = self.newest();
        n.detach(&mut self.a);
        self.lift(n);
        self.rows.push(vec![n]);
    }
    fn detach_stale(&mut self) {
        if on("stale") {
            self.dead.unwrap().detach(&mut self.a)
        }
    }
    fn append_stale(&mut self) {
        assert!(self.id(0).checked_append(self.dead.unwrap(), &mut self.a).is_err())
    }
    fn remove_oldest(&mut self) {
        self.take(self.id(0))
    }
    fn remove_newest(&mut self) {
        self.take(self.newest())
    }
    fn update(&mut self) {
        *self.a[self.live[0].0].get_mut() += 1000;
        self.live[0].1 += 1000;
    }
    fn clear(&mut self) {
        self.a.clear();
        self.live.clear();
        self.rows.clear();
        self.dead = None;
    }
    fn invariant(&mut self) {
        assert!(self.dead.is_none_or(|n| n.is_removed(&self.a)));
        for &(n, v, parent) in &self.live {
            let (node, (r, i)) = (&self.a[n], self.spot(n));
            assert_eq!((*node.get(), node.parent()), (v, parent));
            assert_eq!(node.previous_sibling(), self.rows[r][..i].last().copied());
            assert_eq!(node.next_sibling(), self.rows[r].get(i + 1).copied());
            let children = self.children(n).map_or(&[][..], |r| &self.rows[r]);
            assert_eq!(
                (node.first_child(), node.last_child()),
                (children.first().copied(), children.last().copied())
            );
        }
    }
}
