//! What generated code needs to find a hook in a second impl, which no macro can see.

/// Every type has these names. An inherent item wins over a trait's, so `T::start` is a function only if some
/// impl of `T` has one.
#[allow(non_upper_case_globals, missing_docs)]
pub trait NoHooks {
    const start: u8 = 0;
    const invariant: u8 = 0;
    const end: u8 = 0;
    const teardown: u8 = 0;

    // An impl with `#[tests]` gets a constant of its own for each hook that it has.
    const __ritedap_runs_start: bool = false;
    const __ritedap_runs_invariant: bool = false;
    const __ritedap_runs_end: bool = false;
    const __ritedap_runs_teardown: bool = false;
}

impl<T> NoHooks for T {}

/// Tells a function, which has no size, from a constant of [`NoHooks`].
pub const fn is_function<T>(_: &T) -> bool {
    size_of::<T>() == 0
}

/// Lets an item name a type with elided lifetimes, such as `Steps<'_>`. In a return type they become `'static`.
pub trait WithStatic {
    /// The return type.
    type Type;
}

impl<T> WithStatic for fn(&'static ()) -> T {
    type Type = T;
}
