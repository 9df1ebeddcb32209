//! Constants, variables, and the types of guards and effects.

use std::ops::RangeInclusive;

use ritedap_machine::Term;

use super::Checker;
use super::resolve::Wanted;
use crate::draft::{Declaration, Declared, Domain, Effect, Expr, ExprKind, Guard, Name, Operator};
use crate::limits::{MAX_DEPTH, too_deep};
use crate::model::{self, Assignment, Condition, Logic, Test, Type, Variable};
use crate::text::join;

/// Where an expression stands.
#[derive(Clone, Copy)]
struct Context {
    /// Whether only constants may stand here, and no variables.
    is_constant: bool,
    depth: usize,
}

impl Context {
    const CONSTANT: Self = Self { is_constant: true, depth: 0 };
    const RULE: Self = Self { is_constant: false, depth: 0 };
}

/// An expression that has passed the type check.
struct Typed {
    term: Term,
    ty: Type,
}

/// The two sides of a binary operator, which have one type.
struct Operands {
    left: Term,
    right: Term,
    ty: Type,
}

// `None` from any of these means that an error has been reported.
impl<'d> Checker<'d> {
    pub(super) fn variables(&mut self) {
        for declaration in self.sorted_declarations() {
            match &declaration.what {
                Declared::Constant(_) => {
                    let value = self.constant(declaration, Context::CONSTANT).unwrap_or_default();
                    self.model.constants.push((declaration.name.text.clone(), value));
                }
                Declared::Variable(domain, first) => self.variable(declaration, domain, first.as_ref()),
                _ => {}
            }
        }
    }

    fn variable(
        &mut self,
        Declaration { name, attributes, .. }: &Declaration,
        domain: &Domain,
        first: Option<&Expr>,
    ) {
        let ty = match domain {
            Domain::Bool => Type::Bool,
            Domain::Values(values) => Type::Values(values.iter().map(Name::to_string).collect()),
            Domain::Range(..) => Type::Integer,
        };
        // A range with an error allows every value, so that it causes no second one.
        let range = self.range(domain).unwrap_or(i64::MIN..=i64::MAX);
        let low = *range.start();
        let high = *range.end();
        let value = first.and_then(|first| self.value(first, &ty, Context::CONSTANT));
        if range.is_empty() {
            self.error(name.span, format!("`{name}` has no values"), "put the lower end of a range first");
        } else if let Some(first) = first
            && let Some(value) = value
            && !range.contains(&value)
        {
            let message = format!("`{name}` starts at {value}, outside its range {low}..={high}");
            self.error(first.span, message, "widen the range, or start inside it");
        }
        self.model.variables.push(Variable {
            name: name.text.clone(),
            doc: attributes.doc.clone(),
            ty,
            low,
            high,
            first: value,
            array: None,
            enum_name: matches!(domain, Domain::Values(_)).then(|| name.text.clone()),
            listed: Vec::new(),
            span: name.span,
        });
    }

    fn range(&mut self, domain: &Domain) -> Option<RangeInclusive<i64>> {
        match domain {
            Domain::Bool => Some(0..=1),
            Domain::Values(values) => Some(0..=values.len() as i64 - 1),
            Domain::Range(low, high) => {
                let low = self.value(low, &Type::Integer, Context::CONSTANT);
                let high = self.value(high, &Type::Integer, Context::CONSTANT);
                Some(low?..=high?)
            }
        }
    }

    fn constant(&mut self, declaration: &'d Declaration, context: Context) -> Option<i64> {
        let Declaration { name, what: Declared::Constant(expr), .. } = declaration else { return None };
        if let Some(&known) = self.constants.get(name.text.as_str()) {
            return known;
        }
        self.constants.insert(&name.text, None);
        let errors_before = self.errors.len();
        let value = self.value(expr, &Type::Integer, Context { is_constant: true, ..context });
        if value.is_none() && self.errors.len() == errors_before && self.can_run {
            self.error(name.span, format!("`{name}` is defined by itself"), "give it a number");
        }
        self.constants.insert(&name.text, value);
        value
    }

