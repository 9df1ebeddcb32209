//! Guards, effects, `always` and `assume`.

use ritedap_machine::{Destination, Term};

use super::resolve::Wanted;
use super::terms::{Context, Reads};
use super::{Allowed, Checker};
use crate::draft::{Edge, Effect, Expr, ExprKind, Guard, Name, Operator, PropertyKind};
use crate::model::{self, Assignment, Condition, Logic, Property, Test, Type};

// `None` from any of these means that an error has been reported.
impl Checker<'_> {
    /// Gives each transition the guard and effects of its edge. What they can read depends on the whole graph.
    pub(super) fn rules(&mut self, edges: &[&Edge]) {
        self.find_argument_scopes();
        for (id, edge) in self.model.transition_ids().zip(edges) {
            let context = Context::new(Reads::Arguments(id));
            let guard = self.guard(&edge.guard, context);
            let effects = edge.effects.iter().filter_map(|effect| self.assignment(effect, context)).collect();
            let transition = &mut self.model.transitions[id];
            transition.guard = guard;
            transition.effects = effects;
        }
        self.give_cells();
    }

    pub(super) fn properties(&mut self) {
        for written in self.scopes.clone().into_iter().flat_map(|scope| &scope.properties) {
            let owner = format!("an `{}`", written.kind.keyword());
            self.check_attributes(&written.attributes, &owner, Allowed::NOTHING);
            let reads = match written.kind {
                PropertyKind::Always => Reads::Variables,
                PropertyKind::Assume => Reads::Inputs,
            };
            let condition = &written.condition;
            let Some(term) = self.typed(condition, &Type::Bool, Context::new(reads)) else { continue };
            let property = Property { term, text: condition.to_string(), span: condition.span };
            match written.kind {
                PropertyKind::Always => self.model.always.push(property),
                PropertyKind::Assume => self.model.assumptions.push(property),
            }
        }
        self.model.always.sort_by(|a, b| a.text.cmp(&b.text));
        self.model.assumptions.sort_by(|a, b| a.text.cmp(&b.text));
    }

    fn guard(&mut self, guard: &Guard, context: Context) -> model::Guard {
        match guard {
            Guard::Always => model::Guard::Always,
            Guard::Else(_) => model::Guard::Else,
            Guard::If(expr) => self.condition(expr, context).map_or(model::Guard::Always, model::Guard::If),
        }
    }

    fn condition(&mut self, expr: &Expr, context: Context) -> Option<Condition> {
        let term = self.typed(expr, &Type::Bool, context)?;
        let mut tests = Vec::new();
        let logic = self.logic(expr, &mut tests, context)?;
        Some(Condition { term, logic, tests })
    }

    /// Splits a well-typed guard into its tests.
    fn logic(&mut self, expr: &Expr, tests: &mut Vec<Test>, context: Context) -> Option<Logic> {
        let has_limit = match &expr.kind {
            ExprKind::Not(inner) => return Some(Logic::Not(Box::new(self.logic(inner, tests, context)?))),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let left = Box::new(self.logic(left, tests, context)?);
                let right = Box::new(self.logic(right, tests, context)?);
                return Some(if *operator == Operator::Or {
                    Logic::Or(left, right)
                } else {
                    Logic::And(left, right)
                });
            }
            ExprKind::Binary(operator, left, right) => {
                operator.compares() && self.operands(left, right, context)?.ty == Type::Integer
            }
            _ => false,
        };
        tests.push(Test { term: self.typed(expr, &Type::Bool, context)?, has_limit, text: expr.to_string() });
        Some(Logic::Test(tests.len() - 1))
    }

    fn assignment(&mut self, written: &Effect, context: Context) -> Option<Assignment> {
        let name = &written.variable;
        if self.is_argument(&name.text) {
            let message = format!("`{name}` is an argument, so it cannot be assigned");
            self.error(name.span, message, format!("keep it in a variable: `last_{name} = {name}`"));
            return None;
        }
        let declaration = self.resolve(name, Wanted::Variable)?;
        let variable = self.model.variable(&declaration.name.text)?;
        // With the name that was meant, so that a typo is one error.
        let meant = Effect { variable: Name::at(&declaration.name.text, name.span), ..written.clone() };
        let destination = match (&written.index, self.model[variable].array) {
            (None, None) => Destination::Variable(variable),
            (None, Some(array)) => Destination::Array(array),
            (Some(index), _) => match self.element(&meant.variable, index, context)?.term {
                Term::Element(element) => Destination::Element(element),
                Term::Variable(element) => Destination::Variable(element),
                _ => unreachable!("an element is a variable, or has an index"),
            },
        };
        let whole = match written.operator {
            Some(operator) => &meant.destination().binary(operator, written.value.clone()),
            None => &written.value,
        };
        let value = self.typed(whole, &self.model[variable].ty.clone(), context)?;
        let effect = ritedap_machine::Effect { destination, value };
        Some(Assignment { effect, text: written.to_string(), span: name.span })
    }
}
