//! The two shapes that the IR repeats: typed indices, and enums whose variants have a keyword and a bitcode code.

/// A typed index. It stores the index plus one, so that an `Option` of it is 32 bits too.
macro_rules! entity {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl cranelift_entity::EntityRef for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self::new(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    };
}

/// An enum with one row per variant: `Variant = "keyword" CODE`. The code is the one in bitcode.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$row:meta])* $variant:ident = $keyword:literal $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$row])* $variant,)* }

        impl $crate::ir::Keyword for $name {
            const ALL: &[Self] = &[$(Self::$variant,)*];

            #[inline]
            fn name(self) -> &'static str {
                match self { $(Self::$variant => $keyword,)* }
            }

            #[inline]
            fn code(self) -> u64 {
                match self { $(Self::$variant => $code,)* }
            }

            #[inline]
            fn from_name(name: &[u8]) -> Option<Self> {
                $(if name == $keyword.as_bytes() { return Some(Self::$variant); })*
                None
            }
        }
    };
}

/// Lets `module[handle]` reach into one of the module's arenas.
macro_rules! index_module {
    ($handle:ty => $data:ty, $arena:ident) => {
        impl std::ops::Index<$handle> for $crate::ir::Module {
            type Output = $data;

            #[inline]
            fn index(&self, handle: $handle) -> &$data {
                &self.$arena[handle]
            }
        }
    };
    (mut $handle:ty => $data:ty, $arena:ident) => {
        index_module!($handle => $data, $arena);

        impl std::ops::IndexMut<$handle> for $crate::ir::Module {
            #[inline]
            fn index_mut(&mut self, handle: $handle) -> &mut $data {
                &mut self.$arena[handle]
            }
        }
    };
}
