//! What methods may take. Each trait is there for the error that it gives.

#[diagnostic::on_unimplemented(
    message = "this variable is an integer, but `{Self}` is not",
    label = "use a type such as `u8` or `i64`"
)]
pub trait Integer: TryFrom<i64> {
    const LOW: i128;
    const HIGH: u128;
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Integer for $ty {
            const LOW: i128 = <$ty>::MIN as i128;
            const HIGH: u128 = <$ty>::MAX as u128;
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// The conversion to `T`, if that has every value of `low..=high`.
pub const fn narrowing<T: Integer>(low: i64, high: i64) -> Option<fn(i64) -> T> {
    if T::LOW <= low as i128 && (high < 0 || high as u128 <= T::HIGH) {
        Some(|value| T::try_from(value).ok().expect("it is within the range"))
    } else {
        None
    }
}

#[diagnostic::on_unimplemented(
    message = "this parameter is filled with a `{T}`, not a `{Self}`",
    label = "use `{T}`"
)]
pub trait Takes<T>: From<T> {}

#[diagnostic::do_not_recommend]
impl<T> Takes<T> for T {}

// A parameter may be an `Option` where it need not be.
#[diagnostic::do_not_recommend]
impl<T> Takes<T> for Option<T> {}

/// A value as the type of its parameter.
pub fn fill<T, P: Takes<T>>(value: T) -> P {
    value.into()
}
