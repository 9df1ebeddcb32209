//! DOT's grammar (<https://graphviz.org/doc/info/lang.html>), with subgraphs and default attributes spelled out.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::lex::{Token, tokens};
use crate::Failure;
use crate::import::limits::{limit_depth, limit_diagrams, limit_parts};
use crate::import::source::Source;

/// The attributes that bear on meaning. The others only change how a graph looks.
const KEYS: [&str; 15] = [
    "label",
    "xlabel",
    "taillabel",
    "headlabel",
    "shape",
    "style",
    "peripheries",
    "dir",
    "comment",
    "class",
    "ltail",
    "lhead",
    "key",
    "arrowhead",
    "arrowtail",
];

pub(super) struct Digraph<'a> {
    pub keyword: Token<'a>,
    pub name: Option<Token<'a>>,
    pub attributes: Attributes<'a>,
    /// By id.
    pub nodes: IndexMap<String, Vertex<'a>>,
    pub edges: Vec<Arrow<'a>>,
    is_strict: bool,
    /// The edges that a later statement can name again, by their ends and their `key`.
    known_edges: HashMap<(usize, usize, String), usize>,
    /// By the subgraph that they are in and their name, as in Graphviz.
    subgraphs: IndexMap<(Option<usize>, SubgraphName), Subgraph<'a>>,
}

#[derive(PartialEq, Eq, Hash)]
enum SubgraphName {
    Given(String),
    /// The position of the `{` of one that has none.
    Token(usize),
}

#[derive(Default)]
struct Subgraph<'a> {
    members: BTreeSet<usize>,
    /// The defaults that it has set, which hold again where it is reopened.
    defaults: Scope<'a>,
}

pub(super) struct Vertex<'a> {
    /// Its first mention.
    pub token: Token<'a>,
    pub attributes: Attributes<'a>,
}

/// The nodes at one end of an edge statement's arrow.
struct End<'a> {
    /// The arrow that leads to them, or else the start of the statement.
    token: Token<'a>,
    nodes: BTreeSet<usize>,
}

pub(super) struct Arrow<'a> {
    pub from: usize,
    pub to: usize,
    pub token: Token<'a>,
    pub attributes: Attributes<'a>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'a>([Option<Token<'a>>; KEYS.len()]);

/// The defaults in a pair of braces.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    node: Attributes<'a>,
    edge: Attributes<'a>,
    depth: usize,
    /// `None` for the graph itself.
    subgraph: Option<usize>,
}

struct Parser<'s, 'a> {
    source: &'s mut Source<'a>,
    tokens: Vec<Token<'a>>,
    next: usize,
}

/// The graphs of a file.
pub(super) fn digraphs<'a>(source: &mut Source<'a>) -> Result<Vec<Digraph<'a>>, Failure> {
    let mut parser = Parser { tokens: tokens(source)?, source, next: 0 };
    let mut graphs = Vec::new();
    while !parser.peek(0).is("") {
        graphs.push(parser.digraph()?);
        limit_diagrams(graphs.len())?;
        parser.eat(";");
    }
    Ok(graphs)
}

impl<'a> Digraph<'a> {
    /// A second arrow between two nodes only gives the first its `own` attributes, if the graph is `strict` or both
    /// have one `key`.
    fn add_arrow(&mut self, arrow: Arrow<'a>, own: Attributes<'a>) {
        let key = if self.is_strict { Some(String::new()) } else { own.get("key").map(Token::text) };
        if let Some(key) = key {
            let first = *self.known_edges.entry((arrow.from, arrow.to, key)).or_insert(self.edges.len());
            if let Some(first) = self.edges.get_mut(first) {
                first.attributes.update(own);
                return;
            }
        }
        self.edges.push(arrow);
    }
}

impl<'a> Attributes<'a> {
    pub fn get(&self, key: &str) -> Option<Token<'a>> {
        self.0[KEYS.iter().position(|known| *known == key)?]
    }

    /// The value of an attribute, which is empty if it is not set.
    pub fn text(&self, key: &str) -> String {
        self.get(key).map(Token::text).unwrap_or_default()
    }

    fn set(&mut self, key: Token<'a>, value: Token<'a>) {
        let key = key.text();
        if let Some(index) = KEYS.iter().position(|known| *known == key) {
            self.0[index] = Some(value);
        }
    }

    fn update(&mut self, newer: Self) {
        *self = Self(std::array::from_fn(|index| newer.0[index].or(self.0[index])));
    }
}