    /// The values that a pin gives to inputs, in the order of the variables.
    pub(super) fn pinned_inputs(&mut self, written: &[(Name, Expr)]) -> Vec<(model::VariableId, i64)> {
        let mut inputs = Vec::new();
        for (name, expr) in written {
            let declared = self.resolve(name, Wanted::Variable);
            let Some(id) = declared.and_then(|declared| self.model.variable(&declared.name.text)) else {
                continue;
            };
            let Variable { ty, low, high, first, .. } = &self.model[id];
            let (ty, range) = (ty.clone(), *low..=*high);
            if first.is_some() {
                let help = "remove it here, or remove its first value to make it an input";
                self.error(
                    name.span,
                    format!("`{name}` has a first value, so a pin cannot choose one"),
                    help,
                );
            } else if inputs.iter().any(|&(known, _)| known == id) {
                self.error(name.span, format!("`{name}` is given twice"), "remove one of them");
            } else if let Some(value) = self.value(expr, &ty, Context::CONSTANT) {
                if !range.contains(&value) {
                    let message = format!("{value} is outside the range {range:?} of `{name}`");
                    self.error(expr.span, message, "use a value from that range");
                }
                inputs.push((id, value));
            }
        }
        inputs.sort_unstable();
        inputs
    }

    fn value(&mut self, expr: &Expr, ty: &Type, context: Context) -> Option<i64> {
        let value = self.typed(expr, ty, context)?.eval(&[]);
        if value.is_none() {
            self.error(
                expr.span,
                format!("`{expr}` overflows or divides by zero"),
                "keep it within 64 bits, and its divisors away from 0",
            );
        }
        value
    }

    pub(super) fn guard(&mut self, guard: &Guard) -> model::Guard {
        match guard {
            Guard::Always => model::Guard::Always,
            Guard::Else(_) => model::Guard::Else,
            Guard::If(expr) => self.condition(expr).map_or(model::Guard::Always, model::Guard::If),
        }
    }

    fn condition(&mut self, expr: &Expr) -> Option<Condition> {
        let term = self.typed(expr, &Type::Bool, Context::RULE)?;
        let mut tests = Vec::new();
        let logic = self.logic(expr, &mut tests)?;
        Some(Condition { term, logic, tests })
    }

