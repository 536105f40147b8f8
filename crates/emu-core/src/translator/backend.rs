//! Cranelift, and the executable memory that it fills.

use std::sync::LazyLock;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::assumptions::Assumptions;
use super::emit::emit;
use super::frame::{Counter, Frame};
use super::region::Region;
use crate::StallTable;

/// A compiled region. It takes the frame, the RAM's base and a counter, and returns the counter.
pub(super) type Code = unsafe extern "C" fn(*mut Frame, *mut u8, Counter) -> Counter;

const PAGE: usize = 4096;

/// `None` where Cranelift has no back end. Translated code also takes the host to be
/// little-endian with 64-bit pointers.
static HOST: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    if !cfg!(all(target_endian = "little", target_pointer_width = "64")) {
        return None;
    }
    let mut flags = settings::builder();
    // Cranelift's optimiser puts off each computation until its first use, which keeps too many
    // values alive in long straight code. The emitter folds what matters itself.
    flags.set("opt_level", "none").ok()?;
    flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
    flags.set("unwind_info", "false").ok()?;
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
});

/// Whether this host has a back end. One that forbids executable memory shows only on compiling.
pub(crate) fn is_available() -> bool {
    HOST.is_some()
}

#[derive(Default)]
pub(super) struct Backend {
    module: Option<JITModule>,
    size: usize,
    /// The host gave no executable memory, and is not asked again.
    refused: bool,
}

impl Backend {
    /// The bytes of executable memory in use.
    pub(super) fn size(&self) -> usize {
        self.size
    }

    /// The code is valid until the back end is dropped. Its heads are the entries from
    /// `first_entry` on, and it finds computed jumps' targets in `slots`.
    #[allow(unsafe_code)]
    pub(super) fn compile(
        &mut self,
        region: &Region,
        assumptions: &Assumptions,
        stalls: &StallTable,
        slots: *const u32,
        first_entry: usize,
    ) -> Option<Code> {
        let host = HOST.as_ref().filter(|_| !self.refused)?;
        let module = self.module.get_or_insert_with(|| {
            JITModule::new(JITBuilder::with_isa(host.clone(), default_libcall_names()))
        });
        let mut context = module.make_context();
        emit(&mut context.func, region, assumptions, stalls, slots, first_entry);
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        if defined.is_err() || module.finalize_definitions().is_err() {
            self.refused = true;
            return None;
        }
        self.size += context.compiled_code()?.code_buffer().len().next_multiple_of(PAGE);
        // SAFETY: `emit` gave the function this signature, in the host's C convention.
        Some(unsafe { std::mem::transmute::<*const u8, Code>(module.get_finalized_function(id)) })
    }
}

impl Drop for Backend {
    #[allow(unsafe_code)]
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the cache that holds the only pointers to this code goes with it.
            unsafe { module.free_memory() };
        }
    }
}
