//! Seeded fuzzers for every reader and for the machine. A seed alone decides a case. They are here
//! because this is the one package that sees all the others.
//!
//! The default tests run the first few seeds of each. `docs/limits.md` says how to run more.

mod binaries;
mod campaign;
mod case;
mod machine;
mod mutate;
mod remote;
mod requests;
mod system_calls;
mod texts;