impl<'a> Parser<'_, 'a> {
    fn digraph(&mut self) -> Result<Digraph<'a>, Failure> {
        let is_strict = self.eat("strict");
        let keyword = self.peek(0);
        if keyword.is("graph") {
            let help = "make it a `digraph`, with `->` for each edge";
            return Err(self.source.error(keyword.0, "the edges of this graph have no direction", help));
        }
        self.expect("digraph")?;
        let mut graph = Digraph {
            keyword,
            name: if self.peek(0).is_id() { Some(self.id()?) } else { None },
            attributes: Attributes::default(),
            nodes: IndexMap::new(),
            edges: Vec::new(),
            is_strict,
            known_edges: HashMap::new(),
            subgraphs: IndexMap::new(),
        };
        self.block(&mut graph, Scope::default())?;
        Ok(graph)
    }

    /// Statements in braces. Returns the nodes that they mention.
    fn block(&mut self, graph: &mut Digraph<'a>, mut scope: Scope<'a>) -> Result<BTreeSet<usize>, Failure> {
        limit_depth(scope.depth, self.source.span(self.peek(0).0))?;
        self.expect("{")?;
        let mut members = BTreeSet::new();
        let mut own = Attributes::default();
        let mut set = scope.subgraph.map(|index| graph.subgraphs[index].defaults).unwrap_or_default();
        while !self.eat("}") {
            scope.node.update(set.node);
            scope.edge.update(set.edge);
            if self.eat("node") {
                set.node.update(self.attributes()?);
            } else if self.eat("edge") {
                set.edge.update(self.attributes()?);
            } else if self.eat("graph") {
                own.update(self.attributes()?);
            } else if self.peek(1).is("=") {
                self.assignment(&mut own)?;
            } else if !self.eat(";") {
                members.extend(self.chain(graph, scope)?);
            }
        }
        if let Some(index) = scope.subgraph {
            graph.subgraphs[index].defaults = set;
        }
        // The outermost block is the last to end.
        graph.attributes = own;
        Ok(members)
    }

    /// `a [..]`, or `a -> b -> { c d } [..]`. Returns the nodes that it mentions.
    fn chain(&mut self, graph: &mut Digraph<'a>, scope: Scope<'a>) -> Result<Vec<usize>, Failure> {
        let is_node = self.peek(0).is_id();
        let mut ends = Vec::new();
        let mut token = self.peek(0);
        loop {
            ends.push(End { token, nodes: self.end(graph, scope)? });
            token = self.peek(0);
            if !self.eat("->") {
                break;
            }
        }
        let own = self.attributes()?;
        let mut attributes = scope.edge;
        attributes.update(own);
        if is_node && let [only] = &ends[..] {
            for &node in &only.nodes {
                graph.nodes[node].attributes.update(own);
            }
        }
        for [sources, targets] in ends.array_windows() {
            let added = sources.nodes.len().saturating_mul(targets.nodes.len());
            limit_parts(added.saturating_add(graph.edges.len()), self.source.span(targets.token.0))?;
            for &from in &sources.nodes {
                for &to in &targets.nodes {
                    graph.add_arrow(Arrow { from, to, token: targets.token, attributes }, own);
                }
            }
        }
        Ok(ends.into_iter().flat_map(|end| end.nodes).collect())
    }

    /// One end of an edge: a subgraph, or nodes with commas between them.
    fn end(&mut self, graph: &mut Digraph<'a>, scope: Scope<'a>) -> Result<BTreeSet<usize>, Failure> {
        if self.eat("subgraph") || self.peek(0).is("{") {
            let is_target = self.next > 1 && self.tokens[self.next - 2].is("->");
            let name = if self.peek(0).is_id() {
                SubgraphName::Given(self.id()?.text())
            } else {
                SubgraphName::Token(self.next)
            };
            let entry = graph.subgraphs.entry((scope.subgraph, name));
            let index = entry.index();
            entry.or_default();
            limit_parts(graph.subgraphs.len(), self.source.span(self.peek(0).0))?;
            let members =
                self.block(graph, Scope { depth: scope.depth + 1, subgraph: Some(index), ..scope })?;
            // Blocks with one name are one subgraph.
            let all = &mut graph.subgraphs[index].members;
            all.extend(&members);
            return Ok(if is_target || self.peek(0).is("->") { all.clone() } else { members });
        }
        let mut nodes = BTreeSet::new();
        while nodes.is_empty() || self.eat(",") {
            let id = self.id()?;
            let entry = graph.nodes.entry(id.text());
            nodes.insert(entry.index());
            if let Entry::Vacant(new) = entry {
                limit_parts(new.index() + 1, self.source.span(id.0))?;
                new.insert(Vertex { token: id, attributes: scope.node });
            }
            // A port only says where on the node an edge is drawn.
            while self.eat(":") {
                self.id()?;
            }
        }
        Ok(nodes)
    }

    fn attributes(&mut self) -> Result<Attributes<'a>, Failure> {
        let mut attributes = Attributes::default();
        while self.eat("[") {
            while !self.eat("]") {
                self.assignment(&mut attributes)?;
                if !self.eat(",") {
                    self.eat(";");
                }
            }
        }
        Ok(attributes)
    }

    fn assignment(&mut self, attributes: &mut Attributes<'a>) -> Result<(), Failure> {
        let key = self.id()?;
        self.expect("=")?;
        attributes.set(key, self.id()?);
        Ok(())
    }

    fn id(&mut self) -> Result<Token<'a>, Failure> {
        let token = self.peek(0);
        if !token.is_id() {
            return Err(self.unexpected("an id"));
        }
        self.next += 1;
        Ok(token)
    }

    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    fn eat(&mut self, word: &str) -> bool {
        let is_next = self.peek(0).is(word);
        if is_next {
            self.next += 1;
        }
        is_next
    }

    fn expect(&mut self, word: &str) -> Result<(), Failure> {
        if self.eat(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    fn unexpected(&mut self, wanted: &str) -> Failure {
        let (message, help) = match self.peek(0).0 {
            "" => ("the file ends inside the graph".to_owned(), "close every `[` and `{`"),
            _ => (format!("expected {wanted}"), r#"a graph reads `digraph { a -> b [label="go"]; }`"#),
        };
        self.source.error(self.peek(0).0, message, help)
    }
}
