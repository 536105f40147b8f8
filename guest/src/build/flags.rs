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

/// What SUPERCOP's own build defines.
pub(super) const SUPERCOP: &[&str] = &["-DCRYPTO_NAMESPACE(name)=name"];

/// The one set for every `paper` guest. `docs/guests.md` says how it was chosen.
/// As under CodeWarrior, A6 is the frame pointer and A5 belongs to the application.
pub(super) const PAPER: &[&str] =
    &["-Og", "-fno-omit-frame-pointer", "-ffixed-a5", "-DVARIANT_PAPER"];

/// For `tuned` guests, the driver, the runtime and test programs.
pub(super) const FAST: &[&str] = &["-O2", "-fomit-frame-pointer"];

/// Flags that change no instruction, and so are not recorded.
pub(super) const HOUSEKEEPING: &[&str] = &[
    "-nostdinc",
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
    "-gno-inline-points",
    "-gno-variable-location-views",
    "-gno-record-gcc-switches",
];
