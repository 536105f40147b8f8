//! The CPU on plain RAM.

#[cfg(feature = "translator")]
mod discarded_reads;
#[cfg(feature = "translator")]
mod engines;
mod exceptions;
#[cfg(feature = "translator")]
mod invalidation;
#[cfg(feature = "translator")]
mod legs;
mod listing;
mod lockstep;
mod machine;
mod pitfalls;
#[cfg(feature = "translator")]
mod policy;
mod program;
mod random_code;
#[cfg(feature = "translator")]
mod ranges;
#[cfg(feature = "translator")]
mod twins;
