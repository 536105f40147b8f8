//! Loads from the ROM window.

use emu_codegen::Type::I64;
use emu_codegen::{Op, Place, Value};

use super::emitter::Emitter;
use super::values::type_of;
use crate::isa::instruction::Size;

impl Emitter<'_> {
    /// A node reads from the ROM only if its window holds a long.
    pub(super) fn load_from_rom(&mut self, address: Value, size: Size) -> Value {
        let rom = self.assumptions.rom;
        let offset = self.values.offset(address, rom.base.0.wrapping_neg());
        let last = rom.length.checked_sub(size.bytes()).expect("the window holds a long");
        self.exit_if(|values| values.is_misplaced(offset, last, size != Size::Byte));
        // Clamped all the same, so that the host's safety does not rest on that check.
        let offset = self.values.clamp(offset, last.into());
        let bytes = self.values.constant(I64, self.assumptions.rom_bytes as u64);
        let place = self.values.index(bytes, offset, 1);
        let stored = self.values.load(type_of(size), Place::Host(place, 0));
        if size == Size::Byte {
            stored
        } else {
            self.values.plain(type_of(size), Op::SwapBytes(stored))
        }
    }
}
