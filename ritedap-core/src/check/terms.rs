//! Constants, variables, and the types of guards and effects.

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
    /// Whether variables are out of bounds here.
    constant: bool,
    depth: usize,
}

impl Context {
    const CONSTANT: Self = Self { constant: true, depth: 0 };
    const RULE: Self = Self { constant: false, depth: 0 };
}

// `None` from any of these means that a fault has been reported.
impl<'d> Checker<'d> {
    pub(super) fn variables(&mut self) {
        for (declaration, _) in self.all() {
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
        let (ty, range) = match domain {
            Domain::Bool => (Type::Bool, Some((0, 1))),
            Domain::Values(values) => (
                Type::Values(values.iter().map(Name::to_string).collect()),
                Some((0, values.len() as i64 - 1)),
            ),
            Domain::Range(low, high) => {
                let [low, high] = [low, high].map(|end| self.value(end, &Type::Integer, Context::CONSTANT));
                (Type::Integer, low.zip(high))
            }
        };
        let (low, high) = range.unwrap_or((i64::MIN, i64::MAX));
        let value = first.and_then(|first| self.value(first, &ty, Context::CONSTANT));
        if low > high {
            self.error(name.span, format!("`{name}` has no values"), "put the lower end of a range first");
        } else if let Some((first, value)) =
            first.zip(value).filter(|(_, value)| !(low..=high).contains(value))
        {
            let message = format!("`{name}` starts at {value}, outside its range {low}..={high}");
            self.error(first.span, message, "widen the range, or start inside it");
        }
        let (span, name, doc) = (name.span, name.text.clone(), attributes.doc.clone());
        self.model.variables.push(Variable { name, doc, ty, low, high, first: value, span });
    }

    fn constant(&mut self, declaration: &'d Declaration, context: Context) -> Option<i64> {
        let Declaration { name, what: Declared::Constant(expr), .. } = declaration else { return None };
        if let Some(&known) = self.constants.get(name.text.as_str()) {
            return known;
        }
        self.constants.insert(&name.text, None);
        let errors = self.errors.len();
        let value = self.value(expr, &Type::Integer, Context { constant: true, ..context });
        if value.is_none() && self.errors.len() == errors && self.runs {
            self.error(name.span, format!("`{name}` is defined by itself"), "give it a number");
        }
        self.constants.insert(&name.text, value);
        value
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
                operator.compares() && self.operands(left, right, Context::RULE)?.2 == Type::Integer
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
        Some(Assignment { variable, value, text: effect.to_string(), span: name.span })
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
        let (term, found) = self.infer(expr, context)?;
        self.agree(expr, &found, expected).then_some(term)
    }

    fn agree(&mut self, expr: &Expr, found: &Type, expected: &Type) -> bool {
        let describe = |ty: &Type| match ty {
            Type::Bool => "a `bool`".to_owned(),
            Type::Integer => "an integer".to_owned(),
            Type::Values(values) => format!("one of `{}`", join(&**values, ", ")),
        };
        if found != expected {
            let help = match (found, expected) {
                (Type::Integer, Type::Bool) => format!("compare it, as in `{expr} > 0`"),
                (Type::Values(values), Type::Bool) => {
                    format!("compare it, as in `{expr} == {}`", join(values.first(), ""))
                }
                _ => format!("put {} here", describe(expected)),
            };
            self.error(
                expr.span,
                format!("expected {}, but `{expr}` is {}", describe(expected), describe(found)),
                help,
            );
        }
        found == expected
    }

    fn infer(&mut self, expr: &Expr, context: Context) -> Option<(Term, Type)> {
        if context.depth > 2 * MAX_DEPTH {
            self.runs = false;
            self.errors.push(too_deep(expr.span));
            return None;
        }
        let context = Context { depth: context.depth + 1, ..context };
        Some(match &expr.kind {
            ExprKind::Integer(value) => (Term::Constant(*value), Type::Integer),
            ExprKind::Name(name) => self.named(&Name::at(name, expr.span), context)?,
            ExprKind::Not(inner) => (
                Term::binary(Operator::Equal, self.typed(inner, &Type::Bool, context)?, Term::Constant(0)),
                Type::Bool,
            ),
            ExprKind::Negate(inner) => {
                let inner = self.typed(inner, &Type::Integer, context)?;
                (Term::binary(Operator::Subtract, Term::Constant(0), inner), Type::Integer)
            }
            ExprKind::Binary(operator, left, right) => {
                let is_bitwise = matches!(operator, Operator::BitAnd | Operator::BitOr | Operator::BitXor);
                let (first, second, ty) =
                    if is_bitwise || matches!(operator, Operator::Equal | Operator::Unequal) {
                        self.operands(left, right, context)?
                    } else {
                        let ty = if matches!(operator, Operator::And | Operator::Or) {
                            Type::Bool
                        } else {
                            Type::Integer
                        };
                        // After a fault on the left, the right may be a named value, which would be a second one.
                        (self.typed(left, &ty, context)?, self.typed(right, &ty, context)?, ty)
                    };
                if is_bitwise && ty != Type::Bool && !self.agree(left, &ty, &Type::Integer) {
                    return None;
                }
                (Term::binary(*operator, first, second), if operator.compares() { Type::Bool } else { ty })
            }
        })
    }

    /// Two operands of one type. A named value takes its type from the variable on the other side.
    fn operands(&mut self, left: &Expr, right: &Expr, context: Context) -> Option<(Term, Term, Type)> {
        let has_values = |expr: &Expr| match &expr.kind {
            ExprKind::Name(name) => {
                self.model.variable(name).is_some_and(|id| matches!(self.model[id].ty, Type::Values(_)))
            }
            _ => false,
        };
        if has_values(right) && !has_values(left) {
            return self.operands(right, left, context).map(|(right, left, ty)| (left, right, ty));
        }
        let (first, ty) = self.infer(left, context)?;
        Some((first, self.typed(right, &ty, context)?, ty))
    }

    fn named(&mut self, name: &Name, context: Context) -> Option<(Term, Type)> {
        if let Ok(value) = name.text.parse::<bool>() {
            return Some((Term::Constant(value.into()), Type::Bool));
        }
        let declaration =
            self.resolve(name, if context.constant { Wanted::Constant } else { Wanted::Value })?;
        Some(match self.model.variable(&declaration.name.text) {
            Some(variable) => (Term::Variable(variable), self.model[variable].ty.clone()),
            None => (Term::Constant(self.constant(declaration, context)?), Type::Integer),
        })
    }
}
