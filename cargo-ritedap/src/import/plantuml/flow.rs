//! From PlantUML's nested blocks to nodes and edges.

use std::collections::HashMap;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use ritedap_core::draft::Kind;
use ritedap_core::{Diagnostic, Span};

use super::label;
use super::statement::{Clause, Keyword, Statement};
use crate::Failure;
use crate::import::graph::{Graph, Role};
use crate::import::label::Label;
use crate::import::limits::{limit_depth, limit_parts};

/// Builds the graph, one statement at a time.
pub(super) struct Flow<'i> {
    pub graph: Graph,
    /// The arrows that lead to whatever comes next. After a `stop` there are none.
    tails: Vec<Tail>,
    blocks: Vec<Block>,
    connectors: HashMap<&'i str, NodeIndex>,
    /// Whether the last statement was a connector, after which `detach` is a jump to its twin.
    is_at_connector: bool,
    /// The span of the statement.
    span: Span,
}

/// An arrow whose target is not yet known.
struct Tail {
    from: NodeIndex,
    label: Label,
}

/// An `if`, `switch`, loop or fork that is still open.
struct Block {
    kind: BlockKind,
    span: Span,
    /// Its decision or fork, or the first node of a `repeat`.
    node: NodeIndex,
    /// The arrows that lead to whatever follows it.
    done: Vec<Tail>,
    /// The outcome that an `if` takes when its condition fails, until `else` has used it.
    otherwise: Option<Tail>,
    backward: Option<Label>,
    /// The label of the arrow that leads to it.
    to_backward: Option<String>,
    /// The branches of a fork that end, and those that end the whole activity with `stop`.
    ended: Vec<Tail>,
    stopped: Vec<Tail>,
}

#[derive(Clone, Copy, PartialEq)]
enum BlockKind {
    If,
    Switch,
    While,
    Repeat,
    Fork,
}

impl<'i> Flow<'i> {
    pub fn new(span: Span) -> Self {
        let mut graph = Graph::new(Kind::Activity);
        let start = graph.node("", Label::none(span), Role::Junction);
        graph.start = Some(start);
        let tails = vec![Tail { from: start, label: Label::none(span) }];
        Self { graph, tails, blocks: Vec::new(), connectors: HashMap::new(), is_at_connector: false, span }
    }

    pub fn add(&mut self, statement: Statement<'i>, span: Span) -> Result<(), Failure> {
        self.span = span;
        limit_parts(self.graph.flow.node_count(), span)?;
        let is_at_connector = match statement {
            Statement::Connector(_) => true,
            Statement::Style | Statement::Arrow { .. } => self.is_at_connector,
            _ => false,
        };
        match statement {
            Statement::Action(text) => self.action(text)?,
            Statement::Backward { text, arrow } => {
                let block = self.innermost_loop("backward")?;
                if block.backward.is_some() {
                    return Err(Failure::model(
                        span,
                        "this loop has a second `backward`",
                        "make one step of the two",
                    ));
                }
                block.backward = Some(label(text, span));
                block.to_backward = arrow.map(str::to_owned);
            }
            Statement::Repeat(first) => {
                let head = self.pass(Label::none(span), Role::Junction)?;
                self.open(BlockKind::Repeat, head)?;
                if let Some(text) = first {
                    self.pass(label(text, span), Role::Plain)?;
                }
            }
            Statement::Arrow { text, is_hidden } => {
                if is_hidden && !self.tails.is_empty() {
                    self.graph.remark("A hidden arrow is taken like any other, also out of an endless loop.");
                }
                self.label_arrow(label(text, span))?;
            }
            Statement::Connector(name) => self.connector(name)?,
            Statement::Goto(name) => {
                self.jump(name)?;
            }
            Statement::Keyword(keyword, clauses) => self.keyword(keyword, &clauses)?,
            Statement::Directive(line) => {
                self.graph.remark(format!("The preprocessor is not run: `{line}`."))
            }
            Statement::Title(_) | Statement::Style => {}
        }
        self.is_at_connector = is_at_connector;
        Ok(())
    }

