//! Which format a file is in, which diagrams it holds, and which of them is meant.

use std::fmt;
use std::path::Path;

use heck::ToSnakeCase;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use ritedap_core::text::some_of;

use super::foreign::refuse_foreign;
use super::graph::Diagram;
use super::limits::limit_diagrams;
use super::source::{Excerpt, Piece, Source};
use super::{aut, dot, graphwalker, mermaid, plantuml};
use crate::files::Choice;
use crate::{Failure, FileId, Sources};

const FORMATS: &str = "name GraphWalker JSON (.json), DOT (.dot), Aldebaran (.aut), Mermaid (.mmd), \
    PlantUML (.puml), or Markdown (.md) that holds a flowchart, a state diagram or an activity diagram";

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Aut,
    Dot,
    GraphWalker,
    Markdown,
    Mermaid,
    PlantUml,
}

/// The diagram that is meant.
pub(super) fn chosen_diagram(
    sources: &mut Sources,
    files: &[FileId],
    choice: &Choice,
) -> Result<Diagram, Failure> {
    let mut diagrams = Vec::new();
    let mut models = Vec::new();
    for &file in files {
        let excerpts = match Format::of(sources, file)? {
            Format::Markdown => code_blocks(sources.text(file), file),
            format => vec![(format, Excerpt::whole(sources, file))],
        };
        limit_diagrams(diagrams.len() + models.len() + excerpts.len())?;
        for (format, excerpt) in excerpts {
            let source = &mut Source::new(&excerpt, sources);
            match format {
                Format::Aut => diagrams.push(aut::read(source)),
                Format::Dot => diagrams.extend(dot::read(source)?),
                Format::GraphWalker => models.extend(graphwalker::parse(source)?),
                Format::Mermaid => diagrams.extend(mermaid::read(source)?),
                Format::PlantUml => diagrams.extend(plantuml::read(source)?),
                Format::Markdown => {}
            }
        }
    }
    limit_diagrams(diagrams.len() + models.len())?;
    if choice.bound.is_some() && models.is_empty() {
        return Err(Failure::call("`--bound` applies only to GraphWalker's JSON", "remove the flag"));
    }
    diagrams.extend(graphwalker::link(&models, choice));
    if diagrams.is_empty() {
        let names = some_of(files.iter().map(|&file| sources.name(file)), 4);
        return Err(Failure::call(format!("there is no diagram to import in {names}"), FORMATS));
    }
    let index = choose(&diagrams, sources, choice)?;
    Ok(diagrams.swap_remove(index))
}

fn choose(diagrams: &[Diagram], sources: &Sources, choice: &Choice) -> Result<usize, Failure> {
    let wanted = choice.diagram.as_deref().map(str::to_snake_case);
    let number = wanted.as_ref().and_then(|wanted| wanted.parse::<usize>().ok());
    let meant = Vec::from_iter((0..diagrams.len()).filter(|&index| match number {
        Some(number) => number == index + 1,
        None => wanted.as_ref().is_none_or(|wanted| *wanted == diagrams[index].title.text.to_snake_case()),
    }));
    let message = match (&meant[..], &choice.diagram) {
        (&[index], _) => return Ok(index),
        ([], Some(wanted)) => format!("no diagram goes by `{wanted}`"),
        _ => format!("there are {} diagrams to choose from", meant.len()),
    };
    let candidates = diagrams.iter().zip(1..).map(|(Diagram { title, .. }, number)| {
        fmt::from_fn(move |f| write!(f, "`--diagram {number}` for {}", sources.cite(title)))
    });
    Err(Failure::call(message, format!("choose one: {}", some_of(candidates, 20))))
}

impl Format {
    /// The format with this file extension, or this language after a Markdown fence.
    fn named(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().as_str() {
            "aut" => Self::Aut,
            "dot" | "gv" | "graphviz" => Self::Dot,
            "json" => Self::GraphWalker,
            "md" | "markdown" | "mdx" | "qmd" => Self::Markdown,
            "mmd" | "mermaid" => Self::Mermaid,
            "puml" | "plantuml" | "pu" | "iuml" | "wsd" => Self::PlantUml,
            _ => return None,
        })
    }

    /// The format that a file starts with this word in.
    fn opened_by(word: &str) -> Option<Self> {
        Some(match word {
            "des" => Self::Aut,
            "digraph" | "strict" => Self::Dot,
            "flowchart" | "graph" | "stateDiagram" => Self::Mermaid,
            "startuml" => Self::PlantUml,
            _ => return None,
        })
    }

    fn of(sources: &Sources, file: FileId) -> Result<Self, Failure> {
        let name = sources.name(file);
        let text = sources.text(file).trim_start();
        let extension = Path::new(name).extension().and_then(|extension| extension.to_str());
        if extension == Some("rs") {
            return Err(Failure::call(format!("{name} is Rust source, which needs no import"), FORMATS));
        }
        refuse_foreign(name, &extension.unwrap_or_default().to_lowercase(), text)?;
        if let Some(format) = extension.and_then(Self::named) {
            return Ok(format);
        }
        if text.starts_with('{') {
            return Ok(Self::GraphWalker);
        }
        if text.contains("```mermaid") {
            return Ok(Self::Markdown);
        }
        if let Some(format) = text.lines().find_map(|line| Self::opened_by(first_word(line))) {
            return Ok(format);
        }
        let help = format!("{FORMATS}; or, except to `import`, Rust source (.rs)");
        Err(Failure::call(format!("the format of {name} is unknown"), help))
    }
}

fn first_word(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '@', '{', '.'])
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or(text)
}

/// The fenced blocks of a Markdown file that are in a language of diagrams.
fn code_blocks(markdown: &str, file: FileId) -> Vec<(Format, Excerpt)> {
    let mut blocks = Vec::new();
    let mut open = None;
    for (event, bytes) in Parser::new(markdown).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), _) => {
                let format = Format::named(first_word(&language))
                    .filter(|format| matches!(format, Format::Mermaid | Format::PlantUml | Format::Dot));
                let pieces = vec![Piece { in_text: 0, in_file: bytes.start }];
                open = format.map(|format| (format, Excerpt { file, text: String::new(), pieces }));
            }
            (Event::Text(text), Some((_, excerpt))) => {
                excerpt.pieces.push(Piece { in_text: excerpt.text.len(), in_file: bytes.start });
                excerpt.text.push_str(&text);
            }
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}
