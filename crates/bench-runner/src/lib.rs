//! Counts the cycles that cryptographic code takes on an emulated Palm V or IIIc.

mod oracle;
mod random;
