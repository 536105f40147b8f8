//! One run in one kind of memory, and whether it was short of it.

use bench_guest::image::Image;
use emu_core::{Clocks, Engine};
use palmos_hle::{DatabaseError, Event, Fault, FaultKind, MemoryUse, SetupError, System};

use super::fit::MOST_STACK;
use crate::device::Platform;
use crate::error::{
    CrashCause, Error, FileProblem, GuestFault, MemoryError, RequestError, Result, RunError,
    ScriptError, StartError,
};
use crate::run::monitor::{Milestone, Monitor};

/// Whoever debugs an endless loop should not wait long for the debugger.
const REHEARSAL_CYCLES: u64 = 1_000_000_000;

/// The platform for a run that only finds out whether the real device has enough memory.
pub(super) fn for_rehearsal(platform: &Platform) -> Platform {
    let mut platform = Platform { rom: None, ..platform.clone() };
    platform.max_cycles = platform.max_cycles.into_iter().chain([REHEARSAL_CYCLES]).min();
    platform.settings.engine = Engine::Auto;
    platform
}

pub(super) struct Attempt<T> {
    pub(super) result: Result<T>,
    /// All zero if it never started.
    pub(super) usage: MemoryUse,
}

impl<T> Attempt<T> {
    pub(super) fn make(
        monitor: &mut dyn Monitor,
        run: impl FnOnce(&mut dyn Monitor) -> Result<T>,
    ) -> Self {
        let mut gauge = Gauge { monitor, usage: MemoryUse::default() };
        Self { result: run(&mut gauge), usage: gauge.usage }
    }

    /// Whether more memory may change the outcome, apart from a deeper stack.
    ///
    /// Code that calls `MemPtrNew` is written for Palm OS, and may well make do with what it gets,
    /// as a cache does. Code that calls `malloc` counts on getting what it asks for.
    pub(super) fn lacked_memory(&self, image: &Image) -> bool {
        let uses_malloc = || ["malloc", "calloc", "realloc"].iter().any(|name| image.defines(name));
        match &self.result {
            Err(Error::Stopped) => false,
            Err(error) => self.usage.refused_chunk.is_some() || did_not_load(error),
            Ok(_) => self.usage.refused_chunk.is_some() && uses_malloc(),
        }
    }

    pub(super) fn overflowed_stack(&self) -> bool {
        self.result.is_err() && self.usage.stack_bytes > self.usage.stack_size
    }

    /// For a run in extended memory: its result, or what it needed if that was too little as well.
    ///
    /// `loaded_bytes` is what had to be in memory before it could start.
    pub(super) fn last_word(self, name: &str, loaded_bytes: u64, stated_stack: u32) -> Result<T> {
        let Self { result, usage } = self;
        result.map_err(|error| match (error, MemoryError::of_refusal(name, &usage)) {
            (Error::Stopped, _) => Error::Stopped,
            (_, Some(exhausted)) => Error::run(exhausted),
            (error, None) if did_not_load(&error) => Error::run(MemoryError::Exhausted {
                name: name.to_owned(),
                bytes: loaded_bytes,
                purpose: "to be loaded",
            }),
            (Error::Fault(GuestFault::Crash(mut crash)), None) => {
                let is_our_limit = stated_stack == 0 || stated_stack >= MOST_STACK;
                if is_our_limit && is_overflow(&crash.cause) {
                    let (needed, given) = (usage.stack_bytes, usage.stack_size);
                    crash.cause = CrashCause::StackExhausted { needed, given, most: MOST_STACK };
                }
                GuestFault::Crash(crash).into()
            }
            (error, None) => error,
        })
    }
}

fn is_overflow(cause: &CrashCause) -> bool {
    matches!(cause, CrashCause::Fault(Fault { kind: FaultKind::StackOverflow { .. }, .. }))
}

/// Whether something was too large to be put on the device at all.
fn did_not_load(error: &Error) -> bool {
    match error {
        Error::Run(RunError::Start(StartError::Setup(error))) => is_too_large(error),
        Error::File(file) => {
            matches!(&file.problem, FileProblem::Start(StartError::Setup(error)) if is_too_large(error))
        }
        Error::Request(error) => matches!(
            error,
            RequestError::MessageExceedsChunk { .. }
                | RequestError::TooLargeToBundle { .. }
                | RequestError::Script {
                    problem: ScriptError::InputsTooLarge { .. }
                        | ScriptError::BufferTooLarge { .. },
                    ..
                }
        ),
        _ => false,
    }
}

fn is_too_large(error: &SetupError) -> bool {
    match error {
        SetupError::Database(DatabaseError::TooLarge { .. } | DatabaseError::TooMuch)
        | SetupError::HeapFull { .. }
        | SetupError::StorageFull { .. }
        | SetupError::NoRoomForStack(_) => true,
        // A segment that starts beyond RAM was linked for another machine, whatever its size.
        SetupError::OutsideRam { address, device, .. } => address.0 < device.ram_size(),
        _ => false,
    }
}

/// Keeps the last reading of a system's memory, which an error does not carry.
struct Gauge<'a> {
    monitor: &'a mut dyn Monitor,
    usage: MemoryUse,
}

impl Monitor for Gauge<'_> {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        let event = self.monitor.advance(system, deadline);
        self.usage = system.memory_use().unwrap_or_default();
        event
    }

    fn mark(&mut self, mark: Milestone, system: &mut System) {
        self.monitor.mark(mark, system);
    }

    fn progress(&mut self, done: f64) {
        self.monitor.progress(done);
    }
}
