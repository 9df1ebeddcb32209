//! The one printer of the model language.

use std::fmt::{self, Display, Formatter};

use super::{Attributes, Declaration, Declared, Domain, Draft, Edge, Guard, Kind, Name, Waypoint};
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
        for (i, declaration) in self.declarations.iter().enumerate() {
            let before = self.declarations[..i].last();
            if before.is_some_and(|before| before.what.keyword() != declaration.what.keyword()) {
                body.push(String::new());
            }
            declaration.print(before, &mut body);
        }
        body.extend((!body.is_empty()).then(String::new));
        // Where states have several transitions each, those of one state are a paragraph.
        let has_one_source = |a: &Edge, b: &Edge| join(&a.from, "|") == join(&b.from, "|");
        let sources = self.edges.chunk_by(has_one_source).count();
        let has_paragraphs = self.kind == Kind::Lts && self.edges.len() >= 2 * sources;
        for (i, edge) in self.edges.iter().enumerate() {
            if has_paragraphs && self.edges[..i].last().is_some_and(|before| !has_one_source(before, edge)) {
                body.push(String::new());
            }
            edge.print(self.edges[..i].last().filter(|_| self.kind == Kind::Activity), &mut body);
        }
        let mut lines = self.attributes.lines();
        lines.push(format!("{visibility}{} {} {{", self.kind, self.name));
        lines.extend(body.into_iter().map(|line| if line.is_empty() { line } else { format!("    {line}") }));
        lines.push("}".to_owned());
        lines
    }
}

impl Declaration {
    fn print(&self, before: Option<&Self>, lines: &mut Vec<String>) {
        let (name, keyword) = (&self.name, self.what.keyword());
        let rest = match &self.what {
            Declared::Activity(inner) => return lines.extend(inner.lines("")),
            Declared::Call(target) => format!(": {target}"),
            Declared::Variable(domain, None) => format!(": {domain}"),
            Declared::Variable(domain, Some(first)) => format!(": {domain} = {first}"),
            Declared::Constant(value) => format!(" = {value}"),
            Declared::Pin(waypoints) => format!(": {}", join(waypoints, ", ")),
            _ => String::new(),
        };
        let attributes = self.attributes.lines();
        let listed = rest.is_empty()
            && attributes.is_empty()
            && before.is_some_and(|before| {
                before.what.keyword() == keyword && before.attributes.lines().is_empty()
            });
        if !(listed && extend(lines, &format!(", {name};"))) {
            lines.extend(attributes);
            lines.push(format!("{keyword} {name}{rest};"));
        }
    }
}

impl Edge {
    fn print(&self, before: Option<&Self>, lines: &mut Vec<String>) {
        let label = self.label.iter().map(Name::to_string).chain(self.rule());
        let arrow = match join(label, " ").as_str() {
            "" => format!(" -> {};", self.to),
            inside => format!(" -[{inside}]-> {};", self.to),
        };
        let (from, attributes) = (join(&self.from, " | "), self.attributes.lines());
        let chained = self.label.is_none()
            && attributes.is_empty()
            && before.is_some_and(|before| before.to.text == from && before.attributes.lines().is_empty());
        if !(chained && extend(lines, &arrow)) {
            lines.extend(attributes);
            lines.push(from + &arrow);
        }
    }

    /// The guard and the effects, if there are any: `if n < 3 => n += 1`.
    pub fn rule(&self) -> Option<String> {
        let guard = match &self.guard {
            Guard::Always => None,
            Guard::If(condition) => Some(format!("if {condition}")),
            Guard::Else(_) => Some("else".to_owned()),
        };
        let effects = (!self.effects.is_empty()).then(|| format!("=> {}", join(&self.effects, ", ")));
        guard.into_iter().chain(effects).reduce(|guard, effects| format!("{guard} {effects}"))
    }
}

/// Continues the last statement with `more`, if its line has room.
fn extend(lines: &mut [String], more: &str) -> bool {
    let line = lines.last_mut().filter(|line| line.len() + more.len() <= WIDTH);
    line.map(|line| line.replace_range(line.len() - 1.., more)).is_some()
}

impl Attributes {
    fn lines(&self) -> Vec<String> {
        let mut lines = self.doc.as_deref().map_or_else(Vec::new, doc_comment);
        match (&self.p, &self.damage) {
            (Some(p), Some(damage)) => lines.push(format!("#[risk(p = {p}, damage = {damage})]")),
            (None, Some(risk)) => lines.push(format!("#[risk({risk})]")),
            (_, None) => {}
        }
        lines.extend(self.cost.iter().map(|cost| format!("#[cost({cost})]")));
        if !self.covers.is_empty() {
            let requirements = self.covers.iter().map(|requirement| format!("{:?}", requirement.text));
            lines.push(format!("#[covers({})]", join(requirements, ", ")));
        }
        lines.extend(self.output.iter().map(|output| format!("#[output({:?})]", output.text)));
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
        }
    }
}

impl Display for Waypoint {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&join([&self.name].into_iter().chain(&self.label), "."))
    }
}
