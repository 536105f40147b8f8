//! Checks that all code that can be reached is a 68000's.

use std::collections::{BTreeSet, HashSet};

use emu_core::{Address, Flow, disassemble};
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

use super::error::{BuildError, Defect};
use crate::image::{Image, SYSTEM_TRAP};

/// The one opcode that is illegal on purpose.
const ILLEGAL: u16 = 0x4AFC;

/// Follows the code from every function, so that assembly may keep tables between its routines.
pub(super) fn check(image: &Image) -> Result<(), BuildError> {
    let elf = image.elf();
    let Some(text) = elf.section_by_name(".text") else { return Ok(()) };
    let (start, code) = (text.address() as u32, text.data().unwrap_or_default());
    let functions = elf.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
    let mut pending: BTreeSet<_> =
        functions.map(|function| function.address() as u32).chain([image.entry()]).collect();
    // A function's last call need not return.
    let sized = image.symbols().iter().filter(|symbol| symbol.size > 0);
    let ends: HashSet<_> = sized.map(|symbol| symbol.address.wrapping_add(symbol.size)).collect();

    let mut seen = HashSet::new();
    while let Some(address) = pending.pop_first() {
        let rest = code.get(address.wrapping_sub(start) as usize..).unwrap_or_default();
        let Some(&word) = rest.first_chunk().filter(|_| seen.insert(address)) else { continue };
        let (opcode, instruction) = (u16::from_be_bytes(word), disassemble(Address(address), rest));
        if let Some(what) = instruction.later_cpu() {
            return Err(Defect::LaterInstruction(what).at(image, address));
        } else if opcode == ILLEGAL {
            continue;
        } else if !instruction.is_legal() {
            return Err(Defect::NotAnInstruction(instruction.to_string()).at(image, address));
        }

        let next = address + if opcode == SYSTEM_TRAP { 4 } else { instruction.length() };
        let flow = instruction.flow();
        if !matches!(flow, Flow::Jump | Flow::Return) && !ends.contains(&next) {
            pending.insert(next);
        }
        if matches!(flow, Flow::Jump | Flow::Branch | Flow::Call) {
            pending.extend(instruction.target().map(|target| target.0));
        }
    }
    Ok(())
}
