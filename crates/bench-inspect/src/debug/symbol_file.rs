//! MacsBug names as an ELF file of nothing but symbols, which is the form that GDB reads.

use bench_measure::symbols::Module;

const HEADER_BYTES: u32 = 52;
const SYMBOL_BYTES: u32 = 16;
const GLOBAL_FUNCTION: u32 = 0x12;
/// Section types.
const SYMBOL_TABLE: u32 = 2;
const STRING_TABLE: u32 = 3;
const NO_BITS: u32 = 8;
const ALLOCATED_CODE: u32 = 6;

/// Its sections are the code, which has no contents, the symbols and the strings.
pub(super) fn symbol_file(module: &Module) -> Vec<u8> {
    let mut strings = b"\0.text\0.symtab\0.strtab\0".to_vec();
    let mut symbols = vec![[0; 4]];
    for routine in &module.routines {
        let (start, size) = (module.start + routine.offsets.start, routine.offsets.len() as u32);
        symbols.push([strings.len() as u32, start.0, size, GLOBAL_FUNCTION << 24 | 1]);
        strings.extend(routine.name.bytes().chain([0]));
    }
    let (symbol_bytes, string_bytes) = (symbols.len() as u32 * SYMBOL_BYTES, strings.len() as u32);
    let symbols_at = HEADER_BYTES + 4 * 40;
    // A big-endian 32-bit executable for the 68000, with four sections, the strings last.
    let identity = [0x7F45_4C46, 0x0102_0100, 0, 0, 0x0002_0004, 1];
    let layout =
        [module.start.0, 0, HEADER_BYTES, 0x0100_0000, HEADER_BYTES << 16, 40, 4 << 16 | 3];
    // The name, type, flags, address, offset, size, link, information, alignment and entry size.
    let sections = [
        [0; 10],
        [1, NO_BITS, ALLOCATED_CODE, module.start.0, 0, module.size, 0, 0, 2, 0],
        [7, SYMBOL_TABLE, 0, 0, symbols_at, symbol_bytes, 3, 1, 4, SYMBOL_BYTES],
        [15, STRING_TABLE, 0, 0, symbols_at + symbol_bytes, string_bytes, 0, 0, 1, 0],
    ];
    let longs = [&identity[..], &layout, sections.as_flattened(), symbols.as_flattened()].concat();
    longs.into_iter().flat_map(u32::to_be_bytes).chain(strings).collect()
}
