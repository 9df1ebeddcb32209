//! The statements of a PlantUML activity diagram (<https://plantuml.com/activity-diagram-beta>).

use winnow::ascii::{Caseless, alpha1, multispace1, till_line_ending};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, one_of, take_till, take_until, take_while};

pub(super) type Parsed<T> = Result<T, EmptyError>;

/// Text that is copied from a web page often holds no-break spaces.
const BLANKS: [char; 3] = [' ', '\t', '\u{a0}'];

/// How far a condition may reach. This keeps a file of open parentheses from taking quadratic time.
pub(super) const MAX_CONDITION: usize = 4096;

/// A text in parentheses, with the word before it. In `if (a) then (b)`, the word of `a` is empty.
#[derive(Clone, Copy)]
pub(super) struct Clause<'i> {
    pub word: &'i str,
    pub text: &'i str,
}

#[derive(Clone)]
pub(super) enum Statement<'i> {
    Action(&'i str),
    /// With the label of the arrow that leads to it.
    Backward {
        text: &'i str,
        arrow: Option<&'i str>,
    },
    Repeat(Option<&'i str>),
    /// The label of the next arrow.
    Arrow {
        text: &'i str,
        is_hidden: bool,
    },
    /// `(A)`, or `label a`.
    Connector(&'i str),
    Goto(&'i str),
    Keyword(Keyword, Vec<Clause<'i>>),
    Title(&'i str),
    /// A line for the preprocessor that may bring in or change text.
    Directive(&'i str),
    /// Something that only changes how the diagram looks.
    Style,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keyword {
    Start,
    Stop,
    /// `end`, `kill` or `detach`: the end of one flow.
    End,
    Break,
    If,
    ElseIf,
    Else,
    EndIf,
    Switch,
    Case,
    EndSwitch,
    While,
    EndWhile,
    RepeatWhile,
    Fork,
    ForkAgain,
    EndFork,
    /// The end of a fork that does not wait for all its branches.
    EndMerge,
}

/// A blank between two words may be left out. Each keyword comes before those that start it.
const KEYWORDS: [(&str, Keyword); 26] = [
    ("start", Keyword::Start),
    ("stop", Keyword::Stop),
    ("break", Keyword::Break),
    ("if", Keyword::If),
    ("else if", Keyword::ElseIf),
    ("else", Keyword::Else),
    ("end if", Keyword::EndIf),
    ("switch", Keyword::Switch),
    ("case", Keyword::Case),
    ("end switch", Keyword::EndSwitch),
    ("end while", Keyword::EndWhile),
    ("while end", Keyword::EndWhile),
    ("while", Keyword::While),
    ("repeat while", Keyword::RepeatWhile),
    ("fork again", Keyword::ForkAgain),
    ("split again", Keyword::ForkAgain),
    ("end fork { or }", Keyword::EndMerge),
    ("end merge", Keyword::EndMerge),
    ("end fork", Keyword::EndFork),
    ("fork end", Keyword::EndFork),
    ("end split", Keyword::EndFork),
    ("split end", Keyword::EndFork),
    ("fork", Keyword::Fork),
    ("split", Keyword::Fork),
    ("kill", Keyword::End),
    ("detach", Keyword::End),
];

/// These style the diagram or group its steps, up to the end of their line.
const STYLES: [&str; 24] = [
    "skinparam",
    "skin",
    "scale",
    "caption",
    "hide",
    "show",
    "partition",
    "package",
    "rectangle",
    "card",
    "group",
    "end group",
    "swimlane",
    "mainframe",
    "left to right",
    "top to bottom",
    "link",
    "url",
    "sprite",
    "newpage",
    "!theme",
    "!pragma",
    "!option",
    "!log",
];

/// Blanks and comments.
pub(super) fn gap(input: &mut &str) -> Parsed<()> {
    let comment = alt((("/'", take_until(0.., "'/"), "'/").void(), ('\'', till_line_ending).void()));
    repeat(0.., alt((take_while(1.., char::is_whitespace).void(), comment))).parse_next(input)
}

pub(super) fn statement<'i>(input: &mut &'i str) -> Parsed<Statement<'i>> {
    let name = || preceded(space1, take_while(1.., |c: char| c.is_alphanumeric() || "_.".contains(c)));
    opt((colour, opt((':', peek((space0, coloured)))))).parse_next(input)?;
    let plain = alt((
        action.map(Statement::Action),
        backward,
        preceded((take_while(1.., ['*', '-']), space1), till_line_ending).map(Statement::Action),
        arrow,
        connector.map(Statement::Connector),
        delimited(words("label"), name(), line_end).map(Statement::Connector),
        delimited(words("goto"), name(), line_end).map(Statement::Goto),
    ));
    let others = alt((
        keyword,
        delimited((words("repeat"), space0, opt(colour)), opt(action), line_end).map(Statement::Repeat),
        preamble,
    ));
    preceded(space0, alt((plain, others))).parse_next(input)
}

/// What any kind of diagram may have: a title, a directive, a note or a style.
pub(super) fn preamble<'i>(input: &mut &'i str) -> Parsed<Statement<'i>> {
    let directive = alt(["!include", "!define ", "!undef", "!$", "!import", "!global"]);
    alt((
        preceded((words("title"), opt(':'), space1), take_till(1.., '\n')).map(Statement::Title),
        (directive, till_line_ending).take().map(Statement::Directive),
        style.value(Statement::Style),
    ))
    .parse_next(input)
}

/// `(no) backward :text; (again)`. The second label is of the arrow back, which is no choice.
fn backward<'i>(input: &mut &'i str) -> Parsed<Statement<'i>> {
    let arrow = terminated(opt(group), (space0, words("backward"), space0)).parse_next(input)?;
    let labelled = delimited(':', take_till(0.., [';', '\n']), (';', space0, group, line_end));
    Ok(Statement::Backward { text: alt((labelled, action)).parse_next(input)?, arrow })
}

/// What can follow `#colour:` and is no action.
fn coloured(input: &mut &str) -> Parsed<()> {
    let test = (opt((group, space0)), alt(["if", "else if", "switch", "while"].map(words)), space0, '(');
    let repeat = (words("repeat"), space0, alt((':'.void(), "\n".void())));
    // With a `;`, it would be an action.
    let circle = ('(', any, ')', space0, alt(("\n", eof)));
    alt((test.void(), repeat.void(), circle.void())).parse_next(input)
}

fn connector<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    terminated(delimited('(', any.take(), ')'), line_end).parse_next(input)
}

