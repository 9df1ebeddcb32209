//! The part of JavaScript that guards and actions are written in, as far as a model can say it.

use std::cell::RefCell;

use indexmap::{IndexMap, IndexSet};
use ritedap_core::Span;
use ritedap_core::draft::{Name, Operator};
use ritedap_core::limits::MAX_DEPTH;
use winnow::ascii::{digit1, multispace1, till_line_ending};
use winnow::combinator::{Infix, Prefix, alt, delimited, expression, opt, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{take_till, take_until, take_while};

use crate::Failure;

type Parsed<T> = Result<T, EmptyError>;

const HELP: &str = "a model has whole numbers, booleans and fixed strings, with `= += -= *= ++ --`, \
    `+ - * %`, comparisons, `! && ||`, `Math.min` and `Math.max`";

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Value {
    Bool(bool),
    Integer(i64),
    Text(std::rc::Rc<str>),
}

#[derive(Clone)]
pub(super) enum Script {
    Value(Value),
    Variable(usize),
    Not(Box<Script>),
    Binary(Operator, Box<Script>, Box<Script>),
}

#[derive(Clone)]
pub(super) struct Assignment {
    pub variable: usize,
    /// The whole new value: that of `n++` is `n + 1`.
    pub value: Script,
    pub span: Span,
}

/// Why a script has no value.
#[derive(Clone, Copy)]
pub(super) enum ScriptError {
    /// It reads this variable, which has no value yet.
    Unset(usize),
    /// It mixes types, overflows or divides by zero.
    Invalid,
}

/// Reads scripts, and numbers their variables.
#[derive(Default)]
pub(super) struct Scripts {
    /// Where each variable is first used, by its model and its name. A `global.` one has no model.
    variables: RefCell<IndexMap<(Option<usize>, String), Span>>,
    /// The variables that are global only because their script has `global.` elsewhere.
    pub unmarked_globals: RefCell<IndexSet<String>>,
}

/// One script of one model.
struct Grammar<'s> {
    scripts: &'s Scripts,
    /// `None` for a script with `global.` in it, all of which GraphWalker runs globally.
    model: Option<usize>,
    span: Span,
}

impl Scripts {
    pub fn guard(&self, model: usize, text: &Name) -> Result<Script, Failure> {
        let grammar = self.grammar(model, text)?;
        let guard =
            terminated(|input: &mut &str| grammar.expression(input), (opt(';'), blanks)).parse(&text.text);
        guard.map_err(|_| Failure::model(text.span, "this guard cannot be carried over to a model", HELP))
    }

    pub fn actions(&self, model: usize, texts: &[Name]) -> Result<Vec<Assignment>, Failure> {
        let mut all = Vec::new();
        for text in texts {
            let grammar = self.grammar(model, text)?;
            let gap = || repeat::<_, _, (), _, _>(0.., alt((";", ",", blank)));
            let statement = terminated(|input: &mut &str| grammar.assignment(input), gap());
            let parsed: Result<Vec<_>, _> = preceded(gap(), repeat(0.., statement)).parse(&text.text);
            let message = "this action cannot be carried over to a model";
            all.extend(parsed.map_err(|_| Failure::model(text.span, message, HELP))?);
        }
        Ok(all)
    }

    /// The variables, by their numbers.
    pub fn into_variables(self) -> Vec<Name> {
        self.variables.into_inner().into_iter().map(|((_, name), span)| Name::at(name, span)).collect()
    }

    fn grammar(&self, model: usize, text: &Name) -> Result<Grammar<'_>, Failure> {
        // Each level of an expression takes a symbol, so this bounds every recursion over it. A `;` in a string
        // or a comment ends nothing.
        let is_plain = !text.text.contains(['"', '\'', '/']);
        let symbols = |statement: &str| statement.matches(|c| "(!+-*%<>=&|".contains(c)).count();
        if text.text.split(|c| c == ';' && is_plain).any(|statement| symbols(statement) > 2 * MAX_DEPTH) {
            let message = format!("this script is past the limit of {} operator symbols", 2 * MAX_DEPTH);
            return Err(Failure::model(text.span, message, "split it up"));
        }
        let model = if text.text.contains("global.") { None } else { Some(model) };
        Ok(Grammar { scripts: self, model, span: text.span })
    }
}

