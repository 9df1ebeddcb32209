//! Formats that are known by name, and not read.

use crate::Failure;

/// The error for a file of such a format, with the way to convert it where there is one.
pub(super) fn refuse_foreign(name: &str, extension: &str, text: &str) -> Result<(), Failure> {
    let is_xml_with = |tag: &str| text.starts_with('<') && text.contains(tag);
    let is_script = matches!(extension, "js" | "mjs" | "jsx" | "ts" | "tsx");
    let is_machine = text.starts_with('{') && text.contains("\"states\"") && !text.contains("\"models\"");
    let (format, help) = if extension == "graphml" || is_xml_with("<graphml") {
        (
            "GraphML",
            "convert a GraphWalker model with GraphWalker's `convert --input FILE --format json`, \
             and any other graph with Graphviz's `graphml2gv`",
        )
    } else if extension == "scxml" || is_xml_with("<scxml") {
        (
            "SCXML",
            "convert it to DOT with state-machine-cat, or draw it as a state diagram of Mermaid or PlantUML",
        )
    } else if extension == "bpmn" || is_xml_with("omg.org/spec/BPMN") {
        ("BPMN", "write it as an `activity`, or draw it as an activity diagram of PlantUML")
    } else if is_machine || (is_script && text.contains("createMachine")) {
        ("an XState machine", "export it as Mermaid from Stately's editor")
    } else {
        return Ok(());
    };
    Err(Failure::call(format!("{name} is {format}, which cannot be imported"), help))
}
