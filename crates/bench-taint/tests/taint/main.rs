//! The tracker on a bare CPU, and under the HLE.

mod machine;
mod os_calls;
mod precision;
mod soundness;
