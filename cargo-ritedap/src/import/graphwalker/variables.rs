//! Scripts and their variables in the model language.

use std::collections::BTreeMap;

use ritedap_core::Span;
use ritedap_core::draft::{
    Attributes, Declaration, Declared, Domain, Effect, Expr, ExprKind, Guard, Name, Operator,
};

use super::ranges::{Program, Range};
use super::script::{Assignment, Script, Value};
use crate::Failure;
use crate::import::graph::Graph;
use crate::import::label::Label;

/// The model's name for each variable and each string.
#[derive(Default)]
struct Spelling {
    variables: Vec<String>,
    texts: BTreeMap<Value, String>,
}

/// Declares the variables in the graph, and gives its edges their guards and effects.
pub(super) fn declare(graph: &mut Graph, program: &Program, mut ranges: Vec<Range>) -> Result<(), Failure> {
    add_compared_texts(program, &mut ranges);
    let mut spelling = Spelling::default();
    for (written, range) in program.variables.iter().zip(&ranges) {
        let span = written.span;
        let values = &range.values;
        let mut name = graph.names.name(&Label::new(&written.text, span), "var", false);
        for value in values {
            if let Value::Text(text) = value {
                let name = || graph.names.name(&Label::new(text, span), "value", false).text;
                spelling.texts.entry(value.clone()).or_insert_with(name);
            }
        }
        // One that has no first value is always assigned before it is read, so any will do.
        let first = range.first.as_ref().or(values.first()).unwrap_or(&Value::Integer(0));
        let first = spelling.value(first, span);
        let what = match (values.first(), values.last()) {
            (Some(Value::Integer(_)), _) if !range.is_assigned => {
                name.text = name.text.to_uppercase();
                Declared::Constant(first)
            }
            (Some(Value::Bool(_)), Some(Value::Bool(_))) => Declared::Variable(Domain::Bool, Some(first)),
            (Some(&Value::Integer(low)), Some(&Value::Integer(high))) => {
                Declared::Variable(Domain::Range(low.into(), high.into()), Some(first))
            }
            (Some(Value::Text(_)), _) => {
                let names = values.iter().map(|value| Name::at(&spelling.texts[value], span));
                Declared::Variable(Domain::Values(names.collect()), Some(first))
            }
            (None, _) => Declared::Variable(Domain::Range(0.into(), 0.into()), Some(first)),
            _ => {
                let message = format!("`{written}` holds values of several types");
                return Err(Failure::model(span, message, "use one variable for each type"));
            }
        };
        let doc = if written.text == name.text { None } else { Some(written.text.clone()) };
        spelling.variables.push(name.text.clone());
        graph.variables.push(Declaration {
            name,
            what,
            arguments: Vec::new(),
            attributes: Attributes { doc, ..Attributes::default() },
        });
    }
    for (edge, rule) in graph.flow.edge_weights_mut().zip(&program.rules) {
        if let Some(guard) = &rule.guard {
            edge.guard = Guard::If(spelling.expression(&guard.script, guard.span));
        }
        edge.effects = rule.actions.iter().map(|action| spelling.effect(action)).collect();
    }
    Ok(())
}

/// A string that a variable is compared with is one of its values, even if it is never assigned.
fn add_compared_texts(program: &Program, ranges: &mut [Range]) {
    let guards = program.rules.iter().filter_map(|rule| rule.guard.as_ref());
    for part in guards.flat_map(|guard| guard.script.parts()) {
        if let Script::Binary(_, a, b) = part
            && let (Script::Variable(variable), Script::Value(text @ Value::Text(_)))
            | (Script::Value(text @ Value::Text(_)), Script::Variable(variable)) = (&**a, &**b)
        {
            ranges[*variable].values.insert(text.clone());
        }
    }
}

impl Spelling {
    fn effect(&self, Assignment { variable, value, span }: &Assignment) -> Effect {
        let mut operator = None;
        let mut value = value;
        // `n = n + 1` is written as `n += 1`.
        if let Script::Binary(own @ (Operator::Add | Operator::Subtract), old, step) = value
            && matches!(**old, Script::Variable(old) if old == *variable)
        {
            operator = Some(*own);
            value = step;
        }
        let variable = Name::at(&self.variables[*variable], *span);
        Effect { variable, index: None, operator, value: self.expression(value, *span) }
    }

    fn expression(&self, script: &Script, span: Span) -> Expr {
        match script {
            Script::Value(value) => self.value(value, span),
            Script::Variable(variable) => Name::at(&self.variables[*variable], span).into(),
            Script::Not(inner) => Expr { kind: ExprKind::Not(Box::new(self.expression(inner, span))), span },
            Script::Binary(operator, a, b) => {
                self.expression(a, span).binary(*operator, self.expression(b, span))
            }
        }
    }

    fn value(&self, value: &Value, span: Span) -> Expr {
        let kind = match value {
            Value::Bool(truth) => ExprKind::Name(truth.to_string()),
            Value::Integer(number) => ExprKind::Integer(*number),
            // A string that no variable ever holds is left for the checker to report.
            Value::Text(text) => {
                ExprKind::Name(self.texts.get(value).cloned().unwrap_or_else(|| format!("{text:?}")))
            }
        };
        Expr { kind, span }
    }
}