fn keyword<'i>(input: &mut &'i str) -> Parsed<Statement<'i>> {
    // `(no) elseif (c)` labels the arrow that leads to it.
    let before = opt(terminated(group, space0)).parse_next(input)?;
    let known = KEYWORDS.map(|(text, keyword)| words(text).value(keyword));
    let keyword = alt((alt(known), words("end").value(Keyword::End))).parse_next(input)?;
    // In `else (no) if (c)`, the test would be lost as a clause.
    let word = alpha1.verify(|word: &str| !word.eq_ignore_ascii_case("if"));
    let clause = (delimited(space0, opt(word), space0), group)
        .map(|(word, text)| Clause { word: word.unwrap_or_default(), text });
    let mut clauses: Vec<Clause<'_>> = repeat(0.., clause).parse_next(input)?;
    if let Some(text) = before {
        clauses.push(Clause { word: "before", text });
    }
    let join = ('{', take_till(0.., ['}', '\n']), '}');
    let label = preceded((space0, '-', take_till(0.., ['>', '\n']), '>'), take_till(0.., [';', '\n']));
    if let Some(text) = opt(label).parse_next(input)? {
        clauses.push(Clause { word: "is", text });
    }
    (space0, opt(words("then")), opt(join), line_end).parse_next(input)?;
    Ok(Statement::Keyword(keyword, clauses))
}

/// `:text;`, over any number of lines. Older files end it with one of `|<>/\]}`, which choose a shape.
fn action<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    (opt(stereotype), space0, ':').parse_next(input)?;
    let text = *input;
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        let rest = &text[end + line.len()..];
        if let Some(length) = last_line_length(line, rest) {
            *input = &text[end + line.trim_end().len()..];
            return Ok(&text[..end + length]);
        }
        end += line.len();
    }
    Err(EmptyError)
}

/// If an action ends on this line, how much of the line is its text. `rest` is what follows the line.
fn last_line_length(line: &str, rest: &str) -> Option<usize> {
    for (at, _) in line.match_indices(';') {
        if after_action.parse_peek(&line[at + 1..]).is_ok() {
            return Some(at);
        }
    }
    let text = line.trim_end().strip_suffix(['|', '<', '>', '/', '\\', ']', '}'])?;
    if starts_statement(rest.trim_start()) { Some(text.trim_end_matches('\\').len()) } else { None }
}

/// Whether a line is a statement, and not more of an action's text.
fn starts_statement(text: &str) -> bool {
    // A row of a table looks like a swimlane, but no action follows it.
    let lane = ('|', opt((colour, '|')), take_till(1.., ['|', '\n']), '|', space0, '\n', gap, peek(':'));
    let named = (alt(["goto", "label", "partition"].map(words)), space1, take_till(1.., [' ', ';', '\n']));
    let mut start = alt((
        eof.void(),
        (opt(colour), ':').void(),
        alt(("->", "-[")).void(),
        (words("backward"), space0, ':').void(),
        alt((keyword.void(), connector.void(), coloured, words("note"))),
        (named, space0, alt(("\n", "{"))).void(),
        lane.void(),
    ));
    start.parse_peek(text).is_ok()
}

fn after_action(input: &mut &str) -> Parsed<()> {
    let comment = ("/'", take_till(0.., ['\'', '\n']), "'/");
    let extras = repeat::<_, _, (), _, _>(0.., alt((space1.void(), stereotype, colour, comment.void())));
    (extras, alt(("\n", eof))).void().parse_next(input)
}