    fn action(&mut self, text: &str) -> Result<(), Failure> {
        let is_comment = |rest: &str| rest.trim_start_matches([' ', '\t']).starts_with('\'');
        if text.split(';').skip(1).any(is_comment) {
            let message = "a comment after `;` keeps this action open, so it takes in the next lines";
            return Err(Failure::model(self.span, message, "move the comment to a line of its own"));
        }
        self.pass(label(text, self.span), Role::Plain)?;
        Ok(())
    }

    /// Passes through the connector with this name.
    fn connector(&mut self, name: &'i str) -> Result<(), Failure> {
        if self.connectors.contains_key(name) {
            self.graph.remark(format!(
                "All connectors `{name}` are one point, and an ending right after one is a jump."
            ));
        }
        let node = self.jump(name)?;
        self.tails.push(self.tail(node, None, ""));
        Ok(())
    }

    /// Leads the flow to the connector with this name, and returns its node.
    fn jump(&mut self, name: &'i str) -> Result<NodeIndex, Failure> {
        let node = *self.connectors.entry(name).or_insert_with(|| {
            self.graph.node(name, Label::made_up(format!("connector {name}"), self.span), Role::Junction)
        });
        self.tails.retain(|tail| tail.from != node);
        self.lead_to(node)?;
        Ok(node)
    }

    /// Closes what the file left open, as errors, and ends what runs off its end.
    pub fn finish(mut self) -> Result<Graph, Failure> {
        while let Some(block) = self.blocks.last() {
            let (closer, words) = block.kind.closer();
            self.graph.errors.push(Diagnostic::new(
                block.span,
                "this block is never closed",
                format!("close it with {words}"),
            ));
            self.keyword(closer, &[])?;
        }
        self.end()?;
        self.oppose_outcomes();
        Ok(self.graph)
    }

    /// Where only the second outcome has a label, and that is `yes`, the first is `no`.
    fn oppose_outcomes(&mut self) {
        let flow = &mut self.graph.flow;
        for node in flow.node_indices() {
            let yeses = flow.edges(node).filter(|edge| edge.weight().label.words.eq_ignore_ascii_case("yes"));
            let (written, made_up): (Vec<_>, Vec<_>) =
                yeses.map(|edge| edge.id()).partition(|&edge| flow[edge].label.doc.is_some());
            if written.len() == 1
                && let [edge] = made_up[..]
            {
                flow[edge].label.words = "no".to_owned();
            }
        }
    }

