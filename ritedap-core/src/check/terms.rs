//! The types of expressions, and the values of constants.

use ritedap_machine::Term;

use super::Checker;
use super::resolve::Wanted;
use crate::draft::{Declaration, Declared, Expr, ExprKind, Name, Operator};
use crate::limits::{MAX_DEPTH, too_deep};
use crate::model::{TransitionId, Type, VariableId};
use crate::text::join;

/// Where an expression stands.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub reads: Reads,
    depth: usize,
}

/// What an expression may read, besides constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    Nothing,
    Inputs,
    Variables,
    /// Variables, and the arguments that this transition sees.
    Arguments(TransitionId),
}

impl Context {
    pub const CONSTANT: Self = Self::new(Reads::Nothing);

    pub const fn new(reads: Reads) -> Self {
        Self { reads, depth: 0 }
    }
}

/// An expression that has passed the type check.
pub(super) struct Typed {
    pub term: Term,
    pub ty: Type,
}

/// The two sides of a binary operator, which have one type.
pub(super) struct Operands {
    left: Term,
    right: Term,
    pub ty: Type,
}

// `None` from any of these means that an error has been reported.
impl<'d> Checker<'d> {
    pub(super) fn constant(&mut self, declaration: &'d Declaration, context: Context) -> Option<i64> {
        let Declaration { name, what: Declared::Constant(expr), .. } = declaration else { return None };
        if let Some(&known) = self.constants.get(name.text.as_str()) {
            return known;
        }
        self.constants.insert(&name.text, None);
        let errors_before = self.errors.len();
        let value = self.value(expr, &Type::Integer, Context { reads: Reads::Nothing, ..context });
        if value.is_none() && self.errors.len() == errors_before && self.can_run {
            self.error(name.span, format!("`{name}` is defined by itself"), "give it a number");
        }
        self.constants.insert(&name.text, value);
        value
    }

    pub(super) fn value(&mut self, expr: &Expr, ty: &Type, context: Context) -> Option<i64> {
        let term = self.typed(expr, ty, context)?;
        self.evaluate(expr, &term)
    }

    /// The value of the term of `expr`, which reads no cell.
    pub(super) fn evaluate(&mut self, expr: &Expr, term: &Term) -> Option<i64> {
        let value = term.eval(&[]);
        if value.is_none() {
            self.error(
                expr.span,
                format!("`{expr}` overflows or divides by zero"),
                "keep it within 64 bits, and its divisors away from 0",
            );
        }
        value
    }

    pub(super) fn typed(&mut self, expr: &Expr, expected: &Type, context: Context) -> Option<Term> {
        if let (Type::Values(values), ExprKind::Name(name)) = (expected, &expr.kind) {
            if let Some(index) = values.iter().position(|value| value == name) {
                return Some(Term::Constant(index as i64));
            }
            if !self.declared.contains_key(name.as_str()) && !self.is_argument(name) {
                let help = crate::text::suggest(name, values.iter().map(String::as_str));
                self.error(expr.span, format!("unknown value `{name}`"), help);
                return None;
            }
        }
        if let ExprKind::If(condition, then, otherwise) = &expr.kind {
            let context = self.deeper(expr, context)?;
            let condition = self.typed(condition, &Type::Bool, context)?;
            let arms = self.operands_of_type(then, otherwise, expected.clone(), context)?;
            return Some(conditional(condition, arms.left, arms.right));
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
        let context = self.deeper(expr, context)?;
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
            ExprKind::Element(array, index) => self.element(array, index, context),
            ExprKind::Aggregate(method, array) => self.aggregate(*method, array, expr.span, context),
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.typed(condition, &Type::Bool, context)?;
                let arms = self.operands(then, otherwise, context)?;
                Some(Typed { term: conditional(condition, arms.left, arms.right), ty: arms.ty })
            }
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
    pub(super) fn operands(&mut self, left: &Expr, right: &Expr, context: Context) -> Option<Operands> {
        if self.has_named_values(right, context) && !self.has_named_values(left, context) {
            let Typed { term: right, ty } = self.infer(right, context)?;
            let left = self.typed(left, &ty, context)?;
            return Some(Operands { left, right, ty });
        }
        let Typed { term: left, ty } = self.infer(left, context)?;
        let right = self.typed(right, &ty, context)?;
        Some(Operands { left, right, ty })
    }

    /// Whether `expr` has named values, and says by itself which.
    fn has_named_values(&self, expr: &Expr, context: Context) -> bool {
        let name = match &expr.kind {
            ExprKind::Name(name) => name,
            ExprKind::Element(array, _) => &array.text,
            ExprKind::If(_, then, otherwise) => {
                return self.has_named_values(then, context) || self.has_named_values(otherwise, context);
            }
            _ => return false,
        };
        let ty = match self.model.variable(name) {
            Some(variable) => Some(&self.model[variable].ty),
            None => self.visible_argument(name, context).map(|argument| &argument.domain.ty),
        };
        matches!(ty, Some(Type::Values(_)))
    }

    fn named(&mut self, name: &Name, context: Context) -> Option<Typed> {
        if let Ok(value) = name.text.parse::<bool>() {
            return Some(Typed { term: Term::Constant(value.into()), ty: Type::Bool });
        }
        if self.is_argument(&name.text) {
            return self.read_argument(name, context);
        }
        let wanted = if context.reads == Reads::Nothing { Wanted::Constant } else { Wanted::Value };
        let declaration = self.resolve(name, wanted)?;
        let Some(variable) = self.model.variable(&declaration.name.text) else {
            let value = self.constant(declaration, context)?;
            return Some(Typed { term: Term::Constant(value), ty: Type::Integer });
        };
        if self.model[variable].array.is_some() {
            self.array_as_value(name, variable);
            return None;
        }
        self.expect_readable(name, variable, context)?;
        Some(Typed { term: Term::Variable(variable), ty: self.model[variable].ty.clone() })
    }

    /// Refuses a variable that is no input, where only inputs can be read.
    pub(super) fn expect_readable(
        &mut self,
        name: &Name,
        variable: VariableId,
        context: Context,
    ) -> Option<()> {
        if context.reads == Reads::Inputs && self.model[variable].first.is_some() {
            let message = format!("`assume` reads only inputs, but `{name}` has a first value");
            let help =
                "remove its first value to make it an input, or write `always` for what holds in every state";
            self.error(name.span, message, help);
            return None;
        }
        Some(())
    }

    /// The context of the parts of `expr`, unless they would be nested too deep.
    fn deeper(&mut self, expr: &Expr, context: Context) -> Option<Context> {
        if context.depth > 2 * MAX_DEPTH {
            self.can_run = false;
            self.errors.push(too_deep(expr.span));
            return None;
        }
        Some(Context { depth: context.depth + 1, ..context })
    }
}

fn conditional(condition: Term, then: Term, otherwise: Term) -> Term {
    Term::If(Box::new(condition), Box::new(then), Box::new(otherwise))
}

/// A type as a message calls it.
pub(super) fn describe(ty: &Type) -> String {
    match ty {
        Type::Bool => "a `bool`".to_owned(),
        Type::Integer => "an integer".to_owned(),
        Type::Values(values) => format!("one of `{}`", join(&**values, ", ")),
    }
}
