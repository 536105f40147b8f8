//! A small machine on which the time and order of every cycle outside the window can be seen.

use emu_core::{Address, Backplane, Bus, BusCycle, BusError, Clocks, Stall, Width};

pub(super) const RAM_SIZE: u32 = 0x1_8000;
/// A short address from which to read the clock. A write there pauses the run.
pub(super) const DEVICE: u32 = 0xFFFF_F000;

/// RAM outside the window is slow. Anything else but the device and the ROM's window is a bus error.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Board {
    pub(super) protects_ram: bool,
    /// Of the cycles so far.
    digest: u64,
}

impl Board {
    fn note(&mut self, cycle: BusCycle, data: u16, backplane: &mut Backplane) {
        let timeline = &mut backplane.timeline;
        let lines = u64::from(cycle.address.0) << 24 | u64::from(data) << 8;
        for part in [timeline.elapsed().0, lines | u64::from(cycle.function_code())] {
            self.digest = (self.digest.rotate_left(5) ^ part).wrapping_mul(0x9E37_79B9);
        }
        timeline.wait(Clocks(1));
        timeline.stall(Stall { refresh: 900, dma: 5000 }, 1);
    }
}

fn length(cycle: BusCycle) -> usize {
    if cycle.width == Width::Byte { 1 } else { 2 }
}

impl Bus for Board {
    fn read(&mut self, cycle: BusCycle, backplane: &mut Backplane) -> Result<u16, BusError> {
        self.note(cycle, 0, backplane);
        let clock = (backplane.timeline.elapsed().0 as u16).to_be_bytes();
        let bytes = match cycle.address.0 {
            DEVICE.. => &clock[2 - length(cycle)..],
            _ => backplane.ram.read(cycle.address, length(cycle)).map_err(|_| BusError)?,
        };
        Ok(bytes.iter().fold(0, |word, &byte| word << 8 | u16::from(byte)))
    }

    fn write(
        &mut self,
        cycle: BusCycle,
        data: u16,
        backplane: &mut Backplane,
    ) -> Result<(), BusError> {
        self.note(cycle, data, backplane);
        if cycle.address.0 >= DEVICE {
            backplane.timeline.pause();
            return Ok(());
        } else if self.protects_ram {
            return Err(BusError);
        }
        let bytes = &data.to_be_bytes()[2 - length(cycle)..];
        backplane.ram.write(cycle.address, bytes).map_err(|_| BusError)
    }

    fn peek(&self, address: Address, backplane: &Backplane) -> Option<u16> {
        backplane.ram.read(address, 2).ok().map(|bytes| u16::from_be_bytes([bytes[0], bytes[1]]))
    }
}
