//! GraphWalker's JSON, with the span of every value. Comments are allowed, as they are by GraphWalker.

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use ritedap_core::Span;
use ritedap_core::draft::Name;

use crate::Failure;
use crate::import::source::Source;

pub(in crate::import) struct Model {
    pub(super) title: Name,
    /// The name of its file, which stands for several models together.
    pub(super) file: Name,
    pub(super) start: Option<Name>,
    pub(super) actions: Vec<Name>,
    /// Those of the whole model, which no one element covers.
    pub(super) requirements: Vec<Name>,
    pub(super) vertices: Vec<Element>,
    pub(super) edges: Vec<Element>,
}

/// A vertex or an edge. A blank value is no value.
pub(super) struct Element {
    pub span: Span,
    pub id: Option<Name>,
    pub name: Option<Name>,
    pub shared: Option<Name>,
    pub source: Option<Name>,
    pub target: Option<Name>,
    pub guard: Option<Name>,
    pub actions: Vec<Name>,
    pub requirements: Vec<Name>,
    pub description: Option<Name>,
    pub is_blocked: bool,
    /// Whether it has a `weight` or a `dependency`, which steer GraphWalker's random walks.
    pub is_weighted: bool,
}

/// The models of one file.
pub(in crate::import) fn parse(source: &mut Source<'_>) -> Result<Vec<Model>, Failure> {
    let parsed = parse_to_ast(source.text, &CollectOptions::default(), &ParseOptions::default());
    let root = parsed.map_err(|error| {
        let span = source.at(error.range().start..error.range().end);
        Failure::model(
            span,
            format!("this is not JSON: {}", error.kind()),
            "mend it, or save the model again",
        )
    })?;
    let root = root.value.as_ref().and_then(Value::as_object).filter(|root| root.get("models").is_some());
    let root = root.ok_or_else(|| {
        let help = r#"GraphWalker's JSON reads `{ "models": [{ "vertices": [..], "edges": [..] }] }`"#;
        source.error(source.text.trim_start(), "this JSON has no `models`", help)
    })?;
    objects(source, root, "models", |source, model| {
        let name = text(source, model, "name")?;
        let span = span(source, model);
        let span = name.as_ref().map_or(span, |name| name.span);
        Ok(Model {
            title: source.title(name.as_ref().map(|name| name.text.as_str()), span),
            file: source.title(None, span),
            start: text(source, model, "startElementId")?,
            actions: texts(source, model, "actions")?,
            requirements: texts(source, model, "requirements")?,
            vertices: objects(source, model, "vertices", element)?,
            edges: objects(source, model, "edges", element)?,
        })
    })
}

fn element(source: &mut Source<'_>, object: &Object<'_>) -> Result<Element, Failure> {
    let properties = object.get_object("properties");
    let property = |key| properties.and_then(|properties| properties.get(key)).map(|each| &each.value);
    let is_set = |key| {
        let value = object.get(key).and_then(|each| scalar(source, &each.value).ok().flatten());
        value.is_some_and(|value| value.text.parse() != Ok(0.0))
    };
    let is_weighted = ["weight", "dependency"].into_iter().any(is_set);
    let id = text(source, object, "id")?;
    let name = text(source, object, "name")?;
    Ok(Element {
        span: name.as_ref().or(id.as_ref()).map_or_else(|| span(source, object), |name| name.span),
        shared: text(source, object, "sharedState")?,
        source: text(source, object, "sourceVertexId")?,
        target: text(source, object, "targetVertexId")?,
        guard: text(source, object, "guard")?,
        actions: texts(source, object, "actions")?,
        requirements: texts(source, object, "requirements")?,
        description: property("description").and_then(|value| scalar(source, value).ok().flatten()),
        is_blocked: property("blocked")
            .is_some_and(|value| value.text(source.text).trim_matches('"') == "true"),
        is_weighted,
        id,
        name,
    })
}

fn objects<T>(
    source: &mut Source<'_>,
    owner: &Object<'_>,
    key: &str,
    read: impl Fn(&mut Source<'_>, &Object<'_>) -> Result<T, Failure>,
) -> Result<Vec<T>, Failure> {
    let objects = list(owner, key).iter().map(|value| match value {
        Value::Object(object) => read(source, object),
        _ => Err(Failure::model(
            span(source, value),
            "expected an object",
            format!("`{key}` is a list of objects"),
        )),
    });
    objects.collect()
}

fn texts(source: &mut Source<'_>, owner: &Object<'_>, key: &str) -> Result<Vec<Name>, Failure> {
    list(owner, key).iter().filter_map(|value| scalar(source, value).transpose()).collect()
}

fn text(source: &mut Source<'_>, owner: &Object<'_>, key: &str) -> Result<Option<Name>, Failure> {
    owner.get(key).map_or(Ok(None), |property| scalar(source, &property.value))
}

/// The items under a key. One item may stand without brackets.
fn list<'o, 'a>(owner: &'o Object<'a>, key: &str) -> &'o [Value<'a>] {
    match owner.get(key).map(|property| &property.value) {
        None | Some(Value::NullKeyword(_)) => &[],
        Some(Value::Array(array)) => &array.elements,
        Some(value) => std::slice::from_ref(value),
    }
}

fn scalar(source: &mut Source<'_>, value: &Value<'_>) -> Result<Option<Name>, Failure> {
    let text = match value {
        Value::StringLit(string) => string.value.trim(),
        Value::NumberLit(_) | Value::BooleanLit(_) => value.text(source.text),
        Value::NullKeyword(_) => "",
        _ => {
            return Err(Failure::model(
                span(source, value),
                "expected a string",
                "write the value in quotes",
            ));
        }
    };
    Ok((!text.is_empty()).then(|| Name::at(text, span(source, value))))
}

fn span(source: &mut Source<'_>, value: &impl Ranged) -> Span {
    source.span(&source.text[value.start()..value.end()])
}
