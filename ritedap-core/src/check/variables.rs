//! Variables, with one for each element of an array, and the values that pins give to inputs.

use std::collections::BTreeMap;

use ritedap_machine::{Array, Term};

use super::Checker;
use super::resolve::Wanted;
use super::terms::Context;
use super::types::{CheckedType, Owner};
use crate::Set;
use crate::draft::{self, Declaration, Declared, Expr, Name};
use crate::limits::MAX_VARIABLES;
use crate::model::{Variable, VariableId};

// `None` from any of these means that an error has been reported.
impl<'d> Checker<'d> {
    /// Checks constants, types and variables.
    pub(super) fn variables(&mut self) {
        for declaration in self.sorted_declarations() {
            match &declaration.what {
                Declared::Constant(_) => {
                    let value = self.constant(declaration, Context::CONSTANT).unwrap_or_default();
                    self.model.constants.push((declaration.name.text.clone(), value));
                }
                Declared::Type(_) => {
                    self.declared_type(declaration, 0);
                }
                Declared::Variable(domain, first) => {
                    // One with an error is left out, and what reads it gets no error of its own.
                    self.variable(declaration, domain, first.as_ref());
                }
                _ => {}
            }
        }
    }

    fn variable(
        &mut self,
        declaration: &'d Declaration,
        written: &draft::Domain,
        first: Option<&Expr>,
    ) -> Option<()> {
        let name = &declaration.name;
        let CheckedType { domain, enum_name, index } =
            self.check_type(written, Owner { name, enum_name: &name.text, depth: 0 })?;
        let length = index.as_ref().map_or(1, |index| index.high as usize + 1);
        if self.model.variables.len() + length > MAX_VARIABLES {
            let message = format!(
                "with `{name}`, the model is past the limit of {MAX_VARIABLES} variables and elements"
            );
            self.error(name.span, message, "use shorter arrays, or split it into several models");
            return None;
        }
        self.count_values(&domain, length, name)?;

        let mut value = None;
        if let Some(first) = first {
            let known = self.value(first, &domain.ty, Context::CONSTANT);
            if let Some(known) = known
                && !domain.contains(known)
            {
                let message = format!("`{name}` starts at {known}, outside its range {domain}");
                self.error(first.span, message, "widen the range, or start inside it");
            }
            value = Some(known.unwrap_or(domain.low));
        }

        let array = Array { first: VariableId::new(self.model.variables.len()), length };
        for position in 0..length {
            self.model.variables.push(Variable {
                name: match &index {
                    Some(index) => format!("{name}[{}]", index.ty.show(position as i64)),
                    None => name.text.clone(),
                },
                // A copy for each element could fill the memory.
                doc: if position == 0 { declaration.attributes.doc.clone() } else { None },
                ty: domain.ty.clone(),
                low: domain.low,
                high: domain.high,
                first: value,
                array: index.is_some().then_some(array),
                enum_name: enum_name.clone(),
                listed: domain.listed.clone(),
                span: name.span,
            });
        }
        if let Some(index) = index {
            self.index_types.insert(array.first, index.ty);
        }
        Some(())
    }

    /// The values that a pin gives to inputs, in the order of the variables. One for an element overrides one for
    /// its whole array.
    pub(super) fn pinned_inputs(&mut self, pin: &draft::Pin) -> Vec<(VariableId, i64)> {
        let whole = pin.inputs.iter().map(|(name, value)| (name, None, value));
        let elements = pin.elements.iter().map(|each| (&each.variable, each.index.as_ref(), &each.value));
        let mut given = Set::default();
        let mut inputs = BTreeMap::new();
        for (name, index, expr) in whole.chain(elements) {
            let Some(pinned) = self.pinned_variables(name, index) else { continue };
            let variable = &self.model[pinned.first];
            let domain = variable.domain();
            if variable.first.is_some() {
                let help = "remove it here, or remove its first value to make it an input";
                self.error(
                    name.span,
                    format!("`{name}` has a first value, so a pin cannot choose one"),
                    help,
                );
            } else if !given.insert(pinned) {
                let shown = if index.is_some() { &variable.name } else { &name.text };
                self.error(name.span, format!("`{shown}` is given twice"), "remove one of them");
            } else if let Some(value) = self.value(expr, &domain.ty, Context::CONSTANT) {
                if !domain.contains(value) {
                    let message = format!("{value} is outside the range {domain} of `{name}`");
                    self.error(expr.span, message, "use a value from that range");
                }
                inputs.extend(pinned.cells().map(|cell| (VariableId::new(cell), value)));
            }
        }
        inputs.into_iter().collect()
    }

    /// The variables that `name` or `name[index]` stands for in a pin.
    fn pinned_variables(&mut self, name: &Name, index: Option<&Expr>) -> Option<Array> {
        let Some(index) = index else {
            let declaration = self.resolve(name, Wanted::Variable)?;
            let first = self.model.variable(&declaration.name.text)?;
            return Some(self.model[first].array.unwrap_or(Array { first, length: 1 }));
        };
        let array = self.array_named(name)?;
        match self.index_into(array, index, Context::CONSTANT)? {
            Term::Variable(first) => Some(Array { first, length: 1 }),
            _ => None,
        }
    }
}
