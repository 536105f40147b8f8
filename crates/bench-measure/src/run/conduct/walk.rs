//! Runs one call again: at full speed in slices, and then instruction by instruction.

use emu_core::{Address, Clocks};
use palmos_hle::{Event, System};

const SLICE: Clocks = Clocks(1 << 18);
const RTS: u16 = 0x4E75;

/// Runs a copy of `start` for a slice at a time, until the call ends, `deadline` comes or `has_ended`
/// says so. Returns a walk over the last slice for which `is_suspect` held, or else the very last.
pub(super) fn last_slice(
    start: &System,
    deadline: Clocks,
    mut is_suspect: impl FnMut(&System) -> bool,
    has_ended: impl Fn(&System) -> bool,
) -> Walk {
    let (mut system, mut suspect) = (start.clone(), None);
    let last = loop {
        let since = system.now();
        let goes_on = run_until(&mut system, since + SLICE);
        if is_suspect(&system) {
            suspect = Some(since);
        }
        if !goes_on || system.now() >= deadline || has_ended(&system) {
            break since;
        }
    };
    // The slice before it shows who called whom.
    let since = suspect.unwrap_or(last);
    let mut system = start.clone();
    run_until(&mut system, Clocks(since.0.saturating_sub(SLICE.0)));
    Walk { system, frames: Vec::new(), end: since + SLICE + SLICE }
}

/// Whether the call is still in progress then.
fn run_until(system: &mut System, time: Clocks) -> bool {
    while system.now() < time {
        if !matches!(system.run(time), Ok(Event::Deadline | Event::Ticks(_))) {
            return false;
        }
    }
    true
}

/// A subroutine that has not returned.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// The instruction that called it.
    pub(super) site: Address,
    pub(super) return_address: Address,
    /// Where that address lies.
    pub(super) sp: Address,
}

pub(super) struct Walk {
    pub(super) system: System,
    /// Those that were entered during the walk, the innermost last.
    pub(super) frames: Vec<Frame>,
    end: Clocks,
}

/// An instruction or a system call that has been executed.
pub(super) struct Step {
    pub(super) pc: Address,
    /// The subroutine that it has ended.
    pub(super) left: Option<Frame>,
}

impl Walk {
    /// Where the next instruction leads, if it is an `RTS`.
    pub(super) fn next_return(&self) -> Option<Address> {
        (self.system.registers().prefetch()[0] == RTS).then(|| self.top_of_stack())?
    }

    /// `None` at the end of the walk or the call, or at a fault.
    pub(super) fn step(&mut self) -> Option<Step> {
        let registers = self.system.registers();
        let (pc, opcode) = (registers.pc(), registers.prefetch()[0]);
        if !matches!(self.system.step(self.end), Ok(Event::Stepped | Event::Ticks(_))) {
            return None;
        }
        let (next, sp) = (self.system.registers().pc(), self.system.registers().sp());
        // JSR and BSR.
        if matches!(opcode, 0x4E80..=0x4EBF | 0x6100..=0x61FF) {
            self.frames.push(Frame { site: pc, return_address: self.top_of_stack()?, sp });
            return Some(Step { pc, left: None });
        }
        let left = self.frames.pop_if(|frame| frame.return_address == next);
        if opcode == RTS {
            self.frames.truncate(self.frames.partition_point(|frame| frame.sp >= sp));
        }
        Some(Step { pc, left })
    }

    fn top_of_stack(&self) -> Option<Address> {
        let bytes = self.system.read(self.system.registers().sp(), 4).ok()?;
        Some(Address(u32::from_be_bytes(*bytes.first_chunk()?)))
    }
}