    fn keyword(&mut self, keyword: Keyword, clauses: &[Clause<'_>]) -> Result<(), Failure> {
        let first = find_clause(clauses, &[""]);
        let yes = find_clause(clauses, &["then", "is", "equals"]);
        let condition = label(first.unwrap_or_default(), self.span);
        match keyword {
            Keyword::Start if self.graph.flow.node_count() == 1 => {}
            // A second flow begins, which nothing leads to.
            Keyword::Start => self.end()?,
            Keyword::End if self.is_at_connector => self.tails.clear(),
            Keyword::Stop | Keyword::End => {
                match self.blocks.iter_mut().rfind(|block| block.kind == BlockKind::Fork) {
                    Some(fork) if keyword == Keyword::End => fork.ended.append(&mut self.tails),
                    Some(fork) => fork.stopped.append(&mut self.tails),
                    None => self.end()?,
                }
            }
            Keyword::Break => {
                let tails = std::mem::take(&mut self.tails);
                self.innermost_loop("break")?.done.extend(tails);
            }
            Keyword::If | Keyword::While => {
                let kind = if keyword == Keyword::If { BlockKind::If } else { BlockKind::While };
                let otherwise = self.decide(condition, yes)?;
                let block = self.open(kind, otherwise.from)?;
                block.otherwise = Some(otherwise);
            }
            Keyword::Else => {
                let block = self.begin_else(first.or(yes).or(find_clause(clauses, &["before"])))?;
                self.blocks.push(block);
            }
            Keyword::ElseIf => {
                let mut block = self.begin_else(find_clause(clauses, &["before"]))?;
                block.otherwise = Some(self.decide(condition, yes)?);
                self.blocks.push(block);
            }
            Keyword::EndIf => {
                let block = self.close(BlockKind::If)?;
                self.tails.extend(block.done.into_iter().chain(block.otherwise));
            }
            Keyword::Switch => {
                let decision = self.pass(condition, Role::Decision)?;
                self.tails.clear();
                self.open(BlockKind::Switch, decision)?;
            }
            Keyword::Fork => {
                let fork = self.pass(Label::made_up("split", self.span), Role::Fork)?;
                self.open(BlockKind::Fork, fork)?;
            }
            Keyword::Case => self.next_branch(BlockKind::Switch, first)?,
            Keyword::ForkAgain => self.next_branch(BlockKind::Fork, first)?,
            Keyword::EndSwitch => {
                let block = self.close(BlockKind::Switch)?;
                self.tails.extend(block.done);
            }
            Keyword::EndWhile => {
                let mut block = self.close(BlockKind::While)?;
                let leave = block.otherwise.take().map(|tail| self.relabelled(tail, first));
                self.go_round(block, leave)?;
            }
            Keyword::RepeatWhile => self.end_repeat(condition, yes, find_clause(clauses, &["not"]))?,
            Keyword::EndFork | Keyword::EndMerge => self.join(keyword)?,
        }
        Ok(())
    }

    /// Ends a branch of the open `if`, and goes on with its other outcome. Returns the block, taken off the stack.
    fn begin_else(&mut self, text: Option<&str>) -> Result<Block, Failure> {
        let mut block = self.close(BlockKind::If)?;
        let Some(otherwise) = block.otherwise.take() else {
            return Err(Failure::model(self.span, "this `if` has had its `else`", "remove one of them"));
        };
        block.done.append(&mut self.tails);
        self.tails.push(self.relabelled(otherwise, text));
        Ok(block)
    }

    /// Ends a branch of the open `switch` or fork, and begins the next.
    fn next_branch(&mut self, kind: BlockKind, text: Option<&str>) -> Result<(), Failure> {
        let mut block = self.close(kind)?;
        block.done.append(&mut self.tails);
        self.tails.push(self.tail(block.node, text, ""));
        self.blocks.push(block);
        Ok(())
    }

    /// `repeat while (condition) is (yes) not (no)`.
    fn end_repeat(&mut self, condition: Label, yes: Option<&str>, no: Option<&str>) -> Result<(), Failure> {
        let block = self.close(BlockKind::Repeat)?;
        if self.tails.is_empty() {
            return self.go_round(block, None);
        }
        let condition = if condition.is_empty() { Label::made_up("again", self.span) } else { condition };
        let leave = self.decide(condition, block.to_backward.as_deref().or(yes))?;
        self.go_round(block, Some(self.relabelled(leave, no)))
    }

    /// Adds a decision and goes on with its first outcome. Returns its other outcome.
    fn decide(&mut self, condition: Label, yes: Option<&str>) -> Result<Tail, Failure> {
        let decision = self.pass(condition, Role::Decision)?;
        let first = self.tail(decision, yes, "yes");
        let other = if first.label.words.eq_ignore_ascii_case("no") { "yes" } else { "no" };
        self.tails = vec![first];
        Ok(self.tail(decision, None, other))
    }

    /// Leads a loop's body back to its head, and goes on with the ways out.
    fn go_round(&mut self, block: Block, leave: Option<Tail>) -> Result<(), Failure> {
        if let Some(label) = block.backward {
            self.pass(label, Role::Plain)?;
        }
        self.lead_to(block.node)?;
        self.tails.extend(leave.into_iter().chain(block.done));
        Ok(())
    }

    /// In a model all branches of a fork meet in its join, also those that the diagram ends earlier.
    fn join(&mut self, keyword: Keyword) -> Result<(), Failure> {
        let Block { mut done, mut ended, mut stopped, .. } = self.close(BlockKind::Fork)?;
        done.append(&mut self.tails);
        let goes_on = !done.is_empty();
        if keyword == Keyword::EndMerge || (goes_on && !ended.is_empty()) || (!goes_on && !stopped.is_empty())
        {
            self.graph
                .remark("Each join waits for all branches of its fork, also where the diagram does not.");
        }
        let ending = if stopped.is_empty() { Keyword::End } else { Keyword::Stop };
        if goes_on {
            self.tails = stopped;
            self.end()?;
        } else {
            done.append(&mut stopped);
        }
        done.append(&mut ended);
        self.tails = done;
        self.pass(Label::made_up("rejoin", self.span), Role::Join)?;
        self.is_at_connector = false;
        if goes_on { Ok(()) } else { self.keyword(ending, &[]) }
    }

    fn label_arrow(&mut self, label: Label) -> Result<(), Failure> {
        if label.is_empty() || self.tails.is_empty() {
            return Ok(());
        }
        // After a loop it is the label of the loop's own way out, which comes first.
        let first = &self.tails[0];
        let is_outcome = self.graph.flow[first.from].role == Role::Decision;
        if self.tails.len() > 1 && !is_outcome {
            self.pass(Label::none(self.span), Role::Junction)?;
        }
        let old = &mut self.tails[0].label;
        match &mut old.doc {
            Some(doc) => *doc += &format!("\n{}", label.words),
            None => *old = label,
        }
        Ok(())
    }

    /// Adds a node that the flow passes through.
    fn pass(&mut self, label: Label, role: Role) -> Result<NodeIndex, Failure> {
        let node = self.graph.node("", label, role);
        self.lead_to(node)?;
        self.tails.push(self.tail(node, None, ""));
        Ok(node)
    }

    fn end(&mut self) -> Result<(), Failure> {
        let end = self.graph.node("", Label::none(self.span), Role::End);
        self.lead_to(end)
    }

    fn lead_to(&mut self, node: NodeIndex) -> Result<(), Failure> {
        for tail in self.tails.drain(..) {
            self.graph.edge(tail.from, node, tail.label)?;
        }
        Ok(())
    }

    fn tail(&self, from: NodeIndex, text: Option<&str>, default: &str) -> Tail {
        self.relabelled(Tail { from, label: Label::made_up(default, self.span) }, text)
    }

    fn relabelled(&self, tail: Tail, text: Option<&str>) -> Tail {
        let own = text.map(|text| label(text, self.span)).filter(|label| !label.is_empty());
        Tail { from: tail.from, label: own.unwrap_or(tail.label) }
    }

    fn open(&mut self, kind: BlockKind, node: NodeIndex) -> Result<&mut Block, Failure> {
        limit_depth(self.blocks.len() + 1, self.span)?;
        Ok(self.blocks.push_mut(Block {
            kind,
            span: self.span,
            node,
            done: Vec::new(),
            otherwise: None,
            backward: None,
            to_backward: None,
            ended: Vec::new(),
            stopped: Vec::new(),
        }))
    }

    fn close(&mut self, kind: BlockKind) -> Result<Block, Failure> {
        self.blocks.pop_if(|block| block.kind == kind).ok_or_else(|| {
            let help = match self.blocks.last() {
                Some(block) => format!("first close the block that is open, with {}", block.kind.closer().1),
                None => "remove it, or open its block before it".to_owned(),
            };
            Failure::model(self.span, "this belongs to no block that is open here", help)
        })
    }

    fn innermost_loop(&mut self, keyword: &str) -> Result<&mut Block, Failure> {
        let found =
            self.blocks.iter_mut().rfind(|block| matches!(block.kind, BlockKind::While | BlockKind::Repeat));
        found.ok_or_else(|| {
            Failure::model(self.span, format!("this `{keyword}` is in no loop"), "move it into one")
        })
    }
}

/// The text of the first clause that follows one of these words.
fn find_clause<'i>(clauses: &[Clause<'i>], words: &[&str]) -> Option<&'i str> {
    let clause =
        clauses.iter().find(|clause| words.iter().any(|word| clause.word.eq_ignore_ascii_case(word)))?;
    Some(clause.text)
}

impl BlockKind {
    /// The keyword that closes the block, and how it is written.
    fn closer(self) -> (Keyword, &'static str) {
        match self {
            Self::If => (Keyword::EndIf, "`endif`"),
            Self::Switch => (Keyword::EndSwitch, "`endswitch`"),
            Self::While => (Keyword::EndWhile, "`endwhile`"),
            Self::Repeat => (Keyword::RepeatWhile, "`repeat while (..)`"),
            Self::Fork => (Keyword::EndFork, "`end fork` or `end split`"),
        }
    }
}
