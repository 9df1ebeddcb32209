//! A state diagram of PlantUML (<https://plantuml.com/state-diagram>), as a statechart.

use ritedap_core::Span;
use winnow::ascii::{Caseless, till_line_ending};
use winnow::combinator::{alt, delimited, opt, preceded, repeat, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::statement::{Parsed, Statement, gap, line_end, preamble, space0, space1, words};
use super::{label, unknown};
use crate::Failure;
use crate::import::graph::Graph;
use crate::import::limits::{limit_depth, limit_parts};
use crate::import::source::Source;
use crate::import::statechart::{Chart, StateKind, concurrent_regions};

#[derive(Clone)]
enum Line<'i> {
    Transition {
        from: &'i str,
        to: &'i str,
        text: &'i str,
        is_hidden: bool,
    },
    State(Declaration<'i>),
    Description {
        id: &'i str,
        text: &'i str,
    },
    Close,
    Divider,
    /// A title, a directive or a style, as in an activity diagram.
    Other(Statement<'i>),
}

/// `state "Title" as id <<stereotype>> : description`
#[derive(Clone)]
struct Declaration<'i> {
    id: &'i str,
    title: Option<&'i str>,
    stereotype: Option<&'i str>,
    description: Option<&'i str>,
    /// Whether the states up to the next `}` are inside it.
    opens: bool,
}

#[derive(Default)]
struct Reader {
    chart: Chart,
    /// The composite states that are open.
    around: Vec<usize>,
}

/// Whether a diagram's first statement that is no style is one that only a state diagram has.
pub(super) fn is_state_diagram(mut input: &str) -> bool {
    let has_mark =
        input.contains("[*]") || input.lines().any(|line| declaration.parse_peek(line.trim()).is_ok());
    while has_mark && gap(&mut input).is_ok() {
        match line(&mut input) {
            Ok(Line::Other(_)) => {}
            found => return found.is_ok(),
        }
    }
    false
}

pub(super) fn graph(
    source: &mut Source<'_>,
    mut input: &str,
    title: &mut Option<String>,
) -> Result<Graph, Failure> {
    let mut reader = Reader::default();
    let mut directives = Vec::new();
    while gap(&mut input).is_ok() && !input.is_empty() {
        let span = source.span(input);
        let (rest, line) = line.parse_peek(input).map_err(|_| unknown(input, span, true))?;
        match line {
            Line::Other(Statement::Title(text)) => *title = label(text.trim().trim_matches('"'), span).doc,
            Line::Other(Statement::Directive(line)) => directives.push(line),
            line => reader.add(line, span)?,
        }
        input = rest;
    }
    if let Some(&open) = reader.around.last() {
        return Err(Failure::model(
            reader.chart.states[open].span,
            "this state is never closed",
            "close it with `}`",
        ));
    }
    let mut graph = reader.chart.graph(false)?;
    for line in directives {
        graph.remark(format!("The preprocessor is not run: `{line}`."));
    }
    Ok(graph)
}

impl Reader {
    fn add(&mut self, line: Line<'_>, span: Span) -> Result<(), Failure> {
        limit_parts(self.chart.states.len(), span)?;
        match line {
            Line::Transition { from, to, text, is_hidden } => {
                let (from, to) = (self.mention(from, true, span)?, self.mention(to, false, span)?);
                // A hidden arrow only lays the states out.
                if !is_hidden {
                    self.chart.transition(from, to, label(text, span));
                }
            }
            Line::State(declaration) => self.declare(&declaration, span)?,
            Line::Description { id, text } => {
                let index = self.mention(id, true, span)?;
                self.chart.states[index].notes.push(label(text, span).words);
            }
            Line::Close if self.around.pop().is_none() => {
                return Err(Failure::model(span, "no state is open here", "remove it"));
            }
            Line::Divider => return Err(concurrent_regions(span)),
            Line::Close | Line::Other(_) => {}
        }
        Ok(())
    }

    fn declare(&mut self, declaration: &Declaration<'_>, span: Span) -> Result<(), Failure> {
        let index = self.mention(declaration.id, true, span)?;
        let stereotype = declaration.stereotype.unwrap_or_default().trim().to_lowercase();
        if stereotype.starts_with("history") {
            return Err(history(span));
        }
        let state = &mut self.chart.states[index];
        if !self.around.contains(&index) {
            state.parent = state.parent.or(self.around.last().copied());
        }
        state.kind = StateKind::named(&stereotype).unwrap_or(state.kind);
        state.titles.extend(declaration.title.map(|text| label(text, span).words));
        state.notes.extend(declaration.description.map(|text| label(text, span).words));
        if declaration.opens {
            self.around.push(index);
            limit_depth(self.around.len(), span)?;
        }
        Ok(())
    }

    /// A state belongs to the composite state that first mentions it, or to `outer` in `outer.inner`.
    fn mention(&mut self, id: &str, is_source: bool, span: Span) -> Result<usize, Failure> {
        let mut parent = self.around.last().copied();
        if id == "[*]" {
            return Ok(self.chart.dot(parent, is_source, span));
        }
        if id.ends_with("[H]") || id.ends_with("[H*]") {
            return Err(history(span));
        }
        if let Some(title) = id.strip_prefix('"') {
            return Ok(self.chart.state(title.trim_end_matches('"'), parent, span));
        }
        limit_depth(id.matches('.').count(), span)?;
        for name in id.split('.') {
            parent = Some(self.chart.state(name, parent, span));
        }
        Ok(parent.expect("an id has a name"))
    }
}

fn history(span: Span) -> Failure {
    let help = "draw a transition to each state that it may return to";
    Failure::model(span, "this is a history state, and a model does not remember where it was", help)
}

fn line<'i>(input: &mut &'i str) -> Parsed<Line<'i>> {
    let close = (alt(('}'.void(), words("end state"))), line_end).value(Line::Close);
    let divider = (alt((take_while(2.., '-'), take_while(2.., '|'))), line_end).value(Line::Divider);
    let is_keyword =
        |id: &str| ["title", "note", "header", "footer", "caption"].contains(&id.to_lowercase().as_str());
    let description =
        (id.verify(|id: &str| !is_keyword(id)), text).map(|(id, text)| Line::Description { id, text });
    let floating_note =
        (words("note"), space1, quoted, till_line_ending).value(Line::Other(Statement::Style));
    // A state may have the name of a style, so those come last.
    alt((
        transition,
        declaration.map(Line::State),
        close,
        divider,
        description,
        floating_note,
        preamble.map(Line::Other),
    ))
    .parse_next(input)
}

