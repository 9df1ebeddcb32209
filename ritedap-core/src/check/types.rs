//! From a type as written to its values.

use super::Checker;
use super::resolve::Wanted;
use super::terms::Context;
use crate::draft::{self, Declaration, Declared, Expr, ExprKind, Name};
use crate::limits::{MAX_DEPTH, MAX_LENGTH, MAX_TOTAL_VALUES, MAX_VALUES, too_deep};
use crate::model::{Domain, Type};
use crate::{Set, spelling};

/// The integer types of Rust that have values outside of `i64`, or differ between platforms.
pub(super) const UNFIT_INTEGERS: [&str; 5] = ["u64", "usize", "isize", "u128", "i128"];

/// A type that has been checked.
#[derive(Clone)]
pub(super) struct CheckedType {
    /// Its values, or those of each element.
    pub domain: Domain,
    pub enum_name: Option<String>,
    /// The values of its index, from 0 on, if it is an array.
    pub index: Option<Domain>,
}

/// How far the check of a `type` has come.
pub(super) enum TypeState {
    Begun,
    /// `None` if it has an error.
    Done(Option<CheckedType>),
}

/// What a type is written for.
#[derive(Clone, Copy)]
pub(super) struct Owner<'o> {
    /// The variable, argument or `type`.
    pub name: &'o Name,
    /// The name for the enum of the values that it spells out.
    pub enum_name: &'o str,
    /// How many `type`s have been followed to get here.
    pub depth: usize,
}

impl From<Domain> for CheckedType {
    fn from(domain: Domain) -> Self {
        Self { domain, enum_name: None, index: None }
    }
}

pub(super) fn range(low: i64, high: i64) -> Domain {
    Domain { ty: Type::Integer, low, high, listed: Vec::new() }
}

// `None` from any of these means that an error has been reported.
impl<'d> Checker<'d> {
    pub(super) fn check_type(&mut self, written: &draft::Domain, owner: Owner<'_>) -> Option<CheckedType> {
        let checked = match written {
            draft::Domain::Bool => Domain { ty: Type::Bool, ..range(0, 1) }.into(),
            draft::Domain::Range(low, high) => self.range(low, high).into(),
            draft::Domain::Values(values) => self.named_values(values, owner)?,
            draft::Domain::Listed(values) => self.listed(values, owner.name)?.into(),
            draft::Domain::Named(name) => self.type_named(name, owner.depth)?,
            draft::Domain::Array(element, length) => self.array_type(element, length, owner)?,
        };
        if checked.domain.low > checked.domain.high {
            let name = owner.name;
            self.error(name.span, format!("`{name}` has no values"), "put the lower end of a range first");
            return None;
        }
        Some(checked)
    }

    /// A range with an error allows every value, so that it causes no second one.
    fn range(&mut self, low: &Expr, high: &Expr) -> Domain {
        let low = self.value(low, &Type::Integer, Context::CONSTANT);
        let high = self.value(high, &Type::Integer, Context::CONSTANT);
        match (low, high) {
            (Some(low), Some(high)) => range(low, high),
            _ => range(i64::MIN, i64::MAX),
        }
    }

    fn named_values(&mut self, values: &[Name], owner: Owner<'_>) -> Option<CheckedType> {
        self.limit_values(values.len(), owner.name)?;
        let mut seen = Set::default();
        for value in values {
            self.spelling(value);
            if !seen.insert(&value.text) {
                let message = format!("`{}` has the value `{value}` twice", owner.name);
                self.error(value.span, message, "remove one of them");
            }
        }
        let ty = Type::Values(values.iter().map(Name::to_string).collect());
        let domain = Domain { ty, ..range(0, values.len() as i64 - 1) };
        Some(CheckedType { domain, enum_name: Some(owner.enum_name.to_owned()), index: None })
    }

    fn listed(&mut self, values: &[Expr], owner: &Name) -> Option<Domain> {
        self.limit_values(values.len(), owner)?;
        let mut seen = Set::default();
        for expr in values {
            let value = self.value(expr, &Type::Integer, Context::CONSTANT)?;
            if !seen.insert(value) {
                self.error(expr.span, format!("`{owner}` has the value {value} twice"), "remove one of them");
            }
        }
        let mut listed = Vec::from_iter(seen);
        listed.sort_unstable();
        // With no values, the range is empty too.
        let low = listed.first().copied().unwrap_or(1);
        let high = listed.last().copied().unwrap_or(0);
        Some(Domain { ty: Type::Integer, low, high, listed })
    }

