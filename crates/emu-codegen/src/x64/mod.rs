//! The compiler for x86-64. It lists a function's operations, and writes their code in one pass.
//!
//! Its own invariant is that a register that holds a long has zeros above it. With that, an access
//! to the memory lies within 4 GB of its displacement.

mod assembler;
mod layout;
mod operations;
mod registers;
mod schedule;
mod sinking;

use region::{Allocation, Protection};

use crate::Function;

/// Whether it compiles an operation in much less than a microsecond.
pub const IS_QUICK: bool = true;

/// Whether this host can run the code. One that forbids executable memory shows only on compiling.
pub fn is_available() -> bool {
    is_x86_feature_detected!("popcnt")
}

type Entry = unsafe extern "sysv64" fn(*mut u8, *mut u8, u32) -> u32;

/// One function in executable memory.
pub struct HostCode(Allocation);

// SAFETY: the allocation is ours alone, and is never written again.
#[allow(unsafe_code)]
unsafe impl Send for HostCode {}
// SAFETY: as above.
#[allow(unsafe_code)]
unsafe impl Sync for HostCode {}

impl HostCode {
    /// `None` if the host gives no executable memory.
    pub fn compile(function: &Function) -> Option<Self> {
        let is_modern = is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("movbe");
        Self::compile_for(function, is_modern)
    }

    /// A modern host has BMI2 and MOVBE.
    #[allow(unsafe_code)]
    pub(crate) fn compile_for(function: &Function, is_modern: bool) -> Option<Self> {
        let code = layout::compile(function, is_modern);
        let mut pages = region::alloc(code.len(), Protection::READ_WRITE).ok()?;
        let start = pages.as_mut_ptr::<u8>();
        // SAFETY: the pages are new, writable, and at least as long as the code.
        unsafe { start.copy_from_nonoverlapping(code.as_ptr(), code.len()) };
        // SAFETY: the range is that of the allocation, to which no reference exists.
        unsafe { region::protect(start, pages.len(), Protection::READ_EXECUTE) }.ok()?;
        is_available().then_some(Self(pages))
    }

    /// The bytes of executable memory that it takes.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Runs the function.
    ///
    /// # Safety
    /// Every place that it can reach, and the frame's slots, must be valid for that access, or
    /// else be sure to fault.
    #[inline]
    #[allow(unsafe_code)]
    pub unsafe fn call(&self, frame: *mut u8, memory: *mut u8, argument: u32) -> u32 {
        // SAFETY: the pages start with a function of this signature. The caller answers for the rest.
        unsafe { std::mem::transmute::<*const u8, Entry>(self.0.as_ptr())(frame, memory, argument) }
    }
}
