//! Typed positions in tables.

/// Declares ids. Each indexes a `Vec`, so no code needs a cast.
#[doc(hidden)]
#[macro_export]
macro_rules! ids {
    ($($(#[$doc:meta])* $vis:vis $id:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $id(u32);

        #[allow(dead_code)]
        impl $id {
            /// The id of the entry at `index`.
            #[inline(always)]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The position.
            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// The ids of a table of this length, in order.
            pub fn all(length: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
                (0..length as u32).map(Self)
            }
        }

        impl<T> ::std::ops::Index<$id> for Vec<T> {
            type Output = T;

            #[inline(always)]
            fn index(&self, id: $id) -> &T {
                &self.as_slice()[id.0 as usize]
            }
        }

        impl<T> ::std::ops::IndexMut<$id> for Vec<T> {
            #[inline(always)]
            fn index_mut(&mut self, id: $id) -> &mut T {
                &mut self.as_mut_slice()[id.0 as usize]
            }
        }
    )*};
}

ids! {
    /// An action of a model.
    pub ActionId;
    /// A node of an activity, or a state of an LTS.
    pub NodeId;
    /// A transition of a model.
    pub TransitionId;
    /// A variable of a model.
    pub VariableId;
    /// A [`Site`](crate::Site) of a program.
    pub SiteId;
    /// An [`Exit`](crate::Exit) of a program.
    pub ExitId;
}