    fn limit_values(&mut self, count: usize, owner: &Name) -> Option<()> {
        if count > MAX_VALUES {
            let message = format!("`{owner}` has {count} values, past the limit of {MAX_VALUES}");
            self.error(owner.span, message, "use a range of integers");
            return None;
        }
        Some(())
    }

    /// Counts the values of `copies` variables or arguments towards the limit for the whole model.
    pub(super) fn count_values(&mut self, domain: &Domain, copies: usize, owner: &Name) -> Option<()> {
        let each = match &domain.ty {
            Type::Values(names) => names.len(),
            _ => domain.listed.len(),
        };
        if self.total_values + each * copies > MAX_TOTAL_VALUES {
            let message = format!(
                "with `{owner}`, the model's variables and arguments have more than {MAX_TOTAL_VALUES} named and listed values"
            );
            self.error(owner.span, message, "use a range of integers, or a shorter array");
            return None;
        }
        self.total_values += each * copies;
        Some(())
    }

    /// A `type` of the model, or an integer type of Rust.
    fn type_named(&mut self, name: &Name, depth: usize) -> Option<CheckedType> {
        if let Some((_, low, high)) = spelling::INTEGER_TYPES.into_iter().find(|(own, ..)| *own == name.text)
        {
            return Some(range(low, high).into());
        }
        if UNFIT_INTEGERS.contains(&name.text.as_str()) {
            let message = format!("`{name}` may not fit the integers of a model, which are `i64`");
            let help = format!(
                "use `u32`, `i64` or a range such as `0..=1000`: a method can still take it as `{name}`"
            );
            self.error(name.span, message, help);
            return None;
        }
        let declaration = self.resolve(name, Wanted::Type)?;
        self.declared_type(declaration, depth + 1)
    }

    pub(super) fn declared_type(
        &mut self,
        declaration: &'d Declaration,
        depth: usize,
    ) -> Option<CheckedType> {
        let Declaration { name, what: Declared::Type(written), .. } = declaration else { return None };
        match self.types.get(name.text.as_str()) {
            Some(TypeState::Done(known)) => return known.clone(),
            Some(TypeState::Begun) => {
                self.error(
                    name.span,
                    format!("`{name}` is defined by itself"),
                    "give it a range or some values",
                );
                return None;
            }
            None if depth > MAX_DEPTH => {
                self.can_run = false;
                self.errors.push(too_deep(name.span));
                return None;
            }
            None => {}
        }
        self.types.insert(&name.text, TypeState::Begun);
        let checked = self.check_type(written, Owner { name, enum_name: &name.text, depth });
        self.types.insert(&name.text, TypeState::Done(checked.clone()));
        checked
    }

    fn array_type(
        &mut self,
        element: &draft::Domain,
        length: &Expr,
        owner: Owner<'_>,
    ) -> Option<CheckedType> {
        let element = self.check_type(element, owner);
        let index = self.index_type(length, owner)?;
        let element = element?;
        if element.index.is_some() {
            let help = "use one longer array, and work out the index: `cells[row * 3 + column]`";
            self.error(owner.name.span, "an array cannot hold arrays", help);
            return None;
        }
        Some(CheckedType { index: Some(index), ..element })
    }

    /// The indices of an array, from what follows the `;` in its type.
    fn index_type(&mut self, length: &Expr, owner: Owner<'_>) -> Option<Domain> {
        let (index, count) = match &length.kind {
            ExprKind::Name(name) if self.is_type(name) => {
                let checked = self.type_named(&Name::at(name, length.span), owner.depth)?;
                let domain = checked.domain;
                if checked.index.is_some()
                    || domain.ty == Type::Bool
                    || domain.low != 0
                    || !domain.listed.is_empty()
                {
                    let help = "give a length, a type of named values, or a range type that starts at 0";
                    self.error(length.span, format!("`{name}` cannot index an array"), help);
                    return None;
                }
                let count = i128::from(domain.high) + 1;
                (domain, count)
            }
            _ => {
                let count = self.value(length, &Type::Integer, Context::CONSTANT)?;
                (range(0, count.saturating_sub(1)), count.into())
            }
        };
        if count < 1 || count > MAX_LENGTH as i128 {
            let message = format!("`{}` would have {count} elements", owner.name);
            self.error(length.span, message, format!("give an array from 1 to {MAX_LENGTH} elements"));
            return None;
        }
        Some(index)
    }

    fn is_type(&self, name: &str) -> bool {
        match self.declared.get(name) {
            Some(scoped) => matches!(scoped.declaration.what, Declared::Type(_)),
            None => spelling::INTEGER_TYPES.iter().any(|(own, ..)| *own == name),
        }
    }
}
