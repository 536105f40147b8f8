//! Starting the system, and starting an application or a bare program on it.

use std::ops::Range;

use emu_core::{Address, Exception};
use mc68ez328::Machine;

use super::costs::Costs;
use super::state::heap::{APPLICATION, Heap, Heaps, SYSTEM};
use super::state::libraries::LIBRARY_TABLE_BYTES;
use super::state::services::Services;
use super::state::store::READ;
use super::state::task::{Task, info};
use super::state::ticker::Ticker;
use super::usage::system_share;
use super::value::{NULL, Value};
use super::{Os, stubs, traps};
use crate::edition::Edition;
use crate::{FourCc, Segment, Settings, SetupError, charset, database};

const PROGRAM_STACK_BYTES: u32 = 32 * 1024;
const VECTOR_TABLE_BYTES: usize = 256;
/// Supervisor mode, with all interrupts enabled.
const APPLICATION_SR: u16 = 0x2000;

/// The layout of a task's record: its `SysAppInfoType`, and a stub to return to. That lies in RAM,
/// so that the last `RTS` takes as long as any other.
const TASK_RECORD_BYTES: u32 = info::BYTES + 4;

impl Os {
    fn new(settings: Settings, segments: &[Segment]) -> Result<Self, SetupError> {
        let device = settings.machine.device;
        let mut machine = Machine::new(settings.machine, stubs::FLASH.clone())?;
        machine.apply_firmware_settings();
        machine.cpu_mut().set_engine(settings.engine);
        machine.cpu_mut().set_timing(settings.alu_timing);

        let interrupts = Exception::Interrupt(1).vector()..=Exception::Interrupt(7).vector();
        for vector in 2..(VECTOR_TABLE_BYTES / 4) as u8 {
            let is_interrupt = interrupts.contains(&vector);
            let handler =
                if is_interrupt { stubs::INTERRUPT_HANDLER } else { stubs::CRASH_HANDLER };
            let written =
                machine.ram_mut().write(Address(4 * u32::from(vector)), &handler.to_bytes());
            written.expect("the vectors lie in RAM");
        }

        let mut heaps = Heaps::new(&settings.machine);
        for &Segment { address, data, size } in segments {
            let size = size.max(data.len().try_into().unwrap_or(u32::MAX));
            let place = machine.ram_mut().edit(address, size as usize);
            let place = place.map_err(|_| SetupError::OutsideRam { address, size, device })?;
            place.fill(0);
            place[..data.len()].copy_from_slice(data);
            heaps.keep_clear(address.0..address.0 + size);
        }

        Ok(Self {
            first_vectors: machine.ram().bytes()[..VECTOR_TABLE_BYTES].to_vec(),
            machine,
            costs: Costs::of(device),
            heaps,
            store: Default::default(),
            ticker: Ticker::new(&settings),
            libraries: Default::default(),
            services: Services::new(device),
            output: Default::default(),
            task: None,
            call: Default::default(),
            patches: Default::default(),
            protects_storage: true,
            estimated: Default::default(),
            uncounted_instructions: 0,
        })
    }

    pub(crate) fn for_applications(settings: Settings) -> Result<Self, SetupError> {
        let mut os = Self::new(settings, &[])?;
        let share = os.heaps.set_aside(Heap::Dynamic, system_share(settings.machine.device));
        os.libraries.table = share.expect("the heap is empty");
        Ok(os)
    }

    pub(crate) fn with_program(
        settings: Settings,
        entry: Address,
        segments: &[Segment],
    ) -> Result<Self, SetupError> {
        let mut os = Self::new(settings, segments)?;
        let holds_entry =
            |segment: &Segment| entry.0.wrapping_sub(segment.address.0) < segment.size;
        if entry.0 % 2 == 1 || !segments.iter().any(holds_entry) {
            return Err(SetupError::BadEntry(entry));
        }

        let device = settings.machine.device;
        let stack_bytes = settings.program_stack_bytes.unwrap_or(PROGRAM_STACK_BYTES);
        // It holds the return address at least, and keeps what lies above it aligned.
        let stack_bytes = stack_bytes.clamp(4, u32::MAX / 2).next_multiple_of(4);
        let size = stack_bytes + TASK_RECORD_BYTES + LIBRARY_TABLE_BYTES;
        let stack = (os.heaps.set_aside(Heap::Dynamic, size))
            .or_else(|| os.heaps.set_aside(Heap::Storage, size))
            .ok_or(SetupError::NoRoomForStack(device))?;
        let record = stack + stack_bytes;
        os.libraries.table = record + TASK_RECORD_BYTES;

        let mut ends = segments.iter().map(|part| part.address + part.size).chain([stack + size]);
        os.protects_storage = ends.all(|end| end.0 <= settings.machine.unprotected_size());
        os.protect_storage(true);
        os.start_task(entry, 0, stack..record, record);
        Ok(os)
    }

