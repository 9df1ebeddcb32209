//! The one printer of the model language.

use std::fmt::{self, Display, Formatter};

use super::{
    Argument, Attributes, Declaration, Declared, Domain, Draft, Edge, Guard, Kind, Name, Pin, Waypoint,
};
use crate::spelling::doc_comment;
use crate::text::join;

/// Lists and chains are broken once they are this long.
const WIDTH: usize = 88;

impl Display for Draft {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines("pub ").join("\n"))
    }
}

impl Draft {
    fn lines(&self, visibility: &str) -> Vec<String> {
        let mut body = Vec::new();
        self.print_declarations(&mut body);
        self.print_properties(&mut body);
        if !body.is_empty() {
            body.push(String::new());
        }
        self.print_edges(&mut body);

        let mut lines = self.attributes.lines();
        lines.push(format!("{visibility}{} {} {{", self.kind, self.name));
        for line in body {
            lines.push(if line.is_empty() { line } else { format!("    {line}") });
        }
        lines.push("}".to_owned());
        lines
    }

    /// Declarations with one keyword are a paragraph.
    fn print_declarations(&self, lines: &mut Vec<String>) {
        let mut previous: Option<&Declaration> = None;
        for declaration in &self.declarations {
            if previous.is_some_and(|previous| previous.what.keyword() != declaration.what.keyword()) {
                lines.push(String::new());
            }
            declaration.print(previous, lines);
            previous = Some(declaration);
        }
    }

    fn print_properties(&self, lines: &mut Vec<String>) {
        if !lines.is_empty() && !self.properties.is_empty() {
            lines.push(String::new());
        }
        for property in &self.properties {
            lines.extend(property.attributes.lines());
            lines.push(format!("{} {};", property.kind.keyword(), property.condition));
        }
    }

    /// Where states have several transitions each, those of one state are a paragraph.
    fn print_edges(&self, lines: &mut Vec<String>) {
        let have_same_source = |a: &Edge, b: &Edge| join(&a.from, "|") == join(&b.from, "|");
        let sources = self.edges.chunk_by(have_same_source).count();
        let has_paragraphs = self.kind == Kind::Lts && self.edges.len() >= 2 * sources;
        let mut previous = None;
        for edge in &self.edges {
            if has_paragraphs && previous.is_some_and(|previous| !have_same_source(previous, edge)) {
                lines.push(String::new());
            }
            // Only an activity's edges are chained.
            let chain_to = if self.kind == Kind::Activity { previous } else { None };
            edge.print(chain_to, lines);
            previous = Some(edge);
        }
    }
}

impl Declaration {
    fn print(&self, previous: Option<&Self>, lines: &mut Vec<String>) {
        let name = &self.name;
        let keyword = self.what.keyword();
        let rest = match &self.what {
            Declared::Activity(inner) => {
                lines.extend(inner.lines(""));
                return;
            }
            Declared::Call(target) => format!(": {target}"),
            Declared::Variable(domain, None) => format!(": {domain}"),
            Declared::Variable(domain, Some(first)) => format!(": {domain} = {first}"),
            Declared::Action if !self.arguments.is_empty() => format!("({})", join(&self.arguments, ", ")),
            Declared::Type(domain) => format!(" = {domain}"),
            Declared::Constant(value) => format!(" = {value}"),
            Declared::Pin(pin) => pin.to_string(),
            _ => String::new(),
        };
        let attributes = self.attributes.lines();
        let continues_list = rest.is_empty()
            && attributes.is_empty()
            && previous.is_some_and(|previous| {
                previous.what.keyword() == keyword
                    && previous.arguments.is_empty()
                    && previous.attributes.lines().is_empty()
            });
        if continues_list && try_continue(lines, &format!(", {name};")) {
            return;
        }
        lines.extend(attributes);
        lines.push(format!("{keyword} {name}{rest};"));
    }
}

impl Edge {
    fn print(&self, previous: Option<&Self>, lines: &mut Vec<String>) {
        let label = self.label.iter().map(Name::to_string).chain(self.rule());
        let arrow = match join(label, " ").as_str() {
            "" => format!(" -> {};", self.to),
            inside => format!(" -[{inside}]-> {};", self.to),
        };
        let from = join(&self.from, " | ");
        let attributes = self.attributes.lines();
        let continues_chain = self.label.is_none()
            && attributes.is_empty()
            && previous
                .is_some_and(|previous| previous.to.text == from && previous.attributes.lines().is_empty());
        if continues_chain && try_continue(lines, &arrow) {
            return;
        }
        lines.extend(attributes);
        lines.push(from + &arrow);
    }

