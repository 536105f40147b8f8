//! The 68000, as GDB knows it.

use gdbstub::arch::{Arch, Registers};

use crate::error::Result;

pub(super) enum M68000 {}

impl Arch for M68000 {
    type Usize = u32;
    type Registers = RegisterFile;
    type BreakpointKind = usize;
    type RegId = ();

    fn target_description_xml() -> Option<&'static str> {
        Some(include_str!("target.xml"))
    }
}

/// D0 to D7, A0 to A7, the status register and the PC.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct RegisterFile(pub(super) [u32; 18]);

impl RegisterFile {
    pub(super) const A0: usize = 8;
    pub(super) const SR: usize = 16;
    pub(super) const PC: usize = 17;

    pub(super) fn of(registers: &emu_core::Registers) -> Self {
        Self(std::array::from_fn(|number| match number {
            ..Self::A0 => registers.d(number),
            Self::SR => registers.sr().into(),
            Self::PC => registers.pc().0,
            _ => registers.a(number - Self::A0),
        }))
    }
}

impl Registers for RegisterFile {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self.0[Self::PC]
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        self.0.into_iter().flat_map(u32::to_be_bytes).map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        let (longs, []) = bytes.as_chunks() else { return Err(()) };
        self.0 = <[[u8; 4]; 18]>::try_from(longs).map_err(drop)?.map(u32::from_be_bytes);
        Ok(())
    }
}
