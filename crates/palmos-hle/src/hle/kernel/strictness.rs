//! What the HLE itself could put up with, but the real Palm OS does not. Each rule was found by
//! breaking it under the ROMs of Palm OS 3.3 and 3.5.

use emu_core::Address;

use crate::FaultKind;
use crate::backend::RUBBISH;
use crate::edition::{Edition, Version};
use crate::hle::Os;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::state::heap::Chunk;

/// The most that the tick's handler overwrites below the stack pointer, battery checks included.
const INTERRUPT_STACK_BYTES: u32 = 74;
const SYSTEM_TRAP_VECTOR: usize = 0xBC;

/// The first release in which this call finds the running application through A5, if any does.
pub(crate) fn reads_a5_since(name: &str) -> Option<Version> {
    match name {
        "MemPtrNew"
        | "MemHandleNew"
        | "SysLibLoad"
        | "SysCurAppDatabase"
        | "SysGetStackInfo"
        | "ErrExceptionList"
        | "DmGetLastErr"
        | "DmFindDatabase"
        | "DmDeleteDatabase"
        | "DmOpenDatabase"
        | "DmOpenDatabaseByTypeCreator"
        | "DmNextOpenDatabase"
        | "DmCloseDatabase"
        | "DmGetRecord"
        | "DmQueryRecord"
        | "DmGetResource"
        | "DmGet1Resource"
        | "DmResizeResource" => Some(Version::V3_3),
        "DmCreateDatabase" | "DmNewHandle" => Some(Version::V3_5),
        _ => None,
    }
}

impl Os {
    /// A bare program has all the registers and the low memory to itself.
    #[inline]
    pub(crate) fn runs_application(&self) -> bool {
        self.task().database != 0
    }

    /// What any `TRAP #15` needs: a stack for its frame, and a vector that leads to code.
    #[inline]
    pub(crate) fn check_trap(&self) -> Outcome {
        self.exception_stack()?;
        let vector = self.machine.ram().bytes()[SYSTEM_TRAP_VECTOR..].first_chunk();
        let handler = Address(vector.copied().map_or(0, u32::from_be_bytes));
        let is_code = handler.0.is_multiple_of(2)
            && handler.0 as usize > SYSTEM_TRAP_VECTOR
            && self.machine.bytes(handler, 2).is_some();
        if !is_code && self.runs_application() {
            return Err(Misuse::LostDispatcher(handler).into());
        }
        Ok(())
    }

    pub(crate) fn check_a5(&self, since: Version) -> Outcome {
        let (a5, record) = (Address(self.machine.cpu().registers.a(5)), self.task().info);
        let is_read = since <= Edition::of(self.machine.config().device).version;
        // It is the record's own address until the application has globals.
        let is_sound = a5 == record
            || a5.0.is_multiple_of(2) && self.machine.bytes(a5, 4) == Some(&record.0.to_be_bytes());
        if is_read && !is_sound && self.runs_application() {
            return Err(Misuse::ChangedA5(a5).into());
        }
        Ok(())
    }

    /// The headers on both sides, which the real routines read to free or resize a chunk.
    pub(crate) fn check_chunk(&self, chunk: &Chunk) -> Result<(), FaultKind> {
        let extent = chunk.extent();
        let damage = self.heaps.headers.damage(self.machine.ram(), extent.start..=extent.end);
        damage.map_or(Ok(()), |address| Err(FaultKind::HeapDamaged(address)))
    }

    /// All headers, which the real system walks through when an application exits.
    pub(crate) fn check_heap(&self) -> Result<(), FaultKind> {
        let damage = self.heaps.headers.damage(self.machine.ram(), ..);
        damage.map_or(Ok(()), |address| Err(FaultKind::HeapDamaged(address)))
    }

    /// Overwrites what a real interrupt handler would.
    pub(crate) fn use_interrupt_stack(&mut self) -> Result<(), FaultKind> {
        let (sp, stack) = (self.exception_stack()?, self.task().stack.clone());
        if !stack.contains(&sp) {
            return Ok(());
        }
        let room = sp.0 - stack.start.0;
        if room < INTERRUPT_STACK_BYTES && self.runs_application() {
            return Err(FaultKind::StackOverflow { stack_bytes: stack.end.0 - stack.start.0 });
        }
        let bytes = room.min(INTERRUPT_STACK_BYTES);
        self.spoil(sp - bytes, bytes);
        Ok(())
    }

    /// Fills memory whose contents a guest cannot rely on.
    pub(crate) fn spoil(&mut self, start: Address, bytes: u32) {
        let place = self.machine.ram_mut().edit(start, bytes as usize);
        place.expect("the heaps lie in RAM").fill(RUBBISH);
    }

    #[inline]
    fn exception_stack(&self) -> Result<Address, FaultKind> {
        let (_, sp) = self.machine.cpu().registers.stack_pointers();
        if sp.0.is_multiple_of(2) { Ok(sp) } else { Err(FaultKind::OddStackPointer(sp)) }
    }
}
