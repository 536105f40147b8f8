//! What the compiler and the linker let through, but a Palm would not run.

use emu_core::{Address, disassemble};
use object::{Object, ObjectSection, ObjectSymbol, RelocationKind, RelocationTarget, SectionKind};

use super::{BuildError, Target};
use crate::image::{Image, RESOURCE_PREFIX};

/// The largest chunk that Palm OS 3.3's memory manager allocates.
const CHUNK_LIMIT: usize = 65_505;

/// `TRAP #15`, which the number of a Palm OS call follows.
const SYSTEM_TRAP: [u8; 2] = [0x4E, 0x4F];

/// The one opcode that is illegal on purpose.
const ILLEGAL: [u8; 2] = [0x4A, 0xFC];

fn unfit(image: &Image, address: u32, problem: &str) -> BuildError {
    let place = image.describe(address).unwrap_or_else(|| format!("0x{address:X}"));
    BuildError::Unfit(format!("{place}: {problem}"))
}

/// Refuses an image whose code holds anything but 68000 instructions, naming function and line.
pub(super) fn check_opcodes(image: &Image) -> Result<(), BuildError> {
    let elf = image.elf();
    let Some(text) = elf.section_by_name(".text") else { return Ok(()) };
    let (start, code) = (text.address() as u32, text.data().unwrap_or_default());
    let tables: Vec<_> = image.symbols().iter().filter(|symbol| symbol.is_data).collect();

    let mut address = start;
    while let Some(rest @ [_, _, ..]) = code.get((address - start) as usize..) {
        if let Some(table) = tables.iter().find(|t| address.wrapping_sub(t.address) < t.size) {
            address = (table.address + table.size).next_multiple_of(2);
            continue;
        }
        let instruction = disassemble(Address(address), rest);
        if let Some(what) = instruction.later_cpu() {
            return Err(unfit(image, address, &format!("{what}, which a 68000 does not have")));
        }
        if !instruction.is_legal() && !rest.starts_with(&ILLEGAL) {
            let problem = format!("`{instruction}` is no 68000 instruction; data goes in .rodata");
            return Err(unfit(image, address, &problem));
        }
        address += if rest.starts_with(&SYSTEM_TRAP) { 4 } else { instruction.length() };
    }
    Ok(())
}

/// A code resource is read-only, is never relocated, and fits one chunk.
pub(super) fn check_resource(image: &Image, target: Target) -> Result<(), BuildError> {
    let elf = image.elf();
    if let Some(data) = elf.section_by_name(".data").filter(|section| section.size() > 0) {
        let problem = "a code resource cannot have writable globals; make it const, or move it \
                       into the context";
        return Err(unfit(image, data.address() as u32, problem));
    }

    let is_resource = |name: &str| name.starts_with(RESOURCE_PREFIX);
    let loaded = |kind| matches!(kind, SectionKind::Text | SectionKind::ReadOnlyData);
    for section in elf.sections().filter(|section| loaded(section.kind())) {
        for (address, relocation) in section.relocations() {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
            let home = elf.symbol_by_index(symbol).ok().and_then(|symbol| symbol.section_index());
            let Some(home) = home.and_then(|index| elf.section_by_index(index).ok()) else {
                continue;
            };
            let problem = if home.name().is_ok_and(is_resource) {
                "a table marked IN_RESOURCE is used by name; lock its resource instead"
            } else if relocation.kind() == RelocationKind::Absolute {
                "an absolute address, which nothing relocates in a code resource; replace a \
                 table of pointers with offsets or a switch"
            } else {
                continue;
            };
            return Err(unfit(image, address as u32, problem));
        }
    }

    let sizes = image.resources().into_iter().map(|(_, table)| table.len());
    let largest = sizes.fold(image.code().len(), usize::max);
    if largest > CHUNK_LIMIT {
        return Err(BuildError::Unfit(format!(
            "a resource has {largest} bytes, and Palm OS allows {CHUNK_LIMIT}; move tables out \
             with IN_RESOURCE"
        )));
    }
    if target == Target::Library && image.needs().is_none() {
        let problem = "the library does not state its context and stack; add GUEST_NEEDS once";
        return Err(BuildError::Unfit(problem.into()));
    }
    Ok(())
}
