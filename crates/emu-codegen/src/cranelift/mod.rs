//! The compiler for every host but x86-64: Cranelift, and the executable memory that it fills.

mod lowering;

use std::sync::{LazyLock, Mutex, PoisonError};

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::Function;

/// Whether it compiles an operation in much less than a microsecond.
pub const IS_QUICK: bool = false;
const PAGE: usize = 4096;

/// `None` where Cranelift has no back end. The code also takes the host to be little-endian with
/// 64-bit pointers.
static HOST: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    if !cfg!(all(target_endian = "little", target_pointer_width = "64")) {
        return None;
    }
    let mut flags = settings::builder();
    // Cranelift's optimiser puts off each computation until its first use, which keeps too many
    // values alive in long straight code.
    flags.set("opt_level", "none").ok()?;
    flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
    flags.set("unwind_info", "false").ok()?;
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
});

/// Whether this host can run the code. One that forbids executable memory shows only on compiling.
pub fn is_available() -> bool {
    HOST.is_some()
}

type Entry = unsafe extern "C" fn(*mut u8, *mut u8, u64) -> u64;

/// One function in executable memory.
pub struct HostCode {
    /// Valid until this is dropped.
    entry: Entry,
    size: usize,
    /// The mutex only makes it `Sync`.
    module: Mutex<Option<JITModule>>,
}

impl HostCode {
    /// `None` if the host gives no executable memory.
    #[allow(unsafe_code)]
    pub fn compile(function: &Function) -> Option<Self> {
        let builder = JITBuilder::with_isa(HOST.clone()?, default_libcall_names());
        let mut module = JITModule::new(builder);
        let mut context = module.make_context();
        context.func.signature.params = vec![AbiParam::new(types::I64); 3];
        context.func.signature.returns = vec![AbiParam::new(types::I64)];
        lowering::lower(function, &mut context.func);
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        let size = context.compiled_code()?.code_buffer().len().next_multiple_of(PAGE);
        let start = module.get_finalized_function(id);
        // SAFETY: the function was given this signature above, in the host's C convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(start) };
        Some(Self { entry, size, module: Mutex::new(Some(module)) })
    }

    /// The bytes of executable memory that it takes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Runs the function.
    ///
    /// # Safety
    /// Every place that it can reach, and the frame's slots, must be valid for that access, or
    /// else be sure to fault.
    #[inline]
    #[allow(unsafe_code)]
    pub unsafe fn call(&self, frame: *mut u8, memory: *mut u8, argument: u32) -> u32 {
        // SAFETY: the module keeps the code alive. The caller answers for the rest.
        unsafe { (self.entry)(frame, memory, argument.into()) as u32 }
    }
}

impl Drop for HostCode {
    #[allow(unsafe_code)]
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: whoever runs the code holds this value, so it is not running.
            unsafe { module.free_memory() };
        }
    }
}