    /// Splits a well-typed guard into its tests.
    fn logic(&mut self, expr: &Expr, tests: &mut Vec<Test>) -> Option<Logic> {
        let has_limit = match &expr.kind {
            ExprKind::Not(inner) => return Some(Logic::Not(Box::new(self.logic(inner, tests)?))),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let left = Box::new(self.logic(left, tests)?);
                let right = Box::new(self.logic(right, tests)?);
                return Some(if *operator == Operator::Or {
                    Logic::Or(left, right)
                } else {
                    Logic::And(left, right)
                });
            }
            ExprKind::Binary(operator, left, right) => {
                operator.compares() && self.operands(left, right, Context::RULE)?.ty == Type::Integer
            }
            _ => false,
        };
        tests.push(Test {
            term: self.typed(expr, &Type::Bool, Context::RULE)?,
            has_limit,
            text: expr.to_string(),
        });
        Some(Logic::Test(tests.len() - 1))
    }

    pub(super) fn assignment(&mut self, effect: &Effect) -> Option<Assignment> {
        let name = &effect.variable;
        let declaration = self.resolve(name, Wanted::Variable)?;
        let variable = self.model.variable(&declaration.name.text)?;
        let whole = match effect.operator {
            Some(operator) => &Expr::from(Name::at(&declaration.name.text, name.span))
                .binary(operator, effect.value.clone()),
            None => &effect.value,
        };
        let value = self.typed(whole, &self.model[variable].ty.clone(), Context::RULE)?;
        let assigned =
            ritedap_machine::Effect { destination: ritedap_machine::Destination::Variable(variable), value };
        Some(Assignment { effect: assigned, text: effect.to_string(), span: name.span })
    }

    fn typed(&mut self, expr: &Expr, expected: &Type, context: Context) -> Option<Term> {
        if let (Type::Values(values), ExprKind::Name(name)) = (expected, &expr.kind) {
            if let Some(index) = values.iter().position(|value| value == name) {
                return Some(Term::Constant(index as i64));
            }
            if !self.declared.contains_key(name.as_str()) {
                let help = crate::text::suggest(name, values.iter().map(String::as_str));
                self.error(expr.span, format!("unknown value `{name}`"), help);
                return None;
            }
        }
        let found = self.infer(expr, context)?;
        self.expect_type(expr, &found.ty, expected)?;
        Some(found.term)
    }

    fn expect_type(&mut self, expr: &Expr, found: &Type, expected: &Type) -> Option<()> {
        if found == expected {
            return Some(());
        }
        let message = format!("expected {}, but `{expr}` is {}", describe(expected), describe(found));
        let help = match (found, expected) {
            (Type::Integer, Type::Bool) => format!("compare it, as in `{expr} > 0`"),
            (Type::Values(values), Type::Bool) => {
                let example = values.first().map_or("", String::as_str);
                format!("compare it, as in `{expr} == {example}`")
            }
            _ => format!("put {} here", describe(expected)),
        };
        self.error(expr.span, message, help);
        None
    }

    fn infer(&mut self, expr: &Expr, context: Context) -> Option<Typed> {
        if context.depth > 2 * MAX_DEPTH {
            self.can_run = false;
            self.errors.push(too_deep(expr.span));
            return None;
        }
        let context = Context { depth: context.depth + 1, ..context };
        match &expr.kind {
            ExprKind::Integer(value) => Some(Typed { term: Term::Constant(*value), ty: Type::Integer }),
            ExprKind::Name(name) => self.named(&Name::at(name, expr.span), context),
            ExprKind::Not(inner) => {
                let inner = self.typed(inner, &Type::Bool, context)?;
                Some(Typed { term: Term::binary(Operator::Equal, inner, Term::Constant(0)), ty: Type::Bool })
            }
            ExprKind::Negate(inner) => {
                let inner = self.typed(inner, &Type::Integer, context)?;
                let term = Term::binary(Operator::Subtract, Term::Constant(0), inner);
                Some(Typed { term, ty: Type::Integer })
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, context),
        }
    }

    fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr, context: Context) -> Option<Typed> {
        let operands = match operator {
            Operator::Equal | Operator::Unequal => self.operands(left, right, context)?,
            Operator::BitAnd | Operator::BitOr | Operator::BitXor => {
                let operands = self.operands(left, right, context)?;
                if operands.ty != Type::Bool {
                    self.expect_type(left, &operands.ty, &Type::Integer)?;
                }
                operands
            }
            Operator::And | Operator::Or => self.operands_of_type(left, right, Type::Bool, context)?,
            _ => self.operands_of_type(left, right, Type::Integer, context)?,
        };
        let ty = if operator.compares() { Type::Bool } else { operands.ty };
        Some(Typed { term: Term::binary(operator, operands.left, operands.right), ty })
    }

    fn operands_of_type(
        &mut self,
        left: &Expr,
        right: &Expr,
        ty: Type,
        context: Context,
    ) -> Option<Operands> {
        // After an error on the left, the right may be a named value, which would be a second one.
        let left = self.typed(left, &ty, context)?;
        let right = self.typed(right, &ty, context)?;
        Some(Operands { left, right, ty })
    }

    /// Two operands of any one type. A named value takes its type from the variable on the other side.
    fn operands(&mut self, left: &Expr, right: &Expr, context: Context) -> Option<Operands> {
        if self.has_named_values(right) && !self.has_named_values(left) {
            let Typed { term: right, ty } = self.infer(right, context)?;
            let left = self.typed(left, &ty, context)?;
            return Some(Operands { left, right, ty });
        }
        let Typed { term: left, ty } = self.infer(left, context)?;
        let right = self.typed(right, &ty, context)?;
        Some(Operands { left, right, ty })
    }

    /// Whether `expr` is a variable with named values.
    fn has_named_values(&self, expr: &Expr) -> bool {
        let ExprKind::Name(name) = &expr.kind else { return false };
        self.model.variable(name).is_some_and(|id| matches!(self.model[id].ty, Type::Values(_)))
    }

    fn named(&mut self, name: &Name, context: Context) -> Option<Typed> {
        if let Ok(value) = name.text.parse::<bool>() {
            return Some(Typed { term: Term::Constant(value.into()), ty: Type::Bool });
        }
        let wanted = if context.is_constant { Wanted::Constant } else { Wanted::Value };
        let declaration = self.resolve(name, wanted)?;
        if let Some(variable) = self.model.variable(&declaration.name.text) {
            return Some(Typed { term: Term::Variable(variable), ty: self.model[variable].ty.clone() });
        }
        let value = self.constant(declaration, context)?;
        Some(Typed { term: Term::Constant(value), ty: Type::Integer })
    }
}

/// A type as a message calls it.
fn describe(ty: &Type) -> String {
    match ty {
        Type::Bool => "a `bool`".to_owned(),
        Type::Integer => "an integer".to_owned(),
        Type::Values(values) => format!("one of `{}`", join(&**values, ", ")),
    }
}
