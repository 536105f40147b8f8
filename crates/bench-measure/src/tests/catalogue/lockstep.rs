//! Has the `m68k` crate execute each of a guest's instructions too, and compares what they do.

use emu_core::{Address, Clocks};
use m68k::{AddressBus, CpuCore, CpuType, StepResult};
use palmos_hle::{Event, Fault, System};

use super::images::Verdict;
use crate::error::Result;
use crate::run::{Milestone, Monitor};
use crate::symbols::instruction_at;

/// The instructions compared at the start of each call. The rest runs freely.
const STEPS_A_CALL: u32 = 20_000;

pub(super) struct Lockstep {
    peer: CpuCore,
    steps_left: u32,
    compared: u64,
    difference: Option<String>,
}

impl Default for Lockstep {
    fn default() -> Self {
        let mut peer = CpuCore::new();
        peer.set_cpu_type(CpuType::M68000);
        Self { peer, steps_left: 0, compared: 0, difference: None }
    }
}

/// What one instruction leaves behind.
#[derive(Debug, PartialEq)]
struct Effect {
    registers: [[u32; 2]; 8],
    pc: u32,
    sr: u16,
    clocks: u64,
    written: Vec<(u32, u8)>,
}

impl Lockstep {
    pub(super) fn verdict(self) -> Verdict {
        match self.difference {
            Some(difference) => Err(difference.into()),
            None if self.compared < 100 => Err("hardly any instruction was compared".into()),
            None => Ok(()),
        }
    }

    /// `None` for a trap, which is the system's business.
    fn predict(&mut self, system: &System) -> Option<Effect> {
        let (peer, ours) = (&mut self.peer, system.registers());
        peer.set_sr(ours.sr());
        for number in 0..8 {
            peer.set_d(number, ours.d(number));
            peer.set_a(number, ours.a(number));
        }
        let mut bus = Overlay { system, written: Vec::new() };
        peer.jump(ours.pc().0);
        peer.full_prefetch(&mut bus);
        let StepResult::Ok { cycles } = peer.step(&mut bus) else { return None };
        let registers = std::array::from_fn(|number| [peer.d(number), peer.a(number)]);
        let (pc, sr) = (peer.pc, peer.get_sr());
        Some(Effect { registers, pc, sr, clocks: cycles as u64, written: bus.written })
    }
}

impl Monitor for Lockstep {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        if self.steps_left == 0 || self.difference.is_some() {
            return Some(system.run(deadline));
        }
        self.steps_left -= 1;
        let (pc, before) = (system.registers().pc(), system.breakdown().execution);
        let Some(theirs) = self.predict(system) else { return Some(system.step(deadline)) };
        let event = system.step(deadline);

        let (registers, mut memory) = (system.registers(), Overlay { system, written: Vec::new() });
        let ours = Effect {
            registers: std::array::from_fn(|number| [registers.d(number), registers.a(number)]),
            pc: registers.pc().0,
            sr: registers.sr(),
            clocks: (system.breakdown().execution - before).0,
            written: theirs.written.iter().map(|&(at, _)| (at, memory.read_byte(at))).collect(),
        };
        self.compared += 1;
        if ours != theirs {
            let instruction = instruction_at(system, pc)?;
            self.difference = Some(format!("{instruction}:\nours {ours:X?}\nm68k {theirs:X?}"));
        }
        Some(event)
    }

    fn mark(&mut self, mark: Milestone, _: &mut System) {
        if let Milestone::Entering(_) = mark {
            self.steps_left = STEPS_A_CALL;
        }
    }
}

/// Our memory as it is before an instruction, and what the peer would write over it.
struct Overlay<'a> {
    system: &'a System,
    written: Vec<(u32, u8)>,
}

impl Overlay<'_> {
    fn load<const N: usize>(&self, address: u32) -> [u8; N] {
        self.system.read(Address(address), N).unwrap().try_into().unwrap()
    }
}

impl AddressBus for Overlay<'_> {
    fn read_byte(&mut self, address: u32) -> u8 {
        u8::from_be_bytes(self.load(address))
    }

    fn read_word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes(self.load(address))
    }

    fn read_long(&mut self, address: u32) -> u32 {
        u32::from_be_bytes(self.load(address))
    }

    fn write_byte(&mut self, address: u32, value: u8) {
        self.written.push((address, value));
    }

    fn write_word(&mut self, address: u32, value: u16) {
        self.written.extend((address..).zip(value.to_be_bytes()));
    }

    fn write_long(&mut self, address: u32, value: u32) {
        self.written.extend((address..).zip(value.to_be_bytes()));
    }
}
