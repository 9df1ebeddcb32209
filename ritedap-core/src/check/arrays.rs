//! Expressions over arrays: `balance[who]` and `balance.sum()`.

use ritedap_machine::{Array, Element, Term};

use super::Checker;
use super::resolve::Wanted;
use super::terms::{Context, Reads, Typed, describe};
use crate::Span;
use crate::draft::{Aggregate, Expr, Name, Operator};
use crate::model::{Indexing, Type, VariableId};

// `None` from any of these means that an error has been reported.
impl Checker<'_> {
    pub(super) fn element(&mut self, name: &Name, index: &Expr, context: Context) -> Option<Typed> {
        let array = self.read_array(name, context)?;
        let term = self.index_into(array, index, context)?;
        Some(Typed { term, ty: self.model[array.first].ty.clone() })
    }

    /// The element at `index`: a plain variable if the index is constant.
    pub(super) fn index_into(&mut self, array: Array, index: &Expr, context: Context) -> Option<Term> {
        let ty = self.index_types[&array.first].clone();
        let term = self.typed(index, &ty, context)?;
        let name = self.model[array.first].declared_name().to_owned();

        let mut is_constant = true;
        term.cells_read(&mut |_| is_constant = false);
        if is_constant {
            let position = self.evaluate(index, &term)?;
            if position < 0 || position >= array.length as i64 {
                let message =
                    format!("index {position} is out of bounds: `{name}` has the length {}", array.length);
                self.error(index.span, message, format!("use an index in 0..={}", array.length - 1));
                return None;
            }
            return Some(Term::Variable(VariableId::new(array.first.index() + position as usize)));
        }

        // An index is checked once for each transition of its statement, and again for each test of a guard.
        let text = format!("{name}[{index}]");
        let (number, is_new) = self.indexings.insert_full((index.span, text.clone()));
        if is_new {
            self.model.indices.push(Indexing { text, length: array.length, span: index.span });
        }
        Some(Term::Element(Element { array, index: Box::new(term), number }))
    }

    pub(super) fn aggregate(
        &mut self,
        method: Aggregate,
        name: &Name,
        span: Span,
        context: Context,
    ) -> Option<Typed> {
        let array = self.read_array(name, context)?;
        let found = &self.model[array.first].ty;
        let expected = if method == Aggregate::Sum { Type::Integer } else { Type::Bool };
        if *found != expected {
            let message = format!(
                "`{name}` has no `.{}()`: each of its elements is {}",
                method.name(),
                describe(found)
            );
            self.error(span, message, self.help_for_array(array.first));
            return None;
        }
        let sum = Term::Sum(array);
        Some(match method {
            Aggregate::Sum | Aggregate::Count => Typed { term: sum, ty: Type::Integer },
            Aggregate::Any => {
                Typed { term: Term::binary(Operator::Unequal, sum, Term::Constant(0)), ty: Type::Bool }
            }
            Aggregate::All => {
                let length = Term::Constant(array.length as i64);
                Typed { term: Term::binary(Operator::Equal, sum, length), ty: Type::Bool }
            }
        })
    }

    fn read_array(&mut self, name: &Name, context: Context) -> Option<Array> {
        if context.reads == Reads::Nothing {
            self.resolve(name, Wanted::Constant)?;
        }
        let array = self.array_named(name)?;
        self.expect_readable(name, array.first, context)?;
        Some(array)
    }

    pub(super) fn array_named(&mut self, name: &Name) -> Option<Array> {
        let mut array = None;
        if !self.is_argument(&name.text) {
            let declaration = self.resolve(name, Wanted::Array)?;
            array = self.model[self.model.variable(&declaration.name.text)?].array;
        }
        if array.is_none() {
            self.error(name.span, format!("`{name}` is no array"), format!("write `{name}` alone"));
        }
        array
    }

    /// Reports an array that stands where one value is wanted.
    pub(super) fn array_as_value(&mut self, name: &Name, first: VariableId) {
        self.error(
            name.span,
            format!("`{name}` is an array, so it is no single value"),
            self.help_for_array(first),
        );
    }

    /// What can be done with the array that starts at `first`.
    fn help_for_array(&self, first: VariableId) -> String {
        let element = &self.model[first];
        let name = element.declared_name();
        let methods = match element.ty {
            Type::Integer => format!(", or `{name}.sum()`"),
            Type::Bool => format!(", or `{name}.count()`, `{name}.any()` or `{name}.all()`"),
            Type::Values(_) => String::new(),
        };
        format!("use an element, as in `{}`{methods}", element.name)
    }
}
