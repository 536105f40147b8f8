//! What the compiler and the linker let through, but a Palm would not run.

use object::{Object, ObjectSection, ObjectSymbol, Relocation, RelocationKind, RelocationTarget};

use super::error::{BuildError, CHUNK_LIMIT, Defect};
use super::recipe::Target;
use crate::image::{Image, RESOURCE_PREFIX};

/// The one opcode that is illegal on purpose.
const ILLEGAL: u16 = 0x4AFC;

fn unfit(image: &Image, address: u32, defect: Defect) -> BuildError {
    BuildError::Unfit { place: image.place(address), defect }
}

/// Refuses an image whose code holds anything but 68000 instructions, naming function and line.
pub(super) fn check_opcodes(image: &Image) -> Result<(), BuildError> {
    for (address, instruction, opcode) in image.instructions() {
        if let Some(what) = instruction.later_cpu() {
            return Err(unfit(image, address, Defect::LaterInstruction(what)));
        }
        if !instruction.is_legal() && opcode != ILLEGAL {
            return Err(unfit(image, address, Defect::NotAnInstruction(instruction.to_string())));
        }
    }
    Ok(())
}

/// With a 16-bit `int`, GCC compiles `p[-2]` as an offset of nearly 64 KB forwards. In its dump that
/// reads `[file:line:column] x = MEM[(long *)p + 65528B]`.
pub(super) fn check_offsets(dump: &str) -> Result<(), BuildError> {
    let is_backward = |term: &str| {
        let offset = term.split_once("B]").and_then(|(digits, _)| digits.parse::<u16>().ok());
        offset.is_some_and(|offset| offset >= 0x8000)
    };
    let Some(line) = dump.lines().find(|line| line.split(" + ").any(is_backward)) else {
        return Ok(());
    };
    let place = line.split(['[', ']']).nth(1).unwrap_or_default().trim_start_matches("./");
    Err(BuildError::Unfit { place: place.to_owned(), defect: Defect::NegativeIndex })
}

/// A place that holds an address, and the section that the address lies in.
struct Reference {
    site: u32,
    relocation: Relocation,
    home: String,
}

fn references(image: &Image) -> Vec<Reference> {
    let elf = image.elf();
    let is_loaded =
        |name: &str| [".text", ".rodata"].contains(&name) || name.starts_with(RESOURCE_PREFIX);
    let loaded = elf.sections().filter(|section| section.name().is_ok_and(is_loaded));
    let references =
        loaded.flat_map(|section| section.relocations()).filter_map(|(site, relocation)| {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { return None };
            let home =
                elf.section_by_index(elf.symbol_by_index(symbol).ok()?.section_index()?).ok()?;
            Some(Reference { site: site as u32, relocation, home: home.name().ok()?.to_owned() })
        });
    references.collect()
}

/// A code resource is read-only, and is never relocated.
pub(super) fn check_position_independent(image: &Image) -> Result<(), BuildError> {
    if let Some(data) = image.elf().section_by_name(".data").filter(|section| section.size() > 0) {
        return Err(unfit(image, data.address() as u32, Defect::WritableGlobal));
    }
    for Reference { site, relocation, home } in references(image) {
        let defect = if home.starts_with(RESOURCE_PREFIX) {
            Defect::ResourceUsedByName
        } else if relocation.kind() == RelocationKind::Absolute {
            Defect::AbsoluteAddress
        } else {
            continue;
        };
        return Err(unfit(image, site, defect));
    }
    Ok(())
}

/// The table that `start/relocate.c` reads.
pub(super) fn relocations(image: &Image) -> Result<Vec<u8>, BuildError> {
    let mut table = Vec::new();
    for Reference { site, relocation, .. } in references(image) {
        if relocation.kind() != RelocationKind::Absolute {
            continue;
        } else if relocation.size() != 32 || !site.is_multiple_of(2) {
            return Err(unfit(image, site, Defect::PackedAddress));
        }
        // An image too large for these offsets does not pass `check_fit`.
        table.extend((site.wrapping_sub(image.entry()) as u16).to_be_bytes());
    }
    table.extend([0, 0]);
    Ok(table)
}

/// Each resource, and the copy of a relocated library, must fit one chunk.
pub(super) fn check_fit(image: &Image, target: Target) -> Result<(), BuildError> {
    if target == Target::Program {
        return Ok(());
    }
    let tables = image.resources().into_iter().map(|(_, table)| table.len());
    let copy = image.copy_bytes().unwrap_or(0) as usize;
    let largest = tables.fold(image.code().len().max(copy), usize::max);
    if largest > CHUNK_LIMIT {
        return Err(BuildError::TooLarge(largest));
    }
    if target != Target::Application && image.needs().is_none() {
        return Err(BuildError::NeedsNotStated);
    }
    Ok(())
}
