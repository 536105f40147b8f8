//! The JIT's intermediate code, and its compilers to host code. It knows nothing of the 68000.
//!
//! On x86-64 a compiler of our own makes use of the code's shape, which is trees with many cold
//! exits. Any other host gets Cranelift.

#[cfg(any(feature = "cranelift", not(target_arch = "x86_64")))]
mod cranelift;
mod ir;
#[cfg(test)]
mod tests;
#[cfg(all(target_arch = "x86_64", not(feature = "cranelift")))]
mod x64;

#[cfg(any(feature = "cranelift", not(target_arch = "x86_64")))]
use cranelift as backend;
#[cfg(all(target_arch = "x86_64", not(feature = "cranelift")))]
use x64 as backend;

pub use backend::{HostCode, IS_QUICK, is_available};
pub use ir::{
    Arithmetic, Block, Comparison, End, Function, Helper, LARGEST_SCALE, MOST_PARAMETERS, Op,
    Place, SLOTS, Shift, Type, Value,
};