macro_rules! infix {
    ($($symbol:literal $power:literal $operator:ident),*) => {
        alt(($($symbol.value(Infix::Left($power, |_, a: Script, b| Ok(a.binary(Operator::$operator, b))))),*))
    };
}

impl Grammar<'_> {
    fn assignment(&self, input: &mut &str) -> Parsed<Assignment> {
        let step = || alt(("++".value(Operator::Add), "--".value(Operator::Subtract)));
        opt((alt(("var", "let", "const")), multispace1)).parse_next(input)?;
        let before = opt(step()).parse_next(input)?;
        let variable = self.variable(input)?;
        let old = Script::Variable(variable);
        blanks(input)?;
        let value = if let Some(operator) = before.or_else(|| step().parse_next(input).ok()) {
            old.binary(operator, Script::Value(Value::Integer(1)))
        } else {
            let operators = [Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Remainder];
            let operator = opt(alt(operators.map(|operator| operator.symbol().value(operator))));
            match (terminated(operator, '=').parse_next(input)?, self.expression(input)?) {
                (Some(operator), value) => old.binary(operator, value),
                (None, value) => value,
            }
        };
        Ok(Assignment { variable, value, span: self.span })
    }

    fn expression(&self, input: &mut &str) -> Parsed<Script> {
        let not = Prefix(7, |_, inner| Ok(Script::Not(Box::new(inner))));
        let negate = Prefix(7, |_, inner| {
            Ok(match inner {
                Script::Value(Value::Integer(number)) => Script::Value(Value::Integer(-number)),
                inner => Script::Value(Value::Integer(0)).binary(Operator::Subtract, inner),
            })
        });
        // `--` changes a variable, which no expression of a model does.
        let minus = || terminated("-", winnow::combinator::not('-'));
        let subtract = Infix::Left(5, |_, a: Script, b| Ok(a.binary(Operator::Subtract, b)));
        expression(delimited(blanks, |input: &mut &str| self.operand(input), blanks))
            .prefix(preceded(blanks, alt(("!".value(not), minus().value(negate)))))
            .infix(alt((
                infix!("||" 1 Or, "&&" 2 And, "===" 3 Equal, "==" 3 Equal, "!==" 3 Unequal, "!=" 3 Unequal),
                infix!("<=" 4 AtMost, ">=" 4 AtLeast, "<" 4 Less, ">" 4 Greater),
                infix!("+" 5 Add, "*" 6 Multiply, "%" 6 Remainder),
                minus().value(subtract),
            )))
            .parse_next(input)
    }

    fn operand(&self, input: &mut &str) -> Parsed<Script> {
        let inner = |input: &mut &str| self.expression(input);
        let string = |quote| delimited(quote, take_till(0.., [quote, '\\']), quote);
        let function = alt(("Math.min(".value(Operator::Min), "Math.max(".value(Operator::Max)));
        alt((
            digit1.parse_to().map(|number| Script::Value(Value::Integer(number))),
            alt((string('"'), string('\''))).map(|text: &str| Script::Value(Value::Text(text.into()))),
            word.parse_to().map(|truth| Script::Value(Value::Bool(truth))),
            word.verify(|word: &str| word == "null").map(|null| Script::Value(Value::Text(null.into()))),
            delimited('(', inner, ')'),
            (function, inner, ',', inner, ')').map(|(operator, a, _, b, _)| a.binary(operator, b)),
            |input: &mut &str| self.variable(input).map(Script::Variable),
        ))
        .parse_next(input)
    }

    fn variable(&self, input: &mut &str) -> Parsed<usize> {
        let (mark, name) = (opt("global."), word).parse_next(input)?;
        if mark.is_none() && self.model.is_none() {
            self.scripts.unmarked_globals.borrow_mut().insert(name.to_owned());
        }
        let mut variables = self.scripts.variables.borrow_mut();
        let entry = variables.entry((self.model, name.to_owned()));
        let index = entry.index();
        entry.or_insert(self.span);
        Ok(index)
    }
}

