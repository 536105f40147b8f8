//! What a system is built from.

use emu_core::{AluTiming, Engine};
use mc68ez328::Config;

/// The machine, and the state of Palm OS that bears on timing. Start from [`Settings::new`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The device and its timing model.
    pub machine: Config,
    /// How instructions are executed. It changes no count.
    pub engine: Engine,
    /// The shifter's and the multiplier's timing.
    pub alu_timing: AluTiming,
    /// After so long without input, Palm OS tries to switch off on every tick, which slows a busy
    /// program by 5 to 8%. It notices at the first five-second battery check after that time.
    /// 0 means never; a device as it was sold has 120.
    pub auto_off_seconds: u16,
    /// How long ago the last input was, at the launch and at each
    /// [`restart_phase`](crate::System::restart_phase).
    pub seconds_since_input: u32,
    /// The size of a bare program's stack, or `None` for 32 KB.
    pub program_stack_bytes: Option<u32>,
    /// Under a ROM, an observer is shown the instructions of system calls too, and a step enters
    /// them. It changes no count.
    pub opens_os_calls: bool,
}

impl Settings {
    /// A stock CPU, on a device that is kept awake.
    pub fn new(machine: Config) -> Self {
        Self { machine, ..Self::default() }
    }
}