/// `-> text;` or `-[#red]->`.
fn arrow<'i>(input: &mut &'i str) -> Parsed<Statement<'i>> {
    let style = opt(delimited('[', take_till(0.., [']', '\n']), ']'));
    let style: Option<&str> = delimited('-', style, (take_while(0.., '-'), '>', space0)).parse_next(input)?;
    Ok(Statement::Arrow {
        text: arrow_text(input)?,
        is_hidden: style.is_some_and(|style| style.contains("hidden")),
    })
}

fn arrow_text<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    let line = peek(till_line_ending).parse_next(input)?.trim_end();
    // A label may go on over the next lines, up to a `;`.
    let more = input[line.len()..].trim_start();
    let goes_on = !line.is_empty() && !line.ends_with(';') && !more.starts_with([':', '#', '-', '|', '\'']);
    if goes_on && !more.is_empty() && statement.parse_peek(more).is_err() {
        return terminated(take_till(0.., ';'), ';').parse_next(input);
    }
    till_line_ending.map(|line: &str| line.trim_end().trim_end_matches(';')).parse_next(input)
}

/// Text in parentheses, which may hold more of them.
fn group<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    '('.parse_next(input)?;
    let reach = &input[..input.floor_char_boundary(MAX_CONDITION)];
    let mut depth = 1;
    let balanced = reach.match_indices(['(', ')']).find(|(_, bracket)| {
        depth += if *bracket == "(" { 1 } else { -1 };
        depth == 0
    });
    let end = balanced.map(|(at, _)| at).or_else(|| reach.lines().next()?.find(')')).ok_or(EmptyError)?;
    let text = &input[..end];
    *input = &input[end + 1..];
    Ok(text)
}

fn style(input: &mut &str) -> Parsed<()> {
    let braces = (words("skinparam"), take_till(0.., ['{', '\n']), opt(multispace1), block);
    let sheet = ("<style>", take_until(0.., "</style>"), "</style>");
    let line = (alt((alt(STYLES.map(words)), one_of(['|', '{', '}']).void())), till_line_ending);
    alt((braces.void(), sheet.void(), note, margin, line.void())).parse_next(input)
}

/// Braces, with any that are inside them.
fn block(input: &mut &str) -> Parsed<()> {
    '{'.parse_next(input)?;
    let mut depth = 1_usize;
    while depth > 0 {
        let (_, brace) = (take_till(0.., ['{', '}']), any).parse_next(input)?;
        depth = if brace == '{' { depth + 1 } else { depth - 1 };
    }
    Ok(())
}

/// `note right: text`, or lines up to `end note`.
fn note(input: &mut &str) -> Parsed<()> {
    (opt((words("floating"), space1)), words("note")).parse_next(input)?;
    if till_line_ending.parse_next(input)?.contains(':') { Ok(()) } else { lines_up_to("note", input) }
}

/// A title, header, footer or legend: the rest of the line, or else lines up to its end.
fn margin(input: &mut &str) -> Parsed<()> {
    opt((alt(["left", "right", "center"].map(words)), space1)).parse_next(input)?;
    let what =
        alt(["title", "header", "footer", "legend"].map(|word| words(word).value(word))).parse_next(input)?;
    let mut rest = till_line_ending.parse_next(input)?.split_whitespace();
    let is_position =
        |word| what == "legend" && matches!(word, "top" | "bottom" | "left" | "right" | "center");
    if rest.all(is_position) { lines_up_to(what, input) } else { Ok(()) }
}

fn lines_up_to(what: &'static str, input: &mut &str) -> Parsed<()> {
    while opt((space0, Caseless("end"), space0, words(what), line_end)).parse_next(input)?.is_none() {
        (till_line_ending, '\n').parse_next(input)?;
    }
    Ok(())
}

/// Whole words in any case, with or without blanks between them.
pub(super) fn words<'i>(text: &'static str) -> impl Parser<&'i str, (), EmptyError> {
    move |input: &mut &'i str| {
        for (index, word) in text.split(' ').enumerate() {
            if index > 0 {
                space0.parse_next(input)?;
            }
            Caseless(word).parse_next(input)?;
        }
        not(one_of(char::is_alphanumeric)).parse_next(input)
    }
}

pub(super) fn space0<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    take_while(0.., BLANKS).parse_next(input)
}

pub(super) fn space1<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    take_while(1.., BLANKS).parse_next(input)
}

fn colour(input: &mut &str) -> Parsed<()> {
    ('#', take_while(1.., |c: char| c.is_ascii_alphanumeric() || "#/\\|-".contains(c)))
        .void()
        .parse_next(input)
}

fn stereotype(input: &mut &str) -> Parsed<()> {
    ("<<", take_till(0.., ['<', '>', '\n']), ">>").void().parse_next(input)
}

pub(super) fn line_end(input: &mut &str) -> Parsed<()> {
    let extras = repeat::<_, _, (), _, _>(0.., alt((space1.void(), ';'.void(), stereotype, colour)));
    (extras, peek(alt(("\n", eof, "/'", "'")))).void().parse_next(input)
}
