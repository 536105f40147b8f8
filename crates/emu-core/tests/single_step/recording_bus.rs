//! A 24-bit bus that records each cycle as the vectors do.

use std::collections::BTreeMap;

use emu_core::{Address, Backplane, Bus, BusCycle, BusError, Direction, Width};

use crate::vectors::{Kind, Transaction};

#[derive(Default)]
pub(crate) struct RecordingBus {
    pub(crate) memory: BTreeMap<u32, u16>,
    pub(crate) transactions: Vec<Transaction>,
}

fn word_address(address: Address) -> u32 {
    address.0 & 0xFF_FFFE
}

/// The halves of the data bus that a cycle uses, and how far its data is shifted to get there.
fn lanes(cycle: BusCycle) -> (u16, u32) {
    match (cycle.width, cycle.address.0 & 1) {
        (Width::Word, _) => (0xFFFF, 0),
        (Width::Byte, 0) => (0xFF00, 8),
        (Width::Byte, _) => (0x00FF, 0),
    }
}

impl RecordingBus {
    fn record(&mut self, kind: Kind, cycle: BusCycle, data: u16, backplane: &Backplane) {
        self.transactions.push(Transaction {
            at: backplane.timeline.now().0,
            kind,
            function_code: cycle.function_code(),
            address: word_address(cycle.address),
            data,
            lanes: lanes(cycle).0,
        });
    }
}

impl Bus for RecordingBus {
    fn read(&mut self, cycle: BusCycle, backplane: &mut Backplane) -> Result<u16, BusError> {
        let (lanes, shift) = lanes(cycle);
        let data = self.peek(cycle.address, backplane).unwrap_or(0) & lanes;
        self.record(Kind::Read, cycle, data, backplane);
        Ok(data >> shift)
    }

    fn write(
        &mut self,
        cycle: BusCycle,
        data: u16,
        backplane: &mut Backplane,
    ) -> Result<(), BusError> {
        let (lanes, shift) = lanes(cycle);
        let word = self.memory.entry(word_address(cycle.address)).or_default();
        *word = *word & !lanes | data << shift;
        self.record(Kind::Write, cycle, data << shift, backplane);
        Ok(())
    }

    fn peek(&self, address: Address, _: &Backplane) -> Option<u16> {
        self.memory.get(&word_address(address)).copied()
    }

    fn misaligned(&mut self, cycle: BusCycle, direction: Direction, backplane: &Backplane) {
        let kind = match direction {
            Direction::Read => Kind::MisalignedRead,
            Direction::Write => Kind::MisalignedWrite,
        };
        self.record(kind, cycle, 0, backplane);
    }
}
