//! Operands and results for modular arithmetic and the public-key operations.

mod curve;
mod ecdsa;
mod key_exchange;
mod modular;
mod numbers;
pub(crate) mod operations;
mod rsa;
mod rsa_key;
