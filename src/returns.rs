//! What methods may return. Types decide, not spelling, so an alias of `Result` is checked like any other.
//!
//! An `Err` panics with the caller's location, which generated code sets to the user's method.

use std::fmt::{Debug, Display};

/// What a method returned.
pub struct Returned<R>(pub R);

#[diagnostic::on_unimplemented(
    message = "nothing would check the `{Self}` that this method returns",
    label = "returns `{Self}`",
    note = "return `()` and use `assert!`, or return `Result<(), E>` where `E: Debug`. An action may return its answer once a transition of it has an `#[output]`. If the system picks the outcome of a decision, mark that `#[observed]`, and return it from a method of its name"
)]
pub trait Checked {
    fn into_result(self) -> Result<(), impl Debug>;
}

#[diagnostic::do_not_recommend]
impl Checked for () {
    fn into_result(self) -> Result<(), impl Debug> {
        Ok::<(), ()>(())
    }
}

#[diagnostic::do_not_recommend]
impl<E: Debug> Checked for Result<(), E> {
    fn into_result(self) -> Result<(), impl Debug> {
        self
    }
}

#[diagnostic::on_unimplemented(
    message = "`start` must build a `{T}`, but returns `{Self}`",
    label = "returns `{Self}`",
    note = "return `Self`, or `Result<Self, E>` where `E: Debug`"
)]
pub trait Started<T> {
    fn into_result(self) -> Result<T, impl Debug>;
}

impl<T> Started<T> for T {
    fn into_result(self) -> Result<T, impl Debug> {
        Ok::<T, ()>(self)
    }
}

impl<T, E: Debug> Started<T> for Result<T, E> {
    fn into_result(self) -> Result<T, impl Debug> {
        self
    }
}

#[diagnostic::on_unimplemented(
    message = "the method of an observed decision must return the `{T}` that the system chose, but returns `{Self}`",
    label = "returns `{Self}`",
    note = "return `{T}`, or `Result<{T}, E>` where `E: Debug`"
)]
pub trait Observed<T> {
    fn into_result(self) -> Result<T, impl Debug>;
}

#[diagnostic::do_not_recommend]
impl<T> Observed<T> for T {
    fn into_result(self) -> Result<T, impl Debug> {
        Ok::<T, ()>(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T, E: Debug> Observed<T> for Result<T, E> {
    fn into_result(self) -> Result<T, impl Debug> {
        self
    }
}

#[diagnostic::on_unimplemented(
    message = "the tests have no way to build a `{Self}`",
    label = "has neither `start` nor `Default`",
    note = "add `fn start() -> Self` to this impl, or `#[derive(Default)]` to the type"
)]
pub trait Fresh {
    fn fresh() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> Fresh for T {
    fn fresh() -> Self {
        Self::default()
    }
}

/// The value for an impl that has no `start`.
pub fn fresh<T: Fresh>() -> T {
    T::fresh()
}

#[track_caller]
fn succeed<T>(result: Result<T, impl Debug>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("returned Err({error:?})"),
    }
}

impl<R> Returned<R> {
    /// Fails on an `Err`.
    #[track_caller]
    pub fn checked(self)
    where
        R: Checked,
    {
        succeed(self.0.into_result());
    }

    /// What `start` built.
    #[track_caller]
    pub fn started<T>(self) -> T
    where
        R: Started<T>,
    {
        succeed(self.0.into_result())
    }

    /// The position among `variants` of the outcome that the method of an observed decision returned.
    #[track_caller]
    pub fn outcome<T: PartialEq>(self, variants: &[T]) -> usize
    where
        R: Observed<T>,
    {
        let outcome = succeed(self.0.into_result());
        variants.iter().position(|variant| *variant == outcome).expect("every variant is listed")
    }
}

#[diagnostic::on_unimplemented(
    message = "this method must return what the system answered, but `{Self}` cannot be shown as text",
    label = "returns `{Self}`",
    note = "return a `String`, any other type with `Display`, or a `Result` of one"
)]
pub trait Answer: Display {}

#[diagnostic::do_not_recommend]
impl<T: Display> Answer for T {}

// An inherent method wins over a trait's, so `shown` takes both `T` and `Result<T, E>`.
impl<T: Display, E: Debug> Returned<Result<T, E>> {
    /// The answer that a method returned, as text.
    #[track_caller]
    pub fn shown(self) -> String {
        succeed(self.0).to_string()
    }
}

/// The other half of [`Returned::shown`].
pub trait Shown<T> {
    /// The answer that a method returned, as text.
    fn shown(self) -> String
    where
        T: Answer;
}

impl<T> Shown<T> for Returned<T> {
    fn shown(self) -> String
    where
        T: Answer,
    {
        self.0.to_string()
    }
}

// Beside an `output` method, an action may return its answer or leave that to `output`. Rust tries an inherent
// method first, then a trait's that takes `self`, and then one that takes `&self`.
impl<R: Checked> Returned<R> {
    /// No answer. Fails on an `Err`.
    #[track_caller]
    pub fn answer(self) -> Option<String> {
        self.checked();
        None
    }
}

/// [`Returned::answer`] for a `Result` of an answer.
pub trait FallibleAnswer {
    /// The answer as text. Fails on an `Err`.
    fn answer(self) -> Option<String>;
}

impl<T: Display, E: Debug> FallibleAnswer for Returned<Result<T, E>> {
    #[track_caller]
    fn answer(self) -> Option<String> {
        Some(self.shown())
    }
}

/// [`Returned::answer`] for anything else.
pub trait PlainAnswer<T> {
    /// The answer as text.
    fn answer(&self) -> Option<String>
    where
        T: Answer;
}

impl<T> PlainAnswer<T> for Returned<T> {
    fn answer(&self) -> Option<String>
    where
        T: Answer,
    {
        Some(self.0.to_string())
    }
}
