//! The compiler's flags, and the reason for each.

/// Needed for correct 68000 code from Debian's GCC, which targets Linux on a 68020.
pub(super) const SAFE: &[&str] = &[
    "-m68000",
    "-ffreestanding",
    // These three stop byte accesses from being merged into words, which fault at odd addresses.
    "-fno-store-merging",
    "-fno-expensive-optimizations",
    "-fno-tree-vectorize",
    // Keeps data out of the code, so that every opcode can be checked.
    "-fno-jump-tables",
];

/// Palm's 16-bit `int`. Two of GCC 12's strength-reduction passes crash on it.
pub(super) const SHORT_INT: &[&str] = &["-mshort", "-fno-ivopts", "-fno-tree-slsr"];

/// Writes the optimised code with its source lines, for `verify::check_offsets`.
pub(super) const DUMP: &str = "-fdump-tree-optimized-lineno";

/// Code resources run wherever they are stored.
pub(super) const POSITION_INDEPENDENT: &[&str] = &["-mpcrel"];

/// The one set for every `paper` guest, which imitates CodeWarrior. It was chosen on the pairs of
/// `calibration.toml` alone: measure them again after any change. `docs/guests.md` has the evidence.
pub(super) const PAPER: &[&str] = &[
    "-O1",
    // A6 is the frame pointer, and A4 and A5 hold no variables.
    "-fno-omit-frame-pointer",
    "-ffixed-a4",
    "-ffixed-a5",
    // Each function is compiled by itself, so every call stays.
    "-fno-inline",
    "-fno-ipa-modref",
    "-fno-ipa-pure-const",
    // A long shift takes a count register, where GCC would use SWAP. The code is still a 68000's.
    "-mtune=68020",
    // Neighbouring operations are not fused.
    "-fdisable-rtl-combine",
    "-fno-forward-propagate",
    "-fno-auto-inc-dec",
    // Values are loaded and copied again.
    "-fno-tree-fre",
    "-fno-tree-dominator-opts",
    "-fno-tree-coalesce-vars",
    // Arrays, expressions, branches and loop counters stay as they were written.
    "-fno-tree-sra",
    "-fno-tree-reassoc",
    "-fno-if-conversion",
    "-fno-if-conversion2",
    "-fno-ssa-phiopt",
    "-fno-tree-loop-ivcanon",
    "-DVARIANT_PAPER",
];

/// How GCC acknowledges `-fdisable-rtl-combine`. No flag silences it.
pub(super) const DISABLED_PASS_NOTE: &str = "disable pass rtl-combine";

/// For `tuned` guests, the driver, the runtime and users' code. Palm OS finds the running application
/// through A5.
pub(super) const FAST: &[&str] = &["-O2", "-fomit-frame-pointer", "-ffixed-a5"];

/// Clang knows that a 68000 needs aligned words, and has none of GCC's other faults.
pub(super) const CLANG: &[&str] =
    &["-m68000", "-ffreestanding", "-fno-jump-tables", "-fno-pic", "-O2", "-ffixed-a5"];

pub(super) const CLANG_TARGET: &str = "--target=m68k-linux-gnu";

/// The runtime cannot unwind a stack or name a type, and there is one thread.
pub(super) const CXX: &[&str] = &["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"];

/// Shows the alignment of each access, for `unaligned`.
pub(super) const PRINT_RTL: &str = "-dP";

/// A link that leaves the assembly of the whole program in one file.
pub(super) const LTO: &[&str] = &[
    "-flto",
    "-flto-partition=one",
    "-save-temps=obj",
    "-Wl,-plugin-opt=-save-temps",
    "-nostdlib",
    "-static",
];

pub(super) const LINKER: &[&str] =
    &["--nmagic", "--gc-sections", "--emit-relocs", "--no-warn-rwx-segments", "-z", "noexecstack"];

/// Flags that change no instruction, and so are not recorded.
pub(super) const HOUSEKEEPING: &[&str] = &[
    "-nostdinc",
    // The compiler was built for Linux, but a guest has none of its calls.
    "-Uunix",
    "-U__unix",
    "-U__unix__",
    "-Ulinux",
    "-U__linux",
    "-U__linux__",
    "-U__gnu_linux__",
    // There is one thread, and no call that finds its variables.
    "-D__thread=",
    "-D_Thread_local=",
    "-ffunction-sections",
    "-fdata-sections",
    "-fno-asynchronous-unwind-tables",
    "-fno-ident",
    "-Wall",
    "-Wextra",
    // Line and frame tables alone, free of anything that differs from one host to the next.
    "-gdwarf-4",
    "-g1",
    "-gno-column-info",
    "-gno-record-gcc-switches",
];

pub(super) const GCC_HOUSEKEEPING: &[&str] =
    &["-gno-inline-points", "-gno-variable-location-views"];