    /// The guard and the effects, if there are any: `if n < 3 => n += 1`.
    pub fn rule(&self) -> Option<String> {
        let guard = match &self.guard {
            Guard::Always => None,
            Guard::If(condition) => Some(format!("if {condition}")),
            Guard::Else(_) => Some("else".to_owned()),
        };
        if self.effects.is_empty() {
            return guard;
        }
        let effects = join(&self.effects, ", ");
        match guard {
            Some(guard) => Some(format!("{guard} => {effects}")),
            None => Some(format!("=> {effects}")),
        }
    }
}

/// Puts `more` in place of the last statement's `;` if its line has room, and says whether it had.
fn try_continue(lines: &mut [String], more: &str) -> bool {
    let Some(line) = lines.last_mut() else { return false };
    if line.len() + more.len() > WIDTH {
        return false;
    }
    line.pop();
    line.push_str(more);
    true
}

impl Attributes {
    fn lines(&self) -> Vec<String> {
        let mut lines = self.doc.as_deref().map_or_else(Vec::new, doc_comment);
        if self.observed.is_some() {
            lines.push("#[observed]".to_owned());
        }
        match (&self.p, &self.damage) {
            (Some(p), Some(damage)) => lines.push(format!("#[risk(p = {p}, damage = {damage})]")),
            (None, Some(risk)) => lines.push(format!("#[risk({risk})]")),
            (_, None) => {}
        }
        if let Some(cost) = &self.cost {
            lines.push(format!("#[cost({cost})]"));
        }
        if !self.covers.is_empty() {
            let requirements = self.covers.iter().map(|requirement| format!("{:?}", requirement.text));
            lines.push(format!("#[covers({})]", join(requirements, ", ")));
        }
        if let Some(output) = &self.output {
            lines.push(format!("#[output({:?})]", output.text));
        }
        lines
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Display for Domain {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Range(low, high) => write!(f, "{low}..={high}"),
            Self::Values(values) => write!(f, "{{ {} }}", join(values, ", ")),
            Self::Listed(values) => write!(f, "{{ {} }}", join(values, ", ")),
            Self::Named(name) => write!(f, "{name}"),
            Self::Array(element, length) => write!(f, "[{element}; {length}]"),
        }
    }
}

impl Display for Argument {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.domain)
    }
}

/// What follows the name of a pin.
impl Display for Pin {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut settings =
            Vec::from_iter(self.inputs.iter().map(|(name, value)| format!("{name} = {value}")));
        settings.extend(self.elements.iter().map(ToString::to_string));
        if !settings.is_empty() {
            write!(f, "({})", settings.join(", "))?;
        }
        write!(f, ": {}", join(&self.waypoints, ", "))
    }
}

impl Waypoint {
    /// What stands in the brackets of `get["hit" if n < 3]`.
    pub(crate) fn rule_text(output: Option<&str>, rule: Option<&str>) -> Option<String> {
        let Some(output) = output else { return rule.map(str::to_owned) };
        let mut text = String::from('"');
        for character in output.chars() {
            match character {
                '"' | '\\' => text.extend(['\\', character]),
                // Pins and snapshots are split at brackets and line ends, with no regard for quotes.
                '[' | ']' | '(' | ')' | '\n' | '\r' => text += &format!("\\x{:02x}", u32::from(character)),
                _ => text.push(character),
            }
        }
        text.push('"');
        Some(join([text.as_str()].into_iter().chain(rule), " "))
    }
}

/// As the machine names a choice.
impl Display for Waypoint {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name)?;
        if let Some(label) = &self.label {
            write!(f, ".{label}")?;
        }
        if !self.arguments.is_empty() {
            let shown = self.arguments.iter().map(|argument| match argument {
                Some(value) => value.to_string(),
                None => "_".to_owned(),
            });
            write!(f, "({})", join(shown, ", "))?;
        }
        if let Some(rule) = &self.rule {
            write!(f, "[{rule}]")?;
        }
        if let Some(target) = &self.target {
            write!(f, " -> {target}")?;
        }
        if !self.calls.is_empty() {
            write!(f, " in {}", join(&self.calls, "."))?;
        }
        Ok(())
    }
}
