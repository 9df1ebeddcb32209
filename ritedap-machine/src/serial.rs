//! A program as one string, which is how the macro hands it to the tests. rustc takes far longer over the same
//! tables as expressions. Both sides are always of one release, so the form may change freely.
//!
//! A number ends in a blank. A text or a list is its length and then its contents, and a struct is its fields.

use std::fmt::Write;

use crate::{
    Action, ActionId, Argument, Array, Destination, Domain, Effect, Element, Exit, ExitId, Guard, Kind, Node,
    NodeId, Operator, Program, Property, Role, Site, SiteId, Term, Transition, TransitionId, Type, Variable,
    VariableId,
};

impl Program {
    /// The program as a string.
    #[doc(hidden)]
    pub fn serialize(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }

    /// The program that [`Program::serialize`] wrote. It panics on any other string.
    #[doc(hidden)]
    pub fn deserialize(mut text: &str) -> Self {
        Self::read(&mut text)
    }
}

trait Serial {
    fn write(&self, out: &mut String);
    fn read(input: &mut &str) -> Self;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Serial for $number {
            fn write(&self, out: &mut String) {
                write!(out, "{self} ").expect("a string takes any text");
            }

            fn read(input: &mut &str) -> Self {
                let end = input.bytes().position(|byte| byte == b' ').expect("a number ends in a blank");
                let number = input[..end].parse().expect("it was written as a number");
                *input = &input[end + 1..];
                number
            }
        }
    )*};
}
numbers!(bool, i64, u32, u64, usize);

macro_rules! ids {
    ($($id:ty),*) => {$(
        impl Serial for $id {
            fn write(&self, out: &mut String) {
                self.index().write(out);
            }

            fn read(input: &mut &str) -> Self {
                Self::new(usize::read(input))
            }
        }
    )*};
}
ids!(ActionId, ExitId, NodeId, SiteId, TransitionId, VariableId);

macro_rules! structs {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Serial for $name {
            fn write(&self, out: &mut String) {
                $(self.$field.write(out);)*
            }

            fn read(input: &mut &str) -> Self {
                Self { $($field: Serial::read(input)),* }
            }
        }
    )*};
}
structs! {
    Program { name, kind, actions, nodes, transitions, variables, argument_cells, always, assumptions, sites, exits, first_site }
    Action { name, arguments }
    Argument { name, domain, cell }
    Node { name, transitions }
    Transition { from, to, label, action, guard, effects, rule, output, is_observed, risk_percent, hash }
    Effect { destination, value }
    Variable { name, domain, first }
    Domain { ty, low, high, listed }
    Property { term, text }
    Array { first, length }
    Element { array, index, number }
    Site { node, role, can_stop, exits, onward, caller, call_path }
    Exit { transition, from, to }
}

/// An enum is a letter for its variant, and then that variant's fields.
macro_rules! enums {
    ($($name:ident { $($letter:literal $variant:ident $(($($field:ident),*))?),* })*) => {$(
        impl Serial for $name {
            fn write(&self, out: &mut String) {
                match self {$(
                    Self::$variant $(($($field),*))? => {
                        out.push($letter);
                        $($($field.write(out);)*)?
                    }
                )*}
            }

            fn read(input: &mut &str) -> Self {
                let letter = char::from(input.as_bytes()[0]);
                *input = &input[1..];
                match letter {
                    $($letter => {
                        $($(let $field = Serial::read(input);)*)?
                        Self::$variant $(($($field),*))?
                    })*
                    _ => unreachable!("no variant was written as {letter}"),
                }
            }
        }
    )*};
}
enums! {
    Kind { 'a' Activity, 'l' Lts }
    Guard { 'a' Always, 'i' If(term), 'e' Else }
    Type { 'b' Bool, 'i' Integer, 'v' Values(names) }
    Role { 'r' Rest, 'p' Pass, 'c' Race, 'f' Follow(entry), 'g' Gather(count), 'e' End }
    Destination { 'v' Variable(variable), 'e' Element(element), 'a' Array(array) }
    Term {
        'c' Constant(value), 'v' Variable(variable), 'a' Argument(cell), 'e' Element(element), 's' Sum(array),
        'i' If(condition, then, otherwise), 'b' Binary(operator, left, right)
    }
}

impl Serial for Operator {
    fn write(&self, out: &mut String) {
        (*self as usize).write(out);
    }

    fn read(input: &mut &str) -> Self {
        Self::ALL[usize::read(input)]
    }
}

impl Serial for String {
    fn write(&self, out: &mut String) {
        self.len().write(out);
        out.push_str(self);
    }

    fn read(input: &mut &str) -> Self {
        let length = usize::read(input);
        let (text, rest) = input.split_at(length);
        *input = rest;
        text.to_owned()
    }
}

fn write_list<T: Serial>(items: &[T], out: &mut String) {
    items.len().write(out);
    for item in items {
        item.write(out);
    }
}

impl<T: Serial> Serial for Vec<T> {
    fn write(&self, out: &mut String) {
        write_list(self, out);
    }

    fn read(input: &mut &str) -> Self {
        let mut items = Self::new();
        for _ in 0..usize::read(input) {
            items.push(T::read(input));
        }
        items
    }
}

impl Serial for std::sync::Arc<[String]> {
    fn write(&self, out: &mut String) {
        write_list(self, out);
    }

    fn read(input: &mut &str) -> Self {
        Vec::read(input).into()
    }
}

impl<T: Serial> Serial for Option<T> {
    fn write(&self, out: &mut String) {
        write_list(self.as_slice(), out);
    }

    fn read(input: &mut &str) -> Self {
        if usize::read(input) == 0 { None } else { Some(T::read(input)) }
    }
}

impl Serial for Box<Term> {
    fn write(&self, out: &mut String) {
        Term::write(self, out);
    }

    fn read(input: &mut &str) -> Self {
        Self::new(Term::read(input))
    }
}
