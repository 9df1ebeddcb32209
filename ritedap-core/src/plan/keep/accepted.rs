//! Reads the text of a snapshot, as this release or an earlier one wrote it.

use std::fmt;
use std::str::FromStr;

use crate::Set;
use crate::draft::Kind;
use crate::options::OptionName;

/// The scenarios of an accepted snapshot, for [`Explored::plan_from`](crate::Explored::plan_from). Parse it from the
/// text of a plan, with or without insta's header.
#[derive(Clone, Debug)]
pub struct Accepted {
    pub(super) kind: Kind,
    settings: Vec<(String, String)>,
    pub(super) scenarios: Vec<Entry>,
}

/// Why a snapshot cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AcceptedError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub message: String,
}

/// One scenario, by the names that the model had then.
#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    pub id: String,
    pub label: Option<String>,
    pub pin: Option<String>,
    pub stops: Option<String>,
    pub inputs: Vec<(String, String)>,
    pub steps: Vec<StepText>,
    /// Format 1 has no labels or stops, and shows `else` only on a twin.
    pub is_format_1: bool,
}

#[derive(Clone, Debug)]
pub(super) struct StepText {
    /// In an LTS its action, and in an activity its name in a pin.
    pub name: String,
    pub arguments: Vec<String>,
    /// In an LTS, the rest of its transition.
    pub arrow: Option<Arrow>,
}

#[derive(Clone, Debug)]
pub(super) struct Arrow {
    pub from: String,
    pub to: String,
    pub rule: Option<String>,
    /// With its quotes and escapes.
    pub output: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Settings,
    /// What is worked out anew from the scenarios.
    Findings,
    Scenario,
    Order,
}

impl FromStr for Accepted {
    type Err = AcceptedError;

    fn from_str(text: &str) -> Result<Self, AcceptedError> {
        let mut lines = Vec::new();
        for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|mark| line.starts_with(mark)) {
                return Err(error(index + 1, "a merge conflict is not resolved"));
            }
            if !line.trim().is_empty() {
                lines.push((index + 1, line.trim()));
            }
        }
        let last_line = lines.last().map_or(1, |&(number, _)| number);
        let mut lines = lines.into_iter().peekable();
        if lines.next_if(|&(_, line)| line == "---").is_some() {
            lines.find(|&(_, line)| line == "---");
        }

        let (number, title) = lines.next().unwrap_or((last_line, ""));
        let kind = match title.split_once(' ') {
            Some(("activity", _)) => Kind::Activity,
            Some(("lts", _)) => Kind::Lts,
            _ => return Err(error(number, "expected a plan, which starts with `activity` or `lts`")),
        };
        let mut reader = Reader {
            accepted: Self { kind, settings: Vec::new(), scenarios: Vec::new() },
            section: Section::Settings,
            first_lines: Vec::new(),
        };
        for (number, line) in lines {
            reader.read(number, line).map_err(|message| error(number, message))?;
        }
        if reader.section != Section::Order {
            return Err(error(last_line, "the plan is cut short: its `order` is missing"));
        }

        // Two pins can be one scenario.
        let mut seen = Set::default();
        for (entry, &number) in reader.accepted.scenarios.iter().zip(&reader.first_lines) {
            if !seen.insert((&entry.id, &entry.pin)) {
                return Err(error(number, format!("there are two scenarios {}", entry.id)));
            }
        }
        Ok(reader.accepted)
    }
}

impl Accepted {
    /// The value that an option had, without a note that it was raised.
    pub(super) fn setting(&self, option: OptionName) -> Option<&str> {
        let (_, value) = self.settings.iter().find(|(name, _)| name == option.name())?;
        value.split(" (raised").next()
    }
}

struct Reader {
    accepted: Accepted,
    section: Section,
    /// Where each scenario starts.
    first_lines: Vec<usize>,
}