    pub(super) fn launch_application(
        &mut self,
        name: &str,
        parameters: Option<&[u8]>,
    ) -> Result<(), SetupError> {
        let stored = charset::encode(name).and_then(|name| self.store.by_name(&name));
        let stored = stored.ok_or_else(|| SetupError::NotInstalled(name.to_owned()))?;
        let resource = |kind, id| self.contents(stored.resource(kind, id)?);
        if resource(FourCc::CODE, 1).is_none_or(|code| code.len() < 2) {
            let has = |kind| resource(kind, 0).is_some();
            return Err(SetupError::no_application(name, stored.has_resources(), has));
        }
        let (id, code) = (stored.id, stored.resource(FourCc::CODE, 1).expect("it was found"));
        let extra_stack = Edition::of(self.machine.config().device).extra_stack;
        let stack_bytes = database::stack_bytes(resource).saturating_add(extra_stack);

        self.end_task();
        let record = self.allocate("the task's record", TASK_RECORD_BYTES.into(), SYSTEM)?;
        let stack = self.allocate("a stack", stack_bytes.into(), SYSTEM)?;
        let block = match parameters {
            Some(bytes) => self.allocate("a parameter block", bytes.len() as u64, APPLICATION)?,
            None => NULL,
        };
        self.write_own(block, parameters.unwrap_or_default());
        let reference = self.open_database(id, READ);
        let reference = reference.map_err(|_| SetupError::InUse(name.to_owned()))?;
        let entry = traps::lock(self, code).map_err(|_| SetupError::InUse(name.to_owned()))?;

        self.start_task(entry, id, stack..stack + (stack_bytes & !1), record);
        self.registers().set_a(5, record.0);
        for (field, value) in
            [(info::PARAMETERS, block), (info::CODE, code), (info::DATABASE, reference)]
        {
            self.write_own(record + field, &value.to_bytes());
        }
        self.task.as_mut().expect("it has started").chunks = vec![record, stack];
        Ok(())
    }

    fn allocate(
        &mut self,
        what: &'static str,
        bytes: u64,
        owner: u8,
    ) -> Result<Address, SetupError> {
        let (device, size) = (self.machine.config().device, bytes.try_into().unwrap_or(u32::MAX));
        let chunk = self.heaps.new_fixed(self.machine.ram_mut(), Heap::Dynamic, size, owner);
        chunk.ok_or(SetupError::HeapFull { what, bytes, device })
    }

    /// Clears up after the last task, whether or not it called `SysAppExit`.
    fn end_task(&mut self) {
        if let Some(task) = self.task.take() {
            self.heaps.free_application_chunks();
            self.close_application_databases();
            task.chunks.into_iter().for_each(|chunk| self.heaps.free(chunk));
            let stored = self.store.by_id(task.database).ok();
            if let Some(code) = stored.and_then(|stored| stored.resource(FourCc::CODE, 1)) {
                self.heaps.unlock_fully(code);
            }
            self.ticker.sleep_for(0);
        }
    }

    fn start_task(
        &mut self,
        entry: Address,
        database: u32,
        stack: Range<Address>,
        record: Address,
    ) {
        /// A new stack, new globals, and a user interface.
        const LAUNCH_FLAGS: u16 = 0x02 | 0x04 | 0x08;
        let (exit, sp) = (record + info::BYTES, stack.end - 4);
        self.write_own(record, &[0; info::BYTES as usize]);
        self.write_own(record + info::FLAGS, &LAUNCH_FLAGS.to_bytes());
        self.write_own(record + info::OWNER, &u16::from(APPLICATION).to_bytes());
        self.write_own(record + info::STACK, &stack.start.to_bytes());
        self.write_own(record + info::STACK_END, &(stack.end - 1).to_bytes());
        self.write_own(exit, &stubs::TRAP_15);
        self.write_own(sp, &exit.to_bytes());

        self.registers().set_sr(APPLICATION_SR);
        self.registers().set_stack_pointers(sp, sp);
        self.machine.cpu_mut().jump(entry);
        self.machine.cpu_mut().watch_stack(stack.start);
        let (info, chunks, deepest) = (record, Vec::new(), 0);
        self.task = Some(Task {
            database,
            stack,
            stack_mark: sp,
            deepest,
            info,
            exit,
            result: None,
            chunks,
        });
        self.heaps.reset_peak();
        self.reset_stack_peak();
        self.restart_phase();
    }
}