/// `a -down-> b : text`, `a -[#red]-> b` or `b <-- a`.
fn transition<'i>(input: &mut &'i str) -> Parsed<Line<'i>> {
    let style = || opt(delimited('[', take_till(0.., [']', '\n']), ']'));
    let direction = || take_while(0.., char::is_alphabetic);
    let shaft = || (take_while(1.., '-'), style(), direction(), style(), take_while(0.., '-')).take();
    let first = terminated(end, space0).parse_next(input)?;
    let (arrow, is_reversed): (&str, bool) = alt((
        (opt('x'), shaft(), '>', opt(('o', space1))).take().map(|arrow| (arrow, false)),
        ('<', shaft()).take().map(|arrow| (arrow, true)),
    ))
    .parse_next(input)?;
    let second = preceded(space0, end).parse_next(input)?;
    let text = alt((text, line_end.value(""))).parse_next(input)?;
    let (from, to) = if is_reversed { (second, first) } else { (first, second) };
    Ok(Line::Transition { from, to, text, is_hidden: arrow.contains("hidden") })
}

/// One end of a transition.
fn end<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    let history = (opt(id), alt(("[H]", "[H*]"))).take();
    terminated(alt(("[*]", history, id)), opt((space0, colour))).parse_next(input)
}

fn declaration<'i>(input: &mut &'i str) -> Parsed<Declaration<'i>> {
    let alias = || (space1, Caseless("as"), space1);
    let title = || delimited('"', take_till(0.., ['"', '\n']), '"');
    (words("state"), space1).parse_next(input)?;
    let (id, title) = alt((
        (title(), alias(), id).map(|(title, _, id)| (id, Some(title))),
        (id, alias(), title()).map(|(id, _, title)| (id, Some(title))),
        (id, alias(), id).map(|(title, _, id)| (id, Some(title))),
        id.map(|id| (id, None)),
    ))
    .parse_next(input)?;
    let stereotype =
        opt(preceded(space0, delimited("<<", take_till(0.., ['>', '\n']), ">>"))).parse_next(input)?;
    let link = ("[[", take_till(0.., [']', '\n']), "]]").void();
    repeat::<_, _, (), _, _>(0.., (space0, alt((colour, link)))).parse_next(input)?;
    let opens = opt((space0, alt(('{'.void(), words("begin"))))).parse_next(input)?.is_some();
    // `state a { }` is closed on its own line.
    let description =
        if opens { None } else { alt((text.map(Some), line_end.value(None))).parse_next(input)? };
    Ok(Declaration { id, title, stereotype, description, opens })
}

fn id<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    let name = take_while(1.., |c: char| unicode_ident::is_xid_continue(c) || c == '.');
    alt((quoted, name.verify(|name: &str| name.split('.').all(|part| !part.is_empty())))).parse_next(input)
}

fn quoted<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    ('"', take_till(1.., ['"', '\n']), '"').take().parse_next(input)
}

/// `: text`, up to the end of the line.
fn text<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    preceded((space0, ':'), till_line_ending).parse_next(input)
}

/// `#red`, or `#red;line:blue;line.dashed`. A `:` with a blank after it starts a text.
fn colour(input: &mut &str) -> Parsed<()> {
    let part = || take_while(1.., |c: char| c.is_ascii_alphanumeric() || "#[]./\\|;".contains(c));
    ('#', part(), repeat::<_, _, (), _, _>(0.., (one_of([':', '-']), part()))).void().parse_next(input)
}
