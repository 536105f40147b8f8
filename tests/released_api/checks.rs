//! One macro for each kind of promise. Each expands to code that compiles only while it is kept.

use std::panic::{RefUnwindSafe, UnwindSafe};

/// The five traits that the compiler implements by itself, and that a private field can take away.
pub(crate) trait AutoTraits {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> AutoTraits for T {}

/// The type implements these traits.
macro_rules! implements {
    ($owner:ty => $($bound:path),*) => {
        const _: () = {
            const fn check<T: ?Sized $(+ $bound)*>() {}
            check::<$owner>()
        };
    };
}

/// The type has these methods and constants, with exactly these types.
macro_rules! items {
    ($owner:ty => $($name:ident: $type:ty;)*) => {
        $(const _: $type = <$owner>::$name;)*
    };
}

/// The type has these constants of its own type.
macro_rules! constants {
    ($owner:ty => $($name:ident),*) => {
        const _: &[$owner] = &[$(<$owner>::$name),*];
    };
}

/// The struct has these public fields, and may gain others.
macro_rules! fields {
    ($owner:ty => $($name:ident: $type:ty),*) => {
        $(const _: fn($owner) -> $type = |owner| owner.$name;)*
    };
}

/// The struct has just these fields, so a literal builds it.
macro_rules! all_fields {
    ($owner:ident => $($name:ident: $type:ty),*) => {
        const _: fn($($type),*) -> $owner = |$($name),*| $owner { $($name),* };
    };
}

/// The enum has these variants, and may gain others.
macro_rules! variants {
    ($owner:ident => $($name:ident $(($($tuple:tt)*))? $({$($named:tt)*})?),*) => {
        $(variant! { $owner::$name $(($($tuple)*))? $({$($named)*})? })*
    };
}

macro_rules! variant {
    ($owner:ident::$variant:ident) => {
        const _: $owner = $owner::$variant;
    };
    ($owner:ident::$variant:ident($($type:ty),*)) => {
        const _: fn($($type),*) -> $owner = $owner::$variant;
    };
    ($owner:ident::$variant:ident { $($name:ident: $type:ty),* }) => {
        const _: fn($($type),*) -> $owner = |$($name),*| $owner::$variant { $($name),* };
    };
}

/// The enum has just these variants, so a match needs no wildcard.
macro_rules! all_variants {
    ($owner:ident => $($name:ident $(($($tuple:tt)*))?),*) => {
        variants! { $owner => $($name $(($($tuple)*))?),* }
        const _: fn($owner) = |value| match value {
            $($owner::$name { .. } => {})*
        };
    };
}

/// A cast of each variant gives this number.
macro_rules! discriminants {
    ($owner:ident => $($name:ident = $number:literal),*) => {
        $(const _: () = assert!($owner::$name as isize == $number);)*
    };
}

/// A user can implement the trait, with or without its provided methods, and make an object of it.
macro_rules! implementable {
    ($trait:path { $(fn $name:ident $parameters:tt $(-> $result:ty)?;)* } for $user:ident) => {
        impl $trait for $user {
            $(fn $name $parameters $(-> $result)? {
                unreachable!("it is only compiled")
            })*
        }
        const _: &dyn $trait = &$user;
    };
    (
        $trait:ident$(::$rest:ident)? for $minimal:ident, $full:ident =>
        required { $($required:tt)* }
        provided { $($provided:tt)* }
    ) => {
        implementable! { $trait$(::$rest)? { $($required)* } for $minimal }
        implementable! { $trait$(::$rest)? { $($required)* $($provided)* } for $full }
    };
}