impl Reader {
    fn read(&mut self, number: usize, line: &str) -> Result<(), String> {
        if let Some(id) = line.strip_prefix("scenario ") {
            let id = id.trim().to_ascii_lowercase();
            if !is_id(&id) {
                return Err("expected an id of 6 to 16 hex digits".to_owned());
            }
            self.accepted.scenarios.push(Entry { id, ..Entry::default() });
            self.first_lines.push(number);
            self.section = Section::Scenario;
            return Ok(());
        }
        match (self.section, line) {
            (_, "order") => self.section = Section::Order,
            (Section::Settings, "covered") => self.section = Section::Findings,
            (Section::Settings, _) => {
                let (name, value) = line.split_once(" = ").ok_or("expected an option, or `covered`")?;
                self.accepted.settings.push((name.to_owned(), value.to_owned()));
            }
            (Section::Findings, _) => {}
            (Section::Scenario, _) => {
                let entry = self.accepted.scenarios.last_mut().expect("the section starts with one");
                entry.read(self.accepted.kind, line)?;
            }
            (Section::Order, _) if is_id(line) => {}
            (Section::Order, _) => return Err("expected the id of a scenario".to_owned()),
        }
        Ok(())
    }
}

impl Entry {
    fn read(&mut self, kind: Kind, line: &str) -> Result<(), &'static str> {
        if let Some(text) = line.strip_prefix("- ") {
            self.steps.push(match kind {
                Kind::Activity => word(text).ok_or("a `)` is missing")?,
                Kind::Lts => transition(text).ok_or("expected a step such as `- shut -[open]-> ajar`")?,
            });
            return Ok(());
        }
        match line.split_once(": ") {
            Some(("label", label)) if label.chars().all(unicode_ident::is_xid_continue) => {
                self.label = Some(label.to_owned());
            }
            Some(("label", _)) => return Err("a label has only letters, digits and `_`"),
            Some(("pin", name)) => self.pin = Some(name.to_owned()),
            Some(("stops", stops)) => self.stops = Some(stops.to_owned()),
            Some(("input", setting)) => {
                let (name, value) = setting.split_once(" = ").ok_or("expected `input: name = value`")?;
                self.inputs.push((name.to_owned(), value.to_owned()));
            }
            Some(("risk" | "cost", _)) => self.is_format_1 = true,
            _ => return Err("expected a step, or `label:`, `pin:`, `stops:` or `input:`"),
        }
        Ok(())
    }
}

/// `pay(ann, 5)`, and whatever follows the name.
fn word(text: &str) -> Option<StepText> {
    let (name, rest) = text.split_at(text.find(['(', '[', ' ']).unwrap_or(text.len()));
    let Some(rest) = rest.strip_prefix('(') else {
        return Some(StepText { name: text.to_owned(), arguments: Vec::new(), arrow: None });
    };
    let (arguments, rest) = rest.split_once(')')?;
    let arguments = arguments.split(',').map(str::to_owned).collect();
    Some(StepText { name: format!("{name}{rest}"), arguments, arrow: None })
}

/// `open -[pay(ann, 5) else]-> open, output "refused"`
fn transition(text: &str) -> Option<StepText> {
    let (from, rest) = text.split_once(" -[")?;
    let (inside, rest) = rest.split_once("]-> ")?;
    let (to, output) = split_off(rest, ", output ");
    let StepText { name, arguments, .. } = word(inside)?;
    let (action, rule) = split_off(&name, " ");
    Some(StepText { name: action, arguments, arrow: Some(Arrow { from: from.to_owned(), to, rule, output }) })
}

fn split_off(text: &str, separator: &str) -> (String, Option<String>) {
    match text.split_once(separator) {
        Some((first, rest)) => (first.to_owned(), Some(rest.to_owned())),
        None => (text.to_owned(), None),
    }
}

fn is_id(text: &str) -> bool {
    (6..=16).contains(&text.len()) && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn error(line: usize, message: impl Into<String>) -> AcceptedError {
    AcceptedError { line, message: message.into() }
}

impl fmt::Display for AcceptedError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for AcceptedError {}