fn word<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    take_while(1.., |c: char| c.is_alphanumeric() || c == '_' || c == '$')
        .verify(|word: &str| !word.starts_with(char::is_numeric))
        .parse_next(input)
}

fn blank<'i>(input: &mut &'i str) -> Parsed<&'i str> {
    alt((multispace1, preceded("//", till_line_ending), delimited("/*", take_until(0.., "*/"), "*/")))
        .parse_next(input)
}

fn blanks(input: &mut &str) -> Parsed<()> {
    repeat(0.., blank).parse_next(input)
}

impl Script {
    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(right))
    }

    /// The script, and every script inside it.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            match part {
                Self::Not(inner) => parts.push(inner),
                Self::Binary(_, left, right) => parts.extend([&**left, &**right]),
                Self::Value(_) | Self::Variable(_) => {}
            }
            next += 1;
        }
        parts
    }

    pub fn reads(&self) -> impl Iterator<Item = usize> {
        self.parts()
            .into_iter()
            .filter_map(|part| if let Self::Variable(id) = part { Some(*id) } else { None })
    }

    pub fn evaluate(&self, values: &[Option<Value>]) -> Result<Value, ScriptError> {
        use Value::{Bool, Integer};
        let (operator, left, right) = match self {
            Self::Value(value) => return Ok(value.clone()),
            Self::Variable(id) => return values[*id].clone().ok_or(ScriptError::Unset(*id)),
            Self::Not(inner) => return inner.holds(values).map(|holds| Bool(!holds)),
            Self::Binary(Operator::And, a, b) => return Ok(Bool(a.holds(values)? && b.holds(values)?)),
            Self::Binary(Operator::Or, a, b) => return Ok(Bool(a.holds(values)? || b.holds(values)?)),
            Self::Binary(operator, a, b) => (*operator, a.evaluate(values)?, b.evaluate(values)?),
        };
        let is_alike = std::mem::discriminant(&left) == std::mem::discriminant(&right);
        let value = match (operator, &left, &right) {
            (Operator::Equal, ..) if is_alike => Some(Bool(left == right)),
            (Operator::Unequal, ..) if is_alike => Some(Bool(left != right)),
            (Operator::Less, Integer(a), Integer(b)) => Some(Bool(a < b)),
            (Operator::Greater, Integer(a), Integer(b)) => Some(Bool(a > b)),
            (Operator::AtMost, Integer(a), Integer(b)) => Some(Bool(a <= b)),
            (Operator::AtLeast, Integer(a), Integer(b)) => Some(Bool(a >= b)),
            (Operator::Add, Integer(a), Integer(b)) => a.checked_add(*b).map(Integer),
            (Operator::Subtract, Integer(a), Integer(b)) => a.checked_sub(*b).map(Integer),
            (Operator::Multiply, Integer(a), Integer(b)) => a.checked_mul(*b).map(Integer),
            (Operator::Remainder, Integer(a), Integer(b)) => a.checked_rem(*b).map(Integer),
            (Operator::Min, Integer(a), Integer(b)) => Some(Integer(*a.min(b))),
            (Operator::Max, Integer(a), Integer(b)) => Some(Integer(*a.max(b))),
            _ => None,
        };
        value.ok_or(ScriptError::Invalid)
    }

    pub fn holds(&self, values: &[Option<Value>]) -> Result<bool, ScriptError> {
        match self.evaluate(values)? {
            Value::Bool(holds) => Ok(holds),
            _ => Err(ScriptError::Invalid),
        }
    }
}
